import pytest

from tests.browser.widget import Widget


@pytest.fixture(params=["served", "exported"])
def address(request):
    """The page with all views, once in each host."""
    if request.param == "served":
        return request.getfixturevalue("server")
    return request.getfixturevalue("exported")("all").as_uri()


@pytest.fixture
def visit(new_page, address):
    return lambda query="", **options: Widget(new_page(**options), f"{address}?{query}")


@pytest.fixture
def visit_file(new_page, exported):
    """Opens the file that holds this one view."""
    return lambda view, query="", **options: Widget(new_page(**options), f"{exported(view).as_uri()}?{query}")


@pytest.fixture
def visit_server(new_page, server):
    return lambda query="", **options: Widget(new_page(**options), f"{server}?{query}")
