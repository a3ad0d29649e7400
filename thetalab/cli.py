"""The `thetalab` command."""

import argparse
import socket
import sys
from collections.abc import Sequence

from thetalab.locations import ROOT
from thetalab.ui import classroom

FIRST_PORT = 8501
EVERY_INTERFACE = "0.0.0.0"


def _free_port() -> int:
    for port in range(FIRST_PORT, FIRST_PORT + 100):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)):
                return port
    return FIRST_PORT


def _open_to_class(port: int) -> None:
    import segno

    classroom.ADDRESSES[:] = [f"http://{host}:{port}" for host in classroom.local_addresses()]
    if not classroom.ADDRESSES:
        sys.exit("This computer is on no network. Join the class's Wi-Fi or start a hotspot; it needs no internet.")
    first, *others = classroom.ADDRESSES
    print(f"\nThe class opens  {first}\n")
    segno.make_qr(first).terminal(compact=True)
    if others:
        print("On this computer's other networks: " + ", ".join(others))
    sys.stdout.flush()


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="thetalab", description="Neural logic gates and handwritten digits.")
    parser.add_argument("--port", type=int, help=f"default: the first free one from {FIRST_PORT}")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument("--classroom", action="store_true", help="serve the local network, and show the address")
    options = parser.parse_args(arguments)
    if options.port is not None and not 0 < options.port < 2**16:
        parser.error("the port must be from 1 to 65535")

    port = options.port or _free_port()
    flags = [f"--server.port={port}"]
    if options.no_browser:
        flags.append("--server.headless=true")
    if options.classroom:
        _open_to_class(port)
        flags.append(f"--server.address={EVERY_INTERFACE}")

    from streamlit.web import cli

    cli.main(["run", str(ROOT / "app.py"), *flags], prog_name="streamlit")


if __name__ == "__main__":
    main()
