import math

import pytest

import schedules
from schedules.app import pieces
from schedules.app.state import State


def test_it_gives_the_derived_values():
    state = State()
    assert (state.alpha_bar, state.crossing) == pytest.approx((0.078391, 0.25873), abs=5e-6)
    assert state.regime == "faint"
    state.param.update(schedule="quadratic", t=0.6)
    assert (state.signal, state.noise, state.snr) == pytest.approx((0.8, 0.6, 16 / 9))


@pytest.mark.parametrize(
    ("field", "value"),
    [("t", 1.001), ("t", math.nan), ("t", "0.5"), ("schedule", "file"), ("schedule", 3), ("steps", 0)],
)
def test_it_refuses_what_cannot_be_shown(field, value):
    state = State()
    with pytest.raises(ValueError, match=r"must|only takes|Choose one of"):
        setattr(state, field, value)
    assert getattr(state, field) == State.param[field].default


def test_what_depends_on_a_visitor_is_not_kept_for_others():
    state = State()
    state.load(schedules.read(b"betas\n0.1\n0.2", "mine.csv"))
    for key in ("inspect/overview/file", "inspect/overview/flow:shift=2", "inspect/grid/linear/37"):
        assert pieces.piece(key, state).startswith("{")
        assert key not in pieces.ready
    with pytest.raises(ValueError, match="no schedule"):
        pieces.piece("inspect/overview/file", State())


@pytest.mark.parametrize(
    "key",
    [
        "os",
        "snr/markup",
        "snr/moments",
        "snr/moments/pyproject.toml",
        "snr/cloud/x",
        "inspect/grid/flow/9999",
    ],
)
def test_a_key_that_names_nothing_is_refused(key):
    with pytest.raises((ValueError, LookupError)):
        pieces.piece(key, State())
