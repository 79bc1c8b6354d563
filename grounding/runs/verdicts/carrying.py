"""Which verdicts on one answer hold for another answer to the same question.

Both are read by words, whatever the scorer, so that the app and CI agree. Nothing carries on likeness: the claim must
be worded the same, and so must each source sentence that it rests on.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from grounding.errors import InputError
from grounding.files.cases import Case
from grounding.files.verdicts import Ruling, Verdict
from grounding.judging.pipeline import check_answer
from grounding.judging.settings import Settings
from grounding.reading.claims.claim import ClaimText
from grounding.reading.claims.cutting import read_claims
from grounding.reading.claims.statement import Statement
from grounding.reading.evidence.passage import Passage
from grounding.reading.evidence.sources import read_passages
from grounding.reading.languages.language import Language
from grounding.reading.languages.patterns import Phrasing
from grounding.reading.lazy import lazy
from grounding.reading.text.detection import detect_language
from grounding.reading.text.words import content_keys
from grounding.report import Chunk, Claim
from grounding.runs.verdicts.claim_review import standing_on

Keys = frozenset[str]
_PRONOUN = Phrasing(r"\b«syntax.pronouns»\b", re.IGNORECASE)
_BOLD = re.compile(r"\*\*|^#+ ")
_MOST = 0.5  # of a claim's words


class Wording(NamedTuple):
    """A claim, apart from where it stands. Markers are left out, since they change with the order of the chunks."""

    text: str
    headers: tuple[str, ...]  # of its table
    is_denied: bool  # by its lead-in


class Sentence(NamedTuple):
    """A source sentence, field or cell, apart from where it stands."""

    text: str  # with its headings, and the sentence that its pronoun points at
    keys: Keys
    named: Keys  # the words of the claim at hand that only a label above it has


class Reading:
    """An answer's claims and its source sentences."""

    def __init__(self, answer: str, chunks: tuple[Chunk, ...], question: str | None) -> None:
        self.answer, self.chunks, self.question = answer, chunks, question
        self.language = detect_language(answer, (chunk.text for chunk in chunks))
        self.asked = Statement(question or "", self.language)
        self.claims = read_claims(answer, chunks, self.asked)
        self.wordings = list(map(_wording, self.claims))

    @lazy
    def scored(self) -> Sequence[Claim]:
        return check_answer(self.answer, self.chunks, self.question, Settings()).claims

    def words(self, number: int) -> Keys:
        return content_keys(self.claims[number].statement.words)

    def context(self, number: int) -> Keys:
        """The words that say what a claim is about: of its headings and lead-in, and of what its pronouns point at."""
        claim = self.claims[number]
        above = [one for one in (*claim.statement.above, claim.lead_in) if one and not one.text.rstrip().endswith(".")]
        while number and _PRONOUN[self.language].search(self.claims[number].plain):
            above.append(self.claims[number := number - 1].statement)
        return content_keys(word for one in above for word in one.words) - content_keys(claim.statement.words)

    def lacks_a_source(self, number: int) -> bool:
        claim = self.claims[number]
        return any(n not in range(1, len(self.chunks) + 1) for n in claim.cites) or any(
            marker.invented for marker in claim.markers
        )

    def sentences(self, words: Keys, cites: Sequence[int] = ()) -> set[Sentence]:
        """The sentences of the cited chunks, or of all."""
        return {sentence for _, _, sentence in self._placed(words, cites)}

    def evidence(self, words: Keys, claims: Sequence[Claim]) -> set[Sentence]:
        """The sentences that hold these claims' evidence, or a value that differs from theirs."""
        places = [place for claim in claims for place in claim.evidence]
        places += [one.source for claim in claims for one in claim.findings if one.source]
        return {
            sentence
            for chunk, passage, sentence in self._placed(words, ())
            if any(p.chunk == chunk and p.start < passage.place.end and passage.place.start < p.end for p in places)
        }

    def _placed(self, words: Keys, cites: Sequence[int]) -> Iterator[tuple[int, Passage, Sentence]]:
        for number, chunk in enumerate(self.chunks, 1):
            for passage, text, keys, above in _passages(chunk.text, chunk.title, self.language):
                if number in cites or not cites:
                    yield number, passage, Sentence(text, keys, above & words - keys)


@lru_cache(maxsize=512)
def _reading(answer: str, chunks: tuple[Chunk, ...], question: str | None) -> Reading:
    return Reading(answer, chunks, question)


def reading_of(case: Case) -> Reading:
    return _reading(case.answer, case.chunks, case.question)


@lru_cache(maxsize=1024)
def _passages(text: str, title: str | None, language: Language) -> list[tuple[Passage, str, Keys, Keys]]:
    """Each passage of a chunk with the text and the keys of its `Sentence`, and the keys of all that is above it."""
    found = []
    for passage in read_passages(Chunk(text, title), 0, language):
        parts, last = [passage.prose], passage
        while last.previous and last.leans_on_previous:
            parts.append((last := last.previous).prose)
        parts += [" ".join(one.text.split()) for one in passage.above if not one.text.rstrip().endswith(".")]
        above = content_keys(word for one in passage.above for word in one.words)
        keys = content_keys(Statement(passage.prose, language).words)
        found.append((passage, "\n".join([*parts, repr(passage.caption)]), keys, above))
    return found


