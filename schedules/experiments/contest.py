"""What two trainings, alike but for the schedule, allow one to conclude."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..conversions import Array
from ..regimes import REGIMES, regime_index
from ..schedule import Schedule
from .training import PROBES

_STANDARD_ERRORS = 2
_CLEAR_RATIO = 1.25
"""Two errors, or two shares of the draws, count as different from this ratio on."""


class Effort(NamedTuple):
    """What a regime was given in training, and how well it was learned."""

    steps: int
    share: float
    """Of the schedule's steps, and so of the draws."""
    error: float
    """The mean over the regime's `PROBES`."""


def fewer_strays(first: NDArray[np.bool_], second: NDArray[np.bool_]) -> int | None:
    """Which of two sets of samples from the same noise strays less: 0, 1, or None if it may be chance.

    This is McNemar's test: only the points that stray in just one of the two say anything.
    """
    only_first, only_second = int((first & ~second).sum()), int((second & ~first).sum())
    if abs(only_first - only_second) <= _STANDARD_ERRORS * math.sqrt(only_first + only_second):
        return None
    return int(only_second < only_first)


def effort(schedule: Schedule, error: Array, regime: str) -> Effort:
    index = REGIMES.index(regime)
    steps = int((regime_index(schedule.table()) == index).sum())
    return Effort(steps, steps / schedule.steps, float(error[regime_index(PROBES) == index].mean()))


def smaller(first: float, second: float) -> int | None:
    """Which of two amounts is clearly the smaller: 0, 1, or None if they are much alike."""
    if max(first, second) <= _CLEAR_RATIO * min(first, second):
        return None
    return int(second < first)
