"""Turning the fields of a record into passages, whatever format they were written in."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise

from grounding.reading.evidence.passage import Cell, Passage, Record, Value, read_prose
from grounding.reading.languages.language import Language
from grounding.reading.languages.patterns import listed
from grounding.reading.quantities.captions import PLAIN, Measure
from grounding.reading.text.fields import Field, in_words
from grounding.reading.text.html_text import read_html
from grounding.reading.text.words import read_keys, split_words
from grounding.report import Evidence

_NAMING = re.compile(r"(?i)(?:^|\s)(?:name|title|label|id|sku)$")
_BAND = re.compile(r"\d[\d.,]* ?(?:[-–]|[a-z]+ ) ?\d[\d.,]* [^\W\d]")  # "2-10 kg"
_YEAR = re.compile(r"(?:19|20)\d\d")
_LONGEST_NAME = 60
_LONGEST_VALUE = 100
_MOST_TRAITS = 12


@cache
def _values(language: Language) -> dict[str, Value]:
    """The words and signs that mean true, false or null in a field."""
    return (
        dict.fromkeys((*listed(language.syntax.yes), "✓", "✔", "✅"), Value.TRUE)
        | dict.fromkeys((*listed(language.syntax.no), "✗", "✘", "❌"), Value.FALSE)
        | dict.fromkeys(("null", "n/a", "nan", "unknown", "", "-", "–", "—", "?"), Value.NULL)
    )


@lru_cache(maxsize=2048)
def read_label(name: str, language: Language) -> tuple[str, frozenset[str]]:
    """A field's name in words, and its keys, also of its words run together: "TakeOut" is "takeout"."""
    label = in_words(name)
    words = split_words(label)
    return label, frozenset(read_keys(label, language, [*words, *map("".join, pairwise(words))]))


def read_record(
    fields: Sequence[Field], chunk: int, language: Language, *, named_by_first: bool = False, caption: Measure = PLAIN
) -> Iterator[Passage]:
    record = _identify(fields, language, named_by_first)
    for field in fields:
        (name, name_keys), (path, path_keys) = read_label(field.name, language), read_label(field.path, language)
        label = name_keys | path_keys
        if len(field.value) > _LONGEST_VALUE or (field.value[-1:] in ".!" and field.value.count(" ") > 4):
            text, places = read_html(field.value)
            positions = field.positions if text is field.value else [field.positions[place] for place in places]
            for passage in read_prose(text, chunk, language, positions):
                if passage.previous is None:
                    passage.keys |= label
                yield passage
            continue
        value = _values(language).get(field.value.strip(" *").lower(), Value.TEXT)
        cell = Cell(record, name, path, value, name_keys)
        passage = Passage(
            field.value, language, Evidence(chunk, field.start, field.end), field.positions, cell, field.name
        )
        passage.keys = record.naming.union(label, passage.keys)
        passage.caption = caption
        record.fields.append(passage)
        yield passage


def _identify(fields: Sequence[Field], language: Language, named_by_first: bool) -> Record:
    short = [f for f in fields if len(f.value) <= _LONGEST_NAME and f.value.strip().lower() not in _values(language)]
    own = [field for field in short if field.path == fields[0].path]
    worded = [field for field in own if re.search(r"[^\W\d_]", field.value) and not field.value[0].isdigit()]
    naming = [field for field in own if _NAMING.search(in_words(field.name))]
    if not naming and own and own[0] is fields[0] and (named_by_first or own[0] in worded or _BAND.match(own[0].value)):
        naming = own[:1]
    naming = naming[:3]
    traits = " ".join(field.value for field in [*naming, *worded[:_MOST_TRAITS]])
    years = {f"#{field.value[:4]}" for field in own[:_MOST_TRAITS] if _YEAR.fullmatch(field.value[:4])}
    name = " ".join(field.value for field in naming)
    return Record(name, frozenset(read_keys(name, language)), frozenset(read_keys(traits, language)) | years, language)
