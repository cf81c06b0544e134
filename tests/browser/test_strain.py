"""Seeded walks over the controls and links. WALK_MOVES makes them longer."""

import os
import random
import re
from urllib.parse import urlencode

from playwright.sync_api import expect

from schedules import NAMED, get
from schedules.app.state import FIELDS, State, usual_values
from schedules.app.views import VIEWS
from schedules.experiments.resolution import shift
from schedules.notation import brief, number

MOVES = int(os.environ.get("WALK_MOVES", "40"))


def any_value(dice, field):
    if field == "t":
        return dice.choice([0, 1, dice.randrange(101) / 100, dice.randrange(101) / 100])
    if field == "iteration":
        return dice.randrange(0, 301, 5)
    return dice.choice(usual_values(field) or [False, True])


def agree(widget, state):
    expected = {
        "snr": {
            "alpha_bar": number(state.alpha_bar, 4),
            **{name: number(getattr(state, name)) for name in ("signal", "noise", "snr", "crossing")},
        },
        "budget": {"last": "2.43e-9" if state.clipped else "3.75e-33"},
        "sampling": {"calls": str(state.steps)},
        "resolution": {"shift": number(shift(state.side), 2), "small": number(brief(state.snr))},
        "learned": {},
        "inspect": {"calls": str(state.steps), "crossing": number(state.crossing)},
    }
    widget.shows(**expected[state.view])
    if state.view == "snr":
        expect(widget("[data-regime]")).to_have_attribute("data-regime", state.regime)
    expect(widget("form")).not_to_contain_text(re.compile(r"NaN|undefined|null|Infinity|[{}]"))


def move(widget, field, value):
    control = widget(f"[data-field={field}]").first
    if field == "view":
        widget.open_tab(value)
    elif field == "lang":
        widget.page.locator("[data-field=lang]").select_option(value)
    elif field == "theme":
        widget.page.emulate_media(color_scheme=value)
    elif not control.count():
        return False
    elif field == "schedule":
        widget.choose(value)
    elif isinstance(value, bool):
        control.set_checked(value)
    elif isinstance(value, str):
        control.select_option(value)
    else:
        widget.slide(field, usual_values(field).index(value) if usual_values(field) else value)
    return True


def test_a_walk_over_the_controls(visit):
    dice, widget, state = random.Random(1), visit(), State()
    for _ in range(MOVES):
        field = dice.choice([*FIELDS, "view", "view", "schedule", "schedule", "t"])
        value = any_value(dice, field)
        if move(widget, field, value):
            setattr(state, field, value)
            agree(widget, state)


def test_a_walk_over_the_links(visit):
    dice = random.Random(2)
    for _ in range(MOVES // 10):
        chosen = {field: any_value(dice, field) for field in FIELDS}
        spoiled = dice.choice(FIELDS)
        widget = visit(urlencode(chosen | {spoiled: dice.choice(["", "NaN", "-1", "²", "__proto__"])}))
        del chosen[spoiled]
        agree(widget, State(**chosen))
        expect(widget.page.get_by_role("status")).to_contain_text(spoiled)
        widget.page.close()


def test_a_sweep_of_the_slider_shows_what_python_computes(visit_file):
    widget = visit_file()
    # Frames are run by hand, since real ones would take half a minute.
    sweep = """(slider) => {
      const readouts = [...slider.form.querySelectorAll("[data-readout]")].slice(0, 4);
      const real = requestAnimationFrame, queue = [], rows = [];
      requestAnimationFrame = (callback) => queue.push(callback);
      for (let i = 0; i <= 1000; i += i < 10 || i >= 990 ? 1 : 7) {
        slider.value = i / 1000;
        slider.dispatchEvent(new Event("input", { bubbles: true }));
        queue.splice(0)[0]?.();
        rows.push([i / 1000, readouts.map((each) => each.textContent)]);
      }
      requestAnimationFrame = real;
      return rows;
    }"""
    for name in NAMED:
        widget.choose(name)
        widget.frame()
        schedule = get(name)
        for t, shown in widget("[type=range]").evaluate(sweep):
            others = (schedule.signal, schedule.noise, schedule.snr)
            assert shown == [number(schedule.alpha_bar(t), 4), *(number(each(t)) for each in others)], (
                name,
                t,
            )


def test_switching_tabs_and_playing_leave_nothing_behind(visit_file):
    widget = visit_file()
    devtools = widget.page.context.new_cdp_session(widget.page)

    def heap_after_tours(count):
        for _ in range(count):
            for view in reversed(VIEWS):
                widget.open_tab(view)
            widget(".play").click()
            widget.page.wait_for_timeout(1000)
        devtools.send("HeapProfiler.collectGarbage")
        return devtools.send("Runtime.getHeapUsage")["usedSize"]

    warm = heap_after_tours(2)
    assert heap_after_tours(MOVES // 12) < 1.15 * warm
