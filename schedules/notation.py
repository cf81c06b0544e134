"""Numbers as the lesson writes them."""

import math

from .regimes import LEVELS


def number(value: float, decimals: int = 3) -> str:
    """Trailing zeros go, and a value under 0.01 takes three significant digits in scientific form.

    Digits are added where rounding would land on 1, 0.1 or 0.01 from below, and so in another regime.
    """
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if value < 0:
        return "−" + number(-value, decimals)
    size = float(f"{value:.13g}")
    scientific = 0 < size < 0.01 or size >= 1e6
    digits = 2 if scientific else decimals
    while True:
        text = f"{size:.{digits}{'e' if scientific else 'f'}}"
        if not any(size < level <= float(text) for level in LEVELS):
            break
        digits += 1
    mantissa, _, exponent = text.partition("e")
    return (mantissa.rstrip("0").rstrip(".") if digits else mantissa) + (
        f"e{int(exponent)}" if exponent else ""
    )


def brief(value: float) -> float:
    """Three significant digits of a large value, whose decimals would be false precision."""
    return float(f"{value:.3g}") if value > 10 else value


def percent(count: int, total: int) -> int:
    """A share in whole percent, with halves rounded up."""
    return (200 * count + total) // (2 * total)
