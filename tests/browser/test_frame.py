"""What all views share: the address, notices, language, theme, tabs, the menu and saved figures."""

import re
from xml.etree import ElementTree

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.widget import Widget, census


def test_the_address_holds_the_state_without_filling_the_history(visit, new_page):
    widget = visit("utm=kept")
    entries = widget.page.evaluate("history.length")
    widget.choose("cosine")
    widget.slide("t", 0.9)
    expect(widget.page).to_have_url(re.compile(r"\?utm=kept&schedule=cosine&t=0\.9$"))
    assert widget.page.evaluate("history.length") == entries
    Widget(new_page(), widget.page.url).shows(alpha_bar="0.0241")


def test_a_link_of_the_first_version_opens_whole(visit):
    widget = visit(
        "view=sampling&schedule=zero-snr&t=0.25&dataset=nested&steps=28&grid=karras&side=256&shifted=true"
        "&clipped=false&iteration=45&lang=en&theme=dark"
    )
    widget.shows(calls="28")
    expect(widget("[data-field=grid]").first).to_have_value("karras")
    expect(widget.page.get_by_role("status")).to_be_empty()


def test_a_bad_parameter_falls_back_alone_with_its_reason_until_its_cause_goes(visit):
    widget = visit("schedule=<img src=x>&t=0,25&theme=sepia&lang=EN&steps=1e9")
    widget.shows(alpha_bar="0.5231")
    notice = widget.page.get_by_role("status")
    for reason in ("schedule=<img src=x>", "one of: light, dark", "whole number from 1 to 1000"):
        expect(notice).to_contain_text(reason)
    widget.page.locator("[data-field=lang]").select_option("ru")
    expect(notice).to_contain_text("целое число от 1 до 1000")
    widget.choose("cosine")
    expect(notice).not_to_contain_text("schedule=")
    expect(notice).to_contain_text("theme=sepia")


def test_a_parameter_out_of_range_gives_way_with_pythons_reason(visit_server):
    widget = visit_server("schedule=flow:shift=1e9&lang=en")
    widget.shows(crossing="0.259")
    expect(widget.page.get_by_role("status")).to_contain_text("shift must be a number from")


@pytest.mark.parametrize("typed", ["0", "2000", "28.5"])
def test_a_typed_step_count_that_does_not_fit_is_explained_beside_it(visit_server, typed):
    widget = visit_server("view=inspect&lang=en")
    field = widget("[type=number][data-field=steps]").first
    field.fill(typed)
    field.press("Enter")
    expect(widget(".slider .problem")).to_contain_text(f"“{typed}” will not do for “steps”")
    field.fill("37")
    field.press("Enter")
    widget.shows(calls="37")
    expect(widget(".slider .problem")).to_have_count(0)


def test_a_file_says_when_it_shows_another_step_count(new_page, exported):
    widget = Widget(new_page(), f"{exported('all').as_uri()}?view=sampling&steps=30&lang=en")
    widget.shows(calls="28")
    expect(widget.page.get_by_role("status")).to_contain_text("does not have 30, so it shows the nearest, 28")
    widget.open_tab("snr")
    expect(widget.page.get_by_role("status")).to_be_empty()


def test_a_tuned_schedule_stays_in_the_menu_and_carries_across_tabs(visit_server):
    widget = visit_server("schedule=flow:shift=9&dataset=spiral")
    widget.choose("cosine")
    widget.page.get_by_role("tab").first.press("ArrowRight")
    widget.settle()
    widget.choose("flow:shift=9")
    expect(widget('[data-share="flow:shift=9:1"]')).to_have_text("90%")
    expect(widget("[data-field=dataset]")).to_have_value("spiral")


def test_the_tabs_leave_the_browsers_own_keys_alone(visit_server):
    widget = visit_server()
    press = "(tab) => tab.dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowLeft', altKey: true, cancelable: true }))"  # noqa: E501
    assert widget.page.get_by_role("tab").first.evaluate(press)
    expect(widget.page.locator("#snr")).to_be_visible()


def test_language_and_theme_follow_the_browser_unless_pinned_and_leave_nothing_behind(visit):
    widget = visit(locale="en-GB", color_scheme="dark")
    expect(widget("[data-regime]")).to_contain_text("Noise dominates")
    expect(widget.page.locator("html")).to_have_attribute("lang", "en")
    assert widget.layer("snr", "marker")["colour"] == ["#7aa7ff"]

    def after(switches):
        for lang in ("en", "ru") * switches:
            widget.page.locator(".theme").click()
            widget.page.locator("[data-field=lang]").select_option(lang)
        return census(widget.page)

    before, later = after(1), after(10)
    assert later["nodes"] < 1.2 * before["nodes"]
    assert later["documents"] == before["documents"]
    widget.page.locator(".theme").click()
    expect(widget("[data-regime]")).to_contain_text("Шум преобладает")
    expect(widget.root).to_have_css("background-color", "rgb(255, 255, 255)")
    assert widget.layer("snr", "marker")["colour"] == ["#1f5fe8"]
    assert "линейное" in widget.labels("snr")


