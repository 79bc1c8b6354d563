"""Starting the app and driving it in Chromium, for the page tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@contextmanager
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()


@contextmanager
def serving(*arguments, script=None, env=None, port=0):
    """The app (or `streamlit run script`) on a port, from an empty folder. Gives its address and process."""
    with socket.create_server(("127.0.0.1", port)) as probe:
        port = probe.getsockname()[1]
    command = (
        ["streamlit", "run", script, f"--server.port={port}"]
        if script
        else ["grounding", "app", "--no-browser", f"--port={port}"]
    )
    with (
        tempfile.TemporaryDirectory() as folder,
        tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log,
    ):
        environment = {"GROUNDING_HOME": folder, **os.environ, **(env or {})}
        process = subprocess.Popen(
            [sys.executable, "-m", *map(str, [*command, *arguments])],
            cwd=folder,
            env=environment,
            stdout=log,
            stderr=log,
        )
        try:
            deadline = time.monotonic() + 90
            while not _listens(port) and process.poll() is None and time.monotonic() < deadline:
                time.sleep(0.1)
            if _listens(port):
                yield f"http://127.0.0.1:{port}", process
        finally:
            process.kill()
            process.wait()
            log.seek(0)
            printed = log.read()
            print(printed)
        assert "Traceback" not in printed


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def settle(page):
    """Wait until the script has run and nothing on the page is left from the run before."""
    page.wait_for_timeout(350)
    page.wait_for_selector("[data-testid=stApp][data-test-script-state=notRunning]", timeout=300_000)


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
