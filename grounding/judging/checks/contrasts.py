"""The rule for a claim's word where a close source sentence has its opposite, its denial or another degree of it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from grounding.judging.checks.check import Check, Observation
from grounding.judging.checks.findings import against, doubt, finding
from grounding.judging.checks.places import is_same, neighbours, place_of, similarity
from grounding.judging.checks.terms import Contrast, Term, prefixed_opposites, read_terms, side_keys
from grounding.reading.claims.denial import directly_denied, is_conditional, polarity, turns_a_limit
from grounding.reading.claims.statement import Statement
from grounding.reading.evidence.passage import Passage
from grounding.reading.languages.patterns import Phrasing
from grounding.reading.text.words import Word, content_keys, read_words, stems
from grounding.report import Cause, Kind, Status

_LEAD = 0.5  # by which a conflicting word must fit the claim better than any that agrees
# The shares of the words of the claim's clause, and of all its words, that a sentence must have to contradict it.
_SAME_CLAUSE, _SAME_CLAIM, _NEAR_COPY = 0.5, 0.7, 0.85
_FIRM = 1.4  # the similarity of two places that leaves no doubt
_CONTRAST = Phrasing(r"\b«syntax.contrasts»\b.*")
_THROUGH = Phrasing(r" ?[-–] ?|(?! «syntax.and_words» | «syntax.or_words» )«measures.range_words»")
_THAN = Phrasing(r" «syntax.than»\b")
_RESTRICTED = Phrasing(r"\b«syntax.restrictions»\b", re.IGNORECASE)  # "only the owner can" is a must
_RATE_REACH = 30  # characters after a figure
_SHORT_CLAIM = 8  # content words


class _Counterpart(NamedTuple):
    strength: float
    passage: Passage
    term: Term
    same_place: bool


def check_contrasts(check: Check) -> Iterator[Observation]:
    statement, passages = check.claim.statement, check.closest
    if not passages or check.claim.is_denied_ahead:
        return
    terms, faults, pairs = statement.remembered(read_terms), check.faults, []
    missing, denies = {word.start for word in check.missing}, statement.may_negate
    known = check.closest_keys
    offset = check.claim.start
    for term in terms:
        if faults and any(fault.start <= offset + term.start < fault.end for fault in faults):
            continue
        own, others = side_keys(term.group, term.side, statement.language)
        if term.contrast is Contrast.DEGREE and (check.aside or not term.side):
            continue  # only a stronger word says too much
        has_opposite = not others.isdisjoint(known)
        if not has_opposite and (
            own.isdisjoint(known) or not (term.contrast is Contrast.OPPOSITE or term.start in missing)
        ):
            continue
        alike = [passage for passage in passages if not own.isdisjoint(passage.keys)]
        may_be_denied = term.contrast is Contrast.OPPOSITE and any(denies or p.may_negate for p in alike)
        if may_be_denied or has_opposite:
            near = (p for p in passages if p in alike or not others.isdisjoint(p.keys))
            pairs.append((term, [(p, t) for p in near for t in p.remembered(read_terms) if t.group == term.group]))
        elif term.start in missing and (
            (term.contrast is Contrast.SYNONYM and alike)
            or any(t[2:4] == term[2:4] for passage in alike for t in passage.remembered(read_terms))
        ):
            yield Observation(settles=(term.start, term.end))
    if not any(fault.kind is Kind.NEGATION for fault in faults):
        pairs += _denied(statement, passages)
    marked: set[object] = {fault.start for fault in faults}  # and each source word, so that none is given twice
    for term, counterparts in (*pairs, *_prefixed(check)):
        if counterparts and (seen := _compare(check, term, counterparts, terms)):
            if not seen.finding or marked.isdisjoint(places := (seen.finding.start, seen.finding.source)):
                marked.update(places if seen.finding else ())
                yield seen


def _compare(check: Check, term: Term, others: list[tuple[Passage, Term]], own: list[Term]) -> Observation | None:
    statement, settled = check.claim.statement, Observation(settles=(term.start, term.end))
    ours = polarity(statement, term.start, term.end)
    agrees = [_agree(term, ours, other, polarity(passage, other.start, other.end)) for passage, other in others]
    sides = [other.side for passage, other in others if passage is others[0][0]]
    if term.contrast is Contrast.ALTERNATIVE and sides[0] < term.side < sides[-1] and _spans_them(*others[:2]):
        return settled
    if all(agrees):
        return settled if any(other.side == term.side for _, other in others) else None
    place = place_of(statement, term.start, term.end)
    found: dict[bool, list[_Counterpart]] = {True: [], False: []}
    for (passage, other), agreeing in zip(others, agrees, strict=True):
        theirs = place_of(passage, other.start, other.end)
        same = is_same(place, theirs) or (
            similarity(place, theirs) >= 1 and _clause_of(statement, term) <= theirs.keys()
        )
        found[agreeing].append(_Counterpart(similarity(place, theirs), passage, other, same))
    best = max(found[False], key=lambda counterpart: counterpart.strength)
    rivalled = any(one.strength + _LEAD > best.strength for one in found[True])
    rest = statement.topic - content_keys(word for word in statement.content if term.start <= word.start < term.end)
    only_there = (
        len(rest) > 1 and rest <= best.passage.keys and not any(rest <= one.passage.keys for one in found[True])
    )
    said_too = not only_there and (
        rivalled
        or (
            term.side != best.term.side
            and term.contrast is not Contrast.DEGREE
            and best.same_place
            and _has_it_too(check, term, best.passage)
        )
    )
    if not best.same_place or said_too or not _conflicts(check, term, best, own):
        return settled if any(one.term.side == term.side for one in found[True]) else None
    return _conflict(check, term, best)


def _spans_them(first: tuple[Passage, Term], last: tuple[Passage, Term]) -> bool:
    """Whether two terms are the ends of a range, as in "Monday to Friday"."""
    (passage, start), end = first, last[1]
    return bool(_THROUGH[passage.language].fullmatch(passage.text, start.end, end.start))


def _agree(term: Term, ours: bool | None, other: Term, theirs: bool | None) -> bool:
    """Whether two terms agree, as "not allowed" and "forbidden" do. They also do if a denial's reach is unclear."""
    if ours is None or theirs is None:
        return True
    if term.contrast is Contrast.OPPOSITE:
        return (term.side == other.side) == (ours == theirs) or not (ours or theirs)
    return term.side == other.side or not (ours and theirs)


