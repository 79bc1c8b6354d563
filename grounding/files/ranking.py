"""Choosing the field for each role among those of a file's first records."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from grounding.files import columns as names
from grounding.files.columns import MAY_BE_GOLD, PREDICTED, ROLES, Columns, ColumnsError, plain, rank
from grounding.files.fields import GUESS, LIKELY, Field, fields_of, is_a_mark
from grounding.files.nested import Record

_RERANKED = r"re_?ranked(?:_(?:chunks|contexts?|docs|documents|passages|results|texts))?"


class Ranking:
    """The `fields` of some records, and those that could be the answer and the sources, best first."""

    def __init__(self, records: Sequence[Record], chosen: Columns) -> None:
        self._records, self._chosen, self.fields = records, chosen, fields_of(records)
        self.names = tuple(path for path, field in self.fields.items() if not field.is_nested)
        free = [field for path, field in self.fields.items() if path not in chosen.of()]
        self._answers = [field for field in free if field.as_answer is not None]
        self._answers.sort(key=lambda field: (field.as_answer, all(map(is_a_mark, field.said))))
        named = self.fields.get(names.spelled_as(self.names, chosen.answer or "") or "")
        self._said = said = named or next(iter(self._answers), Field("", [None] * len(records)))
        found = [field for field in free if field is not said and field.as_sources is not None]
        found = [field for field in found if not any(field.path.startswith(f"{one.path}[") for one in found)]
        self._sources = sorted(found, key=lambda field: (field.as_sources, -field.share_of(said), -field.size))

    def candidates(self, role: str) -> tuple[str, ...]:
        """The paths that could have a role, best first."""
        if role in ("answer", "chunks"):
            return tuple(field.path for field in (self._answers if role == "answer" else self._sources))
        inner = [one for one in self.fields.values() if one.is_nested and "[" not in one.path and role != "id"]
        vague = (2,) if role == "reference" else (1,)  # from this group on, a name says too little within an object
        inner = [one for one in inner if any(one.said) and (rank(one.name, role) or vague) < vague]
        return (*names.usual(self.names, role), *(one.path for one in inner))

    def choose(self, *, needs_chunks: bool = True) -> Columns:
        """The columns: the user's, and the best for each other role. Raises ColumnsError where that is a guess."""
        chosen = self._chosen
        for role in ROLES:
            if missing := [wanted for wanted in chosen.of(role) if not names.spelled_as(self.names, wanted)]:
                raise ColumnsError(f"There is no column {missing[0]!r}.", role)
        is_of_chunks = rank(chosen.reference or "", "chunks") and not (chosen.chunks or self._sources)
        if is_of_chunks or chosen.reference in chosen.of("answer", "chunks"):
            raise ColumnsError(f"The column {chosen.reference!r} cannot also be the reference.", "reference")
        if not chosen.answer and self._said.as_answer in (None, GUESS):
            raise ColumnsError("No column holds the answer under a usual name.")
        answer = chosen.answer or self.unrivalled(self._said)
        chosen = replace(chosen, answer=answer, chunks=chosen.chunks or self._chunks(needs_chunks))
        for role in ("question", "reference"):
            best: dict[str, Any] = {role: next((one for one in self.candidates(role) if one not in chosen.of()), None)}
            chosen = chosen if chosen.of(role) else replace(chosen, **best)
        return names.complete((*self.names, *(path for path in chosen.of() if path in self.fields)), chosen)

    def unrivalled(self, answer: Field) -> str:
        """The answer's path, or that of an equal field less likely to be the gold. Raises ColumnsError at a rival."""
        is_gold = plain(answer.name) in MAY_BE_GOLD
        for other in self._answers:
            is_beside = other.as_answer != GUESS and other.is_nested == answer.is_nested
            is_predicted = is_gold and is_beside and re.fullmatch(PREDICTED, plain(other.name))
            is_part = other is answer or other.path.startswith(("input", "vars", f"{answer.path}.", f"{answer.path}["))
            if is_part or not (is_predicted or other.as_answer == answer.as_answer):
                continue
            rows = zip(answer.said, other.said, self._records, strict=True)
            pairs = [(own, its) for own, its, row in rows if answer.is_nested or {answer.path, other.path} <= set(row)]
            if any(own != its and not is_a_mark(its, own) for own, its in pairs):
                gold = ", and the other may be the gold one" if is_gold else ""
                raise ColumnsError(f"The answer to check could be in {answer.path!r} or {other.path!r}{gold}.")
            if is_gold and answer.said == other.said and plain(other.name) not in MAY_BE_GOLD:
                return self.unrivalled(other)
        return answer.path

    def _chunks(self, are_needed: bool) -> tuple[str, ...]:
        best, said = next(iter(self._sources), None), self._said
        if not are_needed and (best is None or best.is_nested or not rank(best.name, "chunks")):
            return ()
        if best and best.as_sources == GUESS and plain(best.path) in ("reference", "references"):
            raise ColumnsError(f"The column {best.path!r} may hold the chunks or the gold answer.", "chunks")
        if best is None or (best.as_sources == GUESS and not _reads_as_sources(best, said)):
            raise ColumnsError("No column holds the chunks.", "chunks")
        if not best.is_nested and names.chunk_number(best.path) is not None:
            numbered = names.numbered(self.names)
            if len(set(map(names.chunk_number, numbered))) < len(numbered):
                raise ColumnsError("Several sets of numbered columns could hold the chunks.", "chunks")
            return tuple(numbered)
        for kept in (one for one in self._sources if re.fullmatch(_RERANKED, plain(one.name))):
            if best.share_of(kept) == 1 and kept.size < best.size:  # only these reached the model
                return (kept.path,)
        for other in (one for one in self._sources[1:] if one.as_sources == best.as_sources):
            differs = best.share_of(other) < 0.95 and other.size > best.size / 2  # unlike its parts, or their titles
            if differs and ((best.as_sources or 0) < LIKELY or other.share_of(said) > best.share_of(said) / 2):
                raise ColumnsError(f"The chunks could be in {best.path!r} or {other.path!r}.", "chunks")
        return (best.path,)


def _reads_as_sources(field: Field, answer: Field) -> bool:
    """Whether a field is longer than the answer and shares its words, without being a log that repeats it."""
    is_longer = field.size > answer.size * (1.2 if any(len(some) > 1 for some in field.texts) else 2)
    repeats = all(said in " ".join(texts) for said, texts in zip(answer.said, field.texts, strict=True))
    return is_longer and field.share_of(answer) > 0.3 and not repeats
