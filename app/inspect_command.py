"""`noise-schedules inspect`."""

import argparse
import json
import sys
from contextlib import suppress
from typing import Any, TypeVar

from schedules import NAMED, load, read
from schedules.reading import FLOW_GRIDS, KINDS, MAX_BYTES, TOKENS
from schedules.report import report

Parser = TypeVar("Parser", bound=argparse.ArgumentParser)


def add_to(subparsers: "argparse._SubParsersAction[Parser]") -> None:
    summary = "Report on a named schedule, a diffusers scheduler_config.json or a list of numbers."
    parser = subparsers.add_parser("inspect", help="report on a schedule", description=summary)
    parser.add_argument("source", metavar="NAME|FILE", help=f"{', '.join(NAMED)}, a file, or - for stdin")
    parser.add_argument("--steps", type=int, metavar="N", help="sampling steps (default: 20)")
    add_reading_options(parser)
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")
    parser.set_defaults(run=_run)


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--as", dest="kind", type=str.lower, choices=KINDS, help="what a list of numbers holds"
    )
    parser.add_argument(
        "--tokens",
        type=int,
        default=TOKENS,
        metavar="K",
        help="image tokens, for a flow with a dynamic shift (default: %(default)s)",
    )
    parser.add_argument(
        "--flow-grid",
        choices=FLOW_GRIDS,
        default="scheduler",
        help="a flow scheduler's own grid (the default), or the even one that FLUX, Qwen and LTX pass in",
    )


def reading_options(arguments: argparse.Namespace) -> dict[str, Any]:
    return {"kind": arguments.kind, "tokens": arguments.tokens, "flow_grid": arguments.flow_grid}


def _run(arguments: argparse.Namespace) -> None:
    options = reading_options(arguments)
    if arguments.source == "-":
        source = read(sys.stdin.buffer.read(MAX_BYTES + 1), "stdin", **options)
    else:
        source = load(arguments.source, **options)
    result = report(source, arguments.steps)
    text = json.dumps(result.as_json(), allow_nan=False) if arguments.json else str(result)
    with suppress(BrokenPipeError):  # as in `| head`
        sys.stdout.buffer.write(f"{text}\n".encode())  # UTF-8 even into a pipe on Windows
