"""DDIM with the ideal denoiser, on grids of few and many steps."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..conversions import Array, from_sigma, karras_sigmas, log_sigmoid, sigmoid
from ..datasets import Mixture
from ..schedule import Schedule
from .denoiser import COMMON_RANGE, denoise

GRIDS = ("stride", "log-snr", "karras")
STEP_COUNTS = (2, 3, 4, 5, 8, 10, 15, 20, 28, 50, 100, 250, 1000)
POINTS = 200
PATHS = 6

Points = NDArray[np.float32]


class Run(NamedTuple):
    """One pass of the sampler from noise to data."""

    log_snr: Array
    """The nodes, noisiest first."""
    samples: Points
    paths: Points
    """A few of the points at each node and then as samples, with shape (calls + 1, PATHS, 2)."""
    error: float
    """The mean distance from the samples of the longest run on the same grid."""
    calls: int
    """Fewer than the steps asked for only where a schedule repeats a noise level."""


def nodes(grid: str, schedule: Schedule, steps: int) -> Array:
    """The log-SNR of each network call, noisiest first. Only "stride" depends on the schedule."""
    low, high = COMMON_RANGE
    match grid:
        case "stride":
            # A step between equal levels moves nothing, so it needs no call.
            return np.unique(schedule.log_snr(np.arange(1, steps + 1) / steps))
        case "log-snr":
            return np.linspace(low, high, steps)
        case "karras":
            sigmas = karras_sigmas(np.linspace(0, 1, steps), math.exp(-low / 2), math.exp(-high / 2))
            return from_sigma(sigmas)
    raise ValueError(f"the grid must be one of {', '.join(GRIDS)}, not {grid!r}")


def ddim(mixture: Mixture, noise: Points, log_snr: Array) -> Points:
    """The points at each of the rising nodes and then as clean data (Song, Meng and Ermon 2021, η = 0).

    A step is x_s = α_s·x̂₀ + σ_s/σ_t·(x_t − α_t·x̂₀). Unlike the form in ε̂, it holds at α_t = 0.
    """
    alpha = np.sqrt(sigmoid(log_snr))
    kept = np.exp(np.diff(log_sigmoid(-log_snr)) / 2)
    added = alpha[1:] - kept * alpha[:-1]
    path = [noise]
    for level, keep, add in zip(log_snr[:-1].tolist(), kept.tolist(), added.tolist(), strict=True):
        path.append(keep * path[-1] + add * denoise(mixture, path[-1], level))
    return np.stack([*path, denoise(mixture, path[-1], log_snr[-1])])


def runs(mixture: Mixture, grid: str, schedule: Schedule) -> dict[int, Run]:
    """A run for each of `STEP_COUNTS`, all from the same noise."""
    noise = np.random.default_rng(0).standard_normal((POINTS, 2), dtype=np.float32)
    followed = _well_spread(noise)
    levels = {steps: nodes(grid, schedule, steps) for steps in STEP_COUNTS}
    paths = {steps: ddim(mixture, noise, log_snr) for steps, log_snr in levels.items()}
    best = paths[max(STEP_COUNTS)][-1]
    return {
        steps: Run(
            log_snr=levels[steps],
            samples=path[-1].copy(),  # a view would keep the whole path alive
            paths=path[:, followed],
            error=float(np.linalg.norm(path[-1] - best, axis=1).mean()),
            calls=len(levels[steps]),
        )
        for steps, path in paths.items()
    }


def _well_spread(noise: Points) -> NDArray[np.intp]:
    """The points nearest to places spaced evenly in angle, from close to the centre to far from it."""
    places = np.linspace(0.5, 2, PATHS) * np.exp(2j * np.pi * np.arange(PATHS) / PATHS)
    return np.asarray(np.abs(noise @ [1, 1j] - places[:, None]).argmin(axis=1))
