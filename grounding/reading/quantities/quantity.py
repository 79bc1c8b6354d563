"""A quantity, and when one backs another."""

import calendar
import math
from dataclasses import dataclass, replace
from enum import Enum, auto

from grounding.reading.quantities.units import HOUR, SYMBOLS, Unit
from grounding.reading.text.sentences import Range

COUNT, YEAR, ORDINAL, DATE, TIME, CODE = map(Unit, ("count", "year", "ordinal", "date", "time", "code"))
QUARTER, HALF = Unit("quarter"), Unit("half")  # of a year, by their number
Day = tuple[int | None, int | None, int | None]  # year, month, day; any may be left open


class Bound(Enum):
    EXACT = auto()
    ABOUT = auto()
    MORE = auto()
    AT_LEAST = auto()
    LESS = auto()
    AT_MOST = auto()


_FAMILIES = {"degrees": "temperature", "year": "date", "points": "percent"}
YEARS = range(1000, 2201)  # counts that may be a year
_DAY_MINUTES = 24 * 60
# How far a stated value may be from the source's, as a share of that.
_ABOUT = 0.05
_ABOUT_AND_ROUNDED = 0.2  # "about 200" for 240
_ROUNDED = 0.1  # to the last digit written
_CONVERTED = 0.02  # between units, or to the round thousands
_ABOUT_YEARS = 2
_BOUNDED = 0.5  # "more than 100" for 200; a wider bound is another figure
_LOCAL_NUMBER, _COUNTRY_CODE = 7, 3  # digits of a phone number
_LOWER, _UPPER = (Bound.MORE, Bound.AT_LEAST), (Bound.LESS, Bound.AT_MOST)


@dataclass(slots=True)
class Quantity:
    """A figure with its sign, scale and unit, from `start` to `end`.

    `values` holds every reading of what is written (1.250, or 5:30 without am or pm), and `step` the size of its
    last digit. `lead` is where its hedge begins, `figure` is the number without its unit, and `counts` the key of the
    word that follows it. A `loose` quantity may be no figure at all ("one", "first", "May").
    """

    start: int
    end: int
    unit: Unit
    values: tuple[float, ...] = ()
    step: float = 1.0
    bound: Bound = Bound.EXACT
    lead: int = -1
    figure: Range = (0, 0)
    scale: float = 1.0
    days: tuple[Day, ...] = ()
    label: str | None = None
    counts: str | None = None
    loose: bool = False
    side: int = 0  # -1 for the low end of a range, 1 for the high end
    listed_until: int = 0  # the end of the last figure of its list, whose rate it shares
    scale_implied: bool = False  # whether the scale is a header's or a caption's
    working_days: bool | None = None  # for a duration that says which days count
    per: Unit | None = None  # the physical unit by which `unit` is divided: the kg of "15 mg/kg"
    may_mean: tuple[Unit, ...] = ()  # other units that its words allow: MB/s for "100 MB per second", bar for "4 bars"
    multiple: bool | None = None  # true of "4x faster", and false of "4 speeds"
    zone: tuple[float, ...] = ()  # of a time: its hours ahead of UTC, in winter and in summer
    weekday: int | None = None  # said of a date, with Monday as 0

    @property
    def units(self) -> tuple[Unit, ...]:
        """Its whole unit, and then any other that it may have."""
        return (self.unit.per(self.per) if self.per else self.unit, *self.may_mean)

    @property
    def dimension(self) -> str:
        return self.unit.dimension

    @property
    def family(self) -> str:
        """The kind of quantities that can stand in its place: a price for a price, in any currency."""
        dimension = self.units[0].dimension if self.per else self.unit.dimension
        return "money" if ":" in dimension else _FAMILIES.get(dimension, dimension)

    @property
    def direction(self) -> int:
        """1 for a lower bound, -1 for an upper one, and else 0."""
        return (self.bound in _LOWER) - (self.bound in _UPPER)

    @property
    def is_period(self) -> bool:
        """Whether it can say when another figure holds."""
        return bool(self.days) or self.unit in (YEAR, QUARTER, HALF)

    @property
    def amounts(self) -> list[float]:
        return [value * self.unit.factor + self.unit.shift for value in self.values]

    @property
    def keys(self) -> list[str]:
        """Index keys. Two spellings of one value share at least one."""
        if self.days:
            return [f"#{y}" for y, _, _ in self.days if y] + [f"#m{m}" for _, m, _ in self.days if m]
        if self.unit is CODE:
            return [f"#{(self.label or '')[-_LOCAL_NUMBER:]}"]
        if self.unit in (QUARTER, HALF):
            return [f"#{self.dimension[0]}{self.values[0]:g}"]
        values = self.values
        if self.unit.factor != 1 or self.per or self.may_mean or self.zone:
            in_other_units = [value * unit.factor for unit in self.units if not unit.shift for value in values]
            in_utc = [(value - 60 * hours) % _DAY_MINUTES for hours in self.zone for value in values]
            *amounts, last = self.amounts  # the last key is the same in any unit
            values = (*dict.fromkeys(v for v in (*values, *in_other_units, *in_utc, *amounts) if v != last), last)
        return [f"#{value:.9g}" for value in values]


