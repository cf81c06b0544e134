"""Diffusion noise schedules, with numpy."""

from pkgutil import extend_path

from .comparison import Comparison, compare
from .loading import Loadable, load
from .messages import InputError
from .named import LESSON, NAMED
from .reading import read
from .regimes import LEVELS, REGIMES
from .report import Report, inspect
from .schedule import Schedule
from .source import Grid, Source
from .specs import get

# In a checkout this folder hides the installed package, which is where `app` and `static` are.
__path__ = extend_path(__path__, __name__)

__all__ = [
    "LESSON",
    "LEVELS",
    "NAMED",
    "REGIMES",
    "Comparison",
    "Grid",
    "InputError",
    "Loadable",
    "Report",
    "Schedule",
    "Source",
    "compare",
    "get",
    "inspect",
    "load",
    "read",
]
