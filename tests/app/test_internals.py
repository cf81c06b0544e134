"""The unpublished names of Bokeh and Panel that the adapters use."""

import re
from importlib.resources import files
from pathlib import Path

import pytest
from panel.custom import JSComponent

from schedules.app.hosts.documents import bokeh_script
from schedules.app.hosts.internals import MessagingComponent

ROOT = Path(__file__).parents[2]
ADAPTERS = {"app/hosts/internals.py", "static/charts/bokeh.js"}


@pytest.mark.parametrize("name", ["_esm", "_send_msg", "_handle_msg"])
def test_panel_has_what_the_python_adapter_overrides_or_calls(name):
    assert hasattr(JSComponent, name)


def test_a_component_counts_its_pages():
    class Empty(MessagingComponent):
        script = "export function render() {}"

    component = Empty()
    assert component.page_count() == 0
    component.get_root()
    assert component.page_count() == 1


@pytest.mark.parametrize(
    "name",
    [
        "axis_views",
        "extents",
        "index_data",
        "invalidate_painters",
        "pixel_ratio",
        "computed_renderer_views",
        "needs_clip",
        "canvas_view",
        "add_document_standalone",
        "get_svg",
        "no_change",
        "invalidate_dataranges",
        "side_panels",
        "default_view",
        "connect_signals",
        "render_to",
        "events_el",
        "shadow_el",
        "--bokeh-icon",
        "element_views",
        "reposition",
        "base_font_size",
        "update_position",
        "_get_css_value",
        "_mask_data",
        "decimated_glyph",
        "set_visuals",
        "map_data",
        "all_models",
        "connection_lost",
        "client_reconnected",
    ],
)
def test_bokehjs_has_what_the_script_adapter_uses(name):
    assert name in (files("schedules.static") / "charts/bokeh.js").read_text("utf-8")
    assert name in bokeh_script()


def test_nothing_else_reaches_into_them():
    reaches = re.compile(
        r"""Bokeh\.\w|\["_\w+"\]|(?<!self)(?<!cls)(?<!\bos)\._(?!asdict|replace|fields)[a-z]\w*"""
    )
    sources = [
        path
        for folder in ("app", "static")
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".py", ".js")
    ]
    assert {
        path.relative_to(ROOT).as_posix() for path in sources if reaches.search(path.read_text("utf-8"))
    } <= ADAPTERS
