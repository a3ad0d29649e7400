"""What the worker does once, when Python and the first modules are there."""

import gc
from collections.abc import Callable
from typing import Any

from thetalab.locations import ROOT
from thetalab.site.late import Late


def start(fetch: Callable[[str], Any]) -> type:
    """Give the class of a document. `fetch` is the worker's: it waits for one of the site's files."""
    Late(lambda name: fetch(name).to_bytes()).install()
    from thetalab.site import keeping
    from thetalab.site.document import Document

    keeping.unpack_given((ROOT / keeping.GIVEN).read_bytes())
    gc.freeze()  # What is loaded by now stays, so collections need not walk it.
    return Document
