"""A schedule as someone has it: a curve to plot, and the places on it where a sampler calls the network."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from .conversions import Array, sigmoid
from .schedule import Schedule, through

MAX_STEPS = 100_000
USUAL_STEPS = 20
FLOOR = float(np.log(2.0**-24 / (1 - 2.0**-24)))
"""The log-SNR of ᾱ = 2⁻²⁴, which diffusers' σ-based samplers put in place of a zero SNR."""


@dataclass(frozen=True, eq=False)
class Grid:
    """One entry for each network call, in call order."""

    timesteps: Array | None
    log_snr: Array
    notes: tuple[str, ...] = ()
    """The ids of findings that the numbers alone do not show."""


@dataclass(frozen=True, eq=False)
class Source:
    """A named schedule, a diffusers config or a list of numbers, ready to be reported on."""

    name: str
    kind: str
    """What it was read as: "named", the class of a config, or the kind of a list."""
    schedule: Schedule
    grid: Callable[[int], Grid]
    """The calls for a step count, which must be in `step_counts`."""
    step_counts: range | None
    """None for a list of sigmas, whose grid is the same whatever the count."""
    default_steps: int | None
    """None for a bare training table, which says nothing about sampling."""
    notes: tuple[str, ...] = ()
    options: dict[str, object] = field(default_factory=dict)
    """The options of `read` that had an effect on a config, with their values."""

    @property
    def takes_steps(self) -> bool:
        return self.step_counts is not None


def trained_on(name: str, table: Array) -> Schedule:
    return Schedule(name, through(table), steps=len(table))


def sampled_along(name: str, grid: Grid) -> Schedule:
    """The path from clean data through the calls, evenly spaced in t."""
    return Schedule(name, through(np.sort(grid.log_snr)[::-1]), steps=len(grid.log_snr), trained=False)


def trailing(last: int, stride: float) -> Array:
    """Timesteps from `last` − 1 down. By rounding, the lowest can be −1."""
    return np.round(np.arange(last, 0, -stride)) - 1


def with_trailing_grid(
    schedule: Schedule, kind: str, default_steps: int | None, notes: tuple[str, ...] = ()
) -> Source:
    """A table that comes with no sampler is sampled from its last step, as Lin et al. 2023 advise."""

    def grid(steps: int) -> Grid:
        timesteps = trailing(schedule.steps, schedule.steps / steps)[:steps]
        return Grid(timesteps, schedule.log_snr((timesteps + 1) / schedule.steps))

    return Source(schedule.name, kind, schedule, grid, range(1, schedule.steps + 1), default_steps, notes)


def from_named(schedule: Schedule) -> Source:
    if schedule.trained:
        return with_trailing_grid(schedule, "named", USUAL_STEPS)

    def grid(steps: int) -> Grid:
        if np.isfinite(schedule.log_snr(0)):  # EDM stops short of clean data, so both ends are calls
            log_snr = schedule.log_snr(np.linspace(1, 0, steps))
            return Grid(-log_snr / 8, log_snr)  # its network is told ln(σ) / 4
        log_snr = schedule.log_snr(np.linspace(1, 1 / steps, steps))
        return Grid(schedule.steps * sigmoid(-log_snr / 2), log_snr)  # a flow's network is told σ·T

    return Source(schedule.name, "named", schedule, grid, range(1, MAX_STEPS + 1), USUAL_STEPS)
