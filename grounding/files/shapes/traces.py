"""The answer of one trace, with what was retrieved for it."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from grounding.errors import InputError
from grounding.files.chunk_values import has_text
from grounding.files.columns import usual
from grounding.files.nested import Record, get, listed, parsed, records, text_paths
from grounding.files.printed import with_gaps_marked
from grounding.files.results import Call, has_failed, relayed, screened, sources_among
from grounding.files.shapes.blocks import content_of
from grounding.files.shapes.chats import Answer, last_answers, last_turn, messages_in, question_in, read_chat, role_of
from grounding.files.shapes.exchanges import find_exchange
from grounding.files.shapes.sources import beside, chunks_in, returned, unseen
from grounding.files.shapes.spans import EVALUATOR, MODEL, PLAIN, RERANKER, RETRIEVER, TOOL, Span
from grounding.report import Chunk

_ANSWER = ("answer", "response", "output", "result", "generation", "completion", "text", "content", "final_output")
_QUESTION = ("question", "query", "input", "user_input", "query_str", "prompt", "message", "messages", "kwargs", "args")
_BESIDE = ("documents", "context", "contexts", "source_documents", "source_nodes", "chunks")
_STEPS = (RETRIEVER, RERANKER, TOOL)  # the kinds of span whose output may be a source
_NO_SPAN = "The trace has no retriever or tool span with a result, and a prompt is no source. Record that step."
_DROPPED = "The tracer dropped attributes of a span, and documents with them. Raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT."
_SEARCHES = re.compile(r"(?i)search|retriev|look_?up|knowledge|(?:get|fetch|find).?(?:doc|context|chunk|passage)")
_NO_RETRIEVER = re.compile(r"prompt|gold|expect|truth|history|memory|dataset|rewrit|expan|generat|answer|claim|split")
_NO_TEXT = "The trace lacks the text of what was retrieved. Have the retriever's span record it."


def read_trace(spans: Sequence[Span]) -> list[Answer]:
    """The trace's answer, or one for each of a model's choices. There is none where no span holds one."""
    trace = _Trace(sorted(spans, key=lambda span: span.start))
    spans = trace.spans
    roots = [s for s in spans if s.parent not in trace.by_id and s.kind not in (*_STEPS, "embedding")]
    models = sorted((span for span in reversed(spans) if span.kind == MODEL), key=trace.evaluates)
    asked = max((span.start for span in roots if span.kind == MODEL), default="")  # what ended before was a step
    outer = [span for span in roots if span.kind != MODEL and not "" < span.end < asked]
    # Several spans without their parent are the steps of a root that is missing.
    speakers = [*models, *reversed(outer)] if len(roots) > 1 and all(s.parent for s in roots) else [*outer, *models]
    speakers.sort(key=trace.evaluates)
    speaker, texts = next(((span, texts) for span in speakers if (texts := answers_in(span.output))), (None, []))
    failures = [span.error for span in (*outer, *models[:1]) if span.error and not trace.evaluates(span)]
    if failures and (speaker is None or speaker.kind == MODEL):  # what a model said on the way is not the answer
        raise InputError(f"the run failed before it answered: {failures[0][:200]}")
    if speaker is None:
        return []
    spans = trace.with_plain_retrievers(speaker)
    unheard = trace.unheard(speaker, texts)
    retrievers = [span for span in spans if span.kind == RETRIEVER and span not in unheard]
    question = next(filter(None, (_question(span.input) for span in [*outer, *retrievers, *models])), "")
    chunks = trace.retrieved(unheard)
    # Messages may repeat a failed tool's result without its mark.
    has_called = any(span.kind == TOOL and span not in unheard and (span.error or span.output) for span in spans)
    if not sources_among(chunks):
        chunks += _documents(next(map(beside, records(speaker.output)), None))
    for span in [] if has_called else [speaker, *models[:1]]:  # an agent's messages hold its tools' results
        if not sources_among(chunks) and (results := _results_in(span.output) or _results_in(span.input)):
            chunks, has_called = results, True
    if not (sources_among(chunks) or has_called or any(span.output is not None for span in retrievers)):
        chunks = [unseen(_NO_TEXT if retrievers else _NO_SPAN)]
    if any(span.is_partial and span.kind in _STEPS and span not in unheard for span in spans):
        chunks.append(unseen(_DROPPED))
    cited = {answer.text: answer.chunks for answer in last_answers(speaker.output, chunks) if chunks}
    return [Answer(text, cited.get(text, chunks), question, (), n > 0) for n, text in enumerate(texts)]


def answers_in(value: Any) -> list[str]:
    """The answers in what an application returned, which may be wrapped in the usual ways, or be several choices."""
    data = parsed(value)
    if (said := records(data)) and len(said) > 1 and all(map(_is_a_choice, said)):
        return [text for one in said for text in answers_in(one)]
    if replies := last_answers(data):
        return [reply.text for reply in replies]
    if isinstance(data, Mapping):
        if exchange := find_exchange({"output": data}):
            return [answer.text for answer in last_turn(exchange.answers)]
        if generations := listed(get(data, "generations")):  # LangChain's
            return [text for some in generations for one in listed(some) for text in answers_in(one)]
        if (inner := get(data, *_ANSWER, *usual(data, "answer"))) is not None:
            return answers_in(inner) or ([json.dumps(inner, ensure_ascii=False)] if isinstance(inner, Mapping) else [])
    is_structured = isinstance(data, list) or bool(get(data, "messages", *_BESIDE)) or bool(messages_in(data))
    return [value] if value and isinstance(value, str) and not is_structured else []


def _is_a_choice(message: Record) -> bool:
    """Whether it is one of a model's choices, which a span lists as bare messages, unlike a response's items."""
    return role_of(message) == "assistant" and "type" not in message


def _question(value: Any) -> str:
    data = parsed(value)
    if asked := question_in(data):
        return asked
    if isinstance(data, Mapping):
        return _question(get(data, *_QUESTION) or (next(iter(data.values())) if len(data) == 1 else None))
    return _question(data[0]) if isinstance(data, list) and len(data) == 1 else data if isinstance(data, str) else ""


class _Trace:
    """The spans of a trace, in the order of their starts."""

    def __init__(self, spans: list[Span]) -> None:
        self.spans, self.by_id = spans, {span.id: span for span in spans if span.id}

    def ancestors(self, span: Span) -> list[Span]:
        found: list[Span] = []
        while span.parent in self.by_id and len(found) < len(self.spans):
            found.append(span := self.by_id[span.parent])
        return found

    def evaluates(self, span: Span) -> bool:
        return any(one.kind == EVALUATOR for one in (span, *self.ancestors(span)))

    def with_plain_retrievers(self, speaker: Span) -> list[Span]:
        """The spans. If none is a retriever, a plain one that returns documents and calls no model is taken for one."""
        if not any(span.kind == RETRIEVER for span in self.spans):
            writing = {one.id for span in self.spans if span.kind == MODEL for one in self.ancestors(span)}
            parents = {span.parent for span in self.spans}
            for place, span in enumerate(self.spans):
                is_plain = span.kind in PLAIN or (span.kind == "chain" and span.id not in parents)
                if is_plain and span is not speaker and span.id not in writing and _retrieves(span):
                    self.spans[place] = self.by_id[span.id] = span._replace(kind=RETRIEVER)
        return self.spans

    def unheard(self, speaker: Span, texts: list[str]) -> list[Span]:
        """The steps whose results the model never had: an evaluator's, and those after it had written the answer."""
        writers = [span for span in self.spans if span.kind == MODEL and answers_in(span.output) == texts]
        sayers = [s for s in self.spans if s.kind not in (EVALUATOR, *_STEPS) and answers_in(s.output) == texts]
        around = [speaker, *(one for span in (speaker, *sayers) for one in self.ancestors(span))]  # as a guard may be
        steps = [span for span in self.spans if span.kind in _STEPS]
        writer = next((span for span in reversed(writers) if steps and steps[0].start < span.start), None)
        return [
            step
            for step in steps
            if any(one.kind == EVALUATOR and one not in around for one in self.ancestors(step))
            or (writer and step.start > writer.end and writer not in self.ancestors(step))
        ]

    def retrieved(self, unheard: list[Span]) -> list[Chunk]:
        """The chunks of the outermost retrievers, or what reranking kept, and of tools that ran no retriever."""
        retrievers = [span for span in self.spans if span.kind == RETRIEVER]
        outer = [span for span in retrievers if all(one.kind != RETRIEVER for one in self.ancestors(span))]
        wrapping = {one.id for span in outer for one in self.ancestors(span)}
        rerankers = [span for span in self.spans if span.kind == RERANKER and span not in unheard]
        reranked = [span for span in rerankers if span.output is not None and not span.error]
        chunks, written = list[Chunk](), list[str]()
        for span in [*reranked, *(span for span in outer if not any(_reranks(one, span) for one in reranked))]:
            call = Call("search", span.input, bool(span.error) or span in unheard)
            chunks += screened(_documents(span.output), span.output, call)
        for tool in (span for span in self.spans if span.kind == TOOL and span.id not in wrapping):
            call = Call(tool.name, tool.input, bool(tool.error) or tool in unheard, tuple(written))
            inner = [span for span in self.spans if span.kind in (MODEL, TOOL) and tool in self.ancestors(span)]
            found = _of_a_tool(tool.output, call)
            said = [text for span in inner if span.kind == MODEL for text in answers_in(span.output)]
            chunks += relayed(found, said, is_shown=any(span.kind == TOOL for span in inner))
            written += call.prose
        return list(dict.fromkeys(chunks)) if len(outer) > 1 else chunks


