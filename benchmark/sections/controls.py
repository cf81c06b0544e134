"""Key to paint for every control of every view, in both hosts, and the time taken over a file."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Locator, Page

from app.views import VIEWS

from ..inputs import betas_file
from ..probe import chromium, input_to_paint, opened, settled, time_slider_to_paint
from ..servers import BASELINE, PRODUCT, export, serving
from ..table import Row, lower

PRESSES = 8
_CONTROLS = (
    "section:not([hidden]) form:not([hidden]) :is([data-field]:not([type=radio], [type=text]), [data-handle],"
    " [data-knob], [type=radio]:checked):visible"
)
_KEYS = {
    "range": ["ArrowRight", "ArrowLeft"],
    "radio": ["ArrowRight", "ArrowLeft"],
    "tab": ["ArrowRight", "ArrowLeft"],
    "select": ["ArrowDown", "ArrowUp"],
    "handle": ["ArrowUp", "ArrowDown"],
    "checkbox": ["Space"],
    "submit": ["Space"],
    "number": ["ArrowUp"],
    "knob": ["ArrowRight"],
}
"""Choices go there and back; a number that Python computes goes on, so that each value is new."""
_NEEDS_PYTHON = ("number", "knob")
_NAME_AND_KIND = """({ dataset, type, role }) => dataset.knob ? [dataset.knob, "knob"]
  : "handle" in dataset ? ["point", "handle"]
  : [dataset.field, role === "tab" ? role : type]"""


def measure() -> Iterator[Row]:
    with chromium() as browser, TemporaryDirectory() as folder:
        with serving(BASELINE) as server:
            baseline = time_slider_to_paint(browser, server.url, 31)
        file = export(Path(folder, "all.html"), "--view", "all")
        yield from _each_control(browser, "exported", file.as_uri(), baseline)
        with serving(PRODUCT) as server:
            with browser.new_context() as context:
                # Has every piece computed; how long that takes is the `computing` section's matter.
                context.request.head(f"{server.url}embed/all", timeout=120_000)
            yield from _each_control(browser, PRODUCT, server.url, baseline)
            with opened(browser, f"{server.url}?view=inspect&part=model") as (page, _):
                for count in (1000, 10_000, 100_000):
                    title = f"input to paint, inspect: a file of {count:,} values"
                    yield lower(title, _chosen(page, Path(folder), count), "ms", BASELINE, baseline, None)


def _each_control(browser: Browser, host: str, url: str, baseline: float) -> Iterator[Row]:
    """For each view with all its parts, the quickest and the slowest control; the others are listed."""

    def row(title: str, times: dict[str, float], target: float | None) -> Row:
        listed = ", ".join(f"{name} {time:.0f}" for name, time in times.items())
        return lower(f"{title} ({listed})", max(times.values()), "ms", BASELINE, baseline, target)

    for view in VIEWS:
        local: dict[str, float] = {}
        remote: dict[str, float] = {}
        with opened(browser, f"{url}?view={view}") as (page, _):
            for control in page.locator(_CONTROLS).element_handles():
                name, kind = control.evaluate(_NAME_AND_KIND)
                kind = kind.removesuffix("-one")
                times = remote if kind in _NEEDS_PYTHON else local
                name += " menu" * (name == "schedule" and kind == "select")
                if (view, name) == ("training", "schedule menu"):
                    continue  # it trains a network, or in a file says that it cannot: see `computing`
                if name in times or not control.is_visible() or (times is remote and host != PRODUCT):
                    continue
                control.focus()
                times[name] = _pressed(page, page.locator(":focus"), kind)
        yield row(f"slowest control, {host}, {view}", local, 5)
        if remote:
            yield row(f"slowest that waits for Python, {view}", remote, None)
    with opened(browser, url) as (page, _):
        frame = {"language": "[data-field=lang]", "theme": ".theme", "tabs": "[role=tab][value=snr]"}
        times = {}
        for name, selector in frame.items():
            page.locator(selector).focus()
            kind = page.locator(selector).evaluate(_NAME_AND_KIND)[1].removesuffix("-one")
            times[name] = _pressed(page, page.locator(selector), kind)
        yield row(f"slowest control, {host}, the frame", times, 5)


def _pressed(page: Page, control: Locator, kind: str) -> float:
    """The median, after a first round that brings what the control leads to."""
    keys = _KEYS[kind]
    if control.evaluate(
        "(it) => it.options ? it.selectedIndex === it.length - 1 : it.max && it.value === it.max"
    ):
        keys = keys[::-1]
    elif kind == "select" and control.evaluate("(it) => it.selectedOptions[0]?.disabled"):
        page.keyboard.press(keys[0])  # a menu's prompt cannot be chosen again
        settled(page, plots=0, numbers=False)
    times = []
    for press in range(2 + PRESSES):
        page.keyboard.press(keys[press % len(keys)])
        times.append(input_to_paint(settled(page, plots=0, numbers=False, quiet=150 if press > 1 else 500)))
    return median(times[2:])


def _chosen(page: Page, folder: Path, count: int) -> float:
    times = []
    for total in (8, 10, 12):
        page.locator("#inspect [type=file]").set_input_files(betas_file(folder, count, total))
        times.append(input_to_paint(settled(page, quiet=300)))
    return median(times)
