"""Whether the sources give each of a claim's numbers, and give it for the same thing."""

import re
from dataclasses import replace
from itertools import combinations, islice
from typing import NamedTuple

from grounding.checks.findings import against, finding
from grounding.checks.inquiry import Inquiry, Observation
from grounding.checks.numbers.corrections import Correction, uncorrected
from grounding.checks.numbers.rivals import Figure, Mention
from grounding.claims.cutting import LARGEST_TALLY
from grounding.claims.framing import list_nouns
from grounding.claims.statement import Statement
from grounding.quantities.quantity import COUNT, ORDINAL, TIME, YEAR, Bound, Quantity, backs
from grounding.report import Cause, Finding, Kind, Status

_SCALE_TOP = re.compile(r"(?i)(?:out of (?:a possible )?|\d ?/ ?|scale of (?:[01] to )?)\Z")
_FIELDS_READ = 200
_TERMS_TRIED = 8  # figures of a claim, as the parts of a sum
_CALENDAR = re.compile(r"(?i)(?:7|seven) days (?:a|per|of the) week|24 hours a day|24/7")


class Checked(NamedTuple):
    """`mention` backs the quantity or, beside a finding, says otherwise."""

    quantity: Quantity
    mention: Mention | None
    finding: Finding | None = None


def check_numbers(inquiry: Inquiry) -> list[Observation]:
    statement = inquiry.assertion.statement
    if not statement.quantities:
        return []
    settled = {seen.settles[0] for seen in inquiry.observations if seen.settles}
    quantities = [q for q in statement.quantities if q.start not in settled and not _is_convention(statement.text, q)]
    return list(map(_observation, _together([_Check(inquiry, quantity).run() for quantity in quantities], statement)))


def _observation(item: Checked) -> Observation:
    quantity, mention, found = item
    is_also_a_word = quantity.loose and mention and not found  # "January" is backed by 2024-01-15
    return Observation(
        mention.passage if mention else None,
        found,
        (quantity.start, quantity.end) if is_also_a_word else None,
        quantity,
    )


def _together(checked: list[Checked], statement: Statement) -> list[Checked]:
    """What the figures of one claim mean for each other."""
    checked = [
        item._replace(finding=uncorrected(item.finding))
        if item.finding and item.finding.expected and not _fits_the_rest(item, checked, statement)
        else item
        for item in checked
    ]
    # "$48 million in 2023", where 48 belongs to 2022, is one fault: the amount.
    if any(item.finding and item.quantity.family != "date" for item in checked):
        return [
            Checked(item.quantity, None)
            if item.finding and item.finding.cause is Cause.ELSEWHERE and item.quantity.family == "date"
            else item
            for item in checked
        ]
    return checked


def _fits_the_rest(item: Checked, checked: list[Checked], statement: Statement) -> bool:
    """A correction is not the value of a figure that is right, and a range is corrected whole or not at all."""
    assert item.mention is not None
    assert item.finding is not None
    source, given = item.mention.passage, item.mention.quantity
    if item.finding.expected == item.finding.text:  # the low end of "5-10 g" against "5-10 mg"
        return False
    if any(not other.finding and backs(given, other.quantity, loosely=False) for other in checked if other.mention):
        return False
    ours, theirs = statement.other_end(item.quantity), source.other_end(given)
    if ours is None or theirs is None:
        return ours is theirs
    return backs(theirs, ours, loosely=False) or any(
        other.quantity is ours and other.mention and other.mention.quantity is theirs and other.finding.expected
        for other in checked
        if other.finding
    )


def _is_convention(text: str, quantity: Quantity) -> bool:
    """No source must state the 5 of "4 out of 5 stars", the 7 of "seven days a week", or "one of"."""
    if quantity.loose and quantity.values and (quantity.unit is COUNT and not quantity.counts):
        return True
    if quantity.values in ((5,), (10,), (100,)) and _SCALE_TOP.search(
        text, max(0, quantity.start - 22), quantity.start
    ):
        return bool(re.search(r"(?i)star|rat(?:ed|ing)|scor", text))
    return any(
        m.start() <= quantity.start < m.end()
        for m in _CALENDAR.finditer(text, max(0, quantity.start - 12), quantity.end + 20)
    )


