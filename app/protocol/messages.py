"""What the page and Python say to each other, over HTTP or a Panel app's socket."""

import json
from typing import Any, Literal, NotRequired, TypedDict

import numpy as np

from ..page.assets import Translated

Problem = Literal[
    "failed", "no_such_piece", "unknown_file", "busy", "outdated", "unreachable", "not_held", "too_large"
]
"""The last three are the page's own findings."""

Value = str | float | bool | None


class Answer(TypedDict, total=False):
    """A piece, or why there is none."""

    piece: Any
    refused: Translated
    problem: Problem


class Upload(TypedDict):
    """A visitor's file, under an id that the page made up."""

    id: str
    name: str
    base64: str
    options: dict[str, Value]
    """For `schedules.read`."""


class Question(TypedDict):
    key: str
    upload: NotRequired[Upload]


class ToPanel(TypedDict, total=False):
    changes: dict[str, Value]
    question: Question
    pack: str
    """A view, all of whose usual pieces are wanted."""
    ticket: str
    """Comes back with the reply."""
    withdrawn: str
    """A ticket that no one waits for any more."""
    page: str


class FromPanel(TypedDict, total=False):
    changes: dict[str, Value]
    page: str
    """Where the changes came from, if not from Python."""
    ticket: str
    reply: str
    """JSON: an answer, or a pack of them."""


def to_json(value: Any) -> str:
    """Strict JSON that is also safe inside a <script> element."""
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_plain)
    return text.replace("<", "\\u003c")


def joined(members: dict[str, str]) -> str:
    """One object from members that are JSON already."""
    return "{" + ",".join(f"{to_json(key)}:{text}" for key, text in members.items()) + "}"


def problem(name: Problem) -> str:
    return to_json(Answer(problem=name))


def is_problem(answer: str) -> bool:
    return answer.startswith('{"problem"')


def _plain(value: np.ndarray[Any, Any] | np.generic) -> Any:
    return value.tolist()
