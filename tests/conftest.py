import os
from pathlib import Path

import pytest

import thetalab
from tests.page import Driver
from thetalab.engine import passes


@pytest.fixture(scope="session")
def digits():
    return thetalab.load_digits()


@pytest.fixture(scope="session")
def samples():
    """Real files from students' repositories. Most have no licence, so they are not part of the project."""
    if not os.environ.get("THETALAB_SAMPLES"):
        pytest.skip("THETALAB_SAMPLES does not name a folder of sample files")
    return Path(os.environ["THETALAB_SAMPLES"])


@pytest.fixture
def tab(caplog):
    """Opens links as new visitors. An event that raises fails the test."""
    yield Driver
    assert not [record.exc_text for record in caplog.get_records("call") if record.name == "thetalab"]


@pytest.fixture(scope="session", autouse=True)
def private_passes(tmp_path_factory):
    """The tests' teachers leave nothing in the home folder, here or in the servers that they start."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(folder := tmp_path_factory.mktemp("state")))
        patch.setattr(passes, "FOLDER", folder / "passes")
        yield
