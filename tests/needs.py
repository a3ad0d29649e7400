"""What only some computers have. A test that lacks it is skipped, except in CI, where that would go unseen."""

import os
from importlib import import_module
from importlib.util import find_spec

import pytest


def need(found, what):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This test needs {what}, and found none")


def need_module(name):
    need(find_spec(name), name)
    return import_module(name)


def sample_models(samples, pattern):
    """The files of a student's model. Keras's are HDF5."""
    if pattern.endswith((".keras", ".h5")):
        need_module("h5py")
    return list(samples.glob(f"models/{pattern}"))
