import math

import numpy as np
import param
import pytest

import schedules
from schedules.app.state import State


def test_it_gives_the_derived_values():
    state = State()
    assert (state.alpha_bar, state.crossing) == pytest.approx((0.078391, 0.25873), abs=5e-6)
    assert state.regime == "faint"
    state.param.update(schedule="quadratic", t=0.6)
    assert (state.signal, state.noise, state.snr) == pytest.approx((0.8, 0.6, 16 / 9))
    assert State(schedule="quadratic", t=0.6).log_snr == pytest.approx(math.log(16 / 9))


def test_the_derived_values_can_be_watched_and_bound_but_not_set():
    state, heard = State(schedule="quadratic"), []
    state.param.watch(lambda event: heard.append(event.new), "snr")
    state.param.watch(lambda _: heard.append(state.alpha_bar), "t")
    doubled = param.bind(lambda alpha_bar: 2 * alpha_bar, state.param.alpha_bar)
    state.t = 0.6
    assert heard == pytest.approx([16 / 9, 0.64])
    assert doubled() == pytest.approx(1.28)
    with pytest.raises(TypeError):
        state.snr = 1


@pytest.mark.parametrize(
    ("schedule", "crossing", "spelling"),
    [
        ("flow:shift=4.0", 0.2, "flow:shift=4"),
        (schedules.get("quadratic"), 0.5**0.5, "quadratic"),
        (schedules.Schedule("mine", lambda t: 3 - 4 * t).shifted(2), 0.25, None),
        (schedules.Schedule("cosine", lambda t: 1 - 4 * t), 0.25, None),
        (schedules.Schedule("cosine:mine", lambda t: 1 - 4 * t), 0.25, None),
        (schedules.read(b"log_snr\n1\n0\n-1\n-2", "mine.csv"), 0.5, None),
        ((np.array([1.0, 0, -1, -2]), "log-snr"), 0.5, None),
    ],
)
def test_it_takes_any_kind_of_schedule(schedule, crossing, spelling):
    state = State()
    state.schedule = schedule
    assert state.crossing == pytest.approx(crossing)
    assert state.spelling == spelling
    assert State().crossing == pytest.approx(0.25873, abs=5e-6)


@pytest.mark.parametrize(
    ("field", "value"),
    [("t", 1.001), ("t", math.nan), ("t", "0.5"), ("schedule", "README.md"), ("schedule", 3), ("steps", 0)],
)
def test_it_refuses_what_cannot_be_shown(field, value):
    state = State()
    with pytest.raises(ValueError, match=r"\w+"):
        setattr(state, field, value)
    assert getattr(state, field) == State.param[field].default
    assert state.current.name == "linear"
