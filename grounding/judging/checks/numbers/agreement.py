"""Whether a source's figure has the value of a claim's, whatever it is a figure for."""

import re
from dataclasses import replace

from grounding.reading.claims.denial import follows_a_denial
from grounding.reading.evidence.facts import Fact
from grounding.reading.evidence.passage import Passage
from grounding.reading.languages.patterns import Phrasing
from grounding.reading.quantities.quantity import COUNT, TIME, Bound, Quantity, backs
from grounding.reading.quantities.rates import rates_differ

_LIMIT = Phrasing(r"\b«measures.limits»\b", re.IGNORECASE)
_DOWNWARD = Phrasing(r"\b«measures.downward»", re.IGNORECASE)


def gives(theirs: Fact, ours: Fact, *, loosely: bool = True) -> bool:
    """Whether it is the same figure, for the same period. Without `loosely`, rounding and wide bounds do not count."""
    given, stated = theirs.figure, ours.figure
    if stated.direction and given.family == stated.family and _is_the_limit(theirs, ours):
        stated = replace(stated, bound=Bound.EXACT)
    if given.values and stated.values and stated.values[0] < 0 < given.values[0] and is_downward(theirs):
        stated = replace(stated, values=tuple(map(abs, stated.values)))
    elif (
        given.values and stated.values and given.values[0] < 0 < stated.values[0]
    ):  # a fall or a payment needs no minus
        if is_downward(ours) or (isinstance(theirs.statement, Passage) and theirs.statement.is_outflow):
            given = replace(given, values=tuple(map(abs, given.values)))
    if given.family != stated.family and not (given.days or given.unit is TIME):
        if not theirs.is_cell:
            loosely &= given.unit is not COUNT  # "runway 27" is not about 30 feet
        elif (given.start, given.end) == given.figure:
            given = replace(given, unit=COUNT)  # a key such as salary_per_year names a unit that is not its own
    return backs(given, stated, loosely=loosely) and not has_other_rate(theirs, ours)


def has_other_rate(theirs: Fact, ours: Fact) -> bool:
    """Whether they are per different units. Where none follows a figure, its clause may have one: "the monthly fee"."""
    if ours.figure.is_period or ours.figure.unit is TIME:
        return False
    return rates_differ(ours.rates or ours.nearby_rates, theirs.rates or theirs.nearby_rates)


def significant_digits(figure: Quantity) -> int:
    """With more of them, a source is less likely to have the figure by chance. A date counts as three."""
    return (
        max(1, len(f"{figure.values[0]:.6e}".partition("e")[0].strip("-0").rstrip(".").replace(".", "")))
        if figure.values
        else 3
    )


def is_limit(fact: Fact) -> bool:
    return bool(fact.figure.direction or _LIMIT[fact.statement.language].search(fact.wording))


def is_downward(fact: Fact) -> bool:
    """Whether a word beside it, such as "loss", stands for a minus."""
    return bool(_DOWNWARD[fact.statement.language].search(fact.wording))


def _is_the_limit(theirs: Fact, ours: Fact) -> bool:
    """Whether the source sets the claim's bound in other words, or a denial turns one round."""
    if follows_a_denial(ours.statement, ours.start) != follows_a_denial(theirs.statement, theirs.start):
        return True
    both_deny = theirs.statement.may_negate and ours.statement.may_negate
    return theirs.figure.bound is Bound.EXACT and (both_deny or is_limit(theirs))
