import re
import sys

import pytest
from playwright.sync_api import expect

OPENING = {"alpha_bar": "0.0784", "signal": "0.28", "noise": "0.96", "snr": "0.085", "crossing": "0.259"}
# The least and the greatest distance from the centre of the pixels that the cloud has painted.
CLOUD = """(box) => {
  const view = [...Bokeh.index].find((each) => each.el.parentNode === box);
  const { canvas } = view.canvas_view.overlays;
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const radii = [];
  for (let p = 0; p < data.length / 4; p++) {
    const [x, y] = [p % canvas.width, Math.floor(p / canvas.width)].map((v) => v / devicePixelRatio);
    if (data[4 * p + 3]) radii.push(Math.hypot(view.frame.x_scale.invert(x), view.frame.y_scale.invert(y)));
  }
  return [Math.min(...radii), Math.max(...radii)];
}"""


def test_it_opens_as_the_lesson_does(visit):
    widget = visit()
    widget.shows(**OPENING)
    expect(widget("[data-regime=faint]")).to_contain_text("Шум преобладает")
    expect(widget("[data-regime]")).to_contain_text("в 12 раз.")
    expect(widget.page.get_by_role("radio")).to_have_count(3)
    expect(widget.page.get_by_role("slider", name="время t")).to_have_value("0.5")


def test_panel_serve_shows_it_too(start_server, page, widget_at):
    process = start_server(
        sys.executable, "-m", "panel", "serve", "app", "--port", "0", "--address", "127.0.0.1"
    )
    widget = widget_at(page, f"{process.url}?schedule=cosine&s=a?b&a=²")
    widget.shows(alpha_bar="0.4938")
    widget.open_tab("budget")


def test_both_ends(visit):
    widget = visit("t=0")
    widget.shows(alpha_bar="1", signal="1", noise="0", snr="∞")
    assert widget.layer("snr", "beyond")["text"] == ["выше шкалы: ∞"]
    widget.page.get_by_role("slider").press("ArrowRight")
    widget.shows(alpha_bar="0.9999", signal="0.9999")
    widget.page.get_by_role("slider").press("End")
    widget.shows(alpha_bar="4.04e-5", signal="6.35e-3", noise="0.99998", snr="4.04e-5")
    assert widget.layer("snr", "beyond")["text"] == []
    widget.choose("cosine")
    widget.shows(alpha_bar="2.43e-9")
    assert widget.layer("snr", "marker")["marker"] == ["inverted_triangle"]
    widget.choose("quadratic")
    widget.shows(alpha_bar="0", noise="1", snr="0", crossing="0.707")
    expect(widget("[data-regime=pure]")).to_contain_text("Сигнала не осталось")


@pytest.mark.parametrize("scale", [1, 2])
def test_the_painted_cloud_goes_from_a_ring_to_noise(visit_file, scale):
    widget = visit_file("t=0", device_scale_factor=scale)
    nearest, farthest = widget("[data-plot=data]").evaluate(CLOUD)
    assert 0.95 < nearest < 1.41 < farthest < 1.9  # radius √2, σ = 0.1
    widget.slide("t", 1)
    widget.frame()
    nearest, farthest = widget("[data-plot=data]").evaluate(CLOUD)
    assert nearest < 0.1 < 3 < farthest


def test_clicking_and_dragging_the_chart_sets_t_after_a_resize(visit_file):
    widget = visit_file("schedule=quadratic")
    widget.page.set_viewport_size({"width": 800, "height": 700})
    widget.page.wait_for_timeout(200)
    box, mouse = widget("[data-plot=snr]").bounding_box(), widget.page.mouse
    left, width = box["x"] + 40, box["width"] - 48
    mouse.move(left + width / 4, box["y"] + 90)
    mouse.down()
    widget.frame()
    assert float(widget("[type=range]").input_value()) == pytest.approx(0.25, abs=0.004)
    mouse.move(left + 2 * width, box["y"] + 90)
    mouse.up()
    widget.shows(alpha_bar="0")


def test_play_runs_pauses_and_stops_at_the_end(visit_file):
    widget = visit_file("t=0.1")
    button, slider = widget(".play"), widget("[type=range]")
    button.click()
    expect(slider).not_to_have_value("0.1")
    button.click()
    widget.frame()
    paused = slider.input_value()
    widget.page.wait_for_timeout(150)
    assert slider.input_value() == paused
    widget.slide("t", 0.98)
    button.click()
    expect(slider).to_have_value("1")
    expect(button).to_have_attribute("aria-pressed", "false")


def test_with_reduced_motion_play_moves_in_tenths(visit_file):
    widget = visit_file("t=0", reduced_motion="reduce")
    widget(".play").click()
    expect(widget("[type=range]")).not_to_have_value("0")
    assert re.fullmatch(r"0\.\d|1", widget("[type=range]").input_value())


def test_the_address_holds_the_state_without_filling_the_history(visit, widget_at, new_page):
    widget = visit("utm=kept")
    entries = widget.page.evaluate("history.length")
    widget.choose("cosine")
    widget.slide("t", 0.9)
    expect(widget.page).to_have_url(re.compile(r"\?utm=kept&schedule=cosine&t=0\.9$"))
    assert widget.page.evaluate("history.length") == entries
    widget_at(new_page(), widget.page.url).shows(alpha_bar="0.0241")


def test_a_bad_parameter_falls_back_alone(visit):
    widget = visit("schedule=<img src=x>&t=0,25&theme=sepia&lang=EN&steps=1e9")
    widget.shows(alpha_bar="0.5231")
    expect(widget.page.get_by_role("status")).to_contain_text("could not be used: schedule, theme, steps")


def test_language_and_theme_follow_the_browser_unless_pinned(visit):
    widget = visit(locale="en-GB", color_scheme="dark")
    expect(widget("[data-regime]")).to_contain_text("Noise dominates")
    expect(widget.page.locator("html")).to_have_attribute("lang", "en")
    assert widget.layer("snr", "marker")["colour"] == ["#7aa7ff"]
    widget.page.get_by_role("button", name="dark theme").click()
    widget.page.get_by_role("combobox", name="language").select_option("ru")
    expect(widget("[data-regime]")).to_contain_text("Шум преобладает")
    expect(widget.page.locator(".ns")).to_have_css("background-color", "rgb(255, 255, 255)")
    assert widget.layer("snr", "marker")["colour"] == ["#1f5fe8"]
