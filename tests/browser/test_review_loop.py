import json
import re
from pathlib import Path

from driving import choose, click, fill, serving, settle, slider
from playwright.sync_api import expect

from grounding.files.samples import sample


def press(page, key):
    page.keyboard.press(key)
    settle(page)


def test_from_upload_to_the_same_counts_in_the_cli(visit, jsonl, grounding, tmp_path):
    rows = [json.loads(line) for line in sample("batch.jsonl").data.splitlines()]
    rows = [{name: value for name, value in row.items() if name != "claims"} for row in rows]
    given, current = {}, ".g-pinned .g-text"
    with serving() as (address, _):
        page = visit(f"{address}/review")
        page.locator("input[type=file]").set_input_files(jsonl(rows))
        expect(page.get_by_text("of 60 answers flagged")).to_be_visible()
        fill(page, "Reviewer", "first")
        fill(page, "Search", "refund")
        expect(page.locator(".g-row")).to_have_count(
            sum("refund" in (r["question"] + r["answer"]).lower() for r in rows)
        )
        for count, key in enumerate("ynyyn", 1):
            given[page.locator(current).inner_text()] = key == "y"
            press(page, key)
            expect(page.locator(".g-queue .g-title")).to_contain_text(f"Reviewed {count} of")
        press(page, "u")
        expect(page.locator(current)).to_have_text(given.popitem()[0])
        page.goto("about:blank")

    with serving(jsonl(rows[::-1], "reordered.jsonl")) as (address, _):
        page = visit(f"{address}/review?scorer=calibrated")
        expect(page.locator(".g-queue .g-title")).to_contain_text("Reviewed 4 of")
        for text, backed in given.items():
            fill(page, "Search", text)
            expect(page.locator(".g-claim", has_text=text).locator(".g-verdict")).to_have_text(
                f"first: {'' if backed else 'not '}backed"
            )
        click(page, "Verdicts")
        with page.expect_download() as download:
            click(page, "Export as a labelled file")
        download.value.save_as(tmp_path / "verdicts.jsonl")
        page.keyboard.press("Escape")
        click(page, "Threshold", "link")
        slider(page).press("PageUp")
        expect(page.locator(".g-headline")).to_contain_text("At 0.8 ")
        expect(page.get_by_text("Too few labels to tell")).to_be_visible()
        sentence = page.locator(".g-headline").inner_text()
        page.get_by_text("Use in CI").click()
        expect(page.get_by_text("grounding check reordered.jsonl --scorer calibrated --threshold 0.8")).to_be_visible()
        page.goto("about:blank")
    assert "of 1 bad claim" in sentence
    assert sentence in grounding("calibrate", "verdicts.jsonl", "--scorer", "calibrated", "--threshold", 0.8).stdout


def test_unclear_columns_are_mapped_and_bad_rows_are_named(app, visit, tmp_path):
    (tmp_path / "a.csv").write_text("said,found\nLakes freeze.,Lakes freeze.\na,b,c\n", "utf-8")
    page = visit(f"{app}/review")
    page.locator("input[type=file]").set_input_files(tmp_path / "a.csv")
    expect(page.get_by_text("No column holds the answer")).to_be_visible()
    choose(page, "Answer", "said")
    choose(page, "Sources", "found")
    page.keyboard.press("Escape")
    click(page, "Use these columns")
    page.get_by_text("1 row could not be checked").click()
    expect(page.get_by_text("row 3: it has 3 cells")).to_be_visible()
    click(page, "Threshold", "link")
    expect(page.locator(".g-headline")).to_have_text("At 0.5 you flag 0 of 1 claim, in 0 of 2 answers.")
    expect(page.get_by_text("Just passed")).to_be_visible()


def test_the_queue_follows_status_columns_and_chart(app, visit):
    page = visit(f"{app}/review")
    click(page, "Open the sample batch")
    page.locator(".columns_marks path").first.click()
    expect(page.locator(".g-pinned .g-score")).to_have_text("0.00")
    page.get_by_test_id("stVegaLiteChart").dblclick()
    page.get_by_test_id("stButtonGroup").get_by_text("contradicted").click()
    expect(page.locator(".g-pinned")).to_have_attribute("data-status", "contradicted")
    page.get_by_test_id("stButtonGroup").get_by_text("contradicted").click()
    settle(page)
    click(page, "Columns")
    choose(page, "Column", "topic")
    choose(page, "Values", "billing")
    expect(page.locator(".g-row")).to_have_count(12)


def test_the_threshold_demo_and_the_comparison(app, visit, grounding):
    page = visit(f"{app}/threshold")
    click(page, "Open the sample batch")
    choose(page, "Goal", "Catch at least")
    click(page, re.compile(r"Use [\d.]+$"))
    page.get_by_text("Missed errors").click()
    expect(page.locator(".g-queue .g-title")).to_contain_text("missed errors")
    page.get_by_text("Compare scorers").click()
    expect(page.locator("tbody tr")).to_have_count(3)
    chosen = re.search(r"threshold=[\d.]+", page.url)[0]
    assert chosen != "threshold=0.5"
    click(page, "Compare", "link")
    click(page, "Open the sample runs")
    expect(page.get_by_text("Only after, so not compared: product-13")).to_be_visible()
    expect(page.locator(".g-answer")).to_have_count(2)
    threshold = chosen.partition("=")[2]
    files = [Path(__file__).parents[2] / "samples" / name for name in ("batch.jsonl", "batch-after.jsonl")]
    expect(page.locator(".g-lead")).to_have_text(
        grounding("compare", *files, "--threshold", threshold).stdout.split("\n")[0]
    )
    assert chosen in page.url


def test_the_queue_can_hold_only_the_claims_to_check(visit, jsonl):
    chunks = ["Guests may bring a towel. The pool opens daily."]
    rows = [{"answer": answer, "chunks": chunks} for answer in ("The pool opens daily.", "Guests must bring a towel.")]
    with serving(jsonl(rows)) as (address, _):
        page = visit(f"{address}/review")
        expect(page.locator(".g-counts")).to_contain_text("1 to check")
        page.get_by_text("to check", exact=True).click()
        expect(page.locator(".g-row")).to_have_count(1)
        expect(page.locator(".g-pinned .g-text")).to_have_text("Guests must bring a towel.")
