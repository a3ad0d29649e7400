import random
from contextvars import Context

import pytest

from tests.controls import Controls
from tests.lessons.test_any_page import STARTS
from tests.page import Driver
from thetalab.site import keeping
from thetalab.site.document import Document, new_tab


def opened(address, earlier=None):
    tab = new_tab()
    if earlier:
        tab.inherit(earlier)
    tab.open(address)
    return Driver(address, tab)


@pytest.mark.parametrize("start", [*STARTS, "/?guide=week4&at=8", "/train?model=network&step=2"])
def test_a_tab_that_was_packed_goes_on_as_one_that_the_server_held(start):
    rng, page = random.Random(0), opened(start).finish()
    for _ in range(12):
        events = Controls(page.html, rng).events
        page.send(*rng.choice(rng.choice([events[name] for name in events if name not in ("play", "compare")])))
    keeping.unpack_into(unpacked := new_tab(), keeping.pack_work(page.finish().tab), None)
    ours, held = (opened(page.link, earlier).finish() for earlier in (unpacked, page.tab))
    assert ours.text() == held.text()
    assert ours.go("files").text() == held.go("files").text()


def test_a_link_opens_although_what_was_kept_is_damaged():
    class Damaged:
        def to_bytes(self):
            return b"\x80\x05damaged"

    document = Context().run(Document, "", "en", "/?gate=NOR", Damaged())  # It sets the language for good.
    assert Driver("", document.tab).status("Gate") == "NOR"
