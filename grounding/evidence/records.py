"""Turning the fields of a record into passages, whatever format they were written in."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from grounding.evidence.passage import Fact, Passage, Record, Value, read_prose
from grounding.languages.language import Language
from grounding.languages.patterns import listed
from grounding.report import Evidence
from grounding.text.sentences import Range
from grounding.text.words import read_keys, split_words

_WORD_BREAK = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|[_.\s]+")
_NAMING = re.compile(r"(?i)(?:^|\s)(?:name|title|label|id|sku)$")
_YEAR = re.compile(r"(?:19|20)\d\d")
_LONGEST_NAME = 60
_LONGEST_VALUE = 100
_MOST_TRAITS = 12


class Field(NamedTuple):
    name: str
    value: str
    start: int  # in the chunk; it takes in the name too, if that is beside the value
    end: int
    positions: Sequence[int]  # of each character of the value, and of its end
    path: str = ""

    @classmethod
    def written(cls, name: str, text: str, value: Range, start: int | None = None) -> "Field":
        """A field whose value stands in `text` just as it reads."""
        first, last = value
        return cls(name, text[first:last], first if start is None else start, last, range(first, last + 1))


@cache
def _values(language: Language) -> dict[str, Value]:
    """What a field can hold in place of a text."""
    return (
        dict.fromkeys((*listed(language.syntax.yes), "✓", "✔", "✅"), Value.TRUE)
        | dict.fromkeys((*listed(language.syntax.no), "✗", "✘", "❌"), Value.FALSE)
        | dict.fromkeys(("null", "n/a", "nan", "unknown", "", "-", "–", "—", "?"), Value.NULL)
    )


def in_words(name: str) -> str:
    """ "OutdoorSeating" and "outdoor_seating" are "outdoor seating"."""
    return _WORD_BREAK.sub(" ", name).strip()


@lru_cache(maxsize=2048)
def read_label(name: str, language: Language) -> tuple[str, frozenset[str]]:
    """A field's name in words, and its keys, also of its words run together: "TakeOut" is "takeout"."""
    label = in_words(name)
    words = split_words(label)
    return label, frozenset(read_keys(label, language, [*words, *map("".join, pairwise(words))]))


def read_record(
    fields: Sequence[Field], chunk: int, language: Language, *, named_by_first: bool = False
) -> Iterator[Passage]:
    record = _identify(fields, language, named_by_first)
    for field in fields:
        (name, name_keys), (path, path_keys) = read_label(field.name, language), read_label(field.path, language)
        label = name_keys | path_keys
        if len(field.value) > _LONGEST_VALUE or (field.value[-1:] in ".!" and field.value.count(" ") > 4):
            for passage in read_prose(field.value, chunk, language, field.positions):
                if passage.previous is None:
                    passage.keys |= label
                yield passage
            continue
        value = _values(language).get(field.value.strip(" *").lower(), Value.TEXT)
        fact = Fact(record, name, path, value, name_keys)
        passage = Passage(
            field.value, language, Evidence(chunk, field.start, field.end), field.positions, fact, field.name
        )
        passage.keys = record.naming.union(label, passage.keys)
        record.fields.append(passage)
        yield passage


def _identify(fields: Sequence[Field], language: Language, named_by_first: bool) -> Record:
    short = [f for f in fields if len(f.value) <= _LONGEST_NAME and f.value.strip().lower() not in _values(language)]
    own = [field for field in short if field.path == fields[0].path]
    worded = [field for field in own if re.search(r"[^\W\d_]", field.value) and not field.value[0].isdigit()]
    naming = [field for field in own if _NAMING.search(in_words(field.name))]
    if not naming and own and own[0] is fields[0] and (named_by_first or own[0] in worded):
        naming = own[:1]
    naming = naming[:3]
    traits = " ".join(field.value for field in [*naming, *worded[:_MOST_TRAITS]])
    years = {f"#{field.value[:4]}" for field in own[:_MOST_TRAITS] if _YEAR.fullmatch(field.value[:4])}
    name = " ".join(field.value for field in naming)
    return Record(name, frozenset(read_keys(name, language)), frozenset(read_keys(traits, language)) | years, language)
