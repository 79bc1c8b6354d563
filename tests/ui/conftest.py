import re
import shutil

import pytest
from driving import chromium, new_page, serving, settle
from playwright.sync_api import expect

expect.set_options(timeout=60_000)
VIEWPORT = {"width": 1280, "height": 800}


@pytest.fixture(scope="package")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="package")
def shared_server(tmp_path_factory):
    home = tmp_path_factory.mktemp("shared") / "home"
    with serving(env={"GROUNDING_HOME": str(home)}) as (address, _):
        yield address, home


@pytest.fixture
def app(shared_server, monkeypatch):
    """The address of the shared server. It starts each test with no verdicts, and `Store()` is its store."""
    address, home = shared_server
    shutil.rmtree(home, ignore_errors=True)
    monkeypatch.setenv("GROUNDING_HOME", str(home))
    return address


@pytest.fixture(scope="package")
def spare_pages():
    """Emptied pages of earlier tests. With its scripts compiled, one loads the app in under half the time."""
    return []


@pytest.fixture
def visit(browser, spare_pages):
    """Open a page. The test fails if it throws, shows a traceback, or asks anything of another server."""
    opened, faults = [], []

    def open_page(address, viewport=VIEWPORT, **options):
        is_plain = address.startswith("http") and not options
        page = spare_pages.pop() if is_plain and spare_pages else new_page(browser, **options)
        page.set_viewport_size(viewport)
        local = ("/".join(address.split("/")[:3]) + "/", "data:", "blob:")
        listeners = {
            "pageerror": lambda error: faults.append(error),
            "request": lambda request: request.url.startswith(local) or faults.append(request.url),
        }
        for event, listener in listeners.items():
            page.on(event, listener)
        opened.append((page, listeners, is_plain))
        page.goto(address)
        if address.startswith("http"):
            page.locator("button").first.wait_for(state="attached")
            settle(page)
        return page

    yield open_page
    for page, listeners, is_plain in reversed(opened):
        faults += page.get_by_test_id("stException").all_inner_texts()
        for event, listener in listeners.items():
            page.remove_listener(event, listener)
        if is_plain and page.url.startswith("http") and page.context.pages == [page]:
            empty(page)
            spare_pages.append(page)
        else:
            page.context.close()
    assert faults == []


def empty(page):
    """Leave the app, and forget its storage, cookies and history."""
    blank = re.match("http://[^/]+", page.url)[0] + "/blank"  # of the same site, so that the page keeps its process
    page.mouse.up()
    page.mouse.move(0, 0)
    devtools = page.context.new_cdp_session(page)
    devtools.on("Fetch.requestPaused", lambda paused: devtools.send("Fetch.fulfillRequest", answer(paused)))
    devtools.send("Fetch.enable", {"patterns": [{"urlPattern": blank}]})  # Playwright's routes turn the cache off
    page.goto(blank)
    page.evaluate("localStorage.clear(), sessionStorage.clear()")
    page.context.clear_cookies()
    devtools.send("Page.resetNavigationHistory")
    devtools.detach()


def answer(paused):
    return {"requestId": paused["requestId"], "responseCode": 200, "body": ""}
