"""All that there is to say about one source at one step count, as text, JSON or CSV."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Literal, Unpack

import numpy as np

from .conversions import Array, sigmoid
from .findings import Finding, find, snr_text
from .loading import Loadable, load
from .messages import InputError
from .notation import number, percent
from .reading import Options
from .reading.kinds import SAMPLING_HEADER, TRAINING_HEADER
from .regimes import LEVELS, is_below
from .source import MAX_STEPS, Grid, Source


@dataclass(frozen=True, eq=False)
class Report:
    """`str(report)` is the readable form."""

    source: Source
    training: Array | None
    """The log-SNR of each training step, cleanest first."""
    sampling: Grid | None
    findings: tuple[Finding, ...]

    def as_json(self) -> dict[str, Any]:
        """Plain data that is strictly valid as JSON: None in a list stands for −∞."""
        training = sampling = None
        if (table := self.training) is not None:
            training = {"steps": len(table), "log_snr": _plain(table), "below": _below(table)}
        if grid := self.sampling:
            timesteps = None if grid.timesteps is None else _plain(grid.timesteps)
            sampling = {"timesteps": timesteps, "log_snr": _plain(grid.log_snr)}
        findings = [{"id": finding.id, "text": finding.text()} for finding in self.findings]
        return {"training": training, "sampling": sampling, "findings": findings}

    def as_csv(self, part: Literal["training", "sampling"]) -> str:
        """A table with all its digits, which `read` takes back. Its σ is the one in x₀ + σ·ε."""
        schedule, table, grid = self.source.schedule, self.training, self.sampling
        header: tuple[str, ...]
        columns: list[list[Any]]
        if part == "training" and table is not None:
            header = TRAINING_HEADER
            columns = [c.tolist() for c in (schedule.times(), schedule.betas(), sigmoid(table), table)]
        elif part == "sampling" and grid:
            header = SAMPLING_HEADER
            timesteps = [""] * len(grid.log_snr) if grid.timesteps is None else _plain(grid.timesteps)
            columns = [timesteps, _sigmas(grid).tolist(), grid.log_snr.tolist()]
        else:
            raise ValueError(f"this report has no part {part!r}")
        rows = [header, *((count, *row) for count, row in enumerate(zip(*columns, strict=True), 1))]
        return "".join(",".join(map(str, row)) + "\n" for row in rows)

    def __str__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        yield f"{self.source.name} ({self.source.kind})"
        crossing = self.source.schedule.crossing()
        equal = "never" if crossing is None else f"at t = {number(crossing)}"
        if self.training is None:
            yield "\nTraining: not determined"
        else:
            yield f"\nTraining: {len(self.training)} steps"
            yield f"  SNR = 1      {equal}"
            yield from _summary(self.training, "step")
        if self.sampling:
            yield f"\nSampling: {len(self.sampling.log_snr)} network call" + "s" * (
                len(self.sampling.log_snr) > 1
            )
            if self.training is None:
                yield f"  SNR = 1      {equal} on the sampler's path"
            yield from _summary(self.sampling.log_snr, "call")
            yield from _calls(self.sampling)
        yield "\nFindings" + ": none" * (not self.findings)
        for finding in self.findings:
            text = f"{finding.id}: {finding.text()}"
            yield textwrap.fill(text, 80, initial_indent="  ", subsequent_indent="    ")


def report(source: Source, steps: int | None = None) -> Report:
    """With no `steps`, a source takes its default count."""
    counts = source.step_counts or range(1, MAX_STEPS + 1)
    if steps is not None and not (isinstance(steps, Integral) and int(steps) in counts):
        raise InputError("bad-steps", steps=steps, low=counts[0], high=counts[-1])
    count = steps or source.default_steps
    training = source.schedule.table() if source.schedule.trained else None
    sampling = source.grid(count) if count else None
    findings = tuple(find(source, training, sampling))
    if not source.takes_steps and count != source.default_steps:
        findings += (Finding("own-steps", {"calls": source.default_steps}),)
    return Report(source, training, sampling, findings)


def inspect(schedule: Loadable, *, steps: int | None = None, **options: Unpack[Options]) -> Report:
    """The report on anything that `load` takes, as `noise-schedules inspect` gives it."""
    return report(load(schedule, **options), steps)


def _plain(values: Array) -> list[float | None]:
    return [
        None if value == -np.inf else int(value) if value.is_integer() else value for value in values.tolist()
    ]


def _below(log_snr: Array) -> dict[str, int]:
    return {f"{level:g}": int(is_below(log_snr, level).sum()) for level in LEVELS}


def _sigmas(grid: Grid) -> Array:
    with np.errstate(over="ignore"):
        return np.exp(-grid.log_snr / 2)


def _log_snr_text(value: float) -> str:
    return f"{value:z.3f}".replace("-", "−").replace("inf", "∞")


def _summary(log_snr: Array, unit: str) -> Iterator[str]:
    for end, value in (("first", log_snr[0]), ("last", log_snr[-1])):
        yield f"  {f'{end} {unit}':<12} SNR {snr_text(value)}, log-SNR {_log_snr_text(value)}"
    for level, count in _below(log_snr).items():
        yield f"  SNR < {level:<6} {count} of {len(log_snr)} ({percent(count, len(log_snr))}%)"


def _calls(grid: Grid) -> Iterator[str]:
    row = "  {:>6} {:>10} {:>10} {:>10}".format
    yield "\n" + row("call", "timestep", "sigma", "log-SNR")
    for index, (sigma, log_snr) in enumerate(zip(_sigmas(grid), grid.log_snr, strict=True)):
        timestep = "—" if grid.timesteps is None else number(grid.timesteps[index])
        yield row(index + 1, timestep, number(sigma), _log_snr_text(log_snr))
