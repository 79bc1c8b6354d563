"""Cutting a text at the edges of its marks, which may overlap. Cut first, escape second."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Generic, TypeVar

T = TypeVar("T")


def segments(start: int, end: int, marks: Iterable[tuple[int, int, T]]) -> Iterator[tuple[int, int, list[T]]]:
    """The range from `start` to `end` in pieces, each with the marks that cover it."""
    opening: dict[int, list[tuple[int, T]]] = {}
    edges = {start, end}
    for first, last, mark in marks:
        first, last = max(first, start), min(last, end)
        if first < last:
            opening.setdefault(first, []).append((last, mark))
            edges |= {first, last}
    active: list[tuple[int, T]] = []
    for first, last in pairwise(sorted(edges)):
        active = [item for item in active if item[0] > first] + opening.get(first, [])
        yield first, last, [mark for _, mark in active]


class Marks(Generic[T]):
    """The marks of a whole text, cut once, so that those of any range are found quickly."""

    def __init__(self, length: int, marks: Iterable[tuple[int, int, T]]) -> None:
        self._segments = list(segments(0, length, marks))
        self._ends = [end for _, end, _ in self._segments]

    def within(self, start: int, end: int) -> Iterator[tuple[int, int, list[T]]]:
        for place in range(bisect_right(self._ends, start), len(self._ends)):
            first, last, marks = self._segments[place]
            if max(first, start) >= end:
                break
            yield max(first, start), min(last, end), marks
