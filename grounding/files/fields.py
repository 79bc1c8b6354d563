"""A column or a path of a file's first records, and how well it would do as the answer or as the sources."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from grounding.files.chunk_values import has_text, is_empty
from grounding.files.columns import LABEL_COLUMNS, is_a_grade, plain, rank
from grounding.files.contexts import holds_a_prompt
from grounding.files.nested import Record, follow, parsed, records, text_in, text_paths, words_of
from grounding.files.printed import is_a_name
from grounding.reading.lazy import lazy

# A field's tier is the group of its name, plus one of these. A lower one is better.
_NESTED, LIKELY, _ONLY_NAMES, GUESS = 10, 20, 30, 40
_MOST_PATHS, _DEEPEST = 300, 8
_LIKE_SOURCES = (  # parts of a path, best first
    re.compile(r"retriev|rerank|context|chunk|passage"),
    re.compile(r"doc(?:ument)?s?(?:_|$)|snippet|excerpt|source|evidence|citation|hits|search_results|knowledge"),
)
_OF_A_HIT = {"score", "distance", "similarity", "title", "source", "url", "page", "chunk_id", "doc_id", "page_content"}
_OF_A_REPLY = {"role", "type", "kwargs", "choices", "candidates", "message", "output", "content", "text"}
_NOT_THE_APPS = re.compile(  # what is neither the answer nor a source, nor holds one
    r"prompt|instruction|thought|expect|gold|truth|ideal|target|reference|correct|label|oracle|arguments|history|rubric"
    r"|(?:^|_)(?:gt|ref|args|tool_calls?|tool_input|judge\w*|eval|evaluat\w+|metrics?|grad(?:e|ing)|scores?)(?:_|$)"
)
_COMMENT = re.compile(  # the name of what is said about an answer or a source
    r"(?:\w+_)?(?:id|title|name|url|path|type|query|querie|question|message|step|claim|statement|system|summary"
    r"|reason(?:ing)?|rationale|explanation|comment|note|feedback|critique|error|log|point|solution)s?"
    r"|(?:answer|response)_\w+"
)


class Field:
    """A column, or a path into one, with its value in each record."""

    def __init__(self, path: str, values: list[Any], *, is_nested: bool = False) -> None:
        self.path, self.values, self.is_nested = path, values, is_nested
        self.holder, _, self.name = path.rpartition(".") if is_nested else ("", "", path)

    @lazy
    def said(self) -> list[str]:
        """Its one text in each record, or ""."""
        return [text_in(value).strip() for value in self.values]

    @lazy
    def texts(self) -> list[list[str]]:
        """All its texts in each record."""
        return [[text for _, text in text_paths(value) if text] for value in self.values]

    @lazy
    def size(self) -> int:
        return sum(len(text) for some in self.texts for text in some)

    def share_of(self, other: "Field") -> float:
        """The share of another field's words that this one has in the same record."""
        pairs = [
            [words_of(" ".join(some)[:20_000]) for some in two] for two in zip(self.texts, other.texts, strict=True)
        ]
        return sum(len(own & its) for own, its in pairs) / (sum(len(its) for _, its in pairs) or 1)

    @lazy
    def as_answer(self) -> int | None:
        """Its tier as the answer, which is prose under a usual name. None if it cannot be that."""
        named, is_prose = rank(self.name, "answer"), any(map(_is_prose, self.said))
        if _NOT_THE_APPS.search(plain(self.holder)) or rank(self.holder.partition("[")[0], "chunks"):
            return GUESS if named == (0, 0) and "eval" in self.holder.lower() else None
        if not named:
            return GUESS if is_prose and not self._is_aside and _likeness(self.name) is None else None
        if self.is_nested:
            return _NESTED + named[0] if is_prose else None
        is_reply = any(one.keys() & _OF_A_REPLY for value in self.values for one in records(value))
        if not (any(self.said) or is_reply or all(map(is_empty, self.values))):
            return None
        return GUESS if named[0] and any(self.said) and all(map(is_a_mark, filter(None, self.said))) else named[0]

    @lazy
    def as_sources(self) -> int | None:
        """Its tier as the sources. Under any but a usual name, these must be prose. None if it cannot be that."""
        named, texts = rank(self.name, "chunks"), [text for some in self.texts for text in some]
        if named and not self.is_nested:
            return named[0] + _ONLY_NAMES * bool(texts and all(map(is_a_name, texts)))
        found = [one for value in self.values for one in records(value)]
        are_hits = any(has_text(one) and one.keys() & _OF_A_HIT for one in found)
        if plain(self.path) in ("reference", "references"):
            return LIKELY + len(_LIKE_SOURCES) if are_hits else GUESS
        is_other = (found and not any(has_text(one) or _is_keyed(one) for one in found)) or self._is_aside
        if is_other or (rank(self.name, "answer") and not are_hits) or any(map(holds_a_prompt, self.values)):
            return None
        likeness, found_none = _likeness(self.path), not texts and [] in self.values
        likeness = len(_LIKE_SOURCES) if likeness is None and are_hits else likeness
        if any(map(_is_prose, texts)) or (found_none and (named or likeness == 0)):
            return _NESTED + named[0] if named else GUESS if likeness is None else LIKELY + likeness
        return None

    @lazy
    def _is_aside(self) -> bool:
        """Whether it is a question, a gold answer, a label or a comment."""
        is_asked = rank(self.name, "question") or self.said[0].endswith("?") or self.path.startswith(LABEL_COLUMNS)
        return bool(is_asked or _COMMENT.fullmatch(plain(self.name)) or _NOT_THE_APPS.search(plain(self.path)))


