"""Chunks from whatever a cell or a caller holds: texts, documents of RAG frameworks, or their printed forms."""

import datetime as dt
import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from grounding.errors import InputError
from grounding.files.literals import read_literal
from grounding.files.nested import get, parsed, text_at, text_paths, whole_number
from grounding.files.printed import cut_short, with_quoted_contents
from grounding.reading.quantities.dates import parse_date
from grounding.report import Chunk

_TEXT = ("text", "page_content", "content", "chunk", "passage", "snippet", "document.content", "context", "chunk_text",
         "content_with_weight")  # fmt: skip
_INNER = ("node", "kwargs", "document", "text_resource", "init_parameters", "content", "payload", "_source")
_KB = "x-amz-bedrock-kb-"
_META = ("metadata", "meta", "extra_info")
_SOURCE = ("source", "file_name", "filename", "file_path", "filepath", "doc_uri", "url", "uri", f"{_KB}source-uri")
_ID = ("id", "chunk_id", "doc_id", "id_", "node_id")
_DATE = ("date", "published", "published_at", "updated", "updated_at", "last_modified", "last_modified_date")
_ABOUT = {"id", "doc_id", "title", "page", "score", "type", "source_index", "embedding", *_META, *_SOURCE, *_DATE}
_PRINTED_LIST = re.compile(
    r"""\s*(?:\[\s*(?:[ubr]?['"]|\{\s*['"]|\]\s*$|[\w.]+\(|None\b|null\b)|array\(\[|\(['"].*['"],? ?\)$)""", re.DOTALL
)
_PRINTED_DOCUMENT = re.compile(r"page_content='(.*?)'(?: metadata=(\{.*\}))?", re.DOTALL)
_DEEPEVAL_SOURCE = re.compile(r"deepeval_source=(.*?),deepeval_context=(.*)", re.DOTALL)
_NUMBERED = re.compile(r"(?im)^ *(?:\[|(?:source|chunk|passage|document) (?=\d+:))(\d{1,3})(?:\]:?|:)")
RULED = re.compile(r"(?m)^ *(?:-{3,}|={3,})[ \r]*$")
FILE_AT_PAGE = (
    r"(?P<source>[^\s:#\[\]][^\n:#\[\]]{0,150}\.(?:pdf|docx?|md|txt|html?|csv|xlsx?|pptx?|json))"
    r"(?:#page=(?P<page>\d{1,6}))?"
)
_NAMED = re.compile(rf"{FILE_AT_PAGE}: ")
READ_FIELDS = frozenset((*_TEXT, *_INNER, *_ABOUT))
_HIGHEST_INDEX = 10_000


def as_chunks(items: Iterable[Any]) -> tuple[Chunk, ...]:
    """A chunk for each item. Haystack keeps only the cited documents, so its `source_index` gives their numbers."""
    items = list(items)
    read = [_read(item, number) for number, item in enumerate(items, 1)]
    if any(chunk.page == 0 and not isinstance(item, Chunk) for item, (chunk, _) in zip(items, read, strict=True)):
        read = [(replace(one, page=one.page + 1) if isinstance(one.page, int) else one, place) for one, place in read]
    places = [place for _, place in read]
    if read and all(place and 0 < place <= _HIGHEST_INDEX for place in places) and len(set(places)) == len(places):
        return by_number({place or 0: chunk for chunk, place in read})
    return tuple(chunk for chunk, _ in read)


def by_number(placed: Mapping[int, Chunk]) -> tuple[Chunk, ...]:
    """The chunks in order, with an empty one for each number left out, so that markers keep their sense."""
    return tuple(placed.get(number, Chunk("")) for number in range(min(1, *placed), max(placed) + 1))


def cell_chunks(value: Any, *, barred: bool = False) -> tuple[Chunk, ...]:
    """The chunks of one cell. `barred` is for DeepEval, which joins them with a bar."""
    if is_empty(value):
        return ()
    if isinstance(value, list) and len(value) == 1 and isinstance(value[0], list):
        value = value[0] if all(isinstance(one, str) for one in value[0]) else value  # a batch of one query's results
    if isinstance(value, str):
        return as_chunks(_from_text(value, barred))
    return as_chunks(value if isinstance(value, Iterable) and not isinstance(value, Mapping | bytes) else [value])


