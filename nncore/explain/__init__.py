"""This package goes beyond the lecture: it says why a network answers as it does, and how easily it is fooled."""

from nncore.explain.distortions import distort
from nncore.explain.inputs import evidence, fool, input_gradient, lead_gradient, nearest, nudge
from nncore.explain.units import contributions, switch_off, votes

__all__ = [
    "contributions",
    "distort",
    "evidence",
    "fool",
    "input_gradient",
    "lead_gradient",
    "nearest",
    "nudge",
    "switch_off",
    "votes",
]
