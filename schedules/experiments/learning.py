"""A schedule learned as in Variational Diffusion Models (Kingma et al. 2021).

The loss is the mean of −λ′(t)·ℓ over a uniform t. It depends only on the ends of λ(t), so the shape between
them is free to lower the variance of a one-sample estimate. Here λ(t) is straight between fixed `KNOTS`,
and a schedule is the share of time that it spends in each gap: monotone, with fixed ends, by construction.
"""

from typing import NamedTuple

import numpy as np

from ..conversions import Array
from ..datasets import Mixture
from ..named import get
from ..schedule import Schedule
from .information import GRID, moments

KNOTS = GRID[::-1]
"""Cleanest first, as t runs."""
ITERATIONS = 300
PIXELS = (1, 2, 4, 8, 16)
"""Each coordinate of the data may be repeated over k×k pixels, which raises its λ by 2·ln k."""

_GAPS = -np.diff(KNOTS)
_RATE, _MOMENTUM, _MEMORY = 0.03, 0.8, 0.9


class Descent(NamedTuple):
    """The schedule at the start and after each iteration, one to a row."""

    log_snr: Array
    shares: Array
    variance: Array
    loss: Array


class Optimum(NamedTuple):
    shares: Array
    variance: float


def times(shares: Array) -> Array:
    """The t of each knot, for one schedule or a row of them each."""
    return np.cumsum(np.insert(shares, 0, 0.0, axis=-1), axis=-1)


def density(shares: Array) -> tuple[Array, Array]:
    """The middle of each gap, and the share of time per unit of λ there."""
    return KNOTS[1:] + _GAPS / 2, shares / _GAPS


def shares_of(schedule: Schedule) -> Array | None:
    """The schedule cut to the common range, with t rescaled, or None if it does not reach both ends.

    Every table jumps to clean data at t = 0, so what counts at that end is that the first step is at least
    in the first gap.
    """
    if schedule.log_snr(1 / schedule.steps) < KNOTS[1] or schedule.log_snr(1) > KNOTS[-1]:
        return None
    spent = np.diff(schedule.time_of(KNOTS))
    return spent / spent.sum() if spent.all() else None


def estimate(mixture: Mixture, shares: Array) -> tuple[float, float]:
    """The mean and the variance of −λ′(t)·ℓ."""
    first, second = _gap_moments(mixture)
    slope = _GAPS / shares
    loss = float(shares @ (slope * first))
    return loss, float(shares @ (slope**2 * second)) - loss**2


def optimum(mixture: Mixture) -> Optimum:
    """The least variance, which by Cauchy–Schwarz is where the density of time is ∝ √E[ℓ²]."""
    wanted = _GAPS * np.sqrt(_gap_moments(mixture)[1])
    shares = wanted / wanted.sum()
    return Optimum(shares, estimate(mixture, shares)[1])


def gradient(mixture: Mixture, shares: Array) -> Array:
    """The variance's gradient in the logits whose softmax is `shares`."""
    terms = _GAPS**2 * _gap_moments(mixture)[1] / shares
    return np.asarray(shares * terms.sum() - terms)


def learn(mixture: Mixture) -> Descent:
    """Adam (Kingma and Ba 2015) on the logits of the shares, from the lesson's linear schedule."""
    logits = np.log(np.diff(get("linear").time_of(KNOTS)))
    mean, square = np.zeros_like(logits), np.zeros_like(logits)
    history = [_softmax(logits)]
    for step in range(1, ITERATIONS + 1):
        slope = gradient(mixture, history[-1])
        mean += (1 - _MOMENTUM) * (slope - mean)
        square += (1 - _MEMORY) * (slope**2 - square)
        rate = _RATE * min(1, 2 * (1 - step / ITERATIONS))  # Adam's steps do not shrink by themselves
        logits -= rate * mean / (1 - _MOMENTUM**step) / np.sqrt(square / (1 - _MEMORY**step))
        history.append(_softmax(logits))
    loss, variance = np.transpose([estimate(mixture, shares) for shares in history])
    return Descent(KNOTS, np.array(history), variance, loss)


def _gap_moments(mixture: Mixture) -> tuple[Array, Array]:
    """The means of E[ℓ] and E[ℓ²] over each gap."""
    errors = moments(mixture)
    first, second = ((each[1:] + each[:-1])[::-1] / 2 for each in (errors.loss, errors.loss_squared))
    return first, second


def _softmax(logits: Array) -> Array:
    weights = np.exp(logits - logits.max())
    return np.asarray(weights / weights.sum())
