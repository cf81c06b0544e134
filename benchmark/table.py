"""The rows of the result, and their Markdown."""

from collections.abc import Iterable
from typing import NamedTuple


class Row(NamedTuple):
    measure: str
    value: str
    against: str = ""
    ratio: str = ""
    target: str = ""
    met: bool | None = None


def amount(value: float, unit: str) -> str:
    return f"{value:,.0f} {unit}" if abs(value) >= 100 else f"{value:.3g} {unit}"


def lower(measure: str, value: float, unit: str, rival: str, theirs: float, times: float | None) -> Row:
    """A value that should be `times` times lower than a rival's. With None it is only reported."""
    row = Row(measure, amount(value, unit), f"{rival}: {amount(theirs, unit)}", f"{theirs / value:.2f}×")
    return row._replace(target=f"≥ {times:g}×", met=theirs / value >= times) if times else row


def at_most(measure: str, value: float, unit: str, limit: float, against: str = "") -> Row:
    return Row(measure, amount(value, unit), against, target=f"≤ {amount(limit, unit)}", met=value <= limit)


def markdown(rows: Iterable[Row]) -> str:
    verdicts = {True: "met", False: "**missed**", None: ""}
    head = [*Row._fields[:-1], "result"]
    lines = [head, ["---"] * len(head), *([*row[:-1], verdicts[row.met]] for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
