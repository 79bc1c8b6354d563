"""Two reviewers at once, through a restart of the app, and on into next week's run."""

import json
import re
from collections import Counter

from driving import choose, choose_other, click, download, fill, press, serving, settle, slider
from playwright.sync_api import expect

from grounding.files.opening import InputFile
from grounding.runs.verdicts.exchange import merge_files
from grounding.runs.verdicts.store import Store


def rooms(count, lamps=9, before="", more=()):
    return [
        {
            "id": f"r{n}",
            "question": f"What is in room{n}?",
            "answer": f"{before}Room{n} has oak shelves. Room{n} has {lamps} lamps. Owls guard room{n}.",
            "chunks": [*more, f"Room{n} has oak shelves. Room{n} has 4 lamps. Birds watch over room{n}."],
        }
        for n in range(count)
    ]


def said():
    return Counter(
        (verdict.reviewer, case.answer[verdict.start : verdict.end], verdict.ruling.value)
        for case, verdicts, _ in Store().histories()
        for verdict in verdicts
    )


def current(page):
    return page.locator(".g-pinned .g-text")


def test_nothing_is_lost_doubled_or_signed_by_the_other(visit, jsonl):
    first_week = jsonl(rooms(4), "week1.jsonl")
    second_week = jsonl(rooms(4, 4, "Hello! ", ["The hall is blue."])[::-1], "week2.jsonl")
    with serving(first_week) as (address, _):
        pages = first, second = visit(f"{address}/review"), visit(f"{address}/review")
        fill(first, "Reviewer", "frist")
        fill(second, "Reviewer", "second")
        choose(second, "Show", "Flagged and doubtful")
        slider(second).press("ArrowRight")
        for key in "yny":
            first.keyboard.press(key)
        second.keyboard.press("n")
        for page in pages:
            settle(page)
        places = [current(page).inner_text() for page in pages]
    first.keyboard.press("y")  # while the app is away
    with serving(first_week, port=int(address.rpartition(":")[2])):
        expect(first.locator(".g-queue .g-title")).to_have_text("Reviewed 4 of 12 claims", timeout=120_000)
        second.reload()
        expect(current(second)).to_have_text(places[1])
        expect(second.get_by_role("combobox", name="Show")).to_have_value("Flagged and doubtful")
        expect(slider(second)).to_have_value("0.51")
        fill(first, "Reviewer", "first")
        click(first, "Sign them as mine")
        assert said() == Counter(
            [
                ("first", "Room0 has oak shelves.", "backed"),
                ("first", "Room0 has 9 lamps.", "not-backed"),
                ("first", "Owls guard room0.", "backed"),
                ("first", places[0], "backed"),
                ("second", "Room0 has 9 lamps.", "not-backed"),
            ]
        )
        before = said()
        click(second, re.compile("^Open(?! in)"))
        second.locator("input[type=file]").set_input_files(second_week)
        expect(second.locator(".g-scored")).to_contain_text("3 carried, 9 to look at.")
        expect(second.locator(".g-queue .g-title")).to_have_text("9 claims to look at")
        choose(second, "Show", "Carried")
        second.locator(".g-row", has_text="room0").click()
        (owls := second.locator(".g-claim", has_text="Owls guard room0")).click()
        expect(owls.locator(".g-verdict")).to_have_text(re.compile(r"first, carried from \d{4}-\d\d-\d\d: supported"))
        assert said() == before
        press(second, "n")
        assert said() == before + Counter([("second", "Owls guard room0.", "not-backed")])
        click(first, "Compare", "link")
        first.locator("input[type=file]").last.set_input_files(second_week)
        expect(first.get_by_text("Confirmed errors: 1 fixed, 1 still there, 0 came back")).to_be_visible()


