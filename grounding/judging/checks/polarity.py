"""The rule for a claim that says the opposite of the fact that it is bound to."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from grounding.judging.checks.assertions import Assertion, claim_assertions, source_assertions
from grounding.judging.checks.binding import Binding, Hints, bind
from grounding.judging.checks.check import Check, Observation
from grounding.judging.checks.findings import against, finding
from grounding.judging.checks.matches import Match, by_answer, by_term, contested
from grounding.judging.checks.terms import as_term
from grounding.reading.claims.denial import directly_denied
from grounding.reading.claims.statement import Statement
from grounding.reading.evidence.facts import Fact, keys_of
from grounding.reading.evidence.passage import Passage, Value
from grounding.reading.text.sentences import Range
from grounding.reading.text.words import read_keys
from grounding.report import Cause, Finding, Kind, Status

_FIELDS, _SENTENCES = 40, 4  # that are read, closest first
_LIKELY, _SURE = 0.6, 0.75  # that the claim is bound to a fact: for a doubt, and for a failure
_LIKE_CLAUSE, _SAME_CLAUSE = 0.55, 0.68  # the share of their words that two clauses have in common: likewise
_LIKE_DEGREE = 0.45  # the share of the clause of a "must" that the source's "may" has
_FAR_WORD = 0.3  # the least that a word of a clause counts for


def check_polarity(check: Check) -> Iterator[Observation]:
    marked: set[object] = {fault.start for fault in check.faults}  # and each source's word, so none is given twice
    for claim in claim_assertions(check):
        ours, scope = claim.statement, check.scope
        passages = [p for p, _ in scope.closest(ours.content, _SENTENCES)] if claim.marked else check.closest
        if check.sources.cells and not check.sources.field_triggers.isdisjoint(ours.keys_said):
            fields = scope.cells.closest(ours.content, _FIELDS)
            passages = [*passages, *(p for p, _ in fields if p.cell and p.cell.value is not Value.TEXT)]
        sources, by_word = _assertions(passages), dict[int, list[Match]]()
        for match in (*by_answer(claim, sources), *by_term(ours, contested(claim, sources), sources, check.question)):
            by_word.setdefault(match.ours[1], []).append(match)
        for _, matches in sorted(by_word.items()):
            if seen := _judge(check, claim, matches):
                places = (seen.finding.start, seen.finding.source) if seen.finding else ()
                if marked.isdisjoint(places):
                    marked.update(places)
                    yield seen


def _assertions(passages: Iterable[Passage]) -> list[Assertion]:
    return list(dict.fromkeys(one for passage in passages for one in passage.remembered(source_assertions)))


def _judge(check: Check, claim: Assertion, matches: list[Match]) -> Observation | None:
    """What follows from the match that the claim is bound to, of those of one of its words."""
    opposing = next((match for match in matches if match.agrees is False), None)
    is_answer = bool(claim.answer) or any(match.source.answer for match in matches)
    if not (opposing or is_answer):
        return None

    def fact(of: Assertion, span: Range) -> Fact:  # the words of a question or a field say what it is about
        return of.fact((span[0], span[0]) if is_answer else span)

    ours, hints = fact(claim, (opposing or matches[0]).ours), Hints(keys_of(check.question), Counter())
    matches = [*matches, *(_rivals(check, claim.statement, opposing) if opposing else ())]
    unique = {(one.source, one.theirs): one for one in sorted(matches, key=lambda one: one.agrees is False)}.values()
    facts = {fact(one.source, one.theirs): one for one in unique if not _is_other_kind(claim, one.source)}
    has_whole = not is_answer and any(_share(ours, one) == 1 for one in facts)  # then half of a clause is no rival
    ranked, unbound = bind(ours, (one for one in facts if not has_whole or _share(ours, one) >= _LIKE_CLAUSE), hints)
    if not ranked or (match := facts[theirs := ranked[0][0]]).agrees is None:
        return None
    source, differing = match.source, [one for one in ranked if facts[one[0]].agrees is not match.agrees]
    sureness = Binding([ranked[0], *differing], -math.inf if is_answer else unbound).sureness([theirs])
    is_asked = claim.answer or source.answer
    if sureness < _LIKELY or match.agrees:
        return Observation(source.passage) if is_asked and sureness >= _LIKELY else None
    found = _contradiction(check, claim, match)
    failure = Observation(source.passage, found, settles=None if claim.marked else match.ours)
    if not is_asked:
        return _by_likeness(ours, theirs, sureness, match, failure)
    is_unnamed = theirs.thing.isdisjoint(ours.whole | hints.keys)
    if source.cell and is_unnamed and len({one.source.cell.record for one in matches if one.source.cell}) > 1:
        return None
    if source.answer is Value.NULL:
        unknown = replace(found, kind=Kind.WORD, cause=Cause.UNKNOWN, fails=Status.UNSUPPORTED, expected=None)
        return Observation(source.passage, unknown) if check.scope.prose.lacking(source.asked) else None
    return None if _is_everyday_use(check, claim, source) else failure._replace(settles=claim.marked or match.ours)


def _by_likeness(ours: Fact, theirs: Fact, sureness: float, match: Match, failure: Observation) -> Observation | None:
    """The failure where two clauses say the same but for their polarity, and a doubt where they nearly do."""
    likeness = _share(ours, theirs) if match.is_degree else (_share(ours, theirs) + _share(theirs, ours)) / 2
    if likeness >= _SAME_CLAUSE and sureness >= _SURE and not match.is_degree:
        return failure
    if likeness < (_LIKE_DEGREE if match.is_degree else _LIKE_CLAUSE) or not failure.finding:
        return None
    kind = Kind.MODALITY if match.is_degree else Kind.WORD
    return Observation(
        failure.passage, replace(failure.finding, kind=kind, cause=Cause.DIFFERENT, fails=None, doubts=True)
    )


def _share(one: Fact, other: Fact) -> float:
    """How much of a fact's clause another is about, or of what precedes it where its clause has no other word."""
    weights = {key: max(near, _FAR_WORD) for key, near in one.attribute.items()} or dict.fromkeys(one.thing, 1.0)
    return sum(weight for key, weight in weights.items() if key in other.about) / (sum(weights.values()) or 1)


