from tests.browser.widget import Widget
from tests.integrations.recipes import recipe, shell, write


def build(folder, heading):
    """A site with the recipe's page at its root and in a subfolder."""
    steps = recipe("sites.md", heading)
    lesson = f"Lesson\n======\n\n{steps['rst']}"
    deeper = lesson.replace("<widget.html", "<../widget.html")
    files = {
        "conf.py": f"html_favicon = 'icon.svg'\n{steps['python']}",
        "icon.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>',
        "index.rst": f"{lesson}\n.. toctree::\n\n   part/lesson\n",
        "part/lesson.rst": deeper,
    }
    write(folder, files)
    shell(steps["sh"], folder)
    if (frame := folder / "widget-embed.html").exists():
        write(
            folder,
            {f"part/{frame.name}": frame.read_text("utf-8").replace('"widget.html', '"../widget.html')},
        )
    shell("sphinx-build --quiet --fail-on-warning . _build", folder)
    return folder / "_build"


def follow_the_link(page, address, within):
    widget = Widget(page, address, within)
    widget.shows(alpha_bar="0.0784")
    page.get_by_role("link", name="quadratic at").click()
    widget.shows(alpha_bar="0.64")
    assert page.url == address


def test_the_element_on_a_host_and_from_the_disk(page, publish, tmp_path):
    site = build(tmp_path, "The element in Sphinx")
    for root in (publish(site), f"{site.as_uri()}/"):
        for name in ("index.html", "part/lesson.html"):
            follow_the_link(page, root + name, page.locator("noise-schedules"))
    page.screenshot(path=tmp_path / "screen.png")


def test_the_single_file(page, publish, tmp_path):
    root = publish(build(tmp_path, "The single file in Sphinx"))
    for name in ("index.html", "part/lesson.html"):
        follow_the_link(page, root + name, page.frame_locator("iframe"))
