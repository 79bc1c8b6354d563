"""Which fields of a file's first records hold the answer and the sources, by their names and by what they hold."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from grounding.files.chunk_values import has_text, is_empty
from grounding.files.columns import (
    LABEL_COLUMNS,
    MAY_BE_GOLD,
    PREDICTED,
    ROLES,
    Columns,
    ColumnsError,
    chunk_number,
    complete,
    is_a_grade,
    plain,
    rank,
    spelled_as,
    usual,
)
from grounding.files.contexts import holds_a_prompt
from grounding.files.nested import Record, as_data, follow, listed, parsed, records, text_in, text_paths, words_of
from grounding.reading.lazy import lazy

_MOST_PATHS = 300
_DEEPEST = 8
_LIKE_SOURCES = (  # parts of a path, best first
    re.compile(r"retriev|rerank|context|chunk|passage"),
    re.compile(r"doc(?:ument)?s?(?:_|$)|snippet|excerpt|source|evidence|citation|hits|search_results|knowledge"),
)
_LIKELY, _UNNAMED = 10, 20  # tiers of such names and of all others, after those of the usual names
_NOT_THE_APPS = re.compile(  # what is neither the answer nor a source, nor holds one
    r"prompt|instruction|thought|expect|gold|truth|(?:^|_)(?:gt|ref|args)_|ideal|target|reference|correct|label|oracle"
    r"|arguments|tool_(?:calls?|input)|history|rubric|(?:^|_)(?:system|args)$"
)
_COMMENT = re.compile(  # the name of what is said about an answer or a source
    r"(?:\w+_)?(?:id|title|name|url|path|type|query|querie|question|message|turn|conversation|step|claim|statement"
    r"|reason(?:ing)?|rationale|explanation|comment|note|feedback|critique|error|log|summary|point|solution)s?"
    r"|(?:answer|response)_\w+"
)
_JUDGED = re.compile(r"(?:^|_)(?:judge\w*|eval|evaluat\w+|metric|grade|grading|score)s?(?:_|$)")
_FIGURE = re.compile(r"[\d.:-]+")


class Ranking:
    """The fields of some records as candidates for each role."""

    def __init__(self, records: Sequence[Record], chosen: Columns, *, needs_chunks: bool = True) -> None:
        self._records, self._chosen, self._needs_chunks = records, chosen, needs_chunks
        self.names = tuple(dict.fromkeys(name for record in records for name in record))
        self._data = [{name: parsed(as_data(value)) for name, value in record.items()} for record in records]
        self.values = {name: [record.get(name) for record in self._data] for name in self.names}
        inner = (path for record in self._data for name in record for path in _paths(record[name], name))
        for path in islice(dict.fromkeys(islice(inner, 20 * _MOST_PATHS)), _MOST_PATHS):
            self.values.setdefault(path, [follow(record, path) for record in self._data])

    def candidates(self, role: str) -> list[str]:
        """The fields that could have a role, best first."""
        if role in ("answer", "chunks"):
            return list(self._answers if role == "answer" else self._sources)
        nested = (path for path in self.values if "[" not in path and rank(_last(path), role) == (0, 0))
        return list(dict.fromkeys([*usual(self.names, role), *(nested if role == "question" else ())]))

    def choose(self) -> Columns:
        """The columns: the user's, and the best for each other role. Raises ColumnsError where that is a guess."""
        chosen = self._chosen
        for role in ROLES:
            if missing := [wanted for wanted in chosen.of(role) if not spelled_as(self.names, wanted)]:
                raise ColumnsError(f"There is no column {missing[0]!r}.", role)
        answer, question = chosen.answer or self._answer(), next(iter(self.candidates("question")), None)
        chosen = replace(chosen, answer=answer, chunks=chosen.chunks or self._chunks())
        if question not in self.names and not chosen.question:
            chosen = replace(chosen, question=question)
        columns = complete((*self.names, *(path for path in chosen.of() if path in self.values)), chosen)
        if columns.reference in columns.of("answer", "chunks"):
            raise ColumnsError(f"The column {columns.reference!r} cannot also be the reference.", "reference")
        return columns

    def require_no_rival(self, answer: str) -> str:
        """The answer's column, or an equal one that is less likely the gold. Raises ColumnsError if one differs."""
        tier, is_gold = self._answers.get(answer), plain(_last(answer)) in MAY_BE_GOLD
        for other, its_tier in self._answers.items():
            is_predicted = its_tier[:2] == (tier or ())[:2] and re.fullmatch(PREDICTED, plain(_last(other)))
            is_given = other.startswith(("input", "vars", f"{answer}.", f"{answer}["))
            if other == answer or is_given or not (its_tier == tier or (is_gold and is_predicted)):
                continue
            both = [n for n, record in enumerate(self._records) if {answer, other} & set(self.names) <= set(record)]
            pairs = [(self._text(answer, n), self._text(other, n)) for n in both]
            if any(own != text and not _is_a_mark(text, own) for own, text in pairs):
                gold = ", and the other may be the gold one" * is_gold
                raise ColumnsError(f"The answer to check could be in {answer!r} or {other!r}{gold}.")
            if pairs and all(own == text for own, text in pairs) and plain(_last(other)) not in MAY_BE_GOLD:
                return self.require_no_rival(other) if is_gold else answer
        return answer

    def _answer(self) -> str:
        answer, tier = next(iter(self._answers.items()), ("", (True,)))
        if tier[0]:
            raise ColumnsError("No column holds the answer under a usual name.")
        return self.require_no_rival(answer)

    def _chunks(self) -> tuple[str, ...]:
        """The best sources. A field of any name will do if it alone is longer than the answer and shares its words."""
        best, tier = next(iter(self._sources.items()), ("", (False, _UNNAMED, False, 0)))
        if tier[1] >= _LIKELY and not self._needs_chunks:
            return ()
        if best in self.names and chunk_number(best) is not None:
            names = complete(self.names, Columns(self._said)).chunks
            if len(set(map(chunk_number, names))) < len(names):
                raise ColumnsError("Several sets of numbered columns could hold the chunks.", "chunks")
            return names
        if plain(best) in ("reference", "references"):
            raise ColumnsError(f"The column {best!r} may hold the chunks or the gold answer.", "chunks")
        is_longer = best and self._size(best) > (1.2 if self._is_list(best) else 2) * self._size(self._said)
        if tier[1] >= _UNNAMED and not (is_longer and self._shared(best) > 0.3):
            raise ColumnsError("No column holds the chunks.", "chunks")
        for other in (one for one, its in self._sources.items() if its == tier and not one.startswith(best)):
            pairs = zip(self._texts(best), self._texts(other), strict=True)
            differs = any(own and its and not set(its) <= set(own) for own, its in pairs)
            if differs and (tier[1] < _LIKELY or self._shared(other) > self._shared(best) / 2):
                raise ColumnsError(f"The chunks could be in {best!r} or {other!r}.", "chunks")
        return (best,)

    @lazy
    def _answers(self) -> dict[str, tuple[bool, bool, int]]:
        """The fields with one text a record, each with whether it is unnamed, whether it is nested, and its group."""
        found = {}
        for path, values in self.values.items():
            texts = [self._text(path, n) for n, value in enumerate(values) if not is_empty(value)]
            is_nested, named = path not in self.names, rank(_last(path) if path not in self.names else path, "answer")
            is_prose, holder = any(map(_is_prose, texts)), plain(path.removesuffix(_last(path)))
            is_judged = is_nested and _JUDGED.search(holder)
            if (is_judged and named != (0, 0)) or (
                is_nested and (_NOT_THE_APPS.search(holder) or rank(path.partition("[")[0], "chunks"))
            ):
                continue
            if named and (is_prose or not is_nested) and (any(texts) or not texts or any(map(_is_a_reply, values))):
                is_weak = named[0] > 0 and not is_prose and bool(texts) and all(map(_is_a_mark, texts))
                found[path] = (is_weak or bool(is_judged), is_nested, named[0])
            elif is_prose and not self._has_another_role(path) and _likeness(_last(path)) is None:
                found[path] = (True, any(isinstance(value, list) for value in values), _UNNAMED)
        paths = [path for path in found if path not in self._chosen.of(*ROLES[1:])]
        paths.sort(key=lambda path: (found[path], not any(_is_prose(text_in(one)) for one in self.values[path])))
        return {path: found[path] for path in paths}

    @lazy
    def _said(self) -> str:
        """The likeliest answer's field."""
        return spelled_as(self.names, self._chosen.answer or "") or next(iter(self._answers), "")

    @lazy
    def _sources(self) -> dict[str, tuple[bool, int, bool, int]]:
        """The fields that could hold sources, each with whether it only names them, its tier, nesting and group."""
        found = {}
        for path, values in self.values.items():
            texts, named = [text for some in self._texts(path) for text in some], rank(_last(path), "chunks")
            is_prose = any(map(_is_prose, texts))
            if path in self.names and rank(path, "chunks") and path != self._said:
                found[path] = (bool(texts) and not is_prose, 0, False, (rank(path, "chunks") or (0,))[0])
            elif plain(path) in ("reference", "references") and path not in self._chosen.of():
                found[path] = (True, _UNNAMED, False, 0)
            elif path == self._said or self._has_another_role(path) or rank(_last(path), "answer"):
                continue
            elif all(map(_holds_texts, values)) and not any(path.startswith(f"{one}[") for one in found):
                likely = _likeness(path)
                if named and (is_prose or not texts):
                    found[path] = (False, 0, True, named[0])
                elif is_prose or (likely == 0 and [] in values and not texts):
                    found[path] = (False, _UNNAMED if likely is None else _LIKELY + likely, False, 0)
        # What a usual column holds comes before a guess, even if it is no prose.
        found = {path: tier for path, tier in found.items() if tier[1] < _UNNAMED} or found
        order = sorted(found, key=lambda path: (found[path], -self._shared(path), -self._size(path)))
        return {path: found[path] for path in order}

    def _has_another_role(self, path: str) -> bool:
        is_asked = rank(_last(path), "question") or any(text_in(one).endswith("?") for one in self.values[path][:1])
        is_taken = path in self._chosen.of("question", "id") or path.startswith(LABEL_COLUMNS)
        is_comment = _COMMENT.fullmatch(plain(_last(path))) or _JUDGED.search(plain(path))
        return bool(is_asked or is_taken or is_comment or _NOT_THE_APPS.search(plain(path)))

    def _text(self, path: str, number: int) -> str:
        """A field's one text. In a column of the record itself, JSON in a string is a text too."""
        own = self._records[number].get(path)
        return (own if isinstance(own, str) else text_in(self.values[path][number])).strip()

    def _texts(self, path: str) -> list[list[str]]:
        return [[text for _, text in text_paths(value) if text] for value in self.values.get(path, ())]

    def _size(self, path: str) -> int:
        return sum(len(text) for some in self._texts(path) for text in some)

    def _is_list(self, path: str) -> bool:
        return any(isinstance(value, list) and len(value) > 1 for value in self.values[path])

    def _shared(self, path: str) -> float:
        """The share of the answers' words that a field has."""
        pairs = zip(self._texts(self._said), self._texts(path), strict=False)
        words = [(words_of(" ".join(said)), words_of(" ".join(texts)[:20_000])) for said, texts in pairs]
        return sum(len(said & own) for said, own in words) / (sum(len(said) for said, _ in words) or 1)


