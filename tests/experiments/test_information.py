import numpy as np
import pytest
from numpy.testing import assert_allclose

from schedules import Schedule, get
from schedules.conversions import sigmoid
from schedules.datasets import Mixture, points, ring
from schedules.experiments.denoiser import denoise
from schedules.experiments.information import (
    GRID,
    information_by_regime,
    information_density,
    moments,
    step_density,
)


def mutual_information(mixture: Mixture, log_snr: float) -> float:
    """h(y) − h(ε) for y = √SNR·x₀ + ε, by summing −p·ln p. No denoiser is involved."""
    centres, variance = np.exp(log_snr / 2) * mixture.means, 1 + np.exp(log_snr) * mixture.spread**2
    reach = np.abs(centres).max() + 8 * variance**0.5
    axis, pitch = np.linspace(-reach, reach, 300, retstep=True)
    across, down = np.exp(-((axis - centres.T[..., None]) ** 2) / (2 * variance))
    p = across.T @ down / (2 * np.pi * variance * len(centres))
    return float(-(p * np.log(p + 1e-300)).sum() * pitch**2 - np.log(2 * np.pi * np.e))


def test_a_gaussian_has_closed_forms(gaussian: Mixture) -> None:
    errors = moments(gaussian)
    variance = 1 / (gaussian.spread**-2 + np.exp(GRID))
    assert_allclose(errors.mmse, 2 * variance, rtol=1e-5)
    assert_allclose(errors.loss_squared, 2 * errors.loss**2, rtol=1e-5)  # ℓ is exponential
    gained = np.log1p(gaussian.spread**2 * np.exp([9.2, 0, np.log(0.1), np.log(0.01), -10]))
    assert_allclose(information_by_regime(gaussian), -np.diff(gained), rtol=0.01)


@pytest.mark.parametrize("index", [10, 45, 55, 65, 75])
def test_information_grows_by_half_the_mmse(mixture: Mixture, index: int) -> None:
    low, high = GRID[index] - 1e-3, GRID[index] + 1e-3
    gained = mutual_information(mixture, high) - mutual_information(mixture, low)
    assert gained / (np.exp(high) - np.exp(low)) == pytest.approx(moments(mixture).mmse[index] / 2, rel=0.01)
    assert gained / (high - low) == pytest.approx(information_density(mixture)[1][index], rel=0.01)


def test_the_moments_are_those_of_the_denoisers_errors() -> None:
    index = 58
    alpha, sigma = np.sqrt(sigmoid([GRID[index], -GRID[index]]))
    clean, noise, _ = ring().sample(200_000)
    x = alpha * clean + sigma * noise
    loss = ((noise - (x - alpha * denoise(ring(), x, GRID[index])) / sigma) ** 2).sum(axis=1) / 2
    assert loss.mean() == pytest.approx(moments(ring()).loss[index], rel=0.01)
    assert (loss**2).mean() == pytest.approx(moments(ring()).loss_squared[index], rel=0.03)


def test_pure_noise_holds_a_hundredth_of_a_nat(mixture: Mixture) -> None:
    assert information_by_regime(mixture)[-1] == pytest.approx(0.01, abs=2e-4)


def test_eight_points_hold_ln_8_and_a_little_more() -> None:
    within = np.log1p(points().spread ** 2 * np.exp(9.2))
    assert information_by_regime(points()).sum() == pytest.approx(np.log(8) + within, rel=1e-3)


def test_rare_errors_leave_the_curve_smooth() -> None:
    # One hump as the points come apart, then one dip before the noise is as fine as they are.
    turns = np.diff(np.sign(np.diff(moments(points()).loss_squared)))
    assert turns[turns != 0].tolist() == [-2, 2]


def test_step_density_is_the_slope_of_time() -> None:
    exact = np.sqrt(sigmoid(-GRID)) * sigmoid(GRID) / 2  # t = √(1 − ᾱ)
    assert_allclose(step_density(get("quadratic"), GRID)[1:-1], exact[1:-1], rtol=0.01)
    assert_allclose(step_density(get("quadratic"), GRID[::-1])[::-1], step_density(get("quadratic"), GRID))


def test_no_steps_lie_outside_a_table() -> None:
    schedule = get("stable-diffusion")
    first, last = schedule.table()[[0, -1]]
    assert_allclose(step_density(schedule, GRID)[(first + 0.2 < GRID) | (last - 0.2 > GRID)], 0, atol=1e-8)


def test_any_table_has_a_finite_density(awkward: Schedule) -> None:
    density = step_density(awkward, GRID)
    assert density.min() >= 0
    assert np.trapezoid(density, GRID) <= 1
