"""What counts as a source: only what a retriever or a tool that succeeded gave the model, less the model's own words.

Readers pass each result through `screened`, which marks the rest as `Withheld`, and `sources_among` takes it out.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from http import HTTPStatus
from typing import Any, NamedTuple

from grounding.files.columns import plain
from grounding.files.nested import get, parsed, text_at, text_paths
from grounding.report import Chunk

_DELEGATED = "Another agent's reply is no source, and what that agent retrieved is not here. Add it as sources."
_GOLD = (
    "Nothing is recorded as retrieved, and context is DeepEval's name for the gold sources. If the model was given "
    "it, pass --chunks-column context."
)
_OMITTED = "[…]"

# Tools, by their names.
_THINKS = re.compile(
    r"(?:\w+_)?(?:(?:sequential_?)?think(?:ing)?|scratch_?pad|(?:write|read)_?todos|todo_?(?:write|read)|final_answer)"
    r"(?:_tool)?|reflect(?:ion)?|reason(?:ing)?|plan(?:ner|ning)?|sequentialthinking"
)
_DELEGATES = re.compile(
    r"task|delegate\w*|(?!(?:get|find|list|lookup|fetch|transfer|create|update)_)(?:\w+_)?(?:(?:sub)?agent|coworker|llm)"
)
_SEARCHES = re.compile(r"search|retriev|look_?up|query|find|browse|fetch")
_REMEMBERS = re.compile(r"note|memor|remember")
# Their arguments.
_QUERY = re.compile(r"(?:\w+_)?(?:q|quer(?:y|ies)|questions?|keywords?|terms?|words|input|arg1|search\w*|topic|)")
_PROSE = re.compile(r"content|text|note|thought|body|message|summary|description|fact|plan|step|todo|answer|finding")

# What a result says of itself.
_FAILED = re.compile(r"(?i)(?:\w+[_-])*(?:error|errored|failed|failure|denied|rejected|cancell?ed|timeout|timed_out)")
_FAILED_TYPE = re.compile(r"error(?:-text|-json)?|[\w-]*(?:tool|result)[_-]error|execution-denied")
_ERROR_FIELD = re.compile(r"(?:errors?|exception)(?:_(?:message|msg|code|type|details?|description|text))?")
_ABOUT_A_CALL = re.compile(
    r"(?:\w+_)?(?:quer(?:y|ies)|questions?|params|parameters|filters?|suggestions?)|(?:response|search)_(?:time|metadata)"
    r"|(?:results?_|total_)?count|total(?:_results|_hits)?|status(?:_code)?|(?:request|trace)_id|tool(?:_name)?|is_error"
    r"|success|ok|message|msg|input|args|arguments|id|q|answer|took|page|limit|has_more|object"
)
_ABOUT_AN_ERROR = re.compile(
    rf"{_ABOUT_A_CALL.pattern}|{_ERROR_FIELD.pattern}|details?|reason|code|type|title|hint|body|url|retry\w*|trace\w*"
    r"|stack\w*"
)
_FOUND = re.compile(r"(?:\w+_)?(?:results?|documents|docs|hits|matches|passages|chunks|nodes|sources|data|items)")
_HTTP_ERROR = "|".join(rf"{status.value}\W+{re.escape(status.phrase)}" for status in HTTPStatus if status >= 400)
_ERROR = re.compile(
    r"\W*(?:traceback \(most recent|tool_use_error>|mcp error|error code: [45]\d\d|[45]\d\d (?:client|server) error"
    r"|an? (?:\w+ )?(?:error|exception) (?:has )?occurred(?: while| during| when|[:.])"
    r"|(?:encountered (?:an )?)?(?:error|exception) (?:in (?:the )?tool|while |(?:execut|call|invok|runn|fetch"
    r"|retriev|search|query|connect)ing )|(?:the )?(?:tool|function|search|request)(?: \S+){0,2} "
    r"(?:error:|(?:failed|timed out)(?:[:.]|$| with | after ))|\S+ is not a valid tool"
    r"|(?:failed|unable) to (?:fetch|retrieve|get|execute|connect|search|load|parse|read|call|run|query)\b[^?]*$"
    rf"|(?:http )?(?:error\W+)?(?:{_HTTP_ERROR})(?:[:.]|$| for url)"
    r"|(?:timeout|timed out|(?:permission|access) denied|rate limit exceeded|connection (?:refused|reset)|not found"
    r"|invalid (?:arguments?|input|parameters?))(?: while |:(?! *\d))"
    r"|exception: .{0,200}?\b(?:failed|invalid|time(?:d )?out|could not|unable|not found|refused)"
    r"|(?:error|[\w.]*(?-i:Error|\wException|Exception(?=\()))(?:[:\]>]|\(['\"])"
    r"(?:(?!\n\n|\b(?:means|indicates|occurs|raised (?:when|if))\b).)*$)",  # unlike a page that explains the error
    re.IGNORECASE | re.DOTALL,
)
_NOTHING = re.compile(
    r"(?i)\W*(?:sorry\W+)?(?:(?:found )?(?:no|0) (?:\w+ ){0,3}(?:results?|match(?:es)?|hits|documents?|pages?|records?"
    r"|information|data)(?: w\w+| could be)? (?:found|returned|match\w*|for(?=\W{2}))\b(?! (?:that|to)\b)"
    r"|nothing (?:was )?(?:found|matche)|(?:i |we )?(?:could ?n.t|could not|did ?n.t|did not) find\b"
    r"|(?:your |the )?(?:search|query)\b.{0,500} (?:did not match|(?:returned|found|gave|yielded) (?:no|0|nothing)\b))"
    r"(?:[^.\n]|\.(?=\S))*+\W*(?:(?:please|try|check|you|did you|consider|use|make sure)\b.*)?"  # and only advice
)
_NOTED = re.compile(
    r"(?i)updated todo list|(?:(?:note|thought|reflection|memory)s? (?:saved|recorded|stored)"
    r"|(?:saved|recorded|stored) (?:note|thought|reflection|memory)s?|noted):"
)
# What stands before and after a query that is only repeated.
_NOT_FOUND = r"\W{1,4}(?:was |is )?(?:not found|did not match|(?:returned |gave )?no (?:results|match))"
_LEAD_IN = (
    r"(?:\b(?:results?|match\w*|hits|search\w*|found)\b[^\n.:]{0,30}\b(?:for|on|about|matching)\b(?: \w+){0,2}"
    r"|\b(?:\w*quer(?:y|ies)|searched|search_?terms?|keywords?)|[\"']q"
    r"|\b(?:nothing|(?:no|0) (?:hits|results|match\w*))\b[^\n.]{0,40}?)\W{1,6}"
)
# LlamaIndex lists what its model answered to each step among the source nodes.
_SUB_ANSWER = re.compile(r"(?:Source \d+:\n)?Sub[ -]?question: .*\n(?:Response|(?:Sub[ -]?)?answer): ", re.IGNORECASE)
_STEP_ANSWER = re.compile(r"\nQuestion: .*\nAnswer: ")


@dataclass(frozen=True, slots=True)
class Withheld(Chunk):
    """A chunk that is no source, with what counts `instead`. Its text stays, since verdicts may be stored under it."""

    instead: Chunk | None = None


class Call(NamedTuple):
    """A use of a tool. `written` holds the model's other words so far, which a tool may give back."""

    name: str = ""
    arguments: Any = None
    has_failed: bool = False
    written: tuple[str, ...] = ()

    @property
    def queries(self) -> list[str]:
        """The phrases that it searched for."""
        return [text for text, is_query, _ in self._phrases() if is_query]

    @property
    def prose(self) -> list[str]:
        """The lines that the model wrote in it. A name or a title is none, since it picks the record to return."""
        lines = (line for text, _, is_prose in self._phrases() if is_prose for line in text.splitlines())
        return [line.strip() for line in lines if len(line.split()) > 3]

    def _phrases(self) -> Iterator[tuple[str, bool, bool]]:
        searches, remembers = _SEARCHES.search(plain(self.name)), _REMEMBERS.search(plain(self.name))
        for path, text in text_paths(self.arguments):
            key = plain(path.rpartition(".")[2])
            is_query = bool(searches or (_QUERY.fullmatch(key) and not remembers))
            if len(text.split()) > 2:
                is_prose = remembers or _PROSE.search(key) or text.endswith((".", "!"))
                yield text.strip(), is_query, bool(is_prose and not is_query)


