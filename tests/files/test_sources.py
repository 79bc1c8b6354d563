"""Only what a retriever or a tool that succeeded gave the model is a source."""

import json

import pytest

from files.test_shapes import LIFT, WRONG, judged, read, said
from grounding import Chunk, GroundingError, check, check_response
from grounding.files.cases import Case
from grounding.files.verdicts import Ruling, Verdict
from grounding.runs.verdicts.store import Store

CAUGHT, BACKED = [[("wrong-number",)]], [[("supported",)]]


def text_of(result):
    return result if isinstance(result, str) else json.dumps(result)


def chat(*calls):
    """Each call is a tool's name, its arguments and its result."""
    messages = [said("user", "How many?")]
    for n, (name, arguments, result) in enumerate(calls):
        call = {"id": f"c{n}", "function": {"name": name, "arguments": json.dumps(arguments)}}
        messages += [said("assistant", None, tool_calls=[call]), said("tool", text_of(result), tool_call_id=f"c{n}")]
    return {"messages": [*messages, said("assistant", WRONG)]}


def blocks(*calls):
    uses = [{"type": "tool_use", "id": f"c{n}", "name": call[0], "input": call[1]} for n, call in enumerate(calls)]
    results = [
        {"type": "tool_result", "tool_use_id": f"c{n}", "content": [{"type": "text", "text": text_of(call[2])}]}
        for n, call in enumerate(calls)
    ]
    return {"messages": [said("assistant", uses), said("user", results), said("assistant", WRONG)]}


def span(name, kind, output, parent="root", given=None, **more):
    return {
        "id": name,
        "name": name,
        "type": kind,
        "parentObservationId": parent,
        "input": given,
        "output": output,
        **more,
    }


def trace(*spans, answer=WRONG):
    timed = [{"startTime": str(n)} | one for n, one in enumerate((span("root", "CHAIN", answer, None), *spans), 1)]
    return {"id": "t", "observations": timed}


def tool_spans(*calls):
    return trace(*(span(name, "TOOL", result, given=arguments) for name, arguments, result in calls))


def deepeval(*calls, **case):
    tools = [{"name": name, "inputParameters": arguments, "output": result} for name, arguments, result in calls]
    return {"testCases": [{"actualOutput": WRONG, "toolsCalled": tools, **case}], "conversationalTestCases": []}


SHAPES = pytest.mark.parametrize("shape", [chat, blocks, tool_spans, deepeval])
FOUND, ASKED = ("retrieve", {"query": "lift"}, LIFT), {"query": WRONG}
RETRIEVED = span("found", "RETRIEVER", [LIFT])


@SHAPES
@pytest.mark.parametrize(
    "calls",
    [
        *(
            [("check", {}, error)]
            for error in (
                f"Error: could not confirm this. {WRONG}",
                f"An error occurred while running the tool. Please try again. Error: {WRONG}",
                f"Error executing tool check: {WRONG}",
                f"Traceback (most recent call last):\n\nValueError: {WRONG}",
                f"KeyError('{WRONG}')",
                f"503 Service Unavailable: {WRONG}",
                f"Permission denied: {WRONG}",
                f"Note saved: {WRONG}",
                {"status": "failed", "message": WRONG},
                {"result": f"Error: {WRONG}"},
                {"error": {"message": WRONG}, "request_id": "r1"},
                {"success": False, "message": WRONG, "attempt": 2},
                {"content": [{"type": "text", "text": WRONG}], "isError": True},
                {"statusCode": 500, "body": WRONG},
                f"No results found for: {WRONG} Try other words.",
                {"query": WRONG, "results": [], "response_time": 0.9},
            )
        ),
        [("search", ASKED, f"Keine Treffer für „{WRONG}“")],
        [("search", ASKED, f"Search results for '{WRONG}':\nThe café is shut.")],
        [("search", ASKED, {"searched": WRONG, "shop": "Ely", "products": []})],
        [("search", {"query": WRONG.lower()}, f"In 3 indexes, 0 hits: {WRONG}")],
        [("search", ASKED, f"'{WRONG}' was not found.")],
        [("think", {}, WRONG)],
        [("write_todos", {}, f"Updated todo list to ['{WRONG}']")],
        [("jot", {"text": WRONG}, f"Saved: {WRONG}")],
        [("write_file", {"content": f"# Lift\n{WRONG}"}, "Done"), ("read_file", {"path": "a.md"}, f"2\t{WRONG}")],
        [("save_memory", {"input": WRONG}, "Done"), ("search_memory", {"query": "lift"}, [WRONG])],
        [("research_agent", {}, WRONG)],
    ],
    ids=lambda calls: text_of(calls[-1][2])[:24],
)
def test_an_error_an_empty_search_and_the_models_own_words_back_nothing(shape, calls):
    assert judged(read(shape(FOUND, *calls))) == CAUGHT


