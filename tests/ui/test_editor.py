"""The editor, as hands use it."""

import json
from pathlib import Path

import pytest
from driving import choose, click, fill, settle, statuses, write_own
from playwright.sync_api import expect

MARKED = "name => [...CSS.highlights.get(name)].map(String)"


def field(page, name="Answer"):
    return page.get_by_role("textbox", name=name, exact=True)


def sources(page):
    return page.locator(".g-sources textarea").evaluate_all("areas => areas.map(area => area.value)")


def wait_for_marks(page, name, texts):
    page.wait_for_function(f"([name, texts]) => String(({MARKED})(name)) === String(texts)", arg=[name, texts])


@pytest.fixture
def lagging(app, visit):
    """A page whose every message to Python is late, so that typing always runs into a rerun."""
    page = visit(app)
    page.evaluate("""() => {
      const send = WebSocket.prototype.send;
      WebSocket.prototype.send = function (message) { setTimeout(send.bind(this, message.slice()), 300); };
    }""")
    return page


def test_typing_through_reruns_loses_nothing_and_paints_no_stale_text(lagging):
    page, text = lagging, "🎉 The lift carries 90 visitors. Rather red cars race."
    page.get_by_role("button", name="Paste your own").click()
    expect(field(page)).to_be_empty()
    expect(field(page)).to_be_focused()
    field(page, "Source 1").fill("The lift carries 46 visitors.")
    field(page).focus()
    page.locator(".g-inspect").evaluate("""root => {
      window.stale = [];
      new MutationObserver(() => {
        const last = [...root.querySelectorAll(".g-claim .g-text")].at(-1)?.textContent ?? "";
        if (!root.querySelector("textarea").value.trim().endsWith(last)) stale.push(last);
      }).observe(root.querySelector(".g-result"), { childList: true });
    }""")
    for word in text.split(" "):
        page.keyboard.type(f"{word} ", delay=15)
        page.wait_for_timeout(230)
    wait_for_marks(page, "g-1-missing", ["red cars race"])
    assert (page.evaluate(MARKED, "g-3-number"), page.evaluate("stale")) == (["90"], [])
    expect(field(page)).to_have_value(f"{text} ")
    page.keyboard.press("Control+Home")
    page.keyboard.type("So. ")
    assert page.evaluate(MARKED, "g-3-number") == ["90"]  # before any reply
    expect(field(page)).to_have_value(f"So. {text} ")


def test_a_reload_in_mid_word_and_back_keep_the_draft(app, visit):
    page = visit(f"{app}/?sample=policy")
    click(page, "Edit the answer")
    page.keyboard.type("Penguins ap")
    page.reload()
    expect(field(page)).to_be_focused()
    page.keyboard.type("prove. ")
    expect(page.locator(".g-claim .g-text").first).to_have_text("Penguins approve.")
    click(page, "Review", "link")
    page.go_back()
    expect(page.locator(".g-claim .g-text").first).to_have_text("Penguins approve.")
    click(page, "Reset")
    expect(page.locator(".g-claim").first).to_contain_text("Outdated")
    click(page, "Edit the sources")
    expect(field(page, "Date of source 2")).to_have_value("2026-03-02")
    fill(page, "Source 2", "Employees may work remotely up to 4 days per week.")
    expect(field(page, "Date of source 2")).to_have_value("")
    expect(page.locator(".g-claim").first).not_to_contain_text("Outdated")
    fill(page, "Date of source 2", "2027-01-01")
    expect(page.locator(".g-claim").first).to_contain_text("of 2027-01-01, is newer")


def test_composing_and_undo(app, visit):
    page = visit(app)
    click(page, "Paste your own")
    page.keyboard.type("Fuji: ")
    keys = page.context.new_cdp_session(page)
    for composed in ("や", "やま"):
        keys.send("Input.imeSetComposition", {"text": composed, "selectionStart": 1, "selectionEnd": 1})
        settle(page)
        expect(page.locator(".g-answer .g-result")).not_to_contain_text(composed)
    keys.send("Input.insertText", {"text": "山"})
    expect(page.locator(".g-claim .g-text")).to_have_text("Fuji: 山")
    for key, text in (("Control+z", "Fuji: "), ("Control+z", ""), ("Control+Shift+z", "Fuji: "), ("!", "Fuji: !")):
        page.keyboard.press(key)
        expect(field(page)).to_have_value(text)


