"""Causes in the browser, and what Compare and Threshold add for a room."""

import json

from driving import choose, click, download, settle
from playwright.sync_api import expect

from grounding import check_many
from grounding.files.samples import sample_path


def test_every_bar_and_row_opens_its_answers_and_the_page_can_be_mailed(app, visit, tmp_path):
    counts = check_many(sample_path("batch.jsonl")).outcome.value_counts()
    page = visit(f"{app}/causes?file=sample")
    expect(page.get_by_role("status").first).to_contain_text(f"{60 - counts['good']} of 60 answers fail")
    mailed = download(page, "This page, to mail", tmp_path).read_text("utf-8")
    assert ("model-labelled" in mailed, "billing-11" in mailed) == (True, True)
    page.get_by_role("button", name="Distorted").dblclick()
    expect(page.locator(".g-narrowed")).to_contain_text("the outcome “distorted”")
    expect(page.locator(".g-queue .g-row")).to_have_count(int(counts["distorted"]))
    page.go_back()
    page.locator("[role=graphics-symbol][aria-label^=shipping]").click()
    expect(page.locator(".g-narrowed")).to_contain_text("topic: shipping")
    expect(page.locator(".g-queue .g-row")).to_have_count(12)
    settle(page)
    click(page, "Show all")
    expect(page.locator(".g-narrowed")).to_have_count(0)


def test_compare_draws_outcomes_and_with_a_third_run_the_trend(app, visit, tmp_path):
    page = visit(f"{app}/compare?runs=sample&runs=sample-after")
    expect(page.get_by_role("radio", name="By outcome")).to_be_checked()
    rows = [json.loads(line) for line in sample_path("batch.jsonl").read_text("utf-8").splitlines()]
    refusals = "".join(json.dumps(row | {"answer": "I could not find that."}) + "\n" for row in rows)
    click(page, "Open")
    page.locator(".st-key-upload-another input").set_input_files(
        {"name": "third.jsonl", "mimeType": "text/plain", "buffer": refusals.encode()}
    )
    expect(page.get_by_text("It is a trade")).to_be_visible()
    expect(page.get_by_text("3. third.jsonl")).to_be_visible()
    settle(page)
    mailed = download(page, "This page, to mail", tmp_path).read_text("utf-8")
    assert all(part in mailed for part in ("batch-after.jsonl", "g-overlay", "model-labelled"))


def test_threshold_keeps_its_goal_in_the_link_and_gives_a_missed_error_no_tick(app, visit, tmp_path):
    page = visit(f"{app}/threshold?file=sample")
    choose(page, "Goal", "Catch at least a share")
    page.goto(page.url)
    expect(page.get_by_role("combobox", name="Goal")).to_have_value("Catch at least a share")
    settle(page)
    click(page, "Missed errors", "radio")
    expect(page.locator(".g-pinned")).to_contain_text("label: unsupported")
    expect(page.locator(".g-pinned")).not_to_contain_text("Supported on its own")
    mailed = download(page, "This page, to mail", tmp_path).read_text("utf-8")
    assert all(part in mailed for part in ("g-overlay", "missed errors: passed, but not backed", "model-labelled"))
