"""Where one grid of one step count lies on a schedule's curve."""

from typing import TypedDict

import numpy as np

from schedules import Schedule
from schedules.experiments.kernel import START
from schedules.experiments.sampling import Route, trained_range, untrained
from schedules.notation import shown

from ..charts import snr_chart
from ..protocol.notes import Note, note


class Placement(TypedDict):
    inside: snr_chart.Nodes
    outside: snr_chart.Nodes
    untrained: int | None
    """None where the schedule has no training table."""
    step: snr_chart.Nodes
    """The stretch of the curve whose kernel is shown."""
    note: Note


def placement(schedule: Schedule, grid: str, route: Route) -> Placement:
    log_snr = route.log_snr
    outside = untrained(schedule, log_snr)
    end = route.step_from(START)
    # The last point is the true end; the others crowd where the curve bends.
    stretch = np.append(START + (min(end, 10) - START) * np.linspace(0, 1, 7)[:-1] ** 2, end)
    return {
        "inside": snr_chart.nodes(schedule, np.setdiff1d(log_snr, outside)),
        "outside": snr_chart.nodes(schedule, outside),
        "untrained": len(outside) if schedule.trained else None,
        "step": snr_chart.nodes(schedule, stretch),
        "note": _note(schedule, f"about.{grid}", outside.tolist()),
    }


def _note(schedule: Schedule, about: str, outside: list[float]) -> Note:
    if not schedule.trained:
        return note("range.unknown", about)
    low, high = trained_range(schedule)
    ends = {"low": shown(round(low, 2), 2), "high": shown(round(high, 2), 2)}
    if not outside:
        return note("range.inside", "range.ends", about, **ends)
    noisier = sum(level < low for level in outside)
    counts = {"noisier": noisier, "cleaner": len(outside) - noisier}
    return note("range.outside", "range.ends", "range.sides", about, **ends, **counts)
