"""Working out the figures that no source states.

Some arithmetic on enough numbers reaches anything. So a working counts only if those that are as simple as it would
explain few of the other figures that the answer could have given in its place.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from grounding.checks.inquiry import Inquiry, Observation
from grounding.checks.numbers.arithmetic import DAY, MOMENTS, PERCENT, POINTS, Value, one_step, second_step
from grounding.checks.numbers.operands import NEAR, YEAR_LENGTH, Operands, amount_of
from grounding.checks.terms import read_terms
from grounding.quantities.quantity import COUNT, TIME, YEAR, Bound, Quantity
from grounding.report import Cause, Kind, Working

_BY_CHANCE = 0.1, 0.04  # the most that may pass of the figures around the stated one: for a plain working, and another
_WINDOW = 0.5  # how far around, as a share of it
_FEWEST_AROUND = 5  # on each side
_COSTLIEST, _ELSEWHERE = 6, 3  # of a working, and of one for a figure that the sources give for something else
_HEDGED = 0.05  # how far the result may lie from a figure with "about" or "over"
_OFF = 0.35  # how far a miscalculated figure may lie from the right one
_ROUNDING = 1.000001
_SMALL = 20  # a whole number below this is not taken to be rounded, and two steps would reach nearly any
_ROUNDS = 3  # a figure may follow from one that is worked out further down
_MOST_WORKED = 60  # figures of one answer


def work_out(inquiries: Sequence[Inquiry]) -> None:
    """Put a working in the place of each number finding that has one. The inquiries are one answer's, in order."""
    unbacked = [
        (place, i)
        for place, inquiry in enumerate(inquiries)
        for i, seen in enumerate(inquiry.observations)
        if seen.quantity and seen.finding and seen.finding.kind is Kind.NUMBER and seen.finding.fails
        if not (seen.finding.sure or inquiry.same_but_for_digits)
    ][:_MOST_WORKED]
    for _ in range(_ROUNDS):
        left = [(place, i) for place, i in unbacked if not _work(inquiries, place, i)]
        if len(left) == len(unbacked):
            return
        unbacked = left


def _work(inquiries: Sequence[Inquiry], place: int, i: int) -> bool:
    inquiry = inquiries[place]
    seen = inquiry.observations[i]
    assert seen.quantity is not None
    assert seen.finding is not None
    is_limit = seen.quantity.side or seen.quantity.bound not in (Bound.EXACT, Bound.ABOUT)
    if seen.quantity.loose or (is_limit and seen.passage) or (amount := amount_of(seen.quantity)) is None:
        return False
    operands, target = Operands(inquiries, place, seen.quantity), _Target(inquiry, seen.quantity, amount)
    # Where the source gives another figure for the same thing, only the asker's own figures can change it.
    needed = [operands.asked] if seen.finding.expected else operands.passed_over
    first = [*(value for value in operands.values if value.parts), *operands.totals(), *one_step(operands.values)]
    most = _ELSEWHERE if seen.finding.cause is Cause.ELSEWHERE else _COSTLIEST

    def fitting(values: Iterable[Value]) -> list[Value]:
        return [value for value in values if target.has_its_unit(value) and value.uses & ~operands.other_rows]

    results = fitting(first)
    best = target.choose(results, most, needed)
    if best is None and not target.is_small and all(needed):
        best = target.choose(results + fitting(second_step(first, operands.values, most)), most, needed)
    if best is None:
        closest = None if seen.finding.expected else target.closest(results)
        inquiry.observations[i] = seen._replace(
            finding=replace(seen.finding, working=closest and target.shown(closest))
        )
        return False
    working = Working(seen.finding.start, seen.finding.end, seen.finding.text, target.shown(best))
    inquiry.observations[i] = Observation(quantity=seen.quantity, working=working)
    used = (passage for bit, passage in enumerate(operands.passages) if passage and best.uses >> bit & 1)
    for passage in dict.fromkeys(used):
        if inquiry.scope.has_chunk(passage.place.chunk):
            inquiry.add(Observation(passage))
    inquiry.excuse(inquiry.library.language.measures.reckoning)
    return True


