"""The chart of densities along the log-SNR, on the regimes' bands."""

import numpy as np
from bokeh.models import Plot, VArea, VStrip

from schedules import LEVELS
from schedules.experiments.denoiser import COMMON_RANGE

from .figures import axis, figure, layer, regime_bands
from .palette import colour


def density_figure(top: float) -> Plot:
    """The source "area" is a grey density for the others to be compared with."""
    low, high = COMMON_RANGE
    plot = figure((high, low), (0, top))  # λ falls to the right, as it does with t
    axis(plot, "below", range(-8, 9, 4), "λ = ln SNR")
    axis(plot, "left", np.arange(0, top, 0.1).round(1).tolist())
    bands = regime_bands([high, *np.log(LEVELS), low])
    layer(plot, VStrip(x0="low", x1="high", fill_color="colour", line_color=None), bands, level="image")
    layer(plot, VArea(x="x", y1=0, y2="y", fill_color=colour("muted"), fill_alpha=0.28), name="area")
    return plot
