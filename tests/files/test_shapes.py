"""Chats, responses, traces and test runs, as other tools write them."""

import copy
import io
import json
import random
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from files.test_tables import content
from grounding import Chunk, GroundingError, check, check_many, check_response
from grounding.files.cases import Case, Reader
from grounding.files.columns import Columns
from grounding.files.opening import InputFile
from grounding.files.shapes.sources import BYTES, CHARACTERS, UTF16, locate
from grounding.files.verdicts import Ruling, Verdict
from grounding.judging.settings import Settings
from grounding.reading.text.cited_ranges import after_edit
from grounding.runs.batch import check_cases
from grounding.runs.verdicts.exchange import labelled_lines
from grounding.runs.verdicts.given import Given
from grounding.runs.verdicts.store import Store

FOLDER = Path(__file__).parent / "shapes"
FILES = sorted(path for path in FOLDER.iterdir() if path.suffix in (".json", ".jsonl", ".csv"))
CAFE, LIFT, WRONG = "The café 🙂 seats 80 guests.", "The lift carries 46 visitors.", "The lift carries 90 visitors."
OWLS = "Owls guard the gate."


def load(name):
    return json.loads((FOLDER / name).read_text("utf-8"))


def read(*records, notices=None, name="a.jsonl", **columns):
    data = records[0] if isinstance(records[0], bytes) else "\n".join(map(json.dumps, records)).encode()
    reader = Reader(Columns(**columns), notify=([] if notices is None else notices).append)
    return list(reader.read(InputFile(name, data)))


def judged(cases):
    return [[(claim.status, *claim.cites) for claim in report.claims] for _, report in check_cases(cases, Settings())]


def said(role, content, **more):
    return {"role": role, "content": content, **more}


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_what_each_tools_own_package_wrote(path):
    notices = []
    (case,) = read(path.read_bytes(), name=path.name, notices=notices)
    ((_, report),) = check_cases([case], Settings())
    first, second = report.claims
    has_one_text = path.stem in ("promptfoo", "azure-evaluation")
    assert (first.cites, second.cites) == (((), ()) if has_one_text else ((1,), (2,)))
    assert case.question in (None, "How big are they?")
    assert path.stem == "azure-evaluation" or "Read as" in notices[0]
    if path.name.startswith("lacking"):
        assert (report.status, "Source text is missing" in first.reason) == ("unchecked", True)
        assert any(first.reason.partition(". ")[2] in notice for notice in notices)
    else:
        assert (first.status, second.status, second.findings[0].expected) == ("supported", "wrong-number", "46")
    assert read(case.to_dict())[0].chunks == case.chunks


@pytest.mark.parametrize("path", [path for path in FILES if path.suffix == ".json" and "console" not in path.name])
def test_a_record_with_anything_in_any_place_gives_a_result_or_a_message(path):
    dice, whole, outcomes = random.Random(1), load(path.name), 0

    def places(value):
        keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
        return [place for key in keys for place in [(value, key), *places(value[key])]]

    for _ in range(60):
        holder, key = dice.choice(places(record := copy.deepcopy(whole)))
        holder[key] = dice.choice(
            [None, -3, 1e99, True, "", "x", "{", [], [None], ["x"], [[1]], {}, {"a": 1}, [{"a": []}]]
        )
        try:
            outcomes += bool(judged(read(record)))
        except GroundingError:
            outcomes += 1
    assert outcomes == 60


def test_each_turn_is_checked_against_what_had_been_retrieved_by_then():
    def result(text, **more):
        return said("user", [{"type": "tool_result", "tool_use_id": "1", "content": text, **more}])

    call = said("assistant", [{"type": "text", "text": "Let me look."}, {"type": "tool_use", "id": "1", "input": {}}])
    messages = [
        said("system", OWLS), said("user", "Hi"), said("assistant", LIFT),
        said("user", "Café?"), call, result(OWLS, is_error=True), result([{"type": "text", "text": CAFE}]),
        said("assistant", f"{CAFE} {OWLS}"),
        said("user", "Lift?"), call, result(LIFT), said("assistant", f"{LIFT[:-1]} [1]. {CAFE}"),
    ]  # fmt: skip
    cases = read({"id": "c", "team": "a", "messages": messages})
    assert [(case.id, case.question, case.extra) for case in cases] == [
        (f"c/{turn}", question, {"team": "a"}) for turn, question in enumerate(("Hi", "Café?", "Lift?"), 1)
    ]
    wanted = [[("unsupported",)], [("supported",), ("unsupported",)], [("supported", 1), ("supported",)]]
    assert judged(cases) == judged(read(messages)) == judged(read(*messages)) == wanted


