import pytest
from playwright.sync_api import expect


class Widget:
    """The view on screen, as a visitor and a course page see it."""

    def __init__(self, page, url):
        self.page = page
        page.goto(url)
        self.settle()

    def __call__(self, selector):
        return self.page.locator(f"section:not([hidden]) {selector}")

    def settle(self):
        expect(self("[data-readout]").first).not_to_be_empty()
        self.frame()

    def frame(self):
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def readout(self, name):
        return self(f"[data-readout={name}]")

    def shows(self, **readouts):
        for name, text in readouts.items():
            expect(self.readout(name)).to_have_text(text)

    def slide(self, field, value):
        self(f"[type=range][data-field={field}]").fill(f"{value:g}")

    def choose(self, schedule):
        button = self(f"[type=radio][value={schedule}]")
        if button.count():
            button.check()
        else:
            self("select[data-field=schedule]").select_option(schedule)

    def open_tab(self, view):
        self.page.locator(f"[role=tab][value={view}]").click()
        expect(self.page.locator(f"section#{view}")).to_be_visible()
        self.settle()

    def layer(self, plot, name):
        """What Bokeh has been given to draw."""
        self.frame()
        return self(f"[data-plot={plot}]").evaluate(
            """(box, name) => [...Bokeh.index].find((view) => view.el.parentNode === box)
                 .model.document.get_model_by_name(name).data""",
            name,
        )


@pytest.fixture
def widget_at():
    return Widget


@pytest.fixture(params=["served", "exported"])
def address(request):
    if request.param == "served":
        return request.getfixturevalue("server")
    return request.getfixturevalue("exported")("all").as_uri()


@pytest.fixture
def visit(new_page, address):
    """Opens the widget with a query, once in each host."""
    return lambda query="", **options: Widget(new_page(**options), f"{address}?{query}")


@pytest.fixture
def visit_file(new_page, exported):
    return lambda query="", **options: Widget(new_page(**options), f"{exported('all').as_uri()}?{query}")


@pytest.fixture
def visit_server(new_page, server):
    return lambda query="", **options: Widget(new_page(**options), f"{server}?{query}")
