"""Where the thousand steps go, against where the data has something to teach."""

from typing import Any

import numpy as np
from bokeh.models import MultiLine, Plot, Scatter

from schedules import LEVELS, REGIMES, Schedule, get
from schedules.datasets import Mixture
from schedules.experiments.information import GRID, information_by_regime, information_density, step_density
from schedules.named import unclipped_cosine
from schedules.notation import number
from schedules.source import Source

from .. import markup as html
from ..budget_table import budget_row, budget_table, lesson_rows
from ..density_chart import density_figure
from ..figures import axis, figure, layer, moving, rounded, words
from ..palette import colour

_LAST_STEPS = np.arange(992, 1001)


def markup() -> str:
    ending = html.box(
        "stack", html.switch("clipped"), html.readouts("beta", "last", "gain"), html.note("clip")
    )
    return "".join(
        [
            html.question(),
            html.box("controls", html.schedule_picker(), html.select("dataset")),
            html.box("pair even", html.figure("shares", budget_table()), html.plot("density")),
            html.note(),
            html.text("end_question", "h2"),
            html.box("pair", html.plot("end", "low"), ending),
            html.footnote(),
        ]
    )


def figures() -> dict[str, Plot]:
    density = density_figure(0.4)
    layer(density, MultiLine(xs="x", ys="y", line_color="colour", line_width=3), name="steps")
    layer(density, words(None, anchor="anchor", padding=4), name="names")
    end = figure((_LAST_STEPS[0] - 0.4, _LAST_STEPS[-1] + 0.7), (1e-36, 1), log="y")
    axis(end, "below", _LAST_STEPS[::2].tolist(), "{{step}}")
    axis(end, "left", [1, 1e-10, 1e-20, 1e-30], powers=True)
    moving(end, "line", MultiLine(xs="x", ys="y", line_color=colour("cosine"), line_width=2))
    moving(end, "dots", Scatter(x="x", y="y", size=7, fill_color=colour("cosine"), line_color=None))
    return {"density": density, "end": end}


def lesson() -> dict[str, Any]:
    return {
        "rows": lesson_rows(),
        "log_snr": rounded(GRID),
        "clipped": _ending(get("cosine")),
        "unclipped": _ending(Schedule("unclipped", unclipped_cosine)),
    }


def spending(schedule: Source) -> dict[str, Any]:
    return {"row": budget_row(schedule.schedule), "density": rounded(step_density(schedule.schedule, GRID))}


def information(dataset: Mixture) -> dict[str, Any]:
    nats = information_by_regime(dataset)
    return {
        "density": rounded(information_density(dataset)[1] / nats.sum()),
        "wasted": f"{100 * nats[REGIMES.index('pure')] / nats.sum():.2g}",
        "level": number(LEVELS[-1]),
    }


def _ending(schedule: Schedule) -> dict[str, Any]:
    return {
        "x": _LAST_STEPS,
        "y": rounded(schedule.alpha_bar(_LAST_STEPS / schedule.steps)),
        "beta": number(schedule.betas()[-1]),
        "last": number(float(schedule.alpha_bar(1))),
        "gain": number(rounded([1 / schedule.signal(1)])[0]),
    }


TABLES = (lesson, spending, information)
