"""The spans of a trace, from each tool that records them."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from grounding.files.columns import plain
from grounding.files.nested import Record, get, parsed, records, text_at, whole_number
from grounding.files.results import has_failed

RETRIEVER, RERANKER, TOOL, MODEL, EVALUATOR = "retriever", "reranker", "tool", "model", "evaluator"
PLAIN = ("", "span", "unknown")  # the kinds that say nothing
# Attributes of OpenInference, OpenTelemetry's GenAI, Langfuse and MLflow, best first.
_KIND = ("openinference.span.kind", "mlflow.spanType", "langfuse.observation.type", "gen_ai.operation.name")
_DOCUMENTS = ("reranker.output_documents", "retrieval.documents", "gen_ai.retrieval.documents")
_INPUT = ("gen_ai.input.messages", "llm.input_messages", "gen_ai.prompt", "reranker.input_documents", "input.value",
          "mlflow.spanInputs", "langfuse.observation.input", "gen_ai.tool.call.arguments")  # fmt: skip
_OUTPUT = ("gen_ai.output.messages", "llm.output_messages", "gen_ai.completion", "gen_ai.tool.call.result",
           "output.value", "mlflow.spanOutputs", "langfuse.observation.output")  # fmt: skip
_ERROR = ("error", "status_message", "status.message", "status.description")
_KINDS = {"retrieval": RETRIEVER, "execute_tool": TOOL, "guardrail": EVALUATOR, "evaluation": EVALUATOR}
_KINDS |= dict.fromkeys(("llm", "chat_model", "generation", "chat", "text_completion", "generate_content"), MODEL)
_NAMED_RETRIEVER = re.compile(r"(?i)retriev(?:e|al|er)(?![a-z]|_?(?:qa|chain))|vector.?(?:db|store|search)")
_NAMED_EVALUATOR = re.compile(
    r"(?:\w+_)?(?:evaluator|judge|grader|scorer|guardrail|faithfulness|groundedness|hallucination|fact_?check(?:er)?)s?"
    r"(?:_\w+)?|(?:\w+_)?eval(?:uat(?:e|ion))?s?(?:_(?:answer|response|output|run))?"
)


class Span(NamedTuple):
    trace: str
    id: str
    parent: str
    kind: str
    name: str
    start: str  # sorts by time
    end: str  # its start, if none is recorded
    input: Any
    output: Any
    error: str  # why it failed, if it did
    is_partial: bool  # whether the tracer dropped some of its attributes


def read_spans(record: Record) -> Iterator[Span]:
    """The span in a record, and any that it holds. Its attributes, in any tracer's convention, outrank its fields."""
    tree = _tree(_attributes(record))
    kind = str(get(tree, *_KIND) or get(record, "span_kind", "run_type", "type") or "").strip('"').lower()
    given = _decoded(get(tree, *_INPUT) or get(record, "inputs", "input"))
    output = _decoded(get(tree, *_OUTPUT) or record.get("outputs", record.get("output")))
    name = text_at(tree, "tool.name", "gen_ai.tool.name") or text_at(record, "name")
    if kind in (*PLAIN, "chain", "agent") and _NAMED_EVALUATOR.fullmatch(plain(name)):
        kind = EVALUATOR
    is_named = kind in PLAIN and _NAMED_RETRIEVER.search(name) and isinstance(parsed(output), list | Mapping)
    kind = RETRIEVER if is_named else _KINDS.get(kind, kind)
    if kind != EVALUATOR and (documents := get(tree, *_DOCUMENTS)):
        if kind not in (RETRIEVER, RERANKER) and output:  # one span for the whole of it
            output = {"answer": output, "documents": documents}
        else:
            kind, output = RERANKER if kind == RERANKER else RETRIEVER, documents
    start = get(record, "start_time_unix_nano", "start_time", "timestamp") or ""
    end = get(record, "end_time_unix_nano", "end_time") or start
    started, ended = (str(time).zfill(30) if str(time).isdecimal() else str(time) for time in (start, end))
    is_failed = any(map(has_failed, (record, tree, get(tree, "langfuse.observation", "otel"))))
    raised = (_attributes(event).get("exception.message") for event in records(record, "events"))
    error = text_at(record, *_ERROR) or next(filter(None, raised), f"its step {name!r} is marked as failed")
    span = Span(
        str(_decoded(get(tree, "mlflow.traceRequestId")) or get(record, "trace_id") or ""),
        str(get(record, "span_id", "context.span_id", "id") or ""),
        str(get(record, "parent_span_id", "parent_id", "parent_observation_id", "parent_run_id") or ""),
        *(kind, name, started, ended, given, output),
        error=str(error) if is_failed else "",
        is_partial=bool(whole_number(get(record, "dropped_attributes_count"))),
    )
    yield span
    for child in records(record, "child_runs"):
        yield from read_spans({**child, "trace_id": span.trace, "parent_id": get(child, "parent_run_id") or span.id})


def _attributes(record: Record) -> Record:
    """A span's attributes: OTLP's list of keys and values, a record, or a table's columns."""
    if isinstance(own := parsed(record.get("attributes")), Mapping | list):
        return own if isinstance(own, Mapping) else _key_values(records(own))
    columns = {key.removeprefix("attributes."): one for key, one in record.items() if key.startswith("attributes.")}
    return {name: value if name.endswith(".value") else parsed(value) for name, value in columns.items()}


def _tree(value: Any) -> Any:
    """Dotted keys as nested objects, and numbered ones as lists."""
    if isinstance(value, list):
        return list(map(_tree, value))
    if not isinstance(value, Mapping):
        return value
    groups: dict[str, dict[str, Any]] = {}
    for name, inner in value.items():
        first, _, rest = name.partition(".")
        if inner is not None and inner == inner and inner != "":
            is_open = not rest and isinstance(inner, Mapping) and inner
            groups.setdefault(first, {}).update(inner if is_open else {rest: inner})
    tree = {name: _tree(group.get("", group)) for name, group in groups.items()}
    is_list = "0" in tree and all(name.isdecimal() and len(name) < 9 for name in tree)
    return [tree[name] for name in sorted(tree, key=int)] if is_list else tree


def _key_values(pairs: list[Record]) -> dict[str, Any]:
    return {text_at(pair, "key"): _any_value(pair.get("value")) for pair in pairs}


def _any_value(value: Any) -> Any:
    if get(value, "array_value"):
        return [_any_value(item) for item in records(value, "array_value.values")]
    if get(value, "kvlist_value"):
        return _key_values(records(value, "kvlist_value.values"))
    return get(value, "string_value", "int_value", "double_value", "bool_value")


def _decoded(value: Any) -> Any:
    """The value decoded if it is JSON for a text or for nothing, as MLflow's attributes are and some of others'."""
    with suppress(ValueError):
        return json.loads(value) if isinstance(value, str) and value.startswith(('"', "null")) else value
    return value
