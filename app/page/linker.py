"""ES modules as one classic script, since a single file or a page on file:// has nothing to import from.

Each module becomes a function, so it keeps its scope. A form that this cannot carry is refused.
"""

import posixpath
import re
from collections.abc import Callable, Mapping

from .assets import static_text

_COMMENT_LINES = re.compile(r"^[ \t]*(?://.*|/\*(?:(?!\*/)[\s\S])*\*/[ \t]*)\n", re.MULTILINE)
_IMPORT = re.compile(r'^import \{([\w\s,]+)\} from "(\.[\w./-]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async function|function\*?|class) (\w+)|const (\w+) =)", re.MULTILINE)
_OTHER_FORM = re.compile(r"^[ \t]*(?:import|export)[\s{*\"].*|.*\bimport\s*[.(].*", re.MULTILINE)
_TYPE_CAST = re.compile(r"/\*\* @\w+ \{.*?\} \*/ ?")


class LinkError(Exception):
    pass


def without_comments(code: str) -> str:
    """Drops those that fill their lines, and type casts: no others can be told from code without a parser."""
    return _TYPE_CAST.sub("", _COMMENT_LINES.sub("", code))


def link(entries: Mapping[str, str], source_of: Callable[[str], str] = static_text) -> str:
    """An expression: an object that holds, under each key of `entries`, the exports of that module."""
    exports: dict[str, list[str]] = {}
    definitions: list[str] = []

    def define(path: str, importers: tuple[str, ...]) -> str:
        """Returns the variable that holds the module's exports."""
        if path in importers:
            raise LinkError(f"{' imports '.join([*importers, path])}, which is a cycle")

        def imported(found: re.Match[str]) -> str:
            other = posixpath.normpath(posixpath.join(posixpath.dirname(path), found[2]))
            variable = define(other, (*importers, path))
            names = [name.split(" as ") for name in map(str.strip, found[1].split(",")) if name]
            if absent := [name for name, *_ in names if name not in exports[other]]:
                raise LinkError(f"{path} imports {absent[0]}, which {other} does not export")
            return f"const {{{', '.join(map(': '.join, names))}}} = {variable};\n"

        if path not in exports:
            code = without_comments(source_of(path))
            names = [function or constant for _, function, constant in _EXPORT.findall(code)]
            code = _EXPORT.sub(r"\1", _IMPORT.sub(imported, code))
            if other := _OTHER_FORM.search(code):
                raise LinkError(f"{path}: cannot link {other[0].strip()!r}")
            code = re.sub(r"^\s+", "", code, flags=re.MULTILINE)
            definitions.append(
                f"const ${len(exports)} = (() => {{\n{code}return {{{', '.join(names)}}};}})();"
            )
            exports[path] = names
        return f"${list(exports).index(path)}"

    result = ", ".join(f'"{key}": {define(path, ())}' for key, path in entries.items())
    return "\n".join(['(() => {"use strict";', *definitions, f"return {{{result}}};}})()"])
