"""Why a large image needs its schedule shifted."""

import base64
from dataclasses import replace
from typing import Any

import numpy as np
from bokeh.models import Plot

from schedules import Schedule
from schedules.experiments.resolution import BASE_SIDE, averaged, shift
from schedules.notation import brief, number
from schedules.source import Source

from .. import markup as html
from ..assets import STATIC
from ..packing import written
from ..snr_chart import SnrChart, crossing_text
from ..state import SIDES

CHART = SnrChart()
_TIMES = np.arange(101) / 100


def markup() -> str:
    pictures = (
        html.figure(name, f'<canvas data-picture="{name}" role="img" data-label="{name}.alt"></canvas>')
        for name in ("small", "large", "averaged")
    )
    controls = html.box(
        "stack",
        html.switch("shifted"),
        html.slider("t", step=_TIMES[1], play=True),
        html.slider("side"),
        html.readouts("shift", "small", "averaged", "crossing"),
    )
    return "".join(
        [
            html.question(),
            html.box("controls", html.schedule_picker(), html.file_button("own", 'accept="image/*"')),
            html.problem(),
            html.box("pictures", *pictures),
            html.box("pair even", controls, html.plot("snr", "draggable")),
            html.note(),
            html.footnote(),
        ]
    )


def figures() -> dict[str, Plot]:
    chart = CHART.figure(log_snr_axis=True)
    CHART.add_marker(chart, size=12)
    return {"snr": chart}


def photograph() -> dict[str, Any]:
    encoded = base64.b64encode(STATIC.joinpath("astronaut.webp").read_bytes()).decode()
    return {"base64": encoded}


def levels(schedule: Source) -> dict[int, Any]:
    return {side: _at_side(schedule.schedule, side) for side in SIDES}


def _at_side(plain: Schedule, side: int) -> dict[str, Any]:
    """The schedule as averaging raises it and as the shift lowers it."""
    lowered = plain.shifted(shift(side))
    return {
        "shift": number(shift(side), 2),
        "pixels": (side // BASE_SIDE) ** 2,
        "raised": _weights(replace(plain, curve=lambda t: averaged(plain.curve(t), side))),
        "lowered": _weights(lowered),
        "height": CHART.heights(lowered.log_snr(_TIMES)),
        "curve": CHART.curve(lowered),
        "crossing": crossing_text(lowered),
    }


def _weights(schedule: Schedule) -> dict[str, Any]:
    return {
        "signal": written(schedule.signal(_TIMES).round(3)),
        "noise": written(schedule.noise(_TIMES).round(3)),
        "snr": written(map(brief, schedule.snr(_TIMES))),
    }


TABLES = (photograph, levels)
