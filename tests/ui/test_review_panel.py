"""A verdict goes where the eye is, and on to the report."""

import csv
import json
import random
import re

import pytest
from driving import choose, click, download, fill, press, serving, settle, slider
from playwright.sync_api import expect

from grounding.files.cases import Reader
from grounding.files.opening import InputFile
from grounding.files.verdicts import Ruling, Verdict
from grounding.runs.verdicts.exchange import labelled_lines
from grounding.runs.verdicts.store import Store

RULINGS = {"y": "backed", "n": "not-backed", "s": "unsure", "x": "not-a-claim"}
# Before the page's own listener, this notes what was highlighted at each key press and click.
WITNESS = """
window.witnessed = [];
for (const type of ["keydown", "click"]) addEventListener(type, (event) => {
  const root = document.querySelector(".st-key-review_panel [data-testid^=stBidiComponent]")?.shadowRoot;
  const key = event.key ?? event.composedPath().find((one) => one.dataset?.key)?.dataset.key;
  if (!event.repeat && event.detail < 2) witnessed.push([key, root?.querySelector(".g-pinned .g-text")?.textContent]);
}, true);
"""


def rooms(count):
    return [
        {
            "id": f"r{n}",
            "answer": f"## Guide to our room{n}!\n\nRoom{n} has oak shelves. Room{n} has 9 lamps. Owls guard room{n}.",
            "chunks": [f"Room{n} has oak shelves. Room{n} has 4 lamps."],
            "team": "ab"[n % 2],
        }
        for n in range(count)
    ]


def stored(store=None):
    found = [
        (v.at, case.answer[v.start : v.end], v) for case, given, _ in (store or Store()).histories() for v in given
    ]
    return [(text, verdict) for _, text, verdict in sorted(found, key=lambda one: one[0])]


def current(page):
    return page.locator(".g-pinned .g-text")


@pytest.fixture
def review(app, visit, jsonl):
    def open_rooms(count):
        page = visit(f"{app}/review", viewport={"width": 1280, "height": 720})
        page.evaluate(WITNESS)
        page.locator("input[type=file]").set_input_files(jsonl(rooms(count)))
        current(page).wait_for()
        settle(page)
        return page

    return open_rooms


def test_after_200_random_actions_every_verdict_is_on_what_was_highlighted(review):
    page, dice = review(40), random.Random(7)
    assert page.locator(".g-answer").bounding_box()["height"] >= 720 * 2 / 3
    places = [".g-answer .g-claim", ".g-sources [data-for]", ".g-row", "[data-ruling]"]
    boxes = [one.bounding_box() for place in places for one in page.locator(place).all()[:4]]
    for _ in range(200):
        if (roll := dice.random()) < 0.3:
            box = dice.choice(boxes)
            page.mouse.click(box["x"] + 12, box["y"] + 10, click_count=dice.choice([1, 1, 2]))
        elif roll < 0.35:
            for _ in range(4):  # all but the first are repeats
                page.keyboard.down("y")
                page.wait_for_timeout(40)
            page.keyboard.up("y")
        else:
            page.keyboard.press(dice.choice([*"ynynsxjk", "ArrowDown", "ArrowDown", "ArrowUp"]))
        page.wait_for_timeout(dice.choice([0, 0, 20, 150]))
    expect(page.locator(".g-review-panel")).to_have_attribute("aria-busy", "false")
    seen = iter([(RULINGS.get(key), text) for key, text in page.evaluate("witnessed")])
    given = [(verdict.ruling, text.removeprefix("## ")) for text, verdict in stored()]
    assert len(given) > 30
    assert [one for one in given if one not in seen] == []  # each has a press of its own, in order


def test_notes_marked_words_a_name_and_the_end(review, tmp_path):
    page = review(2)
    slider(page).click()
    press(page, "ArrowUp", "n", "t")  # on the heading, which was skipped
    page.keyboard.type("says nothing new")
    press(page, "ArrowDown", "Enter", "ArrowDown")
    expect(page.get_by_role("textbox", name="Note")).to_have_value("")
    press(page, "w")
    page.get_by_role("button", name="9", exact=True).click()
    page.get_by_role("textbox", name="Note").fill("=four")
    press(page, "Tab", "n", "k", "k")
    expect(page.get_by_role("textbox", name="Note")).to_have_value("says nothing new")
    page.get_by_role("textbox", name="Reviewer").fill("first")
    press(page, "Enter", "a", "a")
    expect(page.locator(".g-done")).to_contain_text("The review is done")
    count = len(stored())
    press(page, "n")
    assert (len(stored()), {verdict.reviewer for _, verdict in stored()}) == (count, {"first"})
    expect(page.locator(".g-review-counts")).to_have_text(
        "Reviewers: ✕1 unsupported ✓3 supported, though flagged ?0 still open !1 unsupported, though not flagged"
    )
    press(page, "u")
    assert len(stored()) == count - 3
    choose(page, "Show", "Scorer overruled")
    click(page, "Download")
    page.get_by_text("The 1 filtered answer").click()
    settle(page)
    with download(page, "CSV", tmp_path).open(encoding="utf-8-sig") as file:
        rows = [
            (r["status"], r["review"], r["notes"], r["words_at_fault"], r["selection"][:6])
            for r in csv.DictReader(file)
        ]
    assert rows == [
        ("skipped", "missed", "", "", "1 of 2"),
        ("supported", "clear", "first: says nothing new", "", "1 of 2"),
        ("wrong-number", "confirmed", "first: =four", "9", "1 of 2"),
        ("unsupported", "dismissed", "", "", "1 of 2"),
    ]


