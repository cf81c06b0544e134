"""Visitors' files, kept for a while so that a page need not send its file with every question."""

from typing import Any

from cachetools import TTLCache

from schedules.reading import MAX_BYTES

from ..protocol.messages import Upload

KEPT_SECONDS = 600
MAX_MESSAGE_BYTES = MAX_BYTES * 4 // 3 + 10_000
"""A file at the limit, in base64, with its question."""

_KEPT_BYTES = 64_000_000
_OVERHEAD = 20_000


def shelf() -> TTLCache[str, Upload]:
    """A page whose file has dropped off is told so, and sends it again."""
    return TTLCache(_KEPT_BYTES, KEPT_SECONDS, getsizeof=lambda upload: len(upload["base64"]) + _OVERHEAD)


def checked(upload: Any) -> Upload | None:
    match upload:
        case {"id": str(id), "name": str(name), "base64": str(content), "options": dict(options)}:
            if len(content) <= MAX_MESSAGE_BYTES and len(f"{id}{name}{options}") < _OVERHEAD:
                return {"id": id, "name": name, "base64": content, "options": options}
    return None
