"""The views, in the lesson's order.

A view is a module here, a script in `static/views/` and a section of each catalogue. The module has:

- `markup()`, its HTML;
- `figures()`, its Bokeh figures by name;
- `TABLES`, functions that give what its script looks up. Their parameters are named after fields of
  `State`, and the page gets one result for each combination of those fields' values;
- `ON_REQUEST`, if it has tables too large to send ahead. A file holds those for its opening state only.
"""

VIEWS = ("snr", "budget", "sampling", "resolution", "learned", "inspect")
