"""What the worker does once, when Python and the first modules are there."""

import gc
from collections.abc import Callable
from typing import Any

from thetalab.locations import ROOT
from thetalab.site import keeping
from thetalab.site.document import Document
from thetalab.site.late import Late


def start(fetch: Callable[[str], Any], unzip: Callable[[bytes], object]) -> type[Document]:
    """Prepare Python for the site, and give the class `Document`.

    The worker's `fetch` waits for one of the site's files, and its `unzip` puts modules beside the others.
    """
    Late(lambda name: fetch(name).to_bytes(), unzip).install()
    keeping.unpack_given((ROOT / keeping.GIVEN).read_bytes())
    gc.freeze()  # What is loaded by now stays, so collections need not walk it.
    gc.enable()
    return Document
