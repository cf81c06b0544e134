import re
import shutil
from pathlib import Path
from urllib.parse import parse_qsl

from playwright.sync_api import expect

from schedules.app.views import VIEWS
from tests.browser.widget import Widget

EXAMPLES = Path(__file__).parents[2] / "examples"
PAGES = ("course.html", "index.html")


def test_both_languages_show_every_part_with_the_same_links():
    english, russian = (
        re.findall(r'<noise-schedules [^>]+|href="\?[^>]+', (EXAMPLES / name).read_text("utf-8"))
        for name in PAGES
    )
    assert english == russian
    for view in VIEWS.values():
        for part in view.parts:
            assert f'view="{view.name}"' + f' part="{part}"' * (len(view.parts) > 1) in " ".join(english)


def test_from_the_disk_each_link_sets_its_widget(page, bundle, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("widgets"))
    (tmp_path / "widgets").symlink_to(bundle)
    page.emulate_media(reduced_motion="reduce")
    page.goto((tmp_path / "index.html").as_uri())
    for link in page.locator("a[target]").all():
        element = page.locator(f"noise-schedules#{link.get_attribute('target')}")
        link.dispatch_event("click")
        Widget(page, within=element)
        expect(element.locator(".notice")).to_be_empty()
        expect(element.locator(".waiting")).to_be_hidden()
        state = element.evaluate(
            "(it) => Object.fromEntries(Object.entries(it.state).map(([k, v]) => [k, `${v}`]))"
        )
        assert dict(parse_qsl(link.get_attribute("href")[1:])).items() <= state.items()
    assert page.url.endswith("index.html")
