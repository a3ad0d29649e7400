"""The one outside address: how it is read, and whom the guard then lets in."""

import pytest
from starlette.datastructures import Headers

from thetalab import cli
from thetalab.data.errors import InputError
from thetalab.engine import room
from thetalab.host import network, public
from thetalab.host.guard import Guard


@pytest.mark.parametrize(
    ("text", "url"),
    [
        ("https://Example.org:443/a/Lab/", "https://example.org/a/Lab"),
        ("http://example.org:8080/", "http://example.org:8080"),
        ("https://bücher.example", "https://xn--bcher-kva.example"),
        ("http://[::1]:81/lab", "http://[::1]:81/lab"),
    ],
)
def test_it_is_written_as_a_browser_writes_it(text, url):
    assert public.read(text).url == url


@pytest.mark.parametrize(
    "text",
    ["example.org", "ftp://example.org", "https://", "https://a.org:x", "https://a.org/?b", "https://a.org/../b"],
)
def test_nonsense_is_refused(text):
    with pytest.raises(InputError, match="Write it like"):
        public.read(text)


@pytest.mark.parametrize(
    ("host", "origin", "admitted"),
    [
        ("example.org", None, True),
        ("example.org", "https://example.org", True),
        ("127.0.0.1:8501", "https://example.org", True),
        ("localhost:8501", "http://localhost:8501", True),
        ("example.org", "http://example.org", False),
        ("example.org", "https://elsewhere.invalid", False),
        ("elsewhere.invalid", "https://example.org", False),
        ("elsewhere.invalid", None, False),
    ],
)
def test_the_guard_admits_it_and_no_other_name(monkeypatch, host, origin, admitted):
    monkeypatch.setenv(public.VARIABLE, "https://example.org/lab")
    assert Guard(None).admits(Headers({"host": host} | ({"origin": origin} if origin else {}))) == admitted


def test_the_command_puts_it_first_and_stays_on_loopback_unless_asked(monkeypatch, capsys):
    started = []
    monkeypatch.setattr("streamlit.web.cli.main", lambda arguments, **_: started.append(" ".join(arguments)))
    monkeypatch.setattr(room, "ADDRESSES", [])
    monkeypatch.setattr(network, "local_addresses", lambda: ["192.0.2.7"])
    monkeypatch.setenv(public.VARIABLE, "")
    cli.main(["--port", "9000", "--public-url", "https://example.org/lab/"])
    assert "The class opens  https://example.org/lab\n" in capsys.readouterr().out
    cli.main(["--port", "9000", "--classroom"])
    assert room.ADDRESSES == ["https://example.org/lab", "http://192.0.2.7:9000"]
    assert ["server.address" in arguments for arguments in started] == [False, True]
    monkeypatch.setenv("THETALAB_MAX_VISITORS", "many")
    with pytest.raises(SystemExit, match="THETALAB_MAX_VISITORS must be a whole number"):
        cli.main(["--port", "9000"])
