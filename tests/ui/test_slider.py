"""The slider, the chart and the address, on the page and in the report."""

import re
from collections import Counter

import pytest
from driving import along, choose, click, fill, serving, settle, slider, statuses
from playwright.sync_api import expect

from grounding import check
from grounding.ui.state.inspecting import samples
from grounding.views.explanations import badge, explain

SHOWN = """async input => {
  const steps = [];
  for (let step = 0; step <= 100; step++) {
    input.value = step / 100;
    input.dispatchEvent(new Event("input"));
    await new Promise(requestAnimationFrame);
    const host = document.querySelector(".st-key-editor .stBidiComponentIsolated");
    const root = host?.shadowRoot ?? document;
    const all = (selector, within = root) => [...within.querySelectorAll(selector)];
    const why = (claim) => all(".g-why", claim).map((p) => p.textContent).join(" ");
    const bars = all(".g-bar i, .columns_marks path", document);
    steps.push({
      claims: all(".g-claim").map((claim) => [claim.dataset.status, why(claim)]),
      counts: all(".g-count").map((chip) => [chip.classList[1].slice(2), Number(chip.querySelector("b").textContent)]),
      chart: bars.map((bar) => bar.title || bar.ariaLabel.split(": ")[1]).join(", "),
    });
  }
  return steps;
}"""


@pytest.fixture(params=["page", "report"])
def live(request, app, visit, tmp_path):
    def open_it(query="", **options):
        page = visit(f"{app}/?{query}", **options)
        page.locator(".columns_marks path").first.wait_for(state="attached")
        if request.param == "page":
            return page
        click(page, "Share")
        with page.expect_download() as download:
            click(page, "Download the report")
        download.value.save_as(tmp_path / "report.html")
        return visit((tmp_path / "report.html").as_uri(), offline=True, **options)

    return open_it


def test_every_step_agrees_with_report_at(live):
    case = samples()["finance"]
    scored = check(case.answer, case.chunks, question=case.question, strict=False)
    steps = slider(live("sample=finance")).evaluate(SHOWN)
    assert len({str(shown) for shown in steps}) >= 3
    for step, shown in enumerate(steps):
        report = scored.at(step / 100)
        for claim, (status, why) in zip(report.claims, shown["claims"], strict=True):
            assert (status, " ".join(explain(claim, report)) in why) == (claim.status, True)
        assert dict(shown["counts"]) == Counter(badge(claim).name for claim in report.claims)
        charted = Counter(label for n, label in re.findall(r"(\d+) ([a-z ]+)", shown["chart"]) for _ in range(int(n)))
        assert charted == Counter(badge(claim).label for claim in report.checked)


def test_dragging_without_releasing_and_the_chart_both_ways(live):
    page = live()
    entries, plot = page.evaluate("history.length"), page.locator(".plot_marks")
    page.mouse.move(*along(slider(page), 0.5))
    page.mouse.down()
    page.mouse.move(*along(slider(page), 0.05), steps=5)
    expect(page.locator(".g-counts")).not_to_contain_text("unsupported")
    page.mouse.move(*along(slider(page), 0), steps=2)
    expect(page.get_by_text("Threshold 0.00").last).to_be_visible()
    page.mouse.up()
    page.mouse.move(*along(plot, 0.003))
    page.mouse.down()
    page.mouse.move(*along(plot, 0.9), steps=5)
    expect(slider(page)).to_have_attribute("aria-valuetext", "0.90")
    assert statuses(page).count("unsupported") == 3
    page.mouse.up()
    settle(page)
    assert (slider(page).input_value(), page.evaluate("history.length")) == ("0.9", entries)
    page.mouse.move(*along(plot, 0.225))
    expect(page.locator("[data-pointed]")).to_contain_text("Gold members")
    page.mouse.click(*along(plot, 0.225))
    expect(page.locator(".g-claim:visible")).to_have_count(1)
    page.get_by_role("button", name="Show all claims").click()
    page.locator(".g-claim").nth(2).hover()
    lit = page.locator(".g-bar.g-lit, .lit_marks path")
    expect(lit).to_have_count(1)
    assert along(lit, 0.5)[0] == pytest.approx(along(plot, 0.775)[0], abs=3)


def test_touch_moves_the_thumb_and_the_rule(app, visit):
    page = visit(app, has_touch=True, viewport={"width": 820, "height": 1100})
    fingers = page.context.new_cdp_session(page)
    for target, start, end in ((page.locator(".plot_marks"), 0.5, 0.8), (slider(page), 0.79, 0.0)):
        for kind, shares in (("touchStart", [start]), ("touchMove", [0.6]), ("touchMove", [end]), ("touchEnd", [])):
            points = [dict(zip("xy", along(target, share), strict=True)) for share in shares]
            fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        expect(page).to_have_url(re.compile(f"threshold={end:g}$"))


def test_another_page_follows_the_thumb_and_quick_keys_are_not_pulled_back(app, visit):
    page = visit(f"{app}/threshold?file=sample")
    page.mouse.move(*along(slider(page), 0.5))
    page.mouse.down()
    page.mouse.move(*along(slider(page), 0), steps=5)
    expect(page.locator(".g-headline")).to_contain_text("At 0 ")
    page.mouse.up()
    for _ in range(12):
        page.keyboard.press("ArrowRight", delay=30)
    expect(page.locator(".g-headline")).to_contain_text("At 0.12 ")
    expect(slider(page)).to_have_value("0.12")


def test_a_link_gives_the_same_view_and_says_what_it_cannot_carry(app, visit):
    page = visit(app)
    choose(page, "Sample", "Finance")
    slider(page).press("PageUp")
    click(page, "Options")
    fill(page, "Standard disclaimers to skip, one a line", "The company plans to open offices in Brazil next spring.")
    page.get_by_label("Independent sources required").fill("2")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("min_sources=2"))
    settle(page)
    expect(page.locator(".g-inspect")).to_contain_text("2 are required")
    expect(visit(page.url).locator(".g-view")).to_have_text(page.locator(".g-view").inner_text(), use_inner_text=True)
    page.keyboard.press("Escape")
    click(page, "Edit the answer")
    fill(page, "Answer", "Penguins swim.")
    click(page, "Share")
    expect(page.get_by_text("A link cannot carry your edits. Send the report instead.")).to_be_visible()
    expect(visit(page.url).get_by_text("A link cannot carry its sender's edits")).to_be_visible()
    expect(visit(f"{app}/review?file=own").get_by_text("A link cannot carry a file,")).to_be_visible()
    expect(visit(f"{app}/?as_of=soon&threshold=2").get_by_text("here: as_of=soon, threshold=2.")).to_be_visible()


def test_a_reload_keeps_the_options_that_no_link_may_set(app, visit):
    page = visit(f"{app}/?scorer=calibrated")
    click(page, "Options")
    fill(page, "Weights file", "mine.json")
    page.reload()
    expect(page.locator(".g-error")).to_contain_text("mine.json")
    assert "mine" not in page.url


def test_a_teams_host_name_is_let_in_only_when_named(app, visit):
    with serving("--allow-host", "team.localhost") as (address, _):
        expect(visit(address.replace("127.0.0.1", "team.localhost")).locator(".g-claim")).to_have_count(6)
        expect(visit(address).locator(".g-claim")).to_have_count(6)
