"""How a file will be read: the ranking of its fields, its records under any name, and what is asked."""

import json
import shlex
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from files.test_shapes import CAFE, LIFT, OWLS, WRONG, judged, read, said
from files.test_tables import content
from grounding import GroundingError, check_many
from grounding.files.cases import Reader
from grounding.files.columns import Columns
from grounding.files.opening import InputFile

Q, TEXTS = "How many does it carry?", [CAFE, LIFT]
DOCUMENTS = [{"title": "A guide to the tower", "score": 0.5, "text": text} for text in TEXTS]
ROW = {"question": Q, "answer": WRONG, "contexts": TEXTS}
JUDGED = {"evaluation": {"rationale": f"The judge saw that it says: {WRONG} {WRONG}", "result": "It is not faithful."}}


def plan_of(record, **chosen):
    return Reader(Columns(**chosen)).plan(InputFile("a.json", json.dumps(record).encode()))


@pytest.mark.parametrize(
    "record",
    [
        {"question": Q, "expected_answer": LIFT, "actual_answer": WRONG, "retrieval": {"context": DOCUMENTS}, **JUDGED},
        {"query": Q, "answer": WRONG, "expected_sources": [WRONG], "citations": [{"snippet": one} for one in TEXTS]},
        {"query": Q, "answer": WRONG, "metadata": {"retriever_resources": [{"content": one} for one in TEXTS]}},
        {"input": [{"speaker": "agent", "text": OWLS}, {"speaker": "user", "text": Q}], "contexts": DOCUMENTS,
         "targets": [{"text": LIFT}], "predictions": [{"text": WRONG}]},
        {"question": Q, "bot_reply": WRONG, "top_k": TEXTS, "response_time": 1.5, "started": "2026-03-01 12:00:00"},
        {"question": Q, "rag": {"answer": WRONG, "hits": [{"id": "d1", "body": one} for one in TEXTS]}},
        {"question": Q, "answer": WRONG, "sources": ["a.pdf", "b.pdf"], "retrieved_texts": TEXTS},
        {"question": Q, "answer": WRONG, "retrieved_ids": ["a_1"], "gold_passages": [WRONG], "top_passages": TEXTS},
        {"question": Q, "response": 200, "answer": WRONG, "contexts": TEXTS},
        {"question": Q, "result": "PASS", "rag_answer": WRONG, "contexts": TEXTS},
        {**ROW, "response": WRONG, "documents": TEXTS, "passages": TEXTS},
        {**ROW, "tool_calls": [{"arguments": {"answer": LIFT}}], "history": [{"question": OWLS, "answer": OWLS}]},
        {"question": Q, "history": [said("user", "Hi"), said("assistant", OWLS)], "actual_answer": WRONG,
         "retrieval": {"context": TEXTS}},
        {**ROW, "id": "a", "input": Q, "observations": "Fine.", "candidates": ["a"], "model_version": "2"},
        {"inputs": {"query": Q}, "outputs": {"result": WRONG, "citations": ["a.pdf"], "docs": TEXTS}},
        {"question": Q, "answer": WRONG, "references": DOCUMENTS, "ground_truth": LIFT},
        {"question": Q, "data": {"outputs": {"answer": WRONG, "result": DOCUMENTS}}},
        {"question": Q, "answer": WRONG, "retrieved": {"doc_1": CAFE, "doc_2": LIFT}},
        {"question": Q, "answer": WRONG, "search": {"ids": [["a", "b"]], "documents": [TEXTS]}},
        {"request": {"question": Q}, "result": {"answer": WRONG, "sources": DOCUMENTS}},
        {"question": Q, "output_text": WRONG, "contexts": {"value": TEXTS, "Count": 2}},
        {"question": Q, "final_answer": WRONG, "contexts": TEXTS, "steps": [{"input": Q, "output": LIFT}] * 2},
        {"question": Q, "answer": WRONG, "retrieved_chunks": "2", "context": [17, 4], "retrieved_excerpts": TEXTS},
        {"question": Q, "answer": WRONG, "evidence": WRONG, "retrieved_passages": TEXTS},
        {"question": Q, "answer": WRONG, "retrieved_chunks": [*TEXTS, WRONG], "reranked_chunks": TEXTS},
        {"question": Q, "answer": WRONG, "context": None, "retrieved_texts": TEXTS},
        {"question": Q, "answer": WRONG, "retrieved_docs": ["A tower guide"], "context": TEXTS},
        {"question": Q, "answer": WRONG, "sources": [{"title": "Guide", "url": "https://a.example"}], "hits": TEXTS},
        {"query_text": Q, "answer": WRONG, "chunk_1_text": CAFE, "chunk_1_score": 0.3, "chunk_2_text": LIFT},
        {"User Question": Q, "Bot Response": WRONG, "Retrieved Text 1": CAFE, "Retrieved Text 2": LIFT},
        {"inputs": json.dumps({"question": Q}), "outputs": json.dumps({"answer": WRONG, "documents": TEXTS})},
        {"q": Q, "code": 0, "data": {"answer": WRONG, "reference": {"chunks": DOCUMENTS}, "prompt": LIFT}},
        {"question": Q, "prediction": WRONG, "context": [["Café", [CAFE]], ["Lift", [LIFT]]]},
        {"question": Q, "systemMessage": WRONG, "sourceAttributions": [{"snippet": one} for one in TEXTS]},
    ],
)  # fmt: skip
def test_the_fields_are_found_by_name_and_content(record):
    assert content(read(record, record)) == [(Q, WRONG, TEXTS)] * 2


