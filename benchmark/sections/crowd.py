"""A whole class at once: failures, waits, and the server's memory."""

import asyncio
import time
from collections.abc import Awaitable, Iterator, Sequence
from statistics import median

from ..probe import chromium, opened
from ..servers import PRODUCT, Server, serving
from ..table import Row, amount, at_most
from ..visitor import Visitor, fetch, opening_keys

VISITORS, TUNERS = 300, 100
PLAY_SECONDS = 8


def measure() -> Iterator[Row]:
    with serving(PRODUCT) as server:
        asked = _asked_while_playing(server)
        yield Row(
            f"requests of a page that plays for {PLAY_SECONDS} s", str(asked), target="0", met=not asked
        )
        yield from asyncio.run(_class(server))
    with serving(PRODUCT) as server:
        yield from asyncio.run(_tuners(server))


def _asked_while_playing(server: Server) -> int:
    """What a real page does, which the simulated visitors then repeat."""
    with chromium() as browser, opened(browser, f"{server.url}?t=0") as (page, _):
        asked: list[object] = []
        page.on("request", lambda request: asked.append(request))
        page.on("websocket", lambda socket: asked.append(socket))
        page.locator("#snr [data-play]").click()
        page.wait_for_timeout(1000 * PLAY_SECONDS)
        return len(asked)


async def _class(server: Server) -> list[Row]:
    tab = opening_keys("budget")
    await fetch(f"{server.url}embed/snr")  # what is made once for everyone is no visitor's wait
    await Visitor(server.url).want(tab)
    visitors, before = [Visitor(server.url) for _ in range(VISITORS)], server.megabytes()
    rows = [
        await _wave("open /embed/snr", [fetch(f"{server.url}embed/snr") for _ in visitors], None),
        await _wave("open /", [visitor.arrive() for visitor in visitors], None),
    ]
    await asyncio.sleep(PLAY_SECONDS)
    rows.append(await _wave("play, then open a cached tab", [visitor.want(tab) for visitor in visitors], 1))
    memory = f"{before:.0f} MB before, {server.megabytes():.0f} MB after"
    return [*rows, Row("memory of the server and its workers", memory)]


async def _tuners(server: Server) -> list[Row]:
    bystander = Visitor(server.url)
    await bystander.want(opening_keys("inspect", "flow"))
    tuned = [opening_keys("sampling", f"flow:shift={1.01 + n / 10:g}") for n in range(TUNERS)]
    crowd = asyncio.ensure_future(
        _wave(
            "open `sampling`, each with a tuned schedule",
            [Visitor(server.url).want(keys) for keys in tuned],
            None,
        )
    )
    waits: list[float] = []
    while not crowd.done():
        waits.append(await bystander.want(opening_keys("inspect", f"flow:shift={20 + len(waits) / 100:g}")))
        await asyncio.sleep(0.1)
    title = "meanwhile a bystander moves a parameter, slowest"
    return [await crowd, at_most(title, max(waits), "s", 2, f"median {amount(median(waits), 's')}")]


async def _wave(deed: str, visits: Sequence[Awaitable[object]], limit: float | None) -> Row:
    async def timed(visit: Awaitable[object]) -> float:
        await visit
        return time.perf_counter() - start

    start = time.perf_counter()
    outcomes = await asyncio.gather(*map(timed, visits), return_exceptions=True)
    times = [outcome for outcome in outcomes if isinstance(outcome, float)]
    errors = [outcome for outcome in outcomes if isinstance(outcome, BaseException)]
    if not times:
        raise errors[0]
    return Row(
        f"{len(visits)} visitors {deed}",
        f"{len(errors)} failed; median {median(times):.2f} s, last {max(times):.2f} s",
        repr(errors[0]) if errors else "",
        target="none fails" + (f"; ≤ {limit:g} s" if limit else ""),
        met=not errors and max(times) <= (limit or max(times)),
    )
