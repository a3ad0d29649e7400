import os
import shutil

import pytest

from scripts import harness
from scripts.site import runtime
from tests.needs import need

# Chromium's own bars and a spare renderer make each new window take half as long again.
UNSEEN = """
    WebUIOmniboxPopup WebUIOmniboxAimPopup WebUIOmniboxFullPopup InitialWebUI WebUIReloadButton
    PreloadTopChromeWebUI SpareRendererForSitePerProcess
"""
# Only the last such option counts, so it repeats the features that Playwright switches off.
PLAYWRIGHTS = """
    AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose HttpsUpgrades
    HttpsFirstBalancedModeAutoEnable LensOverlay MediaRouter PaintHolding SuppressFullscreenFromUnfocusedView
    ThirdPartyStoragePartitioning AvoidCorsURLLoaderRestartOnRedirect TcpPortRandomizationWin OptimizationHints
    NetworkTimeServiceQuerying AimEnabled PreconnectToSearch msForceBrowserSignIn
    msEdgeUpdateLaunchServicesPreferredVersion
"""


@pytest.fixture(scope="session")
def browser():
    need(harness.find_chromium(), "Chrome or Chromium")
    with harness.chromium("--disable-gpu", "--disable-features=" + ",".join((UNSEEN + PLAYWRIGHTS).split())) as started:
        yield started


@pytest.fixture(scope="session")
def server(browser):
    with harness.serve() as started:
        yield started
        assert "Traceback" not in started.log.read_text()


@pytest.fixture(scope="session")
def site_folder(tmp_path_factory):
    """The site that THETALAB_SITE names, or else a new build."""
    folder = tmp_path_factory.mktemp("host") / "course" / "lab"
    if built := os.environ.get("THETALAB_SITE"):
        return shutil.copytree(built, folder)
    need(shutil.which("node") and runtime.PYODIDE.exists(), "Node.js and Pyodide (npm ci)")
    return harness.build_site(folder)


@pytest.fixture(scope="session")
def site(site_folder):
    with harness.serve_site(site_folder) as started:
        yield started


@pytest.fixture
def visit(browser, request):
    """Opens a link as a new visitor. A script error, a traceback or a request to another host fails the test."""
    pages, faults = [], []

    def open_link(link, on=None, **options):
        on = on or request.getfixturevalue("server")
        page = harness.new_page(browser, **options)
        pages.append(page)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: "Traceback" in message.text and faults.append(message.text))
        page.context.on(
            "request", lambda asked: asked.url.startswith((on.url, "data:", "blob:")) or faults.append(asked.url)
        )
        page.goto(link if link.startswith("http") else on.url + link)
        return harness.settled(page)

    yield open_link
    for page in pages:
        page.context.close()
    assert not faults
