import pytest
from driving import chromium, serving, settle
from playwright.sync_api import expect

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="package")
def app():
    with serving() as (address, _):
        yield address


@pytest.fixture
def visit(browser):
    """Open a page. The test fails if it throws, shows a traceback, or asks anything of another server."""
    pages, faults = [], []

    def open_page(address, script="", **options):
        page = browser.new_context(**{"viewport": {"width": 1280, "height": 800}} | options).new_page()
        page.on("pageerror", lambda error: faults.append(error))
        local = ("/".join(address.split("/")[:3]) + "/", "data:", "blob:")
        page.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
        page.add_init_script(script or ";")
        page.goto(address)
        if address.startswith("http"):
            page.get_by_role("button").first.wait_for()
            settle(page)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        faults += page.get_by_test_id("stException").all_inner_texts()
        page.context.close()
    assert faults == []
