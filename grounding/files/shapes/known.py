"""The shapes that other tools write: how each is recognised, and where its parts lie."""

import re
from collections.abc import Callable, Mapping
from enum import Enum
from functools import lru_cache
from typing import Any, NamedTuple

from grounding.files.chunk_values import is_empty
from grounding.files.columns import plain
from grounding.files.nested import Record, as_data, follow, listed, records
from grounding.files.shapes import conversions

# What a shape's parts are: pieces of a streamed response, a response's messages or its choices, spans, or test cases.
Kind = Enum("Kind", "PIECE MESSAGE CHOICE SPAN CASE")


class Shape(NamedTuple):
    """A tool's record. Paths are written as `pick` takes them, and one that starts with ^ starts from the record."""

    name: str
    kind: Kind
    marks: str  # paths, apart by spaces, that must all lead to something
    parts: str = ""  # the path of its parts, if it is not the one part itself
    fields: Mapping[str, str] = {}  # our name for each path in a part; "*" opens a record into it
    convert: Callable[[Record], list[Record]] = lambda part: [part]  # what paths cannot say


_CHOICES = {"*": "message", "context": "message.context,context"}
_DEEPEVAL = "test_run_data,conversational_test_cases"
_MLFLOW = "trace.data.spans,data.spans,spans"
SHAPES = (
    # A piece belongs to the `stream` of that id, and may be its `first` or `last`.
    Shape("OpenAI", Kind.PIECE, r"object=chat\.completion\.chunk| choices.delta,created,usage", "",
          {"stream": "id"}, conversions.chat_chunk),
    Shape("OpenAI", Kind.PIECE, r"type=response\..*", "",
          {"first": "response.id,context.data_points", "last": r"type=response\.(completed|incomplete|failed)"},
          conversions.responses_event),
    Shape("Anthropic", Kind.PIECE, r"type=message_(start|delta|stop)|content_block_\w+|ping", "",
          {"last": "type=message_stop"}, conversions.anthropic_event),
    Shape("Gemini", Kind.PIECE,
          "candidates.content,candidates.finish_reason response_id,model_version,usage_metadata", "",
          {"stream": "response_id", "last": "candidates.finish_reason"}),
    Shape("Azure", Kind.PIECE, "delta.role,delta.content", "", {"first": "context.data_points", "message": "delta"}),
    Shape("Dify", Kind.PIECE, r"event=(agent_|tts_)?message\w*|agent_thought|(workflow|node)_\w+ message_id", "",
          {"stream": "message_id", "last": "mode", "data": ""}),
    Shape("any other", Kind.PIECE, conversions.EVENT, convert=conversions.server_event),

    Shape("a response of OpenAI's Responses API", Kind.MESSAGE, "object=response,output.type=message", "output"),
    Shape("an Anthropic message", Kind.MESSAGE, "type=message stop_reason,model"),
    Shape("a Gemini response", Kind.CHOICE, "candidates.content.parts", "candidates", {"content": "content.parts"}),
    Shape("a Cohere response", Kind.MESSAGE, "message.role finish_reason", "message"),
    Shape("a Cohere response", Kind.CHOICE, "generation_id,citations.document_ids text", "", {"content": "text"}),
    Shape("a Bedrock response", Kind.CHOICE, "output.text citations,session_id", "",
          {"content": "output.text", "references": "citations"}),
    Shape("a Bedrock response", Kind.MESSAGE, "output.message", "output.message"),
    Shape("a response of Azure OpenAI On Your Data", Kind.CHOICE,
          "choices.message.context.citations,choices.message.context.intent", "choices", _CHOICES),
    Shape("a Perplexity response", Kind.CHOICE, "choices.message search_results,citations", "choices",
          {"*": "message", "pages": "^search_results", "urls": "^citations"}),
    Shape("a chat completion", Kind.CHOICE, "choices.message", "choices", _CHOICES),

    Shape("OpenTelemetry traces", Kind.SPAN, "resource_spans,batches",
          "resource_spans.scope_spans.spans,batches.scope_spans.spans"),
    Shape("MLflow traces", Kind.SPAN, _MLFLOW.replace("spans", "spans.attributes.mlflow.spanType"), _MLFLOW),
    Shape("a table of spans", Kind.SPAN, "context.trace_id span_kind,attributes,attributes.openinference.span.kind",
          "", {"trace_id": "context.trace_id", "span_id": "context.span_id"}),
    Shape("Langfuse traces", Kind.SPAN, "trace_id type=[A-Z]+ start_time"),
    Shape("Langfuse traces", Kind.SPAN,
          "observations,trace.observations trace.id,id input,output,trace,observations.type", "",
          {"observations": "observations,trace.observations", "*": "trace"}, conversions.langfuse_trace),
    Shape("LangSmith runs", Kind.SPAN, "run_type inputs", "", {"trace_id": "trace_id,id"}),

    Shape("a DeepEval test run", Kind.CASE, _DEEPEVAL, "test_run_data.test_cases,test_cases",
          {"id": "name", "question": "input", "answer": "actual_output", "reference": "expected_output"},
          conversions.deepeval_case),
    Shape("a DeepEval test run", Kind.CASE, _DEEPEVAL,
          "test_run_data.conversational_test_cases,conversational_test_cases",
          convert=lambda chat: [{"id": chat.get("name"), "turns": chat.get("turns")}]),
    Shape("promptfoo's results", Kind.CASE, "vars test_case,provider", "",
          {"question": "vars.query,vars.question,vars.input", "answer": "response.output.answer,response.output",
           "provider": "provider.label,provider.id", "test": "test_case.description", "error": "response.error,error"},
          conversions.promptfoo_result),
    Shape("a Bedrock evaluation", Kind.CASE, "conversation_turns", "conversation_turns",
          {"question": "prompt.content.text,input_record.prompt.content.text", "output": "output,input_record.output"},
          conversions.bedrock_turn),
    Shape("an Amazon Q response", Kind.CASE, "system_message source_attributions", "",
          {"answer": "system_message", "chunks": "source_attributions"}),
    Shape("a TREC RAG run", Kind.CASE, "references answer.citations", "",
          {"id": "metadata.narrative_id,topic_id", "question": "metadata.narrative,topic"}, conversions.trec_answer),
    Shape("the result of a Haystack pipeline", Kind.CASE, "*.answers,*.replies", convert=conversions.haystack_result),
)  # fmt: skip


