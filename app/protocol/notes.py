"""What a view concludes. Python picks the sentences, and the page finds them in the visitor's language."""

from typing import Literal, TypedDict


class Note(TypedDict):
    heading: str
    body: list[str]
    """Keys of the catalogue, like the heading."""
    values: dict[str, str | int]


def note(heading: str, /, *body: str | Literal[False] | None, **values: str | int) -> Note:
    """A sentence that is None or False is left out."""
    return {"heading": heading, "body": [key for key in body if key], "values": values}
