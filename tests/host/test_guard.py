"""The guard at the door."""

import asyncio

import pytest
from streamlit import net_util
from streamlit.web.server.starlette.starlette_websocket import _is_origin_allowed

from thetalab.host import guard


@pytest.mark.parametrize(
    ("host", "origin", "admitted"),
    [
        ("localhost:8501", "http://localhost:8501", True),
        ("[::1]:8501", "http://[::1]:8501", True),
        ("127.0.0.1:8501", "http://elsewhere.invalid", False),
        ("127.0.0.1:8501", "null", False),
        ("elsewhere.invalid:8501", "http://elsewhere.invalid:8501", False),
        ("[", "http://[", False),
    ],
)
def test_other_sites_are_refused_before_streamlit_looks_anything_up(monkeypatch, host, origin, admitted):
    look_ups, reached, sent = [], [], []
    for name in ("get_internal_ip", "get_external_ip"):
        monkeypatch.setattr(net_util, name, lambda: look_ups.append(1))

    async def streamlit(*_):
        reached.append(_is_origin_allowed(origin, host))

    async def send(message):
        sent.append(message["type"])

    scope = {"type": "websocket", "headers": [(b"host", host.encode()), (b"origin", origin.encode())]}
    asyncio.run(guard.Guard(streamlit)(scope, None, send))
    assert (reached, sent) == (([True], []) if admitted else ([], ["websocket.close"]))
    assert not look_ups
    _is_origin_allowed("http://elsewhere.invalid", "localhost")  # Unguarded, Streamlit would have.
    assert look_ups
