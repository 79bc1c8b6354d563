import re

from driving import choose, choose_other, click, download, fill, slider, statuses, upload, write_own
from playwright.sync_api import expect


def test_the_first_screen_shows_every_status_and_the_chart(app, visit):
    page = visit(app, viewport={"width": 1280, "height": 720})
    expect(page.locator(".g-claim")).to_have_count(6)
    assert set(statuses(page)) == {"supported", "unsupported", "wrong-number", "contradicted", "skipped"}
    expect(page.locator("mark.g-3-number")).to_have_text("3 business days")
    expect(page.locator(".g-claim").nth(1)).to_contain_text("Worked out: 30 days − 12 days = 18 days.")
    expect(page.locator(".g-claim.g-doubtful")).to_contain_text("Check this. Answer: “must” / source 2: “may”.")
    expect(page.locator(".g-claim.g-doubtful .g-symbol")).to_have_text("?")
    for part in (
        page.get_by_role("button", name="Paste your own"),
        slider(page),
        page.locator(".g-claim").last,
        page.get_by_test_id("stVegaLiteChart"),
        page.get_by_text("cannot see meaning"),
    ):
        expect(part).to_be_in_viewport(ratio=0.95)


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
    expect(lit).to_contain_text(["The warranty does", "not cover", "water damage"])
    page.locator(".g-result").get_by_text("return label from the order").hover()
    expect(page.locator(".g-claim.g-lit")).to_contain_text("prepaid")


def test_skipped_text_is_quiet_until_it_is_chosen(app, visit):
    page = visit(app)
    reason = page.get_by_text("Not checked. A pleasantry.")
    expect(page.get_by_text("Sorry about the kettle!").last).to_be_visible()
    expect(reason).to_be_hidden()
    page.locator(".g-claim").first.click()
    expect(reason).to_be_visible()


def test_a_tables_cell_is_lit_and_its_label_stays_in_view(app, visit):
    page = visit(app)
    rows = "".join(f"<tr><td>Room {n}</td><td>${100 + n}</td></tr>" for n in range(40))
    write_own(
        page, "| Room | Price |\n|---|---|\n| **Room 35** | $99 |", f"<table><tr><th>Room<th>Price</tr>{rows}</table>"
    )
    click(page, "Edit the sources")
    fill(page, "File or address of source 1", "rates.pdf")
    fill(page, "Page of source 1", "4")
    click(page, "Read the sources")
    claim = page.locator("tbody.g-claim")
    expect(claim.locator("strong")).to_have_text("Room 35")
    expect(claim).to_contain_text("Source 1 (rates.pdf, page 4) says $135, not $99.")
    claim.hover()
    expect(page.locator("td .g-exact")).to_have_text("$135")
    for part in ("td .g-exact", ".g-label", ".g-result .g-number"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.95)


def test_typed_text_stays_text_and_is_never_lost(app, visit):
    answer = "🎉 <img src=http://127.0.0.1:9/x> **2*3*4** ![x](http://127.0.0.1:9/y) [go](javascript:x) costs $9."
    page = visit(app)
    write_own(page, answer, "It costs $4. <script>alert(1)</script><img src=http://127.0.0.1:9/z>")
    expect(page.locator(".g-claim .g-text")).to_contain_text(["<img src=http://127.0.0.1:9/x> 2*3*4 !x"])
    expect(page.locator(".g-view :is(a, img, script)")).to_have_count(0)
    choose_other(page, "Similar words")
    click(page, "Options")
    fill(page, "Model (a Hugging Face name or a folder)", "not a name!")
    expect(page.locator(".g-error")).to_contain_text("There is no model")
    page.keyboard.press("Escape")
    click(page, "Edit the answer")
    expect(page.get_by_role("textbox", name="Answer", exact=True)).to_have_value(answer)
    choose(page, "Sample", "Finance")
    click(page, "Review", "link")
    click(page, "Inspect", "link")
    choose(page, "Scorer", "Words (instant)")
    choose(page, "Sample", "Your own text")
    expect(page.get_by_role("textbox", name="Answer", exact=True)).to_have_value(answer)


def test_a_document_becomes_chunks(app, visit):
    page = visit(app)
    click(page, "Edit the sources")
    click(page, "add documents")
    upload(page, "gold.md", b"Gold members get free returns by courier.")
    click(page, "Add these sources")
    expect(page.get_by_role("textbox", name="File or address of source 4")).to_have_value("gold.md")
    expect(page.locator(".g-claim").nth(4)).to_contain_text("Source 4 (gold.md) backs it")


def test_the_token_map_and_where_scorers_disagree(app, visit, tmp_path):
    page = visit(f"{app}/?scorer=bertscore&similarity=0.95")
    page.locator(".g-token", has_text="damage").hover()
    expect(page.locator(".g-readout")).to_contain_text("closest to “damage” in source 3")
    page.get_by_text("Compare scorers").click()
    expect(page.get_by_text(re.compile("disagree on [1-5] of 5"))).to_be_visible()
    slider(page, "Word similarity").press("Home")
    expect(page.get_by_text("100% of the answer has a close match")).to_be_visible()
    report = visit(download(page, "Web page", tmp_path).as_uri())
    expect(report.get_by_text("100% of the answer has a close match")).to_be_visible()
    report.locator(".g-token", has_text="damage").hover()
    expect(report.locator(".g-readout")).to_contain_text("closest to “damage” in source 3")
    choose(page, "Sample", "Finance")
    expect(page.locator(".g-grid strong", has_text="Revenue")).to_be_visible()


def test_the_nli_slider_has_fine_steps_near_zero(app, visit):
    page = visit(f"{app}/?scorer=nli&threshold=0.005")
    expect(page.locator(".g-claim").nth(4)).to_contain_text("The model reads", timeout=300_000)
    slider(page).press("ArrowLeft")
    expect(page).to_have_url(re.compile("threshold=0.004"))


def test_a_language_whose_negations_are_not_read_is_said_to_be(app, visit):
    page = visit(app)
    notice = page.get_by_text("so a missing or added “not” goes unseen")
    expect(page.locator(".g-claim").first).to_be_visible()
    expect(notice).to_have_count(0)
    write_own(page, "Huisdieren zijn in het hotel niet toegestaan.")
    expect(notice).to_be_visible()


def test_a_disclaimer_from_the_options_is_skipped(app, visit):
    page = visit(app)
    click(page, "Options")
    fill(page, "Standard disclaimers to skip, one a line", "Gold members get free returns by courier.")
    expect(page.locator(".g-claim").nth(4)).to_contain_text("One of your standard disclaimers")
