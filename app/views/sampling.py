"""How many steps sampling needs, where they go, what second order buys, and what a long step loses."""

import math
from typing import Literal, TypedDict

from schedules import Source, get
from schedules.datasets import Mixture
from schedules.experiments import kernel
from schedules.experiments.samplers import SAMPLERS
from schedules.experiments.sampling import (
    SPACED_GRIDS,
    STEP_COUNTS,
    Route,
    calls_to_reach,
    has_own_grid,
    route,
    spaced,
    strided,
)
from schedules.notation import shown

from ..charts import snr_chart
from ..charts.chart import Axis, Chart, Layer, power_of_ten, powers
from ..charts.shared import cloud_chart
from ..page import markup as html
from ..protocol.notes import Note, note
from ..protocol.packing import Numbers, hundredths, numbers
from .sampling_nodes import Placement, place
from .sampling_stops import CELLS, FOLLOWED, REACH, Stop, per_cent, run, stop
from .view import SPREAD_DATASETS, Table, View

FEW_STRAYS = 0.05
"""The share at which the step counts are compared."""
_RIVALS = ("linear", "cosine")
_DATA_POINTS = 480
_DECADES = 3.5
"""The width of one grid's panel in the error's chart, which sets three side by side."""


class Series(TypedDict):
    stops: list[Stop]
    """One for each usual step count."""
    needed: dict[str, int | None]
    """For each sampler, the calls that bring the strays down to `FEW_STRAYS`."""


class Grids(TypedDict):
    grids: dict[str, Series]


class Rivalry(TypedDict):
    heights: dict[str, list[float]]
    """Each schedule's stray share at the usual step counts."""
    note: Note


class Rivals(TypedDict):
    samplers: dict[str, Rivalry]
    data: list[int]


class Placements(TypedDict):
    curve: snr_chart.Curve
    grids: dict[str, list[Placement]]


class Unusual(TypedDict):
    stops: dict[str, Stop]
    placements: dict[str, Placement]


class Constants(TypedDict):
    counts: list[int]
    cells: int
    paths: int
    decades: float
    few: float
    start_snr: str
    levels: int
    places: Numbers
    gaussian: Numbers
    """With its top at 1."""


def _grids_of(source: Source) -> tuple[str, ...]:
    """Those that depend on the schedule. Without a grid of its own, "own" is shown as "stride"."""
    return ("own", "stride") if has_own_grid(source) else ("stride",)


def _needed(calls: list[int], strays: list[float]) -> int | None:
    reached = calls_to_reach(FEW_STRAYS, calls, strays)
    return round(float(f"{reached:.2g}")) if reached and calls[0] < calls[-1] else None


def _series(dataset: Mixture, routes: list[Route]) -> Series:
    stops = [stop(dataset, each, steps) for each, steps in zip(routes, STEP_COUNTS, strict=True)]
    calls = [each["calls"] for each in stops]
    return {
        "stops": stops,
        "needed": {name: _needed(calls, _strays(dataset, name, routes)) for name in SAMPLERS},
    }


def _strays(dataset: Mixture, sampler: str, routes: list[Route]) -> list[float]:
    return [run(dataset, sampler, each.log_snr).stray for each in routes]


def scheduled(schedule: Source, dataset: Mixture) -> Grids:
    routes = {grid: [route(grid, schedule, steps) for steps in STEP_COUNTS] for grid in _grids_of(schedule)}
    return {"grids": {grid: _series(dataset, each) for grid, each in routes.items()}}


def common(dataset: Mixture) -> Grids:
    """The grids that are the same whatever the schedule."""
    return {
        "grids": {grid: _series(dataset, [spaced(grid, n) for n in STEP_COUNTS]) for grid in SPACED_GRIDS}
    }


def rivals(dataset: Mixture) -> Rivals:
    """Linear and cosine at every k-th step, which stand behind whatever is chosen."""
    routes = {name: [strided(get(name), steps) for steps in STEP_COUNTS] for name in _RIVALS}

    def rivalry(sampler: str) -> Rivalry:
        strays = {name: _strays(dataset, sampler, each) for name, each in routes.items()}
        needed = {name: _needed([*STEP_COUNTS], shares) or "∞" for name, shares in strays.items()}
        return {
            "heights": {name: [*map(per_cent, shares)] for name, shares in strays.items()},
            "note": note("outcome", "needed.rivals", **needed),
        }

    data = hundredths(dataset.sample(_DATA_POINTS)[0])
    return {"samplers": {sampler: rivalry(sampler) for sampler in SAMPLERS}, "data": data}


