"""Working out the figures that no source states."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from grounding.judging.checks.binding import CERTAIN
from grounding.judging.checks.check import Check, Observation
from grounding.judging.checks.copies import same_but_for_digits
from grounding.judging.checks.numbers.arithmetic import DURATION, PERCENT, Value, one_step, second_step
from grounding.judging.checks.numbers.candidates import hints_for
from grounding.judging.checks.numbers.corrections import uncorrected
from grounding.judging.checks.numbers.equations import equation_for
from grounding.judging.checks.numbers.operands import NEAR, OWN, Operands, amount_of, around, unit_size
from grounding.judging.checks.numbers.target import Target
from grounding.reading.evidence.passage import Passage
from grounding.reading.quantities.quantity import Quantity, backs
from grounding.report import Cause, Finding, Kind, Working

# The plainest workings are taken first, since one figure may follow from another. The last cost is the highest.
_ROUNDS = (NEAR, 2 * NEAR, 6)
MOST_WORKED = 20  # figures of one claim. More are a list of data, where some sum would reach any of them.
_ELSEWHERE = 3  # the highest for a figure that the sources give for something else
_FEW = 3  # figures, of which every sum has been tried
_POSSIBLE = 3  # the highest for a sum that is no proof, but reason enough to doubt rather than fail


def work_out(checks: Sequence[Check]) -> None:
    """Put a working in the place of each number finding that has one, and a doubt where one may exist.

    The checks are one answer's, in order. A figure looks only at the claims around its own, so time grows evenly.
    """
    unbacked = [
        _Unbacked(checks, place, i, seen.quantity, seen.finding)
        for place, check in enumerate(checks)
        for i, seen in enumerate(check.observations)
        if seen.quantity and not seen.quantity.loose and amount_of(seen.quantity)
        if seen.finding and seen.finding.kind is Kind.NUMBER and seen.finding.fails
        if not (seen.finding.sure or same_but_for_digits(check))
    ]
    counts = Counter(one.place for one in unbacked)
    unbacked = [one for one in unbacked if counts[one.place] <= MOST_WORKED]
    for most in _ROUNDS:
        unbacked = [one for one in unbacked if not one.work(most)]
    unbacked = [one for one in unbacked if not (one.has_news() and one.work(_ROUNDS[-1]))]
    for one in unbacked:
        one.doubt_if_derivable()


class _Unbacked:
    """A figure that no source states: that of the observation at `slot`, in the claim at `place`."""

    def __init__(self, checks: Sequence[Check], place: int, slot: int, quantity: Quantity, found: Finding) -> None:
        self.checks, self.place, self.slot, self.quantity, self.found = checks, place, slot, quantity, found
        self.check = checks[place]
        self.seen = self.check.observations[slot]
        self.target = Target(self.check.claim.statement, quantity, amount_of(quantity) or 0)
        if self.seen.fact and self.seen.fact.is_derived and not self._is_unsure():
            self.target.is_announced = False  # the "total" or the "discount" is the source's own
        self._known = -1  # how many workings the answer had when the operands were gathered

    @property
    def _workings(self) -> list[Observation]:
        return [seen for one in around(self.checks, self.place) for seen in one.observations if seen.working]

    @property
    def _is_mismeasured(self) -> bool:
        """Whether the source has its very digits, in another unit or for another period."""
        given = self.seen.fact.figure.values if self.seen.fact and self.found.expected else None
        return bool(given) and given == self.quantity.values

    def has_news(self) -> bool:
        return self._known != len(self._workings)

    def work(self, most: int) -> bool:
        verdict = self._own_sum()
        if verdict is not None:
            return verdict
        return self._said_before() or (not self._is_a_limit() and self._search(most))

    def doubt_if_derivable(self) -> None:
        """Fail it only where it is not likely to follow from the figures around it."""
        seen, target = self.check.observations[self.slot], self.target
        if self._known < 0 or seen.finding is None or seen.finding.working or self._is_mismeasured:
            return
        if self.found.expected and not (target.is_announced or self._operands.asked or self._is_unsure()):
            return
        most = _POSSIBLE - target.is_small - (seen.fact is not None)
        sums = [value for value in self._first if value.cost <= most and target.may_be(value)]
        best = min(sums, key=lambda value: value.cost, default=None)
        is_unbound = seen.fact is None or (self.quantity.dimension == PERCENT and self._is_unsure())
        is_open = is_unbound and seen.finding.cause is not Cause.ELSEWHERE and self._has_its_operands()
        if (best or is_open) and not self._is_a_near_miss():
            working = best and target.shown(best, target.amount)
            found = replace(uncorrected(seen.finding), cause=Cause.DERIVED, fails=None, doubts=True, working=working)
            self.check.observations[self.slot] = seen._replace(finding=found)

    def _is_a_near_miss(self) -> bool:
        """Whether the plain sums of a few figures give another result. Percentages combine in too many ways."""
        pairs = (value.given for value in self._results if len(value.given) == 2)
        return len(self._operands) <= _FEW and any(one.dimension != PERCENT for pair in pairs for one in pair)

    def _is_unsure(self) -> bool:
        return not (self.seen.binding and self.seen.fact) or self.seen.binding.sureness([self.seen.fact]) < CERTAIN

    def _has_its_operands(self) -> bool:
        """Whether it tells of a sum or of the asker's case, and two figures for that are at hand, one of its kind."""
        near = [value for value in self._operands.values if value.cost <= NEAR]
        like = {value.uses for value in near if value.dimension == self.quantity.dimension}
        is_asked = any(value.uses & self._operands.asked for value in near)
        return (len(like) > 1 and self.target.is_announced) or (bool(like) and is_asked and len(near) > 1)

    def _own_sum(self) -> bool | None:
        """Whether the sum that the claim writes out is right. None where it has none."""
        equation = equation_for(self.check.claim.statement, self.quantity)
        if equation is None:
            return None
        size = unit_size(self.quantity)
        written, converted = equation.results
        results = (written * size, converted, *([100 * written] if self.quantity.dimension == "percent" else []))
        if (right := next(filter(self.target.is_near, results), None)) is not None:
            faults = [seen.quantity for seen in self.check.observations if seen.finding]
            return not any(term in faults for term in equation.terms) and self._accept(
                self.target.shown(equation.written, right)
            )
        units = {term.unit for term in equation.terms if term.dimension not in ("count", "percent")}
        if len(units) > 1 and len({unit.dimension for unit in units}) == 1:
            return None  # it converts between units, which only the search follows
        closest = min(results, key=lambda result: abs(result - self.target.amount))
        return self._reject(self.target.shown(equation.written, closest))

    def _said_before(self) -> bool:
        """Accept the figure if the answer works it out elsewhere. A result is often stated before its sum."""
        for seen in self._workings:
            if seen.working and seen.quantity and not self.target.is_small:
                if seen.quantity.unit == self.quantity.unit and backs(seen.quantity, self.quantity, loosely=False):
                    return not self.found.expected and self._accept(seen.working.sum)
        return False

    def _is_a_limit(self) -> bool:
        """Whether the source sets a limit or a range, which no sum can move."""
        rival, quantity = self.check.observations[self.slot].passage, self.quantity
        if rival is None or quantity.days or not _is_bounded(quantity):
            return False
        stated = self.check.claim.statement.quantities
        limits = (other for other in rival.quantities if _is_bounded(other) and other.family == quantity.family)
        return any(not any(other.amounts == one.amounts for one in stated) for other in limits)

    def _search(self, most: int) -> bool:
        if self.has_news():
            self._known = len(self._workings)
            self._operands = operands = Operands(self.checks, self.place, self.quantity)
            self._first = [*(v for v in operands.values if v.parts), *operands.totals(), *one_step(operands.values)]
            self._results = self._fitting(self._first)
        operands, target, needed = self._operands, self.target, self._needed()
        most = min(most, NEAR if self._is_mismeasured else _ELSEWHERE if self.found.cause is Cause.ELSEWHERE else most)
        best = target.choose(self._results, most, needed)
        if best is None and most > 2 * NEAR and not target.is_small and all(needed):  # two steps reach any small number
            further = self._fitting(filter(target.is_around, second_step(self._first, operands.values, most)))
            best = target.choose(self._results + further, most, needed)
        meant = target.likely_meant(self._results)
        if best is None or (meant and meant.cost == OWN < best.cost and not self._is_stated(meant)):
            closest = target.shown(meant, meant.amount) if meant and not self.found.expected else None
            return self._reject(target.turned(self._results) or closest)
        used = (passage for bit, passage in enumerate(operands.passages) if passage and best.uses >> bit & 1)
        return self._accept(target.shown(best, best.amount), used)

    def _needed(self) -> list[int]:
        """Sets of figures, as bits, from each of which a working must use one.

        Where the source gives another figure for the same thing, only the asker's figures can change it, unless the
        claim says that it is derived: "14 points more", "with the discount", "in total".
        """
        asked, rival = self._operands.asked, self.seen.fact
        if rival is None or hints_for(self.check).stated[rival.value_keys]:
            return []
        is_a_start = rival.figure.days and any(family == DURATION for family, _ in rival.conditions)
        is_final = self.found.expected and not (self.target.is_announced or is_a_start)
        return [asked if is_final else asked | self._operands.bits_of(rival)]

    def _fitting(self, values: Iterable[Value]) -> list[Value]:
        return [v for v in values if self.target.has_its_unit(v) and self._operands.are_its_own(v.uses)]

    def _is_stated(self, value: Value) -> bool:
        stated = (amount_of(quantity) or 0 for quantity in self.check.claim.statement.quantities)
        return any(abs(amount - value.amount) <= abs(amount) / 100 for amount in stated)

    def _accept(self, shown: str, passages: Iterable[Passage] = ()) -> bool:
        check, found = self.check, self.found
        working = Working(found.start, found.end, found.text, shown)
        check.observations[self.slot] = Observation(quantity=self.quantity, working=working)
        check.observations += (Observation(p) for p in dict.fromkeys(passages) if check.scope.has_chunk(p.place.chunk))
        return True

    def _reject(self, closest: str | None) -> bool:
        observations = self.check.observations
        found = replace(uncorrected(self.found), working=closest) if closest else self.found
        observations[self.slot] = observations[self.slot]._replace(finding=found)
        return False


def _is_bounded(quantity: Quantity) -> bool:
    return bool(quantity.side or quantity.direction)