@pytest.mark.parametrize(
    ("whole", "groups"),
    [
        ({"metrics": {"n": 2}, "note": "A run of the new model", "per_question": [ROW, ROW]}, [None, None]),
        ({"modes": {"a": {"mean": 1, "rows": [ROW]}, "b": {"rows": [ROW]}}}, ["modes.a.rows", "modes.b.rows"]),
        ({"naive": [ROW], "reranked": [ROW], "worst": ROW}, ["naive", "reranked"]),
        ({"runs": [{"model": "a", "cases": [ROW]}, {"model": "b", "cases": [ROW]}]},
         ["runs[0].cases", "runs[1].cases"]),
        ({"q1": ROW, "q2": ROW}, [None, None]),
        ([{"question": Q, "contexts": TEXTS, "answers": [{"model": one, "answer": WRONG} for one in "ab"]}],
         [None, None]),
        ({"data": {name: [value] for name, value in ROW.items()}}, [None]),
        ({"logs": [{"messages": [said("user", Q), said("assistant", WRONG)], "chunks": TEXTS}]}, [None]),
    ],
)  # fmt: skip
@pytest.mark.parametrize("indent", [None, 1])
def test_records_may_lie_under_any_names(whole, groups, indent):
    cases = read(json.dumps(whole, indent=indent).encode(), name="a.json")
    assert content(cases) == [(Q, WRONG, TEXTS)] * len(groups)
    assert [case.extra.get("group") for case in cases] == groups


@pytest.mark.parametrize(
    ("record", "doubt", "suggested"),
    [
        ({"said": WRONG, "tool_input": {"text": LIFT}, "contexts": TEXTS, **JUDGED}, "the answer", [Columns("said")]),
        ({"a_answer": WRONG, "b_answer": LIFT, "docs": TEXTS}, "or 'b_answer'",
         [Columns("a_answer"), Columns("b_answer")]),
        ({"answer": WRONG, "restated": WRONG}, "the chunks", [Columns(chunks=("restated",))]),
        ({"answer": WRONG, "prompt": f"{LIFT} {CAFE} {WRONG}", "claims": [WRONG] * 2, **JUDGED}, "the chunks", []),
        ({"answer": WRONG, "reference": {"contexts": [{"title": "Guide", "text": LIFT}]}}, "chunks or the gold",
         [Columns(chunks=("reference",))]),
        ({"answer": WRONG, "sources": [90, 3], "citations": [{"start": 0, "end": 9, "text": WRONG}]}, "the chunks", []),
        ({"answer": WRONG, "context": WRONG, "retrieved_docs": TEXTS}, "'context' or 'retrieved_docs'",
         [Columns(chunks=("context",)), Columns(chunks=("retrieved_docs",))]),
        ({"answer": WRONG, "trail": [CAFE, OWLS, WRONG]}, "the chunks", [Columns(chunks=("trail",))]),
        ({"answer": WRONG, "bm25": TEXTS, "dense": [f"{WRONG[:-1]} a day.", OWLS]}, "'dense' or 'bm25'",
         [Columns(chunks=("dense",)), Columns(chunks=("bm25",))]),
    ],
)  # fmt: skip
def test_a_guess_is_asked_for_and_each_suggestion_works(record, doubt, suggested):
    plan = plan_of(record)
    assert (doubt in plan.doubt, list(plan.suggestions)) == (True, suggested)
    with pytest.raises(GroundingError, match=doubt):
        read(record)
    for columns in suggested:
        (case,) = Reader(columns).read(InputFile("a.json", json.dumps(record).encode()))
        assert (case.error, bool(case.chunks)) == (None, True)


def test_what_was_said_in_a_chat_is_never_offered_as_its_sources():
    record = {"final": WRONG, "dialogue": [said("user", Q), said("assistant", f"{WRONG[:-1]} a day. {CAFE}")]}
    assert plan_of(record, answer="final").candidates["chunks"] == ()


