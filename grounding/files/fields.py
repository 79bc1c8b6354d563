"""A column or a path of a file's first records, and how well it would do as the answer or as the sources."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from grounding.files.chunk_values import has_text, is_empty
from grounding.files.columns import LABEL_COLUMNS, is_a_grade, plain, rank
from grounding.files.contexts import holds_a_prompt
from grounding.files.nested import Record, follow, parsed, records, text_in, text_paths, words_of
from grounding.files.printed import name_in
from grounding.reading.lazy import lazy

# A field's tier is the group of its name, plus one of these. A lower one is better.
_NESTED, LIKELY, _ONLY_NAMES, GUESS = 10, 20, 30, 40
_MOST_PATHS, _DEEPEST = 300, 8
_LIKE_SOURCES = (  # parts of a path, best first
    re.compile(r"retriev|rerank|context|chunk|passage"),
    re.compile(r"doc(?:ument)?s?(?:_|$)|snippet|excerpt|source|evidence|citation|hits|search_results|knowledge"),
)
_SCORES = re.compile(r"(?:\w+_)?(?:score|distance|similarity)")
_OF_A_HIT = re.compile(rf"{_SCORES.pattern}|title|source|url|page(?:_content)?|(?:chunk|doc)_id")
_REFERENCE = re.compile(r"(?i)(?:^|\.)references?(?:$|[.\[])")  # the gold answer to some, and the sources to others
_NUMBERS = re.compile(r"\[?\d[\d., ]*\]?")  # such as a count of chunks, or their places
_OF_A_REPLY = {"role", "type", "kwargs", "choices", "candidates", "message", "output", "content", "text"}
_NOT_THE_APPS = re.compile(  # what is neither the answer nor a source, nor holds one
    r"prompt|instruction|thought|expect|gold|truth|ideal|target|reference|correct|label|oracle|arguments|history|rubric"
    r"|options|schema|(?<!init_)parameters"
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
        if any(self.values) and all(_NUMBERS.fullmatch(str(value)) for value in self.values if value):
            return None
        if named and not self.is_nested:
            are_names = not any(map(_is_prose, texts)) if named[0] else all(map(name_in, texts))
            return named[0] + _ONLY_NAMES if texts and are_names else named[0]
        found = [one for value in self.values for one in records(value)]
        keys = {plain(key) for one in found if has_text(one) for key in one}
        are_hits, are_scored = any(map(_OF_A_HIT.fullmatch, keys)), any(map(_SCORES.fullmatch, keys))
        if _REFERENCE.search(self.path) and not _NOT_THE_APPS.search(plain(_REFERENCE.sub(".", self.path))):
            is_retrieved = are_scored if self.is_nested else are_hits
            return LIKELY + len(_LIKE_SOURCES) if is_retrieved else None if self.is_nested else GUESS
        is_other = (found and not any(has_text(one) or _is_keyed(one) for one in found)) or self._is_aside
        is_other = is_other or any(_is_said(one, self.path) for one in found)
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


def sources_within(record: Record) -> Any:
    """The list within a record that reads most like sources, though it is under no usual name for them, or None."""
    lists = [field for field in fields_of([record]).values() if isinstance(field.values[0], list)]
    tiers = {field: tier for field in lists if (tier := field.as_sources) and _NESTED <= tier < _ONLY_NAMES}
    return min(tiers, key=tiers.__getitem__).values[0] if tiers else None


def _paths(value: Any, path: str, depth: int = 0) -> Iterator[str]:
    """The path of each field within a value. What anybody said in a chat has none."""
    value = parsed(value) if depth < _DEEPEST else None
    for record in (one for one in records(value)[:20] if not _is_said(one, path)):
        for name, inner in () if _is_keyed(record) else record.items():
            yield (own := f"{path}[*].{name}" if isinstance(value, list) else f"{path}.{name}")
            yield from _paths(inner, own, depth + 1)


def _is_said(record: Record, path: str) -> bool:
    """Whether a record is somebody's message, or a citation that holds a range of the answer."""
    is_a_range = "citation" in path.lower() and {"start", "end", "text"} <= record.keys()
    return is_a_range or bool(record.keys() & {"role", "speaker", "from", "tool_calls"})


def _likeness(path: str) -> int | None:
    """How much a path sounds like sources, from 0 for the most, or None."""
    return next((n for n, like in enumerate(_LIKE_SOURCES) if like.search(plain(path))), None)


def _is_keyed(record: Record) -> bool:
    """Whether a record is texts under numbered keys."""
    return all(key[-1:].isdigit() and isinstance(value, str) for key, value in record.items())


def _is_prose(text: str) -> bool:
    """Whether a text is words, unlike a time, an id or a file's name. Some scripts have no spaces."""
    is_wordy = len(re.findall(r"(?<!\S)[^\W\d]+\W? ", text[:500])) > 1 or sum(ord(one) > 0xDFF for one in text[:50]) > 5
    return is_wordy and not name_in(text)


def is_a_mark(text: str, answer: str = " ") -> bool:
    """Whether a text is a grade or, beside an answer in words, a score or a time."""
    return is_a_grade(text) or (" " in answer and bool(re.fullmatch(r"[\d.:-]+", text)))
