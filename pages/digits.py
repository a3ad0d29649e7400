from thetalab.ui import live
from thetalab.ui.lessons.digits import DigitGrid

live.show(DigitGrid)
