"""What both hosts hand to the page: the frame around the views, the state, and the pieces to start with."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from . import markup
from .assets import read, texts
from .palette import PALETTE, THEMES, css_variables
from .pieces import joined, to_json
from .state import FIELDS, State, describe


def snapshot(state: State) -> dict[str, Any]:
    return {field: getattr(state, field) for field in FIELDS} | {"file": state.file and state.file.name}


def payload(views: Sequence[str], pieces: dict[str, str]) -> str:
    return joined({"shell": _shell(tuple(views)), "pieces": joined(pieces)})


@cache
def _shell(views: tuple[str, ...]) -> str:
    return to_json(
        {
            "markup": f"<style>{css_variables()}{read('style.css')}</style>{markup.frame(views)}",
            "fields": {field: describe(field) for field in FIELDS} | {"view": {"options": views}},
            "texts": {
                lang: common | {"tab": {view: texts(view)[lang]["tab"] for view in views}}
                for lang, common in texts("common").items()
            },
            "palette": {
                theme: {name: pair[index] for name, pair in PALETTE.items()}
                for index, theme in enumerate(THEMES)
            },
        }
    )