def is_empty(value: Any) -> bool:
    is_blank = isinstance(value, str | float) and (value != value or value == "")
    return value is None or is_blank or type(value).__name__ in ("NAType", "NaTType")


def has_text(record: Mapping[str, Any]) -> bool:
    """Whether a record is a document with a text, and not only fields."""
    holders = (record, *(record[name] for name in _INNER if isinstance(record.get(name), Mapping)))
    return any(_as_text(one.get(name)) is not None for one in holders for name in _TEXT)


def _from_text(text: str, barred: bool) -> list[Any]:
    if _PRINTED_LIST.match(text):
        with suppress(ValueError, RecursionError):
            return list(json.loads(text, strict=False))
        if problem := cut_short([text]):
            raise InputError(problem)
        try:
            return list(read_literal(with_quoted_contents(text)))
        except InputError:
            raise
        except ValueError as error:
            if text.rstrip().endswith("]") or "]" not in text:
                raise InputError(f"the chunks look like a list, but {error}.") from None
    return split_at_bars(text) if barred else [text]


def split_at_bars(text: str) -> list[str]:
    """The text split at the bars that join chunks, and not at those of a Markdown table."""
    parts, lines = [""], text.split("\n")
    rules = {i for i, line in enumerate(lines) if i and "|" in line and re.fullmatch(r"[ |]*:?--[-:| ]*", line)}
    width = 0  # bars in each row of the table that the line is in
    for i, line in enumerate(lines):
        cells = line.split("|")
        width = lines[i + 1].count("|") if i + 1 in rules else width if len(cells) > width else 0
        if width and i + 1 in rules:  # extra bars come before a header, and after any other row
            cells = [*cells[: -width - 1], "|".join(cells[-width - 1 :])]
        elif width:
            cells = ["|".join(cells[: width + 1]), *cells[width + 1 :]]
            width = width if len(cells) == 1 else 0
        parts[-1] += ("\n" if i else "") + cells[0]
        parts += cells[1:]
    return parts


def _read(item: Any, number: int) -> tuple[Chunk, int | None]:
    if isinstance(item, Chunk):
        return item if item.date is None or type(item.date) is dt.date else described(item.text, asdict(item)), None
    if isinstance(item, str):
        return _from_string(item), None
    if is_empty(item):
        return Chunk(""), None
    if isinstance(item, int | float):
        return Chunk(str(item)), None
    if isinstance(item, list | tuple):
        if len(item) == 2 and isinstance(item[1], float):  # (document, score)
            return _read(item[0], number)
        if len(item) == 2 and isinstance(item[0], str) and isinstance(item[1], list):  # (title, sentences)
            return Chunk(" ".join(str(one).strip() for one in item[1]), title=item[0]), None
        raise InputError(f"chunk {number} is a list; each chunk must be a text or a document.")
    if not isinstance(item, Mapping):
        item = {name: getattr(item, name) for name in (*_TEXT, *_META) if hasattr(item, name)}
        if not any(name in item for name in _TEXT):
            raise InputError(f"chunk {number} is neither a text nor a document with a text.")
    return _from_mapping(item)


def _from_string(text: str) -> Chunk:
    if text.startswith("deepeval_source=") and (match := _DEEPEVAL_SOURCE.fullmatch(text)):
        return Chunk(match[2], source=match[1])
    if text.startswith("page_content='") and (match := _PRINTED_DOCUMENT.fullmatch(text)):
        with suppress(ValueError):
            return _from_mapping({"page_content": match[1], "metadata": read_literal(match[2] or "{}")})[0]
        return Chunk(match[1])
    return described(text, named.groupdict()) if (named := _NAMED.match(text)) else Chunk(text)


