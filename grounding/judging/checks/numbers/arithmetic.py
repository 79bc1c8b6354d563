"""The results of one or two steps of arithmetic on a few figures, where their units allow it."""

import calendar
import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from grounding.reading.quantities.units import SYMBOLS, Unit

PERCENT, POINTS, COUNTED, DURATION = "percent", "points", "count", "duration"
MOMENTS = ("date", "time", "year")  # their amounts are in seconds, as a duration's are
DAY, _MONTH = SYMBOLS["day"].factor, SYMBOLS["month"].factor
UNDATED = 401  # the year of a date that has none
_STRAINED = 1  # the cost of a step that the units allow but do not ask for


class Value(NamedTuple):
    """A figure that was given, or a step from such figures. `amount` is in its dimension's base unit."""

    amount: float
    dimension: str
    written: float  # in the unit that it was written in
    formula: str  # a format for its `parts`
    cost: int = 0  # how far afield its figures and steps are
    parts: tuple["Value", ...] = ()
    uses: int = 0  # a bit for each given figure in it
    per: frozenset[Unit] = frozenset()  # what it is a rate of
    when: tuple[float, ...] = ()  # puts like figures in order of time
    rises: bool | None = None  # for a change, whether it is upward
    noun: str = ""  # what a count counts
    named_at: frozenset[int] = frozenset()  # where the claim has the words of its passage

    @property
    def given(self) -> list["Value"]:
        """The figures that it starts from."""
        return [one for part in self.parts for one in part.given] if self.parts else [self]

    def __str__(self) -> str:
        if not self.parts:
            return self.formula
        return self.formula.format(*(f"({part})" if part.parts else part for part in self.parts))


def one_step(given: Sequence[Value]) -> Iterator[Value]:
    for a, b in permutations(given, 2):
        yield from _steps(a, b)


def second_step(first: Iterable[Value], given: Sequence[Value], most: int) -> Iterator[Value]:
    """The steps from a result and another figure, up to a cost. A share, a ratio or a moment is not built on."""
    for result in first:
        if result.dimension in MOMENTS or (
            result.parts[0].dimension == result.parts[-1].dimension and "/" in result.formula and len(result.parts) == 2
        ):
            continue
        for other in given:
            if result.cost + other.cost + 2 <= most:
                further = result._replace(cost=result.cost + 2)
                yield from _steps(further, other)
                yield from _steps(other, further)


def total(values: Sequence[Value], *, averaged: bool = False) -> Value:
    count, formula = len(values) if averaged else 1, " + ".join(["{}"] * len(values))
    amount, uses = sum(value.amount for value in values) / count, sum(value.uses for value in values)
    formula = f"({formula}) / {count}" if averaged else formula
    return Value(amount, values[0].dimension, amount, formula, max(v.cost for v in values), tuple(values), uses)


