"""Several reports side by side."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from . import printing
from .report import Report


@dataclass(frozen=True, eq=False)
class Comparison:
    """`str(comparison)` is one table, with a column for each report."""

    reports: tuple[Report, ...]

    @property
    def labels(self) -> list[str]:
        """What tells each report from the others: its name, its spacing, or else its place."""
        sources = [report.source for report in self.reports]
        one_source = len({source.name for source in sources}) == 1
        one_spacing = len({source.spacing for source in sources}) == 1
        labels = [
            it.name if one_spacing else f"{'' if one_source else it.name} {it.spacing or 'own grid'}".strip()
            for it in sources
        ]
        uses = Counter(labels)
        return [label if uses[label] == 1 else f"{label} #{place}" for place, label in enumerate(labels, 1)]

    def as_json(self) -> list[dict[str, Any]]:
        return [{"name": it.source.name, "spacing": it.source.spacing, **it.as_json()} for it in self.reports]

    def __str__(self) -> str:
        return "\n".join(printing.comparison_lines(dict(zip(self.labels, self.reports, strict=True))))


def compare(*reports: Report) -> Comparison:
    return Comparison(reports)
