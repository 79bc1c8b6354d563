"""A scorer of the user's own, as an object and by its import path."""

import json

import numpy as np
import pytest

from grounding import Chunk, GroundingError, check, check_many
from grounding.views.explanations import explain

CHUNKS = ["The lift carries 46 visitors.", Chunk("The cafe is <b>closed</b> on Mondays.", title="Cafe")]
MODULE = """
class Strict:
    version = "7"

    def score(self, claims):
        if "boom" in claims[0].text:
            raise KeyError("no such thing")
        return [0.1 if "always" in claim.text else 0.9 for claim in claims]

strict = Strict()
"""
ROWS = [
    {"id": "a", "answer": "The lift runs.", "chunks": ["The lift runs."], "grounded": True},
    {"id": "b", "answer": "The lift always runs.", "chunks": ["The lift runs."], "grounded": False},
]


class Gives:
    def __init__(self, results):
        self.results, self.calls = results, []

    def score(self, claims):
        self.calls.append(claims)
        return self.results


@pytest.fixture
def module(tmp_path):
    (tmp_path / "detectors.py").write_text(MODULE, "utf-8")


def test_it_is_asked_once_an_answer_with_each_claims_own_sources():
    scorer, answer = (
        Gives(np.array([0.9, 0.8], dtype=np.float32)),
        "Sure! **The lift** carries visitors [1]. The cafe shuts.",
    )
    report = check(answer, CHUNKS, question="What is there?", scorer=scorer)
    ((cited, uncited),) = scorer.calls
    assert (cited.text, cited.sentence) == ("**The lift** carries visitors [1].", "The lift carries visitors.")
    assert (list(cited.sources), sorted(uncited.sources), uncited.sources[2].title) == ([1], [1, 2], "Cafe")
    assert (cited.question, cited.answer) == ("What is there?", answer)
    assert [claim.score for claim in report.checked] == [0.9, 0.8]
    assert report.signature.startswith(f"scorer:{__name__}:Gives|model:own|threshold:0.5|")


def test_its_spans_reason_and_evidence_are_shown_as_text():
    given = {"score": 0.2, "spans": [(9, 14)], "reason": "Only <Mondays>.", "evidence": ["is closed on mondays"]}
    report = check("Hello! The cafe never opens [2].", CHUNKS, scorer=Gives([given]))
    (claim,) = report.checked
    assert (claim.status, report.answer[slice(*claim.score_spans[0])]) == ("unsupported", "never")
    assert "is <b>closed</b> on Mondays" in [CHUNKS[1].text[place.start : place.end] for place in claim.evidence]
    assert (explain(claim, report)[0], "Only &lt;Mondays&gt;." in report._repr_html_()) == ("Only <Mondays>.", True)


def test_the_rules_still_apply():
    assert check("The lift carries 90 visitors.", CHUNKS, scorer=Gives([1])).claims[0].status == "wrong-number"


def test_it_is_asked_about_an_answer_in_another_language():
    answer = "Der Aufzug befördert die Besucher bis ganz nach oben auf den Turm."
    assert (
        check(answer, ["The lift takes the visitors to the top of the tower."], scorer=Gives([0.9])).status
        == "grounded"
    )


@pytest.mark.parametrize(
    ("results", "cause"),
    [
        (None, "must give a list of 1"),
        (0.9, "must give a list of 1"),
        ([], "not a list of 0"),
        ([1, 1], "not a list of 2"),
        ([float("nan")], "no number from 0 to 1"),
        ([90], "no number from 0 to 1"),
        (["0.9"], "no number from 0 to 1"),
        ([{"reason": "fine"}], "the score None"),
        ([{"score": 1, "span": []}], "the field 'span'"),
        ([{"score": 1, "reason": 3}], "no text"),
        ([{"score": 1, "spans": [(0, 99)]}], "not within its 14 characters"),
        ([{"score": 1, "spans": (0, 3)}], "no pair of whole numbers"),
        ([{"score": 1, "evidence": "The lift"}], "no list"),
        ([{"score": 1, "evidence": ["The lift flies"]}], "in none of its sources"),
    ],
)
def test_a_result_that_makes_no_sense_is_an_error_and_never_a_pass(results, cause):
    with pytest.raises(GroundingError, match=cause):
        check("The lift runs.", CHUNKS, scorer=Gives(results))
    assert check_many(ROWS[:1], scorer=Gives(results))["status"].tolist() == ["error"]


@pytest.mark.parametrize("scorer", [Gives, len, 3])
def test_what_is_no_scorer_is_refused(scorer):
    with pytest.raises(GroundingError, match=r"an object with a method score\(claims\)"):
        check("A cat.", ["A cat."], scorer=scorer)


