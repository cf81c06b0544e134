"""A real model's schedule, or the visitor's own, beside the lesson's."""

from typing import Any

from bokeh.models import Plot

from schedules import NAMED, InputError
from schedules.findings import Finding, find, snr_text
from schedules.named import Knob
from schedules.reading import FLOW_GRIDS, KINDS, MAX_BYTES, TOKENS
from schedules.report import report
from schedules.source import Source

from .. import markup as html
from ..assets import LANGUAGES
from ..budget_table import budget_row, budget_table, lesson_rows
from ..snr_chart import SnrChart, crossing_text

CHART = SnrChart(lowest=-7, highest=5)


def markup() -> str:
    knobs = (_knob(name, *knob) for name, family in NAMED.items() for knob in family.knobs.items())
    typed = '<input type="number" data-field="steps" data-label="steps.label">'
    downloads = (
        html.text(f"download.{part}", "button", f'type="button" class="pill" data-download="{part}"')
        for part in ("training", "sampling")
    )
    return "".join(
        [
            html.question(),
            html.box("controls", html.schedule_picker(), html.box("live", html.file_button("choose"))),
            html.box(
                "live stack", _paste_box(), html.problem(), html.box("knobs", _reading_options(), *knobs)
            ),
            html.box(
                "pair wide",
                html.box(
                    "stack", html.plot("snr", "tall"), html.box("steps", html.slider("steps", value=typed))
                ),
                html.box("stack", html.figure("shares", budget_table()), html.box("pills", *downloads)),
            ),
            html.readouts("crossing", "first", "last", "calls"),
            '<div class="note findings"><b aria-live="polite"></b><ul></ul></div>',
            html.footnote(),
        ]
    )


def _knob(schedule: str, key: str, knob: Knob) -> str:
    scale = f'min="{knob.low}" max="{knob.high}" step="{knob.step}" value="{knob.default}"'
    track = f'<input type="range" name="{key}" {scale}>'
    return f'<div class="slider" data-knob="{schedule}"><label>{key}{track}</label><b></b></div>'


def _paste_box() -> str:
    area = '<textarea rows="3" spellcheck="false" data-label="pasted"></textarea>'
    button = html.text("show", "button", 'type="button" class="pill" name="show"')
    return f"<details>{html.text('paste', 'summary')}{area}{button}</details>"


def _reading_options() -> str:
    unnamed = html.text("kind.unnamed", "option", 'value=""')
    kinds = "".join(f"<option>{kind}</option>" for kind in KINDS)
    grids = "".join(html.text(f"flow_grid.{grid}", "option", f'value="{grid}"') for grid in FLOW_GRIDS)
    controls = {
        "kind": f'<select name="kind">{unnamed}{kinds}</select>',
        "tokens": f'<input type="number" name="tokens" min="1" value="{TOKENS}">',
        "flow_grid": f'<select name="flow_grid">{grids}</select>',
    }
    return "".join(html.labelled(name, control) for name, control in controls.items())


def figures() -> dict[str, Plot]:
    chart = CHART.figure(log_snr_axis=True)
    CHART.add_nodes(chart)
    return {"snr": chart}


def lesson() -> dict[str, Any]:
    return {"rows": lesson_rows(), "max_bytes": MAX_BYTES}


def overview(schedule: Source) -> dict[str, Any]:
    curve = schedule.schedule
    return {
        "curve": CHART.curve(curve),
        "row": budget_row(curve),
        "kind": schedule.kind,
        "options": ["kind"] if schedule.kind in KINDS else list(schedule.options),
        "takes_steps": schedule.takes_steps,
        "crossing": crossing_text(curve),
    }


def grid(schedule: Source, steps: int) -> dict[str, Any]:
    curve = schedule.schedule
    table = curve.table()
    remarks: list[Finding | InputError]
    try:
        result = report(schedule, steps if schedule.takes_steps else None)
        calls, remarks = result.sampling, list(result.findings)
    except InputError as refusal:
        calls, remarks = None, [refusal, *find(schedule, table if curve.trained else None, None)]
    reach = calls.log_snr if calls and not curve.trained else table
    return {
        "ends_of": "training" if reach is table else "calls",
        "first": snr_text(reach.max()),
        "last": snr_text(reach.min()),
        "nodes": CHART.nodes(curve, calls.log_snr) if calls else {"t": [], "snr": []},
        "calls": len(calls.log_snr) if calls else None,
        "findings": {lang: [remark.text(lang) for remark in remarks] for lang in LANGUAGES},
    }


def csv(schedule: Source, steps: int) -> dict[str, str]:
    allowed = schedule.step_counts and steps in schedule.step_counts
    result = report(schedule, steps if allowed else None)
    return {
        "training": "" if result.training is None else result.as_csv("training"),
        "sampling": result.as_csv("sampling") if result.sampling else "",
    }


TABLES = (lesson, overview, grid)
ON_REQUEST = (csv,)