def backs(source: Quantity, claim: Quantity, *, loosely: bool = True) -> bool:
    """Whether `source` makes `claim` true. Without `loosely`, rounding and wide bounds do not count."""
    if claim.days or source.days:
        return _backs_date(source, claim)
    if claim.label and source.label:
        return _backs_label(source.label, claim.label)
    if source.per or claim.per or source.may_mean or claim.may_mean:
        given_as, stated_as = ([replace(q, unit=u, per=None, may_mean=()) for u in q.units] for q in (source, claim))
        return any(backs(one, other, loosely=loosely) for one in given_as for other in stated_as)
    if None is not source.multiple is not claim.multiple is not None:
        return False
    if source.scale_implied != claim.scale_implied and _same_digits(source, claim):
        return True
    if None is not source.working_days is not claim.working_days is not None:
        return False
    if claim.unit is TIME or source.unit is TIME:
        return _backs_time(source, claim)
    if claim.unit.dimension == source.unit.dimension:
        stated, given, step = claim.amounts, source.amounts, claim.step * claim.unit.factor
    elif {claim.dimension, source.dimension} == {"percent", "count"} and any(map(_is_fraction, (claim, source))):
        stated, given = ([v * 100 if q.unit is COUNT else v for v in q.values] for q in (claim, source))
        step = 1
    elif _same_as_written(source, claim):
        stated, given, step = list(claim.values), list(source.values), claim.step
    else:
        return False
    if claim.direction * source.direction < 0:
        return False
    for a in stated:
        for b in given:
            if math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-12):
                return not (claim.bound in (Bound.MORE, Bound.LESS) and source.bound is Bound.EXACT)
            if loosely and claim.unit not in (ORDINAL, QUARTER, HALF) and _is_near(a, b, step, source, claim):
                return True
    return False


def _backs_label(given: str, stated: str) -> bool:
    """Whether a version or phone number backs another: 3.10.2 is a 3.10, and a country's code may be left out."""
    short, long = sorted((given, stated), key=len)
    dialled = long.isdigit() and len(short) >= max(_LOCAL_NUMBER, len(long) - _COUNTRY_CODE) and long.endswith(short)
    return dialled or given == stated or given.startswith(stated + ".")


def _same_digits(source: Quantity, claim: Quantity) -> bool:
    """Whether a bare figure copies a cell whose scale stands elsewhere. One with a currency is not bare."""
    cell, other = (source, claim) if source.scale_implied else (claim, source)
    bare = other.scale == 1 and (other.unit in (COUNT, YEAR) or other is source)
    return bare and any(math.isclose(a / cell.scale, b) for a in cell.values for b in other.values)


def _is_fraction(quantity: Quantity) -> bool:
    """Whether it is a bare fraction, such as 0.25 or "a quarter", which equals a percentage."""
    return quantity.unit is COUNT and 0 < quantity.values[0] < 1