def _retrieves(span: Span) -> bool:
    """Whether a span returns documents. Of a chain, both its name and its output must say so."""
    data = parsed(span.output)
    items = listed(get(data, *_BESIDE, "results", "hits", "matches", "docs", "output") or data)
    are_documents = all(isinstance(one, Mapping) and has_text(one) for one in items)
    if _SEARCHES.search(span.name):
        is_found = are_documents or span.kind in PLAIN
    else:
        is_found = are_documents and span.kind in PLAIN and not isinstance(data, Mapping)
    return bool(items and is_found and not messages_in(items) and not _NO_RETRIEVER.search(span.name.lower()))


def _reranks(reranker: Span, retriever: Span) -> bool:
    """Whether a reranker chose among a retriever's documents: by their texts, or else because it came later."""
    given, kept, found = (
        {text for _, text in text_paths(value) if " " in text}
        for value in (reranker.input, reranker.output, [chunk.text for chunk in _documents(retriever.output)])
    )
    return bool(found & (given | kept)) or (not given & kept and retriever.start <= reranker.start)


def _documents(value: Any) -> list[Chunk]:
    """The chunks in a retriever's output. They lack their text if it records only a count or ids."""
    data = parsed(value)
    if isinstance(data, Mapping) and len(data) == 1 and not get(data, "page_content", "text", "content"):
        data = parsed(value := next(iter(data.values())))
    found = (text for path, text in text_paths(data) if path not in _QUESTION)
    has_text = not data or any(" " in text or not text.isascii() for text in found)
    chunks = with_gaps_marked(chunks_in(value))
    return list(chunks) if has_text or all(chunk.lacks for chunk in chunks) else [unseen(_NO_TEXT)]


def _of_a_tool(value: Any, call: Call) -> list[Chunk]:
    data = parsed(value)
    is_wrapped = isinstance(data, Mapping) and list(data) == ["output"]
    inner = data["output"] if is_wrapped else value
    if role_of(inner) and has_failed(inner):  # a message, which carries the mark in place of its span
        return returned(inner, call._replace(has_failed=True))
    return screened(_results_in(value), None, call) or returned(inner, call)


def _results_in(value: Any) -> list[Chunk]:
    data = parsed(value)
    messages = messages_in(get(data, "messages", "output.update.messages", "update.messages", "output") or data)
    if not any(role_of(one) == "tool" or content_of(get(one, "content", "parts")).returns for one in messages):
        return []
    return read_chat([*messages, {"role": "assistant", "content": "."}])[-1].chunks
