"""Diffusion noise schedules, with numpy alone."""

from .messages import InputError
from .named import LESSON, NAMED, get
from .reading import load, read
from .regimes import LEVELS, REGIMES
from .report import Report, inspect
from .schedule import Schedule
from .source import Grid, Source

__all__ = [
    "LESSON",
    "LEVELS",
    "NAMED",
    "REGIMES",
    "Grid",
    "InputError",
    "Report",
    "Schedule",
    "Source",
    "get",
    "inspect",
    "load",
    "read",
]
