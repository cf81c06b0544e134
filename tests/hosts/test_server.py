import gzip
import re
import signal
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

COMMAND = Path(sys.executable).with_name("noise-schedules")


def get(server, path, headers=None):
    connection = HTTPConnection(urlsplit(server).netloc, timeout=60)
    connection.request("GET", path, headers=headers or {})
    response = connection.getresponse()
    response.body = response.read()
    connection.close()
    return response


def serve_after(patch):
    """The command `serve`, in a process where this code has run first."""
    code = f"from schedules.app import cli, live_page, server\n{patch}\ncli.main()"
    return sys.executable, "-c", code, "serve", "--port", "0"


def test_embed_comes_with_gzip_and_an_etag(server):
    plain = get(server, "/embed/snr?t=0.9")
    zipped = get(server, "/embed/snr", {"Accept-Encoding": "gzip"})
    assert plain.body == gzip.decompress(zipped.body)
    assert plain.headers["Etag"] != zipped.headers["Etag"]
    again = get(server, "/embed/snr", {"Accept-Encoding": "gzip", "If-None-Match": zipped.headers["Etag"]})
    assert (again.status, again.body) == (304, b"")


def test_scripts_are_compressed_and_their_addresses_suit_any_path_prefix(server):
    addresses = re.findall(r'<script[^>]* src="([^"]+)"', get(server, "/").body.decode())
    assert addresses
    for address in addresses:
        assert address.startswith("static/")
        assert get(server, f"/{address}", {"Accept-Encoding": "gzip"}).headers["Content-Encoding"] == "gzip"


@pytest.mark.parametrize("path", ["/embed/nope", "/static/js/nope.js", "/static/js/../js/bokeh.min.js"])
def test_other_paths_are_not_found(server, path):
    assert get(server, path).status == 404


@pytest.mark.parametrize(
    ("origin", "status"), [("http://class.example:8080", 101), ("http://other.example", 403), ("null", 403)]
)
def test_the_websocket_takes_its_own_origin_on_a_remapped_port_and_no_other(server, origin, status):
    token = re.search(r'"token":"([^"]+)"', get(server, "/").body.decode())[1]
    headers = {
        "Host": "class.example:8080",
        "Origin": origin,
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "A" * 22 + "==",
        "Sec-WebSocket-Protocol": f"bokeh, {token}",
    }
    assert get(server, "/ws", headers).status == status


def test_health_fails_while_the_app_raises_is_empty_or_cannot_be_rendered(start_server):
    patch = """
def unrenderable(document):
    live_page.fill(document)
    document.template = "{% block body %}{{ no.such.thing }}{% endblock %}"
turns = iter([lambda document: 1 / 0, lambda document: None, unrenderable, live_page.fill])
server.fill = lambda document: next(turns)(document)
"""
    url = start_server(*serve_after(patch)).url
    assert [get(url, "/healthz").status for _ in range(4)] == [500, 500, 500, 200]


def test_health_checks_leave_no_widget_behind():
    code = """
import asyncio, functools, gc
from tornado.httpclient import AsyncHTTPClient
from schedules.app import explorer, server

def alive():
    gc.collect()
    return sum(type(each) is explorer.NoiseWidget for each in gc.get_objects())

async def main():
    server.get_server = functools.partial(server.get_server, check_unused_sessions_milliseconds=100)
    port = server.listen(0, "127.0.0.1")
    for _ in range(10):
        await AsyncHTTPClient().fetch(f"http://127.0.0.1:{port}/healthz", request_timeout=60)
    for _ in range(30):
        if alive():
            await asyncio.sleep(0.2)
    print(alive())

asyncio.run(main())
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "0\n"


def test_a_visit_and_a_sigterm_in_an_endless_computation_leave_the_log_empty(start_server, page, capfd):
    patch = """
from schedules.app import pieces
def endless(key, state, piece=pieces.piece):
    if key.startswith("learned/"):
        print("computing", flush=True)
        while True:
            pass
    return piece(key, state)
pieces.piece = endless
"""
    process = start_server(*serve_after(patch))
    assert get(process.url, "/robots.txt").status == 404
    page.goto(f"{process.url}?view=learned")
    expect(page.get_by_role("progressbar")).to_be_visible()
    assert process.stdout.readline() == "computing\n"
    page.close()
    process.send_signal(signal.SIGTERM)
    assert process.wait(timeout=60) == 0
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--port", "{busy}"], "in use"),
        (["--port", "70000"], "65535"),
        (["--address", ""], "empty"),
        (["--address", "127..1"], "not an address"),
    ],
)
def test_a_refusal_to_serve_is_one_line(server, arguments, cause):
    arguments = [argument.format(busy=urlsplit(server).port) for argument in arguments]
    result = subprocess.run([COMMAND, "serve", *arguments], capture_output=True, text=True, timeout=60)
    [line] = result.stderr.splitlines()
    assert cause in line
    assert result.returncode == 2
