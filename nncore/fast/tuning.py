"""What the trainer of networks expects of each activation. These numbers decide its path, never J or its minima."""

from typing import NamedTuple

from nncore.network import Network


class Tuning(NamedTuple):
    """The defaults are the sigmoid's."""

    # The start
    start: float = 2.0  # The size of z⁽²⁾.
    gain: float = 1.0  # The size of the later weights.

    # The guess at the curvature
    w: tuple[float, float, float] = (0.002, 0.002, 0.03)  # Typical of the first hidden layer, later ones, the outputs.
    bias: float = 1.0  # How much the first layer's biases are held back. One that falls too fast leaves a ReLU dead.
    floor: float = 2.0  # Mean variances added to each axis. Else the faintest, which are mostly noise, learn first.
    middle: float = 0.5  # The a about which a hidden unit is taken to vary.
    spread: float = 1.0  # Its variance, as a multiple of a sigmoid's.

    # The stochastic walk
    batches: int = 10  # How many make up the examples.
    schedule: tuple[int, ...] = (1, 1, 1, 2, 2, 3, 4, 6, *[10] * 11)  # In each step: few while Θ changes fast.
    momentum: float = 0.9
    brief: bool = False  # If so, it keeps to the leading axes, sees each example equally often, and slows evenly.
    decay: float = 0.0  # Added to a λ of 1 or more. Small weights on the way lead to a valley that generalises.


BRIEF = Tuning(brief=True, batches=20, schedule=(1, 3, 8, 20, 28), momentum=0.76)  # Where g does not saturate.
TUNINGS = {
    "sigmoid": Tuning(),
    "tanh": Tuning(start=1.0, w=(0.009, 0.025, 0.03), middle=0, spread=7, decay=5),
    "relu": BRIEF._replace(
        start=3.2, gain=0.46, w=(0.0045, 0.036, 0.027), bias=13, floor=0.88, middle=1.2, spread=32, decay=2.4
    ),
    "linear": BRIEF._replace(start=0.5, w=(0.03, 0.1, 0.06), middle=0, spread=30),
}


def tuning_of(net: Network) -> Tuning:
    """Without a hidden layer the activation is never used, and must make no difference."""
    return TUNINGS[net.activation if len(net.thetas) > 1 else "sigmoid"]
