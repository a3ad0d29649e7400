"""Defaults, packaging and the guard at the door."""

import asyncio
import io
import socket
import subprocess
import sys
import tomllib

import pytest
from streamlit import net_util
from streamlit.web.server.starlette.starlette_websocket import _is_origin_allowed

from thetalab import cli
from thetalab.engine import room
from thetalab.host import guard, network
from thetalab.locations import ROOT
from thetalab.views import palette

CONFIG = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text(encoding="utf-8"))


def test_importing_thetalab_stays_light():
    heavy = "{'streamlit', 'scipy', 'matplotlib', 'plotly', 'pandas', 'sklearn', 'h5py'}"
    subprocess.run(
        [sys.executable, "-c", f"import sys, thetalab; assert not {heavy} & set(sys.modules)"], check=True, cwd=ROOT
    )


@pytest.mark.parametrize(("index", "theme"), [(0, "light"), (1, "dark")])
def test_streamlits_theme_is_the_palette(index, theme):
    names = {
        "primaryColor": "blue-text",
        "backgroundColor": "page",
        "secondaryBackgroundColor": "card",
        "textColor": "text",
    }
    assert CONFIG["theme"][theme] == {option: palette.THEMED[name][index] for option, name in names.items()}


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


def test_classroom_mode_shows_its_address_without_touching_the_network(monkeypatch, capsys):
    started = []
    monkeypatch.setattr("streamlit.web.cli.main", lambda arguments, **_: started.append(arguments))
    monkeypatch.setattr(room, "ADDRESSES", [])
    for name in ("socket", "getaddrinfo", "gethostbyname"):
        monkeypatch.setattr(socket, name, None)
    assert "127.0.0.1" not in network.local_addresses()
    monkeypatch.setattr(network, "local_addresses", lambda: ["192.0.2.7"])
    cli.main(["--port", "9000"])
    cli.main(["--port", "9000", "--classroom"])
    printed = capsys.readouterr().out
    assert "http://192.0.2.7:9000" in printed
    assert "█" in printed
    assert ["--server.address=0.0.0.0" in arguments for arguments in started] == [False, True]


def test_a_class_that_arrives_at_once_shares_one_copy_of_the_digits():
    """A model knows its held-out digits by their identity. It takes a fresh process to have none loaded yet."""
    script = """
from concurrent.futures import ThreadPoolExecutor
from thetalab.data import digits, scored
def arrive(_): return digits.built_in_digits(), scored.shipped("network")
assert len(set(ThreadPoolExecutor(8).map(arrive, range(8)))) == 1
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=ROOT)


@pytest.mark.parametrize("encoding", ["cp1252", "gbk"])
def test_the_terminals_qr_code_needs_only_ascii_on_a_windows_console(monkeypatch, encoding):
    console = io.TextIOWrapper(io.BytesIO(), encoding)
    monkeypatch.setattr(sys, "stdout", console)
    monkeypatch.setattr("streamlit.web.cli.main", lambda *_, **__: None)
    monkeypatch.setattr(room, "ADDRESSES", [])
    monkeypatch.setattr(network, "local_addresses", lambda: ["192.0.2.7"])
    cli.main(["--port", "9000", "--classroom"])
    assert console.buffer.getvalue().decode("ascii").count("\x1b[7m") > 100
