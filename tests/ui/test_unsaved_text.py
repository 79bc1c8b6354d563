"""What is typed on Inspect outlasts a dialog, a reload and the server."""

import re
import signal

import pytest
from driving import choose, click, fill, press, serving, settle, slider, statuses, upload
from playwright.sync_api import expect

MANY = "Sources apart by blank lines or ---, numbered [1] [2], or as a JSON list"
# Streamlit opens a dialog of its own some seconds after the server has gone, and the page closes it at once.
WATCH_FOR_DIALOG = """new MutationObserver((changes) => {
  const added = changes.flatMap((change) => [...change.addedNodes]);
  window.hadDialog ||= added.some((node) => node.textContent.includes("Connection error"));
}).observe(document.body, { childList: true, subtree: true })"""


def field(page, name="Answer"):
    return page.get_by_role("textbox", name=name, exact=True)


def test_paste_many_outlasts_every_way_out_until_it_is_added(app, visit):
    page, text = visit(app), ""
    click(page, "Paste your own")
    ways_out = {
        "Ants dig. ": lambda: page.keyboard.press("Escape"),
        "Bees hum. ": lambda: page.mouse.click(5, 400),
        "Cats nap. ": page.reload,
        "Rats run. ": lambda: (press(page, "Escape"), click(page, "Review", "link"), page.go_back()),
    }
    for words, leave in ways_out.items():
        click(page, "Paste many")
        field(page, MANY).press("Control+End")
        page.keyboard.type(words)
        text += words
        leave()
        expect(page.get_by_role("dialog")).to_have_count(0)
        settle(page)
    click(page, "Paste many")
    expect(field(page, MANY)).to_have_value(text)
    upload(page, "owls.md", b"Hoot.")
    press(page, "Escape")
    click(page, "Paste many")
    click(page, "Add these sources")
    expect(field(page, "Source 1")).to_have_value(text.strip())
    expect(field(page, "Source 2")).to_have_value("Hoot.")
    click(page, "Paste many")
    expect(field(page, MANY)).to_be_empty()
    click(page, "Add these sources")
    expect(page.locator(".g-says")).to_have_text("There was nothing to add.")


def test_esc_keeps_what_was_typed_in_mend_and_options(app, visit):
    page = visit(app)
    for button, name in (("Mend claim 3", "Or let a small local model try"), ("Options", "Standard disclaimers")):
        click(page, button)
        page.get_by_role("textbox", name=name).fill("Gold members get free returns by courier.")
        press(page, "Escape")
        click(page, button)
        expect(page.get_by_role("textbox", name=name)).to_have_value("Gold members get free returns by courier.")
        press(page, "Escape")
    expect(page.locator(".g-claim").nth(4)).to_contain_text("One of your standard disclaimers")
    click(page, "Options")
    page.get_by_role("textbox", name="Standard disclaimers").fill("Refunds usually reach your bank")
    page.reload()
    click(page, "Options")
    expect(page.get_by_role("textbox", name="Standard disclaimers")).to_have_value("Refunds usually reach your bank")


def test_a_page_and_a_date_stay_as_typed(app, visit):
    page = visit(app)
    click(page, "Edit the sources")
    fill(page, "Page of source 1", "12-13")
    field(page, "Date of source 1").fill("")
    page.keyboard.type("03/04")
    click(page, "Move source 1 down")
    page.reload()
    expect(field(page, "Page of source 2")).to_have_value("12-13")
    expect(field(page, "Date of source 2")).to_have_attribute("title", re.compile("does not order"))
    click(page, "Read the sources")
    expect(page.locator(".g-label", has_text="page 12-13")).to_contain_text("03/04")


