"""This loads the trained models that ship with the app."""

import numpy as np

from nncore import Network
from thetalab.locations import asset

MODELS = ("one-vs-all", "network", "wide")


def load_model(name: str) -> Network:
    """Return the network "one-vs-all", "network" or "wide". None of them has seen the held-out digits."""
    if name not in MODELS:
        raise ValueError(f"There is no model {name!r}. The models are {', '.join(MODELS)}.")
    return read_asset(name)


def read_asset(name: str) -> Network:
    with np.load(asset(name)) as file:
        return Network(file[key] for key in sorted(file) if key.startswith("Theta"))
