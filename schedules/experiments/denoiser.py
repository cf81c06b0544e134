"""The ideal denoiser of a Gaussian mixture: what a perfectly trained network would answer."""

import math
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..datasets import Mixture

COMMON_RANGE = (-10.0, 9.2)
"""The log-SNR that the lesson's schedules all cover, and so the ends on which they are compared."""

Float = TypeVar("Float", bound=np.floating[Any])

LOWEST_LOGIT = -60.0
"""A weight this small changes nothing, and smaller ones become subnormal floats, which are slow."""

_CLEAN = 60.0
"""A log-SNR at which the noise is lost in rounding, and yet exact points have a variance to divide by."""


def scales(mixture: Mixture, log_snr: float) -> tuple[float, float, float]:
    """α = √ᾱ, σ = √(1 − ᾱ), and the variance v of one component of x_t = α·x₀ + σ·ε."""
    # Python floats: a sampler calls this at every step, and they leave float32 arrays float32.
    odds = math.exp(-abs(log_snr))
    large, small = math.sqrt(1 / (1 + odds)), math.sqrt(odds / (1 + odds))
    alpha, sigma = (large, small) if log_snr > 0 else (small, large)
    return alpha, sigma, (alpha * mixture.spread) ** 2 + sigma**2


def posterior(mixture: Mixture, x: NDArray[Float], log_snr: float) -> NDArray[Float]:
    """The chance that each point came from each component, with shape (components, points)."""
    alpha, _, v = scales(mixture, min(log_snr, _CLEAN))
    weights = _likelihoods(mixture, x, alpha, v)
    weights /= weights.sum(axis=0)
    return weights


def denoise(mixture: Mixture, x: NDArray[Float], log_snr: float) -> NDArray[Float]:
    """E[x₀ | x_t] for points of shape (count, 2), in their own precision. The log-SNR may be ±∞."""
    alpha, sigma, v = scales(mixture, min(log_snr, _CLEAN))
    # One product sums the weighted means and the weights, which saves two passes over the largest array.
    sums = _constants(mixture, x.dtype)[2] @ _likelihoods(mixture, x, alpha, v)
    return np.asarray((sums[:2] * (sigma**2 / v / sums[2])).T + alpha * mixture.spread**2 / v * x)


def _likelihoods(mixture: Mixture, x: NDArray[Float], alpha: float, v: float) -> NDArray[Float]:
    """Of each component for each point, over that of the point's likeliest."""
    means, half_squares, _ = _constants(mixture, x.dtype)
    # −‖x − α·mean‖²/2v without ‖x‖², which is the same for every component.
    logits: NDArray[Float] = (alpha / v * means) @ x.T
    logits -= alpha**2 / v * half_squares
    logits -= logits.max(axis=0)
    np.exp(np.maximum(logits, LOWEST_LOGIT, out=logits), out=logits)
    return logits


@lru_cache(maxsize=16)
def _constants(mixture: Mixture, dtype: np.dtype[Float]) -> tuple[NDArray[Float], ...]:
    """The means, half their squared lengths, and their coordinates as rows above a row of ones."""
    means = mixture.means.astype(dtype)
    return means, (means**2).sum(axis=1, keepdims=True) / 2, np.vstack([means.T, np.ones(len(means), dtype)])
