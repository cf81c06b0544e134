import numpy as np
import pytest
from numpy.testing import assert_allclose

from schedules import LESSON, Schedule, get
from schedules.conversions import sigmoid
from schedules.datasets import Mixture, points, ring
from schedules.experiments.denoiser import denoise
from schedules.experiments.kernel import Kernel, components, fork, reverse_kernel, telling_step
from schedules.experiments.sampling import STEP_COUNTS, nodes

GRIDS = [*(("stride", name) for name in LESSON), ("log-snr", "linear"), ("karras", "linear")]


def kernel_of(mixture: Mixture, grid: str, schedule: Schedule, steps: int) -> Kernel:
    return reverse_kernel(mixture, *telling_step(nodes(grid, schedule, steps)))


@pytest.mark.parametrize("step", [(-np.inf, np.inf), (-3, 4), (1, 1.001)])
def test_a_gaussians_kernel_is_gaussian(gaussian: Mixture, step: tuple[float, float]) -> None:
    kernel = reverse_kernel(gaussian, *step)
    assert_allclose(kernel.density, np.exp(-(kernel.x**2) / 2) / np.sqrt(2 * np.pi), atol=2e-4)
    assert_allclose(kernel.density, kernel.gaussian, atol=1e-12)
    assert kernel.bumps == 1
    assert kernel.mismatch < 1e-12


def test_a_gaussians_kernel_is_ddpms_widened_by_the_doubt_about_x0(gaussian: Mixture) -> None:
    x, (now, then) = np.array([0.7, 1.1]), sigmoid([-1, 2])
    beta = 1 - now / then
    of_clean, of_noisy = then**0.5 * beta / (1 - now), (1 - beta) ** 0.5 * (1 - then) / (1 - now)
    doubt = 1 / (gaussian.spread**-2 + np.exp(-1))
    _, means, spread = components(gaussian, x, -1, 2)
    assert_allclose(means, of_clean * denoise(gaussian, x[None], -1) + of_noisy * x)
    assert spread**2 == pytest.approx(beta * (1 - then) / (1 - now) + of_clean**2 * doubt)


def test_the_curve_is_what_bayes_rule_gives() -> None:
    (x, axis), (now, then) = fork(ring()), sigmoid([0, 4])
    clean, noise, _ = ring().sample(200_000)
    before = then**0.5 * clean + (1 - then) ** 0.5 * noise
    weights = np.exp(-((x - (now / then) ** 0.5 * before) ** 2).sum(axis=1) / (2 * (1 - now / then)))
    along = before @ axis - np.average(before @ axis, weights=weights)
    along /= np.average(along**2, weights=weights) ** 0.5
    density, _ = np.histogram(along, bins=101, range=(-4, 4), weights=weights, density=True)
    assert_allclose(reverse_kernel(ring(), 0, 4).density, density, atol=0.03)


@pytest.mark.parametrize(("grid", "name"), GRIDS)
def test_large_steps_split_and_small_ones_do_not(mixture: Mixture, grid: str, name: str) -> None:
    kernels = {n: kernel_of(mixture, grid, get(name), n) for n in (2, 3, 4, 5, 28, 100, 250, 1000)}
    assert min(kernels[steps].bumps for steps in (2, 3, 4, 5)) >= 2
    assert {kernels[steps].bumps for steps in (100, 250, 1000)} == {1}
    assert kernels[2].mismatch > kernels[28].mismatch > kernels[100].mismatch > kernels[1000].mismatch
    assert kernels[1000].mismatch < 0.01


def test_bumps_narrower_than_a_bin_keep_their_mass() -> None:
    kernel = reverse_kernel(points(), -np.inf, np.inf)
    assert kernel.density.sum() * (kernel.x[1] - kernel.x[0]) == pytest.approx(1)
    assert kernel.bumps >= 4
    assert kernel.mismatch > 0.8


@pytest.mark.parametrize(
    ("log_snr", "step"), [([-4, 1, 3, 7], (1, 3)), ([-np.inf, 0], (0, np.inf)), ([5, 6, np.inf], (5, 6))]
)
def test_the_telling_step_crosses_snr_10(log_snr: list[float], step: tuple[float, float]) -> None:
    assert telling_step(np.array(log_snr)) == step


def test_any_table_has_kernels(awkward: Schedule) -> None:
    for steps in STEP_COUNTS:
        kernel = kernel_of(points(), "stride", awkward, steps)
        assert kernel.bumps >= 1
        assert 0 <= kernel.mismatch <= 1


def test_a_step_must_go_towards_the_data() -> None:
    with pytest.raises(ValueError, match="must raise the log-SNR"):
        reverse_kernel(ring(), 1, 1)
