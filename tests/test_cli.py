"""The `thetalab` command."""

import io
import re
import socket
import subprocess
import sys

import pytest
import segno

from thetalab import cli
from thetalab.engine import room
from thetalab.host import network
from thetalab.locations import ROOT


def test_importing_thetalab_stays_light():
    heavy = "{'streamlit', 'scipy', 'matplotlib', 'plotly', 'pandas', 'sklearn', 'h5py'}"
    subprocess.run(
        [sys.executable, "-c", f"import sys, thetalab; assert not {heavy} & set(sys.modules)"], check=True, cwd=ROOT
    )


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


@pytest.mark.parametrize("encoding", ["cp1252", "gbk"])
def test_the_terminals_qr_code_needs_only_ascii_on_a_windows_console(monkeypatch, encoding):
    console = io.TextIOWrapper(io.BytesIO(), encoding)
    monkeypatch.setattr(sys, "stdout", console)
    monkeypatch.setattr("streamlit.web.cli.main", lambda *_, **__: None)
    monkeypatch.setattr(room, "ADDRESSES", [])
    monkeypatch.setattr(network, "local_addresses", lambda: ["192.0.2.7"])
    cli.main(["--port", "9000", "--classroom"])
    assert console.buffer.getvalue().decode("ascii").count("\x1b[40m") > 100


def test_the_terminals_qr_code_is_dark_on_light_in_colours_of_its_own():
    lines = [re.fullmatch(r"\x1b\[97m\x1b\[40m(.*)\x1b\[0m", line)[1] for line in cli._qr_lines("http://a")]
    dark = [[int(cell not in light) for cell in line] for line in lines for light in ("█▀", "█▄")]
    assert dark[:-1] == [list(row) for row in segno.make_qr("http://a").matrix_iter(border=2)]


def test_a_port_that_cannot_be_bound_leads_to_the_next(monkeypatch):
    with socket.socket() as taken:  # Bound but not listening, so nobody answers there.
        taken.bind(("127.0.0.1", 0))
        port = taken.getsockname()[1]
        monkeypatch.setattr(cli, "FIRST_PORT", port)
        monkeypatch.setattr(cli, "LAST_PORT", port + 20)
        assert cli._free_port("127.0.0.1") > port