def test_a_frame_with_arrays_and_missing_values_is_planned():
    row = {"answer": WRONG, "contexts": np.array(TEXTS), "candidates": np.array([1, 2]), "type": pd.NA}
    assert list(check_many(pd.DataFrame([row])).wrong_number) == [1]


def test_a_command_shows_the_plan_and_its_suggestion_can_be_pasted(grounding, jsonl):
    path = jsonl([{"it said": WRONG, "run": {"top k": TEXTS}}])
    flags = shlex.split(grounding("check", path).stderr.partition("can be read with")[2])
    done = grounding("check", path, *flags)
    assert done.stderr.strip() == f"{path}: Read as JSON: answer from it said, chunks from run.top k."
    assert "wrong number" in done.stdout


def test_a_plan_has_what_a_page_needs_to_change_it():
    record = {**ROW, "id": 7, "draft": {"text": LIFT}}
    plan = plan_of(record)
    assert (plan.format, plan.shape, plan.columns) == ("JSON", "", Columns("answer", ("contexts",), "question", "id"))
    assert (plan.candidates["answer"][:2], plan.preview["draft.text"]) == (("answer", "draft"), LIFT)
    assert plan_of(record, answer="draft.text").columns == replace(plan.columns, answer="draft.text")
    assert str(plan_of([said("tool", LIFT), said("assistant", WRONG)])) == "Read as a chat in JSON."


def test_a_row_unlike_the_first_ones_is_read_with_a_notice_or_says_what_it_lacks():
    notices, others = [], [{"response": WRONG, "docs": TEXTS, "id": "b"}, {"question": Q, "error": "Timeout"}]
    *_, other, failed = read(*[ROW] * 60, *others, notices=notices)
    assert (other.id, other.answer, notices) == (
        "b",
        WRONG,
        ["a.jsonl: Some rows have other columns: answer from response, chunks from docs."],
    )
    assert failed.error == "a.jsonl, line 62: it has no 'answer'. Its error is: Timeout"


LONG = [f"{word} is served in the café on the first floor of the tower. " * 9 for word in ("Tea", "Soup", "Coffee")]


@pytest.mark.parametrize(
    ("chunks", "status"),
    [
        ([f"{text[:150]}..." for text in LONG], "skipped"),
        ([f"{LONG[0][:200]}…", "It is short."], "skipped"),
        ([text[:100] for text in LONG], "skipped"),
        ([{"title": "Menu", "text_preview": LONG[0][:77]}], "skipped"),
        ([f"{LONG[0]} [truncated]"], "skipped"),
        (["guide.pdf", "https://example.org/menu", "doc_12"], "skipped"),
        (["TOWER GUIDE (2).pdf - Page 7; menu.pdf (p. 3)", "a.md, b.md"], "skipped"),
        ([{"file": "guide.pdf", "page": 3, "score": 0.8}, {"chunk_id": 4, "metadata": {"source": "Menu"}}], "skipped"),
        (["\n\n".join(f"{text[:77]}..." for text in LONG)], "skipped"),
        ([f"{LONG[0]} (truncated, 2,100 more characters)"], "skipped"),
        ([{"source": "menu.pdf", "text": None}, "Price list.xlsx"], "skipped"),
        ([{"id": 1, "phone_number": "555 1234"}], "unsupported"),
        ([{"id": "d1", "document": "Tea is served", "distance": 0.2}], "unsupported"),
        ([LONG[0], "And so the day went on..."], "unsupported"),
        ([LONG[0][start : start + 100] for start in (0, 100, 200)], "unsupported"),
    ],
)
def test_sources_that_were_cut_to_previews_or_only_named_count_as_missing(chunks, status):
    assert judged(read({"answer": OWLS, "contexts": chunks})) == [[(status,)]]


def test_a_figure_in_the_name_of_a_source_is_no_evidence():
    (case,) = read({"answer": WRONG, "sources": ["lift carries 46 visitors.pdf, page 90"]})
    assert (judged([case]), case.chunks[0].source) == ([[("skipped",)]], case.uncut[0].text)


def test_a_gold_answer_is_found_within_an_object():
    records = {"sample": {"question": Q, "ground_truth": LIFT}}, {"reference_outputs": json.dumps({"answer": LIFT})}
    assert [read(ROW | one)[0].reference for one in records] == [LIFT, LIFT]


@pytest.mark.parametrize("joint", [" | ", "||", "\n---\n", "\n\n"])
@pytest.mark.parametrize("marker", ["[2]", "[Source 2]", "(Source 2)", "[doc2]"])
def test_a_joined_context_is_cut_if_the_answer_cites_a_second_source(joint, marker):
    assert judged(read({"answer": f"{LIFT[:-1]} {marker}.", "context": joint.join(TEXTS)})) == [[("supported", 2)]]
    assert len(read({"answer": LIFT, "context": joint.join(TEXTS)})[0].chunks) == 1