@pytest.mark.parametrize(
    "record",
    [
        {"messages": [said("system", f"Use this: {OWLS}"), said("user", OWLS), said("assistant", OWLS)]},
        {"messages": [said("user", OWLS)], "response": OWLS, "ideal": OWLS},
        {"answer": OWLS, "context": [said("system", OWLS), said("user", "Who?")]},
        {"answer": OWLS, "context": {"thoughts": [{"title": "Prompt", "description": [said("system", OWLS)]}]}},
        {"answer": OWLS, "context": {"data_points": {"text": [f"a.pdf#page=1: {LIFT}"]}, "thoughts": [OWLS]}},
        {"message": said("assistant", OWLS), "context": {"data_points": [f"a.pdf: {LIFT}"], "thoughts": OWLS}},
        {"messages": [said("tool", json.dumps({"query": OWLS, "results": [LIFT]})), said("assistant", OWLS)]},
        {"conversationTurns": [{"referenceResponses": [{"content": [{"text": OWLS}]}], "output": {"text": OWLS}}]},
    ],
)
def test_a_prompt_or_a_gold_answer_is_never_a_source(record):
    (case,) = read(record)
    assert not any("Owls" in chunk.text for chunk in case.chunks)


def test_what_a_response_does_not_show_is_unchecked_unless_it_is_gainsaid():
    response = load("anthropic.json")
    response["content"].append({"type": "text", "text": f" {OWLS} The café seats 70 guests."})
    assert judged(read(response))[0][2:] == [("skipped",), ("wrong-number",)]
    request = json.loads((FOLDER / "anthropic-with-request.jsonl").read_text("utf-8"))["request"]
    for more in ({"request": request}, {"request": request["messages"]}, {"chunks": [CAFE, LIFT]}):
        (report,) = check_response(response, **more)
        assert (report.claims[2].status, report.answer) == (
            "unsupported",
            "".join(b["text"] for b in response["content"]),
        )


def test_a_citation_beside_the_text_counts_as_a_marker_does(grounding, jsonl):
    answer = "The café seats 80 guests, and the lift carries 46 visitors."
    chunks = [Chunk(LIFT, cited_at=((15, 24),)), Chunk(CAFE, cited_at=((47, 58),))]
    assert [(claim.citation, claim.suggested) for claim in check(answer, chunks).claims] == [
        ("wrong-chunk", (2,)), ("wrong-chunk", (1,)),
    ]  # fmt: skip
    response = load("gemini.json")
    response["candidates"][0]["grounding_metadata"]["grounding_chunks"][0]["retrieved_context"]["text"] = CAFE.replace(
        "80", "800"
    )
    mended = json.loads(grounding("fix", jsonl([response]), "--format", "jsonl").stdout)
    assert [mended["answer"][slice(*chunk["cited_at"][0])] for chunk in mended["chunks"]] == [
        CAFE.replace("80", "800"),
        LIFT,
    ]


TEXTS = st.text("aé🙂 .", max_size=12)


