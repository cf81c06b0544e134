"""The Panel host: the widget as a component whose `State` is synced with the page."""

import asyncio
import base64
from functools import partial
from typing import Any

import panel as pn
import param
from panel.custom import JSComponent

from schedules import InputError, read

from . import pieces
from .assets import LANGUAGES, script
from .shell import payload, snapshot
from .state import FIELDS, State
from .views import VIEWS
from .worker import compute


class Explorer(pn.viewable.Viewer):
    """The whole widget, for a notebook or another Panel app. Keywords set `state`, as in `Explorer(t=0.9)`.

    With `whole_page=True` it also owns the page's address, title, language and background.
    """

    def __init__(self, *, whole_page: bool = False, **choices: Any) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.state = State()
        self.state.param.update(**choices)
        self._component = NoiseWidget(self.state, whole_page=whole_page)

    def __panel__(self) -> JSComponent:
        return self._component


class NoiseWidget(JSComponent):
    payload = param.String()
    values = param.Dict(default={})
    whole_page = param.Boolean()

    _esm = script("panel", VIEWS)

    def __init__(self, state: State, **params: Any) -> None:
        opening = pieces.keys(VIEWS[0], state, every=False)
        start = payload(VIEWS, {key: pieces.piece(key, state) for key in opening})
        super().__init__(  # type: ignore[no-untyped-call]
            payload=start, values=snapshot(state), sizing_mode="stretch_width", margin=0, **params
        )
        self._state = state
        self._heard: dict[str, Any] = {}
        state.param.watch(self._tell_pages, [*FIELDS, "file"])

    def _tell_pages(self, *events: Any) -> None:
        self.values = values = snapshot(self._state)
        for event in events:
            echo = self._heard.get("set", {}).get(event.name, ...) == event.new
            author = self._heard["page"] if echo else None
            self._send_msg({"field": event.name, "value": values[event.name], "from": author})

    def _handle_msg(self, message: Any) -> None:
        if "set" in message:
            self._apply(message)
        else:
            pn.state.execute(partial(self._answer, message))

    def _apply(self, message: dict[str, Any]) -> None:
        for field in FIELDS:
            if field not in message["set"]:
                continue
            value = message["set"][field]
            try:
                State(file=self._state.file).param.update({field: value})
            except ValueError:
                self._send_msg({"field": field, "value": getattr(self._state, field), "refused": True})
                continue
            self._heard = message
            try:
                setattr(self._state, field, value)
            finally:
                self._heard = {}

    async def _answer(self, message: dict[str, Any]) -> None:
        answer = await (self._load(**message["load"]) if "load" in message else self._pieces(message["want"]))
        self._send_msg({"reply": message["ask"], "answer": answer})

    async def _pieces(self, keys: list[str]) -> str:
        """The first of the keys, and all the others that are ready."""
        found = {key: pieces.ready[key] for key in keys if key in pieces.ready}
        if keys[0] not in found:
            file = self._state.file
            try:
                text = await compute(pieces.piece, keys[0], self._state)
            except (ValueError, LookupError):
                text = "null"
            if file is self._state.file:
                found[keys[0]] = text
        return pieces.joined(found)

    async def _load(self, content: str, name: str, options: dict[str, Any]) -> dict[str, str] | None:
        """Nothing if the file is now on screen, or else the refusal in each language."""
        try:
            source = await asyncio.to_thread(lambda: read(base64.b64decode(content), name, **options))
        except InputError as error:
            return {lang: error.text(lang) for lang in LANGUAGES}
        self._state.load(source)
        return None
