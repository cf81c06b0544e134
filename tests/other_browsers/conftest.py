import sys

import pytest

from tests.conftest import running
from tests.hosting import static_host
from tests.other_browsers.drivers import Firefox, WebKit
from tests.other_browsers.visitor import RECORDER, Visitor, recorded

RECORDING_SERVER = f"""
from schedules.app.commands import cli
from schedules.app.hosts import documents
page = documents._page
documents._page = lambda *given: page(*given).replace("<title>", {RECORDER!r} + "<title>", 1)
cli.main()
"""


@pytest.fixture(scope="session", params=[Firefox, WebKit])
def browser(request, tmp_path_factory):
    with request.param() as browser:
        browser.start(tmp_path_factory.mktemp("browser"))
        yield browser


@pytest.fixture
def visitor(browser, tmp_path):
    """Fails the test on an error in its last page, and leaves a screenshot in its `tmp_path`."""
    yield Visitor(browser)
    faults = browser.run("return window.faults")
    browser.enter(None)
    browser.screenshot(tmp_path / "screen.png")
    assert faults == browser.run("return window.faults") == []


@pytest.fixture(scope="session")
def server():
    with running(sys.executable, "-c", RECORDING_SERVER, "serve", "--port", "0") as process:
        yield process.url


@pytest.fixture
def site(tmp_path, exported):
    """The address of `tmp_path`, which holds widget.html."""
    (tmp_path / "widget.html").write_text(recorded(exported("snr").read_text("utf-8")), "utf-8")
    with static_host(tmp_path) as url:
        yield url


@pytest.fixture
def lesson(tmp_path):
    """Writes a page with this body into `tmp_path`."""

    def lesson(body, name="lesson.html"):
        head = '<!doctype html><html lang="en"><meta charset="utf-8"><title>Lesson</title>'
        style = "<style>body:has(#night:checked) { color: #eee; background: #111 }</style>"
        (tmp_path / name).write_text(
            recorded(f"{head}{style}<body><input type=checkbox id=night>{body}"), "utf-8"
        )
        return tmp_path / name

    return lesson