def has_failed(record: Any) -> bool:
    """Whether a message, a block or a span is marked as failed, in any vendor's or tracer's way."""
    states = ("status", "state", "level", "status_code", "status.code", "status.status_code")
    return (
        str(get(record, "is_error")).lower() == "true"
        or str(get(record, "success")).lower() == "false"
        or str(get(record, "error", "error_text")).lower() not in ("none", "null", "false", "0")
        or get(record, "status.code") in (2, "2")  # OTLP's
        or any(_FAILED.fullmatch(text_at(record, path)) for path in states)
        or any(_FAILED_TYPE.fullmatch(text_at(record, path)) for path in ("type", "output.type", "content.type"))
    )


def screened(chunks: Iterable[Chunk], value: Any, call: Call) -> list[Chunk]:
    """The chunks that were read from `value`, the result of the call, with what is no source withheld."""
    name, data = plain(call.name), parsed(value)
    echoed = Call("search", get(data, "query", "search_query"))
    queries = call.queries + echoed.queries
    if call.has_failed or _THINKS.fullmatch(name) or _gives_nothing(data, queries):
        return withheld(chunks)
    if _DELEGATES.fullmatch(name) or get(parsed(call.arguments), "subagent_type"):
        return withheld(chunks, Chunk("", lacks=_DELEGATED))
    # A search may really find what the model had written.
    is_search = (queries or not name or _SEARCHES.search(name)) and not _REMEMBERS.search(name)
    written = call.prose + list(() if is_search else call.written)
    return [_without(chunk, queries, written) for chunk in chunks]