@given(TEXTS, TEXTS.filter(bool), TEXTS, st.sampled_from([CHARACTERS, BYTES, UTF16]))
def test_offsets_in_any_unit_find_their_text(before, cited, after, unit):
    text = before + cited + after
    start, end = (len(part.encode(unit[0])) // unit[1] for part in (before, before + cited))
    assert locate(text, start, end, unit=unit) == (len(before), len(before + cited))
    assert text[slice(*locate(text, start, end, cited))] == cited


@given(TEXTS, TEXTS)
def test_a_cited_range_keeps_to_its_words_through_an_edit(ahead, behind):
    edited = f"{ahead}\nOne two three.\n{behind}"
    (chunk,) = after_edit([Chunk("", cited_at=((4, 18),))], "Hi.\nOne two three.\nBye.", edited)
    assert edited[slice(*chunk.cited_at[0])].startswith("One two three")


@pytest.mark.parametrize(
    ("context", "marker"),
    [
        (f"a.pdf#page=3: {CAFE}\n\nb.pdf#page=7: {LIFT}", "[b.pdf#page=7]"),
        (f"[0] {CAFE}\n[1] {LIFT}", "[1]"),
        (f"Source 1: {CAFE}\n\nSource 2: {LIFT}", "[2]"),
        (f'<docs><doc id="7">{CAFE}</doc>\n<doc id="1">{LIFT}</doc></docs>', "[1]"),
        (
            f"Source: {{'source': 'a.pdf'}}\nContent: {CAFE}\n\nSource: {{'source': 'b.pdf'}}\nContent: {LIFT}",
            "(b.pdf)",
        ),
        ({"9": {"id": 9, "text": CAFE}, "1": {"id": 1, "text": LIFT}}, "[1]"),
        (json.dumps({"doc_a1": CAFE, "doc_b2": LIFT}), "[doc_b2]"),
    ],
)
def test_a_context_of_named_passages_or_keyed_records_is_cut(context, marker):
    (case,) = read({"answer": f"{LIFT[:-1]} {marker}.", "context": context})
    assert ([chunk.text for chunk in case.chunks], judged([case])) == ([CAFE, LIFT], [[("supported", 2)]])


@pytest.mark.parametrize(
    "context",
    [
        {"2023": {"sales": 4}, "2024": {"sales": 5}},
        {"city": "Ely", "results": [{"rain": 4}]},
        {"summary": LIFT, "sources": ["a.pdf"]},
    ],
)
def test_a_record_whose_keys_are_facts_stays_whole(context):
    assert [json.loads(chunk.text) for chunk in read({"answer": LIFT, "context": context})[0].chunks] == [context]


def test_verdicts_given_on_an_uncut_context_still_apply(tmp_path):
    context = f"a.pdf#page=3: {CAFE}\n\nb.pdf#page=7: {LIFT}"
    (store := Store()).give(Case("1", WRONG, (Chunk(context),)), Verdict(0, len(WRONG), Ruling.BACKED))
    (tmp_path / "v.jsonl").write_text("".join(labelled_lines(store.histories())), "utf-8")
    (case,) = read({"answer": WRONG, "context": context})
    assert len(Given(["v.jsonl"], print).attach(case).verdicts) == len(store.histories([case])) == 1


def test_pages_counted_from_0_are_shown_from_1():
    def pages(*chunks):
        return [chunk.page for chunk in check(LIFT, chunks).chunks]

    assert pages({"page_content": LIFT, "metadata": {"page": 3}}) == [4]
    assert pages({"page_content": LIFT, "metadata": {"page": 3, "page_label": "9"}}, {"text": LIFT, "page": 3}) == [
        9,
        3,
    ]
    assert pages({"text": LIFT, "page": 0}, {"text": CAFE, "page": 3}) == [1, 4]


def test_a_path_leads_into_nested_data():
    record = {
        "gold": {"answer": f"{LIFT} Really."},
        "run": json.dumps({"final": {"reply": WRONG}, "steps": [{"found": [{"body": CAFE}, {"body": LIFT}]}]}),
    }
    assert content(read(record)) == [(None, WRONG, [CAFE, LIFT])]
    for path in ("run.steps[*].found[*].body", "run.steps[-1].found.body", "$.run.steps.0.found[].body"):
        (case,) = read(record, answer="run.final.reply", chunks=(path,))
        assert (case.answer, [chunk.text for chunk in case.chunks]) == (WRONG, [CAFE, LIFT])
    chat = {"messages": [said("system", LIFT), said("user", "How many?"), said("assistant", WRONG)]}
    assert judged(read(chat, chunks=("messages[0].content",))) == [[("wrong-number",)]]


@pytest.mark.parametrize("form", ["csv", "parquet", "json"])
def test_a_table_of_spans_is_grouped_by_trace(form):
    def spans(trace, text):
        about = {"context.trace_id": trace, "attributes.input.value": "How many?"}
        found = {"attributes.retrieval.documents": [{"document.content": text, "document.id": "d"}]}
        return [
            about | {"context.span_id": f"{trace}1", "parent_id": f"{trace}0", "span_kind": "RETRIEVER", **found},
            about | {"context.span_id": f"{trace}0", "span_kind": "CHAIN", "attributes.output.value": WRONG},
        ]

    frame, out = pd.DataFrame([*spans("a", LIFT), *spans("b", WRONG)]).iloc[[0, 2, 3, 1]], io.BytesIO()
    getattr(frame, f"to_{form}")(out, **({"orient": "records"} if form == "json" else {}))
    cases = read(out.getvalue(), name=f"a.{form}")
    assert ([case.id for case in cases], judged(cases)) == (["a", "b"], [[("wrong-number",)], [("supported",)]])


RESULT = {"type": "tool_result", "tool_result": [{"file_name": "a.md", "content": [{"type": "text", "text": LIFT}]}]}
OBSERVED = {"id": "o", "traceId": "t", "type": "SPAN", "name": "retrieval", "startTime": "1", "output": [LIFT]}


@pytest.mark.parametrize(
    "record",
    [
        {"query": "How many?", "response": [said("tool", [RESULT]), said("assistant", WRONG)]},
        {"conversation": {"messages": [said("user", "How many?"), said("assistant", WRONG, context=LIFT)]}},
        {"id": "t", "input": {"question": "How many?"}, "output": {"answer": WRONG}, "observations": [OBSERVED]},
        {"question": [said("user", "How many?")], "response": said("assistant", WRONG), "contexts": [LIFT]},
        {"question": "How many?", "answer": [{"type": "text", "text": WRONG}], "chunks": [LIFT]},
        {"question": "How many?", "response": {"choices": [{"message": said("assistant", WRONG)}]}, "context": LIFT},
        {"User Input": [["user", "How many?"], ["tool", LIFT], ["assistant", WRONG]]},
        {"messages": f"[HumanMessage(content='How many?'), ToolMessage(content='{LIFT}'), "
                     f"AIMessage(content='{WRONG}')]"},
        {"messages": [said("user", "How many?"), said("assistant", WRONG)], "context": LIFT},
        {"messages": [said("user", "How many?"), said("assistant", WRONG, sources=[{"content": LIFT}])]},
        {"conversations": [{"from": "human", "value": "How many?"}, {"from": "observation", "value": LIFT},
                           {"from": "gpt", "value": WRONG}]},
        {"messages": [said("user", "How many?"),
                      said("assistant", [{"type": "tool-search", "output": [LIFT]}, {"type": "text", "text": WRONG}])]},
        {"traceId": "t", "type": "CHAIN", "startTime": "1", "input": '"How many?"',
         "output": json.dumps({"answer": WRONG, "documents": [LIFT]})},
        {"contents": [
            {"role": "user", "parts": [{"text": "How many?"}]},
            {"role": "model", "parts": [{"functionCall": {"name": "f"}}]},
            {"role": "user", "parts": [{"functionResponse": {"name": "f", "response": {"result": LIFT}}}]},
            {"role": "model", "parts": [{"text": WRONG}]},
        ]},
        {"input": [said("user", "How many?"), {"type": "function_call_output", "call_id": "1", "output": LIFT}],
         "output": [{"type": "reasoning"},
                    said("assistant", [{"type": "output_text", "text": WRONG}], type="message")]},
    ],
)  # fmt: skip
def test_other_ways_to_hold_one_exchange(record):
    (case,) = read(record)
    assert (case.question, judged([case])) == ("How many?", [[("wrong-number",)]])
    assert "How many" not in case.chunks[0].text


def test_python_takes_objects_wherever_an_answer_is_expected():
    def like_an_sdks(value):
        return SimpleNamespace(model_dump=lambda: value)

    message = like_an_sdks({"type": "ai", "content": WRONG})
    assert check(message, [LIFT]).claims == check(WRONG, [LIFT]).claims
    assert list(check_many([{"answer": message, "chunks": [LIFT]}]).wrong_number) == [1]
    for given_value in (like_an_sdks(load("openai-files.json")), [said("tool", LIFT), message], load("mlflow.json")):
        (report,) = check_response(given_value, threshold=0.3)
        assert (report.claims[-1].status, report.threshold) == ("wrong-number", 0.3)
    for unusable in ("Hello", None, {"a": 1}, []):
        with pytest.raises(GroundingError, match="No answer was found"):
            check_response(unusable)


def test_a_tools_records_keep_their_other_fields():
    found = {"shop": "Ely", "results": [{"text": "A stove.", "score": 0.5}, {"text": "A tent.", "price": 180}]}
    (case,) = read([said("tool", json.dumps(found)), said("assistant", "The price of the tent is 180 [2].")])
    assert [chunk.text for chunk in case.chunks] == ["A stove.", "A tent.\n\nprice: 180\n\nshop: Ely"]
    assert judged([case]) == [[("supported", 2)]]


def test_what_is_said_between_two_tool_calls_is_checked_if_it_states_a_fact():
    def between_calls(text):
        return judged(read([said("tool", LIFT), said("assistant", text), said("tool", CAFE), said("assistant", CAFE)]))

    assert between_calls("Great, I found it. Now I'll search the menu of the café.") == [[("supported",)]]
    assert between_calls(f"{WRONG} Now let me look up the café.") == [
        [("wrong-number",), ("skipped",)],
        [("supported",)],
    ]


def test_a_trec_run_is_one_answer_whose_passages_are_missing():
    sentences = [{"text": CAFE, "citations": ["d2"]}, {"text": WRONG, "citations": [0]}]
    (case,) = read({"topic_id": "7", "references": ["d1", "d2"], "answer": sentences})
    assert (case.id, case.answer, judged([case])) == ("7", f"{CAFE} {WRONG}", [[("skipped", 2), ("skipped", 1)]])


def test_a_gate_names_the_claims_without_source_text_and_can_fail_on_them(grounding, jsonl):
    response = load("anthropic.json")
    response["content"][-1] = {"type": "text", "text": f" {OWLS}"}
    gates = ["--fail-on", "flagged"], ["--fail-under", "1"], ["--fail-on", "unchecked"]
    passed, *failed = (grounding("check", jsonl([response]), *gate) for gate in gates)
    assert [done.returncode for done in (passed, *failed)] == [0, 1, 1]
    assert "counting 1 unverified claim against it" in passed.stdout
    assert "--fail-on unchecked would" in passed.stderr


@pytest.mark.parametrize(
    ("found", "status"),
    [
        ({"query": "How many?", "count": 2}, "skipped"),
        (["d1"], "skipped"),
        ([], "unsupported"),
        ({"a": [WRONG]}, "supported"),
    ],
)
def test_a_retriever_that_records_no_text_is_told_from_one_that_found_none(found, status):
    assert judged(read({"id": "t", "output": WRONG, "observations": [OBSERVED | {"output": found}]})) == [[(status,)]]


@pytest.mark.parametrize("name", ["gemini.json", "anthropic-with-request.jsonl", "bedrock.json", "openai-files.json"])
@pytest.mark.parametrize("written", [float, str])
def test_indexes_and_offsets_may_be_floats_or_texts(name, written):
    record = json.loads((FOLDER / name).read_text("utf-8"), parse_int=written)
    assert judged(read(record)) == [[("supported", 1), ("wrong-number", 2)]]


def test_a_trace_without_its_root_is_read_by_its_model():
    runs = map(json.loads, (FOLDER / "langsmith.jsonl").read_text("utf-8").splitlines())
    assert judged(read(*(run for run in runs if run.get("parent_run_id")))) == [[("supported", 1), ("wrong-number", 2)]]


@pytest.mark.parametrize(
    ("result", "status"),
    [({"error": f"Not saved: {CAFE}", "code": 500}, "unsupported"), ({"error": None, "message": CAFE}, "supported")],
)
def test_a_result_that_is_only_an_error_is_no_source(result, status):
    chat = [said("user", "How large?"), said("tool", json.dumps(result)), said("assistant", CAFE)]
    assert judged(read({"messages": chat})) == [[(status,)]]


@pytest.mark.parametrize(("order", "status"), [(48213, "supported"), (48231, "wrong-number")])
def test_a_figure_that_the_user_gave_earlier_is_part_of_the_question(order, status):
    chat = [said("user", "My order is 48213."), said("assistant", "How can I help?"), said("user", "Where is it?")]
    chat += [said("tool", '{"status": "shipped", "carrier": "UPS"}'), said("assistant", f"Order {order} has shipped.")]
    last = read({"messages": chat})[-1]
    assert last.question == "My order is 48213.\n\n" * (status == "supported") + "Where is it?"
    assert judged([last]) == [[(status,)]]


@pytest.mark.parametrize("indent", [None, 1])
def test_like_records_under_any_name_are_rows_unless_a_path_starts_there(indent):
    runs = [{"ask": "How many guests fit in?", "steps": [{"hits": [CAFE]}, {"final": one}]} for one in (CAFE, OWLS)]
    data = json.dumps({"export": {"version": 3, "runs": runs}}, indent=indent).encode()
    with pytest.raises(GroundingError, match=r"read with --answer-column 'steps\[\*\].final'$"):
        read(data, name="a.json")
    cases = read(data, name="a.json", answer="steps[*].final", chunks=("steps[*].hits",))
    assert judged(cases) == [[("supported",)], [("unsupported",)]]
    (case,) = read(data, name="a.json", answer="export.runs[1].steps[1].final", chunks=("export.runs[1].steps.hits",))
    assert case.answer == OWLS
