"""The `thetalab` command."""

import argparse
import os
import socket
import sys
from collections.abc import Sequence

from thetalab.data.errors import InputError
from thetalab.data.upload import name_of
from thetalab.data.workspace import STARTING
from thetalab.engine import room
from thetalab.host import lifespan, network, public
from thetalab.locale import _
from thetalab.locations import ROOT

FIRST_PORT = 8501
EVERY_INTERFACE = "0.0.0.0"


def _free_port() -> int:
    for port in range(FIRST_PORT, FIRST_PORT + 100):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)):
                return port
    return FIRST_PORT


def _open_to_class(port: int) -> None:
    room.ADDRESSES[:] = [f"http://{host}:{port}" for host in network.local_addresses()]
    if not room.ADDRESSES:
        sys.exit(_("This computer is on no network. Join the class's Wi-Fi or start a hotspot; it needs no internet."))


def _invite() -> None:
    import segno

    first, *others = room.ADDRESSES
    print("\n" + _("The class opens  {address}", address=first) + "\n")
    # A console in cp1252 has no half blocks, and in GBK they are two cells wide. Coloured spaces work in all.
    blocks = sys.stdout.encoding.lower().startswith("utf")
    segno.make_qr(first).terminal(sys.stdout if blocks else None, compact=blocks)
    if others:
        print(_("On this computer's other networks: {addresses}", addresses=", ".join(others)))
    sys.stdout.flush()


def _load(paths: Sequence[str]) -> None:
    from thetalab.data.files import read_weights

    try:
        weights = read_weights(*paths)
    except InputError as error:
        sys.exit(str(error))
    STARTING.use_weights(weights, ", ".join(map(name_of, paths)))
    sys.stdout.buffer.write("\n".join([*weights.notes, ""]).encode(sys.stdout.encoding, "replace"))


def _add_guide(path: str) -> None:
    from thetalab.lessons.guide.library import add_to_all

    try:
        lifespan.OPENING["guide"] = add_to_all(path)
    except InputError as error:
        sys.exit(str(error))


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="thetalab", description="Neural logic gates and handwritten digits.")
    parser.add_argument("--port", type=int, help=f"default: the first free one from {FIRST_PORT}")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument("--classroom", action="store_true", help="serve the local network, and show the address")
    parser.add_argument("--weights", nargs="+", metavar="FILE", help="start with this model, from one file or several")
    parser.add_argument("--guide", metavar="FILE", help="offer this guide to every visitor, and start with it")
    parser.add_argument("--public-url", metavar="URL", help="the address of the reverse proxy that the class opens")
    options = parser.parse_args(arguments)
    if options.port is not None and not 0 < options.port < 2**16:
        parser.error("the port must be from 1 to 65535")

    if options.weights:
        _load(options.weights)
    if options.guide:
        _add_guide(options.guide)
    port = options.port or _free_port()
    flags = [f"--server.port={port}"]
    if options.no_browser or "BROWSER" in os.environ:  # Otherwise it opens one if there is a screen.
        flags.append(f"--server.headless={options.no_browser}")
    if options.classroom:
        _open_to_class(port)
        flags.append(f"--server.address={EVERY_INTERFACE}")
    if options.public_url is not None:
        os.environ[public.VARIABLE] = options.public_url
    try:
        lifespan.read_settings()
    except InputError as error:
        sys.exit(str(error))
    if room.ADDRESSES:
        _invite()

    from streamlit.web import cli

    cli.main(["run", str(ROOT / "app.py"), *flags], prog_name="streamlit")


if __name__ == "__main__":
    main()
