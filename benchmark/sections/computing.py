"""What a fresh server takes to compute each view, and what `snr` visitors feel meanwhile."""

import asyncio
from collections.abc import Iterator
from statistics import median

from app.pieces import keys
from app.state import State
from app.views import VIEWS
from schedules.datasets import DATASETS

from ..servers import PRODUCT, serving
from ..table import Row, amount, at_most
from ..visitor import Visitor

VISITS = 15


def measure() -> Iterator[Row]:
    for view in VIEWS[1:]:
        with serving(PRODUCT) as server:
            seconds = asyncio.run(_cold(server.url, view))
        each = ", ".join(f"{dataset} {value:.2f}" for dataset, value in seconds.items())
        yield at_most(f"cold computing, {view}", max(seconds.values()), "s", 2, each * (len(seconds) > 1))
    with serving(PRODUCT) as server:
        idle, busy = asyncio.run(_disturbed(server.url))
    for title, pick in (("median", median), ("slowest", max)):
        during, before = (amount(1000 * pick(times), "ms") for times in (busy, idle))
        yield Row(f"an snr visit while `sampling` is computed, {title}", during, f"idle server: {before}")


async def _cold(url: str, view: str) -> dict[str, float]:
    """For each dataset in turn, if the view has such a choice."""
    visitor = Visitor()
    await visitor.arrive(url)
    seconds, known = {}, set[str]()
    for dataset in DATASETS:
        if needed := [key for key in keys(view, State(dataset=dataset), every=False) if key not in known]:
            seconds[dataset] = await visitor.want(needed)
            known.update(needed)
    visitor.leave()
    return seconds


async def _disturbed(url: str) -> tuple[list[float], list[float]]:
    async def visit() -> float:
        visitor = Visitor()
        seconds = await visitor.arrive(url) + await visitor.want(keys("snr", State(), every=True))
        visitor.leave()
        return seconds

    await visit()
    idle = [await visit() for _ in range(VISITS)]
    student = Visitor()
    await student.arrive(url)
    computing = asyncio.create_task(student.want(keys("sampling", State(), every=True)))
    busy: list[float] = []
    while len(busy) < VISITS and not computing.done():
        busy.append(await visit())
    computing.cancel()
    student.leave()
    return idle, busy
