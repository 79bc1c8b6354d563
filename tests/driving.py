"""Starting the app and driving it in Chromium, for the page tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
from commands import assert_clean, start_command
from playwright.sync_api import sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser")  # the first loads a page in half the time
SETTLING = Path(__file__).with_name("settling.js")


@contextmanager
def chromium():
    path = next(filter(None, map(shutil.which, PROGRAMS)), None)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()


def new_page(browser, **options):
    """A page on which `settle` works, in a browser profile of its own."""
    context = browser.new_context(**options)
    context.add_init_script(path=SETTLING)
    context.set_default_timeout(60_000)
    return context.new_page()


@contextmanager
def serving(*arguments, script=None, env=None, port=0, forked=True, before=None):
    """The app (or `streamlit run script`) on a port, from an empty folder. Gives its address and process.

    A forked one starts at once, but has imported this checkout's package already.
    """
    with socket.create_server(("127.0.0.1", port)) as probe:
        port = probe.getsockname()[1]
    command = ["run", script, f"--server.port={port}"] if script else ["app", "--no-browser", f"--port={port}"]
    command = list(map(str, [*command, *arguments]))
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as streams:
        environment, log = {"GROUNDING_HOME": folder, **os.environ, **(env or {})}, Path(streams, "log")
        if script or not forked:
            with log.open("ab") as file:
                program = [sys.executable, "-m", "streamlit" if script else "grounding"]
                process = subprocess.Popen([*program, *command], cwd=folder, env=environment, stdout=file, stderr=file)
            has_ended, wait = lambda: process.poll() is not None, process.wait
        else:
            process = start_command(command, [Path(streams, "empty"), log, log], environment, folder, before)
            has_ended, wait = lambda: not process.is_alive(), process.join
        try:
            deadline = time.monotonic() + 90
            while not _listens(port) and not has_ended() and time.monotonic() < deadline:
                time.sleep(0.02)
            if _listens(port):
                yield f"http://127.0.0.1:{port}", psutil.Process(process.pid)
        finally:
            process.kill()
            wait()
            print(printed := log.read_text("utf-8", "replace"))
        assert_clean(printed)


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def settle(page):
    """Wait until the app has answered all that the page has sent, and the page shows it."""
    page.evaluate("settled()")


def click(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()
    settle(page)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        settle(page)


def download(page, name, folder):
    """From the Download menu, which is opened unless it is open."""
    if not page.get_by_test_id("stPopoverBody").count():
        click(page, "Download")
    with page.expect_download() as started:
        page.get_by_role("button", name=name).click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    press(page, "Escape")
    return path


def upload(page, name, data):
    with page.expect_response(lambda response: response.request.method == "PUT"):
        page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})
    page.get_by_test_id("stFileChipName").wait_for()
    settle(page)


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).first.click()
    settle(page)


def choose_other(page, scorer):
    click(page, "Options")
    choose(page, "Other scorers", scorer)


def fill(page, label, text):
    field = page.get_by_role("textbox", name=label, exact=True)
    field.fill(text)
    field.blur()
    settle(page)


def slider(page, name="Threshold"):
    return page.get_by_role("slider", name=name)


def write_own(page, answer, *sources):
    """Paste an answer and its sources into Inspect, and go back to reading."""
    click(page, "Paste your own")
    for number, source in enumerate(sources, 1):
        if number > 1:
            page.get_by_role("button", name="Add a source").click()
        page.get_by_role("textbox", name=f"Source {number}", exact=True).fill(source)
    fill(page, "Answer", answer)
    for pane in ("answer", "sources"):
        page.get_by_role("button", name=f"Read the {pane}").click()


def statuses(page):
    return page.locator(".g-claim").evaluate_all("claims => claims.map(claim => claim.dataset.status)")


def along(locator, share):
    """The point that far across an element, at half its height."""
    box = locator.bounding_box()
    return box["x"] + share * box["width"], box["y"] + box["height"] / 2
