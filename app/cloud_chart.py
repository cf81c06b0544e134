"""The square chart for two-dimensional points."""

from bokeh.models import ImageRGBA, Plot

from .figures import axis, figure, moving


def cloud_figure(reach: float) -> Plot:
    """The page stamps the points into one image, which Bokeh paints far sooner than thousands of markers."""
    plot = figure((-reach, reach), (-reach, reach))
    for side in ("below", "left"):
        axis(plot, side, range(-int(reach), int(reach) + 1))
    moving(plot, "cloud", ImageRGBA(image="image", x=-reach, y=-reach, dw=2 * reach, dh=2 * reach))
    return plot
