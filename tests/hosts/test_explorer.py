"""The widget inside a Panel app, and its `State`."""

import time

import numpy as np
import panel as pn
import pytest
from playwright.sync_api import expect

import schedules
from schedules.app.explorer import Explorer
from tests.browser.widget import Widget, census

TWO_EXPLORERS = """
import panel as pn
from schedules.app.explorer import Explorer

first, second = Explorer(lang="en"), Explorer(schedule="cosine", t=0.2)
button = pn.widgets.Button(label="Go late", on_click=lambda _: setattr(first.state, "t", 0.9))
times = pn.bind("times {} {:.2f}".format, first.state.param.t, second.state.param.alpha_bar)
pn.Column(button, pn.pane.Str(times), first, second, sizing_mode="stretch_width").servable(title="Mine")
"""


@pytest.fixture
def serve(new_page):
    """Serves an app from this process, and opens a session of it."""
    threads = []

    def serve(app):
        threads.append(
            thread := pn.serve(app, port=0, address="127.0.0.1", threaded=True, show=False, verbose=False)
        )
        until(lambda: thread.server_id in pn.state._servers)
        page = new_page()
        page.sent, page.received = [], []
        page.on(
            "websocket",
            lambda socket: (
                socket.on("framesent", page.sent.append),
                socket.on("framereceived", page.received.append),
            ),
        )
        return Widget(page, f"http://127.0.0.1:{pn.state._servers[thread.server_id][0].port}/")

    yield serve
    for thread in threads:
        thread.stop()


@pytest.fixture
def live(serve):
    """Gives a page with an `Explorer`, and its `State`."""

    def live(**choices):
        made = []
        widget = serve(lambda: made.append(Explorer(**choices)) or made[-1])
        return widget, made[-1].state

    return live


def until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_state_is_synced_both_ways_and_not_shared(live):
    (widget, state), (other, other_state) = live(), live()
    state.param.update(schedule="quadratic", t=0.6)
    widget.shows(alpha_bar="0.64", noise="0.6")
    widget.choose("cosine")
    for _ in range(30):
        widget.page.get_by_role("slider").press("ArrowRight")
    until(lambda: (state.schedule, state.t) == ("cosine", 0.63))
    expect(widget.page.get_by_role("slider")).to_have_value("0.63")
    assert widget.number("snr") == pytest.approx(state.snr, abs=5e-4)
    other.shows(alpha_bar="0.0784")
    assert (other_state.schedule, other_state.t) == ("linear", 0.5)


def test_any_kind_of_schedule_shows_and_stays_in_the_menu(live):
    mine = schedules.Schedule("mine", lambda t: 10 - 20 * t)
    widget, state = live(schedule=np.array([0.5, 0.5]), kind="betas", t=1, lang="en")
    widget.shows(alpha_bar="0.25")
    state.schedule = mine
    widget.shows(log_snr="−10", crossing="0.5")
    state.schedule = mine.shifted(4)
    widget.shows(log_snr="−14", crossing="0.3")
    for view in ("budget", "sampling", "snr"):
        widget.open_tab(view)
    widget.choose("cosine")
    widget("select[data-field=schedule]").select_option(label="mine")
    widget.shows(crossing="0.5")
    until(lambda: state.current is mine)


def test_a_file_opened_in_the_page_reaches_the_state(live):
    widget, state = live(view="inspect")
    widget.upload("mine.csv", b"betas\n0.5\n0.5")
    until(lambda: widget.frame() or state.current.name == "mine.csv")
    assert state.alpha_bar == pytest.approx(0.5)


def test_a_playing_page_gets_no_echo(live):
    widget, state = live(t=0)
    until(lambda: widget.frame() or any("nested" in str(frame) for frame in widget.page.received))
    widget.page.received.clear()
    widget(".play").click()
    until(lambda: widget.frame() or state.t > 0.1)
    assert not [frame for frame in widget.page.received if "changes" in str(frame) or "latest" in str(frame)]


def test_a_page_that_opens_later_gets_the_present_state(serve):
    explorer = Explorer()
    first = serve(lambda: explorer)
    first.slide("t", 0.25)
    until(lambda: explorer.state.t == 0.25)
    second = serve(lambda: explorer)
    expect(second("[type=range]")).to_have_value("0.25")
    second.choose("quadratic")
    first.shows(alpha_bar="0.9375")


def test_values_out_of_range_from_the_page_are_refused_one_by_one(live):
    widget, state = live()
    widget.page.evaluate(
        """(changes) => [...Bokeh.index.all_views()].find((view) => view.model_proxy)
                          .model_proxy.send_msg({ changes, page: "test" })""",
        {"t": 7, "schedule": "pyproject.toml", "steps": 2.5, "side": None, "snr": 3, "dataset": "spiral"},
    )
    until(lambda: state.dataset == "spiral")
    assert (state.t, state.schedule, state.steps, state.side) == (0.5, "linear", 20, 1024)
    widget.shows(alpha_bar="0.0784")


def test_replacing_an_explorer_leaves_nothing_behind(serve):
    def app():
        def replace(_):
            button.count += 1
            column[1] = Explorer(t=button.count / 100)

        button = pn.widgets.Button(label="Replace", on_click=replace)
        button.count = 0
        column = pn.Column(button, Explorer(), sizing_mode="stretch_width")
        return column

    widget = serve(app)

    def after(counts):
        for count in counts:
            widget.page.get_by_role("button", name="Replace").click()
            expect(widget("[type=range]")).to_have_value(f"{count / 100:g}")
            widget.settle()
        return census(widget.page)

    # The engine's own caches may hold on to a widget or two, but not to one for each of twelve.
    before, later = after([1]), after(range(2, 14))
    assert later["documents"] == before["documents"]
    assert later["nodes"] < 2.5 * before["nodes"]
    assert later["listeners"] < 2.5 * before["listeners"]


def test_two_explorers_in_another_app_sync_with_python_and_not_with_each_other(panel_serve, page, tmp_path):
    app = tmp_path / "mine.py"
    app.write_text(TWO_EXPLORERS)
    url = panel_serve(app).url
    page.goto(url)
    first, second = (page.locator(".ns").nth(index) for index in range(2))
    page.get_by_role("button", name="Go late").click()
    expect(first.get_by_role("slider")).to_have_value("0.9")
    second.get_by_role("slider").press("Home")
    expect(page.get_by_text("times 0.9 1.00")).to_have_text("times 0.9 1.00")
    expect(first.locator("[type=radio][value=linear]")).to_be_checked()
    first.locator("[role=tab][value=budget]").click()
    expect(first.locator("#budget [data-share='linear:0.1']")).not_to_be_empty()
    expect(second.locator("[role=tab][value=snr]")).to_have_attribute("aria-selected", "true")
    assert (page.url, page.title()) == (url, "Mine")
