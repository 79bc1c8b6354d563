"""A check and a scorer each take one function or class, and one line that lists it."""

from dataclasses import replace

from grounding import check
from grounding.judging import checks
from grounding.judging.checks.check import Observation
from grounding.judging.checks.findings import finding
from grounding.judging.scorers.base import Score
from grounding.judging.scorers.registry import SCORERS
from grounding.report import Kind, Status
from grounding.views.explanations import explain

TEXT = "The lift always runs."


def test_a_finding_declares_its_status(monkeypatch):
    def check_always(one):
        for word in one.words:
            if word.folded == "always":
                yield Observation(finding=finding(Kind.WORD, one.claim, *word[:2], fails=Status.UNSUPPORTED))

    monkeypatch.setattr(checks, "CHECKS", (check_always, *checks.CHECKS))
    (claim,) = check(TEXT, ["Always, the lift runs."], threshold=0).claims
    assert (claim.status, claim.score, claim.findings[0].text, claim.flagged_above() < 0) == (
        "unsupported",
        1,
        "always",
        True,
    )


def test_a_scorer_gets_plain_texts_and_its_spans_and_reason_are_shown(monkeypatch):
    class Doubter:
        setup, costly = "model:none", True

        def score(self, claims):
            asked = [(item.claim.as_sentence, [passage.prose for passage in item.passages]) for item in claims]
            assert asked == [(TEXT, ["The lift runs."])]
            return [Score(0.1, spans=((9, 15),), reason="Nothing says <always>.")]

    entry = replace(SCORERS["overlap"], name="doubter", build=lambda _: Doubter(), counts_words=False)
    monkeypatch.setitem(SCORERS, entry.name, entry)
    report = check(f"Sure! {TEXT}", ["The lift runs."], scorer="doubter")
    claim = report.claims[1]
    assert (claim.to_dict()["score_spans"], explain(claim, report)[0]) == ([[15, 21]], "Nothing says <always>.")
    assert "Nothing says &lt;always&gt;." in report._repr_html_()
    assert explain(report.at(0).claims[1], report.at(0)) == []
