import subprocess
import sys

import pytest

from grounding import CitationError, GroundingError, check, is_grounded, support

CHUNKS = ["The tower is made of wrought iron.", "Tickets are sold online.", "The lift carries 46 visitors."]
ANSWER = "The tower is made of wrought iron [1]. Penguins guard the entrance [2]. The lift carries 90 visitors [3]."


@pytest.mark.parametrize(
    ("sentence", "chunks", "least", "result"),
    [
        ("the sky is blue", ["The sky is blue today."], 0.5, True),
        ("the moon is purple", ["The sky is blue today."], 0.5, True),
        ("cats and dogs run fast", ["dogs run fast in parks"], 0.9, False),
        ("the sky is blue", [], 0, False),
        ("cat", ["concatenate"], 0.5, False),
        ("blue today", ["Blue, today."], 1, True),
        ("go go go stop", ["go"], 0.75, True),
        ("red green", ["red", "green"], 1, False),
        ("c++ (beta)", ["We use C++ (beta)."], 1, True),
    ],
)
def test_is_grounded(sentence, chunks, least, result):
    assert is_grounded(sentence, chunks, least) is result


def test_is_grounded_by_pairs_sees_order():
    assert is_grounded("dogs chase cats", ["Dogs chase cats."], 1, n=2)
    assert not is_grounded("cats chase dogs", ["Dogs chase cats."], 0.5, n=2)


@pytest.mark.parametrize(("sentence", "least"), [(" ", 0.5), ("sky", -0.1), ("sky", 1.1), ("sky", float("nan"))])
def test_is_grounded_refuses(sentence, least):
    with pytest.raises(ValueError, match=r"blank|between 0 and 1"):
        is_grounded(sentence, ["sky"], least)


@pytest.mark.parametrize(
    ("claim", "score"),
    [
        ("The lift carries 46 visitors.", 1.0),
        ("Penguins guard the entrance.", 0.0),
        ("The lift carries 90 visitors.", 0.3),
        ("It is what it is.", 0.0),
        ("", 0.0),
        ("46", 1.0),
        ("90", 0.3),
    ],
)
def test_support(claim, score):
    assert support(claim, CHUNKS[2]) == pytest.approx(score)


def test_one_report_holds_three_statuses():
    report = check(ANSWER, CHUNKS)
    assert [claim.status for claim in report.claims] == ["supported", "unsupported", "wrong-number"]
    assert report.status == "flagged"
    assert report.signature == "scorer:overlap|model:none|threshold:0.5|version:0.1.0"


def test_the_fields_of_a_claim():
    fields = check("The lift carries 90 visitors [2].", ["", CHUNKS[2]]).to_dict()["claims"][0]
    assert fields.items() >= {
        "start": 0, "end": 33, "status": "wrong-number", "score": 1.0, "cites": [2], "citation": "ok",
        "findings": [{"kind": "number", "start": 17, "end": 19, "text": "90", "expected": "46"}],
        "evidence": [{"chunk": 2, "start": 0, "end": 29}],
    }.items()  # fmt: skip


@pytest.mark.parametrize("order", [1, -1])
def test_two_is_the_second_chunk_in_any_claim_order(order):
    claims = ["Tickets are sold online [2].", "The tower is made of wrought iron [1]."][::order]
    report = check(" ".join(claims), CHUNKS)
    assert [claim.evidence[0].chunk for claim in report.claims] == [2, 1][::order]
    assert report.status == "grounded"


@pytest.mark.parametrize("marker", ["[0]", "[4]", "[1, 9]"])
def test_a_marker_with_no_chunk(marker):
    answer = f"The tower is made of wrought iron {marker}."
    with pytest.raises(CitationError, match="names no chunk") as caught:
        check(answer, CHUNKS)
    assert isinstance(caught.value, IndexError)
    assert isinstance(caught.value, ValueError)
    report = check(answer, CHUNKS, strict=False)
    assert (report.claims[0].citation, report.status) == ("missing", "flagged")


def test_a_threshold_is_applied_without_changing_the_report():
    report = check("The tower is made of shiny steel.", CHUNKS)
    assert [report.at(t).claims[0].status for t in (0.4, 0.9)] == ["supported", "unsupported"]
    assert report.at(0.9) == check("The tower is made of shiny steel.", CHUNKS, threshold=0.9)
    assert report.threshold == 0.5


def test_no_source_text_is_unsupported_at_any_threshold():
    assert check("The shop opens.", [""], threshold=0).claims[0].status == "unsupported"


def test_the_question_alone_supports_nothing():
    report = check(
        "Yes, dogs swim free in the heated pool.", ["The pool opens."], question="Do dogs swim free in the heated pool?"
    )
    assert report.status == "flagged"
    assert (
        check(
            "Yes, 12 dogs swim free in the pool.", ["The pool opens."], question="Do 12 dogs swim free in the pool?"
        ).status
        == "flagged"
    )


def test_ngram_scores_by_the_plain_rule():
    assert check("the moon is purple [1]", ["The sky is blue today."], scorer="ngram").claims[0].score == 0.5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"answer_with_cites": "x" * 200_001, "chunks": []}, "the limit is 200,000"),
        ({"answer_with_cites": "x", "chunks": ["y" * 5_000_001]}, "the limit is 5,000,000"),
        ({"answer_with_cites": "x", "chunks": "one text"}, "must be a list"),
        ({"answer_with_cites": None, "chunks": []}, "must be a text"),
        ({"answer_with_cites": "x", "chunks": [], "scorer": "magic"}, "Choose one of"),
        ({"answer_with_cites": "x", "chunks": [], "threshold": 55}, "between 0 and 1"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(GroundingError, match=message):
        check(**arguments)


def test_importing_and_checking_loads_nothing_heavy():
    heavy = "{'streamlit', 'pandas', 'torch', 'onnxruntime', 'transformers', 'numpy'}"
    code = f"import sys, grounding; grounding.check('A cat.', ['A cat.']); print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").strip() == "set()"
