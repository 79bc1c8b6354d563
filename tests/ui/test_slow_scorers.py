"""Meaning, a judge and a scorer of one's own on the page: asking first, pending claims, and a file being scored."""

import json
import shutil
import threading
from pathlib import Path

import pytest
from driving import choose, click, fill, serving, settle, statuses
from hubs import mock_hub
from judges import agreeable, mock_judge
from playwright.sync_api import expect

from grounding import check
from grounding.judging.models.defaults import EMBEDDING_MODEL, NLI_MODEL, NLI_MODEL_MB
from grounding.judging.models.hub import INT8_FILE, TORCH_FILES, model_folder
from grounding.runs.verdicts.store import Store
from grounding.ui.state.inspecting import samples

KEY = "sk-test-0123456789"
PENDING = ".g-claim[data-status=pending]"
# By the page's own timers, since on a busy machine the driver's keys can come far enough apart to count as a pause.
TYPE_STEADILY = """async (text) => {
  for (const letter of text) {
    document.execCommand("insertText", false, letter);
    await new Promise((done) => setTimeout(done, 20));
  }
}"""
ROWS = [
    {"id": name, "answer": f"The {name} has 9 rooms.", "chunks": [f"The {name} has 4 rooms."]}
    for name in ("inn", "mill", "barn")
]
ROWS += [{"id": f"r{n}", "answer": f"Hut {n} is open.", "chunks": [f"Hut {n} is open today."]} for n in range(17)]


@pytest.fixture
def judge(tmp_path):
    """It answers about the texts that `held` spares at once, and about the others when `go` is set."""
    with mock_judge() as mock:
        mock.go, mock.held = threading.Event(), lambda _: True

        def reply(material):
            if mock.held(material):
                mock.go.wait()
            return agreeable(material)

        mock.replies, mock.flags = [reply], ("--judge-url", mock.url, "--model", "small")
        mock.env = {"GROUNDING_JUDGE_KEY": KEY, "GROUNDING_CACHE": str(tmp_path / "cache")}
        yield mock
        mock.go.set()


def test_the_list_leads_with_plain_choices_and_a_link_can_set_up_nothing(app, visit):
    page = visit(f"{app}/?scorer=os:abort&judge_url=http://127.0.0.1:1")
    expect(page.get_by_role("combobox", name="Scorer")).to_have_value("Words (instant)")
    page.get_by_role("combobox", name="Scorer").click()
    expect(page.get_by_role("option")).to_have_text(["Words (instant)", "Meaning (a local model)", "Your judge"])
    page.get_by_role("option", name="Your judge").click()
    expect(page.get_by_text("No judge is set up")).to_be_visible()
    expect(page.locator(".g-counts")).to_contain_text("5 not scored")


@pytest.fixture
def fresh_machine(monkeypatch, tmp_path):
    """New processes have no model, and download the real one from a stand-in for the hub."""
    folders = {
        NLI_MODEL: model_folder(NLI_MODEL, TORCH_FILES),
        EMBEDDING_MODEL: model_folder(EMBEDDING_MODEL, INT8_FILE),
    }
    models = {name: {f.relative_to(at).as_posix(): f for f in at.rglob("*.*")} for name, at in folders.items()}
    with mock_hub(models, monkeypatch, tmp_path):
        yield {"GROUNDING_CACHE": str(tmp_path / "cache")}
    shutil.rmtree(tmp_path / "hub", ignore_errors=True)


def test_meaning_asks_before_its_download_and_then_agrees_with_check(visit, fresh_machine, tmp_path):
    with serving(env=fresh_machine) as (address, _):
        page = visit(f"{address}/?scorer=meaning")
        expect(page.locator(".g-info")).to_contain_text(f"one download of {NLI_MODEL_MB} MB")
        expect(page.get_by_role("button", name="Download the model")).to_be_visible()
        expect(page.locator(PENDING).nth(1)).to_contain_text("By words: wrong number.")
        page.goto(f"{address}/?comparing=1&compared=bertscore")
        expect(page.locator(".g-info")).to_contain_text(f"for the model {EMBEDDING_MODEL}")
        page.goto(address)
        scorer = page.get_by_role("combobox", name="Scorer")
        expect(scorer).to_have_value("Words (instant)")  # a link's scorer is not remembered
        settle(page)
        assert not list(tmp_path.glob("hub/*/blobs/*"))
        page.get_by_role("button", name=f"Get Meaning ({NLI_MODEL_MB} MB download)").dblclick()
        expect(scorer).to_have_value("Meaning (a local model)")
        settle(page)
        page.goto(address)
        expect(scorer).to_have_value("Meaning (a local model)")
        expect(page.locator(".g-claim[data-status=supported]").first).to_be_visible(timeout=400_000)
        expect(page.locator(PENDING)).to_have_count(0, timeout=400_000)
        case = next(iter(samples().values()))
        report = check(case.answer, case.chunks, question=case.question, scorer="meaning")
        assert statuses(page) == [claim.status for claim in report.claims]
        click(page, "Options")
        page.get_by_text("Chart word overlap").click()
        expect(page.get_by_text("Share of the claim's words found in the sources")).to_be_visible()
        click(page, "Clear the cache of scores")
        assert not list(tmp_path.glob("cache/scores*"))