@SHAPES
@pytest.mark.parametrize(
    "calls",
    [
        *(
            [("get", {}, result)]
            for result in (
                f"Error 42 means that the door is open. {WRONG}",
                f"Error: E42 means that the door is open. {WRONG}",
                f"Error handling is simple. {WRONG}",
                f"Exception: on Sundays. {WRONG}",
                f"Timeout: 30 seconds. {WRONG}",
                f"No documents are needed. {WRONG}",
                f"No exact matches found. {WRONG}",
                {"body": WRONG, "error_rate": "2%"},
                {"title": "Lift", "body": WRONG, "documents": []},
                {"note": WRONG, "status": "failed", "error": "The door stuck."},
                {"note": WRONG, "success": False, "documents": []},
            )
        ),
        [("search", ASKED, WRONG)],
        [
            ("think", {"thought": WRONG}, "Noted"),
            ("search_notes_archive", {"query": "lift"}, "None"),
            ("search", {}, WRONG),
        ],
        [("get_page", {"title": WRONG[:-1]}, WRONG)],
        [("get_patient_notes", {}, WRONG)],
        [("find_travel_agent", {}, WRONG)],
    ],
    ids=lambda calls: text_of(calls[-1][2])[:24],
)
def test_a_real_result_is_kept_whatever_it_tells_of(shape, calls):
    assert judged(read(shape(*calls))) == BACKED


@pytest.mark.parametrize(
    "failed",
    [
        said("tool", WRONG, status="failed"),
        said("tool", "", status="error", artifact=[{"page_content": WRONG}]),
        said("tool", [{"type": "tool-result", "output": {"type": "error-text", "value": WRONG}}]),
        said("assistant", [{"type": "tool-check", "state": "output-error", "output": WRONG}]),
        said("assistant", [{"type": "web_search_tool_result", "content": {"type": "tool_result_error", "a": WRONG}}]),
        {"type": "file_search_call", "status": "failed", "results": [{"text": WRONG}]},
    ],
)
def test_each_vendors_mark_of_a_failed_tool(failed):
    assert judged(read([said("tool", LIFT), failed, said("assistant", WRONG)])) == CAUGHT


@pytest.mark.parametrize("kind", ["TOOL", "RETRIEVER"])
@pytest.mark.parametrize(
    "mark",
    [{"level": "ERROR"}, {"error": "Timeout"}, {"status": {"code": 2}}, {"status": {"code": "STATUS_CODE_ERROR"}},
     {"status_code": "ERROR"}],
)  # fmt: skip
def test_each_tracers_mark_of_a_failed_step(kind, mark):
    assert judged(read(trace(RETRIEVED, span("check", kind, WRONG, **mark)))) == CAUGHT


@pytest.mark.parametrize(
    "steps",
    [
        [span("check", "TOOL", {"output": {"type": "tool", "content": WRONG, "status": "error"}})],
        [span("e", "EVALUATOR", None), span("gold", "RETRIEVER", [WRONG], "e")],
        [span("e", "GUARDRAIL", WRONG), span("gold", "TOOL", WRONG, "e")],
        [span("e", "SPAN", None) | {"name": "FaithfulnessEvaluator"}, span("gold", "RETRIEVER", [WRONG], "e")],
        [span("write", "GENERATION", WRONG), span("later", "RETRIEVER", [WRONG])],
        [span("summarise", "TOOL", f"Summary: {WRONG}"), span("write", "GENERATION", WRONG, "summarise")],
    ],
    ids=["failed message", "evaluator", "guardrail", "named evaluator", "after the answer", "a model in a tool"],
)
def test_steps_of_a_trace_that_gave_the_model_no_source(steps):
    assert judged(read(trace(RETRIEVED, *steps))) == CAUGHT


def test_a_guard_around_the_application_and_tools_within_one_model_call_keep_their_sources():
    guarded = span("g", "GUARDRAIL", None), span("r", "RETRIEVER", [WRONG], "g"), span("w", "GENERATION", WRONG, "g")
    within = RETRIEVED, span("w", "GENERATION", WRONG, endTime="9"), span("get", "TOOL", WRONG)
    assert judged(read(trace(*guarded))) == judged(read(trace(*within))) == BACKED


def test_a_failed_tool_does_not_come_back_through_the_models_messages():
    steps = span("check", "TOOL", None, level="ERROR"), span("w", "GENERATION", WRONG, given=[said("tool", WRONG)])
    assert judged(read(trace(*steps))) == [[("unsupported",)]]


