import numpy as np
import pytest

from schedules.conversions import sigmoid
from schedules.experiments.resolution import BASE_SIDE, averaged, shift


def test_the_shift_is_twice_the_log_of_the_ratio() -> None:
    assert (shift(64), round(shift(1024), 2)) == (0, 5.55)


@pytest.mark.parametrize("side", [64, 192, 1024])
def test_averaging_blocks_raises_the_log_snr(side: int) -> None:
    random, k, log_snr = np.random.default_rng(3), side // BASE_SIDE, np.log(0.085)
    small = random.standard_normal((BASE_SIDE, BASE_SIDE))
    alpha, sigma = np.sqrt(sigmoid([log_snr, -log_snr]))
    noisy = alpha * np.kron(small, np.ones((k, k))) + sigma * random.standard_normal((side, side))
    blocks = noisy.reshape(BASE_SIDE, k, BASE_SIDE, k).mean(axis=(1, 3))
    assert np.log(alpha**2 / np.var(blocks - alpha * small)) == pytest.approx(
        averaged(log_snr, side), abs=0.07
    )
