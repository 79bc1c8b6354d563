"""The answer of one trace, with what was retrieved for it."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from grounding.files.nested import get, listed, parsed, records, text_paths
from grounding.files.shapes.blocks import Content
from grounding.files.shapes.chats import Answer, last_answer, messages_in, question_in, read_chat, role_of
from grounding.files.shapes.exchanges import find_exchange
from grounding.files.shapes.sources import Sources, chunks_in, returned, unseen
from grounding.files.shapes.spans import MODEL, RERANKER, RETRIEVER, TOOL, Span
from grounding.report import Chunk

_ANSWER = ("answer", "response", "output", "result", "generation", "completion", "text", "content", "final_output")
_QUESTION = ("question", "query", "input", "user_input", "query_str", "prompt", "message", "messages", "kwargs", "args")
_BESIDE = ("documents", "context", "contexts", "source_documents", "source_nodes", "chunks")
_NO_SPAN = (
    "The trace has no retriever or tool span with a result, and a prompt is never taken for one. Record that step."
)
_NO_TEXT = "The trace lacks the text of what was retrieved. Have the retriever's span record it."


def read_trace(spans: Sequence[Span]) -> Answer | None:
    """None where no span holds an answer."""
    spans = sorted(spans, key=lambda span: span.start)
    ids = {span.id for span in spans} - {""}
    roots = [
        span for span in spans if span.parent not in ids and span.kind not in (RETRIEVER, RERANKER, TOOL, "embedding")
    ]
    models = [span for span in reversed(spans) if span.kind == MODEL]
    outer = [span for span in roots if span.kind != MODEL]
    # Several spans without their parent are the steps of a root that is missing.
    speakers = [*models, *reversed(outer)] if len(roots) > 1 and all(s.parent for s in roots) else [*outer, *models]
    speaker, text = next(((span, text) for span in speakers if (text := answer_in(span.output))), (None, ""))
    if speaker is None:
        return None
    retrievers = [span for span in spans if span.kind == RETRIEVER]
    askers = [*outer, *retrievers, *models]
    question = next(filter(None, (_question(span.input) for span in askers)), "")
    chunks = _retrieved(spans) or _documents(get(parsed(speaker.output), *_BESIDE))
    for span in [speaker, *models[:1]]:  # an agent's messages hold its tools' results
        chunks = chunks or _results_in(span.output) or _results_in(span.input)
    if chunks or any(span.output is not None for span in retrievers):
        cited = last_answer(speaker.output, chunks)
        return Answer(text, cited.chunks if cited and chunks and cited.text == text else chunks, question)
    return Answer(text, [unseen(_NO_TEXT if retrievers else _NO_SPAN)], question)


def answer_in(value: Any) -> str:
    """What an application returned, which may be wrapped in any of the usual ways."""
    data = parsed(value)
    if reply := last_answer(data):
        return reply.text
    if isinstance(data, Mapping):
        if exchange := find_exchange({"output": data}):
            return next((answer.text for answer in reversed(exchange.answers)), "")
        if generations := listed(get(data, "generations")):  # LangChain's
            return answer_in(listed(generations[0])[:1] and listed(generations[0])[0])
        if (inner := get(data, *_ANSWER)) is not None:
            return answer_in(inner) or (json.dumps(inner, ensure_ascii=False) if isinstance(inner, Mapping) else "")
    is_structured = isinstance(data, list) or bool(get(data, "messages", *_BESIDE)) or bool(messages_in(data))
    return value if isinstance(value, str) and not is_structured else ""


def _question(value: Any) -> str:
    data = parsed(value)
    if asked := question_in(data):
        return asked
    if isinstance(data, Mapping):
        return _question(get(data, *_QUESTION) or (next(iter(data.values())) if len(data) == 1 else None))
    return _question(data[0]) if isinstance(data, list) and len(data) == 1 else data if isinstance(data, str) else ""


def _retrieved(spans: Sequence[Span]) -> list[Chunk]:
    """From the outermost retrievers, or what was kept of theirs by reranking, and from tools that ran no retriever."""
    by_id = {span.id: span for span in spans}

    def ancestors(span: Span) -> list[Span]:
        found: list[Span] = []
        while span.parent in by_id and len(found) < len(spans):
            found.append(span := by_id[span.parent])
        return found

    outer = [s for s in spans if s.kind == RETRIEVER and all(one.kind != RETRIEVER for one in ancestors(s))]
    wrapping = {one.id for span in outer for one in ancestors(span)}
    reranked = [span for span in spans if span.kind == RERANKER and span.output]
    chunks = [chunk for span in reranked or outer for chunk in _documents(span.output)]
    for tool in (span for span in spans if span.kind == TOOL and span.id not in wrapping):
        chunks += _of_a_tool(tool.output)
    return list(dict.fromkeys(chunks)) if len(outer) > 1 else chunks


def _documents(value: Any) -> list[Chunk]:
    """A retriever's span often records only how many it found, or their ids."""
    data = parsed(value)
    if isinstance(data, Mapping) and len(data) == 1 and not get(data, "page_content", "text", "content"):
        data = parsed(value := next(iter(data.values())))
    named = [get(one, "document") or one for one in records(data)]
    if named and all(isinstance(one, Mapping) and set(one) <= {"id", "score", "metadata"} for one in named):
        return [Chunk("", id=str(one.get("id") or "") or None, lacks=_NO_TEXT) for one in named]
    found = (text for path, text in text_paths(data) if path not in _QUESTION)
    return (
        chunks_in(value) if not data or any(" " in text or not text.isascii() for text in found) else [unseen(_NO_TEXT)]
    )


def _of_a_tool(value: Any) -> list[Chunk]:
    data = parsed(value)
    is_wrapped = isinstance(data, Mapping) and list(data) == ["output"]
    return _results_in(value) or returned(data["output"] if is_wrapped else value)


def _results_in(value: Any) -> list[Chunk]:
    data = parsed(value)
    messages = messages_in(get(data, "messages", "output") or data)
    if not any(
        role_of(one) == "tool" or Content(Sources()).read(get(one, "content", "parts")).returns for one in messages
    ):
        return []
    return read_chat([*messages, {"role": "assistant", "content": "."}])[-1].chunks
