"""A verdict follows its claim into another run, and only while what it rests on is the same."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grounding import Chunk, compare
from grounding.files.cases import Case
from grounding.files.opening import InputFile
from grounding.files.verdicts import Draw, Ruling, Verdict
from grounding.runs.verdicts.claim_review import claim_review_of
from grounding.runs.verdicts.exchange import labelled_lines, merge_files
from grounding.runs.verdicts.following import Following, Known
from grounding.runs.verdicts.history import History, by_answer, text_key
from grounding.runs.verdicts.store import Store

YES, NO, UNSURE, NO_CLAIM = Ruling
QUESTION = "Can I cancel, and what do I pay?"
PRICE, WRONG = "The Garden plan costs $12 a month.", "The Garden plan costs $30 a month."
REWORDED, FREE = "Walking away won't cost you a penny.", "Cancelling is free, so there is no cost."
MILL, PARKING = "Our office is in the old mill.", "Visitors may park behind the bakery."
OTHERS = [MILL, PARKING, "Dogs must be kept on a lead.", "Deliveries arrive on Tuesdays.", "Staff wear green aprons."]


def case(answer, *chunks, question=QUESTION):
    return Case("a", answer, tuple(c if isinstance(c, Chunk) else Chunk(c) for c in chunks), question)


def judged(old, claim, ruling, *fields, **named):
    start = old.answer.index(claim)
    return History(old, (Verdict(start, start + len(claim), ruling, *fields, **named),))


def carries(claim, ruling, old, new):
    return bool(Known(by_answer([judged(old, claim, ruling)])).history(new).verdicts)


@st.composite
def runs(draw, claim, evidence):
    """A case with this claim and evidence among any other sentences, in any order, and cut into any chunks."""
    said = draw(st.permutations([claim, *draw(st.sets(st.sampled_from([*OTHERS, "Hope that helps!"])).map(sorted))]))
    known = draw(st.permutations([evidence, *draw(st.sets(st.sampled_from(OTHERS)).map(sorted))]))
    text = "".join(sentence + draw(st.sampled_from([" ", "|"])) for sentence in known)
    return case(draw(st.sampled_from([" ", "\n\n"])).join(said), *filter(str.strip, text.split("|")))


PAIRS = st.sampled_from([(PRICE, PRICE), (WRONG, PRICE), (REWORDED, FREE)])


@settings(max_examples=80)
@given(PAIRS, st.sampled_from(Ruling), st.data())
def test_edits_elsewhere_keep_a_verdict(pair, ruling, data):
    old, new = data.draw(runs(*pair)), data.draw(runs(*pair))
    (verdict,) = Known(by_answer([judged(old, pair[0], ruling)])).history(new).verdicts
    assert (new.answer[verdict.start : verdict.end], verdict.ruling) == (pair[0], ruling)
    assert verdict.carried == (text_key(old) != text_key(new))


@settings(max_examples=80)
@given(PAIRS, st.integers(0, 1), st.sampled_from(["", "not", "only", "40", "Meadow"]), st.data())
def test_no_edit_of_the_claim_or_its_evidence_keeps_backed(pair, side, word, data):
    edited, words = list(pair), pair[side][:-1].split()
    at = data.draw(st.integers(0, len(words) - 1))
    words[at : at + (not word or data.draw(st.booleans()))] = word.split()
    edited[side] = " ".join(words) + "."
    assert not carries(pair[0], YES, data.draw(runs(*pair)), data.draw(runs(*edited)))


BOTH = "The Garden plan costs $12 a month, with painless departure."
TABLE = "| Plan | Price |\n|---|---|\n| Garden | ${} |\n| Meadow | ${} |"
MEADOW, SPADE = "The Meadow plan costs $20 a month.", "It includes a spade."


@pytest.mark.parametrize(
    ("claim", "ruling", "old", "new", "expected"),
    [
        (PRICE, YES, case(PRICE, PRICE), case(PRICE, PRICE, MILL, question="And in winter?"), False),
        (PRICE, YES, case(PRICE, PRICE), case(PRICE, MILL), False),
        (PRICE, YES, case(PRICE, PRICE), case(PRICE, PRICE, "The Garden plan costs $15 a month."), False),
        (PRICE, YES, case(PRICE, PRICE), case(PRICE, f"{PRICE} The Garden plan does not cost $12 a month."), False),
        (PRICE, YES, case(PRICE, PRICE, MEADOW), case(PRICE, PRICE, MEADOW.replace("20", "25")), True),
        (PRICE, YES, case(PRICE, PRICE), case(PRICE, PRICE, "The Garden plan includes a spade."), True),
        (PRICE, YES, case(PRICE, PRICE), case(f"Here is what I found:\n\n- {PRICE}", PRICE), True),
        (PRICE, YES, case(PRICE, TABLE.format(12, 20)), case(PRICE, TABLE.format(12, 25)), True),
        (PRICE, YES, case(PRICE, TABLE.format(12, 20)), case(PRICE, TABLE.format(20, 12)), False),
        (PRICE, YES, case(PRICE, Chunk("Costs $12.", "Garden")),
         case(PRICE, Chunk("Costs $12.", "Meadow"), MILL), False),
        (PRICE, YES, case(PRICE, "Garden plan. Costs $12.", "Meadow plan. Costs $20."),
         case(PRICE, "Garden plan. Costs $20.", "Meadow plan. Costs $12."), False),
        (REWORDED, YES, case(REWORDED, FREE), case(REWORDED, FREE, "Cancelling now carries a $40 fee."), False),
        (REWORDED, YES, case(REWORDED, "Leaving is free."), case(REWORDED, "Leaving is $40."), False),
        (REWORDED, YES, case(REWORDED, "Leaving is free."), case(REWORDED, MILL, "Leaving is free."), True),
        (REWORDED, YES, case(f"{PRICE} {REWORDED}", PRICE, "Leaving is free."),
         case(f"{PRICE} {REWORDED}", PRICE, "Leaving is $40."), False),
        (BOTH, YES, case(BOTH, PRICE, "Cancelling is free."), case(BOTH, PRICE, "Cancelling is $40."), False),
        (f"{PRICE} [1]", YES, case(f"{PRICE} [1]", PRICE, MILL), case(f"{PRICE} [2]", MILL, PRICE), True),
        (f"{PRICE} [1]", YES, case(f"{PRICE} [1]", PRICE, MILL), case(f"{PRICE} [1]", MILL, PRICE), False),
        (f"{PRICE} [1]", YES, case(f"{PRICE} [1]", PRICE), case(f"{PRICE} [1][7]", PRICE), False),
        (f"{PRICE} [2]", NO, case(f"{PRICE} [2]", PRICE, MILL), case(f"{PRICE} [1]", PRICE, MILL), False),
        (SPADE, YES, case(f"{PRICE} {SPADE}", f"{PRICE} {SPADE}", MEADOW),
         case(f"{MEADOW} {SPADE}", f"{PRICE} {SPADE}", MEADOW), False),
        ("Costs $12.", YES, case("## Garden\n\nCosts $12.", PRICE, MEADOW),
         case("## Meadow\n\nCosts $12.", PRICE, MEADOW), False),
        (WRONG, NO, case(WRONG, PRICE), case(WRONG, MILL), True),
        (WRONG, NO, case(WRONG, PRICE), case(WRONG, WRONG), False),
        (PARKING, NO, case(PARKING, PRICE), case(PARKING, PRICE, "There is parking by the bakery."), False),
        (PARKING, NO_CLAIM, case(PARKING, PRICE), case(PARKING, PARKING), True),
    ],
)  # fmt: skip
def test_what_carries(claim, ruling, old, new, expected):
    assert carries(claim, ruling, old, new) is expected


def test_a_carried_verdict_names_its_giver_is_no_draw_and_can_be_overruled():
    weeks = [case(f"{before}{WRONG}", PRICE) for before in ("", f"{MILL} ", f"{PARKING} ")]
    store, following = Store(), Following(weeks, {})

    def on(week):
        verdicts = following.update(store.read().histories).get(text_key(weeks[week]), ())
        return claim_review_of(WRONG, weeks[week].answer.index(WRONG), verdicts)

    (first,) = judged(weeks[0], WRONG, NO, "first", words=((22, 25),), draw=Draw("f", "s", 0, 0, 1, 1)).verdicts
    store.give(weeks[0], first)
    (moved,) = on(1).verdicts
    assert (moved.reviewer, moved.at, moved.draw) == ("first", on(0).verdicts[0].at, None)
    assert weeks[1].answer[slice(*moved.words[0])] == "$30"
    store.give(weeks[1], second := judged(weeks[1], WRONG, YES, "second", settles=(first.id,)).verdicts[0])
    assert [(on(week).backed, on(week).is_carried) for week in range(3)] == [
        (False, False),
        (True, False),
        (True, True),
    ]
    store.undo(weeks[1], [second.id])
    store.undo(weeks[0], [first.id])
    assert following.update(store.read().histories) == {}


def test_an_export_of_the_later_run_has_what_carried_and_merges_back_without_doubling(tmp_path):
    old, new = case(f"{MILL} {WRONG}", PRICE), case(WRONG, PRICE)
    (store := Store()).merge([judged(old, WRONG, NO, "first")])
    file = InputFile("v.jsonl", "".join(labelled_lines(store.histories([new]))).encode())
    assert (b"mill" in file.data, merge_files(store, [file])[0]) == (False, [])
    merge_files(theirs := Store(tmp_path / "theirs"), [file])
    assert [(one.carried, one.reviewer) for one in theirs.histories([new])[0].verdicts] == [(True, "first")]


@pytest.mark.parametrize(
    ("answers", "fate"),
    [
        ([WRONG, PRICE], "fixed"),
        ([WRONG, f"{MILL} {WRONG}"], "still there"),
        ([WRONG, "The Garden plan is $30 a month."], "to look at again"),
        ([WRONG, "I could not find that."], "to look at again"),
        ([PRICE, f"{MILL} {WRONG}"], "came back"),
        ([WRONG, PRICE, WRONG], "came back"),
        ([PRICE, WRONG], "came back or new"),
    ],
)
def test_what_became_of_a_confirmed_error(tmp_path, answers, fate):
    (tmp_path / "v.jsonl").write_text("".join(labelled_lines([judged(case(WRONG, PRICE), WRONG, NO)])), "utf-8")
    compared = compare(*([case(answer, PRICE).to_dict()] for answer in answers), verdicts="v.jsonl")
    assert (compared.errors, f"1 {fate}" in str(compared)) == ([("a", WRONG, fate)], True)


def test_the_command_lists_the_errors(grounding, jsonl, tmp_path):
    old = case(WRONG, PRICE)
    (tmp_path / "v.jsonl").write_text("".join(labelled_lines([judged(old, WRONG, NO)])), "utf-8")
    files = jsonl([old.to_dict()], "1.jsonl"), jsonl([replace(old, answer=PRICE).to_dict()], "2.jsonl")
    said = grounding("compare", *files, "--verdicts", "v.jsonl").stdout
    assert f"Confirmed errors: 1 fixed, 0 still there, 0 came back.\n  Fixed: a: {WRONG}" in said
    printed = grounding("compare", *files, "--verdicts", "v.jsonl", "--format", "json").stdout
    assert json.loads(printed)["errors"] == [{"id": "a", "claim": WRONG, "fate": "fixed"}]
