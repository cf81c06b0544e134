import re
import time

import panel as pn
import pytest
from playwright.sync_api import expect

import schedules
from schedules.app.explorer import Explorer


@pytest.fixture
def live(new_page, widget_at):
    """Opens a session of a server in this process, and gives its page and its `State`."""
    states = []

    def session():
        explorer = Explorer()
        states.append(explorer.state)
        return explorer

    thread = pn.serve(session, port=0, address="127.0.0.1", threaded=True, show=False, verbose=False)
    until(lambda: thread.server_id in pn.state._servers)
    port = pn.state._servers[thread.server_id][0].port
    yield lambda: (widget_at(new_page(), f"http://127.0.0.1:{port}/"), states[-1])
    thread.stop()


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
    assert float(widget.readout("snr").inner_text()) == pytest.approx(state.snr, abs=5e-4)
    state.load(schedules.read(b"betas\n0.5\n0.5", "mine.csv"))
    state.t = 1
    widget.shows(alpha_bar="0.25")
    other.shows(alpha_bar="0.0784")
    assert (other_state.schedule, other_state.t) == ("linear", 0.5)


def test_values_out_of_range_from_the_page_are_refused_one_by_one(live):
    widget, state = live()
    widget.page.evaluate(
        """(set) => [...Bokeh.index.all_views()].find((view) => view.model_proxy)
                      .model_proxy.send_msg({ set, page: "test" })""",
        {"t": 7, "schedule": "pyproject.toml", "steps": 2.5, "side": None, "file": "x", "dataset": "spiral"},
    )
    until(lambda: state.dataset == "spiral")
    assert (state.t, state.schedule, state.steps, state.side, state.file) == (0.5, "linear", 20, 1024, None)
    expect(widget("[data-field=dataset]")).to_have_value("spiral")
    widget.shows(alpha_bar="0.0784")


def test_the_widget_outlives_its_server(start_server, page, widget_at):
    process = start_server()
    frames = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(str(frame))))
    widget = widget_at(page, f"{process.url}?lang=en")
    until(lambda: widget.frame() or all(key in "".join(frames) for key in ("moments/flow", "cloud/nested")))
    process.kill()
    process.wait()
    start_server(*process.args[:-1], process.url.split(":")[-1].strip("/"))
    widget.choose("quadratic")
    widget.slide("t", 0.6)
    widget.shows(alpha_bar="0.64")
    page.get_by_role("tab", name="Step budget").click()
    expect(page.get_by_role("status")).to_contain_text("Reload the page")
    expect(page).to_have_url(re.compile("view=budget"))
    page.reload()
    expect(widget("[type=radio][value=quadratic]")).to_be_checked()
    expect(widget('[data-share="linear:1"]')).to_have_text("74%")
