from thetalab.ui import live
from thetalab.ui.lessons.gates import Gates

live.show(Gates)