def _wording(claim: ClaimText) -> Wording:
    text = " ".join(_BOLD.sub("", claim.without_markers).split())
    return Wording(text, tuple(header for _, header in claim.columns), claim.is_denied_ahead)


class Grounds:
    """What one claim of a judged answer rests on.

    That is its evidence. Where that lacks several of its words, its reviewer saw something that words do not show.
    It then also rests on every sentence that shares a word with it or with the question and is no other claim's
    evidence. With most of its words missing and no such sentence, it rests on all that it was checked against.
    """

    def __init__(self, reading: Reading, number: int) -> None:
        self._reading, self._number, claim = reading, number, reading.scored[number]
        self._words = words = reading.words(number)
        self._all, self._scope = reading.sentences(words), reading.sentences(words, claim.cites)
        self._rests_on = reading.evidence(words, [claim])
        self._is_reworded = claim.words_found <= _MOST * claim.words_total or not self._rests_on
        if self._is_reworded or claim.words_total - claim.words_found > 1:
            taken = reading.evidence(words, [one for one in reading.scored if one is not claim and not one.flagged])
            topic = words | content_keys(reading.asked.words)
            related = {one for one in self._scope - taken if one.keys & topic}
            self._rests_on |= related or (self._scope if self._is_reworded else set())
        self._own = _keys(self._rests_on)
        self._elsewhere = _keys(self._all - self._rests_on)

    def holds(self, ruling: Ruling, new: Reading, number: int) -> bool:
        """Whether a verdict on this claim holds for the claim of that number, which is worded the same."""
        old, words = self._reading, self._words
        everything, scope = new.sentences(words), new.sentences(words, new.claims[number].cites)
        then, now = old.context(self._number), new.context(number)
        if _keys(self._all | everything) & ((then - now) | (now - then - self._own)):
            return False
        if new.lacks_a_source(number) != old.lacks_a_source(self._number):
            return False
        if ruling is Ruling.NOT_A_CLAIM:
            return True
        if ruling is not Ruling.BACKED and any(map(self._bears_on, scope - self._scope)):
            return False
        if ruling is Ruling.NOT_BACKED:
            return True
        is_there = self._rests_on <= everything and self._rests_on & self._scope <= scope
        return is_there and not any(map(self._may_differ, everything - self._all))

    def _bears_on(self, sentence: Sentence) -> bool:
        """Whether a new sentence is on the claim's subject.

        Where words tell the claim's evidence from all else, it has one of those. Otherwise it has a third of the
        claim's words, half of some sentence that it rests on, or a word of the question that only those had.
        """
        keys = sentence.keys | sentence.named
        if (telling := self._words - self._elsewhere) & self._own and not self._is_reworded:
            return bool(keys & telling)
        asked = content_keys(self._reading.asked.words) & self._own - self._elsewhere
        is_like_grounds = any(0 < len(one.keys) <= 2 * len(keys & one.keys - self._elsewhere) for one in self._rests_on)
        return 0 < len(self._words) <= 3 * len(keys & self._words) or is_like_grounds or bool(keys & asked)

    def _may_differ(self, sentence: Sentence) -> bool:
        """Whether a new sentence says otherwise. Of a reworded claim, words cannot tell that it does not."""
        if not self._bears_on(sentence) or self._is_reworded:
            return self._bears_on(sentence)
        old, source = self._reading, Chunk("\n".join(reversed(sentence.text.split("\n")[:-1])))
        report = check_answer(old.claims[self._number].as_sentence, [source], old.question, Settings())
        return any(f.expected or f.opposes or f.doubts for claim in report.claims for f in claim.findings)


def _keys(sentences: set[Sentence]) -> Keys:
    return frozenset().union(*(one.keys for one in sentences))


_grounds = lru_cache(maxsize=1024)(Grounds)


def judged_claims(case: Case, verdicts: Sequence[Verdict]) -> Iterator[tuple[int, list[Verdict]]]:
    """The number of each claim of an answer that has verdicts, with those."""
    for number, claim in enumerate(reading_of(case).claims):
        if given := standing_on(claim.text, claim.start, verdicts):
            yield number, given


def carried(judged: Case, number: int, verdicts: Sequence[Verdict], case: Case) -> Iterator[Verdict]:
    """Those of the verdicts on one claim of the `judged` answer that hold for claims of the case, moved there."""
    old, new = reading_of(judged), reading_of(case)
    was = old.claims[number]
    for place, claim in enumerate(new.claims):
        try:
            holding = [
                verdict
                for verdict in (verdicts if new.wordings[place] == old.wordings[number] else ())
                if _grounds(old, number).holds(verdict.ruling, new, place)
            ]
        except InputError:  # the judged answer is over a limit, so nothing is known of its evidence
            return
        for verdict in holding:
            moved = {(a + claim.start - was.start, b + claim.start - was.start): (a, b) for a, b in verdict.words}
            words = tuple(to for to, at in moved.items() if case.answer[slice(*to)] == judged.answer[slice(*at)])
            yield replace(verdict, start=claim.start, end=claim.end, words=words, draw=None, early=False, carried=True)