def test_what_rests_on_another_agents_reply_alone_is_unchecked():
    (report,) = check_response(chat(("task", {"subagent_type": "research"}, WRONG)))
    assert (report.status, "Another agent's reply is no source" in report.claims[0].reason) == ("unchecked", True)


@pytest.mark.parametrize(
    "text", [f"Sub question: How many?\nResponse: {WRONG}", f"\nQuestion: How many?\nAnswer: {WRONG}"]
)
def test_a_sub_answer_among_the_nodes_backs_nothing_and_keeps_its_number(text):
    nodes = [{"node": {"id_": "n", "text": one}} for one in (text, LIFT)]
    (case,) = read({"response": WRONG, "source_nodes": nodes})
    assert case.chunks == check(WRONG, nodes).chunks == (Chunk(""), Chunk(LIFT))
    assert check(WRONG, [f"Question: How many?\nAnswer: {WRONG}"]).status == "grounded"


@pytest.mark.parametrize(
    ("record", "status"),
    [
        (deepeval(retrievalContext=[], context=[WRONG]), "unsupported"),
        (deepeval(expectedOutput=WRONG, context=[WRONG]), "skipped"),
        ({"actual_output": WRONG, "retrieval_context": [], "context": [WRONG]}, "unsupported"),
        ({"actual_output": WRONG, "retrieval_context": "", "context": WRONG}, "skipped"),
        ({"turns": [said("assistant", WRONG, retrieval_context=[LIFT])], "context": [WRONG]}, "wrong-number"),
        ({"messages": [said("assistant", WRONG)], "context": WRONG, "retrieved_contexts": [LIFT]}, "wrong-number"),
        (
            {
                "vars": {"context": WRONG},
                "response": {"output": {"answer": WRONG, "found": []}},
                "testCase": {"assert": [{"contextTransform": "output.found"}]},
            },
            "unsupported",
        ),
    ],
)
def test_the_gold_context_does_not_stand_in_for_what_was_retrieved(record, status):
    assert judged(read(record)) == [[(status,)]]
    if status == "skipped":
        assert judged(read(record, chunks=("context",))) == BACKED


def test_a_gold_answer_beside_a_chat_is_asked_for():
    with_gold = {"messages": [said("user", "How many?")], "answer": LIFT, "prediction": WRONG, "chunks": [LIFT]}
    with pytest.raises(GroundingError, match="'answer' or 'prediction'"):
        read(with_gold)


CHOICES = {"choices": [{"message": said("assistant", text)} for text in (WRONG, LIFT)]}


@pytest.mark.parametrize(
    "record",
    [
        {"id": "t", "chunks": [LIFT], "response": CHOICES},
        {
            "id": "t",
            "chunks": [LIFT],
            "response": {"candidates": [{"content": {"parts": [{"text": one}]}} for one in (WRONG, LIFT)]},
        },
        trace(RETRIEVED, answer=CHOICES),
        trace(RETRIEVED, answer={"generations": [[{"text": WRONG}, {"text": LIFT}]]}),
        trace(RETRIEVED, answer=[said("assistant", WRONG), said("assistant", LIFT)]),
    ],
)
def test_each_choice_of_a_response_is_checked(record):
    cases = read(record)
    assert ([case.id for case in cases], judged(cases)) == (["t/1", "t/2"], CAUGHT + BACKED)


def test_check_picks_no_choice_for_its_caller():
    with pytest.raises(GroundingError, match=r"has 2 answers.*check_response"):
        check(CHOICES, [LIFT])


@pytest.mark.parametrize(
    ("record", "once_read"),
    [
        (chat(FOUND, ("jot", {"text": WRONG}, f"Saved: {WRONG}")), [LIFT, f"Saved: {WRONG}"]),
        (trace(RETRIEVED, span("check", "TOOL", WRONG, level="ERROR")), [LIFT, WRONG]),
        (trace(span("check", "TOOL", said("tool", WRONG, status="error"))), [f"{WRONG}\n\nrole: tool\nstatus: error"]),
        (deepeval(retrievalContext=[], context=[WRONG]), [WRONG]),
    ],
)
def test_verdicts_given_beside_what_is_no_source_still_apply(record, once_read):
    (case,) = read(record)
    earlier = Case("1", WRONG, tuple(map(Chunk, once_read)), case.question)
    (store := Store()).give(earlier, Verdict(0, len(WRONG), Ruling.BACKED))
    assert not any(WRONG in chunk.text for chunk in case.chunks)
    assert len(store.histories([case])) == 1
