"""The `thetalab` command."""

import argparse
import os
import socket
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import batched

import click

from thetalab.data.errors import InputError
from thetalab.data.upload import name_of
from thetalab.data.workspace import STARTING
from thetalab.engine import room
from thetalab.host import lifespan, network, public
from thetalab.locale import _
from thetalab.locations import ROOT

FIRST_PORT, LAST_PORT = 8501, 9500
LOOPBACK, EVERY_INTERFACE = "127.0.0.1", "0.0.0.0"


def _free_port(address: str) -> int:
    """The first port that nobody answers on and that can be bound. Windows reserves some that nobody uses."""
    for port in range(FIRST_PORT, LAST_PORT + 1):
        with suppress(OSError), socket.socket() as probe:
            if probe.connect_ex((LOOPBACK, port)):
                socket.create_server((address, port)).close()
                return port
    sys.exit(_("No port from {first} to {last} is free. Name one with --port.", first=FIRST_PORT, last=LAST_PORT))


def _open_to_class(port: int) -> None:
    room.ADDRESSES[:] = [f"http://{host}:{port}" for host in network.local_addresses()]
    if not room.ADDRESSES:
        sys.exit(_("This computer is on no network. Join the class's Wi-Fi or start a hotspot; it needs no internet."))


def _qr_lines(address: str) -> list[str]:
    """A QR code in colours of its own, so that it is dark on light whatever the terminal's background is."""
    import segno

    rows = [list(row) for row in segno.make_qr(address).matrix_iter(border=2)]
    if not sys.stdout.encoding.lower().startswith("utf"):  # cp1252 has no half blocks, and GBK's are two cells wide.
        return ["".join(click.style("  ", bg="black" if dark else "bright_white") for dark in row) for row in rows]
    rows.append([0] * len(rows))
    halves = (zip(top, bottom, strict=True) for top, bottom in batched(rows, 2, strict=True))
    lines = ("".join("█▄▀ "[upper + 2 * lower] for upper, lower in line) for line in halves)
    return [click.style(line, fg="bright_white", bg="black") for line in lines]


def _invite() -> None:
    first, *others = room.ADDRESSES
    print("\n" + _("The class opens  {address}", address=first) + "\n", flush=True)
    click.echo("\n".join(_qr_lines(first)), color=True)
    if others:
        print(_("On this computer's other networks: {addresses}", addresses=", ".join(others)))
    sys.stdout.flush()


def load_weights(paths: Sequence[str]) -> None:
    from thetalab.data.files import read_weights

    try:
        weights = read_weights(*paths)
    except InputError as error:
        sys.exit(str(error))
    STARTING.use_weights(weights, ", ".join(map(name_of, paths)))
    sys.stdout.buffer.write("\n".join([*weights.notes, ""]).encode(sys.stdout.encoding, "replace"))


def add_guide(path: str) -> str:
    """Offer it to every visitor, and give its name."""
    from thetalab.lessons.guide.library import add_to_all

    try:
        return add_to_all(path)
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
        load_weights(options.weights)
    if options.guide:
        lifespan.OPENING["guide"] = add_guide(options.guide)
    port = options.port or _free_port(EVERY_INTERFACE if options.classroom else LOOPBACK)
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
