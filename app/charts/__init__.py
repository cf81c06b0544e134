"""The charts that views share, their Bokeh figures, and the palette."""