def pick(record: Record, paths: str) -> Any:
    """What lies at the first of these paths, apart by commas, that leads to anything.

    `path=pattern` gives True if the value matches. An empty list counts only under a plain name.
    """
    for path, has_pattern, pattern in (one.partition("=") for one in paths.split(",") if one):
        found = found if isinstance(found := follow(record, path), list | dict) else as_data(found)
        if has_pattern and any(re.fullmatch(pattern, str(one)) for one in listed(found)):
            return True
        if not (has_pattern or is_empty(found) or (found == [] and "." in path)):
            return found
    return None


def read_shape(record: Record, *kinds: Kind) -> tuple[Shape | None, list[Record]]:
    """The record's shape among these kinds, and its parts with our names for their fields."""
    found: list[tuple[Shape, Record]] = []
    for shape in _possible(tuple(record), kinds):
        is_marked = (pick(record, mark) is not None for mark in shape.marks.split())
        if (not found or shape.name == found[0][0].name) and all(is_marked):
            for part in records(pick(record, shape.parts)) if shape.parts else [record]:
                named = {
                    name: pick(record, path[1:]) if path.startswith("^") else pick(part, path)
                    for name, path in shape.fields.items()
                }
                opened = next(iter(records(named.pop("*", None))), {})
                found += [(shape, one) for one in shape.convert({**part, **opened, **named})]
            if found and shape.kind is not Kind.CASE:
                break
    return found[0][0] if found else None, [part for _, part in found]


@lru_cache(maxsize=1024)
def _possible(names: tuple[str, ...], kinds: tuple[Kind, ...]) -> list[Shape]:
    """The shapes whose first mark could lie under these names."""
    heads = {"", *(plain(str(name).partition(".")[0]) for name in names)}
    firsts = ((shape, shape.marks.split()[0].split(",")) for shape in SHAPES if shape.kind in kinds)
    return [shape for shape, paths in firsts if any(plain(re.split("[.=]", path)[0]) in heads for path in paths)]
