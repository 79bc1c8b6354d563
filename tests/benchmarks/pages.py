"""From a key press or a drag to the redrawn page, beside a trivial Streamlit page with the same settings."""

import shutil
import statistics
import tempfile
from functools import partial
from pathlib import Path

import psutil

from tests.benchmarks import timed
from tests.benchmarks.streaming import write_answers
from tests.driving import along, chromium, click, new_page, serving, settle, slider, write_own

TRIVIAL = "import streamlit as st\nst.text(st.slider('Threshold', 0.0, 1.0, 0.5, 0.01))\n"
PAUSE = 120  # milliseconds that the editor waits after a keystroke
# Resolves, with the time since the event, once the frame in which all the elements have changed has been drawn.
WATCH = """(elements, type) => {
  const before = elements.map((element) => element.innerHTML);
  let began;
  addEventListener(type, () => (began = performance.now()), { once: true, capture: true });
  window.redrawn = new Promise((done, fail) => {
    setTimeout(() => fail(new Error("the page did not change")), 20000);
    const drawn = new MessageChannel();
    drawn.port1.onmessage = () => done(performance.now() - began);
    const hasChanged = () => began && elements.every((element, i) => element.innerHTML !== before[i]);
    const look = () => (hasChanged() ? drawn.port2.postMessage(0) : requestAnimationFrame(look));
    look();
  });
}"""
SHELVES = "oak shelves lamps desks chairs rugs clocks vases"
ROOMS = [  # with scores all along the slider
    f"Room{n} has {' '.join(SHELVES.split()[: 1 + n % 8] + 'penguins pirates kites drums owls'.split()[: n % 6])}."
    for n in range(50)
]


def median_delay(page, watched, actions, event="keydown"):
    delays = []
    for act in actions * (18 // len(actions)):
        page.locator(watched).evaluate_all(WATCH, event)
        act()
        delays.append(page.evaluate("window.redrawn"))
        settle(page)
    return statistics.median(delays[4:])


def press(page, watched, *keys):
    return median_delay(page, watched, [partial(page.keyboard.press, key) for key in keys])


def slide(page, watched):
    slider(page).focus()
    return press(page, watched, "ArrowRight", "ArrowLeft")  # across 0.50, so statuses change every time


def drag(page, watched, *shares):
    page.mouse.move(*along(slider(page), 0.5))
    page.mouse.down()
    moves = [partial(page.mouse.move, *along(slider(page), share)) for share in shares]
    delay = median_delay(page, watched, moves, "pointermove")
    page.mouse.move(*along(slider(page), 0.5))
    page.mouse.up()
    return delay


def open_page(page, title, last):
    click(page, title, "link")
    page.locator(last).wait_for()


with tempfile.TemporaryDirectory() as name, chromium() as browser:
    folder, page = Path(name), new_page(browser, viewport={"width": 1280, "height": 800})
    (folder / "trivial.py").write_text(TRIVIAL, "utf-8")
    shutil.copytree(Path(__file__).parents[2] / ".streamlit", folder / ".streamlit")
    with serving(script=folder / "trivial.py") as (address, _):
        page.goto(address)
        delays = {"trivial page": slide(page, "[data-testid=stText]")}
    with serving(write_answers(folder / "answers.jsonl", 10_000), forked=False) as (address, server):
        page.goto(address)
        write_own(page, " ".join(ROOMS), " ".join(f"Room{n} has {SHELVES}." for n in range(50)))
        both = ".g-answer .g-result, .columns_marks"
        delays["Inspect, 50 claims, drag to paint"] = drag(page, both, 0.58, 0.49)
        delays["the same from end to end in one move"] = drag(page, both, 1, 0)
        click(page, "Edit the answer")
        delays["Inspect, keystroke to highlight, less the pause"] = (
            press(page, ".g-answer .g-result", *"abcdefghijklmnopqr") - PAUSE
        )
        click(page, "Review", "link")
        page.locator(".g-pinned").wait_for(timeout=300_000)
        delays["Review slider, 10,000 answers"] = slide(page, ".st-key-review-totals")
        delays["Review verdict and next claim"] = press(page, ".g-main", "y", "n")
        delays["a whole answer accepted, and the next drawn"] = press(page, ".g-main", "a")
        for title, last in (("Causes", ".g-thirds"), ("Threshold", ".g-even")):
            delays[f"opening {title}, 10,000 answers"] = 1000 * timed(open_page, page, title, last)[0]
        delays["Threshold slider, 10,000 answers"] = slide(page, "[data-testid=stElementContainer]:has(.g-headline)")
        memory = psutil.Process(server.pid).memory_info().rss
for what, delay in delays.items():
    print(f"{what}: {delay:.0f} ms ({delay / delays['trivial page']:.2f} times)")
print(f"server: {memory / 2**20:.0f} MB")