def test_to_the_editor_and_back_through_reloads(review, tmp_path):
    page = review(6)
    original = (tmp_path / "answers.jsonl").read_bytes()
    click(page, "Filter")
    choose(page, "Column", "team")
    choose(page, "Values", "b")
    press(page, "Escape", "Escape")
    page.locator(".g-row").nth(1).click()
    press(page, "ArrowDown")
    page.reload()
    expect(current(page)).to_have_text("Room3 has 9 lamps.")
    expect(page.locator(".g-row")).to_have_count(3)
    press(page, "e")
    click(page, "Mend claim 3")
    click(page, "Use the source's number")
    expect(page.locator(".g-inspect .g-answer .g-result")).to_contain_text("Room3 has 4 lamps.")
    page.reload()
    click(page, "Edit the answer")
    page.keyboard.press("Control+Home")
    page.keyboard.type("Oh. ")
    click(page, "Keep edits")
    expect(current(page)).to_have_text("Room3 has 9 lamps.")
    expect(page.locator(".g-correction ins").last).to_have_text("4")
    rows = list(map(json.loads, download(page, "The batch with 1 correction", tmp_path).read_bytes().splitlines()))
    before = rooms(6)
    after = before[3] | {"answer": "Oh. " + before[3]["answer"].replace("9", "4")}
    assert rows == [*before[:3], after, *before[4:]]
    assert (tmp_path / "answers.jsonl").read_bytes() == original
    click(page, "Discard")
    assert Store().read().corrected == set()


def test_a_colleagues_verdicts_are_merged_settled_and_deleted_with_their_file(review, tmp_path, jsonl):
    theirs = Store(tmp_path / "theirs")
    for case in Reader().read(InputFile(str(jsonl(rooms(3)[::2])))):
        theirs.give(case, Verdict(24, 46, Ruling.NOT_BACKED), Verdict(47, 65, Ruling.NOT_BACKED))
    (tmp_path / "theirs.jsonl").write_text("".join(labelled_lines(theirs.histories())), "utf-8")
    page = review(2)
    press(page, "y", "n")
    click(page, "Verdicts")
    page.locator("input[type=file]").set_input_files(tmp_path / "theirs.jsonl")
    expect(
        page.get_by_text(re.compile("This would merge 4 new verdicts.* 1 claim would be in dispute"))
    ).to_be_visible()
    for button, count in (("Merge them", 6), ("Undo the merge", 2)):
        assert len(stored()) != count
        click(page, button)
        assert len(stored()) == count
    page.locator("input[type=file]").set_input_files(tmp_path / "theirs.jsonl")
    click(page, "Merge them")
    press(page, "Escape")
    choose(page, "Show", "Disagreements")
    expect(page.locator(".g-readout")).to_have_text(
        "Reviewers agreed on 1 of 2 claims (50%). 1 disagreement to settle."
    )
    press(page, "y")
    expect(page.locator(".g-done")).to_have_text("No disagreement is left.")
    expect(page.locator("del.g-verdict")).to_contain_text("unsupported")
    click(page, "Verdicts")
    page.get_by_text("Everybody's").click()
    page.get_by_text("I want to delete 5 verdicts").click()
    settle(page)
    click(page, "Delete them")
    assert {text for text, _ in stored()} == {"Room2 has oak shelves.", "Room2 has 9 lamps."}


