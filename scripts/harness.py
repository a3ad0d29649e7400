"""A real server and a real browser, for the benchmarks, the browser tests and the README's pictures."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Locator, Page, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
THETALAB = (sys.executable, "-m", "thetalab.cli", "--no-browser", "--port")
# Classroom mode with its limits, but on loopback.
CLASSROOM = (
    sys.executable,
    "-c",
    "import sys; from thetalab import cli; from thetalab.host import network; "
    "network.local_addresses = lambda: ['127.0.0.1']; cli.EVERY_INTERFACE = '127.0.0.1'; cli.main(sys.argv[1:])",
    *("--classroom", "--no-browser", "--port"),
)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def streamlit_run(script: Path) -> tuple[str, ...]:
    flags = "--server.headless=true --server.address=127.0.0.1 --browser.gatherUsageStats=false --server.port"
    return (sys.executable, "-m", "streamlit", "run", str(script), *flags.split())


@dataclass
class Server:
    url: str
    process: subprocess.Popen[bytes]
    log: Path


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextmanager
def serve(
    command: Sequence[str] = THETALAB, cwd: Path = ROOT, env: Mapping[str, str] | None = None, port: int = 0
) -> Iterator[Server]:
    """Run `command`, which ends in its port option, until the block ends."""
    port = port or free_port()
    with tempfile.TemporaryDirectory() as folder, (Path(folder) / "log").open("wb") as log:
        process = subprocess.Popen(
            [*command, str(port)], cwd=cwd, env={**os.environ, **(env or {})}, stdout=log, stderr=log
        )
        try:
            deadline = time.monotonic() + 60
            while True:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"The server did not start:\n{Path(log.name).read_text()}")
                time.sleep(0.005)
            yield Server(f"http://127.0.0.1:{port}", process, Path(log.name))
        finally:
            process.terminate()
            process.wait(20)


def build_site(folder: Path, *options: str | Path) -> Path:
    subprocess.run([sys.executable, "-m", "scripts.site", "--out", folder, *options], cwd=ROOT, check=True)
    return folder


@contextmanager
def serve_site(folder: Path, port: int = 0) -> Iterator[Server]:
    """The folder under a path, by Python's plain file server, which compresses nothing."""
    command = (sys.executable, "-m", "http.server", "--bind", "127.0.0.1")
    with serve(command, cwd=folder.parent.parent, port=port) as server:
        yield Server(f"{server.url}/{folder.parent.name}/{folder.name}", server.process, server.log)


def files_served(log: str, folder: Path) -> dict[str, int]:
    """The size of each file that this part of the log of `serve_site` names."""
    names = re.findall(rf'"GET /{folder.parent.name}/{folder.name}/([^?\s]*)\S* HTTP\S* 200', log)
    files = (folder / name for name in names)
    return {str(file): (file / "index.html" if file.is_dir() else file).stat().st_size for file in files}


def find_nginx() -> str | None:
    return shutil.which("nginx") or shutil.which("/usr/sbin/nginx")


@contextmanager
def serve_behind_nginx(command: Sequence[str] = THETALAB) -> Iterator[Server]:
    """The app behind the proxy exactly as docs/hosting.md sets it up, but with a name and ports on loopback."""
    [site] = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs" / "hosting.md").read_text(encoding="utf-8"), re.DOTALL)
    port = free_port()
    url = f"https://school.localhost:{port}/thetalab"
    with tempfile.TemporaryDirectory() as folder, serve(command, env={"THETALAB_PUBLIC_URL": url}) as app:
        certify = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=school.localhost -keyout key.pem -out cert.pem"
        subprocess.run(certify.split(), cwd=folder, check=True, capture_output=True)
        site = site.replace("listen 443", f"listen 127.0.0.1:{port}").replace("http://127.0.0.1:8501", app.url)
        site = site.replace("/etc/ssl/school", folder).replace("example.org", "school.localhost")
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        places = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
        main = (
            f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ access_log off; {places} {site} }}"
        )
        Path(folder, str(port)).write_text(main, encoding="utf-8")  # `serve` ends its command with the port.
        with serve((find_nginx() or "nginx", "-e", "stderr", "-p", folder, "-c"), port=port):
            yield Server(url, app.process, app.log)


def find_chromium() -> str | None:
    names = (
        *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"),
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    )
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium(*options: str) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=[*QUIET, *options])


def new_page(browser: Browser, width: int = 1366, height: int = 768, **options: Any) -> Page:
    """A page in a fresh browser context: a new visitor."""
    return browser.new_context(viewport={"width": width, "height": height}, **options).new_page()


def settled(page: Page) -> Page:
    """Wait until every event is answered and no work is left."""
    page.wait_for_selector(".lab[data-idle=true]", timeout=60_000)
    return page


def kept_for_offline(page: Page) -> Page:
    """Wait until the site's service worker has all of its files."""
    page.wait_for_function("navigator.serviceWorker.controller?.state === 'activated'", timeout=60_000)
    return page


def press(within: Page | Locator, name: str) -> None:
    within.get_by_role("button", name=name, exact=True).click()


def go(page: Page, title: str) -> Page:
    """Move to another page by the navigation."""
    page.get_by_role("link", name=title, exact=True).click()
    page.wait_for_selector(f".on-{title.lower()}")
    return settled(page)


def spot(element: Locator, across: float, down: float = 0.5) -> tuple[float, float]:
    """The place on the screen that lies these shares across and down an element."""
    box = element.bounding_box()
    assert box is not None
    return box["x"] + across * box["width"], box["y"] + down * box["height"]