def test_keys_that_come_faster_than_the_app_answers_are_all_taken(app, visit, jsonl):
    page = visit(f"{app}/review")
    page.locator("input[type=file]").set_input_files(jsonl(rooms(12)))
    current(page).wait_for()
    settle(page)
    page.evaluate("""() => {
      const send = WebSocket.prototype.send;
      WebSocket.prototype.send = function (message) { setTimeout(send.bind(this, message.slice()), 600); };
    }""")
    for key in "yns" * 8:
        page.keyboard.press(key, delay=50)
    expect(page.locator(".g-queue .g-title")).to_have_text("Reviewed 24 of 36 claims")
    rulings = {"has oak": "backed", "lamps": "not-backed", "Owls": "unsure"}
    assert Counter(next(r == ruling for w, r in rulings.items() if w in text) for _, text, ruling in said()) == {
        True: 24
    }
    choose(page, "Show", "Unsure")
    expect(page.locator(".g-queue .g-title")).to_have_text("8 claims marked unsure")
    page.get_by_role("textbox", name="Note").fill("ask the warden")
    press(page, "Enter")
    choose(page, "Show", "With notes")
    expect(page.locator(".g-queue .g-title")).to_have_text("1 claim with notes")


def test_a_download_opens_with_its_verdicts_or_names_the_one_that_would(app, visit, jsonl, tmp_path):
    page = visit(f"{app}/review")
    page.locator("input[type=file]").set_input_files(
        jsonl([*({"grounded": False, **row} for row in rooms(2)), {"id": "x"}])
    )
    current(page).wait_for()
    press(page, "y", "n")
    files = [download(page, re.compile(name), tmp_path) for name in ("JSON$", "JSON Lines", "CSV")]
    assert json.loads(files[0].read_bytes())[0]["answer"] == rooms(1)[0]["answer"]
    Store().delete()
    assert merge_files(Store(), [InputFile(str(files[1]))], on_trial=True)[1].startswith("This would merge 2 new")
    for file, says in zip(files, ("Reviewed 2 of 6 claims", "Reviewed 2 of 6 claims", "JSON Lines has"), strict=True):
        click(page, re.compile("^Open(?! in)"))
        page.locator("input[type=file]").set_input_files(file)
        expect(page.locator(".g-file")).to_have_text(file.name)
        expect(page.get_by_text(says)).to_be_visible()


def test_every_scorers_threshold_and_compares_own_files_outlast_a_reload_and_back(app, visit, jsonl):
    page = visit(f"{app}/compare?runs=sample&runs=sample-after")
    slider(page).press("ArrowRight")
    choose_other(page, "Calibrated words")
    click(page, "Causes", "link")
    click(page, re.compile("^Open(?! in)"))
    page.locator("input[type=file]").set_input_files(jsonl(rooms(2)))
    expect(page.locator(".g-headline")).to_contain_text("of 2 answers fail")
    entries = page.evaluate("history.length")
    click(page, re.compile("^Distorted"))
    page.reload()
    expect(page.locator(".g-narrowed")).to_contain_text("distorted")
    assert page.evaluate("history.length") == entries + 1
    for _ in range(2):
        page.go_back()
        settle(page)
    expect(page.locator(".g-file").first).to_contain_text("Before: batch.jsonl")
    choose(page, "Scorer", "Words")
    expect(slider(page)).to_have_value("0.51")


def test_a_phone_shows_the_claims_and_the_buttons(app, visit):
    page = visit(app, viewport={"width": 390, "height": 800})
    expect(page.locator(".g-claim.g-wrong-number")).to_be_in_viewport(ratio=1)
    assert page.get_by_role("combobox", name="Sample").bounding_box()["width"] > 150
    page.goto(f"{app}/review?file=sample")
    for part in (current(page), page.get_by_role("button", name="Unsupported")):
        expect(part).to_be_in_viewport(ratio=1)


def test_a_key_straight_after_a_name_is_signed_with_it(visit, jsonl):
    with serving(jsonl(rooms(2))) as (address, _):
        page = visit(f"{address}/review")
        current(page).wait_for()
        for name in ("first", "second", "third"):
            page.get_by_role("textbox", name="Reviewer").fill(name)
            page.keyboard.press("Enter")
            page.keyboard.press("y")
            settle(page)
        assert sorted(name for name, *_ in said()) == ["first", "second", "third"]
