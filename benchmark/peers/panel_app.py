"""The baseline: Panel with a Python callback per move, which updates Bokeh's models in place."""

from functools import partial
from typing import Any

import panel as pn
from bokeh import plotting
from bokeh.models import ColumnDataSource
from bokeh.transform import linear_cmap

from benchmark.peers import lesson

start, end, value, step = lesson.SLIDER
slider = pn.widgets.FloatSlider(
    name="t", start=start, end=end, value=value, step=step, format="0.000", width=900
)
picker = pn.widgets.RadioButtonGroup(options=list(lesson.CURVES))
summary = pn.pane.HTML(width=900, height=100)
points, marker = ColumnDataSource({"cluster": lesson.CLUSTERS}), ColumnDataSource()

figure: Any = partial(plotting.figure, height=380, tools="", toolbar_location=None)
cloud = figure(width=380, x_range=lesson.REACH, y_range=lesson.REACH)
colours = linear_cmap("cluster", lesson.CLUSTER_COLOURS, 0, len(lesson.CLUSTER_COLOURS))
cloud.scatter("x", "y", source=points, size=3.5, fill_color=colours, fill_alpha=0.75, line_color=None)
chart = figure(width=540, x_range=(0, 1), y_range=lesson.SNR_RANGE, y_axis_type="log")
for low, high, colour in lesson.BANDS:
    chart.quad(left=0, right=1, bottom=low, top=high, color=colour, level="image")
lines = {name: chart.line(lesson.TIMES, lesson.CURVES[name], color=c) for name, c in lesson.COLOURS.items()}
chart.vspan(x="t", source=marker, line_color="black")
chart.scatter("t", "snr", source=marker, size=13)


def show(name: str, t: float) -> None:
    with pn.io.hold():  # one message for the whole move
        x, y = lesson.cloud(name, t)
        points.data.update(x=x, y=y)
        marker.data = {"t": [t], "snr": [lesson.marker_height(name, t)]}
        for each, line in lines.items():
            line.glyph.line_width = 3 if each == name else 1
        summary.object = lesson.summary(name, t)


show(picker.value, value)
pn.bind(show, picker, slider, watch=True)
pn.Column(picker, pn.Row(cloud, chart), slider, summary).servable()
