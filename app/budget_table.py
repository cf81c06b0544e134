"""The table of step budgets: for each schedule a bar split by regime, and its shares under each level."""

from itertools import pairwise
from typing import Any

from schedules import LESSON, LEVELS, REGIMES, Schedule, get
from schedules.notation import number, percent

from . import markup as html


def budget_table() -> str:
    """The page adds the rows."""
    levels = "".join(f'<th scope="col">&lt;&nbsp;{number(level)}</th>' for level in LEVELS)
    head = html.text("budget_below", "th", 'scope="col"') + levels
    key = (html.text(f"band.{regime}", "li", f'style="--tint:var(--{regime})"') for regime in REGIMES)
    table = f'<table class="budget"><thead><tr>{head}</tr></thead><tbody></tbody></table>'
    return f'{table}<ul class="key">{"".join(key)}</ul>'


def lesson_rows() -> dict[str, Any]:
    return {name: budget_row(get(name)) for name in LESSON}


def budget_row(schedule: Schedule) -> dict[str, Any]:
    below = [schedule.steps_below(level) for level in LEVELS]
    counts = [more - fewer for more, fewer in pairwise([schedule.steps, *below, 0])]
    return {
        "steps": schedule.steps,
        "trained": schedule.trained,
        "counts": dict(zip(REGIMES, counts, strict=True)),
        "shares": [
            (number(level), percent(n, schedule.steps)) for level, n in zip(LEVELS, below, strict=True)
        ],
    }
