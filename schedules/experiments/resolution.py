"""Why large images need more noise: neighbouring pixels average it away (Hoogeboom et al. 2023)."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..conversions import Array

BASE_SIDE = 64


def shift(side: int) -> float:
    """How far to lower λ so that an image of this side is as destroyed as one of `BASE_SIDE`."""
    return 2 * math.log(side / BASE_SIDE)


def averaged(log_snr: ArrayLike, side: int) -> Array:
    """The log-SNR after k×k blocks are averaged down to `BASE_SIDE`, which leaves √ᾱ·x₀ + √(1 − ᾱ)/k·ε.

    Rescaled to unit variance, that image has the weights √sigmoid(±λ) of the λ returned.
    """
    return np.add(log_snr, shift(side), dtype=np.float64)
