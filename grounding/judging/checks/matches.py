"""Where a claim and a source speak of the same property, and whether they agree on it."""

import re
from collections.abc import Iterator
from itertools import pairwise, product
from typing import NamedTuple

from grounding.judging.checks.assertions import Assertion
from grounding.judging.checks.terms import Contrast, Term, as_term, counterparts, prefixed_opposites, read_terms
from grounding.reading.claims.denial import (
    conditions,
    denied_keys,
    follows_a_denial,
    is_denied,
    polarity,
    stance,
    turns_a_limit,
)
from grounding.reading.claims.statement import Statement
from grounding.reading.evidence.passage import Value
from grounding.reading.languages.patterns import Phrasing
from grounding.reading.text.sentences import Range
from grounding.reading.text.words import Word, content_keys, stems

_SAYS_UNKNOWN = re.compile(r"(?i)\b(?:unknown|unclear|(?:un)?specified|information|mention(?:ed)?|listed|whether)\b")
_THAN = Phrasing(r" «syntax.than»\b")
_RESTRICTED = Phrasing(r"\b«syntax.restrictions»\b", re.IGNORECASE)
_NAME_SPREAD, _RATE_REACH = 40, 30  # characters


class Match(NamedTuple):
    """A range of a claim and one of a source. That of a question or a field is empty."""

    ours: Range
    source: Assertion
    theirs: Range
    agrees: bool | None  # None where that is unclear
    is_degree: bool = False  # "must" for "may"


def contested(claim: Assertion, sources: list[Assertion]) -> list[Term]:
    """The claim's words that it or a source denies, or of which a source may have a contrary."""
    ours, texts = claim.statement, [one.statement for one in sources if not one.answer]
    if claim.answer or not texts:
        return []
    denied, opposites = set().union(*map(denied_keys, (ours, *texts))), prefixed_opposites(ours.language)
    spelled = frozenset().union(*(text.spelled for text in texts))
    words = (w for w in ours.words if w.keys[0] in denied or not spelled.isdisjoint(opposites[w.folded]))
    terms = (one for one in ours.remembered(read_terms) if denied or one.contrast is not Contrast.SYNONYM)
    return [*map(as_term, words), *terms]


def by_term(ours: Statement, terms: list[Term], sources: list[Assertion], question: Statement) -> Iterator[Match]:
    """The matches of the claim's terms with the same word, a synonym or a contrary."""
    for term, source in product(terms, sources):
        others = [] if source.answer else counterparts(term, ours, source.statement)
        for other in others:
            agrees = _agree(ours, term, source.statement, other)
            if agrees is False and term.side != other.side and _is_one_of_several(ours, term, others, question):
                agrees = None
            yield Match(
                term[:2], source, other[:2], agrees, term.contrast is Contrast.DEGREE and term.side != other.side
            )


def _agree(ours: Statement, term: Term, theirs: Statement, other: Term) -> bool | None:
    """Whether two terms say the same, as "not allowed" and "forbidden" do."""
    is_degree = term.contrast is Contrast.DEGREE
    affirmed, later = stance(ours, term.start, term.end, is_degree=is_degree)
    given, their_later = stance(theirs, other.start, other.end, is_degree=is_degree)
    if affirmed is None or given is None or (affirmed and later - their_later) or (given and their_later - later):
        return None
    if term.side == other.side:
        if affirmed == given or is_degree:
            return affirmed == given
        plain, denying = (ours, theirs) if affirmed else (theirs, ours)
        limits = conditions(theirs, other.start)
        is_qualified = (
            (conditions(ours, term.start) != limits and (given or limits))
            or not ours.language.negations.isdisjoint(later ^ their_later)  # "no entry without a pass"
            or (denied_keys(plain) - denied_keys(denying)) & denying.topic  # "in town, but not in the suburbs"
        )
        return None if is_qualified or turns_a_limit(ours, theirs) else False
    if not (affirmed and given):
        return True
    if is_degree:  # only a stronger word says too much, and "only the owner can" is a must
        return not term.side or bool(_RESTRICTED[theirs.language].search(theirs.text, 0, other.start))
    (before, after), (their_before, their_after) = _sides(ours, term), _sides(theirs, other)
    if set(before[-1:]) & set(their_after) and set(after) & set(their_before[-1:]):
        return True  # "A before B" is "B after A"
    is_relation = term.contrast is Contrast.RELATION or _THAN[ours.language].match(ours.text, term.end)
    return None if is_relation and not (after and after[:1] == their_after[:1]) else False


def _sides(text: Statement, term: Term) -> tuple[list[str], list[str]]:
    """The keys of the words of a term's clause: those before it, and those after."""
    words = [word for word in text.clause_words(term.start) if word.content]
    return [w.keys[0] for w in words if w.start < term.start], [w.keys[0] for w in words if w.start >= term.end]


