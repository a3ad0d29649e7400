from thetalab.ui import live
from thetalab.ui.lessons.boundaries import Boundaries

live.show(Boundaries)
