"""From a key press to the redrawn page, beside a trivial Streamlit page with the same settings."""

import shutil
import statistics
import tempfile
from pathlib import Path

import psutil

from tests.benchmarks.streaming import write_answers
from tests.driving import choose, chromium, click, fill, serving, settle, slider

TRIVIAL = "import streamlit as st\nst.text(st.slider('Threshold', 0.0, 1.0, 0.5, 0.01))\n"
# Resolves, with the time since the key went down, on the first frame after the element's content has changed.
WATCH = """element => {
  const before = element.innerHTML;
  let pressed;
  addEventListener("keydown", () => (pressed = performance.now()), { once: true, capture: true });
  window.redrawn = new Promise((done, fail) => {
    setTimeout(() => fail(new Error("the page did not change")), 20000);
    const look = () => (element.innerHTML !== before ? done(performance.now() - pressed) : requestAnimationFrame(look));
    look();
  });
}"""


def median_delay(page, watched, keys):
    delays = []
    for key in keys * 9:
        page.locator(watched).first.evaluate(WATCH)
        page.keyboard.press(key)
        delays.append(page.evaluate("window.redrawn"))
        settle(page)
    return statistics.median(delays[4:])


def slide(page, watched):
    slider(page).focus()
    return median_delay(page, watched, ["ArrowRight", "ArrowLeft"])  # across 0.50, so statuses change every time


with tempfile.TemporaryDirectory() as name, chromium() as browser:
    folder, page = Path(name), browser.new_page(viewport={"width": 1280, "height": 800})
    (folder / "trivial.py").write_text(TRIVIAL, "utf-8")
    shutil.copytree(Path(__file__).parents[2] / ".streamlit", folder / ".streamlit")
    with serving(script=folder / "trivial.py") as (address, _):
        page.goto(address)
        delays = {"trivial page": slide(page, "[data-testid=stText]")}
    with serving(write_answers(folder / "answers.jsonl", 10_000)) as (address, server):
        page.goto(address)
        choose(page, "Sample", "Your own text")
        fill(
            page,
            "Answer",
            " ".join(
                f"Room{n} has oak {'shelves' if n % 2 else 'penguins, pirates, shelves and lamps'}." for n in range(50)
            ),
        )
        fill(page, "Source 1", " ".join(f"Room{n} has oak shelves." for n in range(50)))
        page.get_by_text("Edit answer and sources").click()
        delays["Inspect slider, 50 claims"] = slide(page, ".g-root")
        click(page, "Review", "link")
        page.locator(".g-pinned").wait_for(timeout=300_000)
        delays["Review slider, 10,000 answers"] = slide(page, "[data-testid=stColumn]:has(.g-lead)")
        page.locator(".g-lead").click()
        delays["Review verdict and next claim"] = median_delay(page, ".g-root", ["y", "n"])
        click(page, "Threshold", "link")
        delays["Threshold slider, 10,000 answers"] = slide(page, "[data-testid=stElementContainer]:has(.g-headline)")
        memory = psutil.Process(server.pid).memory_info().rss
for what, delay in delays.items():
    print(f"{what}: {delay:.0f} ms ({delay / delays['trivial page']:.2f} times)")
print(f"server: {memory / 2**20:.0f} MB")
