import re

from driving import choose, choose_other, click, fill, settle, slider
from playwright.sync_api import expect


def statuses(page):
    return page.locator(".g-claim").evaluate_all("claims => claims.map(claim => claim.dataset.status)")


def open_editor(page):
    page.get_by_text("Edit answer and sources").click()
    settle(page)


def test_the_first_screen_shows_every_status_and_the_chart(app, visit):
    page = visit(app)
    expect(page.locator(".g-claim")).to_have_count(6)
    assert set(statuses(page)) == {"supported", "unsupported", "wrong-number", "contradicted", "skipped"}
    expect(page.locator("mark.g-3-number")).to_have_text("3 business days")
    expect(page.locator(".g-claim").nth(1)).to_contain_text("Worked out: 30 days − 12 days = 18 days.")
    expect(page.locator(".g-claim.g-doubtful")).to_contain_text("Check this. Answer: “must” / source 2: “may”.")
    expect(page.locator(".g-claim.g-doubtful .g-symbol")).to_have_text("?")
    for part in (
        page.locator(".g-claim").last,
        page.get_by_test_id("stVegaLiteChart"),
        page.get_by_text("cannot see meaning"),
    ):
        expect(part).to_be_in_viewport(ratio=0.95)


def test_the_slider_moves_statuses_chart_and_address(app, visit):
    page = visit(f"{app}/?threshold=0.8")
    expect(page.locator(".g-counts")).to_contain_text("1 to check")
    slider(page).press("ArrowRight")
    expect(page.locator(".g-counts")).not_to_contain_text("to check")
    expect(page.get_by_text("Threshold 0.81")).to_be_visible()
    expect(page).to_have_url(re.compile("threshold=0.81"))


def test_claims_and_evidence_are_linked_by_hover_click_and_keyboard(app, visit):
    page = visit(app)
    lit = page.locator(".g-sources .g-text .g-lit")
    page.locator(".g-claim").nth(2).hover()
    expect(page.locator(".g-exact")).to_have_text("10 business days")
    page.locator(".g-claim").nth(1).click()
    page.mouse.move(0, 0)
    expect(lit).to_contain_text("Unused items")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    expect(lit.first).to_contain_text("does not cover")
    page.get_by_text("return label from the order").hover()
    expect(page.locator(".g-claim.g-lit")).to_contain_text("prepaid")


def test_clicking_a_bar_picks_out_its_claims(app, visit):
    page = visit(app)
    page.locator(".mark-rect path").first.click(position={"x": 4, "y": 4})
    expect(page.locator(".g-claim:visible")).to_have_count(1)
    expect(page.locator(".g-claim:visible")).to_contain_text("Gold members")


def test_typed_text_stays_text_and_is_never_lost(app, visit):
    answer = "🎉 <img src=http://127.0.0.1:9/x> **2*3*4** ![x](http://127.0.0.1:9/y) costs $9."
    page = visit(app)
    choose(page, "Sample", "Your own text")
    fill(page, "Answer", answer)
    click(page, "Paste many")
    page.get_by_role("textbox", name="Sources apart").fill("Penguins swim.\n\nIt costs $4.")
    click(page, "Add these sources")
    page.keyboard.press("Escape")
    expect(page.locator(".g-claim .g-text").last).to_contain_text("costs $9.")
    expect(page.locator(".g-chunk")).to_have_count(2)
    click(page, "Remove")
    expect(page.locator(".g-chunk .g-text")).to_have_text(["It costs $4."])
    choose_other(page, "Similar words")
    click(page, "Options")
    fill(page, "Model (a Hugging Face name or a folder)", "not a name!")
    expect(page.locator(".g-error")).to_contain_text("There is no model")
    page.keyboard.press("Escape")
    choose(page, "Sample", "Finance")
    click(page, "Review", "link")
    click(page, "Inspect", "link")
    choose(page, "Scorer", "Words (instant)")
    choose(page, "Sample", "Your own text")
    expect(page.get_by_role("textbox", name="Answer", exact=True)).to_have_value(answer)
    expect(page.get_by_role("textbox", name="Source 1")).to_have_value("It costs $4.")


def test_a_document_becomes_chunks(app, visit):
    page = visit(app)
    open_editor(page)
    click(page, "Add documents")
    page.locator("input[type=file]").set_input_files(
        {"name": "gold.md", "mimeType": "text/plain", "buffer": b"Gold members get free returns by courier."}
    )
    expect(page.locator(".g-label")).to_have_text("gold.md")
    expect(page.locator(".g-claim").nth(4)).to_contain_text("Source 4 backs it")


def test_a_repair_has_a_preview_and_an_undo(app, visit):
    page = visit(app)
    click(page, "Mend claim 3")
    expect(page.locator(".g-preview ins")).to_have_text("10")
    click(page, "Use the source's number")
    expect(page.locator(".g-claim").nth(2)).to_have_attribute("data-status", "supported")
    click(page, "Undo")
    expect(page.locator(".g-claim").nth(2)).to_have_attribute("data-status", "wrong-number")


def test_the_token_map_and_where_scorers_disagree(app, visit):
    page = visit(f"{app}/?scorer=bertscore&similarity=0.95")
    page.locator(".g-token", has_text="damage").hover()
    expect(page.locator(".g-readout")).to_contain_text("closest to “damage” in source 3")
    page.get_by_text("Compare scorers").click()
    expect(page.get_by_text(re.compile("disagree on [1-5] of 5"))).to_be_visible()
    slider(page, "Word similarity").press("Home")
    expect(page.get_by_text("100% of the answer has a close match")).to_be_visible()


def test_the_nli_slider_has_fine_steps_near_zero(app, visit):
    page = visit(f"{app}/?scorer=nli&threshold=0.005")
    expect(page.locator(".g-claim").nth(4)).to_contain_text("The model reads", timeout=300_000)
    slider(page).press("ArrowLeft")
    expect(page).to_have_url(re.compile("threshold=0.004"))


def test_the_html_export_works_offline(app, visit, tmp_path):
    page = visit(app)
    page.locator(".st-key-downloads").get_by_role("button").first.click()  # the chart has a Download button too
    with page.expect_download() as download:
        click(page, "Web page")
    download.value.save_as(tmp_path / "report.html")
    report = visit((tmp_path / "report.html").as_uri(), offline=True)
    report.locator(".g-claim").nth(2).hover()
    expect(report.locator(".g-exact")).to_have_text("10 business days")
    expect(report.locator(".g-rule")).to_have_text("Threshold 0.5")


def test_a_language_whose_negations_are_not_read_is_said_to_be(app, visit):
    page = visit(app)
    notice = page.get_by_text("so a missing or added “not” goes unseen")
    expect(page.locator(".g-claim").first).to_be_visible()
    expect(notice).to_have_count(0)
    choose(page, "Sample", "Your own text")
    fill(page, "Answer", "Huisdieren zijn in het hotel niet toegestaan.")
    expect(notice).to_be_visible()


def test_a_disclaimer_from_the_options_is_skipped(app, visit):
    page = visit(app)
    click(page, "Options")
    fill(page, "Standard disclaimers to skip, one a line", "Gold members get free returns by courier.")
    expect(page.locator(".g-claim").nth(4)).to_contain_text("One of your standard disclaimers")
