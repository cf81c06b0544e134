"""Where to write a curve's name so that it touches no other curve or name."""

import numpy as np

from schedules.conversions import Array

# A label on a phone, in shares of the frame, like all coordinates here.
_WIDTH, _HEIGHT = 0.3, 0.075


def box(x: float, y: float, side: int) -> Array:
    """Points that cover a label which hangs up and right of (x, y) if `side` is 1, down and left if −1."""
    across, up = np.meshgrid(np.linspace(0, _WIDTH, 9), np.linspace(0, _HEIGHT, 3))
    return np.column_stack([x + side * across.ravel(), y + side * up.ravel()])


def place(curve: Array, taken: Array) -> tuple[float, float, int]:
    """The point of a falling curve, and its side, at which a label is farthest from the `taken` points."""

    def room(spot: tuple[float, float, int]) -> float:
        points = box(*spot)
        gaps = np.hypot(*((points[:, None] - taken) * [1.5, 1]).T)
        return float(gaps.min()) if ((points >= 0) & (points <= 1)).all() else -1.0

    return max(((x, y, side) for x, y in curve[::4].tolist() for side in (1, -1)), key=room)


def anchor(side: int) -> dict[str, str]:
    return {"align": "left", "baseline": "bottom"} if side > 0 else {"align": "right", "baseline": "top"}