def test_removing_and_moving_renumber_the_markers_in_one_step(app, visit):
    page, answer = visit(app), "Ants dig [1]. Bees hum [2]. Cats nap [3]."
    write_own(page, answer, "Ants dig.", "Bees hum.", "Cats nap.")
    click(page, "Edit the answer")
    click(page, "Edit the sources")
    page.get_by_role("button", name="Remove source 2").dblclick(delay=150)
    expect(field(page)).to_have_value("Ants dig [1]. Bees hum. Cats nap [2].")
    expect(page.locator(".g-says")).to_have_text(
        "Removed source 2, with the 1 marker that cited it. Renumbered 1 marker."
    )
    settle(page)
    assert (sources(page), statuses(page)) == (["Ants dig.", "Cats nap."], ["supported", "unsupported", "supported"])
    field(page).press("Control+z")
    expect(field(page)).to_have_value(answer)
    click(page, "Move source 3 up")
    expect(field(page)).to_have_value("Ants dig [1]. Bees hum [3]. Cats nap [2].")
    expect(page.get_by_role("button", name="Move source 2 up")).to_be_focused()
    click(page, "Paste many")
    fill(
        page,
        "Sources apart by blank lines or ---, numbered [1] [2], or as a JSON list",
        "[4] Dogs run.\n[5] Eels swim.",
    )
    page.get_by_role("button", name="Add these sources").dblclick()
    expect(page.locator(".g-says")).to_have_text("Added sources 4 and 5.")
    settle(page)
    assert sources(page) == ["Ants dig.", "Cats nap.", "Bees hum.", "Dogs run.", "Eels swim."]
    click(page, "Clear")
    fill(page, "Source 1", "[1] Ants dig.\n[2] Bees hum.")
    click(page, "Split into 2 sources")
    assert sources(page) == ["Ants dig.", "Bees hum."]


def test_typing_straight_after_a_removal_keeps_both(lagging):
    page = lagging
    click(page, "Edit the answer")
    click(page, "Edit the sources")
    page.get_by_role("button", name="Remove source 1").click()
    field(page).press_sequentially("Hi [3]. ", delay=90)
    expect(page.locator(".g-sources textarea")).to_have_count(2)
    assert field(page).input_value().count("Hi [2]. ") == field(page).input_value().count("water damage [2]") == 1


def test_mend_straight_after_typing_opens_its_own_claim_and_undo_outlasts_typing(lagging):
    page = lagging
    click(page, "Edit the answer")
    page.keyboard.insert_text("Penguins swim. Pirates sing. ")
    page.get_by_role("button", name="Mend claim 3").click()
    expect(page.locator(".g-preview ins")).to_have_text("10")
    page.get_by_role("button", name="Use the source's number").dblclick()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.locator(".g-claim").nth(4)).to_have_attribute("data-status", "supported")
    field(page).press_sequentially("x")
    page.get_by_role("button", name="Undo").dblclick()
    expect(page.locator(".g-claim").nth(4)).to_have_attribute("data-status", "wrong-number")
    assert field(page).input_value().startswith("Penguins swim. Pirates sing. Sorry")


def test_each_sample_keeps_its_own_edits(app, visit):
    page = visit(app)
    click(page, "Edit the answer")
    page.keyboard.type("Penguins swim. ")
    choose(page, "Sample", "Finance")
    expect(page.locator(".g-claim").first).to_have_text("–Third quarter at a glanceNot checked. A heading.")
    choose(page, "Sample", "Support")
    expect(page.locator(".g-claim .g-text").first).to_have_text("Penguins swim.")


def test_a_pasted_response_is_unpacked_and_its_citations_follow_the_typing(app, visit):
    page, pasted = visit(app), (Path(__file__).parents[1] / "files/shapes/gemini.json").read_text("utf-8")
    click(page, "Paste your own")
    page.keyboard.insert_text(pasted)
    expect(page.locator(".g-says")).to_have_text("Read as a Gemini response.")
    expect(page.locator(".g-cite")).to_have_text(["1", "2"])
    click(page, "Edit the sources")
    click(page, "Edit the answer")
    expect(field(page)).to_have_value("The café 🙂 seats 80 guests. The lift carries 90 visitors.")
    page.keyboard.press("Control+Home")
    page.keyboard.type("Owls hoot. ")
    click(page, "Move source 2 up")
    click(page, "Read the answer")
    assert (statuses(page), page.locator(".g-cite").all_inner_texts()) == (
        ["unsupported", "supported", "wrong-number"], ["2", "1"],
    )  # fmt: skip
    click(page, "Edit the answer")
    field(page).fill(own := '{"answer": "It seats 80 guests.", "sources": ["The café seats 80."]}')
    settle(page)
    expect(field(page)).to_have_value(own)
    expect(page.locator(".g-says")).to_contain_text("checked as an answer in JSON")
    field(page).fill(pasted[:200])
    expect(page.locator(".g-says")).to_contain_text("not valid JSON")


def test_a_pasted_chat_opens_on_its_last_turn_that_states_something(app, visit):
    turns = [("user", "Size?"), ("tool", "The café seats 80 guests."), ("assistant", "The café seats 90 guests.")]
    turns += [("user", "Thanks!"), ("assistant", "You're welcome!")]
    page = visit(app)
    click(page, "Paste your own")
    page.keyboard.insert_text(pasted := json.dumps([{"role": role, "content": text} for role, text in turns]))
    expect(page.locator(".g-says")).to_contain_text("This is answer 1 of 2")
    settle(page)
    assert statuses(page) == ["wrong-number"]
    page.keyboard.press("Control+z")
    click(page, "Edit the answer")
    expect(field(page)).to_have_value(pasted)