def test_parts_off_screen_follow_the_theme_and_the_page_keeps_its_height(visit_server):
    widget = visit_server("view=sampling&theme=light")
    heights = widget.root.evaluate("""async (root) => {
      const heights = [root.offsetHeight];
      root.querySelector(".theme").click();
      for (let frame = 0; frame < 4; frame++) {
        heights.push(root.offsetHeight);
        await new Promise(requestAnimationFrame);
      }
      return heights;
    }""")
    assert len(set(heights)) == 1
    expect(widget("[data-note=kernel] b")).to_be_visible()
    assert widget.layer("kernel", "true")["colour"] == ["#7aa7ff"]


@pytest.mark.parametrize("scrolled", [0, 500])
def test_only_what_is_off_screen_waits_for_a_new_schedule_and_nothing_jumps(visit_server, scrolled):
    widget = visit_server("view=inspect&schedule=cosine&lang=en", viewport={"width": 1280, "height": 700})
    widget.choose("linear")
    widget.page.evaluate("(y) => scrollTo(0, y)", scrolled)
    widget.page.wait_for_timeout(100)
    frames = widget.root.evaluate("""async (root) => {
      root.querySelector("#inspect [value=cosine]").click();
      const frames = [];
      for (let frame = 0; frame < 4; frame++) {
        await new Promise(requestAnimationFrame);
        const waiting = [...root.querySelectorAll("[style*=content-visibility]")];
        const boxes = waiting.map((box) => box.getBoundingClientRect());
        frames.push({
          seen: boxes.filter(({ top, bottom }) => top < innerHeight && bottom > 0).length,
          waiting: waiting.length,
          heading: root.querySelector("[data-part=emphasis] h2").getBoundingClientRect().top,
        });
      }
      return frames;
    }""")
    assert frames[0]["waiting"] > 0
    assert frames[-1]["waiting"] == 0
    assert {frame["seen"] for frame in frames} == {0}
    assert len({frame["heading"] for frame in frames}) == 1
    expect(widget("[data-emphasis='draws:1']")).to_have_text("50%")
    expect(widget(".runs tbody th")).to_have_text("cosine", use_inner_text=True)


def test_repainting_reads_no_style_from_the_page(visit_server):
    """Each reading would lay the page out in the middle of a frame."""
    widget = visit_server()
    widget.page.evaluate("""() => {
      const original = getComputedStyle;
      window.readings = [];
      window.getComputedStyle = (element) => (readings.push(element.className), original(element));
    }""")
    widget.slide("t", 0.2)
    widget.root.locator(".theme").dispatch_event("click")
    assert widget.layer("snr", "marker")["x"] == [0.2]
    assert [name for name in widget.page.evaluate("readings") if "bk-" in name] == []


def save(widget, figure, kind):
    widget(f"[data-figure={figure}] summary").click()
    with widget.page.expect_download() as download:
        widget(f"[data-figure={figure}] [data-save={kind}]").click()
    return download.value.path()


def test_a_figure_is_saved_as_vectors_and_as_a_sharp_picture_with_its_caption(visit):
    widget = visit("lang=en&t=0.25")
    chart, cloud = (ElementTree.parse(save(widget, name, "svg")) for name in ("snr", "data"))
    words = [each.text for each in chart.iterfind(".//{*}text")]
    assert {"signal/noise, log scale", "cosine", "10⁻⁵", "t", "linear · data: ring · time t: 0.25"} <= set(
        words
    )
    assert [each.get("fill") for each in chart.iterfind(".//{*}text") if each.text == "linear"] == ["#1f5fe8"]
    assert not chart.findall(".//{*}image")
    assert len(cloud.findall(".//{*}circle")) > 3900
    picture = Image.open(save(widget, "snr", "png")).convert("RGB")
    assert picture.width >= 2000
    assert (0x1F, 0x5F, 0xE8) in {colour for _, colour in picture.getcolors(1 << 24)}
    widget.open_tab("budget")
    table = ElementTree.parse(save(widget, "shares", "svg"))
    assert len(table.findall(".//{*}line")) == 4 * 4  # a rule under each cell
    assert {"74%", "326"} <= {each.text for each in table.iterfind(".//{*}text")}
