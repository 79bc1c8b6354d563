"""A claim that follows one sentence closely, but swaps its parties or drops its condition. Both only ask for a look."""

import re
from collections.abc import Iterator
from dataclasses import replace

from grounding.checks.findings import against, finding
from grounding.checks.inquiry import Inquiry, Observation
from grounding.checks.places import is_same, place_of
from grounding.checks.wording import names
from grounding.claims.statement import Statement
from grounding.evidence.passage import Passage
from grounding.languages.patterns import Phrasing
from grounding.quantities.dates import moment_words
from grounding.report import Cause, Kind
from grounding.text.words import Word, content_keys, read_words

_RESTRICTS = Phrasing(r"\b«syntax.restrictions»\b[^,;.:()]*", re.IGNORECASE)
_QUALIFIED = Phrasing(r"\b(?:«syntax.restrictions»|«syntax.conditions»|«syntax.contrasts»)\b", re.IGNORECASE)
_TURNED = Phrasing(r"\b«syntax.agents»\b", re.IGNORECASE)
_JOINED = Phrasing(r"[,&/]|\b(?:«syntax.and_words»|«syntax.or_words»)\b")
_NEAR_COPY = 0.75  # of the claim's words, in the sentence
_OF_THE_SENTENCE = 0.6  # of the words that its condition applies to, in the claim
_APART = 4  # words at most between two parties


def check_near_copies(inquiry: Inquiry) -> Iterator[Observation]:
    statement = inquiry.assertion.statement
    if not inquiry.closest or inquiry.faults or inquiry.aside or (passage := inquiry.closest[0]).fact:
        return
    shared = statement.topic & passage.keys
    if len(shared) >= 3:
        yield from _swapped(inquiry, passage)
    if len(shared) >= 2 and len(shared) < len(statement.topic):
        yield from _other_name(inquiry, passage)
    if len(shared) >= max(2, _NEAR_COPY * len(statement.topic)):
        yield from _dropped_condition(inquiry, passage)


def _doubt(
    inquiry: Inquiry, kind: Kind, ours: tuple[int, int], passage: Passage, theirs: tuple[int, int]
) -> Observation:
    found = replace(finding(kind, inquiry.assertion, *ours, Cause.DIFFERENT), doubts=True)
    return Observation(passage, against(found, passage, *theirs))


def _swapped(inquiry: Inquiry, passage: Passage) -> Iterator[Observation]:
    """ "Ann warned Bo" for "Bo warned Ann": two words change sides around a third, and no passive explains it."""
    statement, language = inquiry.assertion.statement, passage.language
    keys = [word.keys[0] for word in statement.content]
    order = passage.sequence
    shared = [
        (word, order.index(key))
        for word, key in zip(statement.content, keys, strict=True)
        if order.count(key) == 1 == keys.count(key)
    ]
    for i in range(1, len(shared) - 1):
        middle = shared[i][1]
        before = [word for word, place in shared[max(0, i - 2) : i] if 0 < place - middle <= _APART + 1]
        after = [word for word, place in shared[i + 1 : i + 3] if 0 < middle - place <= _APART + 1]
        if not (before and after and shared[i - 1][0] in before and shared[i + 1][0] in after):
            continue
        theirs = [w for w in passage.words if w.keys[0] in content_keys([*before, *after])]
        if not theirs:
            continue
        spans = (before[0].start, after[-1].end), (theirs[0].start, theirs[-1].end)
        texts = statement.text[slice(*spans[0])], passage.text[slice(*spans[1])]
        same_voice = _TURNED[language].findall(texts[0].lower()) == _TURNED[language].findall(texts[1].lower())
        if same_voice and not any(map(_JOINED[language].search, texts)):
            yield _doubt(inquiry, Kind.PARTY, spans[0], passage, spans[1])
            return


def _other_name(inquiry: Inquiry, passage: Passage) -> Iterator[Observation]:
    """A name that the sources have, where this sentence has another."""
    statement, missing = inquiry.assertion.statement, set(inquiry.missing)
    strange = [w for w in statement.content if w.keys[0] not in passage.keys and statement.text[w.start].isupper()]
    if not strange or missing.issuperset(strange):
        return
    known = passage.context | passage.heading | (passage.previous.keys if passage.previous else frozenset())
    for name in names(statement, opening=True):
        if known.isdisjoint(content_keys(name)) and missing.isdisjoint(name) and _is_name_there(inquiry, name[0]):
            place = place_of(statement, name[0].start, name[-1].end)
            for other in names(passage, opening=True):
                span = other[0].start, other[-1].end
                if other[0].folded in moment_words(passage.language):
                    continue
                if statement.topic.isdisjoint(content_keys(other)) and is_same(place, place_of(passage, *span)):
                    if _is_name_there(inquiry, other[0]):
                        yield _doubt(inquiry, Kind.PARTY, (name[0].start, name[-1].end), passage, span)
                        return


def _is_name_there(inquiry: Inquiry, word: Word) -> bool:
    """A capital may only begin a sentence, so a source must have it inside one."""
    holders = inquiry.scope.closest([word], _APART)
    return any(word.keys[0] in content_keys(name) for passage, _ in holders for name in names(passage))


def _dropped_condition(inquiry: Inquiry, passage: Passage) -> Iterator[Observation]:
    statement, language = inquiry.assertion.statement, passage.language
    if not (match := _RESTRICTS[language].search(passage.text)) or _QUALIFIED[language].search(statement.text):
        return
    condition = content_keys(read_words(match[0], language)[1:])
    rest = passage.topic - condition
    if rest and condition and len(rest & statement.topic) >= _OF_THE_SENTENCE * len(rest):
        if 2 * len(condition & _said(inquiry.assertion.answer)) < len(condition):
            ours = statement.content[0].start, statement.content[-1].end
            yield _doubt(
                inquiry, Kind.CONDITION, ours, passage, (match.start(), match.start() + len(match[0].rstrip()))
            )


def _said(answer: Statement | None) -> frozenset[str]:
    """The condition may have a sentence of its own."""
    return answer.keys_said if answer else frozenset()
