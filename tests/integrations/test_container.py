"""With buildah in a chroot, which needs root but neither a Docker engine nor an image registry."""

import json
import os
import signal
import ssl
import subprocess
from functools import partial
from pathlib import Path

import psutil
import pytest

from tests.browser.widget import Widget
from tests.hosting import PATIENCE, free_port
from tests.integrations.recipes import ROOT, shell

# This machine's certificates, so that pip trusts in the image what it trusts here.
BASE = """FROM scratch
COPY root /
COPY certificates /certificates
ENV PIP_CERT=/certificates PATH=/usr/bin
"""


@pytest.fixture
def buildah(tmp_path, monkeypatch):
    """The command, with a storage of its own."""
    assert os.geteuid() == 0, "debootstrap and buildah's chroot need root"
    monkeypatch.setenv("BUILDAH_ISOLATION", "chroot")
    monkeypatch.setenv("BUILDAH_FORMAT", "docker")  # the other has no HEALTHCHECK
    command = ["buildah", "--storage-driver=vfs", f"--root={tmp_path}/images", f"--runroot={tmp_path}/run"]
    yield command
    subprocess.run([*command, "rm", "--all"], check=True)
    subprocess.run([*command, "rmi", "--all"], check=True)


def test_the_image_serves_as_its_own_user_reports_its_health_and_stops(buildah, start_server, page, tmp_path):
    run = partial(subprocess.run, check=True)
    base = tmp_path / "base"
    run(["debootstrap", "--variant=minbase", "--include=python3-venv", "bookworm", base / "root"])
    shell("rm -r root/var/cache/apt root/var/lib/apt/lists; chmod 755 root/tmp root/var/tmp", base)
    (base / "certificates").write_bytes(Path(ssl.get_default_verify_paths().cafile).read_bytes())
    (base / "Dockerfile").write_text(BASE)
    run([*buildah, "build", "--tag=base", base])
    run([*buildah, "build", "--pull-never", "--build-arg=BASE=localhost/base", "--tag=widget", ROOT])
    run([*buildah, "images"])
    config = json.loads(subprocess.check_output([*buildah, "inspect", "--type=image", "widget"]))["Docker"][
        "config"
    ]
    run([*buildah, "from", "--name=one", "widget"])
    inside = [*buildah, "run", "one", "--"]

    # A chroot shares this machine's network, so the address and the port are changed.
    port = str(free_port())
    serve = [word.replace("0.0.0.0", "127.0.0.1") for word in config["Entrypoint"] + config["Cmd"]]
    health = [word.replace("5006", port) for word in config["Healthcheck"]["Test"][1:]]
    container = start_server(*inside, *serve, "--port", port)
    family = psutil.Process(container.pid).children(recursive=True)
    [server] = [each for each in family if each.name() == "noise-schedules"]
    try:
        assert server.uids().real == 65534
        Widget(page, f"{container.url}?schedule=flow:shift=4").shows(crossing="0.2")
        page.goto("about:blank")
        run([*inside, *health])
    finally:
        server.send_signal(signal.SIGTERM)
    assert container.wait(PATIENCE) == 0
    assert container.stdout.read() == ""  # it ends only when every worker has
    assert subprocess.run([*inside, *health]).returncode == 1
