from thetalab.ui import live
from thetalab.ui.lessons.train import Train

live.show(Train)
