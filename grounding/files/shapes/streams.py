"""Joining the pieces of a streamed response."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar

from grounding.files.nested import Record, records
from grounding.files.shapes.conversions import EVENT
from grounding.files.shapes.known import Kind, read_shape

T = TypeVar("T")
_TEXTS = ("text", "content", "output_text", "answer", "arguments")
_INDEXED = ("choices", "candidates", "content", "tool_calls")


def joined(items: Iterable[tuple[T, Record]]) -> Iterator[tuple[T, Record]]:
    """The records, with each stream as one response. It keeps what came with its first piece, such as its place."""
    held: tuple[T, Record] | None = None
    for tag, record in items:
        piece = next(iter(read_shape(record, Kind.PIECE)[1]), None)
        if held and (piece is None or held[1].get("last") or _starts_another(held[1], piece)):
            yield from _finished(*held)
            held = None
        if piece is None:
            yield tag, record
        else:
            held = (held[0], _merged(held[1], piece)) if held else (tag, piece)
    if held:
        yield from _finished(*held)


def _starts_another(held: Record, piece: Record) -> bool:
    return any(held.get(name) and piece.get(name) not in (None, held[name]) for name in ("stream", "first"))


def _finished(tag: T, record: Record) -> Iterator[tuple[T, Record]]:
    """The response, unless it is only what trailed another one. The last token may be the whole answer again."""
    own = ("stream", "first", "last", "delta", "tokens", EVENT)
    fields = {name: value for name, value in record.items() if name not in own and value is not None}
    if tokens := record.get("tokens"):
        is_whole = tokens[-1].startswith(tokens[0]) and len(tokens[-1]) >= max(4, *map(len, tokens))
        yield tag, fields | {"answer": tokens[-1] if is_whole else "".join(tokens)}
    elif tokens is None or fields.keys() & {*_TEXTS, *_INDEXED, "message", "output"}:
        yield tag, fields


def _merged(old: Any, new: Any, name: str = "") -> Any:
    """Two pieces as one: texts run on, items with the same index are merged, and else the later value holds."""
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        return {**old, **{key: _merged(old.get(key), value, key) for key, value in new.items()}}
    if isinstance(old, str) and isinstance(new, str) and name in _TEXTS:
        return old + new
    if not isinstance(old, list) or not isinstance(new, list):
        return old if new in (None, "") else new
    if name not in _INDEXED:
        return old + [one for one in new if name in ("parts", "tokens") or one not in old]
    before, after = (
        {str(n if one.get("index") is None else one["index"]): one for n, one in enumerate(records(some))}
        for some in (old, new)
    )
    return list(_merged(before, after).values())
