"""The screens that pages must fit."""

from pathlib import Path

from scripts.harness import settled

PROJECTORS = [(1366, 768), (1280, 720), (1093, 614), (1024, 768)]
PHONE = (390, 664)
FAULTS = Path(__file__).with_name("faults.js").read_text(encoding="utf-8")


def faults_at(page, size, together=""):
    if tuple(page.viewport_size.values()) != size:
        page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    for _ in range(2):  # Figures are drawn again for their room.
        settled(page).evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return [(size, fault) for fault in settled(page).evaluate(FAULTS, together)]
