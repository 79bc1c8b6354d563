"""Streamed responses, and the steps of a chat or a trace that decide what its sources are."""

import json

import pytest

from files.test_shapes import CAFE, LIFT, OWLS, WRONG, judged, read, said
from files.test_sources import BACKED, CAUGHT, RETRIEVED, span, trace
from grounding import check_response

PIECES = ["The lift ", "carries 9", "0 visitors", "."]
SEARCH = {"type": "file_search_call", "results": [{"text": LIFT}]}
REPLY = said("assistant", [{"type": "output_text", "text": WRONG}], type="message")


def chunk(delta):
    return {"id": "c", "created": 1, "object": "chat.completion.chunk", "choices": [{"index": 0, "delta": delta}]}


def gemini(text, **more):
    return {"responseId": "r", "candidates": [{"content": {"role": "model", "parts": [{"text": text}]}, **more}]}


def block(delta):
    return {"type": "content_block_delta", "index": 0, "delta": delta}


STREAMS = {
    "chat": [chunk({"context": {"citations": [{"content": LIFT}]}}), *(chunk({"content": one}) for one in PIECES),
             chunk({}) | {"choices": [], "usage": {}}],
    "responses": [{"type": "response.created", "response": {"id": "r", "object": "response", "output": []}},
                  *({"type": "response.output_text.delta", "delta": one} for one in PIECES),
                  {"type": "response.completed", "response": {"id": "r", "output": [SEARCH, REPLY]}}],
    "anthropic": [{"type": "message_start", "message": said("assistant", [], type="message", model="m")},
                  {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
                  block({"citation": {"cited_text": LIFT}}), {"type": "ping"},
                  *(block({"text": one}) for one in PIECES),
                  {"type": "content_block_stop", "index": 0}, {"type": "message_stop"}],
    "gemini": [*map(gemini, PIECES), gemini("", finishReason="STOP", groundingMetadata={
        "groundingChunks": [{"retrievedContext": {"text": LIFT}}]})],
    "azure": [{"delta": {"role": "assistant"}, "context": {"data_points": {"text": [f"a.pdf: {LIFT}"]}}},
              *({"delta": {"content": one, "role": None}} for one in PIECES)],
    "dify": [*({"event": "message", "message_id": "m", "answer": one} for one in PIECES),
             {"event": "message_end", "message_id": "m", "metadata": {"retriever_resources": [{"content": LIFT}]}}],
}  # fmt: skip


@pytest.mark.parametrize("pieces", STREAMS.values(), ids=STREAMS)
def test_a_streamed_response_is_one_answer(pieces):
    events = "".join(f"event: message\ndata: {json.dumps(one)}\n\n" for one in pieces) + "data: [DONE]\n"
    for cases in (read(*pieces), read(pieces), read(events.encode(), name="a.txt")):
        assert [(case.answer, judged([case])[0][0][0]) for case in cases] == [(WRONG, "wrong-number")]
    assert [report.answer for report in check_response(pieces)] == [WRONG]


@pytest.mark.parametrize("name", ["chat", "responses", "anthropic", "gemini"])
def test_streams_stay_apart_and_may_lie_in_a_record(name):
    second = json.loads(json.dumps(STREAMS[name]).replace('"id": "c"', '"id": "d"'))
    assert [case.answer for case in read(*STREAMS[name], *second)] == [WRONG] * 2
    assert [case.answer for case in read({"response": STREAMS[name], "chunks": [LIFT]})] == [WRONG]


@pytest.mark.parametrize(
    "record",
    [
        {"messages": [said("tool", LIFT), said("assistant", WRONG)],
         "response": {"choices": [{"message": said("assistant", WRONG)}]}},
        [one | {"traceId": "t"}
         for one in trace(RETRIEVED, answer={"answer": WRONG, "context": [LIFT]})["observations"]] * 2,
        {"output": [SEARCH, said("assistant", OWLS, type="message", phase="commentary"), REPLY]},
        {"output": [{"type": "code_interpreter_call", "outputs": [{"type": "logs", "logs": LIFT}]}, REPLY]},
        [{"type": "ai", "content": [SEARCH, {"type": "text", "text": WRONG}]}],
        trace(span("ask_the_index", "SPAN", [{"text": LIFT}]), span("load_gold", "SPAN", [{"text": WRONG}])),
        trace(span("search_kb", "SPAN", LIFT), span("tidy", "SPAN", WRONG)),
    ],
    ids=["saved twice", "spans twice", "commentary", "code", "search in blocks", "plain span", "plain search"],
)  # fmt: skip
def test_one_answer_with_its_source(record):
    assert judged(read(record)) == CAUGHT


def test_a_reranker_stands_only_for_the_retriever_that_it_chose_from():
    first, other = span("a", "RETRIEVER", [CAFE, OWLS]), span("b", "RETRIEVER", [WRONG])
    kept = span("r", "RERANKER", [CAFE], given=[CAFE, OWLS])
    for steps in ((first, kept, other), (other, first, kept)):
        assert [chunk.text for chunk in read(trace(*steps))[0].chunks] == [CAFE, WRONG]


def test_what_a_model_said_before_its_run_failed_is_no_answer():
    steps = span("rewrite", "GENERATION", LIFT), RETRIEVED
    failed = span("write", "GENERATION", None, level="ERROR", statusMessage="RateLimitError")
    assert read(trace(*steps, failed, answer=None))[0].error.endswith("failed before it answered: RateLimitError")
    assert judged(read(trace(RETRIEVED, failed, span("again", "GENERATION", LIFT), answer=None))) == BACKED


@pytest.mark.parametrize(
    "record",
    [
        trace(RETRIEVED | {"droppedAttributesCount": 3}, answer=OWLS),
        [said("user", [{"type": "input_file", "file_id": "f"}]), said("tool", LIFT), said("assistant", OWLS)],
        [{"role": "user", "parts": [{"fileData": {"fileUri": "a"}}]}, said("tool", LIFT), said("assistant", OWLS)],
    ],
)
def test_a_source_that_was_dropped_or_only_attached_is_missing(record):
    assert judged(read(record)) == [[("skipped",)]]


def test_one_page_of_a_listing_is_named():
    runs, notices = [one | {"traceId": "t"} for one in trace(RETRIEVED)["observations"]], []
    assert judged(read({"data": runs, "meta": {"page": 1, "totalPages": 1}}, notices=notices)) == CAUGHT
    assert "one page" not in " ".join(notices)
    assert judged(read({"data": runs, "meta": {"page": 1, "totalPages": 3}}, notices=notices)) == CAUGHT
    assert "one page" in " ".join(notices)


def test_late_in_a_long_chat_an_answer_keeps_the_earlier_results_that_it_needs():
    def turn(text):
        return [said("user", "And?"), said("tool", text), said("assistant", text)]

    halls = [message for n in range(60) for message in turn(f"Hall {n} seats {n + 100} people.")]
    last = read([*turn(LIFT), *halls, said("user", "The lift?"), said("assistant", WRONG)])[-1]
    assert (judged([last]), len(last.chunks) <= 5, len(last.uncut)) == (CAUGHT, True, 61)


HITS = [{"content": LIFT, "similarity": 0.7}]


def events(*pieces):
    lines = (one if isinstance(one, str) else f"data: {json.dumps(one)}\n" for one in pieces)
    return read("\n".join(lines).encode(), name="a.txt")


def enveloped(answer, **more):
    return {"code": 0, "data": {"answer": answer, "reference": {}, **more}}


@pytest.mark.parametrize(
    "pieces",
    [
        [{"type": "status", "content": OWLS}, *({"type": "token", "content": one} for one in PIECES),
         {"type": "sources", "sources": HITS}, {"type": "done"}, "data: [DONE]"],
        [": ping", "event: sources", HITS, {"type": "thinking_delta", "delta": OWLS},
         *({"delta": one} for one in PIECES), {"type": "done", "answer": WRONG}],
        ["event: sources", HITS, *(f"data: {one}\n" for one in PIECES), "data: [DONE]"],
        [*(enveloped(WRONG[:end]) for end in (3, 12)), enveloped(WRONG, reference={"chunks": HITS}), {"data": True}],
        [*map(enveloped, PIECES), enveloped("", reference={"chunks": HITS}), {"data": True}],
        [{"sources": HITS}, *(chunk({"content": one}) for one in PIECES), "data: [DONE]"],
    ],
)  # fmt: skip
def test_the_server_sent_events_of_any_app_are_joined(pieces):
    cases = events(*pieces, "", *pieces)
    assert [(case.answer, [one.text for one in case.chunks]) for case in cases] == [(WRONG, [LIFT])] * 2


@pytest.mark.parametrize("last", [{"type": "error", "message": "Timeout"}, 'data: {"type": "tok'])
def test_a_stream_that_breaks_off_ends_in_an_error(last):
    assert events({"sources": HITS}, {"token": LIFT}, last)[-1].error


@pytest.mark.parametrize(
    ("within", "around", "status"),
    [
        ({"metadata": {"sources": HITS}}, {}, "wrong-number"),
        ({"reference": HITS}, {}, "wrong-number"),
        ({}, {"citations": {"total": 1, "results": HITS}}, "wrong-number"),
        ({}, {"sources": [{"source": {"name": "guide"}, "document": [LIFT]}]}, "wrong-number"),
        ({"citations": [{"start": 0, "end": 29, "text": WRONG}]}, {}, "skipped"),
        ({}, {"reference_contexts": [WRONG], "tools": [{"parameters": {"context": {"enum": [WRONG]}}}]}, "skipped"),
    ],
)
def test_a_response_may_have_its_sources_under_any_name(within, around, status):
    response = {"object": "chat.completion", "choices": [{"message": said("assistant", WRONG, **within)}], **around}
    assert judged(read(response)) == [[(status,)]]


def run(number, kind, name, outputs, parent="1"):
    times = {"start_time": f"2026-03-01T10:00:0{number}", "id": str(number), "parent_run_id": parent}
    return {"trace_id": "t", "run_type": kind, "name": name, "inputs": {"question": "?"}, "outputs": outputs, **times}


ROOT = run(1, "chain", "app", {"output": WRONG}, None)


@pytest.mark.parametrize(
    ("runs", "status"),
    [
        ([ROOT, run(2, "chain", "retrieve_docs", {"output": HITS})], "wrong-number"),
        ([run(1, "chain", "app", {"final_answer": WRONG, "retrieved_docs": [LIFT]}, None)], "wrong-number"),
        ([ROOT, run(2, "chain", "search_terms", {"output": WRONG})], "skipped"),
        ([ROOT, run(2, "retriever", "r", {"documents": [{"id": 1, "preview": CAFE}]})], "skipped"),
        ([ROOT, run(2, "retriever", "r", {"documents": [{"title": "A tower guide", "source": "a.pdf"}]})], "skipped"),
        ([run(1, "span", "prepare", {"output": f"{CAFE} {OWLS}"}, None), run(2, "llm", "m", {"output": WRONG}, None)],
         "skipped"),
    ],
)  # fmt: skip
def test_a_trace_has_the_answer_and_sources_that_its_steps_recorded(runs, status):
    cases = read(*runs)
    assert (cases[0].answer, judged(cases)) == (WRONG, [[(status,)]])
