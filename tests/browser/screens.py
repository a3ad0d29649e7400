"""The screens that pages must fit."""

import os
from pathlib import Path

import pytest

from scripts.harness import settled

THOROUGH = bool(os.environ.get("THETALAB_THOROUGH"))  # Else only the lowest and the narrowest screens are tried.
thorough = pytest.mark.skipif(not THOROUGH, reason="This long test runs with THETALAB_THOROUGH=1")
LAPTOP, LOWEST, NARROWEST = (1366, 768), (1093, 614), (1024, 768)
PROJECTORS = [(1920, 1080), LAPTOP, (1280, 720)] * THOROUGH + [NARROWEST, LOWEST]
PHONE = (390, 664)
FAULTS = Path(__file__).with_name("faults.js").read_text(encoding="utf-8")


def open_in_place(page, link):
    """Show a link as Back or Forward would, which is far quicker than loading the document again."""
    page.evaluate(
        """(link) => {
          const button = document.querySelector(".lab").appendChild(document.createElement("button"));
          Object.assign(button.dataset, { send: "address", value: link });
          button.click();
          button.remove();
          document.querySelector(".lab").parentElement.scrollTo(0, 0);
        }""",
        link,
    )
    return settled(page)


def faults_at(page, size, together=""):
    if tuple(page.viewport_size.values()) != size:
        page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    for _ in range(2):  # Figures are drawn again for their room.
        settled(page).evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return [(size, fault) for fault in settled(page).evaluate(FAULTS, together)]
