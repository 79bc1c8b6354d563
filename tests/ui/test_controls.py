"""What a control shows is what is in force."""

import re

from driving import choose, choose_other, click, fill, settle, slider
from playwright.sync_api import expect

from grounding.judging.scorers.registry import SCORERS


def assert_shown(page, scorer, threshold):
    expect(page.get_by_role("combobox", name="Scorer")).to_have_value(SCORERS[scorer].label)
    expect(slider(page)).to_have_value(threshold)
    expect(page).to_have_url(re.compile(rf"\?scorer={scorer}&threshold={threshold}(&|$)"))


def test_controls_keep_their_values_across_pages_back_and_reload(app, visit):
    page = visit(f"{app}/review")
    click(page, "Open the sample batch")
    click(page, "Threshold", "link")
    assert_shown(page, "overlap", "0.5")
    choose_other(page, "Calibrated words")
    slider(page).press("ArrowRight")
    expect(page.locator(".g-headline")).to_contain_text("At 0.71 ")
    for name in ("Review", "Inspect", "Threshold"):
        click(page, name, "link")
        assert_shown(page, "calibrated", "0.71")
    for _ in range(2):
        page.go_back()
        settle(page)
        assert_shown(page, "calibrated", "0.71")
    for name in ("Review", "Compare", "Threshold", "Inspect"):  # each click interrupts the page before
        page.get_by_role("link", name=name).click()
    settle(page)
    assert_shown(page, "calibrated", "0.71")
    page.reload()
    settle(page)
    slider(page).press("ArrowRight")
    settle(page)
    assert_shown(page, "calibrated", "0.72")


def test_a_pages_own_controls_are_as_they_were_left(app, visit):
    page = visit(app)
    choose(page, "Sample", "Your own text")
    click(page, "Review", "link")
    click(page, "Open the sample batch")
    click(page, "Filter")
    fill(page, "Search", "refund")
    wrong_numbers = page.get_by_test_id("stButtonGroup").get_by_role("button", name="wrong number")
    wrong_numbers.click()
    settle(page)
    page.keyboard.press("Escape")
    click(page, "Inspect", "link")
    expect(page.get_by_role("combobox", name="Sample")).to_have_value("Your own text")
    click(page, "Review", "link")
    click(page, "Filter")
    expect(page.get_by_role("textbox", name="Search")).to_have_value("refund")
    expect(wrong_numbers).to_have_attribute("aria-pressed", "true")


def test_the_column_chooser_can_be_cancelled(app, visit, tmp_path):
    (tmp_path / "a.csv").write_text("said,found\nLakes freeze.,Lakes freeze.\n", "utf-8")
    page = visit(f"{app}/review")
    page.locator("input[type=file]").set_input_files(tmp_path / "a.csv")
    page.get_by_role("button", name="Cancel", exact=True).click()
    click(page, "Open the sample batch")
    click(page, "Open")
    click(page, "See how it is read")
    page.get_by_role("button", name="Cancel", exact=True).dblclick()
    expect(page.get_by_text("of 60 answers flagged")).to_be_visible()
    click(page, "Open")
    page.locator("input[type=file]").set_input_files(tmp_path / "a.csv")
    page.get_by_role("button", name="Cancel", exact=True).dblclick()
    expect(page.get_by_text("of 60 answers flagged")).to_be_visible()


def test_one_unknown_label_costs_only_its_row(app, visit, jsonl):
    rows = [{"answer": "Lakes freeze.", "chunks": ["Lakes freeze."], "grounded": label} for label in (True, "maybe")]
    page = visit(f"{app}/threshold")
    page.locator("input[type=file]").set_input_files(jsonl(rows))
    expect(page.get_by_text("line 2: grounded must be true or false")).to_be_visible()
    expect(page.locator(".g-headline")).to_contain_text("wrongly flags 0 of 1 answer.")
