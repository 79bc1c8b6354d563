"""Whether the fact that each of a claim's figures speaks of has that figure's value."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from grounding.judging.checks.binding import CERTAIN, OFFERED, OUTRANKS, Binding
from grounding.judging.checks.check import Check, Observation
from grounding.judging.checks.findings import against, doubt, finding
from grounding.judging.checks.numbers.agreement import gives, has_other_rate
from grounding.judging.checks.numbers.candidates import bind_figure, hints_for
from grounding.judging.checks.numbers.conventions import is_said_otherwise, is_the_askers, is_the_writers
from grounding.judging.checks.numbers.corrections import (
    differs_in_value_alone,
    is_comparable,
    names_another,
    uncorrected,
)
from grounding.judging.checks.numbers.rivals import (
    is_about,
    is_backed,
    is_one_end,
    is_stray,
    lead_of,
    says_the_same,
    swapped_with,
    with_value_of,
)
from grounding.judging.checks.numbers.tallies import tally
from grounding.reading.claims.statement import Statement
from grounding.reading.evidence.facts import Fact, claim_fact
from grounding.reading.quantities.quantity import COUNT, Bound, Quantity, backs
from grounding.report import Cause, Finding, Kind, Status, Working

_OUTWEIGHS = 0.7  # how sure another value must be to fail a figure that the sources do have
_LIKELY, _RIVALS = 0.5, 1.0  # the sureness and the lead that put such a figure in doubt


def check_numbers(check: Check) -> list[Observation]:
    statement = check.claim.statement
    settled = [seen.settles for seen in check.observations if seen.settles] if statement.quantities else []
    settled += _rate_spans(statement)
    found = [
        _check_figure(check, figure)
        for figure in statement.quantities
        if not any(start <= figure.start < end for start, end in settled)
        if not (figure.loose and figure.unit is COUNT and not figure.counts)  # "one of"
    ]
    return _together(found, check) if any(seen.finding for seen in found) else found


def _rate_spans(statement: Statement) -> list[tuple[int, int]]:
    """Where a period such as "a year" is the rate of the figure before it, and is checked with that."""
    figures = pairwise(statement.quantities)
    return [(q.start, q.end) for one, q in figures if q.loose and q.start < statement.rate_end(one)]


def check_declined_numbers(check: Check) -> list[Observation]:
    """The figures of a refusal for which a source gives another value. The question's, and dates, say what it lacks."""
    asked = check.question.quantities
    return [
        seen
        for seen in check_numbers(check)
        if seen.finding and seen.finding.expected and seen.quantity and not seen.quantity.is_period
        if not any(backs(other, seen.quantity, loosely=False) for other in asked)
    ]


class _Placed(NamedTuple):
    """A claim's figure among the sources' facts."""

    ours: Fact
    binding: Binding
    matches: list[Fact]  # those that have its value
    rival: Fact | None  # the likeliest that has another
    sureness: float  # that it speaks of the rival's value


def _check_figure(check: Check, figure: Quantity) -> Observation:
    ours = claim_fact(check.claim, (figure.lead, figure.end), figure)
    binding = bind_figure(check, ours)
    matches = [fact for fact, _ in binding.ranked if gives(fact, ours)]
    seen = Observation(quantity=figure, binding=binding)
    if matches and (meant := swapped_with(ours, matches, binding, check.claim)):
        return _unbacked(check, _Placed(ours, binding, matches, meant, OFFERED), seen)
    rival = next((fact for fact, _ in binding.ranked if fact not in matches), None)
    placed = _Placed(ours, binding, matches, rival, binding.sureness(with_value_of(rival, binding)) if rival else 0)
    if matches and all(is_one_end(fact, ours) for fact in matches):
        return seen._replace(passage=matches[0].passage, finding=_part_of_a_range(check, ours, matches[0]))
    return _backed(check, placed, seen) or _excused(check, placed, seen) or _unbacked(check, placed, seen)


def _backed(check: Check, placed: _Placed, seen: Observation) -> Observation | None:
    """The figure as backed, with a doubt if it may be another thing's. None where no fact with its value is meant."""
    (ours, binding, matches, rival, sureness), figure = placed, placed.ours.figure
    if not (matches and is_backed(ours, matches, check)):
        return None
    lead = lead_of(ours, matches, rival, binding) if rival else 0
    is_likelier = (lead > OUTRANKS and sureness >= _OUTWEIGHS) or (lead > 2 * OUTRANKS and sureness >= _LIKELY)
    if rival and is_likelier and is_about(rival, ours):
        return None
    if figure.loose and not figure.days:
        return seen
    settles = (figure.start, figure.end) if figure.loose else None  # "January" is also a word
    seen = seen._replace(passage=matches[0].passage, settles=settles, fact=matches[0])
    found = doubt(Kind.NUMBER, check.claim, figure.start, figure.end, Cause.ELSEWHERE)
    if is_stray(ours, matches, check):
        return seen._replace(finding=found)
    if rival and lead > _RIVALS and sureness >= _LIKELY and is_comparable(rival, ours):
        return seen._replace(finding=against(found, rival.passage, rival.figure.start, rival.end))
    return seen


