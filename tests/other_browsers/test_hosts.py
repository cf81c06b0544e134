import shutil
import subprocess

import pytest

from tests.conftest import COMMAND
from tests.hosting import eventually
from tests.other_browsers.visitor import END

PHONE = "<style>body { width: 360px }</style>"
CONFIG = '{"_class_name": "DDIMScheduler", "beta_schedule": "scaled_linear", "beta_start": 0.00085, "beta_end": 0.012}'  # noqa: E501
_UNFITTED = "return innerHeight - Math.ceil(root.getBoundingClientRect().height)"


@pytest.fixture(scope="session")
def snippet(tmp_path_factory):
    """The sandboxed iframe and the script that `export` prints."""
    return subprocess.check_output(
        [COMMAND, "export", tmp_path_factory.mktemp("snippet") / "widget.html"], text=True
    )


def enter_frame(visitor):
    """Once the snippet has heard from it: a lazy frame holds a blank document at first."""
    eventually(lambda: visitor.run("return document.querySelector('iframe').style.height !== ''"))
    visitor.browser.enter(visitor.on_page("iframe"))
    visitor.settle()


def test_the_file_works_from_the_disk(visitor, site, tmp_path):
    visitor.open(f"{(tmp_path / 'widget.html').as_uri()}?t=0.6")
    visitor.choose("quadratic")
    visitor.shows("alpha_bar", "0.64")
    eventually(lambda: visitor.run("return location.search.includes('schedule=quadratic')"))


@pytest.mark.parametrize("source", ["folder", "server"])
def test_the_element(visitor, lesson, export_once, server, site, tmp_path, source):
    shutil.copytree(export_once("snr-bundle", "--bundle", "--view", "snr"), tmp_path / "widgets")
    script = {"folder": "widgets/", "server": f"{server}embed/"}[source] + "noise-schedules.js"
    page = lesson(
        f'<script src="{script}" async></script><a href="?t=0.6">later</a><noise-schedules></noise-schedules>'
    )
    visitor.open(page.as_uri() if source == "folder" else site + page.name)
    visitor.shows("alpha_bar", "0.0784")
    visitor.choose("quadratic")
    visitor.on_page("a").click()
    visitor.shows("alpha_bar", "0.64")
    assert visitor.run("return [location.search, typeof Bokeh]") == ["", "undefined"]
    for theme in ("dark", "light"):
        visitor.on_page("#night").click()
        visitor.has_theme(theme)


def test_a_sandboxed_frame_at_phone_size(visitor, lesson, site, snippet):
    page = lesson(f'{PHONE}<a href="widget.html?schedule=quadratic&t=0.6">see</a>{snippet}')
    visitor.browser.open(site + page.name)
    enter_frame(visitor)
    eventually(lambda: visitor.run(_UNFITTED), 0)
    assert visitor.run("return [origin, innerWidth, document.documentElement.scrollWidth]") == [
        "null",
        360,
        360,
    ]
    visitor.has_theme("light")
    visitor.browser.enter(None)
    for control in ("#night", "a"):
        visitor.on_page(control).click()
    assert visitor.run("return location.href") == site + page.name
    enter_frame(visitor)
    visitor.shows("alpha_bar", "0.64")
    visitor.has_theme("dark")
    eventually(lambda: visitor.run(_UNFITTED), 0)


@pytest.mark.parametrize("path", ["embed/inspect", ""])
def test_a_sandboxed_frame_asks_its_server_for_a_tuned_schedule(visitor, lesson, site, snippet, server, path):
    """Such a frame has no origin, and browsers differ on what 'self' then means in its policy."""
    page = lesson(PHONE + snippet.replace("widget.html", f"{server}{path}?schedule=flow:shift=4"))
    visitor.browser.open(site + page.name)
    enter_frame(visitor)
    visitor.shows("crossing", "0.2")
    eventually(lambda: visitor.run(_UNFITTED), 0)


def test_a_config_is_read(visitor, server, tmp_path):
    (tmp_path / "sd.json").write_text(CONFIG)
    visitor.open(f"{server}?view=inspect")
    visitor.run("return root.querySelector('#inspect [type=file]')").send_keys(str(tmp_path / "sd.json"))
    visitor.shows("crossing", "0.355")


@pytest.mark.parametrize("source", ["file", "server"])
def test_back_from_the_cache_it_still_answers(visitor, lesson, site, server, source):
    visitor.open(f"{site}widget.html" if source == "file" else server)
    # Not the driver's click, after which Firefox caches no page.
    visitor.run("root.querySelector('[type=radio][value=quadratic]').click()")
    visitor.shows("alpha_bar", "0.75")
    eventually(lambda: visitor.run("return location.search"), "?schedule=quadratic")
    if source == "server":  # a request under way would keep the page out of the cache
        eventually(
            lambda: visitor.run("return performance.getEntries().some(({ name }) => /pack/.test(name))")
        )
    visitor.run("window.isTheSamePage = true")
    visitor.browser.open(site + lesson("").name)
    visitor.browser.back()
    eventually(lambda: visitor.run("return window.isTheSamePage"))
    visitor.shows("alpha_bar", "0.75")
    visitor.find("[type=range]").send_keys(END)
    visitor.choose("linear")
    visitor.shows("alpha_bar", "4.04·10⁻⁵")
