"""The schedule that a dataset wants, found by gradient descent."""

from typing import Any

import numpy as np
from bokeh.models import HSpan, MultiLine, Plot, Scatter

from schedules import LESSON, Schedule, get
from schedules.conversions import Array
from schedules.datasets import Mixture
from schedules.experiments import learning
from schedules.experiments.denoiser import COMMON_RANGE
from schedules.notation import number
from schedules.source import Source

from .. import markup as html
from ..density_chart import density_figure
from ..figures import TIME_TICKS, axis, figure, layer, moving, rounded, words
from ..palette import colour
from ..state import describe

_TAIL = 0.1


def markup() -> str:
    return "".join(
        [
            html.question(),
            html.box("controls", html.schedule_picker(), html.select("dataset")),
            html.box("trio", html.plot("curve"), html.plot("density"), html.plot("variance")),
            html.slider("iteration", play=True),
            html.readouts("variance", "best", "fixed", "loss"),
            html.note(),
            html.footnote(),
        ]
    )


def figures() -> dict[str, Plot]:
    curve = figure((0, 1), COMMON_RANGE)
    axis(curve, "below", TIME_TICKS, "t")
    axis(curve, "left", range(-8, 9, 4))
    density = density_figure(0.5)
    variance = figure((0, learning.ITERATIONS), (1, 1e4), log="y")
    axis(variance, "below", range(0, learning.ITERATIONS, 100), "{{iteration.label}}")
    axis(variance, "left", [digit * 10**power for power in range(5) for digit in (1, 3)])
    layer(variance, HSpan(y="y", line_color="colour", line_width="width", line_dash="dash"), name="fixed")
    layer(variance, words(None, anchor="anchor", padding=2), name="names")
    for plot in (curve, density):
        lines = MultiLine(xs="x", ys="y", line_color="colour", line_width="width", line_dash="dash")
        layer(plot, lines, name="fixed")
    for plot in (curve, density, variance):
        moving(plot, "learned", MultiLine(xs="x", ys="y", line_color=colour("ink"), line_width=3))
    moving(variance, "marker", Scatter(x="x", y="y", size=10, fill_color=colour("ink"), line_color=None))
    moving(curve, "name", words("ink", anchor="bottom_left", padding=2, text_font_style="bold"))
    return {"curve": curve, "density": density, "variance": variance}


def descent(dataset: Mixture) -> dict[str, Any]:
    run, best = learning.learn(dataset), learning.optimum(dataset)
    shown = range(0, learning.ITERATIONS + 1, describe("iteration")["step"])
    high, low = np.interp([_TAIL, 1 - _TAIL], learning.times(best.shares), learning.KNOTS).round(1)
    return {
        "knots": rounded(learning.KNOTS),
        "middles": rounded(learning.density(best.shares)[0]),
        "frames": [
            _summary(dataset, run.shares[i])
            | {"iteration": i, "excess": _ratio(run.variance[i], best.variance)}
            for i in shown
        ],
        "best": _summary(dataset, best.shares),
        "wanted": {"low": number(low, 1), "high": number(high, 1), "share": round(100 * (1 - 2 * _TAIL))},
        "lesson": {name: _fixed(dataset, get(name)) for name in LESSON},
    }


def rival(schedule: Source, dataset: Mixture) -> dict[str, Any]:
    table = schedule.schedule.table()
    ends = {"from": table[-1], "to": table[0], "common_from": COMMON_RANGE[0], "common_to": COMMON_RANGE[1]}
    return {
        "chosen": _fixed(dataset, schedule.schedule),
        "ends": {key: number(round(end, 1), 1) for key, end in ends.items()},
    }


def _fixed(dataset: Mixture, schedule: Schedule) -> dict[str, Any] | None:
    shares = learning.shares_of(schedule)
    if shares is None:
        return None
    excess = _ratio(learning.estimate(dataset, shares)[1], learning.optimum(dataset).variance)
    return _summary(dataset, shares) | {"excess": excess}


def _summary(dataset: Mixture, shares: Array) -> dict[str, Any]:
    loss, variance = learning.estimate(dataset, shares)
    return {
        "t": np.round(learning.times(shares), 3),
        "density": np.round(learning.density(shares)[1], 3),
        "variance": rounded([variance])[0],
        "loss": number(loss, 2),
    }


def _ratio(variance: float, least: float) -> str:
    return number(rounded([variance / least], 2)[0])


TABLES = (descent, rival)
