from thetalab.ui import live
from thetalab.ui.lessons.files import Files

live.show(Files)
