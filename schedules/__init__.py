"""Diffusion noise schedules, with numpy alone."""

from .messages import InputError
from .named import LESSON, NAMED, get
from .regimes import LEVELS, REGIMES
from .schedule import Schedule

__all__ = ["LESSON", "LEVELS", "NAMED", "REGIMES", "InputError", "Schedule", "get"]
