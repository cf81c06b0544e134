"""Key to paint for every control of every view, in both hosts, and the time taken over a file."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page

from app.views import VIEWS

from ..inputs import betas_file
from ..probe import KeyTimes, Log, chromium, input_to_paint, key_times, opened, settled, time_slider_to_paint
from ..servers import BASELINE, PRODUCT, export, serving
from ..table import Row, amount, lower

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
    "submit": ["Enter"],  # Space acts on its release
    "number": ["ArrowUp"],
    "knob": ["ArrowRight"],
}
"""Choices go there and back; a number that Python computes goes on, so that each value is new."""
_NEEDS_PYTHON = ("number", "knob")
_FRAME = {"language": "[data-field=lang]", "theme": ".theme", "tabs": "[role=tab][aria-selected=true]"}
_NAME_AND_KIND = """({ dataset, type, role }) => dataset.knob ? [dataset.knob, "knob"]
  : "handle" in dataset ? ["point", "handle"]
  : [dataset.field, role === "tab" ? role : type.replace("-one", "")]"""


def measure() -> Iterator[Row]:
    with chromium() as browser, TemporaryDirectory() as folder, serving(BASELINE) as peer:
        # Anew for each row, as a machine's speed drifts over the minutes that all this takes.
        baseline = partial(time_slider_to_paint, browser, peer.url, PRESSES)
        file = export(Path(folder, "all.html"), "--view", "all")
        yield from _each_control(browser, "exported", file.as_uri(), baseline)
        with serving(PRODUCT) as server:
            with browser.new_context() as context:
                # Has every piece computed; how long that takes is the `computing` section's matter.
                context.request.head(f"{server.url}embed/all", timeout=120_000)
            yield from _each_control(browser, PRODUCT, server.url, baseline)
            theirs = baseline().steady
            with opened(browser, f"{server.url}?view=inspect&part=model") as (page, _):
                for count in (1000, 10_000, 100_000):
                    title = f"input to paint, inspect: a file of {count:,} values"
                    yield lower(title, _chosen(page, Path(folder), count), "ms", BASELINE, theirs, None)


def _each_control(browser: Browser, host: str, url: str, baseline: Callable[[], KeyTimes]) -> Iterator[Row]:
    """For each view with all its parts, the slowest control; the others are listed."""
    for view in VIEWS:
        with opened(browser, f"{url}?view={view}") as (page, _):
            local, remote = _own_controls(page, view, computes=host == PRODUCT)
            for name, selector in _FRAME.items():
                page.locator(selector).focus()
                local[name] = _pressed(page, page.locator(selector).evaluate(_NAME_AND_KIND)[1])
        theirs = baseline()
        for title, times, target in (
            (f"slowest control, {host}, {view}", local, 5),
            (f"slowest that waits for Python, {view}", remote, None),
        ):
            if times:
                steady = {name: each.steady for name, each in times.items()}
                overall = max(each.overall for each in times.values())
                detail = (
                    f"{_listed(steady)}; over all presses {overall:.1f} ms, {theirs.overall / overall:.1f}×"
                )
                yield lower(
                    f"{title} ({detail})", max(steady.values()), "ms", BASELINE, theirs.steady, target
                )
    yield from _first_visits(browser, host, url)


def _first_visits(browser: Browser, host: str, url: str) -> Iterator[Row]:
    """A tab's first visit builds its view, so it shows its numbers and then its charts."""
    with opened(browser, url) as (page, _):
        page.get_by_role("tab").first.focus()
        logs = {}
        for view in list(VIEWS)[1:]:
            page.keyboard.press("ArrowRight")
            logs[view] = settled(page, quiet=700)
    to_numbers = {
        view: next(frame["end"] for frame in log["frames"] if frame["text"]) - log["inputs"][0]
        for view, log in logs.items()
    }
    for what, times in (
        ("numbers", to_numbers),
        ("charts", {view: input_to_paint(log) for view, log in logs.items()}),
    ):
        yield Row(
            f"a tab's first visit, {host}, {what} ({_listed(times)})", amount(max(times.values()), "ms")
        )


def _listed(times: dict[str, float]) -> str:
    return ", ".join(f"{name} {time:.1f}" for name, time in times.items())


def _own_controls(
    page: Page, view: str, *, computes: bool
) -> tuple[dict[str, KeyTimes], dict[str, KeyTimes]]:
    """The times of those that need no Python, and of those that do."""
    local: dict[str, KeyTimes] = {}
    remote: dict[str, KeyTimes] = {}
    for control in page.locator(_CONTROLS).element_handles():
        name, kind = control.evaluate(_NAME_AND_KIND)
        times = remote if kind in _NEEDS_PYTHON else local
        name += " menu" * (name == "schedule" and kind == "select")
        if (view, name) == ("training", "schedule menu"):
            continue  # it trains a network, or in a file says that it cannot: see `computing`
        if name not in times and control.is_visible() and (computes or times is local):
            control.focus()
            times[name] = _pressed(page, kind)
    return local, remote


def _pressed(page: Page, kind: str) -> KeyTimes:
    """For the control in focus, after a first round that brings what it leads to."""
    keys, control = _KEYS[kind], page.locator(":focus")
    if control.evaluate(
        "(it) => it.options ? it.selectedIndex === it.length - 1 : it.max && it.value === it.max"
    ):
        keys = keys[::-1]
    elif kind == "select" and control.evaluate("(it) => it.selectedOptions[0]?.disabled"):
        page.keyboard.press(keys[0])  # a menu's prompt cannot be chosen again
        settled(page, plots=0, numbers=False)

    def press(done: int, quiet: int = 150) -> Log:
        page.keyboard.press(keys[done % len(keys)])
        return settled(page, plots=0, numbers=False, quiet=quiet)

    for done in range(2):
        press(done, quiet=500)
    # A value that goes on would reach the end of its range in more tries.
    return key_times(press, PRESSES, tries=1) if kind in _NEEDS_PYTHON else key_times(press, PRESSES)


def _chosen(page: Page, folder: Path, count: int) -> float:
    times = []
    for total in (8, 10, 12):
        page.locator("#inspect [type=file]").set_input_files(betas_file(folder, count, total))
        times.append(input_to_paint(settled(page, quiet=300)))
    return median(times)
