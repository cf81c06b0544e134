"""A view as pieces of JSON, each computed when first asked for.

The key "sampling" is that view's layout, and "sampling/strided/cosine/ring" is a result of one of its tables.
"""

import json
import re
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from inspect import signature
from itertools import product
from typing import Any

import numpy as np

from schedules.datasets import DATASETS

from .assets import texts
from .figures import as_item
from .state import State, usual_values
from .views import VIEWS

ready: dict[str, str] = {}
"""Pieces that are the same for everyone. One that depends on a visitor's file or parameters is never here."""


def to_json(value: Any) -> str:
    """Strict JSON that is also safe inside a <script> element."""
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_plain)
    return text.replace("<", "\\u003c")


def joined(pieces: dict[str, str]) -> str:
    return "{" + ",".join(f"{to_json(key)}:{text}" for key, text in pieces.items()) + "}"


def keys(view: str, state: State, *, every: bool) -> Iterator[str]:
    """The keys of a view's pieces for this state, or for `every` state that its controls lead to."""
    yield view
    for name, (table, fields) in _tables(view).items():
        varied = every and table in _module(view).TABLES
        for values in product(
            *(state.options(field) if varied else [getattr(state, field)] for field in fields)
        ):
            yield "/".join([view, name, *map(str, values)])


def piece(key: str, state: State) -> str:
    """Raises ValueError or LookupError for a key that names nothing."""
    if key in ready:
        return ready[key]
    view, *path = key.split("/")
    if not path:
        return ready.setdefault(key, _layout(view))
    table, fields = _tables(view)[path[0]]
    given = dict(zip(fields, path[1:], strict=True))
    text = to_json(table(**{field: _argument(field, value, state) for field, value in given.items()}))
    if all(value in map(str, usual_values(field)) for field, value in given.items()):
        ready[key] = text
    return text


def _argument(field: str, text: str, state: State) -> Any:
    """A table takes a schedule as its `Source`, a dataset as its `Mixture`, and any other field as it is."""
    if field == "schedule":
        return state.source_of(text)
    if field == "dataset":
        return DATASETS[text]()
    return getattr(State(**{field: int(text) if text.isdecimal() else text}), field)


def _module(view: str) -> Any:
    return import_module(f"{__package__}.views.{VIEWS[VIEWS.index(view)]}")


@cache
def _tables(view: str) -> dict[str, tuple[Callable[..., Any], list[str]]]:
    tables = *_module(view).TABLES, *getattr(_module(view), "ON_REQUEST", ())
    return {table.__name__: (table, list(signature(table).parameters)) for table in tables}


def _layout(view: str) -> str:
    module, tables = _module(view), _tables(view).items()
    text = to_json(
        {
            "markup": module.markup(),
            "figures": {name: as_item(figure) for name, figure in module.figures().items()},
            "tables": {name: fields for name, (table, fields) in tables if table in module.TABLES},
            "on_request": {name: fields for name, (table, fields) in tables if table not in module.TABLES},
            "texts": texts(view),
        }
    )
    # Bokeh numbers its models by a global counter; counting anew makes every build the same bytes.
    ids: dict[str, int] = {}
    return re.sub(r'(?<=id":")p\d+', lambda found: f"m{ids.setdefault(found[0], len(ids))}", text)


def _plain(value: np.ndarray[Any, Any] | np.generic) -> Any:
    return value.tolist()
