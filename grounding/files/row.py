"""One row of a file, whatever its format."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from grounding.files.columns import NESTS, Columns, usual
from grounding.files.nested import as_data, follow, parsed
from grounding.report import Chunk

HEADER_WITHIN = 30  # rows
_OF_A_REPLY = {"role", "content", "kwargs", "choices", "candidates", "object", "citations", "message"}


class Row(NamedTuple):
    """A row's values, and its `place`, such as "line 7". `merged` names the cells shared with the row above."""

    place: str
    values: dict[str, Any]
    error: str | None = None
    sheet: str = ""
    merged: frozenset[str] = frozenset()
    is_native: bool = False  # whether a shape's reader made it, so that its columns need no looking for
    whole: Mapping[str, Any] | None = None  # the record that it was made from, into which a user's path leads
    uncut: tuple[Chunk, ...] = ()  # all the chunks of a chat, if its reader left some out

    def spread(self, columns: Columns) -> "Row":
        """The row with a column for each path in `columns`, and for what known nests hold, as in outputs.answer."""
        values = self.values
        for name in (name for name in NESTS if name in values and not self.is_native):
            if isinstance(nest := parsed(values[name]), dict) and _is_a_nest(name, nest, values[name]):
                inner = {f"{name}.{key}": value for key, value in nest.items()}
                values = {key: value for key, value in values.items() if key != name} | inner
        for path in (path for path in columns.of() if path not in values):
            if (found := follow(as_data(self.whole or self.values), path)) is not None:
                values = values | {path: found}
        return self if values is self.values else self._replace(values=values, whole=self.whole or self.values)


def _is_a_nest(name: str, fields: dict[str, Any], cell: Any) -> bool:
    """Whether an object holds a row's fields. It may also be a reply, or an answer that a model wrote as JSON."""
    has_answer = any(isinstance(fields[key], str) for key in usual(fields, "answer"))
    if isinstance(cell, str):
        return bool(usual(fields, "question") if name.startswith("input") else has_answer and usual(fields, "chunks"))
    return has_answer or name.startswith(("input", "vars")) or not fields.keys() & _OF_A_REPLY
