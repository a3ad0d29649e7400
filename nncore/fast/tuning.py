"""These numbers fit the trainer of networks to each activation. They decide its path, never J or its minima."""

from typing import NamedTuple

from nncore.fast.schedules import BriefSchedule, LongSchedule
from nncore.network import Network


class Tuning(NamedTuple):
    """A tuning holds the trainer's numbers for one activation. The defaults are the sigmoid's."""

    # The start
    start: float = 2.0  # The first weights are scaled so that z⁽²⁾ is about this large.
    gain: float = 1.0  # The later weights are multiplied by this.

    # The guess at the curvature
    w: tuple[float, float, float] = (0.002, 0.002, 0.03)  # ∂²loss/∂z² in the first hidden layer, later ones, the last.
    bias: float = 1.0  # How much the first layer's biases are held back. One that falls too fast leaves a ReLU dead.
    floor: float = 2.0  # Each axis gains this many mean variances, or the faintest, mostly noise, would learn first.
    middle: float = 0.5  # The a about which a hidden unit is taken to vary.
    spread: float = 1.0  # The variance of a hidden unit's a, as a multiple of a sigmoid's.

    # The stochastic walk
    schedule: LongSchedule | BriefSchedule = LongSchedule()
    decay: float = 0.0  # Added to a λ of 1 or more. Small weights on the way lead to a valley that generalises.


TUNINGS = {
    "sigmoid": Tuning(),
    "tanh": Tuning(start=1.0, w=(0.009, 0.025, 0.03), middle=0, spread=7, decay=5),
    "relu": Tuning(
        start=3.2,
        gain=0.46,
        w=(0.0045, 0.036, 0.027),
        bias=13,
        floor=0.88,
        middle=1.2,
        spread=32,
        schedule=BriefSchedule(),
        decay=2.4,
    ),
    "linear": Tuning(start=0.5, w=(0.03, 0.1, 0.06), middle=0, spread=30, schedule=BriefSchedule()),
}


def tuning_of(net: Network) -> Tuning:
    """Return the tuning for the network's activation. With no hidden layer none is used, so it is the sigmoid's."""
    return TUNINGS[net.activation if len(net.thetas) > 1 else "sigmoid"]
