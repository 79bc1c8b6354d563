"""One row of a file, whatever its format."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

HEADER_WITHIN = 30  # rows
Recognise = Callable[[Sequence[str]], int]  # how many of the needed columns are among these names


class Row(NamedTuple):
    """A row's values, and its `place`, such as "line 7". `merged` names the cells shared with the row above."""

    place: str
    values: dict[str, Any]
    error: str | None = None
    sheet: str = ""
    merged: frozenset[str] = frozenset()
    is_native: bool = False  # whether a shape's reader made it, so that its columns need no looking for
    whole: Mapping[str, Any] | None = None  # the record that it was made from, into which a user's path leads
    choice: int = 0  # which of the choices of the response in its answer's column