def fields_of(given: Sequence[Record]) -> dict[str, Field]:
    """The columns of some records, and then the paths into them."""
    data = [{name: parsed(value) for name, value in record.items()} for record in given]
    names = dict.fromkeys(name for record in given for name in record)
    found = {name: Field(name, [record.get(name) for record in given]) for name in names}
    paths = (path for record in data for name in record for path in _paths(record[name], name))
    for path in islice(dict.fromkeys(islice(paths, 20 * _MOST_PATHS)), _MOST_PATHS):
        found.setdefault(path, Field(path, [follow(record, path) for record in data], is_nested=True))
    return found


def _paths(value: Any, path: str, depth: int = 0) -> Iterator[str]:
    """The path of each field within a value. What anybody said in a chat has none."""
    value = parsed(value) if depth < _DEEPEST else None
    for record in (one for one in records(value)[:20] if not one.keys() & {"role", "speaker", "from", "tool_calls"}):
        for name, inner in () if _is_keyed(record) else record.items():
            yield (own := f"{path}{'[*]' * isinstance(value, list)}.{name}")
            yield from _paths(inner, own, depth + 1)


def _likeness(path: str) -> int | None:
    """How much a path sounds like sources, from 0 for the most, or None."""
    return next((n for n, like in enumerate(_LIKE_SOURCES) if like.search(plain(path))), None)


def _is_keyed(record: Record) -> bool:
    """Whether a record is texts under numbered keys."""
    return all(key[-1:].isdigit() and isinstance(value, str) for key, value in record.items())


def _is_prose(text: str) -> bool:
    """Whether a text is words, unlike a time, an id or a file's name. Some scripts have no spaces."""
    is_wordy = len(re.findall(r"(?<!\S)[^\W\d]+\W? ", text[:500])) > 1 or sum(ord(one) > 0xDFF for one in text[:50]) > 5
    return is_wordy and not is_a_name(text)


def is_a_mark(text: str, answer: str = " ") -> bool:
    """Whether a text is a grade or, beside an answer in words, a score or a time."""
    return is_a_grade(text) or (" " in answer and bool(re.fullmatch(r"[\d.:-]+", text)))