def _same_as_written(source: Quantity, claim: Quantity) -> bool:
    """Whether one of the two leaves its unit unsaid, or says it in a way that can mean the other's."""
    dimensions = {source.dimension, claim.dimension}
    if dimensions in ({"degrees", "temperature"}, {"count", "year"}, {"count", "ordinal"}):
        return True
    if not dimensions.isdisjoint(("quarter", "half")):
        return False
    if source.dimension in claim.unit.may_be or claim.dimension in source.unit.may_be:
        return True
    if source.unit is ORDINAL and claim.dimension == "duration":
        return source.counts is not None and SYMBOLS.get(source.counts) == claim.unit  # "for the fifth year"
    bare = source if source.unit in (COUNT, YEAR) else claim
    return bare.unit in (COUNT, YEAR) and (bare.counts is None or dimensions == {"count", "duration"})


def _is_near(stated: float, given: float, step: float, source: Quantity, claim: Quantity) -> bool:
    gap, size = abs(stated - given), abs(given)
    if claim.direction:  # where the source sets a limit, it must be the same
        furthest = min(step / 2, _CONVERTED * size) if source.direction else _BOUNDED * max(size, abs(stated))
        return (given - stated) * claim.direction > 0 and gap <= furthest
    if claim.unit is YEAR:
        return (
            claim.bound is Bound.ABOUT and gap <= _ABOUT_YEARS
        ) or 0 <= given - stated < step > 1  # step 10 is a decade
    written = claim.values[0] / claim.step
    round_step = step * 10 ** (len(digits := str(round(abs(written)))) - len(digits.rstrip("0") or "0"))
    if claim.bound is Bound.ABOUT:
        return gap <= _ABOUT * size or (gap <= round_step / 2 and gap <= _ABOUT_AND_ROUNDED * size)
    if not source.unit.is_as_large(claim.unit) and source.dimension == claim.dimension and gap <= _CONVERTED * size:
        return claim.dimension != "duration" or gap <= round_step / 2  # conversions between systems are rounded
    if gap <= step * 0.5000001 and gap <= _ROUNDED * size:
        return True
    return abs(written) >= 1000 and gap <= round_step / 2 and gap <= _CONVERTED * size


def _backs_time(source: Quantity, claim: Quantity) -> bool:
    def minutes(quantity: Quantity) -> set[float]:
        if quantity.unit is TIME:
            return {value % _DAY_MINUTES for value in quantity.values}
        if quantity.unit == HOUR and quantity.end - quantity.figure[1] <= len(" h"):  # "18h" is also a time of day
            return {quantity.values[0] * 60}
        if quantity.unit is not COUNT or quantity.counts or not 0 <= (hour := quantity.values[0]) <= 24:
            return set()
        return {hour * 60 % _DAY_MINUTES, (hour + 12) * 60 % _DAY_MINUTES}

    shifts = [60 * (ours - theirs) for ours, theirs in zip(claim.zone, source.zone, strict=False)] or [0]
    return not minutes(claim).isdisjoint(
        (given + shift) % _DAY_MINUTES for given in minutes(source) for shift in shifts
    )


def days_of(quantity: Quantity) -> tuple[Day, ...]:
    if quantity.unit is YEAR or (quantity.unit is COUNT and YEARS[0] <= quantity.values[0] <= YEARS[-1]):
        return ((int(quantity.values[0]), None, None),)
    if quantity.unit is ORDINAL and quantity.values[0] <= 31:
        return ((None, None, int(quantity.values[0])),)
    return quantity.days


def _backs_date(source: Quantity, claim: Quantity) -> bool:
    """Whether every part that the claim states agrees. The source may omit the year: the caller looks for it."""
    for stated in days_of(claim):
        for given in days_of(source):
            decade = claim.step > 1 and stated[0] and given[0] and 0 <= given[0] - stated[0] < claim.step
            year = stated[0] in (None, given[0]) or decade or (given[0] is None and stated[1] is not None)
            if year and stated[1] in (None, given[1]) and stated[2] in (None, given[2]):
                weekday = weekday_of((given[0] or stated[0], *given[1:])) if source.weekday is None else source.weekday
                if claim.weekday is None or weekday in (None, claim.weekday):
                    return True
    return False


def weekday_of(day: Day) -> int | None:
    """The day of the week, if the date is whole and exists."""
    year, month, number = day
    if year and month and number and number <= calendar.monthrange(year, month)[1]:
        return calendar.weekday(year, month, number)
    return None