def _conflicts(check: Check, term: Term, best: _Counterpart, own: list[Term]) -> bool:
    statement, passage, other = check.claim.statement, best.passage, best.term
    theirs = place_of(passage, other.start, other.end)
    for rest in own:  # the claim may have the source's word as well, for another thing
        if (rest.group, rest.side) == (other.group, other.side) and rest is not term:
            if similarity(place_of(statement, rest.start, rest.end), theirs) + _LEAD > best.strength:
                return False
    if term.side == other.side:  # one denies it, which a condition on either may explain
        conditional = is_conditional(statement, term.start) or is_conditional(passage, other.start)
        excepts = _CONTRAST[passage.language].search(passage.text, other.end)  # "cats are not, but dogs are"
        conditional |= bool(excepts and content_keys(read_words(excepts[0], passage.language)) & statement.topic)
        return not conditional and not turns_a_limit(statement, passage)
    if term.contrast is Contrast.RELATION or _THAN[statement.language].match(statement.text, term.end):
        following = neighbours(statement, term.start, term.end)[1]
        return following is not None and following == neighbours(passage, other.start, other.end)[1]
    if term.contrast is Contrast.ALTERNATIVE:
        named = {t.side for t in passage.remembered(read_terms) if t.group == term.group}
        asked = any(t.group == term.group and t.side == term.side for t in check.question.remembered(read_terms))
        is_a_rate = any(statement.rates(q) and 0 <= term.start - q.end < _RATE_REACH for q in statement.quantities)
        return len(named) == 1 and not asked and not is_a_rate  # which the number check judges
    return term.contrast is not Contrast.DEGREE or not _RESTRICTED[passage.language].search(
        passage.text, 0, other.start
    )


def _has_it_too(check: Check, term: Term, passage: Passage) -> bool:
    """Whether a passage about as close to the claim has its very word in the same place."""
    statement = check.claim.statement
    word = next(word for word in statement.words if word.start == term.start)
    place, least = place_of(statement, term.start, term.end), max(1, len(statement.topic & passage.keys) - 1)
    return any(
        similarity(place, place_of(holder, other.start, other.end)) >= 1
        for holder, _ in check.scope.with_word(word).closest(statement.content, len(check.closest), at_least=least)
        for other in holder.words
        if other.keys[0] == word.keys[0] and (holder is not passage or len(statement.topic) > _SHORT_CLAIM)
    )


