"""Bokeh figures in the product's style. A text written as {{key}} comes from the catalogue."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from bokeh.core.property.vectorization import value
from bokeh.document import Document
from bokeh.embed import json_item
from bokeh.models import (
    ColumnDataSource,
    FixedTicker,
    Grid,
    LinearAxis,
    LinearScale,
    LogAxis,
    LogScale,
    Plot,
    Range1d,
    Text,
)
from bokeh.models.renderers.glyph_renderer import GlyphRenderer
from numpy.typing import ArrayLike

from schedules import REGIMES

from .palette import colour

FONT = "system-ui, sans-serif"
TIME_TICKS = (0, 0.2, 0.4, 0.6, 0.8, 1)


def rounded(values: ArrayLike, digits: int = 3) -> list[float]:
    """To significant digits: no more than a screen can show, since every digit travels."""
    return [float(f"{number:.{digits}g}") for number in np.asarray(values, dtype=float).tolist()]


def figure(x: tuple[float, float], y: tuple[float, float], *, log: str = "") -> Plot:
    """An empty figure that fills its box. `log` names the axes, "x" or "y", that are logarithmic."""
    return Plot(
        x_range=Range1d(start=x[0], end=x[1]),
        y_range=Range1d(start=y[0], end=y[1]),
        x_scale=LogScale() if "x" in log else LinearScale(),
        y_scale=LogScale() if "y" in log else LinearScale(),
        sizing_mode="stretch_both",
        toolbar_location=None,
        title=None,
        background_fill_color=None,
        border_fill_color=None,
        outline_line_color=colour("grid"),
        # Equal borders keep the frame square in a square box, and level with its neighbour's.
        min_border=8,
        min_border_left=40,
        min_border_bottom=40,
    )


def style_axis(axis: Any, ticks: Iterable[float], label: str = "") -> Any:
    axis.update(
        ticker=FixedTicker(ticks=list(ticks)),
        axis_label=label or None,
        axis_line_color=None,
        major_tick_line_color=None,
        major_tick_out=0,
        axis_label_standoff=2,
        axis_label_text_font_style="normal",
    )
    for part in ("major_label", "axis_label"):
        axis.update(**{f"{part}_text_{key}": setting for key, setting in _text_style("muted").items()})
    return axis


def axis(plot: Plot, side: Any, ticks: Iterable[float], label: str = "", *, powers: bool = False) -> None:
    """`powers` writes the ticks of a logarithmic axis as powers of ten."""
    made = style_axis(LogAxis() if powers else LinearAxis(), ticks, label)
    if not powers:
        made.major_label_overrides = {tick: f"{tick:g}".replace("-", "−") for tick in made.ticker.ticks}
    plot.add_layout(made, side)
    lines: Any = {"grid_line_color": colour("muted"), "grid_line_alpha": 0.11}
    plot.add_layout(Grid(dimension=0 if side == "below" else 1, ticker=made.ticker, **lines))


def layer(
    plot: Plot,
    glyph: Any,
    data: Mapping[str, Any] | None = None,
    *,
    name: str | None = None,
    level: Any = "glyph",
) -> None:
    """Draw `data`, or what a script later puts into the source called `name`."""
    specs = (getattr(glyph, spec) for spec in sorted(glyph.dataspecs()))
    columns = (getattr(spec, "field", spec) for spec in specs)
    empty: dict[str, Any] = {column: [] for column in columns if isinstance(column, str) and column.isalpha()}
    source = ColumnDataSource(data=dict(data or empty), name=name)
    plot.renderers.append(
        GlyphRenderer(data_source=source, glyph=glyph, level=level, nonselection_glyph=None)
    )


def moving(plot: Plot, name: str, glyph: Any) -> None:
    """A layer that a slider drives. Bokeh repaints the overlay level without the axes beneath it."""
    layer(plot, glyph, name=name, level="overlay")


def words(ink: str | None, **style: Any) -> Text:
    """Labels from the columns x, y and text; with no `ink`, in the colours of the column "colour"."""
    font: dict[str, Any] = {
        f"text_{key}": value(setting) for key, setting in _text_style(ink or "ink").items()
    }
    if not ink:
        font["text_color"] = "colour"
    return Text(x="x", y="y", text="text", **font, **style)


def columns(rows: Iterable[Mapping[str, Any]]) -> dict[str, list[Any]]:
    table = list(rows)
    return {key: [row[key] for row in table] for key in table[0]}


def regime_bands(edges: Sequence[float]) -> dict[str, Any]:
    """The columns of a band for each regime, between falling `edges`."""
    return {"high": edges[:-1], "low": edges[1:], "colour": [colour(f"{regime}-band") for regime in REGIMES]}


def as_item(plot: Plot) -> Any:
    """The figure as BokehJS's `embed_item` takes it."""
    document = Document()
    document.config.notifications = None
    document.add_root(plot)
    item: Any = json_item(plot)
    item["doc"].pop("defs", None)  # Panel's models, which get in once it is imported
    return item


def _text_style(ink: str) -> dict[str, str]:
    return {"font": FONT, "font_size": "11px", "color": colour(ink)}