class _Check(Figure):
    """The verdict on one figure, and the cases in which a source need not state it."""

    def run(self) -> Checked:
        quantity = self.quantity
        if (
            quantity.loose
            and not quantity.days
            and not self.scope.closest(self.about.content, 1, at_least=max(2, len(self.near)))
        ):
            return Checked(quantity, None)  # no sentence says the same, with this figure or another
        # The same digits in a close passage nearly always settle it; only then are other spellings looked for.
        for thorough in (False, True):
            mentions = list(self.mentions(thorough))
            agreeing = [mention for mention in mentions if backs(mention.quantity, quantity)]
            rivals = [mention for mention in mentions if mention not in agreeing]
            matches = sorted(
                filter(self.is_backed_by, agreeing), key=lambda mention: -len(self.topic & mention.passage.context)
            )
            for match in matches:
                if not any(self.outranks(rival, match) for rival in rivals):
                    return Checked(quantity, match if quantity.days or not quantity.loose else None)
        rivals = sorted(filter(self.could_replace, rivals), key=lambda mention: -mention.fit)
        if self._names_a_column() or self._counts_records() or self._is_restated():
            return Checked(quantity, None)
        rival = self.sole_rival([r for r in rivals if not matches or self.outranks(r, matches[0])])
        if quantity.loose or self._is_own_tally():
            if rival is None or not self.same_words(rival):
                return Checked(quantity, None)
        elif rival is None and (self._is_asked() or self._is_derived()):
            return Checked(quantity, None)
        elsewhere = bool(matches) or any(backs(m.quantity, quantity, loosely=False) for m in mentions)
        if rival is None or not (correction := Correction(self, rival)).holds(given_elsewhere=elsewhere):
            cause = Cause.ELSEWHERE if elsewhere else Cause.ABSENT
            return Checked(quantity, rival, self._finding(quantity.start, cause))
        corrected = self._corrected(rival, Cause.ELSEWHERE if matches else Cause.DIFFERENT)
        return Checked(quantity, rival, replace(corrected, sure=correction.sure))

    def _finding(self, start: int, cause: Cause) -> Finding:
        return finding(Kind.NUMBER, self.assertion, start, self.quantity.end, cause, Status.WRONG_NUMBER)

    def _corrected(self, rival: Mention, cause: Cause) -> Finding:
        ours, theirs = self.quantity, rival.quantity
        bound_at_fault = theirs.values == ours.values and theirs.bound is not ours.bound
        found = self._finding(ours.lead if bound_at_fault else ours.start, cause)
        return against(found, rival.passage, theirs.lead if bound_at_fault else theirs.start, theirs.end)

    def _is_own_tally(self) -> bool:
        """In "three ways", "the two leaders" or "two others" the writer counts what the source only lists."""
        quantity, text = self.quantity, self.assertion.statement.text
        if quantity.unit is not COUNT or quantity.values[0] > LARGEST_TALLY:
            return False
        spelled = text[quantity.start].isalpha()
        picks_out = re.search(r"(?i)\b(?:the|these|those|all) $", text[: quantity.start]) or re.match(
            r" (?:others?|of)\b", text[quantity.end :]
        )
        if spelled and quantity.values[0] == 2 and not picks_out:  # a source names both more often than it counts them
            return quantity.counts in list_nouns(self.library.language) or not self.scope.closest(
                self.about.content, 1, at_least=len(self.topic)
            )
        return quantity.counts in list_nouns(self.library.language) or (spelled and bool(picks_out))

    def _names_a_column(self) -> bool:
        """The 2023 of "revenue in 2023" may be a header or a key, and no cell's value."""
        labelled = self.library.label_quantities.items() if self.library.facts else ()
        given = (other for chunk, others in labelled if self.scope.has_chunk(chunk) for other in others)
        return any(
            other.family == self.quantity.family and backs(other, self.quantity, loosely=False) for other in given
        )

    def _counts_records(self) -> bool:
        """ "3 orders" is backed by a list of three records under "orders"."""
        if self.quantity.unit is not COUNT or not self.quantity.counts or not self.library.facts:
            return False
        following = [word for word in self.assertion.statement.words if word.start >= self.quantity.end][:2]
        for word in (word for word in following if word.content):
            fields = list(islice(self.scope.facts.with_word(word), _FIELDS_READ))
            if len({passage.fact.record for passage in fields if passage.fact}) == self.quantity.values[0] > 1:
                return True
        return False

    def _is_asked(self) -> bool:
        return any(backs(asked, self.quantity, loosely=False) for asked in self.question.quantities)

    def _is_restated(self) -> bool:
        """ "350°F (175°C)": a true conversion of the claim's other figure stands or falls with that one."""
        quantity = self.quantity
        return any(
            other.unit != quantity.unit
            and other.dimension == quantity.dimension
            and other.start < quantity.start
            and backs(other, quantity)
            for other in self.assertion.statement.quantities
        )

    def _is_derived(self) -> bool:
        """A stated total or difference of two figures that the claim itself gives."""
        quantity = self.quantity
        if not quantity.values or quantity.unit in (YEAR, TIME, ORDINAL) or quantity.bound is not Bound.EXACT:
            return False
        own = [
            q.values[0]
            for q in self.assertion.statement.quantities[:_TERMS_TRIED]
            if q is not quantity and q.unit == quantity.unit
        ]
        return any(
            abs(result - quantity.values[0]) < 1e-9 for a, b in combinations(own, 2) for result in (a + b, abs(a - b))
        )
