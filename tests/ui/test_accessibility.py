from importlib.resources import files

import pytest
from driving import choose, click, settle, write_own

# The package's own wrapper reads this file in the locale's encoding, which fails where that is not UTF-8.
AXE = (files("axe_playwright_python") / "axe.min.js").read_text(encoding="utf-8")
OURS = {"include": [["[data-testid=stHtml]"], ["[data-testid^=stBidiComponent]"]]}


def violations(page, context=OURS):
    page.evaluate(AXE)
    found = page.evaluate("context => axe.run(context ?? document)", context)
    assert found["passes"]
    return [(violation["id"], violation["nodes"][0]["html"][:150]) for violation in found["violations"]]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_our_markup_passes_axe_on_every_page(app, visit, scheme):
    page = visit(f"{app}/?scorer=bertscore", color_scheme=scheme)
    page.locator(".g-token").first.wait_for()
    page.locator(".g-claim").nth(2).click()
    found = violations(page)
    choose(page, "Scorer", "Words")
    write_own(
        page, "## Rooms\n| | Price |\n|---|---|\n| Oak | $9 |\n```\nx\n```", ",Price\nOak,$4", '{"a": {"b": [1, 2]}}'
    )
    found += violations(page)
    click(page, "Edit the answer")
    click(page, "Edit the sources")
    found += violations(page)
    click(page, "Compare", "link")
    click(page, "Open the sample runs")
    page.locator(".g-row").first.wait_for()
    found += violations(page)
    click(page, "Review", "link")
    page.locator(".g-pinned").wait_for()
    found += violations(page)
    click(page, "Threshold", "link")
    page.get_by_text("False alarms", exact=True).click()
    settle(page)
    assert found + violations(page) == []


def test_the_html_export_passes_axe(visit, grounding, jsonl, tmp_path):
    grounding(
        "check",
        jsonl([{"answer": "Sure! It costs $9. Penguins swim.", "chunks": ["It costs $4."]}]),
        "--output",
        "a.html",
    )
    assert violations(visit((tmp_path / "a.html").as_uri()), None) == []


def test_tab_reaches_a_claim_and_enter_opens_its_repair(app, visit):
    page = visit(app)
    page.locator(".g-claim").first.wait_for()
    for _ in range(30):
        page.keyboard.press("Tab")
        if page.locator(".g-action:focus").count():
            break
    page.keyboard.press("Enter")
    assert page.locator(".g-preview ins").inner_text() == "10"
