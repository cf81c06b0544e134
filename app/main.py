"""What `panel serve app` runs for each visitor."""

from bokeh.io import curdoc

from schedules.app.live_page import fill

fill(curdoc())
