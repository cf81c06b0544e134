"""How many steps DDIM needs, and why it may skip the rest."""

from itertools import pairwise
from typing import Any

import numpy as np
from bokeh.models import MultiLine, Plot, Scatter, VArea

from schedules import LESSON, Schedule, get
from schedules.conversions import Array
from schedules.datasets import Mixture
from schedules.experiments.kernel import TELLING_SNR, reverse_kernel, telling_step
from schedules.experiments.sampling import GRIDS, STEP_COUNTS, Run, nodes, runs
from schedules.notation import number
from schedules.source import Source

from .. import markup as html
from ..cloud_chart import cloud_figure
from ..figures import axis, figure, layer, moving, rounded, words
from ..packing import hundredths
from ..palette import colour
from ..snr_chart import SnrChart

CHART = SnrChart()
_STRIDE, *_SPACED = GRIDS
_FLOAT32_ERROR = 1e-7  # a log axis has no place for an error of 0
_KERNEL_LEVELS = 250  # about the height of its plot in pixels
_PATH_POINTS = 12  # a longer run's trajectory is smooth, and is drawn through this many of its nodes


def markup() -> str:
    phases = ("training", "sampling")
    head = "<td></td>" + "".join(html.text(f"compare.{phase}", "th", 'scope="col"') for phase in phases)
    rows = (
        html.text(f"compare.{row}.label", "th", 'scope="row"')
        + "".join(html.text(f"compare.{row}.{phase}", "td") for phase in phases)
        for row in ("time", "steps", "role", "change")
    )
    table = f"<table><thead><tr>{head}</tr></thead><tbody><tr>{'</tr><tr>'.join(rows)}</tr></tbody></table>"
    return "".join(
        [
            html.question(),
            html.box(
                "controls",
                html.schedule_picker(),
                html.box("menus", html.select("grid"), html.select("dataset")),
            ),
            html.box("pair", html.plot("samples", "square"), html.plot("nodes")),
            html.slider("steps"),
            html.box(
                "pair",
                html.plot("error", "low"),
                html.box("stack", html.readouts("calls", "error"), html.note()),
            ),
            html.text("kernel_question", "h2"),
            html.box("pair", html.plot("kernel", "low"), html.box("stack", html.note("kernel"), table)),
            html.footnote(),
        ]
    )


def figures() -> dict[str, Plot]:
    chart = CHART.figure()
    CHART.add_nodes(chart)
    return {
        "samples": _samples_figure(),
        "nodes": chart,
        "error": _error_figure(),
        "kernel": _kernel_figure(),
    }


def _samples_figure() -> Plot:
    plot = cloud_figure(2.3)
    grey = Scatter(x="x", y="y", size=8, fill_color=colour("line"), line_color=None)
    layer(plot, grey, name="reference")
    moving(plot, "paths", MultiLine(xs="x", ys="y", line_color=colour("ink"), line_width=1.25))
    moving(
        plot, "starts", Scatter(x="x", y="y", size=6, fill_color=colour("paper"), line_color=colour("ink"))
    )
    return plot


def _error_figure() -> Plot:
    plot = figure((1.6, 400), (3e-4, 3), log="xy")
    axis(plot, "below", (2, 5, 10, 20, 50, 100, 250), "{{readout.calls}}")
    axis(plot, "left", [10**-power for power in range(8)], powers=True)
    moving(
        plot, "errors", MultiLine(xs="x", ys="y", line_color="colour", line_width="width", line_dash="dash")
    )
    moving(plot, "names", words(None, anchor="top_right"))
    moving(plot, "marker", Scatter(x="x", y="y", size=11, fill_color="colour", line_color=colour("paper")))
    return plot


def _kernel_figure() -> Plot:
    plot = figure((-4, 4), (0, 1.12))
    axis(plot, "below", range(-4, 5, 2), "{{kernel.axis}}")
    moving(plot, "true", VArea(x="x", y1=0, y2="y", fill_color=colour("muted"), fill_alpha=0.4))
    moving(plot, "gaussian", MultiLine(xs="x", ys="y", line_color=colour("ink"), line_dash="dashed"))
    return plot


def grids(schedule: Source) -> dict[str, Any]:
    curve = schedule.schedule

    def placed(log_snr: Array) -> dict[str, Any]:
        beyond = (log_snr < curve.log_snr(1)) | (log_snr > curve.log_snr(0))
        return CHART.nodes(curve, log_snr) | {"beyond": beyond.sum()}

    return {
        "curve": CHART.curve(curve) | {"crossing": None},  # its marker would pass for one more node
        "nodes": {grid: [placed(nodes(grid, curve, n)) for n in STEP_COUNTS] for grid in GRIDS},
    }


def strided(schedule: Source, dataset: Mixture) -> dict[str, Any]:
    return {_STRIDE: _experiment(dataset, _STRIDE, schedule.schedule)}


def spaced(dataset: Mixture) -> dict[str, Any]:
    """The grids that are the same whatever the schedule."""
    return {grid: _experiment(dataset, grid, get(LESSON[0])) for grid in _SPACED}


def _experiment(dataset: Mixture, grid: str, schedule: Schedule) -> dict[str, Any]:
    results = list(runs(dataset, grid, schedule).values())
    samples = results[-1].samples
    nearest = np.linalg.norm(samples[:, None] - dataset.means, axis=2).argmin(axis=1)
    normal = reverse_kernel(dataset, *telling_step(results[-1].log_snr))
    return {
        "reference": hundredths(samples),
        "telling_snr": number(TELLING_SNR),
        "kernel_levels": _KERNEL_LEVELS,
        "groups": dataset.groups[nearest],
        "errors": {
            "x": [run.calls for run in results[:-1]],
            "y": rounded([max(run.error, _FLOAT32_ERROR) for run in results[:-1]]),
        },
        "normal": {"x": rounded(normal.x), "y": rounded(normal.gaussian)},
        "runs": [_outcome(dataset, run, longer) for run, longer in pairwise([*results, results[-1]])],
    }


def _outcome(dataset: Mixture, run: Run, longer: Run) -> dict[str, Any]:
    kernel = reverse_kernel(dataset, *telling_step(run.log_snr))
    shown = np.unique(np.linspace(0, run.calls, _PATH_POINTS).round().astype(int))
    peak = max(kernel.density.max(), kernel.gaussian.max())
    return {
        "calls": run.calls,
        "error": number(run.error),
        "saving": f"{STEP_COUNTS[-1] / run.calls:.3g}",
        # Offsets from the next longer run are small numbers, which take far fewer bytes than positions.
        "offsets": hundredths(run.samples) - hundredths(longer.samples),
        "paths": [hundredths(path) for path in run.paths[shown].swapaxes(0, 1)],
        "kernel": np.rint(_KERNEL_LEVELS * kernel.density / peak).astype(int),
        "peak": rounded([peak])[0],
        "bumps": kernel.bumps,
        "mismatch": number(100 * kernel.mismatch, 1),
    }


TABLES = (grids, strided, spaced)
