"""Doubts on a claim that follows one sentence closely, but swaps its parties or drops its condition."""

import re
from collections.abc import Iterator

from grounding.judging.checks.binding import bind
from grounding.judging.checks.check import Check, Observation
from grounding.judging.checks.findings import against, doubt
from grounding.judging.checks.wording import names
from grounding.reading.claims.statement import Statement
from grounding.reading.evidence.facts import Fact, claim_fact, source_fact
from grounding.reading.evidence.passage import Passage
from grounding.reading.languages.patterns import Phrasing
from grounding.reading.quantities.dates import moment_words
from grounding.reading.text.words import Word, content_keys, read_words
from grounding.report import Kind

_RESTRICTS = Phrasing(r"\b«syntax.restrictions»\b[^,;.:()]*", re.IGNORECASE)
_QUALIFIED = Phrasing(r"\b(?:«syntax.restrictions»|«syntax.conditions»|«syntax.contrasts»)\b", re.IGNORECASE)
_LINKS = Phrasing(r"\b«syntax.links»\b")
_JOINED = Phrasing(r"[,&/]|\b(?:«syntax.and_words»|«syntax.or_words»)\b")
_NEAR_COPY = 0.75  # of the claim's words, in the sentence
_OF_THE_SENTENCE = 0.6  # of the words that its condition applies to, in the claim
_SURE = 0.6  # that two names stand for the same party
_APART = 4  # words at most between two parties


def check_near_copies(check: Check) -> Iterator[Observation]:
    statement = check.claim.statement
    if not check.closest or check.faults or check.aside or (passage := check.closest[0]).cell:
        return
    shared = statement.topic & passage.keys
    if len(shared) >= 3:
        yield from _swapped(check, passage)
    if len(shared) >= 2 and len(shared) < len(statement.topic):
        yield from _other_name(check, passage)
    if len(shared) >= max(2, _NEAR_COPY * len(statement.topic)):
        yield from _dropped_condition(check, passage)


def _doubt(check: Check, kind: Kind, ours: tuple[int, int], passage: Passage, theirs: tuple[int, int]) -> Observation:
    found = doubt(kind, check.claim, *ours)
    return Observation(passage, against(found, passage, *theirs))


def _swapped(check: Check, passage: Passage) -> Iterator[Observation]:
    """A doubt where only the words on each side of a third change places: "Ann warned Bo" for "Bo warned Ann"."""
    statement, order = check.claim.statement, passage.sequence
    ours = statement.content
    for left, middle, right in zip(ours, ours[1:], ours[2:], strict=False):
        if order.count(middle.keys[0]) != 1:
            continue
        place = order.index(middle.keys[0])
        before, after = order[max(0, place - _APART) : place], order[place + 1 : place + 1 + _APART]
        if left.keys[0] in before or right.keys[0] in after or left.keys[0] not in after or right.keys[0] not in before:
            continue
        words = passage.words[max(0, place - _APART) : place + 1 + _APART]
        theirs = [word for word in words if word.keys[0] in (left.keys[0], right.keys[0])]
        spans = [(left.start, right.end), *([(theirs[0].start, theirs[-1].end)] if theirs else [])]
        if theirs and _linking_words(statement, *spans[0]) == _linking_words(passage, *spans[1]):
            if not _JOINED[passage.language].search(statement.text, *spans[0]):
                yield _doubt(check, Kind.PARTY, spans[0], passage, spans[1])
                return


def _linking_words(statement: Statement, start: int, end: int) -> list[str]:
    """The words in a range that tell "sent by" from "sent to" and from "sent"."""
    return _LINKS[statement.language].findall(statement.text[start:end].lower())


def _other_name(check: Check, passage: Passage) -> Iterator[Observation]:
    """A doubt on a name that the sources have, where this sentence has another."""
    statement, missing = check.claim.statement, set(check.missing)
    strange = [w for w in statement.content if w.keys[0] not in passage.keys and statement.text[w.start].isupper()]
    if (
        not strange
        or missing.issuperset(strange)
        or 2 * len(statement.topic & passage.keys) < len(statement.topic) - len(strange)
    ):
        return
    if passage.text[1:].islower():
        return
    known = passage.context | passage.heading | (passage.previous.keys if passage.previous else frozenset())
    for name in names(statement, opening=True):
        if known.isdisjoint(content_keys(name)) and missing.isdisjoint(name) and _is_name_there(check, name[0]):
            ours = claim_fact(check.claim, (name[0].start, name[-1].end))
            others = (
                other
                for other in names(passage, opening=True)
                if other[0].folded not in moment_words(passage.language)
                if statement.topic.isdisjoint(content_keys(other)) and _is_name_there(check, other[0])
            )
            binding = bind(ours, (source_fact(passage, (other[0].start, other[-1].end)) for other in others))
            for theirs, _ in binding.ranked[:1]:
                is_beside = ours.neighbours & theirs.neighbours or _nearest(ours) & _nearest(theirs)
                if is_beside and binding.sureness([theirs]) >= _SURE:
                    yield _doubt(check, Kind.PARTY, (ours.start, ours.end), passage, (theirs.start, theirs.end))
                    return


def _nearest(fact: Fact) -> set[str]:
    return {key for key, near in fact.attribute.items() if near == 1}


def _is_name_there(check: Check, word: Word) -> bool:
    """Whether a source capitalises the word inside a sentence, and not only at the start of one."""
    holders = check.scope.closest([word], _APART)
    return any(word.keys[0] in content_keys(name) for passage, _ in holders for name in passage.remembered(names))


def _dropped_condition(check: Check, passage: Passage) -> Iterator[Observation]:
    statement, language = check.claim.statement, passage.language
    if not (match := _RESTRICTS[language].search(passage.text)) or _QUALIFIED[language].search(statement.text):
        return
    condition = content_keys(read_words(match[0], language)[1:])
    rest = passage.topic - condition
    if rest and condition and len(rest & statement.topic) >= _OF_THE_SENTENCE * len(rest):
        if 2 * len(condition & _said(check.claim.answer)) < len(condition):
            ours = statement.content[0].start, statement.content[-1].end
            yield _doubt(check, Kind.CONDITION, ours, passage, (match.start(), match.start() + len(match[0].rstrip())))


def _said(answer: Statement | None) -> frozenset[str]:
    """The keys of the whole answer, since a condition may have a sentence of its own."""
    return answer.keys_said if answer else frozenset()
