import json

import pytest

from grounding.files.samples import sample

LIFT = ["The lift carries 46 visitors. The tower is made of iron."]
TRUE, INVENTED = "The lift carries 46 visitors [1]. ", "Penguins guard the gate. "


@pytest.fixture
def runs(tmp_path):
    for name in ("batch.jsonl", "batch-after.jsonl"):
        (tmp_path / name).write_bytes(sample(name).data)
    return "batch.jsonl", "batch-after.jsonl"


@pytest.fixture
def compare(grounding, jsonl):
    """Compare two lists of answers to the same questions, as a gate."""

    def run(before, after):
        files = [
            jsonl([{"id": f"q{n}", "answer": answer, "chunks": LIFT} for n, answer in enumerate(answers)], name)
            for name, answers in (("a.jsonl", before), ("b.jsonl", after))
        ]
        done = grounding("compare", *files, "--format", "json", "--fail-on-regression")
        return json.loads(done.stdout), done

    return run


def test_compare_names_changes_and_rows_without_a_partner(grounding, runs):
    found = json.loads(grounding("compare", *runs, "--format", "json").stdout)
    assert (found["paired"], found["only_before"], found["only_after"]) == (
        58,
        ["shipping-11", "it-help-12"],
        ["product-13"],
    )
    assert found["interval"][0] < found["change"] < found["interval"][1]
    assert len(found["better"]) > len(found["worse"]) > 0
    assert "a real gain" in grounding("compare", *runs).stdout


@pytest.mark.parametrize(
    ("order", "gate", "status"),
    [
        (1, ["--fail-on-regression"], 0),
        (-1, ["--fail-on-regression"], 1),
        (-1, [], 0),
        (-1, ["--max-drop", 0.02], 1),
        (-1, ["--max-drop", 0.5], 0),
    ],
)
def test_compare_as_a_gate(grounding, runs, order, gate, status):
    assert grounding("compare", *runs[::order], *gate).returncode == status


def test_compare_pairs_by_question_and_never_by_position(grounding, jsonl):
    rows = [
        {"question": "How many?", "answer": LIFT[0], "chunks": LIFT},
        {"question": "Who?", "answer": "Penguins do.", "chunks": LIFT},
    ]
    found = json.loads(grounding("compare", jsonl(rows), jsonl(rows[::-1], "b.jsonl"), "--format", "json").stdout)
    assert (found["paired"], found["worse"], found["better"]) == (2, [], [])


@pytest.mark.parametrize(
    ("before", "after", "worse"),
    [
        ([TRUE + INVENTED] * 35 + [TRUE] * 25, [""] * 35 + [TRUE] * 25, 35),
        ([TRUE] * 100, ["I cannot answer that from the documents."] * 99 + [TRUE], 99),
        ([TRUE] * 20, [TRUE] * 3, 0),
        ([INVENTED] * 8, [INVENTED * 5] * 8, 8),
        ([TRUE + INVENTED] * 8, [TRUE * 8 + INVENTED * 2] * 8, 8),
        ([TRUE] * 8, [TRUE.replace("[1]", "[1][7]")] * 8, 8),
        (["I cannot answer that from the documents."] * 8, [INVENTED] * 8, 8),
        ([TRUE] * 2, [TRUE, ""], 1),
    ],
    ids=["empty", "refused", "lost", "more invented", "padded", "missing citation", "now invents", "few"],
)
def test_headline_lists_and_status_agree_on_a_drop(compare, before, after, worse):
    found, done = compare(before, after)
    assert (found["trend"], len(found["worse"]), found["better"], done.returncode) == ("a real drop", worse, [], 1)
    assert "gain" not in done.stderr


def test_a_gate_that_passes_names_what_it_let_through(compare):
    found, done = compare([TRUE] * 40, [TRUE] * 39 + [INVENTED, TRUE])
    assert (found["trend"], done.returncode) == ("within chance", 0)
    assert "let through 1 answer that got worse, 1 answer with no partner" in done.stderr


def test_row_numbers_do_not_pair_different_questions(grounding, jsonl):
    def numbered(name, questions):
        rows = [{"question": q, "answer": INVENTED if q == "Who?" else TRUE, "chunks": LIFT} for q in questions]
        return jsonl([row | {"id": n} for n, row in enumerate(rows)], name)

    files = numbered("a.jsonl", ["Who?", "How many?", "Why?"]), numbered("b.jsonl", ["How many?", "Who?", "When?"])
    done = grounding("compare", *files, "--format", "json")
    found = json.loads(done.stdout)
    assert (found["paired"], found["worse"], found["better"], found["only_before"]) == (2, [], [], ["2"])
    assert "the same number stands for another question: 2." in done.stderr
    bare = jsonl([{"id": 1, "answer": TRUE, "chunks": LIFT}], "c.jsonl")
    assert "may be only a row number" in grounding("compare", bare, bare).stderr


@pytest.mark.parametrize(
    "refusal", ["I'm sorry, I can't help with that. Please contact our support team.", "Search elsewhere.", "No idea."]
)
def test_bad_answers_that_become_refusals_are_no_gain(compare, refusal):
    found, _ = compare([TRUE] * 10 + [INVENTED * 3] * 20, [TRUE] * 10 + [refusal] * 20)
    assert (found["trend"], found["change"], found["better"]) == ("no change", 0, [])


def rows_of_one_question(*rows):
    return [{"question": "How big is it?", "answer": answer, "chunks": chunks} for answer, chunks in rows]


@pytest.mark.parametrize("more", [[], ["The shop sells maps."]])
def test_rows_that_repeat_a_question_are_paired_by_their_chunks(grounding, jsonl, more):
    hall = ["The hall seats 300 people."]
    before = jsonl(rows_of_one_question((TRUE, LIFT), (INVENTED, hall)), "a.jsonl")
    after = jsonl(rows_of_one_question(("Seals guard it.", hall + more), (TRUE.strip(), LIFT + more)), "b.jsonl")
    found = json.loads(grounding("compare", before, after, "--format", "json").stdout)
    assert (found["paired"], found["worse"], found["better"]) == (2, [], [])


def test_repeats_that_nothing_tells_apart_are_not_paired_but_still_count(grounding, jsonl):
    before = jsonl(rows_of_one_question((TRUE, LIFT), (TRUE * 2, LIFT)), "a.jsonl")
    after = jsonl(rows_of_one_question((INVENTED, LIFT), (TRUE * 3, LIFT)), "b.jsonl")
    done = grounding("compare", before, after, "--format", "json", "--fail-on-regression")
    found = json.loads(done.stdout)
    assert (found["paired"], found["worse"], found["after"], done.returncode) == (0, [], 0.75, 1)
    assert "not paired" in done.stderr
