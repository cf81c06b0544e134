"""The chart that most views share: SNR over t on the regimes' bands, with the lesson's schedules faint."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from bokeh.models import HSpan, LinearAxis, LinearScale, MultiLine, Plot, Quad, Range1d, Scatter, Segment

from schedules import LESSON, LEVELS, REGIMES, Schedule, get
from schedules.conversions import Array
from schedules.notation import number
from schedules.regimes import regime_index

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
_NAME_PLACES = {
    "linear": (0.8, "top_right"),
    "cosine": (0.84, "top_right"),
    "quadratic": (0.6, "bottom_left"),
}
_FLAG_TIME, _FLAG_SNR = 0.36, 200


def crossing_text(schedule: Schedule) -> str | None:
    """The readout of where SNR = 1, or None if it never is."""
    crossing = schedule.crossing()
    return None if crossing is None else number(crossing)


@dataclass(frozen=True)
class SnrChart:
    lowest: int = -5
    highest: int = 4
    """The ends of the axis, as powers of ten."""

    def figure(self, *, log_snr_axis: bool = False) -> Plot:
        plot = figure((0, 1), self._edges[:: -len(REGIMES)], log="y")
        axis(plot, "below", TIME_TICKS, "t")
        axis(plot, "left", [10**power for power in range(self.lowest, self.highest + 1)], powers=True)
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
        # A name lies on its band's colour, which fades any curve that passes behind it.
        halo: Any = {"background_fill_color": "band", "background_fill_alpha": 0.7}
        names = words(None, anchor="anchor", x_offset="dx", y_offset="dy", **halo)
        layer(plot, names, columns(self._names()))
        layer(plot, words(None, anchor="bottom_center", padding=1), name="name")
        layer(plot, Segment(x0="x", x1="x", y0="foot", y1="y", line_color="colour"), name="pole")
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
            "name": None if schedule.name in LESSON else self._flag(schedule),
        }

    def add_marker(self, plot: Plot, size: int) -> None:
        """A layer for the point at the chosen t."""
        dot = Scatter(
            x="x", y="y", marker="marker", size=size, fill_color="colour", line_color=colour("paper")
        )
        moving(plot, "marker", dot)

    def add_nodes(self, plot: Plot) -> None:
        """A layer for a sampler's network calls, which the page fills from `nodes`."""
        dots = Scatter(x="x", y="y", marker="marker", size="size", fill_color=colour("ink"), line_color=None)
        moving(plot, "nodes", dots)

    def nodes(self, schedule: Schedule, log_snr: Array) -> dict[str, Any]:
        """Where network calls lie on the curve. Of those within a pixel or two of each other, one is kept."""
        t = schedule.time_of(log_snr)
        cells = np.rint([200 * t, 100 * np.clip(self._share(log_snr), 0, 1)])
        kept = np.sort(np.unique(cells, axis=1, return_index=True)[1])
        return {"t": written(np.round(t[kept], 3)), "snr": written(self.heights(log_snr[kept], 2))}

    @property
    def _edges(self) -> tuple[Any, ...]:
        return 10.0**self.highest, *LEVELS, 0.999 * 10.0**self.lowest  # so that rounding keeps the last tick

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

    def _names(self) -> Iterator[dict[str, Any]]:
        def name(key: str, ink: str, x: float, y: float, anchor: str) -> dict[str, Any]:
            dx, dy = (4 if "left" in anchor else -4), (-1 if "bottom" in anchor else 1)
            band = colour(f"{REGIMES[regime_index(np.log(y) - dy / 2)]}-band")
            spot = {"x": x, "y": y, "anchor": anchor, "dx": dx, "dy": dy}
            return {"text": f"{{{{{key}}}}}", "colour": colour(ink), "band": band} | spot

        yield name(f"band.{REGIMES[0]}", "muted", 1, self._edges[0], "top_right")
        for regime, bottom in zip(REGIMES[1:], self._edges[2:], strict=True):
            yield name(f"band.{regime}", "muted", 0, bottom, "bottom_left")
        for schedule, (t, anchor) in _NAME_PLACES.items():
            yield name(f"schedule.{schedule}", schedule, t, rounded([get(schedule).snr(t)])[0], anchor)

    def _flag(self, schedule: Schedule) -> dict[str, Any]:
        """Any other curve is named in the clear space above the rest, on a thin pole."""
        return {"x": _FLAG_TIME, "y": _FLAG_SNR, "foot": self.heights(schedule.log_snr([_FLAG_TIME]))[0]}
