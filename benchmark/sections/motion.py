"""Frames a second while the time plays or is dragged, and the lag behind the last move."""

import time
from collections.abc import Iterator

from playwright.sync_api import CDPSession, Page

from ..probe import Log, chromium, opened, settled
from ..servers import BASELINE, PRODUCT, serving
from ..table import Row, amount, at_most

SECONDS = 3
SLOWDOWN = 4
PIXELS_A_SECOND = 120
BACKLOG_FRAMES = 3  # the one under way, the one with the last move, and one of slack


def measure() -> Iterator[Row]:
    slow = f"CPU throttled {SLOWDOWN} times"
    with chromium() as browser:
        with serving(BASELINE) as server, opened(browser, server.url) as (page, _):
            theirs = _dragged(page)
        with serving(PRODUCT) as server:
            for title, slowdown in (("playing", 1), (f"playing, {slow}", SLOWDOWN)):
                with opened(browser, f"{server.url}?t=0") as (page, _):
                    yield Row(title, amount(_rate(_played(page, slowdown)), "frames/s"))
            with opened(browser, server.url) as (page, _):
                ours = _dragged(page)
    rates = [amount(_rate(log), "frames/s") for log in (ours, theirs)]
    yield Row(f"dragging, {slow}", rates[0], f"{BASELINE}: {rates[1]}", f"{_rate(ours) / _rate(theirs):.2f}×")
    title = f"lag after that drag (no backlog: within {BACKLOG_FRAMES} frames)"
    limit = BACKLOG_FRAMES * 1000 / _rate(ours)
    yield at_most(title, _lag(ours), "ms", limit, f"{BASELINE}: {amount(_lag(theirs), 'ms')}")


def _throttled(page: Page, slowdown: int) -> CDPSession:
    devtools = page.context.new_cdp_session(page)
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
    return devtools


def _played(page: Page, slowdown: int) -> Log:
    _throttled(page, slowdown)
    page.locator("#snr [data-play]").focus()
    page.keyboard.press("Enter")
    page.wait_for_timeout(1000 * SECONDS)
    page.keyboard.press("Enter")
    return settled(page, plots=2, quiet=300)


def _dragged(page: Page) -> Log:
    """The page gets a move for each frame, at a place that follows the clock as a hand's does."""
    box = page.get_by_role("slider").first.bounding_box()
    assert box
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    devtools = _throttled(page, SLOWDOWN)
    start = time.perf_counter()

    def mouse(action: str) -> None:
        # Playwright's own mouse would wait for the page several times in each move.
        place = {"x": x - PIXELS_A_SECOND * (time.perf_counter() - start), "y": y}
        event = {"type": f"mouse{action}", "button": "left", "buttons": 1, "clickCount": 1}
        devtools.send("Input.dispatchMouseEvent", event | place)

    mouse("Pressed")
    while time.perf_counter() - start < SECONDS:
        mouse("Moved")
    mouse("Released")
    return settled(page, plots=2, quiet=1500)


def _rate(log: Log) -> float:
    ends = [frame["end"] for frame in log["frames"] if len(frame["plots"]) == 2]
    return 1000 * (len(ends) - 1) / (ends[-1] - ends[0])


def _lag(log: Log) -> float:
    return log["frames"][-1]["end"] - log["inputs"][-1]
