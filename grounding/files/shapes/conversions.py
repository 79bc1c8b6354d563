"""What paths cannot say about a shape. Each function takes one of its parts, and gives those to be read instead."""

import re
from collections.abc import Mapping
from typing import Any

from grounding.files.nested import Record, follow, get, listed, parsed, records, text_at
from grounding.files.printed import with_gaps_marked
from grounding.files.results import context_for
from grounding.files.shapes.sources import NOTHING_RETRIEVED, Calls, Gathered, beside, chunks_in, returned, unseen
from grounding.report import Chunk

EVENT = "server_event"  # the key of a server-sent event's name
WHOLE = "whole"  # the key of the record that a case was made from, into which a user's path leads
_SAYS = re.compile(r"(?i)(?!.*(?:think|reason|tool))(?:.*(?:token|chunk|content|delta|text|message|answer).*)?")
_ENDS = re.compile(r"(?i)done|end|complete\w*|final\w*")
_TOKEN = ("answer", "content", "text", "token", "delta", "chunk", "textResponse", "data")
_ONLY_IDS = "The run names its passages by id only. Give their text with --source."
_NO_CONTEXT = (
    "The test has no context variable, and no contextTransform that is a plain path. Name both places with "
    "--answer-column and --chunks-column."
)


def chat_chunk(piece: Record) -> list[Record]:
    return [{**piece, "choices": [{**one, "message": one.get("delta")} for one in records(piece, "choices")]}]


def responses_event(event: Record) -> list[Record]:
    """The last event repeats the whole response. Azure's chat protocol sends only the text, and its context."""
    text = event.get("delta") if event["type"] == "response.output_text.delta" else None
    own = {name: event[name] for name in ("first", "last", "context") if name in event}
    return [{"output_text": text, **next(iter(records(event, "response")), {}), **own}]


def anthropic_event(event: Record) -> list[Record]:
    if "index" not in event:
        return [{"last": event["last"], **next(iter(records(event, "message")), {})}]
    added = {"text": get(event, "delta.text"), "citations": records(event, "delta.citation")}
    return [{"content": [{**next(iter(records(event, "content_block")), added), "index": event["index"]}]}]


def server_event(event: Record) -> list[Record]:
    """An event of any other stream: a token of the answer, its end, or fields such as the sources."""
    fields = {**event, **inner} if isinstance(inner := event.get("data"), Mapping) else event
    kind, is_over = text_at(fields, "type", "event", EVENT), inner in (True, "[DONE]")
    if get(fields, "error") or "error" in kind:
        return []
    others = {name: value for name, value in fields.items() if name not in (*_TOKEN, "type", "event")}
    if found := next((fields[name] for name in _TOKEN if isinstance(fields.get(name), list)), None):
        others[kind or "data"] = found
    text = text_at(fields, *_TOKEN) if (_SAYS.fullmatch(kind) or _ENDS.fullmatch(kind)) and not is_over else ""
    is_last = is_over or bool(_ENDS.fullmatch(kind) or (text and beside(others)))
    return [{**others, "tokens": [text] if text else [], "last": is_last}]


def langfuse_trace(trace: Record) -> list[Record]:
    if not isinstance(trace["observations"], list):
        return []
    root = {"id": trace["id"], "type": "trace", "input": trace.get("input"), "output": trace.get("output")}
    return [{**span, "trace_id": trace["id"]} for span in (root, *records(trace, "observations"))]


def deepeval_case(case: Record) -> list[Record]:
    retrieved, calls = case.get("retrievalContext", case.get("retrieval_context")), Calls()
    chunks = list(with_gaps_marked(chunks_in(retrieved)))
    for call in records(case, "tools_called"):
        chunks += returned(call.get("output"), calls.answered_by(call))
    chunks = chunks or context_for(retrieved, case["reference"], chunks_in(case.get("context")))
    return [_case(case, chunks or [unseen(NOTHING_RETRIEVED)], "id", "reference") | {WHOLE: case}]


def promptfoo_result(result: Record) -> list[Record]:
    output = get(result, "response.output")
    if output is None and result["error"]:
        return [{"error": f"promptfoo got no answer: {result['error']}"}]
    scope = {"output": output, "context": {"vars": result["vars"], "metadata": get(result, "response.metadata")}}
    transforms = [text_at(check, "context_transform") for check in records(result, "test_case.assert")]
    found = [get(one, "metadata.context") for one in records(result, "grading_result.component_results")]
    found += [follow(scope, path) for path in transforms if re.fullmatch(r"[\w.\[\]]+", path)]
    found.append(get(result, "vars.context", "vars.contexts", "vars.documents"))
    found.append(get(parsed(output), "context", "documents", "sources"))
    given = (one for one in found if one is not None and not str(one).startswith("file://"))
    answer = get(parsed(output), "response", "output", "result", "text") or result["answer"]
    return [_case({**result, "answer": answer}, next(given, [unseen(_NO_CONTEXT)]), "provider", "test")]


def bedrock_turn(turn: Record) -> list[Record]:
    if not (text := text_at(turn, "output.text")):
        return [{"error": "the turn has no output text to check."}]
    reply = {"role": "assistant", "content": text, "references": get(turn, "output.citations")}
    passages = get(turn["output"], "retrieved_passages.retrieval_results", "retrieved_results.retrieval_results")
    return [_case({**turn, "answer": reply}, chunks_in(passages))]


def haystack_result(result: Record) -> list[Record]:
    """A pipeline's result has each component's outputs under its name."""
    outputs = [value for name, value in result.items() if name not in ("id", "group")]
    if not all(isinstance(value, Mapping) for value in outputs):
        return []
    answers = [get(one, "init_parameters") or one for output in outputs for one in records(output, "answers")]
    answers = [one for one in answers if "data" in one]
    answers = answers or [{"data": reply} for output in outputs for reply in listed(output.get("replies"))]
    documents = [found for output in outputs if (found := get(output, "documents"))]
    last = documents[-1] if documents else [unseen("Run the pipeline with include_outputs_from its retriever.")]
    return [_case({"question": a.get("query"), "answer": a["data"]}, a.get("documents") or last) for a in answers]


def trec_answer(run: Record) -> list[Record]:
    """The answer is a list of sentences that cite references by index or id."""
    names, text = listed(run["references"]), ""
    sources = Gathered(Chunk("", id=str(name), lacks=_ONLY_IDS) for name in names)
    for sentence in records(run, "answer"):
        text += " " * bool(text) + (said := text_at(sentence, "text"))
        places = [names.index(one) if one in names else one for one in listed(sentence.get("citations"))]
        sources.cite(places, (len(text) - len(said), len(text)) if said else None)
    return [_case({**run, "answer": text}, sources.chunks or [unseen(_ONLY_IDS)], "id")] if text else []


def _case(part: Record, chunks: Any, *kept: str) -> dict[str, Any]:
    """A native record of the part's question and answer, and any of its `kept` fields."""
    others = {name: part[name] for name in ("question", *kept) if part[name] is not None}
    return {**others, "answer": part["answer"], "chunks": chunks}