def placements(schedule: Source) -> Placements:
    return {
        "curve": {**snr_chart.curve(schedule.schedule), "crossing": None},  # its ring would pass for a node
        "grids": {
            grid: place(schedule.schedule, grid, [route(grid, schedule, n) for n in STEP_COUNTS])
            for grid in (*_grids_of(schedule), *SPACED_GRIDS)
        },
    }


def unusual(schedule: Source, dataset: Mixture, steps: int) -> Unusual:
    """Any step count that the other tables do not hold."""
    grids = () if steps in STEP_COUNTS else (*_grids_of(schedule), *SPACED_GRIDS)
    routes = {grid: route(grid, schedule, steps) for grid in grids}
    return {
        "stops": {grid: stop(dataset, each, steps) for grid, each in routes.items()},
        "placements": {grid: place(schedule.schedule, grid, [each])[0] for grid, each in routes.items()},
    }


def constants() -> Constants:
    return {
        "counts": [*STEP_COUNTS],
        "cells": CELLS,
        "paths": len(FOLLOWED),
        "decades": _DECADES,
        "few": per_cent(FEW_STRAYS),
        "start_snr": shown(math.exp(kernel.START)),
        "levels": kernel.LEVELS,
        "places": numbers(kernel.PLACES, 3),
        "gaussian": numbers(kernel.GAUSSIAN / kernel.GAUSSIAN.max(), 3),
    }


def _controls(*fields: str) -> str:
    return html.box("controls", html.schedule_picker(), html.box("menus", *map(html.select, fields)))


def _comparison() -> str:
    phases = ("training", "sampling")
    head = "<td></td>" + "".join(html.text(f"compare.{phase}", "th", 'scope="col"') for phase in phases)
    rows = (
        html.text(f"compare.{row}.label", "th", 'scope="row"')
        + "".join(html.text(f"compare.{row}.{phase}", "td") for phase in phases)
        for row in ("time", "steps", "role", "change")
    )
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f'<table class="conclusion"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'


def _moving(kind: Literal["lines", "areas", "marks"], *names: str) -> list[Layer]:
    return [Layer(kind, name, moving=True) for name in names]


_SLIDER = html.slider("steps", typed=True)
_PANEL_TICKS = {panel * _DECADES + power: power_of_ten(power) for panel in range(3) for power in (1, 2, 3)}

SAMPLING = View(
    "sampling",
    parts={
        "steps": (
            html.question(),
            _controls("sampler", "grid", "dataset"),
            html.plot("samples"),
            html.plot("strays"),
            _SLIDER,
            html.readouts("calls", "stray", "error"),
            html.note(),
            html.footnote(),
        ),
        "grid": (
            html.question("range.question"),
            _controls("grid"),
            html.plot("nodes"),
            _SLIDER,
            html.readouts("untrained"),
            html.note("range"),
            _comparison(),
        ),
        "order": (
            html.question("order.question"),
            _controls("dataset"),
            html.plot("error"),
            _SLIDER,
            html.readouts("gain_own", "gain_even", "gain_karras"),
            html.note("order"),
        ),
        "kernel": (
            html.question("kernel.question"),
            _controls("grid", "dataset"),
            html.plot("step"),
            html.plot("kernel"),
            _SLIDER,
            html.readouts("modes", "mismatch"),
            html.note("kernel"),
        ),
    },
    charts={
        "samples": cloud_chart(REACH, *_moving("lines", "paths"), *_moving("marks", "strays", "starts")),
        "strays": Chart(
            Axis(0.9, 1200, (1, 2, 5, 10, 20, 50, 100, 1000), "readout.calls", log=True),
            Axis(-3, 104, {each: f"{each:g}%" for each in (per_cent(FEW_STRAYS), 25, 50, 75, 100)}),
            (Layer("lines", "curves"), *_moving("marks", "marker")),
        ),
        "nodes": snr_chart.snr_chart(*_moving("marks", "nodes", "outside")),
        "error": Chart(
            Axis(-0.1, 3 * _DECADES - 0.25, _PANEL_TICKS, "readout.calls"),
            Axis(1e-4, 10, powers(-7, 0), log=True),
            (Layer("lines", "curves"), *_moving("marks", "marker")),
        ),
        "step": snr_chart.snr_chart(*_moving("lines", "step"), *_moving("marks", "ends"), lowest=-3),
        "kernel": Chart(
            Axis(-4, 4, range(-4, 5, 2), "kernel.axis"),
            Axis(0, 1.15),
            (*_moving("areas", "true"), *_moving("lines", "gaussian")),
        ),
    },
    tables=(
        Table(constants),
        Table(rivals, part="steps"),
        Table(scheduled),
        Table(common),
        Table(placements),
        Table(snr_chart.lesson_curves),
        Table(unusual, on_request=True, usual={"steps": ()}),
    ),
    offers={"dataset": SPREAD_DATASETS},
)
