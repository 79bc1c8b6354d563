"""Cutting a context that came as one value into chunks: named passages in a text, or records keyed by id."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from grounding.files.chunk_values import FILE_AT_PAGE, READ_FIELDS, as_chunks, described
from grounding.files.nested import get, parsed, records
from grounding.reading.text.fields import in_words
from grounding.report import Chunk

_LISTS = (
    "data_points.text", "data_points", "documents", "source_documents", "source_nodes", "docs", "chunks", "passages",
    "contexts", "retrieval_results", "search_results", "results", "matches", "hits.hits", "hits", "citations", "nodes",
    "data", "content", "sources", "value",
)  # fmt: skip
_ROLES = ("system", "developer", "user", "human", "assistant", "ai", "tool")
_NO_FACT = re.compile(  # what a search was asked, or says of itself
    r"\b(?:quer(?:y|ies)|questions?|answer|prompt|thoughts|scores?|rank|position|distance|similarity|relevance|index"
    r"|ids?|tokens?|usage|vector|page|object|success|took|elapsed|response time|has more|cursor|is error|count)\b"
)
_HEADINGS = (
    re.compile(rf"(?m)^\[?{FILE_AT_PAGE}\]?:[ \n]"),
    re.compile(r"(?im)^\[(?:(?:doc|source|chunk)[ _]?)?(?P<id>\d{1,9})\]:?"),
    re.compile(r"(?im)^(?:source|chunk|passage|document) (?P<id>\d{1,9}):"),
    re.compile(r"(?m)^Source: (?P<source>[^\n]{1,500})\nContent: "),
)  # fmt: skip
_TAGGED = re.compile(r"<(document|doc|source|chunk|passage)\b([^<>]{0,500})>(.*?)</\1>", re.DOTALL)
_WRAPPER = re.compile(r"</?(?:documents|docs|sources|chunks|passages|context)>|\s+")
_ATTRIBUTE = re.compile(r"""([\w-]+)=["']([^"']*)""")
_LIKE_AN_ID = re.compile(rf"(?i){FILE_AT_PAGE}|(?:doc|chunk|source|passage)\w*[ _:-]?\d+|[0-9a-f-]{{16,}}")


def cut_context(value: Any, answer: str = "", *, whole: bool = False) -> tuple[Chunk, ...] | None:
    """The chunks in a value, or None if it is one. With `whole`, as for a tool's result, records keep every field."""
    data = parsed(value)
    if isinstance(data, Mapping):
        inner = get(data, "data_points")
        return _documents_in(data, whole) or _keyed(inner if isinstance(inner, Mapping) else data, answer)
    return _tagged(value) or _named(value.strip()) if isinstance(value, str) else None


def holds_a_prompt(value: Any) -> bool:
    """Whether a value is a list of messages, or a record with one anywhere in it."""
    if isinstance(value := parsed(value), list):
        return bool(value) and all(get(one, "role") in _ROLES and "content" in one for one in value)
    return isinstance(value, Mapping) and any(
        holds_a_prompt(inner) or any(map(holds_a_prompt, records(inner))) for inner in value.values()
    )


def shown_whole(items: list[Any]) -> tuple[Chunk, ...]:
    """The chunks of the items, each with its record's other fields, such as a price."""
    chunks = as_chunks(items)
    if len(chunks) != len(items):
        return chunks
    return tuple(c if c.text[:1] == "{" else _with(c, _facts(item)) for c, item in zip(chunks, items, strict=True))


def _facts(record: Any, besides: str = "") -> list[str]:
    return [
        f"{name}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)}"
        for name, value in (record.items() if isinstance(record, Mapping) else ())
        if name not in READ_FIELDS and value not in (None, "", [], {}) and not holds_a_prompt(value)
        if not _NO_FACT.search(words := in_words(name).lower()) and words != in_words(besides.partition(".")[0])
    ]


def _with(chunk: Chunk, facts: list[str]) -> Chunk:
    return replace(chunk, text="\n".join([chunk.text, "", *facts])) if facts else chunk


def _documents_in(data: Mapping[str, Any], whole: bool) -> tuple[Chunk, ...] | None:
    """The chunks of a record's list of texts or documents. Other records stay with the fields around them."""
    path = next((path for path in _LISTS if isinstance(get(data, path), list)), "")
    items = get(data, path)
    if not items or not all(isinstance(item, str | Mapping) for item in items):
        return None
    chunks, around = (shown_whole if whole else as_chunks)(items), _facts(data, besides=path)
    are_records = any(isinstance(i, Mapping) and c.text[:1] == "{" for i, c in zip(items, chunks, strict=False))
    return None if are_records or (around and not whole) else (*chunks[:-1], _with(chunks[-1], around))


def _keyed(data: Mapping[str, Any], answer: str) -> tuple[Chunk, ...] | None:
    """The chunks of a record whose keys are ids, or None. Keys that are years or names are facts."""
    if not data or not any(all(isinstance(one, kind) for one in data.values()) for kind in (str, Mapping)):
        return None
    are_ids = all(str(get(one, "id")) in (key, f"{key}.0") or _LIKE_AN_ID.fullmatch(key) for key, one in data.items())
    if not are_ids and not any(f"[{key}]" in answer for key in data):
        return None
    return _labelled([(key, shown_whole([one])[-1]) for key, one in data.items()])


def _labelled(named: list[tuple[str, Chunk]]) -> tuple[Chunk, ...]:
    """The chunks with their names as ids. One in brackets makes markers go by it, and not by the chunk's position."""
    in_place = all(name == str(number) for number, (name, _) in enumerate(named, 1))
    ids = ["" if in_place else f"[{name}]" if name.isdecimal() else name for name, _ in named]
    return tuple(replace(chunk, id=name or chunk.id) for name, (_, chunk) in zip(ids, named, strict=True))


def _named(text: str) -> tuple[Chunk, ...] | None:
    for heading in _HEADINGS:
        found = list(heading.finditer(text)) if heading.match(text) else []
        ids = [match.groupdict().get("id") or "" for match in found]
        if found and (not ids[0] or len(set(ids)) == len(ids) > 1):
            ends = [*(match.start() for match in found[1:]), len(text)]
            chunks = [described(text[m.end() : end].strip(), _about(m)) for m, end in zip(found, ends, strict=True)]
            return _labelled(list(zip(ids, chunks, strict=True)))
    return None


def _about(heading: re.Match[str]) -> dict[str, Any]:
    """The fields in a chunk's heading. LangChain's tutorials print a document's metadata as its source."""
    fields = heading.groupdict() | {"id": None}
    metadata = parsed(fields.get("source"))
    return {"page_content": "", **metadata} if isinstance(metadata, Mapping) else fields


def _tagged(text: str) -> tuple[Chunk, ...] | None:
    may_be_tags = text.lstrip().startswith("<") and text.count("</") >= text.count("<doc")
    if not may_be_tags or _WRAPPER.sub("", _TAGGED.sub("", text)):
        return None
    named = []
    for _, attributes, inside in _TAGGED.findall(text):
        fields = dict(_ATTRIBUTE.findall(attributes))
        named.append((fields.get("id") or fields.get("index", ""), described(inside.strip(), fields)))
    return _labelled(named) or None