def _excused(check: Check, placed: _Placed, seen: Observation) -> Observation | None:
    """The figure as one that no source needs to state, unless a source has the same clause with another."""
    ours, figure, rival = placed.ours, placed.ours.figure, placed.rival if placed.sureness >= OFFERED else None
    if rival and says_the_same(rival, ours):
        return None
    if not placed.matches and is_said_otherwise(check, figure):
        return seen
    if not figure.loose and (listed := tally(check, figure)):
        found = finding(Kind.NUMBER, check.claim, figure.start, figure.end)
        return seen._replace(passage=listed[1], working=Working(found.start, found.end, found.text, listed[0]))
    return seen if is_the_writers(ours, check) or is_the_askers(check, ours, rival) else None


def _unbacked(check: Check, placed: _Placed, seen: Observation) -> Observation:
    """The figure as wrong, with the source's value where one can be offered."""
    (ours, binding, matches, rival, sureness), figure = placed, placed.ours.figure
    twin = None if matches else next((one for one, _ in binding.ranked if one.figure.values == figure.values), None)
    if twin and (other := _other_measure(check, ours, twin)):
        return seen._replace(passage=twin.passage, finding=other, fact=twin)
    start = figure.lead if twin and figure.direction and twin.figure.bound is Bound.EXACT else figure.start
    cause = Cause.ELSEWHERE if matches else Cause.ABSENT
    found = finding(Kind.NUMBER, check.claim, start, figure.end, cause, Status.WRONG_NUMBER)
    if rival is None or sureness < OFFERED:
        return seen._replace(finding=found)
    if is_comparable(rival, ours) and not names_another(rival, ours.whole | hints_for(check).said):
        sure = sureness >= CERTAIN and differs_in_value_alone(rival, ours, check.question)
        sure &= not any(ours.own <= fact.about for fact in matches)
        found = against(found, rival.passage, rival.figure.start, rival.end)
        found = replace(found, cause=Cause.ELSEWHERE if matches else Cause.DIFFERENT, sure=sure)
    return seen._replace(passage=rival.passage, finding=found, fact=rival)


def _part_of_a_range(check: Check, ours: Fact, theirs: Fact) -> Finding:
    ends = theirs.figure, theirs.statement.other_end(theirs.figure) or theirs.figure
    found = finding(Kind.NUMBER, check.claim, ours.figure.start, ours.end, Cause.DIFFERENT, Status.WRONG_NUMBER)
    return against(found, theirs.passage, min(end.start for end in ends), max(end.end for end in ends))


def _other_measure(check: Check, ours: Fact, theirs: Fact) -> Finding | None:
    """The fault where a fact has the claim's very digits, but for another period, unit or bound."""
    a, b = ours.figure, theirs.figure
    if not ours.own.intersection(theirs.said | theirs.context) and ours.own:
        return None
    if has_other_rate(theirs, ours):
        spans = [(one.figure.start, one.statement.rate_end(one.figure)) for one in (ours, theirs)]
        if not (ours.rates and theirs.rates):
            return None
    elif a.bound is not b.bound and a.family == b.family:
        spans = [(a.lead, a.end), (b.lead, b.end)]
    elif COUNT not in (a.unit, b.unit) and a.values and a.family != "date" and a.side == b.side == 0:
        spans = [(a.start, a.end), (b.start, b.end)]
    else:
        return None
    found = finding(Kind.NUMBER, check.claim, *spans[0], Cause.DIFFERENT, Status.WRONG_NUMBER)
    return against(found, theirs.passage, *spans[1])


def _together(found: list[Observation], check: Check) -> list[Observation]:
    """The figures of one claim, where one fault explains another, and with a range corrected whole or not at all."""
    statement, faulty = check.claim.statement, [seen for seen in found if seen.finding and seen.quantity]
    # "$48 million in 2023", where 48 belongs to 2022, is one fault: the amount.
    chief = max(faulty, key=lambda seen: _is_a_value(seen, check))
    by_figure, kept = {id(seen.quantity): seen for seen in found}, []
    for seen in found:
        fault, figure, theirs = seen.finding, seen.quantity, seen.fact
        if fault and figure and fault.cause is Cause.ELSEWHERE and _is_a_value(seen, check) < _is_a_value(chief, check):
            seen = Observation(quantity=figure)
        elif fault and figure and theirs and fault.expected and figure.side:
            our_end, their_end = statement.other_end(figure), theirs.statement.other_end(theirs.figure)
            other = by_figure.get(id(our_end))
            is_whole = other and other.fact and other.fact.figure is their_end
            if not (is_whole or (our_end and their_end and backs(their_end, our_end, loosely=False))):
                seen = seen._replace(finding=uncorrected(fault))
        kept.append(seen)
    return kept


def _is_a_value(seen: Observation, check: Check) -> tuple[bool, ...]:
    """How much a figure looks like what its claim states, rather than what it states that of."""
    figure, text = seen.quantity, check.claim.statement.text
    assert figure is not None
    is_in_a_name = figure.unit is COUNT and not figure.counts and text[: figure.start].rstrip()[-1:].isalpha()
    is_a_row = any(start <= figure.start < end for (start, end), _ in check.claim.columns[:1])
    return not (is_a_row or figure.is_period), not (figure.side or figure.direction or is_in_a_name)
