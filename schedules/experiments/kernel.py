"""The true reverse kernel q(x_s | x_t): one Gaussian bump for a small step, several for a large one."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..conversions import Array
from ..datasets import Mixture
from .denoiser import posterior, scales

TELLING_SNR = 10.0
"""About where the datasets' clusters come apart, so that a point has to choose among them."""

_EDGES = np.linspace(-4, 4, 102)
_PROMINENCE = 0.05
"""A bump rises and falls by at least this share of the curve's height."""


class Kernel(NamedTuple):
    """The kernel along one direction, beside the Gaussian of the same mean and variance."""

    x: Array
    """The middles of the bins, in that Gaussian's standard deviations."""
    density: Array
    """The mean over each bin, so that a bump narrower than a bin keeps its mass."""
    gaussian: Array
    bumps: int
    mismatch: float
    """The total variation between the two as binned: 0 if they are equal, 1 if they do not overlap."""


def telling_step(nodes: Array) -> tuple[float, float]:
    """The ends of the step that crosses `TELLING_SNR`, or of the first if the nodes start above it."""
    ends = np.append(nodes[nodes < np.inf], np.inf)
    after = max(int(np.searchsorted(ends, math.log(TELLING_SNR))), 1)
    return float(ends[after - 1]), float(ends[after])


@lru_cache(maxsize=16)
def fork(mixture: Mixture) -> tuple[Array, Array]:
    """Of 256 noisy points at `TELLING_SNR`, the one whose origin is least sure, and the axis of its doubt."""
    log_snr = math.log(TELLING_SNR)
    alpha, sigma, _ = scales(mixture, log_snr)
    clean, noise, _ = mixture.sample(256)
    x = alpha * clean + sigma * noise
    weights = posterior(mixture, x, log_snr)
    offsets = mixture.means[:, None] - weights.T @ mixture.means
    variances, axes = np.linalg.eigh(np.einsum("kn,kni,knj->nij", weights, offsets, offsets))
    point = variances[:, -1].argmax()
    axis = axes[point, :, -1]
    return x[point], axis * np.copysign(1, axis[0])  # LAPACK may return either sign


def components(
    mixture: Mixture, x: Array, log_snr_from: float, log_snr_to: float
) -> tuple[Array, Array, float]:
    """q(x_s | x_t = x) as a mixture of round Gaussians: their weights, their means and their one spread."""
    if not log_snr_from < log_snr_to:
        raise ValueError(f"a reverse step must raise the log-SNR, not go from {log_snr_from} to {log_snr_to}")
    alpha_t, sigma_t, v_t = scales(mixture, log_snr_from)
    alpha_s, _, v_s = scales(mixture, log_snr_to)
    # Within a component x_s and x_t are jointly Gaussian: x_t = α_t/α_s·x_s + fresh noise.
    fresh = -math.expm1(log_snr_from - log_snr_to) * sigma_t**2
    gain = alpha_t / alpha_s * v_s / v_t
    means = alpha_s * mixture.means + gain * (x - alpha_t * mixture.means)
    return posterior(mixture, x[None], log_snr_from)[:, 0], means, math.sqrt(fresh * v_s / v_t)


def reverse_kernel(mixture: Mixture, log_snr_from: float, log_snr_to: float) -> Kernel:
    """The kernel of one step from the mixture's `fork`. The step may start at −∞ and end at +∞."""
    x, axis = fork(mixture)
    weights, means, spread = components(mixture, x, log_snr_from, log_snr_to)
    offsets = (means - weights @ means) @ axis
    deviation = math.sqrt(spread**2 + weights @ offsets**2)
    mass = _normal_masses((deviation * _EDGES - offsets[:, None]) / spread).T @ weights
    normal = _normal_masses(_EDGES)
    density, gaussian = (each[1:-1] / np.diff(_EDGES) for each in (mass, normal))
    mismatch = float(np.abs(mass - normal).sum() / 2)
    return Kernel((_EDGES[1:] + _EDGES[:-1]) / 2, density, gaussian, _bumps(density), mismatch)


def _normal_masses(edges: Array) -> Array:
    """A standard normal's mass below the first edge, in each bin, and above the last edge."""
    erf: Array = np.vectorize(math.erf)(edges / math.sqrt(2))
    return np.diff(erf / 2, prepend=-0.5, append=0.5)


def _bumps(density: Array) -> int:
    least = _PROMINENCE * density.max()
    count, rising, extreme = 0, True, 0.0
    for height in [*density, 0.0]:
        extreme = max(extreme, height) if rising else min(extreme, height)
        if abs(height - extreme) > least:
            count, rising, extreme = count + rising, not rising, height
    return count
