"""From a file's bytes to a `Source`. Nothing that is read is evaluated as code."""

import re
from numbers import Integral
from pathlib import PureWindowsPath
from typing import Any, TypedDict

from numpy.typing import NDArray

from ..messages import InputError
from ..source import Source
from . import formats, lists
from .config import Config
from .formats import MAX_BYTES
from .grids import from_config
from .kinds import KINDS, from_columns

__all__ = ["FLOW_GRIDS", "KINDS", "MAX_BYTES", "TOKENS", "Options", "read", "read_array"]

FLOW_GRIDS = ("scheduler", "even")
TOKENS = 4096
"""A 1024² image in FLUX or SD3."""
MAX_TOKENS = 100_000_000

_CODE_FENCE = re.compile(r"^```\w*", re.MULTILINE)
# An object or a list of them. diffusers prints a scheduler as its class and then its JSON.
_BEFORE_JSON = re.compile(r"^[ \t]*+(?:\w++[ =]*+)?(?=\{|\[\s*+\{)", re.MULTILINE)


class Options(TypedDict, total=False):
    """The options of `read`."""

    kind: str | None
    tokens: int
    flow_grid: str


def read_array(array: NDArray[Any], kind: str | None) -> Source:
    _check_kind(kind)
    return from_columns(kind or "", formats.array_columns(array), kind)


def _check_kind(kind: str | None) -> None:
    if kind not in (None, *KINDS):
        raise InputError("bad-choice", key="kind", value=kind, allowed=", ".join(KINDS))


def read(
    data: bytes, name: str, *, kind: str | None = None, tokens: int = TOKENS, flow_grid: str = "scheduler"
) -> Source:
    """A diffusers config or a list of numbers. The content decides which; `name` is only a label."""
    _check_kind(kind)
    if flow_grid not in FLOW_GRIDS:
        raise InputError("bad-choice", key="flow_grid", value=flow_grid, allowed=", ".join(FLOW_GRIDS))
    if not (isinstance(tokens, Integral) and 1 <= tokens <= MAX_TOKENS):
        raise InputError("bad-integer", key="tokens", value=tokens, low=1, high=MAX_TOKENS)
    if len(data) > MAX_BYTES:
        raise InputError("too-large", limit=MAX_BYTES // 10**6)
    # Windows' rules split at both kinds of slash.
    name = "".join(filter(str.isprintable, PureWindowsPath(name).name[:255]))
    if data.startswith(b"\x93NUMPY"):
        return from_columns(name, formats.npy_columns(data), kind)
    text = _CODE_FENCE.sub("", formats.decode(data))
    if not (start := _BEFORE_JSON.search(text)):
        return from_columns(name, lists.columns(text), kind)
    document = formats.parse_json(text, start.end())
    if isinstance(document, dict) and {"_class_name", "num_train_timesteps", "beta_schedule"} & {*document}:
        return from_config(name, Config(document, tokens, flow_grid))
    return from_columns(name, formats.json_columns(document), kind)
