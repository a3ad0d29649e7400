from thetalab.ui import live
from thetalab.ui.lessons.forward import Forward

live.show(Forward)
