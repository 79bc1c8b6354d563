import json
import re
import shlex
from pathlib import Path

from driving import choose, click, download, fill, press, serving, settle, slider
from playwright.sync_api import expect

from grounding.files.samples import sample


def search(page, text):
    click(page, "Filter")
    fill(page, "Search", text)
    press(page, "Escape")


def test_from_upload_to_the_same_counts_in_the_cli(visit, jsonl, grounding, tmp_path):
    rows = [json.loads(line) for line in sample("batch.jsonl").data.splitlines()]
    rows = [{name: value for name, value in row.items() if name != "claims"} for row in rows]
    given, current = {}, ".g-pinned .g-text"
    with serving() as (address, _):
        page = visit(f"{address}/review")
        page.locator("input[type=file]").set_input_files(jsonl(rows))
        expect(page.get_by_text("of 60 answers flagged")).to_be_visible()
        fill(page, "Reviewer", "first")
        search(page, "refund")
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
        page = visit(f"{address}/review?scorer=calibrated", storage_state=page.context.storage_state())
        expect(page.locator(".g-queue .g-title")).to_contain_text("Reviewed 4 of")
        for text, backed in given.items():
            search(page, text)
            expect(page.locator(".g-claim", has_text=text).locator(".g-verdict")).to_have_text(
                f"first: {'' if backed else 'un'}supported"
            )
        click(page, "Verdicts")
        with page.expect_download() as download:
            click(page, "Export them")
        download.value.save_as(tmp_path / "verdicts.jsonl")
        page.keyboard.press("Escape")
        click(page, "Threshold", "link")
        slider(page).press("PageUp")
        expect(page.locator(".g-headline")).to_contain_text("At 0.8 ")
        expect(page.locator(".g-headline")).to_contain_text("it flags")
        expect(page.locator(".g-advice")).to_contain_text("These verdicts make no forecast")
        sentence = re.search(r"At 0.8, .*? of the other .*?\)\.", page.locator(".g-advice").inner_text())[0]
        page.get_by_text("Use in CI").click()
        command, headline = page.locator("code.language-bash").inner_text(), page.locator(".g-headline").inner_text()
        page.goto("about:blank")
    (tmp_path / "pyproject.toml").write_text("[tool.grounding]\nmin-sources = 3\nfail-on = 'doubtful'", "utf-8")
    done = grounding(*shlex.split(command)[1:])
    flagged, claims = map(int, re.search(r"flags (\d+) of (\d+) claims", headline).groups())
    assert (done.returncode, f"{claims - flagged} of {claims} checked claims supported" in done.stdout) == (0, True)
    (tmp_path / "pyproject.toml").unlink()
    assert "of 1 claim that no source backs" in sentence
    assert sentence in grounding("calibrate", "verdicts.jsonl", "--scorer", "calibrated", "--threshold", 0.8).stdout


def test_unclear_columns_are_mapped_and_bad_rows_are_named(app, visit, tmp_path):
    (tmp_path / "a.csv").write_text("said,found\nLakes freeze.,Lakes freeze.\na,b,c\n", "utf-8")
    page = visit(f"{app}/review")
    page.locator("input[type=file]").set_input_files(tmp_path / "a.csv")
    expect(page.get_by_text("No column holds the answer")).to_be_visible()
    choose(page, "Answer", "said")
    choose(page, "Sources", "found")
    page.keyboard.press("Escape")
    expect(page.locator(".g-first-value", has_text="Lakes freeze.")).to_have_count(2)
    click(page, "Read it so")
    page.get_by_text("1 row could not be checked").click()
    expect(page.get_by_text("row 3: it has 3 cells")).to_be_visible()
    click(page, "Threshold", "link")
    expect(page.locator(".g-headline")).to_have_text("At 0.5, it flags 0 of 1 claim.")
    expect(page.get_by_text("Just passed")).to_be_visible()
    page.get_by_text("Use in CI").click()
    expect(page.get_by_text("the command exits with 2")).to_be_visible()
    expect(page.locator("code.language-bash")).to_contain_text("--answer-column said --chunks-column found")
    expect(page.locator("code.language-toml")).to_contain_text('chunks-column = ["found"]')