def _rivals(check: Check, ours: Statement, opposing: Match) -> Iterator[Match]:
    """The matches in the passages that have the claim's own word, and the worded cells of a field."""
    (start, end), scope = opposing.ours, check.scope
    if (cell := opposing.source.cell) and opposing.source.answer:
        for other, _ in scope.cells.with_key(*cell.property_keys).closest(ours.content, _FIELDS):
            if other.cell and other.cell[1:4] == (cell.property, cell.path, Value.TEXT):
                yield Match(opposing.ours, Assertion(other, other), (0, 0), None)
    if words := [word for word in ours.words if start <= word.start < end]:
        for word in words:
            scope = scope.with_word(word)
        sources = _assertions(passage for passage, _ in scope.closest(ours.content, _SENTENCES))
        yield from by_term(ours, [as_term(words[-1])], sources, check.question)


def _is_other_kind(claim: Assertion, source: Assertion) -> bool:
    """Whether the two have one word in different compounds, as "on-site" and "off-site" do."""
    ours, theirs = claim.statement.remembered(_compounds), source.statement.remembered(_compounds)
    return any(ours[key].isdisjoint(theirs[key]) for key in ours.keys() & theirs.keys())


def _compounds(text: Statement) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for first, last in pairwise(text.words if "-" in text.text else ()):
        if text.text[first.end] == "-" and first.folded in text.language.grammar:
            found.setdefault(last.keys[0], set()).add(first.folded)
    return found


def _is_everyday_use(check: Check, claim: Assertion, field: Assertion) -> bool:
    """Whether a false field is named without its group ("casual" without "ambience"), by a word used elsewhere."""
    if not (field.cell and field.cell.path and field.answer is Value.FALSE):
        return False
    group, uses = read_keys(field.cell.path, field.statement.language)[-1:], check.scope.closest(field.asked, _FIELDS)
    return claim.statement.topic.isdisjoint(group) and any(field.asked[-1].keys[0] in one.sequence for one, _ in uses)


def _with_negation(text: Statement, span: Range) -> Range:
    negation = text.remembered(directly_denied).get(span[0])
    return (min(negation[0].start, span[0]), max(negation[0].end, span[1])) if negation else span


def _contradiction(check: Check, claim: Assertion, match: Match) -> Finding:
    source, passage = match.source, match.source.passage
    span, text = _with_negation(claim.statement, match.ours), check.claim.statement.text
    lead_in = len(claim.statement.text) - len(text)
    is_in_item = not claim.answer and claim.statement.text[1 - len(text) :] == text[1:] and span[0] >= lead_in >= 0
    span = (span[0] - lead_in, span[1] - lead_in) if is_in_item else claim.marked or span
    found = finding(Kind.NEGATION, check.claim, *span, Cause.OPPOSITE, Status.CONTRADICTED)
    if source.cell and source.answer:
        holds_its_name = not passage.positions or passage.positions[0] != passage.place.start
        said = check.sources.text_at(passage.place) if holds_its_name else f"{passage.label}: {passage.text}"
    elif source.marked:
        said = " ".join(f"{source.statement.text} {passage.text if source.answer else ''}".replace("*", "").split())
    else:
        theirs = (0, len(passage.text.rstrip("."))) if claim.answer else _with_negation(passage, match.theirs)
        return against(found, passage, *theirs)
    return replace(found, expected=said, source=passage.place)
