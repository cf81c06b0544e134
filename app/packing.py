"""Columns of numbers as differences, which compress to a fifth. `static/core/packing.js` undoes it."""

from collections.abc import Iterable
from decimal import Decimal
from itertools import groupby, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from schedules.notation import number


def written(values: Iterable[float], decimals: int = 3) -> list[Any]:
    """The values as `number` writes them, in runs of [decimals, exponent, differences of the digits]."""

    def form(parts: tuple[str, str, str]) -> tuple[int, str] | None:
        mantissa, e, exponent = parts
        return None if mantissa == "∞" else (max(decimals, len(mantissa.partition(".")[2])), e + exponent)

    packed: list[Any] = []
    for shape, run in groupby((number(value, decimals).partition("e") for value in values), form):
        mantissas = [mantissa for mantissa, _, _ in run]
        if shape is None:
            packed += mantissas
        else:
            digits = [int(Decimal(mantissa).scaleb(shape[0])) for mantissa in mantissas]
            packed.append([*shape, [after - before for before, after in pairwise([0, *digits])]])
    return packed


def hundredths(points: NDArray[np.floating[Any]]) -> NDArray[np.int_]:
    """Coordinates as x, y, x, y… in whole hundredths, which is about a pixel."""
    return np.asarray(np.rint(100 * points), dtype=int).ravel()
