"""Starts the product and its peers on loopback, and stops them."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import psutil  # type: ignore[import-untyped]

HOST = "127.0.0.1"
COMMAND = Path(sys.executable).with_name("noise-schedules")
PRODUCT, BASELINE = "served", "Panel baseline"
RIVALS = [name for name in ("Streamlit", "Gradio") if find_spec(name.lower()) and find_spec("plotly")]

_PEERS = {
    BASELINE: "panel serve benchmark/peers/panel_app.py --address {host} --port {port}",
    "Streamlit": "streamlit run benchmark/peers/streamlit_app.py --server.address {host} --server.port {port}"
    " --server.headless true --server.fileWatcherType none --browser.gatherUsageStats false",
    "Gradio": "benchmark.peers.gradio_app",
}
NO_TELEMETRY = {"GRADIO_ANALYTICS_ENABLED": "False", "HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_OFFLINE": "1"}


class Server(NamedTuple):
    port: int
    page: str
    pid: int

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}{self.page}"

    def megabytes(self) -> float:
        process = psutil.Process(self.pid)
        return float(sum(each.memory_full_info().pss for each in (process, *process.children())) / 1e6)

    def cpu_seconds(self) -> float:
        return float(sum(psutil.Process(self.pid).cpu_times()[:2]))


@contextmanager
def serving(name: str) -> Iterator[Server]:
    with socket.create_server((HOST, 0)) as free:
        port = free.getsockname()[1]
    command = [str(COMMAND), "serve", "--address", HOST, "--port", str(port)]
    if name != PRODUCT:
        command = [sys.executable, "-m", *_PEERS[name].format(host=HOST, port=port).split()]
    env = os.environ | NO_TELEMETRY | {"GRADIO_SERVER_PORT": str(port)}
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(command, cwd=Path(__file__).parents[1], env=env, stdout=log, stderr=log)
        try:
            deadline = time.monotonic() + 60
            while not _listens(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise RuntimeError(f"{name} did not start:\n{log.read()}")
                time.sleep(0.1)
            yield Server(port, "/panel_app" if name == BASELINE else "/", process.pid)
        finally:
            process.kill()
            process.wait()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def export(out: Path, *options: str) -> Path:
    subprocess.run([COMMAND, "export", out, *options], check=True, stdout=subprocess.DEVNULL)
    return out
