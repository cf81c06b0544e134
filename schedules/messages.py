"""What the library says to people, in any language that has a file in `locales`."""

import tomllib
from functools import cache
from pathlib import Path


@cache
def _templates(lang: str) -> dict[str, str]:
    return tomllib.loads((Path(__file__).parent / "locales" / f"{lang}.toml").read_text("utf-8"))


def say(key: str, lang: str = "en", /, **values: object) -> str:
    return _templates(lang)[key].format(**values)


class InputError(ValueError):
    """A refusal of what the user gave: one line that names the cause and the mend."""

    def __init__(self, key: str, /, **values: object) -> None:
        self.key = key
        self.values = {name: _one_short_line(value) for name, value in values.items()}
        super().__init__(self.text())

    def text(self, lang: str = "en") -> str:
        return say(self.key, lang, **self.values)


def _one_short_line(value: object, limit: int = 400) -> str:
    text = str(value)
    return "".join(char if char.isprintable() else " " for char in text[:limit]) + "…" * (len(text) > limit)
