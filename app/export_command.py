"""`noise-schedules export`."""

import argparse
import html
import os
import sys
from pathlib import Path
from string import Template
from typing import Any
from urllib.parse import quote

from schedules import load

from . import file_host
from .assets import LANGUAGES, catalogue, read
from .inspect_command import add_reading_options, reading_options
from .state import FIELDS, State, describe
from .views import VIEWS

_PLAIN_FIELDS = [field for field in FIELDS if field not in ("view", "schedule")]


def add_to(commands: Any) -> None:
    parser = commands.add_parser("export", help="write the widget as one self-contained page")
    parser.add_argument("out", type=Path, metavar="OUT.html")
    parser.add_argument("--view", type=str.lower, choices=[*VIEWS, file_host.ALL], default=VIEWS[0])
    parser.add_argument("--schedule", metavar="NAME|FILE", help=f"{State.param['schedule'].doc}, or a file")
    add_reading_options(parser)
    for field in _PLAIN_FIELDS:
        parser.add_argument(f"--{field}", help=State.param[field].doc, **_option(field))
    parser.set_defaults(run=lambda arguments: _run(parser, arguments))


def _option(field: str) -> dict[str, Any]:
    default, facts = State.param[field].default, describe(field)
    if isinstance(default, bool):
        return {"action": argparse.BooleanOptionalAction}
    if "bounds" in facts:
        return {"type": type(default)}
    return {"type": int if isinstance(default, int) else str.lower, "choices": facts["options"]}


def _run(parser: argparse.ArgumentParser, arguments: argparse.Namespace) -> None:
    out: Path = arguments.out
    if out.suffix.lower() not in (".html", ".htm"):
        parser.error(f"the output must end in .html, so that no other file is overwritten; got {str(out)!r}")
    state = _state(parser, arguments)
    page = file_host.page(file_host.views_of(arguments.view), state)
    try:
        _replace(out, page.encode())
    except OSError as error:
        parser.error(
            f"cannot write {str(out)!r} ({error.strerror}); choose a file in a folder you can write to"
        )
    print(_to_paste(out.name, arguments.view, state.lang or LANGUAGES[0]), end="")


def _state(parser: argparse.ArgumentParser, arguments: argparse.Namespace) -> State:
    state = State()
    for field in _PLAIN_FIELDS:
        if (value := getattr(arguments, field)) is None:
            continue
        try:
            setattr(state, field, value)
        except ValueError:
            low, high = describe(field)["bounds"]
            parser.error(f"--{field} must be from {low} to {high}, not {value}")
    if arguments.schedule is not None:
        source = load(arguments.schedule, **reading_options(arguments))
        if source.kind == "named":
            state.schedule = source.name
        else:
            state.load(source)
    return state


def _to_paste(name: str, view: str, lang: str) -> str:
    title = catalogue(lang)["common"]["title"]
    if view in VIEWS:
        title += f": {catalogue(lang)[view]['question']}"
    title = html.escape(title)
    if sys.stdout.encoding != "utf-8":  # as in a pipe on Windows; ASCII reads the same in any page
        title = title.encode("ascii", "xmlcharrefreplace").decode()
    src = quote(os.fsencode(name))
    return Template(read("embed.html")).substitute(src=src, title=title, script=read("embed.js"))


def _replace(path: Path, content: bytes) -> None:
    """Written beside the target and then moved, so that a failure leaves an existing file whole."""
    path = path.resolve()
    draft = path.with_name(f".{os.getpid()}.draft")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
