"""The chart that most views share: SNR over t on the regimes' bands, with the lesson's schedules faint."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from bokeh.models import HSpan, LinearAxis, LinearScale, MultiLine, Plot, Quad, Range1d, Scatter

from schedules import LESSON, LEVELS, REGIMES, Schedule, get
from schedules.conversions import Array

from . import labels
from .figures import (
    TIME_TICKS,
    axis,
    columns,
    figure,
    layer,
    moving,
    regime_bands,
    rounded,
    style_axis,
    words,
)
from .packing import written
from .palette import colour

# Denser at both ends, where the curves turn sharply.
_TIMES = np.unique(np.round((1 - np.cos(np.linspace(0, np.pi, 121))) / 2, 4))


@dataclass(frozen=True)
class SnrChart:
    lowest: int = -5
    highest: int = 4
    """The ends of the axis, as powers of ten."""

    def figure(self, *, log_snr_axis: bool = False) -> Plot:
        plot = figure((0, 1), self._edges[:: -len(REGIMES)], log="y")
        axis(plot, "below", TIME_TICKS, "t")
        axis(plot, "left", 10.0 ** np.arange(self.lowest, self.highest + 1), powers=True)
        if log_snr_axis:
            self._add_log_snr_axis(plot)
        band = Quad(left=0, right=1, top="high", bottom="low", fill_color="colour", line_color=None)
        layer(plot, band, regime_bands(self._edges), level="image")
        layer(plot, HSpan(y="y", line_color=colour("muted"), line_dash="dashed"), {"y": [LEVELS[0]]})
        curves = MultiLine(xs="t", ys="snr", line_color="colour", line_width="width", line_alpha="alpha")
        faint = (
            {"colour": colour(name), "width": 1.25, "alpha": 0.55} | self.line(get(name)) for name in LESSON
        )
        layer(plot, curves, columns(faint))
        layer(plot, curves.clone(), name="curves")
        names = words(None, text_align="align", text_baseline="baseline", padding=(2, 4))
        layer(plot, names, columns(self._names))
        layer(plot, names.clone(), name="name")
        dot: Any = {"x": "x", "y": "y", "line_color": "colour", "line_width": 2}
        layer(plot, Scatter(size=9, fill_color=colour("paper"), **dot), name="crossing")
        return plot

    def line(self, schedule: Schedule) -> dict[str, list[float]]:
        return {"t": _TIMES.tolist(), "snr": self.heights(schedule.log_snr(_TIMES), 4)}

    def heights(self, log_snr: Array, digits: int = 3) -> list[float]:
        """SNRs to draw. One far beyond the axis, 0 and ∞ too, is brought nearer."""
        return rounded(10 ** np.clip(log_snr / np.log(10), self.lowest - 2, self.highest + 2), digits)

    def curve(self, schedule: Schedule) -> dict[str, Any]:
        """What the page needs to draw a schedule in bold."""
        crossing = schedule.crossing()
        return self.line(schedule) | {
            "crossing": None if crossing is None else {"x": round(crossing, 4), "y": LEVELS[0]},
            "name": None if schedule.name in LESSON else self._spot(schedule, self._lesson_spots)[0],
        }

    def add_nodes(self, plot: Plot) -> None:
        """A layer for a sampler's network calls, which the page fills from `nodes`."""
        dots = Scatter(x="x", y="y", marker="marker", size="size", fill_color=colour("ink"), line_color=None)
        moving(plot, "nodes", dots)

    def nodes(self, schedule: Schedule, log_snr: Array) -> dict[str, Any]:
        """Where network calls lie on the curve. Of those within a pixel or two of each other, one is kept."""
        t = schedule.time_of(log_snr)
        cells = np.rint([200 * t, 100 * np.clip(self._share(log_snr), 0, 1)])
        kept = np.sort(np.unique(cells, axis=1, return_index=True)[1])
        return {"t": written(np.round(t[kept], 3)), "snr": written(self.heights(log_snr[kept], 2), 1)}

    @property
    def _edges(self) -> tuple[Any, ...]:
        return 10.0**self.highest, *LEVELS, 10.0**self.lowest

    def _add_log_snr_axis(self, plot: Plot) -> None:
        low, high = np.log(10) * self.lowest, np.log(10) * self.highest
        plot.extra_y_ranges = {"log_snr": Range1d(start=low, end=high)}
        plot.extra_y_scales = {"log_snr": LinearScale()}
        ticks = [tick for tick in range(-20, 21, 4) if low < tick < high]
        names: Any = {tick: f"{tick}".replace("-", "−") if tick else "λ = 0" for tick in ticks}
        plot.add_layout(
            style_axis(LinearAxis(y_range_name="log_snr", major_label_overrides=names), ticks), "right"
        )

    def _share(self, log_snr: Any) -> Any:
        return (log_snr / np.log(10) - self.lowest) / (self.highest - self.lowest)

    def _points(self, schedule: Schedule) -> Array:
        t = np.linspace(0, 1, 101)
        return np.column_stack([t, np.clip(self._share(schedule.log_snr(t)), -1, 2)])

    def _label(self, x: float, y: float, side: int) -> tuple[dict[str, Any], Array]:
        height = 10 ** (self.lowest + y * (self.highest - self.lowest))
        return {"x": round(x, 3), "y": rounded([height])[0]} | labels.anchor(side), labels.box(x, y, side)

    def _spot(self, schedule: Schedule, placed: dict[str, tuple[dict[str, Any], Array]]) -> Any:
        curves = [self._points(get(name)) for name in LESSON if name != schedule.name]
        level = np.column_stack([np.linspace(0, 1, 50), np.full(50, self._share(0))])
        taken = np.vstack([*curves, level, *(area for _, area in placed.values())])
        return self._label(*labels.place(self._points(schedule), taken))

    @cached_property
    def _lesson_spots(self) -> dict[str, tuple[dict[str, Any], Array]]:
        """The names of the bands and of the lesson's schedules, by their key in the catalogue."""
        placed = {"band.signal": self._label(1, 1, -1)}
        for regime, bottom in zip(REGIMES[1:], self._edges[2:], strict=True):
            placed[f"band.{regime}"] = self._label(0, self._share(np.log(bottom)), 1)
        for name in LESSON:
            placed[f"schedule.{name}"] = self._spot(get(name), placed)
        return placed

    @property
    def _names(self) -> list[dict[str, Any]]:
        return [
            spot
            | {"text": f"{{{{{key}}}}}", "colour": colour("muted" if "band" in key else key.split(".")[1])}
            for key, (spot, _) in self._lesson_spots.items()
        ]