def test_a_restart_loses_nothing_and_no_old_verdict_stands_under_new_text(visit):
    with serving() as (address, _):
        page, other = visit(f"{address}/?sample=policy"), visit(f"{address}/review?file=sample")
        click(other, "Open in Inspect")
        click(other, "Edit the answer")
        fill(other, "Answer", "Penguins swim.")
        click(page, "Paste your own")
        fill(page, "Source 1", "The lift carries 46 visitors.")
        fill(page, "Answer", "The lift carries 46 visitors.")
        slider(page).press("ArrowRight")
        expect(page).to_have_url(re.compile("threshold=0.51"))
        assert statuses(page) == ["supported"]
        page.evaluate(WATCH_FOR_DIALOG)
    expect(page.locator(".g-says")).to_contain_text("Out of touch")
    field(page).fill("The lift carries 90 visitors.")
    assert (statuses(page), page.locator(".g-totals").inner_text()) == ([], "")
    expect(page.locator(".st-key-editor + *")).to_have_css("opacity", "0")
    slider(page).press("ArrowRight")
    field(page).press("End")
    page.wait_for_function("window.hadDialog")
    with serving(port=int(address.rpartition(":")[2])):
        expect(page.locator(".g-claim")).to_have_attribute("data-status", "wrong-number", timeout=90_000)
        expect(page.locator(".g-says")).to_be_hidden()
        page.keyboard.type(" Owls hoot.")
        expect(page.locator(".g-claim .g-text")).to_have_text(["The lift carries 90 visitors.", "Owls hoot."])
        expect(page).to_have_url(re.compile("threshold=0.52&sample=own"))
        expect(other.locator(".g-claim .g-text")).to_have_text(["Penguins swim."], timeout=90_000)
        choose(other, "Sample", "Finance")
        choose(other, "Sample", "of batch.jsonl")
        expect(field(other)).to_have_value("Penguins swim.")


def test_no_key_is_lost_while_the_app_comes_back_without_its_file(visit, jsonl):
    with serving() as (address, _):
        page = visit(f"{address}/review")
        page.locator("input[type=file]").set_input_files(jsonl([{"answer": "It is open.", "chunks": ["It is open."]}]))
        expect(page.locator(".g-claim")).to_be_visible()
        click(page, "Inspect", "link")
        click(page, "Paste your own")
        fill(page, "Source 1", "Count.")
        field(page).fill("Count")
        settle(page)
    expect(page.locator(".g-says")).to_contain_text("Out of touch")
    page.keyboard.type(typed := " on")
    with serving(port=int(address.rpartition(":")[2])):
        since = number = 0
        while since < 20 and (number := number + 1) < 500:
            page.keyboard.type(f" {number}", delay=40)
            typed += f" {number}"
            since += not page.get_by_text("Out of touch").count()
        settle(page)
        expect(field(page)).to_have_value(f"Count{typed}")


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="no way to halt a process")
def test_a_server_that_hangs_is_said_not_to_answer(visit):
    with serving() as (address, process):
        page = visit(address)
        click(page, "Edit the answer")
        process.send_signal(signal.SIGSTOP)
        field(page).fill("Penguins swim.")
        expect(page.locator(".g-says")).to_contain_text("has not answered")
        assert statuses(page) == []
        process.send_signal(signal.SIGCONT)
        expect(page.locator(".g-claim .g-text")).to_have_text("Penguins swim.")
        expect(page.locator(".g-says")).to_be_hidden()


def test_paste_your_own_brings_back_your_text_after_a_reload(app, visit):
    page = visit(app)
    click(page, "Edit the answer")
    fill(page, "Answer", "The kettle is blue.")
    click(page, "Paste your own")
    fill(page, "Answer", "Ants dig.")
    for _ in range(4):  # the editor sends its text before the list of samples has caught up, but not every time
        page.goto(app)
        expect(field(page)).to_have_value("The kettle is blue.")
        settle(page)
        click(page, "Paste your own")
        assert field(page).input_value() == "Ants dig."
        expect(page.get_by_role("combobox", name="Sample")).to_have_value("Your own text")
    choose(page, "Sample", "Support")
    expect(field(page)).to_have_value("The kettle is blue.")
