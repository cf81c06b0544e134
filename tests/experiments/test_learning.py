from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose

from schedules import Schedule, get
from schedules.conversions import Array
from schedules.datasets import Mixture, nested, points, ring
from schedules.experiments.learning import (
    KNOTS,
    density,
    estimate,
    gradient,
    learn,
    optimum,
    shares_of,
    times,
)


def shares(name: str) -> Array:
    result = shares_of(get(name))
    assert result is not None
    return result


def test_a_gaussian_has_closed_forms(gaussian: Mixture) -> None:
    # ℓ is exponential, so at best the estimate is exponential too, and its variance is its mean squared.
    information = np.log1p(gaussian.spread**2 * np.exp(KNOTS))
    loss = information[0] - information[-1]
    best = optimum(gaussian)
    assert estimate(gaussian, shares("cosine"))[0] == pytest.approx(loss, rel=1e-4)
    assert best.variance == pytest.approx(loss**2, rel=0.01)
    assert_allclose(times(best.shares), (information[0] - information) / loss, atol=1e-3)


@pytest.mark.parametrize(("name", "variance"), [("linear", 2800), ("cosine", 1240), ("quadratic", 610)])
def test_schedules_share_a_loss_and_differ_in_variance(name: str, variance: float) -> None:
    assert_allclose(estimate(ring(), shares(name)), (6.7, variance), rtol=0.03)


def test_the_rings_least_variance() -> None:
    assert optimum(ring()).variance == pytest.approx(67, rel=0.03)


def test_the_descent_nears_the_optimum_and_keeps_the_loss(mixture: Mixture) -> None:
    descent = learn(mixture)
    assert 1 <= descent.variance[-1] / optimum(mixture).variance < 1.03
    assert (np.diff(descent.variance) <= 0).all()
    assert_allclose(descent.loss, descent.loss[0])
    assert_allclose(descent.shares[0], shares("linear"))
    assert_allclose(times(descent.shares)[:, -1], 1)
    assert (descent.loss[40], descent.variance[40]) == estimate(mixture, descent.shares[40])


def test_the_gradient_matches_finite_differences() -> None:
    start = shares("cosine")
    nudged = [start * np.exp(sign * 1e-5 * np.eye(len(start))) for sign in (1, -1)]
    up, down = (np.array([estimate(ring(), row / row.sum())[1] for row in rows]) for rows in nudged)
    assert_allclose(gradient(ring(), start), (up - down) / 2e-5, atol=1e-5)


def test_datasets_want_different_schedules() -> None:
    curves = [times(optimum(make()).shares) for make in (ring, points, nested)]
    assert min(np.abs(a - b).max() for a, b in combinations(curves, 2)) > 0.25


def test_a_straight_schedule_has_an_even_density() -> None:
    even = shares_of(Schedule("straight", lambda t: 15 - 30 * t))
    assert even is not None
    log_snr, per_unit = density(even)
    assert_allclose(log_snr[[0, -1]], [9.1, -9.9])
    assert_allclose(per_unit, 1 / 19.2)


def test_ddpms_table_is_all_but_linear() -> None:
    assert_allclose(times(shares("ddpm")), times(shares("linear")), atol=2e-3)


@pytest.mark.parametrize(
    "schedule",
    [get("zero-snr"), get("edm"), Schedule("leap", lambda t: np.where(t < 0.5, 20.0, -20.0))],
    ids=lambda schedule: schedule.name,
)
def test_a_schedule_that_misses_part_of_the_range_has_no_shares(schedule: Schedule) -> None:
    assert shares_of(schedule) is None
