"""What `panel serve app` runs for each visitor."""

from bokeh.io import curdoc

from schedules.app.live_page import fill  # type: ignore[import-not-found]  # mypy knows it as app

fill(curdoc())