def _paths(value: Any, path: str, depth: int = 0) -> Iterator[str]:
    """The path of each field within a value."""
    value = parsed(value) if depth < _DEEPEST else None
    for record in (one for one in listed(value)[:20] if isinstance(one, Mapping)):
        for name, inner in record.items():
            yield (own := f"{path}{'[*]' * isinstance(value, list)}.{name}")
            yield from _paths(inner, own, depth + 1)


def _last(path: str) -> str:
    return path.rpartition(".")[2]


def _likeness(path: str) -> int | None:
    """How much a path sounds like sources, from 0 for the most, or None."""
    return next((n for n, like in enumerate(_LIKE_SOURCES) if like.search(plain(path))), None)


def _is_prose(text: str) -> bool:
    """Whether a text is words, unlike a time, an id or a file's name."""
    is_wordy = len(re.findall(r"(?<!\S)[^\W\d]+\W? ", text[:500])) > 1 and not re.search(r"\.\w{2,4}$", text[-5:])
    return is_wordy or (len(text) > 7 and sum(ord(char) > 0xDFF for char in text[:50]) > 5)  # scripts without spaces


def _is_a_mark(text: str, answer: str = " ") -> bool:
    """Whether a text is a grade or, beside an answer in words, a score or a time."""
    return is_a_grade(text) or (" " in answer and bool(_FIGURE.fullmatch(text)))


def _is_a_reply(value: Any) -> bool:
    """Whether a value holds a message or blocks of text, as an API's response does."""
    return any(_last(path) in ("text", "content") for path, _ in text_paths(value))


def _holds_texts(value: Any) -> bool:
    """Whether a value is texts or documents, and not other records."""
    return not holds_a_prompt(listed(value)) and (not records(value) or any(map(has_text, records(value))))
