import json
import re

import pytest
from playwright.sync_api import expect

import schedules
from schedules.app import file_host
from schedules.app.state import State

DDIM = {
    "_class_name": "DDIMScheduler",
    "beta_schedule": "scaled_linear",
    "beta_start": 0.00085,
    "beta_end": 0.012,
    "steps_offset": 1,
}


def upload(widget, name, content):
    data = content if isinstance(content, bytes) else json.dumps(content).encode()
    widget("[type=file]").set_input_files({"name": name, "mimeType": "application/json", "buffer": data})


def test_a_config_shows_in_every_view_and_to_no_one_else(visit_server):
    widget, name = visit_server("view=inspect&lang=en"), "<img src=x onerror=a()>.json"
    upload(widget, name, DDIM)
    widget.shows(last="4.68e-3", calls="20")
    expect(widget(".findings b")).to_contain_text(name)
    expect(widget(".findings li")).to_contain_text(["Lin et al.", "951"])
    for view in ("budget", "sampling", "resolution", "learned", "snr"):
        widget.open_tab(view)
        expect(widget("select[data-field=schedule]")).to_have_value("file")
    widget.shows(crossing="0.355")

    other = visit_server("view=inspect&schedule=file")
    other.shows(last="4.04e-5")
    expect(other.page.get_by_role("status")).to_contain_text("schedule")


def test_a_bad_file_leaves_the_last_good_one(visit_server):
    widget = visit_server("view=inspect")
    upload(widget, "a.json", DDIM)
    widget.shows(last="4.68e-3")
    upload(widget, "b.json", {"_class_name": "HeunDiscreteScheduler"})
    expect(widget(".problem")).to_have_text(re.compile("HeunDiscreteScheduler.*[а-я]"))
    upload(widget, "c.json", b" " * 17_000_000)
    expect(widget(".problem")).to_contain_text("больше 5 МБ")
    widget.shows(last="4.68e-3")
    upload(widget, "a.json", DDIM | {"rescale_betas_zero_snr": True})
    widget.shows(last="0")
    expect(widget(".problem")).to_be_empty()


def test_pasted_numbers_ask_for_their_kind(visit_server):
    widget = visit_server("view=inspect&lang=en")
    widget("summary").click()
    widget("textarea").fill("tensor([10.0000, 2.0000, 0.5000, 0.0000])")
    widget("[name=show]").click()
    expect(widget(".problem")).to_contain_text("sigmas")
    widget("[name=kind]").select_option("sigmas")
    widget.shows(calls="3", first="4", last="0.01")
    expect(widget("[type=number][data-field=steps]")).to_be_hidden()


def test_parameters_and_any_step_count_reach_the_link(visit_server, widget_at, new_page):
    widget = visit_server("view=inspect&schedule=flow")
    widget("[name=shift]").fill("9")
    widget("[type=number][data-field=steps]").fill("37")
    widget("[type=number][data-field=steps]").press("Enter")
    widget.shows(crossing="0.1", calls="37")  # 1 / (1 + shift)
    expect(widget.page).to_have_url(re.compile("steps=37"))
    widget_at(new_page(), widget.page.url).shows(crossing="0.1", calls="37")


def test_a_parameter_out_of_range_falls_back(visit_server):
    widget = visit_server("view=inspect&schedule=flow:shift=999&steps=8")
    widget.shows(crossing="0.259", calls="8")
    expect(widget.page.get_by_role("status")).to_contain_text("schedule")


def test_the_table_downloads_and_reads_back(visit):
    widget = visit("view=inspect")
    with widget.page.expect_download() as download:
        widget("[data-download=training]").click()
    assert schedules.load(download.value.path()).schedule.alpha_bar(0.5) == pytest.approx(0.078391, abs=1e-6)


def test_a_file_keeps_its_own_step_count_and_snaps_any_other(page, widget_at, tmp_path):
    path = tmp_path / "odd.html"
    path.write_text(file_host.page(["inspect", "sampling"], State(steps=37)), "utf-8")
    widget = widget_at(page, path.as_uri())
    widget.shows(calls="37")
    widget.open_tab("sampling")
    widget.shows(calls="28")
    widget = widget_at(page, f"{path.as_uri()}?steps=90")
    widget.shows(calls="100")
    expect(widget("[type=number][data-field=steps]")).to_have_value("100")


def test_a_flow_config_offers_what_its_pipeline_decides(visit_server):
    widget = visit_server("view=inspect&lang=en&steps=2")
    upload(
        widget, "flux.json", {"_class_name": "FlowMatchEulerDiscreteScheduler", "use_dynamic_shifting": True}
    )
    expect(widget(".findings")).to_contain_text("4096 tokens")
    expect(widget(".findings")).to_contain_text("scheduler's own grid")
    expect(widget("[name=kind]")).to_be_hidden()
    widget("[name=flow_grid]").select_option("even")
    widget("[name=tokens]").fill("256")
    widget("[name=tokens]").press("Enter")
    widget.shows(first="0.368")  # the call at σ = ½, shifted by e^0.5, has SNR 1/e
    expect(widget(".findings")).not_to_contain_text("scheduler's own grid")
    widget("[type=number][data-field=steps]").fill("1")
    widget("[type=number][data-field=steps]").press("Enter")
    widget.shows(calls="1")
