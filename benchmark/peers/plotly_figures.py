"""The two plots for Streamlit and Gradio, which both take a whole new figure for each move."""

from typing import Any

import numpy as np
import plotly.graph_objects as go  # type: ignore[import-not-found]

from benchmark.peers import lesson

# The default template would add kilobytes, and their validation, to each move.
_LAYOUT = {"template": "none", "height": 380, "showlegend": False, "margin": dict.fromkeys("lrtb", 40)}


def cloud(name: str, t: float) -> Any:
    x, y = lesson.cloud(name, t)
    dots = {"size": 3.5, "opacity": 0.75, "color": lesson.CLUSTERS, "colorscale": lesson.CLUSTER_COLOURS}
    axes = {"xaxis": {"range": lesson.REACH}, "yaxis": {"range": lesson.REACH}}
    return go.Figure(go.Scatter(x=x, y=y, mode="markers", marker=dots), _LAYOUT | axes)


def chart(name: str, t: float) -> Any:
    lines = [
        go.Scatter(
            x=lesson.TIMES, y=lesson.CURVES[each], line={"color": c, "width": 3 if each == name else 1}
        )
        for each, c in lesson.COLOURS.items()
    ]
    marker = go.Scatter(x=[t], y=[lesson.marker_height(name, t)], marker={"size": 13})
    band = {"type": "rect", "x0": 0, "x1": 1, "layer": "below", "line": {"width": 0}}
    shapes = [band | {"y0": low, "y1": high, "fillcolor": colour} for low, high, colour in lesson.BANDS]
    shapes.append({"type": "line", "x0": t, "x1": t, "y0": 0, "y1": 1, "yref": "paper"})
    axes = {"xaxis": {"range": (0, 1)}, "yaxis": {"type": "log", "range": np.log10(lesson.SNR_RANGE)}}
    return go.Figure([*lines, marker], _LAYOUT | axes | {"shapes": shapes})
