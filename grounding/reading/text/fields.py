"""A named value inside a text, whatever format it is written in."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from grounding.reading.text.sentences import Range

_WORD_BREAK = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|[_.\s]+")


class Field(NamedTuple):
    name: str
    value: str
    start: int  # in the text; it takes in the name too, if that is beside the value
    end: int
    positions: Sequence[int]  # of each character of the value, and of its end
    path: str = ""

    @classmethod
    def written(cls, name: str, text: str, value: Range, start: int | None = None) -> "Field":
        """A field whose value stands in `text` just as it reads."""
        first, last = value
        return cls(name, text[first:last], first if start is None else start, last, range(first, last + 1))

    def moved(self, positions: Sequence[int]) -> "Field":
        """The field placed in an original text, given the `positions` there of the text that it was read from."""
        own = [positions[place] for place in self.positions]
        return self._replace(start=positions[self.start], end=positions[self.end], positions=own)


def in_words(name: str) -> str:
    """A name as separate words: "OutdoorSeating" and "outdoor_seating" are "outdoor seating"."""
    return _WORD_BREAK.sub(" ", name).strip()
