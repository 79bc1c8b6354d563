"""The sources that an answer had, and the ranges of it that cite them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from grounding.files.chunk_values import as_chunks, described, is_empty
from grounding.files.columns import plain, rank, usual
from grounding.files.contexts import cut_context, holds_a_prompt, shown_whole
from grounding.files.nested import Record, get, parsed, text_at, whole_number
from grounding.files.results import Call, has_failed, screened
from grounding.reading.text.sentences import Range
from grounding.report import Chunk

CHARACTERS, UTF16, BYTES = UNITS = ("utf-32-le", 4), ("utf-16-le", 2), ("utf-8", 1)  # of an offset
Unit = tuple[str, int]
NOTHING_RETRIEVED = (
    "No tool result or document came with the answer, and a prompt is never taken for one. Save what was retrieved "
    "as 'chunks' beside it, or in a file name its place with --chunks-column."
)


def chunks_in(value: Any, *, whole: bool = False) -> list[Chunk]:
    """The chunks in what a retriever returned, or a tool, whose result the model sees `whole`."""
    if value is None or value == "":
        return []
    if cut := cut_context(value, whole=whole):
        return list(cut)
    data, read = parsed(value), shown_whole if whole else as_chunks
    if isinstance(data, list) and any(map(_is_nested, data)):
        return [chunk for item in data for chunk in chunks_in(item if _is_nested(item) else [item], whole=whole)]
    return list(read(data if isinstance(data, list) else [value]))


def returned(value: Any, call: Call) -> list[Chunk]:
    """The chunks of a tool's result, with what is no source withheld."""
    return screened(chunks_in(value, whole=True), value, call)


def beside(record: Mapping[str, Any]) -> Any:
    """What a record holds under a usual name for chunks, unless that is a prompt or only names them.

    Beside a field that says what was retrieved, even if that was nothing, another one is the gold.
    """
    names = [name for name in usual(record, "chunks") if record[name] is not None]
    retrieved = [name for name in names if (rank(name, "chunks") or ())[:1] == (0,)]
    for name in retrieved or [*names, *(name for name in record if plain(name).startswith("retriev"))]:
        if not is_empty(value := record[name]) and (cut_context(value) or not holds_a_prompt(value)):
            is_vague = plain(name) in ("sources", "evidence") or name not in names
            if any(not is_vague or (" " in chunk.text and chunk.text[0] != "{") for chunk in chunks_in(value)):
                return value
    return None


def _is_nested(item: Any) -> bool:
    return isinstance(item, list) and not (len(item) == 2 and isinstance(item[1], float))  # not (document, score)


def source(text: str, lacks: str, fields: Record | None = None, **more: Any) -> Chunk:
    """A chunk from a vendor's fields. If it has no text, it says what it `lacks`."""
    return described(text, {**(fields or {}), **more, "cited_at": None, "lacks": None if text.strip() else lacks})


def unseen(lacks: str) -> Chunk:
    """A placeholder chunk for the sources of which nothing is known."""
    return Chunk("", lacks=lacks)


class Calls:
    """The tool calls of a chat, and the one that each result answers."""

    def __init__(self) -> None:
        self._open: list[tuple[str, Call]] = []  # with their ids
        self._written: dict[str, None] = {}

    def add(self, record: Record) -> None:
        self._open.append(made := _read_call(record))
        self._written |= dict.fromkeys(made[1].prose)

    def answered_by(self, result: Record) -> Call:
        """The call with the result's id, or else the earliest that fits. A result may also hold its own call."""
        key, own = _read_call(result)
        fitting = [one for one in self._open if key and one[0] == key]
        fitting = fitting or [one for one in self._open if own.name in ("", one[1].name)]
        call = self._open.pop(self._open.index(fitting[0]))[1] if fitting else own
        self._written |= dict.fromkeys(own.prose)
        return Call(own.name or call.name, own.arguments or call.arguments, has_failed(result), tuple(self._written))


def _read_call(record: Record) -> tuple[str, Call]:
    for name in ("tool_call", "tool_use", "function_call", "function", "origin"):
        if isinstance(inner := get(record, name), Mapping):
            record = {**record, **inner}
    kind = text_at(record, "type")
    name = text_at(record, "name", "tool_name") or (kind[5:] if kind.startswith("tool-") and "state" in record else "")
    key = get(record, "tool_call_id", "tool_use_id", "call_id", "additional_kwargs.tool_call_id", "id")
    return str(key or ""), Call(name, get(record, "arguments", "args", "input", "input_parameters", "parameters"))


class Gathered:
    """The chunks that an answer had, as they are gathered from a chat or a response."""

    def __init__(self, chunks: Iterable[Chunk] = (), calls: Calls | None = None) -> None:
        self.chunks, self.calls = list(chunks), calls or Calls()
        self.lost = 0  # citations whose place or source could not be found
        self.rest: str | None = None  # what the response lacks, if it holds only the sources that it cites

    def where(self, is_meant: Callable[[Chunk], object]) -> list[int]:
        return [place for place, chunk in enumerate(self.chunks) if is_meant(chunk)]

    def add(self, chunk: Chunk) -> int:
        """Add a chunk unless an equal one is there, and return its index."""
        same = self.where(lambda other: replace(other, cited_at=()) == chunk and other.id == chunk.id)
        self.chunks += [] if same else [chunk]
        return same[0] if same else len(self.chunks) - 1

    def cite(self, places: Iterable[int], span: Range | None) -> None:
        known = [place for place in places if isinstance(place, int) and 0 <= place < len(self.chunks)]
        self.lost += span is None or not known
        for place in known:
            if span and span not in (chunk := self.chunks[place]).cited_at:
                self.chunks[place] = replace(chunk, cited_at=(*chunk.cited_at, span))


def locate(text: str, start: Any, end: Any, quoted: str = "", unit: Unit = CHARACTERS, shift: int = 0) -> Range | None:
    """A citation's range in characters. Vendors count differently, so what it quotes outranks its offsets."""
    start, end = whole_number(start or 0), whole_number(end)
    if quoted:
        firsts = [in_characters(text, start or 0, one) for one in (unit, CHARACTERS, BYTES, UTF16)]
        first = next((at for at in firsts if text.startswith(quoted, at)), None)
        if first is None:  # the closest place that has it
            found = text.rfind(quoted, 0, firsts[0] + len(quoted)), text.find(quoted, firsts[0])
            first = min((at for at in found if at >= 0), key=lambda at: abs(at - firsts[0]), default=None)
        return None if first is None else (shift + first, shift + first + len(quoted))
    if start is None or end is None or not 0 <= start <= end:
        return None
    first, last = (in_characters(text, offset, unit) for offset in (start, end))
    if first == last:  # a point cites what it follows
        last = len(text[:last].rstrip())
        first = last - 1
    return (shift + first, shift + last) if first >= 0 else None


def in_characters(text: str, offset: int, unit: Unit) -> int:
    encoding, size = unit
    return len(text.encode(encoding, "replace")[: max(0, offset) * size].decode(encoding, "ignore"))
