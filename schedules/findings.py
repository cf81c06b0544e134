"""What is worth knowing about a schedule and its grid, in plain words."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from .conversions import Array, sigmoid
from .messages import say, wording
from .notation import brief, number
from .source import FLOOR, Grid, Source

# Averaging n pixels multiplies the SNR by n. Under this, even a megapixel's mean stays at an SNR below 0.01.
_HARMLESS_LOG_SNR = np.log(1e-8)


@dataclass(frozen=True)
class Finding:
    id: str
    values: dict[str, object] = field(default_factory=dict)
    case: str = ""
    """Chooses among the wordings of one id."""

    def text(self, lang: str = "en", *, page: bool = False) -> str:
        key = f"{self.id}-{self.case}" if self.case else self.id
        return say(wording(key, page), lang, **self.values)


def snr_text(log_snr: float) -> str:
    """An SNR too small or too large for a float is still neither 0 nor infinite."""
    return f"exp({number(log_snr, 0)})" if 700 < abs(log_snr) < np.inf else number(brief(np.exp(log_snr)))


def find(source: Source, training: Array | None, sampling: Grid | None) -> Iterator[Finding]:
    yield from map(Finding, source.notes)
    if training is None:
        yield Finding("no-training-table")
        if source.options.get("flow_grid") == "scheduler":
            yield Finding("scheduler-grid")
        if "tokens" in source.options:
            yield Finding("dynamic-shift", source.options)
    elif np.isfinite(last := training[-1]):
        values: dict[str, object] = {"snr": snr_text(last), "signal": number(float(sigmoid(last)) ** 0.5)}
        yield Finding("terminal-snr", values, "harmless" if last < _HARMLESS_LOG_SNR else "")
    if sampling is not None:
        if training is not None and sampling.timesteps is not None:
            yield from _start(training, sampling.timesteps[0], sampling.log_snr[0])
        yield from _repeats(source, sampling)
        yield from map(Finding, sampling.notes)


def _start(training: Array, timestep: float, log_snr: float) -> Iterator[Finding]:
    last = len(training) - 1
    values: dict[str, object] = {"first": number(timestep), "last": last, "snr": snr_text(log_snr)}
    # A timestep that was truncated from the table's own top σ, or from its floor, is no early start.
    at_top = log_snr < training[-1] + 1e-6 or (timestep >= last - 1 and abs(log_snr - FLOOR) < 1e-6)
    if timestep > last:
        yield Finding("past-the-table", values)
    elif timestep < last and not at_top:
        yield Finding("starts-early", {**values, "last_snr": snr_text(training[-1])})


def _repeats(source: Source, sampling: Grid) -> Iterator[Finding]:
    calls = sampling.log_snr if sampling.timesteps is None else sampling.timesteps
    if repeats := len(calls) - len(np.unique(calls)):
        case = "levels" if sampling.timesteps is None else "pndm" if source.kind == "PNDMScheduler" else ""
        yield Finding("repeated-steps", {"repeats": repeats, "calls": len(calls)}, case)
