"""Key to paint for each control that a served view shows, and the time that `inspect` takes over a file."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Locator, Page

from app.views import VIEWS

from ..inputs import betas_file
from ..probe import chromium, input_to_paint, opened, settled, time_slider_to_paint
from ..servers import BASELINE, PRODUCT, serving
from ..table import Row, lower

PRESSES = 10
_CONTROLS = "section [data-field]:not([type=radio]):visible, section label:first-child [type=radio]"


def measure() -> Iterator[Row]:
    with chromium() as browser:
        with serving(BASELINE) as server:
            baseline = time_slider_to_paint(browser, server.url, 3 * PRESSES)
        with serving(PRODUCT) as server:
            with browser.new_context() as context:
                # Has every piece computed; how long that takes is the `computing` section's matter.
                context.request.head(f"{server.url}embed/all", timeout=120_000)
            for view in VIEWS:
                with opened(browser, f"{server.url}?view={view}") as (page, _):
                    for control in page.locator(_CONTROLS).all():
                        kind = control.evaluate("control => control.type").removesuffix("-one")
                        title = f"key to paint, {view}: {control.get_attribute('data-field')} ({kind})"
                        yield lower(title, _pressed(control, kind), "ms", BASELINE, baseline, 3)
            with opened(browser, f"{server.url}?view=inspect&schedule=flow") as (page, _):
                waits = {"a named schedule's parameter": _pressed(page.locator("[data-knob] :visible[name]"))}
                waits |= {f"a file of {count:,} values": _chosen(page, count) for count in (1000, 100_000)}
    for title, wait in waits.items():
        yield lower(f"input to paint, inspect: {title}", wait, "ms", BASELINE, baseline, None)


def _pressed(control: Locator, kind: str = "") -> float:
    """The median. Choices go there and back; a number goes on, so that each value is new."""
    keys = {
        "range": ["ArrowRight", "ArrowLeft"],
        "radio": ["ArrowRight", "ArrowLeft"],
        "select": ["ArrowDown", "ArrowUp"],
        "checkbox": ["Space"],
    }.get(kind, ["ArrowUp"])
    page = control.page
    numbers = kind != "select"  # another dataset, or a schedule much like the last, may change a plot alone
    control.focus()
    if control.input_value() == control.get_attribute("max"):
        keys.reverse()
    elif not control.input_value():  # a menu's prompt cannot be chosen again
        page.keyboard.press(keys[0])
        settled(page, numbers=numbers)
    times = []
    for press in range(PRESSES):
        page.keyboard.press(keys[press % len(keys)])
        times.append(input_to_paint(settled(page, numbers=numbers)))
    return median(times)


def _chosen(page: Page, count: int) -> float:
    times = []
    with TemporaryDirectory() as folder:
        for total in (8, 10, 12):
            page.locator("#inspect [type=file]").set_input_files(betas_file(Path(folder), count, total))
            times.append(input_to_paint(settled(page, quiet=300)))
    return median(times)
