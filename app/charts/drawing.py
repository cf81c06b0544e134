"""The Bokeh figure that draws a `Chart`."""

import re
from collections.abc import Mapping
from json import dumps
from typing import Any

from bokeh import models
from bokeh.document import Document
from bokeh.models.renderers.glyph_renderer import GlyphRenderer

from .chart import Axis, Chart, Drawing, Layer, Scale

_GREY = "#808896"  # faint enough, with the grid's alpha, to suit both themes
_DIGIT_WIDTH = 0.64
"""In ems, in the widest of the common fonts."""


def drawing(chart: Chart) -> Drawing:
    def scale(axis: Axis) -> Scale:
        return {"start": axis.start, "end": axis.end, "log": axis.log}

    # Wide enough for the labels in any common font, so that Bokeh puts the frame just where the page does.
    def width(labels: Mapping[float, str] | None) -> float:
        return round(1 + _DIGIT_WIDTH * max(map(len, labels.values())), 2) if labels else 1.2

    below = 0.6 + 1.5 * bool(chart.x.labels or chart.x.counts) + 1.4 * bool(chart.x.title)
    return {
        "x": scale(chart.x),
        "y": scale(chart.y),
        "title": chart.x.title,
        "borders": (0.7, width(chart.right), round(below, 2), width(chart.y.labels)),
        "bands": chart.bands,
        "square": chart.square,
        "bokeh": _as_json(_bokeh_plot(chart)),
    }


def _bokeh_plot(chart: Chart) -> models.Plot:
    plot = models.Plot(
        x_range=models.Range1d(start=chart.x.start, end=chart.x.end),
        y_range=models.Range1d(start=chart.y.start, end=chart.y.end),
        x_scale=models.LogScale() if chart.x.log else models.LinearScale(),
        y_scale=models.LogScale() if chart.y.log else models.LinearScale(),
        sizing_mode="stretch_both",
        toolbar_location=None,
        title=None,
        lod_threshold=None,
        background_fill_color=None,
        border_fill_color=None,
        outline_line_color=_GREY,
        outline_line_alpha=0.2,
    )
    for side, labels in (("below", chart.x.labels), ("left", chart.y.labels), ("right", chart.right)):
        if labels:
            _add_axis(plot, side, labels)
    if chart.x.counts:
        _add_axis(plot, "below", {})
    if chart.bands:
        _add_layer(plot, Layer("areas", "bands"), "image")
    for layer in chart.layers:
        _add_layer(plot, layer, "glyph" if layer.still else "overlay")
    return plot


def _add_axis(plot: models.Plot, side: Any, labels: Any) -> None:
    ticker: Any = models.FixedTicker(ticks=list(labels)) if labels else _whole_ticker()
    axis = models.LinearAxis(
        ticker=ticker,
        major_label_overrides=labels,
        axis_line_color=None,
        major_tick_line_color=None,
        major_tick_out=0,
        major_label_standoff=4,
    )
    plot.add_layout(axis, side)
    if side != "right":
        lines: Any = {"grid_line_color": _GREY, "grid_line_alpha": 0.15}
        plot.add_layout(models.Grid(dimension=0 if side == "below" else 1, ticker=ticker, **lines))


def _whole_ticker() -> Any:
    return models.AdaptiveTicker(min_interval=1, desired_num_ticks=5, num_minor_ticks=0)


def _add_layer(plot: models.Plot, layer: Layer, level: Any) -> None:
    """`static/charts/layers.js` fills these columns."""
    kinds: dict[str, Any] = {
        "lines": (
            models.MultiLine,
            {"xs": "x", "ys": "y", "line_color": "colour", "line_width": "width", "line_alpha": "alpha"}
            | {"line_dash": "dash"},
        ),
        "areas": (
            models.Patches,
            {"xs": "x", "ys": "y", "fill_color": "colour", "fill_alpha": "alpha", "line_color": None},
        ),
        "marks": (
            models.Scatter,
            {"x": "x", "y": "y", "size": "size", "marker": "marker", "fill_color": "colour"}
            | {"line_color": "edge", "line_width": "width"},
        ),
    }
    glyph, columns = kinds[layer.kind]
    source = models.ColumnDataSource(data={name: [] for name in columns.values() if name}, name=layer.name)
    renderer = GlyphRenderer(data_source=source, glyph=glyph(**columns), level=level, nonselection_glyph=None)
    plot.renderers.append(renderer)


def _as_json(plot: models.Plot) -> str:
    document = Document()
    document.config.notifications = None
    document.add_root(plot)
    content: Any = document.to_json(deferred=False)
    content.pop("defs", None)  # Panel's models, which get in once it is imported
    # Bokeh numbers its models by a global counter; counting anew makes every build the same bytes.
    ids: dict[str, int] = {}
    text = dumps(content, ensure_ascii=False, separators=(",", ":"))
    return re.sub(r'(?<=id":")[\w-]+', lambda found: f"m{ids.setdefault(found[0], len(ids))}", text)