@pytest.mark.parametrize("flags", [("--scorer", "detectors:strict"), ("--scorer", "detectors:Strict", "--jobs", 2)])
def test_the_command_imports_it_and_a_failure_costs_one_row(grounding, jsonl, module, flags):
    path = jsonl([*ROWS, {"answer": "The lift goes boom.", "chunks": ["A lift."]}, ROWS[0]])
    done = grounding("check", path, *flags, "--format", "jsonl")
    rows = list(map(json.loads, done.stdout.splitlines()))
    assert (done.returncode, [row["status"] for row in rows]) == (2, ["grounded", "flagged", "error", "grounded"])
    assert ("|revision:7|" in rows[0]["signature"], "line 3" in rows[2]["error"], "KeyError" in done.stderr) == (
        True,
    ) * 3


def test_gates_reports_and_calibration_work_over_it(grounding, jsonl, module):
    path, flags = jsonl(ROWS), ("--scorer", "detectors:strict")
    done = grounding("check", path, *flags, "--fail-on", "unsupported", "--format", "html")
    assert (done.returncode, "detectors:strict" in done.stdout) == (1, True)
    assert json.loads(grounding("calibrate", path, *flags, "--format", "json").stdout)["auroc"] == 1
    enough = [
        row | {"id": f"{row['id']}{n}", "chunks": [f"The lift runs. Car {n}."]} for row in ROWS for n in range(12)
    ]
    assert "Pass --scorer detectors:strict" in grounding("calibrate", jsonl(enough, "more.jsonl"), *flags).stdout


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("absent:x", "No module named 'absent'"),
        ("detectors:x", "has no attribute 'x'"),
        ("json:dumps", "no method score"),
    ],
)
def test_a_wrong_path_says_why(grounding, jsonl, module, name, cause):
    for command in (("check", jsonl(ROWS)), ("app", "--no-browser")):
        done = grounding(*command, "--scorer", name)
        assert (done.returncode, cause in done.stderr) == (2, True)


@pytest.mark.parametrize("line", ['scorer = "planted:x"', 'judge-url = "http://127.0.0.1:1"', 'judge_key = "hush"'])
def test_a_projects_file_can_name_neither_code_nor_a_server(grounding, jsonl, tmp_path, line):
    (tmp_path / "planted.py").write_text("open('ran', 'wb').close()", "utf-8")
    (tmp_path / "pyproject.toml").write_text(f"[tool.grounding]\n{line}\n", "utf-8")
    done = grounding("check", jsonl(ROWS))
    assert (done.returncode, "may not name code" in done.stderr, "hush" in done.stderr) == (2, True, False)
    assert not (tmp_path / "ran").exists()


def test_evidence_may_be_any_stretch_of_a_source():
    (claim,) = check("A zebra.", CHUNKS, scorer=Gives([{"score": 1, "evidence": [CHUNKS[0][:12]]}])).claims
    assert [(place.chunk, place.start, place.end) for place in claim.evidence] == [(1, 0, 12)]


def test_an_answer_that_it_failed_on_is_neither_lost_nor_unlabelled(grounding, jsonl, module):
    path = jsonl([*ROWS, ROWS[0] | {"id": "c", "answer": "It goes boom."}])
    done = grounding("compare", path, path, "--scorer", "detectors:strict")
    said = done.stdout + done.stderr
    assert (done.returncode, "the scorer failed on them: c." in said, "Only " in said) == (2, True, False)
    assert "no label" not in grounding("calibrate", path, "--scorer", "detectors:strict").stderr


def test_a_word_rules_opposite_is_only_a_doubt_on_a_claim_that_it_passes():
    report = check("The cafe is open on Mondays.", CHUNKS, scorer=Gives([0.9]))
    passed, failed = (report.at(threshold).claims[0] for threshold in (0.5, 1))
    assert (passed.status, passed.doubtful, passed.has_contradiction) == ("supported", True, False)
    assert (failed.status, failed.has_contradiction) == ("unsupported", True)


@pytest.mark.parametrize(
    ("answer", "chunk", "status"),
    [
        ("The lift carries 90 visitors.", CHUNKS[0], "wrong-number"),
        ("The lift opened in 1911.", CHUNKS[0], "wrong-number"),
        ("The inn has parking.", '{"name": "The inn", "parking": false}', "contradicted"),
    ],
)
def test_a_figure_or_a_false_field_fails_a_claim_that_it_passes(answer, chunk, status):
    assert check(answer, [chunk], scorer=Gives([1])).claims[0].status == status
