"""What `panel serve app` runs for a session, as when another page embeds one. See also `app_hooks.py`."""

from schedules.app.explorer import Explorer

Explorer().servable()
