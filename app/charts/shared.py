"""The axes and charts that several views use."""

from schedules.experiments.denoiser import COMMON_RANGE

from .chart import Axis, Chart, Layer

TIME_AXIS = Axis(0, 1, (0, 0.2, 0.4, 0.6, 0.8, 1), "axis.t")
LOG_SNR_AXIS = Axis(*COMMON_RANGE[::-1], range(-40, 41, 4), "axis.log_snr")
"""λ falls to the right, as it does with t."""


def cloud_chart(reach: float, *layers: Layer) -> Chart:
    """A square for two-dimensional points, which the script stamps with `dots`."""
    axis = Axis(-reach, reach, [tick for tick in range(-8, 9, 2) if abs(tick) < reach])
    return Chart(axis, axis, layers, square=True)


def density_chart(top: float, *layers: Layer) -> Chart:
    """Densities along λ, on the regimes' bands."""
    return Chart(LOG_SNR_AXIS, Axis(0, top, [tenths / 10 for tenths in range(11)]), layers, bands="x")