def _from_mapping(item: Mapping[str, Any]) -> tuple[Chunk, int | None]:
    fields = dict(item)
    for name in (*_INNER, *_META):
        if isinstance(inner := parsed(fields.get(name)) if name in _META else fields.get(name), Mapping):
            fields |= {key: value for key, value in inner.items() if is_empty(fields.get(key))}
    if isinstance(location := fields.get("location"), Mapping):  # Bedrock's
        uri = next((text for path, text in text_paths(location) if path.endswith(("uri", "url"))), None)
        fields = {"uri": uri} | fields
    text = next((text for name in _TEXT if (text := _as_text(fields.get(name))) is not None), None)
    if text is None:  # a tool's record: its fields are the source
        is_blank = any(name in item for name in _TEXT) and all(name in _ABOUT or is_empty(item[name]) for name in item)
        return Chunk("" if is_blank else json.dumps(item, ensure_ascii=False, default=str)), None
    return described(text, fields), whole_number(fields.get("source_index"))


def _as_text(value: Any) -> str | None:
    """A document's text, which may come in blocks, or None."""
    if isinstance(value, list) and value and all(get(one, "type") == "text" for one in value):
        return "\n\n".join(text_at(one, "text") for one in value)
    return value if isinstance(value, str) else None


def described(text: str, fields: Mapping[str, Any]) -> Chunk:
    """A chunk with the title, source, page and date that `fields` give under their usual names."""

    def first(*names: str) -> Any:
        return next((fields[name] for name in names if not is_empty(fields.get(name))), None)

    title, source, date = first("title"), first(*_SOURCE), first(*_DATE)
    page = _page(first("page_label", "page_number", "page", f"{_KB}document-page-number"))
    if "page_content" in fields and isinstance(page, int) and first("page_label", "page_number") is None:
        page += 1  # LangChain's loaders count from 0
    date = date.date() if isinstance(date, dt.datetime) else date
    day = date if isinstance(date, dt.date) else parse_date(str(date or "")[:60])
    return Chunk(
        text,
        title and str(title),
        source and str(source),
        page,
        day,
        str(name) if isinstance(name := first(*_ID), str | int) else None,
        _ranges(fields.get("cited_at")),
        lacks if isinstance(lacks := fields.get("lacks"), str) else None,
        str(written) if (written := first("date_text") or (day is None and date)) else None,
    )


def _page(value: Any) -> int | str | None:
    """A page as a number if it is one, and else as text."""
    parts = value if isinstance(value, list | tuple) else [value]
    page = ", ".join(str(part).strip() for part in parts if not (part is None or isinstance(part, Mapping | bool)))
    return int(number[1]) if (number := re.fullmatch(r"(\d{1,8})(?:\.0)?", page)) else page or None


def _ranges(value: Any) -> tuple[tuple[int, int], ...]:
    pairs = [] if is_empty(value) else value
    if not isinstance(pairs, list | tuple) or not all(
        isinstance(pair, list | tuple) and list(map(type, pair)) == [int, int] and 0 <= pair[0] < pair[1]
        for pair in pairs
    ):
        raise InputError(f"cited_at must be a list of ranges of the answer, such as [[0, 12]], not {str(value)[:40]}.")
    return tuple((start, end) for start, end in pairs)


def chunk_to_json(chunk: Chunk) -> str | dict[str, Any]:
    """A chunk in the native JSON form, which reads back as the same chunk."""
    about = {"title": chunk.title, "source": chunk.source, "page": chunk.page, "date": chunk.date and str(chunk.date)}
    more = {"id": chunk.id, "cited_at": list(map(list, chunk.cited_at)) or None, "lacks": chunk.lacks}
    more |= {"date_text": chunk.date_text}
    known = {name: value for name, value in (about | more).items() if value is not None}
    return {"text": chunk.text, **known} if known else chunk.text


def split_pasted(text: str) -> tuple[Chunk, ...]:
    """Chunks pasted in one go: a printed list, or texts that are numbered, ruled off or apart by blank lines."""
    if _PRINTED_LIST.match(text):
        return cell_chunks(text)
    ahead, *rest = _NUMBERED.split(text)
    numbers = [int(number) for number in rest[::2]]
    if numbers and not ahead.strip() and numbers == sorted(set(numbers)):
        return by_number({number: Chunk(part.strip()) for number, part in zip(numbers, rest[1::2], strict=True)})
    pieces = RULED.split(text) if RULED.search(text) else re.split(r"\n[ \t\r]*\n", text)
    return tuple(Chunk(piece.strip()) for piece in pieces if piece.strip())
