import pytest
from playwright.sync_api import expect

from tests.browser.widget import Widget
from tests.hosting import eventually
from tests.integrations.recipes import recipe, shell, write

CONFIG = """
site_name: Course
site_url: {url}
theme:
  name: material
  font: false
  features: [navigation.instant]
  palette:
    - {{scheme: default, toggle: {{icon: material/brightness-7, name: To dark}}}}
    - {{scheme: slate, toggle: {{icon: material/brightness-4, name: To light}}}}
nav: [Start: index.md, Lesson: {lesson}]
"""


@pytest.mark.parametrize(
    ("heading", "lesson"),
    [("The element in MkDocs", "part/lesson.md"), ("The single file in MkDocs", "lesson/index.md")],
)
def test_material_with_instant_navigation(new_page, publish, tmp_path, heading, lesson):
    steps, url = recipe("sites.md", heading), publish(tmp_path / "site")
    files = {
        "mkdocs.yml": CONFIG.format(url=url, lesson=lesson) + steps.get("yaml", ""),
        "docs/index.md": "# Start",
        f"docs/{lesson}": f"# Lesson\n\n{steps['markdown']}\n",
    }
    write(tmp_path, files)
    shell(f"{steps['sh']}\nmkdocs build --strict --quiet", tmp_path)
    is_framed = "yaml" not in steps

    page = new_page(viewport={"width": 1400, "height": 1000})
    with page.expect_response("**/sitemap.xml") as sitemap:  # instant navigation waits for it
        page.goto(url)
    sitemap.value.finished()
    page.evaluate("window.isTheSamePage = true")
    menu = page.locator(".md-nav--primary")
    for _ in range(2):
        menu.get_by_role("link", name="Lesson").click()
        holder = page.locator("article :is(iframe, noise-schedules)")
        widget = Widget(page, within=holder.content_frame if is_framed else holder)
        widget.shows(alpha_bar="0.0784")
        address = page.url
        page.get_by_role("link", name="quadratic at").click()
        widget.shows(alpha_bar="0.64")
        for theme in ("dark", "light"):
            page.get_by_title(f"To {theme}").click()
            expect(widget.root).to_have_css("color-scheme", theme)
        eventually(lambda: abs(holder.bounding_box()["height"] - widget.root.bounding_box()["height"]) <= 1)  # noqa: B023
        assert page.url == address
        page.screenshot(path=tmp_path / "screen.png")
        menu.get_by_role("link", name="Start").click()
        expect(holder).to_have_count(0)
    assert page.evaluate("window.isTheSamePage")
