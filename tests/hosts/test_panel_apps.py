import sys
from pathlib import Path

from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
TWO_EXPLORERS = """
import panel as pn
from schedules.app.explorer import Explorer

first, second = Explorer(lang="en"), Explorer(schedule="cosine", t=0.2)
button = pn.widgets.Button(name="Go late", on_click=lambda _: setattr(first.state, "t", 0.9))
times = pn.bind("times {} {}".format, first.state.param.t, second.state.param.t)
pn.Column(button, pn.pane.Str(times), first, second, sizing_mode="stretch_width").servable(title="Mine")
"""


def panel_serve(start_server, app):
    # Panel logs its address to stderr, and the fixture reads stdout.
    code = "import sys; sys.stderr = sys.stdout; from panel.command import main; main()"
    return start_server(
        sys.executable, "-uc", code, "serve", app, "--address", "127.0.0.1", "--port", "0"
    ).url


def test_two_explorers_in_another_app_sync_with_python_and_not_with_each_other(start_server, page, tmp_path):
    app = tmp_path / "mine.py"
    app.write_text(TWO_EXPLORERS)
    url = panel_serve(start_server, app)
    page.goto(url)
    first, second = (page.locator(".ns").nth(index) for index in range(2))
    page.get_by_role("button", name="Go late").click()
    expect(first.get_by_role("slider")).to_have_value("0.9")
    second.get_by_role("slider").press("Home")
    expect(page.get_by_text("times 0.9 0")).to_have_text("times 0.9 0")
    expect(first.locator("[type=radio][value=linear]")).to_be_checked()
    first.locator("[role=tab][value=budget]").click()
    expect(first.locator("#budget [data-share='linear:0.1']")).not_to_be_empty()
    expect(second.locator("[role=tab][value=snr]")).to_have_attribute("aria-selected", "true")
    assert (page.url, page.title()) == (url, "Mine")


def test_panel_serve_app_shows_the_widget(start_server, page):
    page.goto(f"{panel_serve(start_server, ROOT / 'app')}?t=0.9")
    expect(page.get_by_role("slider")).to_have_value("0.9")
    expect(page.locator("[data-readout=snr]")).not_to_be_empty()
