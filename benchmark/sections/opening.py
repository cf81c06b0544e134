"""A visit with a cold cache: the first plot, the bytes on the wire, and the sizes of the files."""

import gzip
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser

from app.views import VIEWS

from ..probe import chromium, opened
from ..proxy import Proxy
from ..servers import BASELINE, PRODUCT, RIVALS, Server, export, serving
from ..table import Row, at_most, lower

VISITS = 5
LIMITS_KB = dict.fromkeys(VIEWS, 700) | {"snr": 450, "all": 1200}


def measure() -> Iterator[Row]:
    first, whole, wire = {}, {}, {}
    with chromium() as browser, TemporaryDirectory() as folder:
        for name in (PRODUCT, BASELINE, *RIVALS):
            with serving(name) as server:
                wire[name] = _kilobytes(browser, server)  # first, so that the timed visits find it warm
                first[name], whole[name] = _drawn(browser, server.url)
        first["exported"], whole["exported"] = _drawn(browser, export(Path(folder, "snr.html")).as_uri())
        races = [
            ("exported", BASELINE, 2),
            *(("exported", peer, 5) for peer in RIVALS),
            (PRODUCT, BASELINE, 1),
        ]
        for host, peer, times in races:
            yield lower(f"first plot, {host}", first[host], "ms", peer, first[peer], times)
        for host in ("exported", PRODUCT):
            yield lower(
                f"both plots and readouts, {host}", whole[host], "ms", BASELINE, whole[BASELINE], None
            )
        for peer in (BASELINE, *RIVALS):
            target = 3 if peer == BASELINE else None
            yield lower("bytes on the wire, served", wire[PRODUCT], "kB", peer, wire[peer], target)
        for view, limit in LIMITS_KB.items():
            content = export(Path(folder, "view.html"), "--view", view).read_bytes()
            yield at_most(f"gzipped file, {view}", len(gzip.compress(content, 6)) / 1000, "kB", limit)


def _drawn(browser: Browser, url: str) -> tuple[float, float]:
    """Medians of the first drawing, which may be bare axes, and of the frame that completes the widget."""
    firsts, wholes = [], []
    for _ in range(VISITS):
        with opened(browser, url) as (_, log):
            frames = log["frames"]
        plots = {plot: frame["end"] for frame in reversed(frames) for plot in frame["plots"]}
        readouts = next(frame["end"] for frame in frames if frame["text"])
        firsts.append(min(plots.values()))
        wholes.append(max(readouts, sorted(plots.values())[1]))
    return median(firsts), median(wholes)


def _kilobytes(browser: Browser, server: Server) -> float:
    """Both ways, until two seconds pass in silence."""
    with Proxy(server, 0).running() as proxy, opened(browser, proxy.url) as (page, _):
        for _ in range(10):
            before = proxy.bytes
            page.wait_for_timeout(2000)
            if proxy.bytes == before:
                break
        return proxy.bytes / 1000