def _is_one_of_several(ours: Statement, term: Term, others: list[Term], question: Statement) -> bool:
    """Whether a term leaves room for its contrary: "indoor and outdoor", one of several days, the asker's, a rate."""
    if term.contrast is not Contrast.ALTERNATIVE:
        own = counterparts(term, ours, ours)
        return sum(one.side != term.side for one in own) >= len(others)
    return (
        len({one.side for one in others}) > 1
        or any(one.side == term.side for one in counterparts(term, ours, question))
        or any(ours.rates(q) and 0 <= term.start - q.end < _RATE_REACH for q in ours.quantities)
    )


def by_answer(claim: Assertion, sources: list[Assertion]) -> Iterator[Match]:
    """The matches in which one side is a question or a field, of which the other has all the words."""
    ours = claim.statement
    for source in sources:
        if claim.answer and source.answer:
            keys = source.statement.keys_said | source.passage.keys
            if content_keys(claim.asked) <= keys and content_keys(source.asked) <= ours.keys_said:
                yield Match((0, 0), source, (0, 0), claim.answer is source.answer)
        elif claim.answer and (found := _answered(claim, source.statement)):
            yield Match((0, 0), source, *found)
        elif source.unless and not (ours.may_negate and ours.keys_said.isdisjoint(source.unless)):
            continue
        elif source.answer and (found := _answered(source, ours)):
            is_unsure = _SAYS_UNKNOWN.search(ours.text) and (source.answer is Value.NULL or ours.may_negate)
            yield Match(found[0], source, (0, 0), True if is_unsure else found[1])


def _answered(question: Assertion, text: Statement) -> tuple[Range, bool | None] | None:
    """Where a text speaks of a question or a field, and whether it gives the same answer."""
    asked, cell = question.statement, question.cell
    terms = [] if cell else [one for one in asked.remembered(read_terms) if one.contrast is Contrast.OPPOSITE]
    turned = next(((term, other) for term in terms for other in counterparts(term, asked, text)), None)
    keys = frozenset(word.keys[0] for word in question.asked if not (turned and word.start == turned[0].start))
    words = _field_words(question, keys, text) if cell else [w for w in text.words if not keys.isdisjoint(w.keys)]
    if asked.may_negate or not words or not (cell or keys <= text.keys_said):
        return None
    span = words[0].start, words[-1].end
    if question.answer is Value.NULL:
        return span, False
    if cell:
        row = [word for word in text.clause_words(span[0]) if word.content and word.keys[0] in cell.record.naming]
        says = _says_of_field(text, [*words, *row])
    elif conditions(text, span[0]) or text.clause(span[0]) != text.clause(words[-1].start):
        says = None
    elif turned:
        says = polarity(text, *turned[1][:2])
        says = None if says is None else says == (turned[0].side == turned[1].side)
    elif any(is_denied(text, *word[:2]) for word in words):
        says = False
    else:
        stances = (stance(text, *word[:2]) for word in words)
        says = all(one.affirms and one.later <= asked.spelled for one in stances) or None
    return span, None if says is None else says == (question.answer is Value.TRUE)


def _field_words(field: Assertion, keys: frozenset[str], text: Statement) -> list[Word]:
    """A text's words for a field, which stand close together or are written as one."""
    joined = stems(["".join(word.folded for word in field.asked)], text.language)[0]
    naming = field.cell.record.naming if field.cell else frozenset()
    words = [w for w in text.words if (joined in w.keys or not keys.isdisjoint(w.keys)) and w.keys[0] not in naming]
    for last in words:
        if joined in last.keys:
            return [word for word in words if joined in word.keys and abs(word.start - last.start) < len(joined)]
        near = [w for w in text.clause_words(last.start) if w in words and 0 <= last.start - w.start < _NAME_SPREAD]
        if keys <= {key for word in near for key in word.keys}:
            return near
    return []


def _says_of_field(text: Statement, words: list[Word]) -> bool | None:
    """Whether a text affirms a field, given its words for the field and then those for the record."""
    first, implied = words[0], text.language.implied_negations
    is_aside = text.text.count("(", 0, first.start) > text.text.count(")", 0, first.start)
    if text.may_negate and (is_aside or sum(word.keys[0] == first.keys[0] for word in text.words) > 1):
        return None
    if any(is_denied(text, *word[:2]) for word in words):
        return False
    ahead = pairwise(word for word in text.clause_words(first.start) if word.start < first.start)
    is_implied = any(one.folded in implied and not two.content for one, two in ahead)  # "yet to", but "free wifi"
    return None if is_implied or follows_a_denial(text, first.start) or stance(text, *first[:2]).later else True
