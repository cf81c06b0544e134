import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.hosting import eventually, is_listening, static_host


@pytest.fixture(autouse=True)
def _programs_on_path(monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


@pytest.fixture
def publish():
    with ExitStack() as stack:
        yield lambda folder: stack.enter_context(static_host(folder))


@pytest.fixture
def start_on_port():
    """Starts a server that prints no address of its own, and waits until it listens."""
    with ExitStack() as stack:

        def start_on_port(port, *command, **options):
            process = stack.enter_context(subprocess.Popen(command, **options))
            stack.callback(process.terminate)
            eventually(lambda: process.poll() is not None or is_listening(port))
            assert process.poll() is None
            return f"http://127.0.0.1:{port}/"

        yield start_on_port