def relayed(chunks: list[Chunk], said: list[str], *, is_shown: bool) -> list[Chunk]:
    """A tool's chunks without what a model inside it `said`. With `is_shown` such chunks are withheld whole."""
    text = "\n".join(chunk.text for chunk in chunks)
    phrases = [words.strip() for words in said if len(words.split()) > 2]
    if not any(spelled in text for words in phrases for spelled in _spellings(words)):
        return chunks
    return withheld(chunks) if is_shown else [_without(chunk, [], phrases) for chunk in chunks]


def withheld(chunks: Iterable[Chunk], instead: Chunk | None = None) -> list[Chunk]:
    names = [field.name for field in fields(Chunk)]
    return [Withheld(**{name: getattr(chunk, name) for name in names}, instead=instead) for chunk in chunks]


def sources_among(chunks: Iterable[Chunk]) -> tuple[Chunk, ...]:
    """The chunks that are sources. A sub-answer in a list of retrieved nodes leaves its number empty."""
    found = []
    for chunk in chunks:
        if isinstance(chunk, Withheld):
            found += [replace(chunk.instead, cited_at=chunk.cited_at)] if chunk.instead else []
        else:
            is_step = chunk.id and not chunk.label and _STEP_ANSWER.match(str(chunk.text))
            found.append(Chunk("") if is_step or _SUB_ANSWER.match(str(chunk.text)) else chunk)
    return tuple(found)


def context_for(retrieved: Any, expected: Any, context: Iterable[Chunk]) -> list[Chunk]:
    """DeepEval's `context` as chunks, withheld unless it is all that the case records."""
    if retrieved is None and not expected:
        return list(context)
    return withheld(context, None if retrieved == [] else Chunk("", lacks=_GOLD))


def _gives_nothing(data: Any, queries: list[str]) -> bool:
    """Whether a result says only that the call failed, found nothing or took a note.

    A record with any field that is not about the call itself is a fact, even if it tells of an error.
    """
    if isinstance(data, str):
        text = data.strip()
        echoes = (rf"[^\n\d.]{{1,40}}[:\"'«„“「]\s*{re.escape(query)}\W{{0,3}}" for query in queries)
        is_echo = any(re.fullmatch(one, text) for one in echoes)
        return is_echo or bool(_ERROR.match(text) or _NOTED.match(text) or _NOTHING.fullmatch(text))
    if isinstance(data, list) and len(data) == 1 and isinstance(data[0], Mapping):
        return "error" in data[0] and _gives_nothing(data[0], queries)
    if not isinstance(data, Mapping):
        return False
    filled = {plain(name): value for name, value in data.items() if value not in (None, "", [], {})}
    if len(filled) == 1 and filled.keys() <= {"result", "output", "content", "response", "message", "detail", "value"}:
        return _gives_nothing(parsed(*filled.values()), queries)
    has_error = any(_ERROR_FIELD.fullmatch(name) and not isinstance(v, int | float) for name, v in filled.items())
    is_refused = filled.get("success", filled.get("ok")) is False or filled.get("status") == "error"
    if filled.get("is_error") is True or (is_refused and (has_error or "message" in filled)):
        return True
    status = str(filled.get("status_code", filled.get("status")))
    has_bad_status = re.fullmatch(r"[45]\d\d", status) or (status == "failed" and "message" in filled)
    is_error = has_error or is_refused or has_bad_status
    has_found_none = any(_FOUND.fullmatch(plain(name)) and value == [] for name, value in data.items())
    allowed = _ABOUT_AN_ERROR if is_error else _ABOUT_A_CALL
    return bool(is_error or has_found_none) and all(map(allowed.fullmatch, filled))


def _without(chunk: Chunk, queries: list[str], written: list[str]) -> Chunk:
    """The chunk less what the model wrote, and less a query where that is only repeated."""
    source = chunk.instead if isinstance(chunk, Withheld) else chunk
    if source is None:
        return chunk
    text, lowered = source.text, source.text.lower()
    for words in sorted({*queries, *written}, key=len, reverse=True):
        for spelled in (one for one in _spellings(words) if one.lower() in lowered):
            found = re.escape(spelled)
            echo = found if words in written else f"({_LEAD_IN}){found}|{found}(?={_NOT_FOUND})"
            text = re.sub(f"(?i){echo}", _OMITTED if words in written else rf"\1{_OMITTED}", text)
    return chunk if text == source.text else withheld([chunk], replace(source, text=text))[0]


@lru_cache(maxsize=4096)
def _spellings(text: str) -> tuple[str, ...]:
    return text, json.dumps(text)[1:-1], json.dumps(text, ensure_ascii=False)[1:-1], repr(text)[1:-1]