def test_typing_goes_on_while_verdicts_arrive_and_a_late_one_is_not_shown(judge, visit):
    with serving(*judge.flags, env=judge.env) as (address, _):
        page = visit(address)
        expect(page.locator(".g-info")).to_contain_text(f"sent to the model “small” at 127.0.0.1:{judge.server_port}")
        expect(page.get_by_role("button", name="Download", exact=True)).to_be_disabled()
        click(page, "Edit the answer")
        fill(page, "Answer", "Unused items can be returned [1].")
        expect(page.locator(PENDING)).to_have_count(1)
        field = page.get_by_role("textbox", name="Answer", exact=True)
        field.press("End")
        threading.Timer(0.2, judge.go.set).start()
        page.evaluate(TYPE_STEADILY, " Keep the original packaging if you can [1].")
        expect(field).to_have_value("Unused items can be returned [1]. Keep the original packaging if you can [1].")
        expect(field).to_be_focused()
        expect(page.locator(".g-claim[data-status=supported]")).to_have_count(2)
        assert KEY not in page.content() + page.url
        assert all(request.material["answer"].endswith("].") for request in judge.requests)  # never half typed


def test_a_judges_failure_is_shown_and_can_be_tried_again(judge, visit):
    judge.replies = [(400, {}, "<b>busy</b>"), agreeable]
    with serving(*judge.flags, env=judge.env) as (address, _):
        page = visit(address)
        expect(page.get_by_role("alert")).to_contain_text("400: “<b>busy</b>”")
        assert ("supported" in statuses(page), len(judge.requests)) == (False, 1)
        click(page, "Try again")
        expect(page.locator(PENDING)).to_have_count(0)


def test_answers_that_the_judge_failed_on_are_not_counted_and_can_be_tried_again(judge, visit, jsonl):
    judge.replies = [(200, {}, "?"), agreeable]
    with serving(jsonl(ROWS[:3]), *judge.flags, env=judge.env) as (address, _):
        page = visit(f"{address}/review")
        expect(page.get_by_text("2 of 2 answers flagged")).to_be_visible()
        page.get_by_text("1 row could not be checked").click()
        click(page, "Try again")
        expect(page.get_by_text("3 of 3 answers flagged")).to_be_visible()
    assert len(judge.requests) == 4


def test_a_file_is_reviewed_while_scored_can_be_stopped_and_is_not_scored_again(judge, visit, jsonl):
    judge.held = lambda material: "Hut" in material["answer"]
    path = jsonl(ROWS)
    with serving(path, *judge.flags, env=judge.env) as (address, _):
        page = visit(f"{address}/review")
        expect(page.get_by_text("Scored 3 of 20 answers.")).to_be_visible()
        first = page.locator(".g-claim.g-pinned .g-text").inner_text()
        page.keyboard.press("n")
        expect(page.get_by_text("Reviewed 1 of 3 claims")).to_be_visible()
        second = page.locator(".g-claim.g-pinned .g-text").inner_text()
        page.get_by_role("button", name="Stop").dblclick()
        expect(page.get_by_text("Stopped after 3 of 20 answers.")).to_be_visible()
        page.get_by_test_id("stPopoverButton").get_by_text("Download").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="JSON Lines").click()
        lines = map(json.loads, Path(download.value.path()).read_bytes().splitlines())
        assert [row["status"] for row in lines] == ["flagged"] * 3 + ["error"] * 17
        page.keyboard.press("Escape")
        judge.go.set()
        page.wait_for_timeout(1000)  # time for a run that had not stopped to ask about the rest
        assert len(judge.requests) < len(ROWS)
        click(page, "Resume")
        expect(page.get_by_text("Reviewed 1 of 20 claims")).to_be_visible()
        expect(page.locator(".g-claim.g-pinned .g-text")).to_have_text(second)
        ((case, (given,), _),) = Store().histories()
        assert (case.answer, given.backed, "scorer:judge" in given.signature) == (first, False, True)
    with serving(path, *judge.flags, env=judge.env) as (address, _):
        (page := page.context.new_page()).goto(f"{address}/review")
        expect(page.get_by_text("Reviewed 1 of 20 claims")).to_be_visible()
    assert len(judge.requests) == len(ROWS)


def test_a_scorer_of_ones_own_is_on_every_page(visit, tmp_path):
    (tmp_path / "mine.py").write_text("class Half:\n  def score(self, claims): return [0.45] * len(claims)\n", "utf-8")
    with serving("--scorer", "mine:Half", env={"PYTHONPATH": str(tmp_path)}, forked=False) as (address, _):
        page = visit(address)
        expect(page.get_by_role("combobox", name="Scorer")).to_have_value("Yours (Half)")
        expect(page.locator(".g-score").first).to_have_text("0.45")
        choose(page, "Scorer", "Words")
        choose(page, "Scorer", "Yours")
        click(page, "Threshold", "link")
        click(page, "Open the sample batch")
        expect(page.locator(".g-headline")).to_contain_text("At 0.5 ")
        page.reload()
        settle(page)
        assert "scorer=mine%3AHalf" in page.url