def test_each_browser_signs_and_deletes_its_own(visit, jsonl):
    def name(page):
        return page.get_by_role("textbox", name="Reviewer")

    def said():
        return [(verdict.start, verdict.reviewer) for _, verdict in stored()]

    (case,) = Reader().read(InputFile(str(file := jsonl(rooms(1)))))
    Store().give(case, Verdict(66, 83, Ruling.NOT_BACKED))  # as an earlier release did, in no browser
    with serving(file) as (address, _):
        first = visit(f"{address}/review")
        current(first).wait_for()
        press(first, "y")
        second = visit(f"{address}/review")
        current(second).wait_for()
        press(second, "n")
        fill(second, "Reviewer", "second")
        first.reload()
        current(first).wait_for()
        expect(name(first)).to_have_value("")
        press(first, "n")
        assert said() == [(66, ""), (24, ""), (24, "second"), (47, "")]
    with serving(file) as (address, _):
        first, second = (page.context.new_page() for page in (first, second))
        for page in (first, second):
            page.goto(f"{address}/review")
        expect(name(second)).to_have_value("second")
        click(second, "Verdicts")
        click(second, "Sign them as mine")
        click(first, "Verdicts")
        expect(first.get_by_text("To go: 2 by you. To stay, with their texts: 2 verdicts.")).to_be_visible()
        first.get_by_text("I want to delete 2 verdicts").click()
        settle(first)
        click(first, "Delete them")
        assert said() == [(66, "second"), (24, "second")]


def test_a_note_is_saved_or_says_that_it_is_not(review):
    page = review(1)
    note, unsaved = page.get_by_role("textbox", name="Note"), page.locator(".g-unsaved")
    note.fill("of oak")
    press(page, "Enter", "ArrowDown", "w", "Space", "Escape")
    page.reload()
    expect(unsaved).to_have_text(
        [f"Not saved until you judge this claim: your {it}" for it in ("note", "marked words")]
    )
    press(page, "n", "a")
    assert {v.start: (v.note, v.words) for _, v in stored()} == {
        24: ("of oak", ()),
        47: ("", ((47, 52),)),
        66: ("", ()),
    }
    expect(unsaved).to_have_count(0)
    page.locator(".g-claim", has_text="Owls").click()
    note.press_sequentially("no owls")
    page.reload()
    expect(page.locator(".g-verdict", has_text="no owls")).to_be_visible()
    press(page, "u")
    expect(note).to_have_value("")


def test_a_sampled_review_gives_a_forecast(review):
    page = review(70)
    press(page, "n")
    click(page, "Threshold", "link")
    expect(page.locator(".g-headline")).to_contain_text("it flags 140 of 210 claims")
    click(page, "Review a sample")

    def judge(counts):
        for count in counts:
            expect(page.locator(".g-queue .g-title")).to_have_text(f"Reviewed {count} of 150 claims")
            page.keyboard.press("y" if "oak" in current(page).inner_text() else "n")

    judge(range(12))
    click(page, "Threshold", "link")
    expect(page.locator(".g-advice")).to_contain_text("Too few labels to tell")
    click(page, "Go on with the sample")
    judge(range(12, 150))
    click(page, "Draw more")
    expect(page.locator(".g-queue .g-title")).to_have_text("Reviewed 150 of 200 claims")
    click(page, "Threshold", "link")
    expect(page.locator(".g-headline")).to_contain_text(re.compile("catches about 100% of .* flags about 0% of"))
    expect(page.locator(".g-advice")).to_contain_text("From a sample of 150.")


def test_a_verdict_that_cannot_be_saved_says_so_and_stays(review):
    page = review(2)
    press(page, "y")
    Store().path.chmod(0o400)
    press(page, "n")
    expect(page.get_by_role("alert")).to_contain_text("That was not saved")
    expect(current(page)).to_have_text("Room0 has 9 lamps.")
    Store().path.chmod(0o600)
    press(page, "n")
    assert [text for text, _ in stored()] == ["Room0 has oak shelves.", "Room0 has 9 lamps."]
    expect(page.get_by_role("alert")).to_have_count(0)


def test_the_queue_shows_markup_as_text(visit, jsonl):
    row = {"id": "<b>a</b>", "question": "<i>Rooms?</i>", "answer": "It has 9 rooms.", "chunks": ["It has 4 rooms."]}
    with serving(jsonl([row])) as (address, _):
        page = visit(f"{address}/review")
        expect(page.locator(".g-row")).to_contain_text("<i>Rooms?</i>")
        expect(page.get_by_text("Answer <b>a</b>")).to_be_visible()


def test_a_note_is_back_after_undo_and_gone_after_deleting(review):
    page = review(1)
    note = page.get_by_role("textbox", name="Note")
    note.fill("of oak")
    press(page, "Enter", "n", "u")
    expect(note).to_have_value("of oak")
    press(page, "n", "ArrowUp")
    expect(note).to_have_value("of oak")
    click(page, "Verdicts")
    page.get_by_text("I want to delete 1 verdict").click()
    settle(page)
    click(page, "Delete them")
    expect(note).to_have_value("")
