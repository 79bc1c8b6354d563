"""The spans of a trace, from each tool that records them."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from grounding.files.columns import plain
from grounding.files.nested import Record, get, parsed, records, text_at
from grounding.files.results import has_failed

RETRIEVER, RERANKER, TOOL, MODEL, EVALUATOR = "retriever", "reranker", "tool", "model", "evaluator"
_KINDS = {
    "retrieval": RETRIEVER,
    "execute_tool": TOOL,
    "guardrail": EVALUATOR,
    "evaluation": EVALUATOR,
} | dict.fromkeys(("llm", "chat_model", "generation", "chat", "text_completion", "generate_content"), MODEL)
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
    has_failed: bool


def _span(fields: Record, kind: Any, given: Any, returned: Any, trace: Any = None) -> Span:
    kind = str(kind or "").lower()
    start = get(fields, "start_time_unix_nano", "start_time", "timestamp") or ""
    end, name = get(fields, "end_time_unix_nano", "end_time") or start, text_at(fields, "name")
    if kind in ("", "span", "unknown", "chain", "agent") and _NAMED_EVALUATOR.fullmatch(plain(name)):
        kind = EVALUATOR
    is_named = kind in ("", "span", "unknown") and _NAMED_RETRIEVER.search(name)
    started, ended = (str(time).zfill(30) if str(time).isdecimal() else str(time) for time in (start, end))
    given, output = (_decoded(one) if isinstance(one, str) and one[:1] == '"' else one for one in (given, returned))
    return Span(
        str(trace or fields.get("context.trace_id") or get(fields, "trace_id", "context.trace_id") or ""),
        str(fields.get("context.span_id") or get(fields, "span_id", "context.span_id", "id") or ""),
        str(get(fields, "parent_span_id", "parent_id", "parent_observation_id", "parent_run_id") or ""),
        RETRIEVER if is_named and isinstance(parsed(returned), list | Mapping) else _KINDS.get(kind, kind),
        name,
        started,
        ended,
        given,
        output,
        has_failed(fields),
    )


def _from_attributes(fields: Record, attributes: Record) -> Span:
    """A span from attributes in the conventions of OpenInference, OpenTelemetry's GenAI, Langfuse or MLflow."""
    tree = _tree(attributes)
    at = partial(get, tree)
    kind = at("openinference.span.kind", "mlflow.spanType", "langfuse.observation.type", "gen_ai.operation.name")
    documents = at("reranker.output_documents", "retrieval.documents", "gen_ai.retrieval.documents")
    given = at("gen_ai.input.messages", "llm.input_messages", "gen_ai.prompt", "input.value", "mlflow.spanInputs")
    returned = at("gen_ai.output.messages", "llm.output_messages", "gen_ai.completion", "gen_ai.tool.call.result")
    returned = returned or at("output.value", "mlflow.spanOutputs", "langfuse.observation.output")
    given = given or at("langfuse.observation.input", "gen_ai.tool.call.arguments")
    span = _span(fields, kind or fields.get("span_kind"), given, returned)
    span = span._replace(
        name=text_at(tree, "tool.name", "gen_ai.tool.name") or span.name,
        has_failed=span.has_failed or has_failed(tree) or has_failed(at("langfuse.observation", "otel")),
    )
    if span.kind == EVALUATOR:
        return span
    if documents and span.kind not in (RETRIEVER, RERANKER) and returned:  # one span for the whole of it
        return span._replace(output={"answer": returned, "documents": documents})
    return span._replace(output=documents, kind=RERANKER if span.kind == RERANKER else RETRIEVER) if documents else span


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


def _otlp(record: Record) -> list[Span]:
    scopes = [scope for one in records(record, "resource_spans", "batches") for scope in records(one, "scope_spans")]
    spans = [span for scope in scopes for span in records(scope, "spans")]
    return [_from_attributes(span, _key_values(records(span, "attributes"))) for span in spans]


def _key_values(pairs: list[Record]) -> dict[str, Any]:
    return {text_at(pair, "key"): _any_value(pair.get("value")) for pair in pairs}


def _any_value(value: Any) -> Any:
    if get(value, "array_value"):
        return [_any_value(item) for item in records(value, "array_value.values")]
    if get(value, "kvlist_value"):
        return _key_values(records(value, "kvlist_value.values"))
    return get(value, "string_value", "int_value", "double_value", "bool_value")


def _mlflow(record: Record) -> list[Span]:
    found = []
    for span in records(parsed(record.get("trace")), "data.spans") or records(record, "data.spans", "spans"):
        attributes = span.get("attributes")
        if isinstance(attributes, Mapping) and any(name.startswith("mlflow.") for name in attributes):
            given, returned, kind = (_decoded(attributes.get(f"mlflow.span{n}")) for n in ("Inputs", "Outputs", "Type"))
            found.append(_span(span, kind, given, returned, _decoded(attributes.get("mlflow.traceRequestId"))))
    return found


def _decoded(value: Any) -> Any:
    """The value decoded if it is JSON in a string, as all of MLflow's attributes are and some of others'."""
    with suppress(ValueError, TypeError, RecursionError):
        return json.loads(value)
    return value


def _phoenix(record: Record) -> list[Span]:
    if not (record.get("context.trace_id") or get(record, "context.trace_id")):
        return []
    columns = {key.removeprefix("attributes."): one for key, one in record.items() if key.startswith("attributes.")}
    attributes = {name: value if name.endswith(".value") else parsed(value) for name, value in columns.items()}
    attributes = attributes or parsed(record.get("attributes"))
    return [_from_attributes(record, attributes)] if isinstance(attributes, Mapping) else []


def _langfuse(record: Record) -> list[Span]:
    def observed(one: Record, trace: Any = None) -> Span:
        return _span(one, one.get("type"), one.get("input"), one.get("output"), trace)

    if get(record, "trace_id") and text_at(record, "type").isupper() and get(record, "start_time"):
        return [observed(record)]
    root = record["trace"] if isinstance(record.get("trace"), Mapping) else record
    if not isinstance(record.get("observations", root.get("observations")), list) or not (name := get(root, "id")):
        return []
    inner = [observed(one, name) for one in records(record, "observations", "trace.observations")]
    return [_span({"id": name}, "trace", root.get("input"), root.get("output"), name), *inner]


def _langsmith(record: Record) -> list[Span]:
    def runs(run: Record, trace: Any, parent: str) -> Iterator[Span]:
        span = _span(run, run.get("run_type"), parsed(run.get("inputs")), parsed(run.get("outputs")), trace)
        yield span._replace(parent=span.parent or parent)
        for child in records(run, "child_runs"):
            yield from runs(child, trace, span.id)

    return list(runs(record, get(record, "trace_id", "id"), "")) if "run_type" in record and "inputs" in record else []


# By name, the readers of spans. Each gives none for another tool's record.
TRACERS = {
    "OpenTelemetry traces": _otlp,
    "MLflow traces": _mlflow,
    "a table of spans": _phoenix,
    "Langfuse traces": _langfuse,
    "LangSmith runs": _langsmith,
}