class _Target:
    """The figure to be explained."""

    def __init__(self, inquiry: Inquiry, quantity: Quantity, amount: float) -> None:
        statement = inquiry.assertion.statement
        self.quantity, self.text, self.amount = quantity, statement.text, abs(amount)
        self.rates = statement.rates(quantity)
        changes = [
            term.side == 0
            for term in statement.remembered(read_terms)
            if term.group == statement.language.contrasts.change
            and statement.clause(term.start) == statement.clause(quantity.start)
        ]
        self.rises = False if amount < 0 else changes[0] if len(set(changes)) == 1 else None
        unit = (
            DAY
            if quantity.days
            else 60
            if quantity.unit is TIME
            else YEAR_LENGTH
            if quantity.unit is YEAR
            else quantity.unit.factor
        )
        self.unit, step = unit, quantity.step * unit
        digits = str(round(self.amount / step))
        zeros = max(0, min(len(digits) - len(digits.rstrip("0")), len(digits) - 2))
        self.spacing = step * 10**zeros  # between figures that are as round as this one
        if quantity.dimension in MOMENTS:
            self.spacing = 15 * step if quantity.unit is TIME else step
        self.is_small = whole = quantity.step == 1 and self.amount < _SMALL * step and quantity.family != PERCENT
        self.tolerance = step / 100 if whole or quantity.dimension in MOMENTS else step / 2
        hedged = quantity.bound is not Bound.EXACT and quantity.dimension not in MOMENTS
        self.tolerances = (self.tolerance, *([max(step / 2, _HEDGED * self.amount)] if hedged else []))

    def has_its_unit(self, value: Value) -> bool:
        dimension = self.quantity.dimension
        if value.dimension == POINTS and self.quantity.unit is COUNT:
            return self.quantity.counts == "point"
        fits = value.dimension == dimension or (value.dimension == POINTS and dimension == PERCENT)
        return fits and not (value.per and self.rates and value.per.isdisjoint(self.rates))

    def _gives(self, value: Value, tolerance: float) -> bool:
        gap, bound = value.amount - self.amount, self.quantity.bound
        if abs(gap) > tolerance * _ROUNDING or None is not value.rises is not self.rises is not None:
            return False
        if (bound in (Bound.MORE, Bound.AT_LEAST) and gap < 0) or (bound in (Bound.LESS, Bound.AT_MOST) and gap > 0):
            return False
        return not any(
            abs(given.amount - self.amount) <= tolerance for given in value.given if given.dimension == value.dimension
        )

    def choose(self, results: Sequence[Value], most: int, needed: Sequence[int]) -> Value | None:
        """The cheapest working that uses one of each set of `needed` figures, unless it could well be chance."""
        for tolerance in self.tolerances:
            giving = (
                value for value in results if self._gives(value, tolerance) and all(value.uses & one for one in needed)
            )
            best = min(giving, key=lambda value: (value.cost, len(value.given), "−" not in value.formula), default=None)
            if (
                best
                and best.cost <= most
                and self._chance(results, best.cost, tolerance) <= _BY_CHANCE[best.cost > 2 * NEAR]
            ):
                return best
        return None

    def _chance(self, results: Sequence[Value], cost: int, tolerance: float) -> float:
        """The share of the figures around this one, and as round, that workings up to that cost would give."""
        spacing = max(self.spacing, 2 * tolerance)
        around = max(_FEWEST_AROUND, 0 if self.quantity.dimension in MOMENTS else _WINDOW * self.amount / spacing)
        steps = {(value.amount - self.amount) / spacing for value in results if value.cost <= cost}
        given = {round(s) for s in steps if abs(s) <= around and abs(s - round(s)) * spacing <= tolerance * _ROUNDING}
        return len(given - {0}) / (2 * around)

    def closest(self, results: Sequence[Value]) -> Value | None:
        """The one plain working that gives a figure of this size, which is likely what the answer meant."""
        near = [
            v for v in results if v.cost <= NEAR and abs(v.amount - self.amount) <= _OFF * max(self.amount, v.amount)
        ]
        near = [v for v in near if None in (v.rises, self.rises) or v.rises is self.rises]
        near = [v for v in near if len(v.given) <= 2 or v.formula.count("+") > 1]
        near = [v for v in near if not any(given.formula.isalpha() for given in v.given)]  # "two" is seldom a factor
        cheapest = [value for value in near if value.cost == min(other.cost for other in near)]
        alone = len({round(value.amount / self.tolerance) for value in cheapest}) == 1
        return cheapest[0] if alone and self.quantity.dimension not in MOMENTS else None

    def shown(self, value: Value) -> str:
        """The sum, with its result written as the answer writes the figure."""
        quantity, text = self.quantity, self.text
        if quantity.dimension in MOMENTS or not re.fullmatch(r"[\d.,]+", text[slice(*quantity.figure)]):
            exact = abs(value.amount - self.amount) < self.tolerance / 10 or quantity.dimension in MOMENTS
            if exact:
                return f"{value} = {text[quantity.start : quantity.end]}".replace("*", "")
        result = value.amount / self.unit / quantity.scale
        places = max(0, -int(f"{quantity.step / quantity.scale:e}".partition("e")[2]))
        places += abs(round(result, places) - result) > 1e-9
        sign = "=" if abs(round(result, places) - result) < 1e-9 else "≈"
        written = (
            f"{text[quantity.start : quantity.figure[0]]}{result:,.{places}f}{text[quantity.figure[1] : quantity.end]}"
        )
        return f"{value} {sign} {written}".replace("*", "")
