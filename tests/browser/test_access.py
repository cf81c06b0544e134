import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from schedules.app.views import VIEWS

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
OVERFLOWING = """(root) => [root, ...root.querySelectorAll("dd, .pills, .slider, table, .note")]
  .filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.outerHTML.slice(0, 80))"""


def violations(page):
    return [(each["id"], each["nodes"][0]["html"]) for each in Axe().run(page).response["violations"]]


@pytest.mark.parametrize(
    ("query", "options"),
    [("lang=ru&theme=light&schedule=cosine&t=1", PHONE), ("lang=en&theme=dark&schedule=edm", {})],
)
def test_every_view_passes_axe_and_fits(visit, query, options):
    widget = visit(query, **options)
    for view in VIEWS:
        widget.open_tab(view)
        assert violations(widget.page) == [], view
        assert widget.page.locator(".ns").evaluate(OVERFLOWING) == [], view


@pytest.mark.parametrize("view", VIEWS)
def test_each_view_embeds_alone(page, widget_at, server, view):
    widget_at(page, f"{server}embed/{view}")
    expect(page.get_by_role("tab")).to_have_count(0)
    assert violations(page) == []


def test_a_finger_scrolls_over_the_chart_and_drags_along_it(visit_file):
    widget = visit_file(**PHONE)
    chart = widget("[data-plot=snr]")
    touch = widget.page.context.new_cdp_session(widget.page)

    def swipe(right, up):
        box = chart.bounding_box()
        for kind, share in [("touchStart", 0), *(("touchMove", i / 8) for i in range(1, 9))]:
            point = {"x": box["x"] + 90 + share * right, "y": box["y"] + 60 - share * up}
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
            widget.frame()
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    widget.page.evaluate("scrollTo(0, 100)")
    swipe(220, 0)
    assert float(widget("[type=range]").input_value()) > 0.85
    widget.slide("t", 0.5)
    widget.page.evaluate("scrollTo(0, 100)")
    swipe(2, 120)
    assert widget.page.evaluate("scrollY") > 150
    widget.shows(alpha_bar="0.0784")


def test_on_a_phone_the_slider_stays_in_sight_of_its_plots(visit):
    widget = visit("view=sampling", **PHONE)
    widget("[data-plot=kernel]").scroll_into_view_if_needed()
    expect(widget("[type=range]")).to_be_in_viewport()


def test_the_tab_key_stops_at_controls_only(page, widget_at, exported):
    widget_at(page, exported("snr").as_uri())
    stops = []
    for _ in range(5):
        page.keyboard.press("Tab")
        stops.append(page.evaluate("document.activeElement.type"))
    assert stops == ["radio", "select-one", "select-one", "button", "range"]