def test_the_queue_follows_status_columns_and_chart(app, visit):
    page = visit(f"{app}/review")
    click(page, "Open the sample batch")
    page.locator(".columns_marks path").first.click()
    expect(page.locator(".g-pinned .g-score")).to_have_text("0.00")
    expect(page.locator(".g-narrowed")).to_contain_text("scores from 0 to 0.05")
    click(page, "Show all")
    expect(page.locator(".g-queue .g-title")).to_contain_text("of 206 claims")
    click(page, "Filter")
    page.get_by_test_id("stButtonGroup").get_by_text("contradicted").click()
    expect(page.locator(".g-pinned")).to_have_attribute("data-status", "contradicted")
    page.get_by_test_id("stButtonGroup").get_by_text("contradicted").click()
    settle(page)
    choose(page, "Column", "topic")
    choose(page, "Values", "billing")
    expect(page.locator(".g-row")).to_have_count(12)


def test_the_threshold_demo_and_the_comparison(app, visit, grounding, tmp_path):
    page = visit(f"{app}/threshold")
    click(page, "Open the sample batch")
    choose(page, "Goal", "Catch at least")
    click(page, re.compile(r"Use [\d.]+$"))
    page.get_by_text("Missed errors").click()
    expect(page.locator(".g-queue .g-title")).to_contain_text("missed errors")
    mailed = visit(download(page, "This page", tmp_path).as_uri())
    for key in ("End", "PageDown", "PageDown"):
        for one in (page, mailed):
            slider(one).press(key)
        expect(page.locator(".g-headline")).to_have_text(mailed.locator(".g-lead").inner_text())
    assert page.locator(".g-in-answers").inner_text() in mailed.get_by_role("status").inner_text()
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
    mailed = visit(download(page, "This page", tmp_path).as_uri())
    expect(mailed.locator(".g-lead").first).to_have_text(page.locator(".g-lead").inner_text())
    expect(page.locator(".g-file").first).to_contain_text("Before: batch.jsonl")
    later = page.locator(".g-answer").last
    text = later.locator(".g-text").first.inner_text()
    later.get_by_role("button", name="Open in Inspect").click()
    expect(page.locator(".g-inspect .g-answer .g-text").first).to_have_text(text)
    click(page, "Back")
    click(page, re.compile("^Open(?! in)"))
    click(page, "See how After is read")
    expect(page.get_by_text("After: Read as JSON: answer, chunks")).to_be_visible()


def test_the_queue_can_hold_only_the_claims_to_check(visit, jsonl):
    chunks = ["Guests may bring a towel. The pool opens daily."]
    rows = [{"answer": answer, "chunks": chunks} for answer in ("The pool opens daily.", "Guests must bring a towel.")]
    with serving(jsonl(rows)) as (address, _):
        page = visit(f"{address}/review")
        expect(page.locator(".g-totals")).to_contain_text("1 to check")
        choose(page, "Show", "Flagged and doubtful")
        expect(page.locator(".g-row")).to_have_count(1)
        expect(page.locator(".g-pinned .g-text")).to_have_text("Guests must bring a towel.")


def test_the_threshold_page_says_that_verdicts_overrule_labels(app, visit):
    page = visit(f"{app}/threshold?file=sample")
    expect(page.locator(".st-key-advice")).to_contain_text("Suggested threshold")
    expect(page.locator(".st-key-advice")).not_to_contain_text("Verdicts overrule")
    click(page, "Review", "link")
    page.locator(".g-pinned").wait_for()
    press(page, "y")
    click(page, "Threshold", "link")
    expect(page.locator(".st-key-advice")).to_contain_text("Verdicts overrule")
