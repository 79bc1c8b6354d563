"""The rule for a claim that repeats a source sentence with its negation added or dropped.

The rule is narrow on purpose: the two clauses must say the same thing but for the negation.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from grounding.judging.checks.check import Check, Observation
from grounding.judging.checks.findings import against, finding
from grounding.reading.claims.denial import denials, is_relative, turns_a_limit
from grounding.reading.claims.statement import Statement
from grounding.reading.evidence.passage import Passage
from grounding.reading.languages.patterns import Phrasing
from grounding.reading.text.words import Word, content_keys
from grounding.report import Cause, Kind, Status

_BEFORE_A_FIGURE = re.compile(r"\W*\d")  # "not 5" is for the number check
_CONDITION = Phrasing(r"\b«syntax.conditions»\b|\?", re.IGNORECASE)
# Shares of words that two texts must have in common to say the same thing.
_SAME_SENTENCE = 0.8  # of the claim's clause, in the source's sentence
_SAME_CLAUSE = 0.66  # of the claim's clause, in the source's clause
_SAME_DENIAL = 0.6  # of what is denied, in what is asserted


class _Clause(NamedTuple):
    words: list[Word]
    keys: frozenset[str]
    negation: Word | None
    denied: Word | None  # the first content word under the negation


def check_negation(check: Check) -> Iterator[Observation]:
    claim, statement = check.claim, check.claim.statement
    if len(statement.topic) < 2 or claim.is_denied_ahead:
        return
    closest = [(passage, count) for passage, count in check.ranking if not passage.cell and count > 1]
    denying = any(passage.may_negate and 3 * count >= len(statement.topic) for passage, count in closest)
    if not closest or not (statement.may_negate or denying):
        return
    for clause in _clauses(statement):
        if len(clause.keys) < 2:
            continue
        flips: list[tuple[Passage, _Clause]] = []
        last = next(word.keys[0] for word in reversed(clause.words) if word.keys[0] in clause.keys)
        for passage, _ in closest:
            if len(clause.keys & passage.context) < _SAME_SENTENCE * len(clause.keys):
                continue
            if clause.negation is None and not passage.may_negate:
                flips.clear()
                break
            other = max(
                _clauses(passage),
                key=lambda other: (len(clause.keys & other.keys), last in other.keys, _agree(clause, other)),
            )
            if _agree(clause, other):
                flips.clear()
                break
            if _is_flip(statement, clause, passage, other):
                flips.append((passage, other))
        for passage, other in flips[:1]:
            marked = clause.negation or _denied_in(clause, other)
            found = finding(Kind.NEGATION, claim, marked.start, marked.end, Cause.OPPOSITE, Status.CONTRADICTED)
            yield Observation(finding=against(found, passage, other.words[0].start, other.words[-1].end))


def _denied_in(clause: _Clause, denial: _Clause) -> Word:
    """The word of `clause` that `denial` denies. The same spelling wins, since a label may share its stem."""
    denied = denial.denied
    assert denied is not None
    return max((w for w in clause.words if w.keys[0] == denied.keys[0]), key=lambda w: w.folded == denied.folded)


def _clauses(statement: Statement) -> list[_Clause]:
    clauses, starts = [], {word.start for word in statement.content}
    negations = [word for word in denials(statement) if not _BEFORE_A_FIGURE.match(statement.text, word.end)]
    for _, group in groupby(statement.words, key=lambda word: statement.clause(word.start)):
        words = list(group)
        negation = next((word for word in words if word in negations), None)
        content = [word for word in words if word.start in starts]
        denied = None
        if negation and content:  # German may put the negation last
            denied = next((word for word in content if word.start > negation.start), content[-1])
        clauses.append(_Clause(words, content_keys(content), negation, denied))
    return clauses


def _agree(clause: _Clause, other: _Clause) -> bool:
    return (clause.negation is None) == (other.negation is None)


def _same_frame(denial: _Clause, affirmation: _Clause) -> bool:
    """Whether both clauses are statements about one subject, unlike "wants her to go" and "she cannot go"."""
    assert denial.denied is not None
    place = next(i for i, word in enumerate(affirmation.words) if word.keys[0] == denial.denied.keys[0])
    ahead = [word for word in denial.words if word.start < denial.denied.start]
    subjects = content_keys(ahead), content_keys(affirmation.words[:place])
    if ("to" in [w.folded for w in affirmation.words[:place][-1:]]) != ("to" in [w.folded for w in ahead[-1:]]):
        return False
    if {denial.words[0].folded, affirmation.words[0].folded} & {"while", "despite", "although"}:
        return False
    fewer = min(subjects, key=len)
    if not fewer:
        return affirmation.words[0].folded != "and" and len(denial.keys & affirmation.keys) >= _SAME_DENIAL * max(
            len(denial.keys), len(affirmation.keys)
        )
    return len(subjects[0] & subjects[1]) > len(fewer) / 2


def _is_flip(statement: Statement, clause: _Clause, passage: Statement, other: _Clause) -> bool:
    (negative, denial), (plain, affirmation) = sorted(
        ((statement, clause), (passage, other)), key=lambda pair: pair[1].negation is None
    )
    if denial.denied is None or denial.denied.keys[0] not in affirmation.keys:
        return False
    shared = len(clause.keys & other.keys)
    if shared < 2 or shared < _SAME_CLAUSE * len(clause.keys):
        return False
    if not _same_frame(denial, affirmation) or turns_a_limit(statement, passage):
        return False
    # What is denied must be what is asserted: "does not cover theft" leaves "covers damage" standing.
    under = content_keys(w for w in denial.words if w.start >= denial.denied.start and w in negative.content)
    if len(under & affirmation.keys) < (1 if negative is statement else _SAME_DENIAL) * len(under):
        return False
    if is_relative(negative, denial.denied.start) and not any(is_relative(plain, w.start) for w in affirmation.words):
        return False
    condition = _CONDITION[statement.language]
    if bool(condition.search(negative.text)) != bool(condition.search(plain.text)):
        return False
    spelled = {word.folded for word in denial.words}
    if any(w.folded in statement.language.implied_negations and w.folded not in spelled for w in plain.words):
        return False
    # A negation in an earlier clause may reach into this one: "does not cover fire, theft or flood".
    first = affirmation.words[0]
    return first.folded in ("but", "however") or not any(w.negates and w.start < first.start for w in plain.words)
