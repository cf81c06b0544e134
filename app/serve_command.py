"""`noise-schedules serve`."""

import argparse
import asyncio
import errno
from typing import Any


def add_to(commands: Any) -> None:
    parser = commands.add_parser("serve", help="serve the widget, /embed/VIEW and /healthz")
    parser.add_argument("--port", type=int, default=5006, help="default: 5006; 0 takes a free one")
    parser.add_argument("--address", default="127.0.0.1", help="default: 127.0.0.1, this machine only")
    parser.set_defaults(run=lambda arguments: _run(parser, arguments.port, arguments.address))


def _run(parser: argparse.ArgumentParser, port: int, address: str) -> None:
    if not 0 <= port <= 65535:
        parser.error(f"--port must be from 0 to 65535, not {port}")
    from .server import serve

    host = f"[{address}]" if ":" in address else address
    try:
        asyncio.run(serve(port, address, lambda port: print(f"Serving at http://{host}:{port}/", flush=True)))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            parser.error(f"port {port} is in use; stop what holds it, or choose another with --port")
        parser.error(f"cannot listen on {host}:{port} ({error.strerror}); check --address and --port")
