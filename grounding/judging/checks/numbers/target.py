"""A figure to be explained, and the choice among the sums that give it.

Some arithmetic on enough numbers reaches anything. So a working counts only if those that are as simple as it would
explain few of the other figures that the answer could have given in its place.
"""

import math
import re
from collections.abc import Sequence

from grounding.judging.checks.numbers.arithmetic import COUNTED, MOMENTS, PERCENT, POINTS, Value, in_one_year
from grounding.judging.checks.numbers.operands import FAR, NEAR, OWN, unit_size
from grounding.judging.checks.terms import read_terms
from grounding.reading.claims.statement import Statement
from grounding.reading.languages.patterns import Phrasing
from grounding.reading.quantities.quantity import COUNT, TIME, Bound, Quantity

# The most that may pass of the figures around the stated one: for a plain working, and for any other.
_BY_CHANCE = 0.1, 0.04
_WINDOW = 0.5  # how far around, as a share of it
_FEWEST_AROUND = 5  # on each side
_HEDGED = 0.05  # how far the result may lie from a figure with "about" or "over"
_OFF = 0.35  # how far a miscalculated figure may lie from the right one
_SMALL = 20  # a whole number below this is not taken to be rounded
_QUARTER_HOUR = 15
_SLACK = 1.000001  # for floating point
_TIMES = Phrasing(r" ?«measures.times_as_much»\b", re.IGNORECASE)
_TOTAL = Phrasing(r"\b«measures.totals»\b", re.IGNORECASE)
_REMAINDER = Phrasing(r"\b«measures.remainders»\b", re.IGNORECASE)
_DERIVED = Phrasing(r"\b(?:«measures.compares»|«measures.adjusts»)\b", re.IGNORECASE)
_COMPARISON = Phrasing(r"\b(?:(«measures.greater»)|«measures.smaller»)\b(?=[^,;]*\b«syntax.than»\b)", re.IGNORECASE)
_MARGIN = Phrasing(r"[*_]*(?: \w+)? (?:«measures.greater»|«measures.smaller»|«measures.margins») ?(?!\W*\d)", re.I)
_POINTS = Phrasing(r" «measures.points»\b", re.IGNORECASE)


