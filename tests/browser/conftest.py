import pytest

from scripts import harness
from tests.needs import need


@pytest.fixture(scope="session")
def browser():
    need(harness.find_chromium(), "Chrome or Chromium")
    with harness.chromium() as started:
        yield started


@pytest.fixture(scope="session")
def server(browser):
    with harness.serve() as started:
        yield started
        assert "Traceback" not in started.log.read_text()


@pytest.fixture
def visit(browser, server):
    """Opens a link as a new visitor. A script error or a request to another host fails the test."""
    pages, faults = [], []

    def open_link(link, on=server, **options):
        page = harness.new_page(browser, **options)
        pages.append(page)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on(
            "request", lambda request: request.url.startswith((on.url, "data:", "blob:")) or faults.append(request.url)
        )
        page.goto(link if link.startswith("http") else on.url + link)
        return harness.settled(page)

    yield open_link
    for page in pages:
        page.context.close()
    assert not faults
