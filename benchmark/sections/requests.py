"""Page requests a second, and what each costs the server."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from typing import NamedTuple

from ..servers import BASELINE, HOST, PRODUCT, Server, serving
from ..table import Row, amount, lower

SECONDS = 4
CONNECTIONS = 4


class Load(NamedTuple):
    per_second: float
    cpu_ms: float
    busy: float
    """The server's share of one core. Near 1, the server is the limit and the load generator is not."""


def measure() -> Iterator[Row]:
    with serving(BASELINE) as server:
        baseline = _load(server, server.page)
    with serving(PRODUCT) as server:
        embed, live = _load(server, "/embed/snr"), _load(server, server.page)
    ours, theirs = (
        f"{amount(load.per_second, '/s')}, server {load.busy:.0%} busy" for load in (embed, baseline)
    )
    ratio = embed.per_second / baseline.per_second
    yield Row("requests of /embed/snr", ours, f"{BASELINE}: {theirs}", f"{ratio:.2f}×", "≥ 50×", ratio >= 50)
    yield lower("server CPU for a request of /", live.cpu_ms, "ms", BASELINE, baseline.cpu_ms, 4)


def _load(server: Server, path: str) -> Load:
    def answered_by(deadline: float) -> int:
        count = 0
        with closing(HTTPConnection(HOST, server.port, timeout=60)) as connection:
            while not count or time.perf_counter() < deadline:
                connection.request("GET", path, headers={"Accept-Encoding": "gzip"})
                response = connection.getresponse()
                if not response.read() or response.status != 200:
                    raise RuntimeError(f"{path} answered {response.status}")
                count += 1
        return count

    answered_by(0)  # the first request pays for imports
    start, cpu_before = time.perf_counter(), server.cpu_seconds()
    with ThreadPoolExecutor(CONNECTIONS) as pool:
        count = sum(pool.map(answered_by, [start + SECONDS] * CONNECTIONS))
    seconds, cpu = time.perf_counter() - start, server.cpu_seconds() - cpu_before
    return Load(count / seconds, 1000 * cpu / count, cpu / seconds)