class Target:
    def __init__(self, statement: Statement, quantity: Quantity, amount: float) -> None:
        self.quantity, self.text, self.amount = quantity, statement.text, abs(amount)
        self._rates, self._language = statement.rates(quantity), statement.language
        self._rises = False if amount < 0 else _direction(statement, quantity)
        wording, language = statement.wording_of(quantity), statement.language
        is_total, is_remainder = (bool(cue[language].search(wording)) for cue in (_TOTAL, _REMAINDER))
        self._unfitting = ("{} − {}",) * (is_total > is_remainder) + ("{} + {}",) * (is_remainder > is_total)
        self.is_announced = is_total or bool(_DERIVED[language].search(statement.text))
        self.is_announced |= bool(_MARGIN[language].match(self.text, quantity.end))
        self._may_be_a_change = self.is_announced > is_total or self._rises is not None or statement.may_negate
        self._is_moment = quantity.dimension in MOMENTS
        step = quantity.step * unit_size(quantity)
        digits = str(round(self.amount / step))
        zeros = max(0, min(len(digits) - len(digits.rstrip("0")), len(digits) - 2))
        # Between figures that are as round as this one.
        self._spacing = step * (_QUARTER_HOUR if quantity.unit is TIME else 1 if self._is_moment else 10**zeros)
        self.is_small = quantity.step == 1 and self.amount < _SMALL * step and quantity.family != PERCENT
        self._exactly = step / 100 if self.is_small or self._is_moment else step / 2
        hedged = quantity.bound is not Bound.EXACT and not self._is_moment
        self._tolerances = (self._exactly, max(step / 2, _HEDGED * self.amount))[: 1 + hedged]

    def has_its_unit(self, value: Value) -> bool:
        """Whether a result has the figure's unit, and is the kind of sum that the claim's words call for."""
        quantity = self.quantity
        is_change = value.dimension == PERCENT and value.rises is not None
        if value.formula in self._unfitting or (is_change and not self._may_be_a_change):
            return False
        if quantity.unit is COUNT and _TIMES[self._language].match(self.text, quantity.end):
            return value.dimension == quantity.dimension and value.formula == "{} / {}"
        if value.dimension == POINTS and quantity.unit is COUNT:
            return bool(_POINTS[self._language].match(self.text, quantity.end))
        fits = value.dimension == quantity.dimension or (value.dimension, quantity.dimension) == (POINTS, PERCENT)
        return fits and not (value.per and self._rates and value.per.isdisjoint(self._rates))

    def is_near(self, amount: float) -> bool:
        """Whether a result, when rounded, is the figure."""
        rounded = max(*self._tolerances, self.quantity.step * unit_size(self.quantity) / 2)
        return abs(abs(amount) - self.amount) <= rounded * _SLACK

    def is_around(self, value: Value) -> bool:
        """Whether a result is near enough to be the figure, or to count towards the chance of hitting it."""
        return self._is_moment or abs(value.amount - self.amount) <= self.amount + _FEWEST_AROUND * self._spacing

    def may_be(self, value: Value) -> bool:
        """Whether a result is the figure, in its unit or in one that was left unsaid."""
        is_bare = COUNTED in (value.dimension, self.quantity.dimension)
        if value.dimension == self.quantity.dimension or (value.dimension, self.quantity.dimension) == (
            POINTS,
            PERCENT,
        ):
            return self._gives(value, self._tolerances[-1])
        return is_bare and not self._is_moment and math.isclose(abs(value.written), abs(self.quantity.values[0]))

    def choose(self, results: Sequence[Value], most: int, needed: Sequence[int]) -> Value | None:
        """The cheapest working that uses one of each set of `needed` figures, unless it could well be chance."""
        results = [value for value in results if all(value.uses & one for one in needed)]
        for tolerance in self._tolerances:
            giving = [value for value in results if self._gives(value, tolerance)]
            best = min(giving, key=self._strangeness, default=None)
            if best and best.cost <= most:
                is_plain = best.cost <= 2 * NEAR or (
                    len(best.given) == 2 and min(one.cost for one in best.given) == OWN
                )
                if self._chance(results, best.cost, tolerance) <= _BY_CHANCE[not is_plain]:
                    return best
        return None

    def _strangeness(self, value: Value) -> tuple[float, ...]:
        """A sort key for workings: at equal cost, a change explains a change best, then the nearest figures."""
        is_share = value.rises is None and self._rises is not None and value.dimension == PERCENT
        return value.cost + 2 * is_share, len(value.given), "/" in value.formula, value.uses

    def _gives(self, value: Value, tolerance: float) -> bool:
        gap = self._gap(value)
        if abs(gap) > tolerance * _SLACK or self._is_turned(value) or gap * self.quantity.direction < 0:
            return False
        alike = (given for given in value.given if given.dimension == value.dimension)
        return all(abs(abs(given.amount) - self.amount) > tolerance for given in alike)

    def _gap(self, value: Value) -> float:
        if self.quantity.days:
            return in_one_year(value.amount, self.amount) - in_one_year(self.amount, value.amount)
        return value.amount - self.amount

    def _is_turned(self, value: Value) -> bool:
        return None not in (value.rises, self._rises) and value.rises != self._rises

    def _chance(self, results: Sequence[Value], cost: int, tolerance: float) -> float:
        """The share of the figures around this one, and as round, that workings up to that cost would give."""
        spacing = max(self._spacing, 2 * tolerance)
        around = max(_FEWEST_AROUND, 0 if self._is_moment else _WINDOW * self.amount / spacing)
        steps = {self._gap(value) / spacing for value in results if value.cost <= cost}
        given = {round(s) for s in steps if abs(s) <= around and abs(s - round(s)) * spacing <= tolerance * _SLACK}
        return len(given - {0}) / (2 * around)

    def turned(self, results: Sequence[Value]) -> str | None:
        """A plain working that gives the figure, but as a change the other way."""
        for value in results:
            if value.cost <= NEAR + FAR and self._is_turned(value) and abs(self._gap(value)) <= self._exactly:
                ways = "more and not less" if value.rises else "less and not more"
                return f"{self.shown(value, value.amount)}, which is {ways}"
        return None

    def likely_meant(self, results: Sequence[Value]) -> Value | None:
        """The one plain working of the claim's own figures that gives a result of this size."""
        near = [
            value
            for value in results
            if value.cost <= (OWN if value.rises is None else NEAR) and not self._is_turned(value)
            if len(value.given) == 2 and abs(value.amount - self.amount) <= _OFF * max(self.amount, value.amount)
        ]
        alone = len({round(value.amount / self._exactly) for value in near}) == 1
        return near[0] if alone and not self._is_moment and self.quantity.unit is not COUNT else None

    def shown(self, formula: object, amount: float) -> str:
        """The sum, with its result written as the answer writes the figure."""
        quantity, text = self.quantity, self.text.replace("*", "\0")
        in_digits = re.fullmatch(r"[\d.,]+", text[slice(*quantity.figure)])
        if self._is_moment or (not in_digits and abs(amount - self.amount) < self._exactly / 10):
            return f"{formula} = {text[quantity.start : quantity.end]}".replace("\0", "")
        result = amount / unit_size(quantity) / quantity.scale
        places = max(0, -int(f"{quantity.step / quantity.scale:e}".partition("e")[2]))
        places += abs(round(result, places) - result) > _SLACK - 1
        sign = "=" if abs(round(result, places) - result) < _SLACK - 1 else "≈"
        digits = f"{result:,.{places}f}"
        if self._language.decimal_comma:
            digits = digits.replace(",", "\u202f").replace(".", ",")
        written = text[quantity.start : quantity.figure[0]] + digits + text[quantity.figure[1] : quantity.end]
        return f"{formula} {sign} {written}".replace("\0", "")


def _direction(statement: Statement, quantity: Quantity) -> bool | None:
    """Whether the figure's clause says that something rose, or that it fell."""
    if comparison := _COMPARISON[statement.language].search(statement.wording_of(quantity)):
        return bool(comparison[1])
    clause, change = statement.clause(quantity.start), statement.language.contrasts.change
    terms = (term for term in statement.remembered(read_terms) if term.group == change)
    sides = {term.side for term in terms if statement.clause(term.start) == clause}
    return sides == {0} if len(sides) == 1 else None