def _clause_of(statement: Statement, term: Term) -> frozenset[str]:
    """The keys of the other words in the term's clause."""
    clause = statement.clause(term.start)
    others = (word for word in statement.content if not term.start <= word.start < term.end)
    return content_keys(word for word in others if statement.clause(word.start) == clause)


def _is_firm(check: Check, term: Term, best: _Counterpart) -> bool:
    """Whether the conflict is sure. Where the sources use the claim's own word somewhere, that takes a near copy."""
    statement, said = check.claim.statement, best.passage.context | check.question.topic
    others = [word for word in statement.content if not term.start <= word.start < term.end]
    clause = _clause_of(statement, term)
    share = len(content_keys(others) & said) / len(content_keys(others)) if others else 0
    if len(clause & said) < _SAME_CLAUSE * len(clause):
        return False
    unheard = not any(check.scope.has(word) for word in statement.words if word.start == term.start)
    figure = neighbours(statement, term.start, term.end)[1] or ""  # "rose by 22%" for "fell by 22%"
    if figure.startswith("#") and figure == neighbours(best.passage, best.term.start, best.term.end)[1] and unheard:
        return True
    is_its_clause = (
        term.side == best.term.side
        and bool(clause)
        and clause <= said
        and len(best.passage.topic - statement.topic) <= len(clause) + 2
    )
    return is_its_clause or share >= _NEAR_COPY or (best.strength >= _FIRM and (unheard or share >= _SAME_CLAIM))


def _conflict(check: Check, term: Term, best: _Counterpart) -> Observation:
    statement, passage, other = check.claim.statement, best.passage, best.term
    start, first = (
        next((n.start for n, word in directly_denied(text) if word.start == one.start), one.start)
        for text, one in ((statement, term), (passage, other))
    )
    if term.contrast is not Contrast.DEGREE and _is_firm(check, term, best):
        found = finding(Kind.NEGATION, check.claim, start, term.end, Cause.OPPOSITE, Status.CONTRADICTED)
        return Observation(passage, against(found, passage, first, other.end), settles=(term.start, term.end))
    kind = Kind.MODALITY if term.contrast is Contrast.DEGREE else Kind.WORD
    found = doubt(kind, check.claim, start, term.end)
    return Observation(passage, against(found, passage, first, other.end))


def _as_term(word: Word, side: int = 0) -> Term:
    return Term(word.start, word.end, word.keys[0], side, Contrast.OPPOSITE)


def _denied(statement: Statement, passages: list[Passage]) -> Iterator[tuple[Term, list[tuple[Passage, Term]]]]:
    """Each word of the claim that it or a close sentence denies, with every use of that word there."""
    sentences = [passage for passage in passages if not passage.cell]
    texts = [statement] * statement.may_negate
    texts += (
        p for p in sentences if p.may_negate and not p.remembered(_after_negations).isdisjoint(statement.keys_said)
    )
    keys = {word.keys[0] for text in texts for _, word in directly_denied(text)}
    for word in statement.words if keys else ():
        if (key := word.keys[0]) in keys:
            uses = [
                (p, _as_term(other)) for p in sentences if key in p.keys for other in p.words if other.keys[0] == key
            ]
            yield _as_term(word), uses


def _after_negations(passage: Passage) -> frozenset[str]:
    """The keys that closely follow a negation. Testing these first spares parsing most sentences."""
    language, keys = passage.language, passage.sequence
    negations = stems(list(language.negations), language)
    places = (i for i, key in enumerate(keys) if key in negations or "'" in key)
    return frozenset(key for i in places for key in keys[i + 1 : i + 4]) - language.grammar


def _prefixed(check: Check) -> Iterator[tuple[Term, list[tuple[Passage, Term]]]]:
    """Each word of the claim, with its prefixed opposites in the closest passages: "eligible", "ineligible"."""
    statement, known = check.claim.statement, check.closest_keys
    opposites = prefixed_opposites(statement.language)
    for word in statement.content:
        if word.keys[0] not in known and not opposites[word.folded].isdisjoint(check.closest_spelled):
            given = opposites[word.folded] - statement.spelled
            yield _as_term(word), [(p, _as_term(w, 1)) for p in check.closest for w in p.words if w.folded in given]
