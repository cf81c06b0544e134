"""Key to paint on the time slider, on loopback and over a slow network."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from ..probe import chromium, time_slider_to_paint
from ..proxy import Proxy
from ..servers import BASELINE, PRODUCT, RIVALS, export, serving
from ..table import Row, amount, at_most, lower

PRESSES = 20
ROUND_TRIP = 0.1
SCATTER_MS = 5  # two medians of the same page differ by up to this


def measure() -> Iterator[Row]:
    near, far = {}, {}
    with chromium() as browser, TemporaryDirectory() as folder:
        for name in (PRODUCT, BASELINE, *RIVALS):
            presses = PRESSES // 2 if name in RIVALS else PRESSES
            with serving(name) as server, Proxy(server, ROUND_TRIP).running() as proxy:
                near[name] = time_slider_to_paint(browser, server.url, presses).steady
                far[name] = time_slider_to_paint(browser, proxy.url, presses).steady
                if name == PRODUCT:
                    file = export(Path(folder, "snr.html"))
                    near["exported"] = time_slider_to_paint(browser, file.as_uri(), presses).steady
                    far["exported"] = time_slider_to_paint(browser, f"{proxy.url}embed/snr", presses).steady
    peers = {BASELINE: 10} | dict.fromkeys(RIVALS, 35)
    for host in (PRODUCT, "exported"):
        for peer, times in peers.items():
            yield lower(f"key to paint, {host}", near[host], "ms", peer, near[peer], times)
    others = ", ".join(f"{peer}: {amount(far[peer], 'ms')}" for peer in peers)
    for host in (PRODUCT, "exported"):
        title = f"key to paint, {host}, {ROUND_TRIP * 1000:.0f} ms of network delay"
        yield at_most(title, far[host], "ms", near[host] + SCATTER_MS, others)
