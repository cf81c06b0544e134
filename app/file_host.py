"""The host without a server: one HTML page that holds BokehJS, the scripts and every piece of its views."""

from collections.abc import Sequence
from importlib.resources import files
from string import Template

from .assets import LANGUAGES, catalogue, read, script
from .pieces import joined, keys, piece, to_json
from .shell import payload, snapshot
from .state import State
from .views import VIEWS

ALL = "all"
POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:"


def views_of(choice: str) -> Sequence[str]:
    return VIEWS if choice == ALL else [choice]


def all_keys(views: Sequence[str], state: State) -> list[str]:
    return [key for view in views for key in keys(view, state, every=True)]


def page(views: Sequence[str], state: State) -> str:
    pieces = {key: piece(key, state) for key in all_keys(views, state)}
    start = to_json(snapshot(state) | {"view": views[0]})
    return Template(read("page.html")).substitute(
        lang=state.lang or LANGUAGES[0],
        title=catalogue(state.lang or LANGUAGES[0])["common"]["title"],
        policy=POLICY,
        # Read directly: once Panel is imported, Bokeh's own list of resources grows by megabytes.
        bokeh=(files("bokeh") / "server/static/js/bokeh.min.js").read_text("utf-8"),
        data=joined({"payload": payload(views, pieces), "values": start}),
        script=script("file", views),
    )
