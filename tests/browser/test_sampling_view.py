import json

import pytest
from playwright.sync_api import expect

from tests.browser.widget import value_of


def test_the_sampler_and_the_schedule_change_the_scores(visit_server):
    widget = visit_server("view=sampling&part=steps&steps=5&lang=en")
    widget.shows(calls="5")
    assert widget.number("stray") == pytest.approx(71, abs=2)
    assert widget.number("error") == pytest.approx(0.37, rel=0.1)
    assert len(widget.layer("samples", "strays")["x"]) == pytest.approx(0.71 * 200, abs=10)
    assert sorted(widget.labels("strays")) == ["cosine", "linear"]
    widget("[data-field=sampler]").select_option("ddpm")
    widget.shows(error="—")
    assert widget.number("stray") == pytest.approx(76, abs=2)
    widget.choose("cosine")
    assert widget.number("stray") == pytest.approx(28, abs=2)
    assert widget.layer("strays", "marker")["y"] == [widget.number("stray")]
    widget("[type=range]").press("End")
    widget.shows(calls="1000")


def test_any_step_count_is_run(visit_server):
    widget = visit_server("view=sampling&steps=7&lang=en")
    widget.shows(calls="7")
    assert 38 < widget.number("stray") < 71  # those of 8 steps and of 5
    assert widget.layer("nodes", "nodes")["x"] == pytest.approx([i / 7 for i in range(7, 0, -1)], abs=0.001)
    for steps in ("1", "999"):
        widget("[type=number]").first.fill(steps)
        widget("[type=number]").first.press("Enter")
        widget.shows(calls=steps)


def test_nodes_outside_the_trained_range_are_counted_and_crossed(visit_server):
    widget = visit_server("view=sampling&part=grid&schedule=stable-diffusion&lang=en")
    widget.shows(untrained="0")
    widget("[data-field=grid]").select_option("log-snr")
    widget.shows(untrained="8")
    assert [len(widget.layer("nodes", layer)["x"]) for layer in ("nodes", "outside")] == [12, 8]
    expect(widget(".note")).to_contain_text("8 of 20")
    widget.choose("edm")
    widget.shows(untrained="—")


def test_second_order_shows_without_a_choice_of_grid(visit_server):
    widget = visit_server("view=sampling&part=order&lang=en")
    assert widget.number("gain_even") == pytest.approx(0.047 / 0.012, rel=0.1)
    assert widget.layer("error", "marker")["y"][2:4] == pytest.approx([0.047, 0.012], rel=0.1)
    assert {"DDIM", "DPM++", "every k-th", "even in λ", "Karras"} == set(widget.labels("error"))


def test_the_kernels_words_match_its_curve_as_the_marked_step_shrinks(visit_server):
    widget = visit_server("view=sampling&part=kernel&schedule=cosine&steps=10&lang=en")
    mismatches = []
    for steps, words in ((10, "2 modes"), (15, "one mode"), (20, "one mode"), (28, "one mode")):
        expect(widget(".note b")).to_contain_text(words)
        start, end = widget.layer("step", "ends")["x"]
        assert start - end == pytest.approx(1 / steps, abs=0.005)
        mismatches.append(value_of(widget.readout("mismatch").inner_text()))
        widget("[type=range]").press("ArrowRight")
    assert mismatches == sorted(set(mismatches), reverse=True)


def test_a_config_opens_on_its_own_grid(visit_server):
    widget = visit_server("view=inspect&lang=en")
    config = {"_class_name": "EulerDiscreteScheduler", "use_karras_sigmas": True}
    widget.upload("karras.json", json.dumps(config).encode())
    expect(widget("select[data-field=schedule]").first).to_contain_text("karras.json")
    widget.open_tab("sampling")
    grid = widget("[data-field=grid]").first
    expect(grid.locator(":checked")).to_have_text("the file's own")
    nodes = widget.layer("nodes", "nodes")["x"]
    grid.select_option("stride")
    assert nodes[-1] == 0.001  # Karras ends on the first training step
    assert widget.layer("nodes", "nodes")["x"][-1] == 0.05
