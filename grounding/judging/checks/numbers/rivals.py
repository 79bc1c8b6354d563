"""How the facts that have a claim's figure stand against the one that has another value."""

from grounding.judging.checks.binding import Binding
from grounding.judging.checks.check import Check
from grounding.judging.checks.numbers.agreement import gives, is_limit
from grounding.judging.checks.numbers.corrections import is_listed
from grounding.reading.claims.claim import ClaimText
from grounding.reading.evidence.facts import Fact, claim_fact
from grounding.reading.quantities.quantity import Bound, backs

_ROUNDED = 1.5  # what a fact loses, in log-odds, if it has the figure only when rounded
_MOST_FIGURES = 12


def with_value_of(fact: Fact, binding: Binding) -> list[Fact]:
    return [other for other, _ in binding.ranked if other is fact or backs(other.figure, fact.figure, loosely=False)]


def lead_of(ours: Fact, matches: list[Fact], rival: Fact, binding: Binding) -> float:
    """By how much, in log-odds, another value fits better than the facts that have the claim's."""
    if any(is_listed(one) or (one.figure.family == ours.figure.family != rival.figure.family) for one in matches):
        return 0  # no word tells a list's figures apart, and a bare number says less than one with the claim's unit
    elsewhere = (one for one in matches if one.passage.place.chunk != rival.passage.place.chunk)
    if ours.own and any(ours.own <= one.own and ours.conditions <= one.conditions for one in elsewhere):
        return 0  # the sources disagree, and one of them backs it
    is_rounded = not any(gives(fact, ours, loosely=False) for fact in matches)
    return binding.score([rival]) - binding.score(matches) + _ROUNDED * is_rounded


def swapped_with(ours: Fact, matches: list[Fact], binding: Binding, claim: ClaimText) -> Fact | None:
    """The fact with the value of another of the claim's figures, where the words of each point to the other's value."""
    if ours.figure.loose:
        return None
    for figure in claim.statement.quantities[:_MOST_FIGURES]:
        if figure.loose or figure.family != ours.figure.family or tuple(figure.keys) == ours.value_keys:
            continue
        if theirs := [fact for fact, _ in binding.ranked if backs(fact.figure, figure, loosely=False)]:
            other = claim_fact(claim, (figure.lead, figure.end), figure)
            meant = _pointed_to(ours.telling - other.telling, theirs, matches)
            if meant and _pointed_to(other.telling - ours.telling, matches, theirs):
                return meant
    return None


def _pointed_to(keys: frozenset[str], facts: list[Fact], others: list[Fact]) -> Fact | None:
    """The first of the facts that has all of these keys that any of the others has, and more."""
    return next((fact for fact in facts if all(keys & one.telling < keys & fact.telling for one in others)), None)


def is_about(theirs: Fact, ours: Fact) -> bool:
    """Whether it is a cell, or has at least half of the words in the claim's clause."""
    shared = sum(key in theirs.whole or ours.root_of[key] in theirs.roots for key in ours.attribute)
    return theirs.is_cell or 2 * shared >= len(ours.attribute)


def is_backed(ours: Fact, matches: list[Fact], check: Check) -> bool:
    """Whether the claim may well speak of a fact with its value."""
    year = next((day[0] for day in ours.figure.days), None)
    counts_another = all(ours.noun and fact.noun and fact.noun != ours.noun for fact in matches)
    return not (year and not check.scope.with_value(f"#{year}")) and not (
        counts_another and is_stray(ours, matches, check)
    )


def is_stray(ours: Fact, matches: list[Fact], check: Check) -> bool:
    """Whether a passage has all the claim's words but not its figure, and those with the figure have none of them."""
    is_told = len(ours.own) > 1 and any(ours.own <= one.keys and one.text[-1] == "." for one in check.closest[:1])
    return is_told and all(
        ours.own.isdisjoint(one.said) and len(one.own) > 1 and one.statement.text[-1] == "." for one in matches
    )


def says_the_same(theirs: Fact, ours: Fact) -> bool:
    """Whether the source has the claim's clause, but for the figure."""
    is_alike = theirs.noun == ours.noun and theirs.figure.family == ours.figure.family
    is_alike &= theirs.figure.direction == ours.figure.direction
    is_alike &= theirs.value_keys not in ours.other_values
    return is_alike and len(ours.attribute) > 1 and theirs.own.issuperset(ours.attribute)


def is_one_end(theirs: Fact, ours: Fact) -> bool:
    """Whether the claim gives an end of the source's range as the whole of it."""
    a, b = ours.figure, theirs.figure
    is_plain = a.bound is Bound.EXACT and not (a.side or a.is_period or is_limit(ours))
    is_all_said = ours.own <= theirs.whole and theirs.attribute.keys() <= ours.own
    return is_plain and is_all_said and theirs.statement.other_end(b) is not None and not ours.other_values
