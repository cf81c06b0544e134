"""The files of `static/`, as the page takes them."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

STATIC = files("schedules.static")
LANGUAGES = ("ru", "en")

_IMPORT = re.compile(r'^import [^;]*?"\.\.?/(?:core/)?([\w-]+)\.js";\n', re.MULTILINE)


def read(path: str) -> str:
    return STATIC.joinpath(path).read_text("utf-8")


@cache
def catalogue(lang: str) -> dict[str, Any]:
    return tomllib.loads(read(f"texts/{lang}.toml"))


def texts(section: str) -> dict[str, Any]:
    """One section of the catalogue in each language."""
    return {lang: catalogue(lang)[section] for lang in LANGUAGES}


def script(host: str, views: Iterable[str]) -> str:
    """The ES modules of a host and its views as one script, since a single file has nothing to import from.

    The modules of `core/` share one scope, each after those it imports. A view keeps a scope of its own.
    """
    core: dict[str, str] = {}

    def linked(path: str) -> str:
        source = read(path)
        for name in _IMPORT.findall(source):
            if name not in core:
                core[name] = re.sub(r"^export ", "", linked(f"core/{name}.js"), flags=re.MULTILINE)
        return _IMPORT.sub("", source)

    entries = [*(f"{{\n{linked(f'views/{view}.js')}}}\n" for view in views), linked(f"hosts/{host}.js")]
    return "".join([*core.values(), *entries])
