import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from schedules import Schedule, get
from schedules.conversions import sigmoid
from schedules.datasets import Mixture, points, ring
from schedules.experiments.denoiser import COMMON_RANGE
from schedules.experiments.sampling import PATHS, POINTS, STEP_COUNTS, ddim, nodes, runs
from schedules.schedule import through

NOISE = np.random.default_rng(2).standard_normal((20, 2), dtype=np.float32)


def test_stride_takes_every_kth_step_from_the_last() -> None:
    assert_allclose(nodes("stride", get("ddpm"), 20), get("ddpm").table()[::-50])


@pytest.mark.parametrize(("grid", "even"), [("log-snr", np.negative), ("karras", lambda x: np.exp(-x / 14))])
def test_other_grids_are_even_over_the_common_range(grid: str, even: np.ufunc) -> None:
    log_snr = nodes(grid, get("linear"), 10)
    assert_allclose(even(log_snr), np.linspace(even(COMMON_RANGE[0]), even(COMMON_RANGE[1]), 10))
    assert_array_equal(log_snr, nodes(grid, get("cosine"), 10))


def test_an_unknown_grid_is_refused() -> None:
    with pytest.raises(ValueError, match="stride, log-snr, karras"):
        nodes("leading", get("linear"), 10)


def test_ddim_scales_a_gaussian_by_a_known_product(gaussian: Mixture) -> None:
    log_snr = nodes("stride", get("quadratic"), 5)  # from ᾱ = 0
    ends = np.append(log_snr, np.inf)
    signal, noise = gaussian.spread * np.sqrt(sigmoid(ends)), np.sqrt(sigmoid(-ends))
    factors = (signal[1:] * signal[:-1] + noise[1:] * noise[:-1]) / (signal**2 + noise**2)[:-1]
    assert_allclose(ddim(gaussian, NOISE, log_snr)[-1], gaussian.means + factors.prod() * NOISE, atol=1e-6)


def test_ddim_converges_to_the_exact_flow_at_first_order(gaussian: Mixture) -> None:
    exact = gaussian.means + gaussian.spread * NOISE
    ends = [ddim(gaussian, NOISE, nodes("stride", get("quadratic"), n))[-1] for n in (100, 200, 400)]
    errors = np.abs(np.array(ends) - exact).mean(axis=(1, 2))
    assert_allclose(errors[:-1] / errors[1:], 2, rtol=0.05)


@pytest.mark.parametrize(
    ("name", "errors"),
    [("linear", [0.012, 0.023, 0.055, 0.14, 0.37]), ("cosine", [0.006, 0.012, 0.028, 0.055, 0.14])],
)
def test_errors_on_the_ring(name: str, errors: list[float]) -> None:
    result = runs(ring(), "stride", get(name))
    assert_allclose([result[steps].error for steps in (100, 50, 20, 10, 5)], errors, rtol=0.12)
    assert [run.calls for run in result.values()] == list(STEP_COUNTS)


def test_many_steps_land_on_the_data(mixture: Mixture) -> None:
    samples = runs(mixture, "karras", get("linear"))[1000].samples
    assert np.linalg.norm(samples[:, None] - mixture.means, axis=2).min(axis=1).max() < 5 * mixture.spread
    assert samples.var() == pytest.approx(1, abs=0.1)


def test_any_table_can_be_sampled(awkward: Schedule) -> None:
    result = runs(points(), "stride", awkward)
    for steps, run in result.items():
        assert 1 <= run.calls == len(run.log_snr) <= steps
        assert run.samples.shape == (POINTS, 2)
        assert run.paths.shape == (run.calls + 1, PATHS, 2)
        assert np.isfinite([*run.paths.ravel(), run.error]).all()
        assert_array_equal(run.paths[0], result[1000].paths[0])
        assert np.isin(run.paths[-1], run.samples).all()


def test_a_repeated_level_costs_one_call() -> None:
    schedule = Schedule("ties", through(np.array([2, 0, 0, -np.inf, -np.inf])), steps=5)
    assert nodes("stride", schedule, 5).tolist() == [-np.inf, 0, 2]
