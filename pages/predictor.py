from thetalab.ui import live
from thetalab.ui.lessons.predictor import Predictor

live.show(Predictor)
