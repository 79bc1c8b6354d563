import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grounding import check
from grounding.repair.edits import EditKind, apply_edits
from grounding.repair.suggestions import fix_answer, suggest_edits
from grounding.settings import Settings

CHUNKS = [
    "The lift carries 46 visitors. The tower cost $3 million.",
    "The lodge closes at 17:00 in winter.",
    "The fire destroyed 214 homes.",
]
SAFE = set(EditKind) - {EditKind.REMOVAL}


def fixed(answer, chunks=CHUNKS, kinds=SAFE):
    report, edits = fix_answer(check(answer, chunks, strict=False), Settings(), kinds)
    assert apply_edits(answer, edits) == report.answer
    return report.answer


@pytest.mark.parametrize(
    ("answer", "mended"),
    [
        ("- The lift carries **90** visitors [1].", "- The lift carries **46** visitors [1]."),
        ("The lift carries 90 visitors.", "The lift carries 46 visitors [1]."),
        ("The tower cost **$3** billion [1].", "The tower cost **$3 million** [1]."),
        ("The fire destroyed more than 300 homes [3].", "The fire destroyed 214 homes [3]."),
        ("The lodge closes at 6 pm in winter [2].", "The lodge closes at 17:00 in winter [2]."),
        ("The lift carries 46 visitors [doc3].", "The lift carries 46 visitors [doc1]."),
        ("The lift carries 46 visitors (Source 9).", "The lift carries 46 visitors (Source 1)."),
        (
            "The lift carries visitors.[^1] The fire destroyed homes.",
            "The lift carries visitors.[^1] The fire destroyed homes.[^3]",
        ),
        ("| Event | Homes |\n|---|---|\n| Fire | 200 |", "| Event | Homes |\n|---|---|\n| Fire | 214 [3] |"),
        ("Penguins guard the gate.", "Penguins guard the gate."),
    ],
)
def test_fix(answer, mended):
    assert fixed(answer) == mended


@pytest.mark.parametrize(
    ("answer", "chunks"),
    [
        ("The ticket costs $8 [1].", ["The ticket costs $5 or $6."]),
        ("The ticket costs $8.", ["The ticket costs $5.", "The ticket costs $6."]),
        ("The trip takes 9 days [1].", ["The trip takes 3-5 days."]),
        ("The lake freezes.", ["The lake freezes.", "In winter the lake freezes."]),
    ],
)
def test_no_edit_unless_the_evidence_gives_exactly_one(answer, chunks):
    assert fixed(answer, chunks) == answer


@pytest.mark.parametrize(
    ("answer", "mended"),
    [
        ("- Penguins guard it.\n- The lift carries visitors [1].", "- The lift carries visitors [1]."),
        ("The lift carries visitors [1]. Penguins guard it.\n\nPirates own it.", "The lift carries visitors [1]."),
        ("The lift carries visitors [1], and penguins guard it [2].", "The lift carries visitors [1]."),
        ("Penguins guard it [2], and the lift carries visitors [1].", "The lift carries visitors [1]."),
    ],
)
def test_removal_leaves_tidy_text(answer, mended):
    assert fixed(answer, kinds=set(EditKind)) == mended


sentences = st.builds(
    lambda template, number, marker: template.format(number) + marker,
    st.sampled_from(
        [
            "The lift carries {} visitors",
            "🎉 The fire destroyed **{}** homes",
            "The tower cost ${} million",
            "Penguins guard {} gates",
            "The lodge closes at {} pm",
        ]
    ),
    st.sampled_from([3, 5, 9, 46, 214]),
    st.sampled_from([".", " [1].", " [2].", ".[3]", " [7].", " [1, 2].", ""]),
)
answers = st.builds(str.join, st.sampled_from([" ", "\n- ", "\n\n"]), st.lists(sentences, min_size=1, max_size=4))


@given(answers)
def test_an_edit_changes_only_its_range_and_clears_its_finding(answer):
    for edit in suggest_edits(check(answer, CHUNKS, strict=False), Settings()):
        mended = apply_edits(answer, [edit])
        assert answer[edit.start : edit.end] == edit.before
        assert mended == answer[: edit.start] + edit.after + answer[edit.end :]
        claim = next(c for c in check(mended, CHUNKS, strict=False).claims if c.start <= edit.start < c.end)
        if edit.kind == "number":
            assert not [f for f in claim.findings if f.kind == "number" and f.start <= edit.start < f.end]
        else:
            assert (claim.status, claim.citation) == ("supported", "ok")


@given(answers, st.sampled_from([SAFE, set(EditKind)]))
def test_a_second_fix_changes_nothing(answer, kinds):
    once = fixed(answer, kinds=kinds)
    assert fixed(once, kinds=kinds) == once


def test_the_command_writes_a_file_that_checks_again(grounding, jsonl):
    path = jsonl([{"id": "a", "answer": "The lift carries 90 visitors [1]. Penguins guard it.", "chunks": CHUNKS}])
    before = path.read_bytes()
    out = grounding("fix", path, "--format", "jsonl").stdout
    record = json.loads(out)
    assert (record["answer"], record["chunks"]) == ("The lift carries 46 visitors [1]. Penguins guard it.", CHUNKS)
    assert record["edits"] == [{"kind": "number", "start": 17, "end": 19, "before": "90", "after": "46"}]
    assert "0 edits" in grounding("fix", "-", stdin=out).stdout
    assert "1 edit, grounded" in grounding("fix", "-", "--remove-unsupported", stdin=out).stdout
    assert path.read_bytes() == before
