"""The one outside address of an app that stands behind a reverse proxy."""

import os
import re
from typing import NamedTuple
from urllib.parse import urlsplit

from thetalab.data.errors import InputError
from thetalab.locale import _

VARIABLE = "THETALAB_PUBLIC_URL"
_USUAL_PORTS = {"http": 80, "https": 443}


class Address(NamedTuple):
    origin: str  # As a browser writes it.
    hostname: str
    path: str  # Empty, or such as "/lab".

    @property
    def url(self) -> str:
        return self.origin + self.path


def read(text: str) -> Address:
    try:
        parts = urlsplit(text.strip())
        usual, name, path = _USUAL_PORTS[parts.scheme], parts.hostname or "", parts.path.rstrip("/")
        name, port = name.encode("idna").decode(), "" if parts.port in (None, usual) else f":{parts.port}"
        plain = re.fullmatch(r"[\w.:-]+", name) and re.fullmatch(r"(/[\w~-][\w.~-]*)*", path, re.ASCII)
        if not plain or parts.query or parts.fragment or "@" in parts.netloc:
            raise ValueError(text)
    except KeyError, ValueError:
        words = _("“{text}” cannot be the public address. Write it like https://example.org/thetalab.", text=text)
        raise InputError(words) from None
    return Address(f"{parts.scheme}://{f'[{name}]' if ':' in name else name}{port}", name, path)


def address() -> Address | None:
    return read(text) if (text := os.environ.get(VARIABLE)) else None
