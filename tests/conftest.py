import os
from pathlib import Path

import pytest

import thetalab


@pytest.fixture(scope="session")
def digits():
    return thetalab.load_digits()


@pytest.fixture(scope="session")
def samples():
    """Real files from students' repositories. Most have no licence, so they are not part of the project."""
    if not os.environ.get("THETALAB_SAMPLES"):
        pytest.skip("THETALAB_SAMPLES does not name a folder of sample files")
    return Path(os.environ["THETALAB_SAMPLES"])
