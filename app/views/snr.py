"""The lesson's widget: the data, the SNR and the regime at one moment t."""

from typing import Any

import numpy as np
from bokeh.models import Plot, VSpan

from schedules import REGIMES
from schedules.conversions import Array
from schedules.datasets import Mixture
from schedules.experiments.kernel import TELLING_SNR
from schedules.regimes import regime_index
from schedules.source import Source

from .. import markup as html
from ..cloud_chart import cloud_figure
from ..figures import moving, rounded, words
from ..packing import hundredths, written
from ..palette import colour
from ..snr_chart import SnrChart, crossing_text
from ..state import describe

POINTS = 2000
_TURN = 8
CHART = SnrChart()


def markup() -> str:
    return "".join(
        [
            html.question(),
            html.box("controls", html.schedule_picker(), html.select("dataset")),
            html.box("pair", html.plot("data", "square"), html.plot("snr", "draggable")),
            html.slider("t", play=True),
            html.readouts("alpha_bar", "signal", "noise", "snr", "crossing"),
            html.note(),
        ]
    )


def figures() -> dict[str, Plot]:
    chart = CHART.figure()
    moving(chart, "cursor", VSpan(x="x", line_color=colour("ink"), line_alpha=0.7))
    CHART.add_marker(chart, size=13)
    flag: Any = {"background_fill_color": colour("paper"), "padding": (2, 5), "border_radius": 4}
    moving(chart, "beyond", words("ink", anchor="anchor", x_offset="dx", y_offset="dy", **flag))
    return {"data": cloud_figure(3.5), "snr": chart}


def moments(schedule: Source) -> dict[str, Any]:
    """All that the view shows at each position of the slider."""
    curve = schedule.schedule
    last = round(1 / describe("t")["step"])
    t = np.arange(last + 1) / last
    log_snr = curve.log_snr(t)
    return {
        "alpha_bar": written(curve.alpha_bar(t), 4),
        "signal": written(curve.signal(t)),
        "noise": written(curve.noise(t)),
        "snr": written(curve.snr(t)),
        "crossing": crossing_text(curve),
        "height": written(CHART.heights(log_snr), 4),
        "regime": regime_index(log_snr),
        "regimes": REGIMES,
        "clear_until": int((curve.snr(t) >= TELLING_SNR).sum()),
        "ratio": written(_ratios(log_snr)),
        "curve": CHART.curve(curve),
    }


def cloud(dataset: Mixture) -> dict[str, Any]:
    points, _, components = dataset.sample(POINTS)
    # Clusters take turns, so that no colour is painted over the others; and a pattern compresses well.
    order = np.argsort(components, kind="stable").reshape(_TURN, -1).T.ravel()
    return {"points": hundredths(points[order]), "groups": dataset.groups[components[order]]}


def epsilon() -> dict[str, Any]:
    """Drawn once for all t, so that each point moves smoothly."""
    return {"points": hundredths(np.random.default_rng(1).standard_normal((POINTS, 2)))}


def _ratios(log_snr: Array) -> list[float]:
    """How many times the stronger of signal and noise exceeds the weaker, to two digits."""
    with np.errstate(over="ignore"):
        return rounded(np.exp(abs(log_snr)), 2)


TABLES = (moments, cloud, epsilon)