def _steps(a: Value, b: Value) -> Iterator[Value]:
    if a.uses & b.uses:
        return
    cost, uses, x, y = a.cost + b.cost, a.uses | b.uses, a.amount, b.amount

    def step(amount: float, dimension: str, formula: str, extra: int = 0, rises: bool | None = None) -> Value:
        per = a.per if dimension == a.dimension and (b.dimension != dimension or a.per == b.per) else frozenset()
        written = amount * a.written / x if dimension == a.dimension and x else amount
        return Value(amount, dimension, written, formula, cost + extra, (a, b), uses, per, (), rises)

    if a.dimension in MOMENTS:
        if a.dimension == "date" and b.dimension == a.dimension:
            x, y = in_one_year(x, y), in_one_year(y, x)
        if b.dimension == a.dimension and (x > y or a.dimension == "time"):
            yield step((x - y) % DAY if a.dimension == "time" else x - y, DURATION, "{1} to {0}", x < y)
        elif b.dimension == DURATION:
            yield from (step(_later(a, y), a.dimension, "{} + {}"), step(_later(a, -y), a.dimension, "{} − {}"))
    elif b.dimension in MOMENTS:
        return
    elif a.dimension == b.dimension:
        if a.dimension == PERCENT and (a.parts or b.parts):
            return  # shares of different wholes
        unlike, dated = _STRAINED * (a.noun != b.noun), bool(a.when and b.when) and a.when != b.when
        if not (a.per and b.per and a.per != b.per):
            if a.uses < b.uses:
                yield step(x + y, a.dimension, "{} + {}")
            if x > y:
                dimension = POINTS if a.dimension == PERCENT else a.dimension
                yield step(x - y, dimension, "{} − {}", 0, a.when > b.when if dated else _is_named_first(a, b))
            if y > 0 and x != y and not (dated and a.when < b.when):
                yield step(
                    100 * abs(x - y) / y, PERCENT, "({0} − {1}) / {1}" if x > y else "({1} − {0}) / {1}", unlike, x > y
                )
        if y > 0 and x != y and a.dimension != "temperature":
            yield step(x / y, COUNTED, "{} / {}", x < y)
            if (x < y or not dated) and a.dimension != PERCENT:
                yield step(100 * x / y, PERCENT, "{} / {}", unlike + (x > y))
            for unit in b.per - a.per:  # $600 at $50 a month lasts 12 months
                yield step(x / y * unit.factor, unit.dimension, "{} / {}")
        if a.dimension == COUNTED and a.uses < b.uses:
            yield step(x * y, COUNTED, "{} × {}")
    elif a.dimension == "temperature":
        return
    elif b.dimension == PERCENT and not b.parts:
        yield step(x * y / 100, a.dimension, "{} × {}")
        if a.dimension != DURATION:
            yield step(x * (1 + y / 100), a.dimension, "{} × (1 + {})", _STRAINED)
            yield step(x * (1 - y / 100), a.dimension, "{} × (1 − {})", _STRAINED)
    elif a.dimension == PERCENT and b.dimension == POINTS:
        yield from (step(x + y, PERCENT, "{} + {}"), step(x - y, PERCENT, "{} − {}"))
    elif b.written and b.dimension not in (PERCENT, POINTS) and not b.dimension.startswith("money"):
        if rate := next((unit for unit in a.per if unit.dimension == b.dimension), None):
            yield step(x * y / rate.factor, a.dimension, "{} × {}", y / rate.factor != b.written)._replace(
                per=a.per - {rate}
            )
        elif (
            b.written != 1
            and a.dimension != PERCENT
            and (b.dimension == COUNTED or (not b.parts and a.dimension != DURATION))
        ):
            extra = 0 if b.dimension == COUNTED else 2 * _STRAINED
            yield from (
                step(x * b.written, a.dimension, "{} × {}", extra),
                step(x / b.written, a.dimension, "{} / {}", extra),
            )


def _is_named_first(a: Value, b: Value) -> bool | None:
    """Whether the claim names `a` before `b`, if it names both. "Pro costs more than Basic" has the larger first."""
    ours, theirs = a.named_at - b.named_at, b.named_at - a.named_at
    return min(ours) < min(theirs) if ours and theirs else None


def _day(amount: float) -> dt.date:
    return dt.date.fromordinal(min(max(1, round(amount / DAY)), dt.date.max.toordinal()))


def _on(year: int, month: int, day: int) -> float:
    year = min(max(year, dt.MINYEAR), dt.MAXYEAR)
    return DAY * dt.date(year, month, min(day, calendar.monthrange(year, month)[1])).toordinal()


def in_one_year(amount: float, other: float) -> float:
    """The date `amount`, in the year of `other` if it has none of its own."""
    day = _day(amount)
    return _on(_day(other).year, day.month, day.day) if day.year == UNDATED else amount


def _later(moment: Value, seconds: float) -> float:
    """The moment that many seconds later. Months follow the calendar, and a time of day wraps at midnight."""
    if moment.dimension == "date" and seconds % _MONTH == 0:
        day = _day(moment.amount)
        year, month = divmod(day.year * 12 + day.month - 1 + int(seconds / _MONTH), 12)
        return _on(year, month + 1, day.day)
    return (moment.amount + seconds) % DAY if moment.dimension == "time" else moment.amount + seconds
