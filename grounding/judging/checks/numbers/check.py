"""Whether the sources give each of a claim's numbers, and give it for the same thing."""

import re
from dataclasses import replace
from typing import NamedTuple

from grounding.judging.checks.check import Check, Observation
from grounding.judging.checks.findings import against, finding
from grounding.judging.checks.numbers.corrections import Correction, uncorrected
from grounding.judging.checks.numbers.figure import Mention
from grounding.judging.checks.numbers.rivals import Candidates
from grounding.judging.checks.numbers.tallies import tally
from grounding.reading.claims.exemptions import LARGEST_TALLY
from grounding.reading.claims.framing import list_nouns
from grounding.reading.claims.questions import is_only_asked
from grounding.reading.claims.statement import Statement
from grounding.reading.evidence.passage import Passage
from grounding.reading.languages.patterns import Phrasing
from grounding.reading.quantities.quantity import COUNT, Bound, Quantity, backs
from grounding.reading.quantities.rates import rates_after, rates_differ
from grounding.report import Cause, Finding, Kind, Status, Working

_SCALE_TOP = re.compile(r"(?i)(?:out of (?:a possible )?|\d ?/ ?|scale of (?:[01] to )?)\Z")
_RATED = re.compile(r"(?i)\b(?:stars?|rat(?:ed|ings?)|scor\w+)\b")
_CALENDAR = re.compile(
    r"(?i)(?:7|seven) days (?:a|per|of the) week|24 hours a day|24/7|(?<=[×*x÷/] )(?:100|12|52|365|24|60|7)\b(?![.,]\d)"
)
_NUMBERED = Phrasing(r"\b«framing.numbered» $", re.IGNORECASE)
_FIRST_PERSON = Phrasing(r"\b«framing.asker»\b", re.IGNORECASE)


class Checked(NamedTuple):
    """The result for one figure. `mention` backs it or, with a finding, gives another value."""

    quantity: Quantity
    mention: Mention | None
    finding: Finding | None = None
    working: Working | None = None
    rests_on: Passage | None = None


def check_numbers(check: Check) -> list[Observation]:
    statement = check.claim.statement
    if not statement.quantities:
        return []
    settled = [seen.settles for seen in check.observations if seen.settles]
    quantities = [
        quantity
        for quantity in statement.quantities
        if not any(start <= quantity.start < end for start, end in settled)
        if not (quantity.loose and quantity.unit is COUNT and not quantity.counts)  # "one of"
    ]
    return list(map(_observation, _together([_Check(check, quantity).run() for quantity in quantities], statement)))


def check_declined_numbers(check: Check) -> list[Observation]:
    """The figures of a refusal for which a source gives another value, leaving out dates and the question's figures."""
    asked = check.question.quantities
    return [
        seen
        for seen in check_numbers(check)
        if seen.finding and seen.finding.expected and seen.quantity and not seen.quantity.is_period
        if not any(backs(other, seen.quantity, loosely=False) for other in asked)
    ]


def _observation(item: Checked) -> Observation:
    quantity, mention, found, working, rests_on = item
    is_also_a_word = quantity.loose and mention and not found  # "January" is backed by 2024-01-15
    settles = (quantity.start, quantity.end) if is_also_a_word else None
    return Observation(mention.passage if mention else rests_on, found, settles, quantity, working=working)


def _together(checked: list[Checked], statement: Statement) -> list[Checked]:
    """The results for one claim's figures, without the corrections and findings that its other figures rule out."""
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
    """Whether a correction fits: it is not the value of a figure that is right, and it corrects a range whole."""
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


class _Check(Candidates):
    """Judges one figure, allowing for the cases in which a source need not state it."""

    def run(self) -> Checked:
        quantity = self.quantity
        if quantity.loose and not quantity.days and self.most_shared < max(2, len(self.near)):
            return Checked(quantity, None)  # no sentence says the same, with this figure or another
        # The same digits in a close passage nearly always settle it; only then are other spellings looked for.
        for thorough in (False, True):
            mentions = list(self.mentions(thorough))
            agreeing = [mention for mention in mentions if self.agrees(mention)]
            rivals = [mention for mention in mentions if mention not in agreeing]
            matches = sorted(
                filter(self.is_backed_by, agreeing), key=lambda mention: -len(self.topic & mention.passage.context)
            )
            for match in matches:
                if not any(self.outranks(rival, match) for rival in rivals):
                    return Checked(quantity, match if quantity.days or not quantity.loose else None)
        rivals = sorted(filter(self.could_replace, rivals), key=lambda mention: -mention.fit)
        if self._names_a_column() or self._is_restated():
            return Checked(quantity, None)
        rival = self.sole_rival([r for r in rivals if not matches or self.outranks(r, matches[0])])
        said_otherwise = rival is not None and self.same_words(rival)
        if not said_otherwise and not quantity.loose and (listed := tally(self)):
            found = self._finding(quantity.start, Cause.ABSENT)
            return Checked(quantity, None, None, Working(found.start, found.end, found.text, listed[0]), listed[1])
        if quantity.loose or self._is_own_tally(rival):
            if not said_otherwise:
                return Checked(quantity, None)
        elif self._is_convention():
            if rival is None or not self.in_its_place(rival) or rival.passage.cell:
                return Checked(quantity, None)
        elif self._is_asked(rival):
            return Checked(quantity, None)
        if for_another_period := self._for_another_period(mentions):
            return for_another_period
        elsewhere = bool(matches) or any(backs(m.quantity, quantity, loosely=False) for m in mentions)
        if rival is None or not (correction := Correction(self, rival, given_elsewhere=elsewhere)).holds():
            cause = Cause.ELSEWHERE if elsewhere else Cause.ABSENT
            is_bound = any(m.quantity.values == quantity.values and m.quantity.bound is Bound.EXACT for m in mentions)
            start = quantity.lead if is_bound and not elsewhere else quantity.start  # "more than 26" for "26"
            return Checked(quantity, rival, self._finding(start, cause))
        corrected = self._corrected(rival, Cause.ELSEWHERE if matches else Cause.DIFFERENT)
        return Checked(quantity, rival, replace(corrected, sure=correction.sure))

    def _for_another_period(self, mentions: list[Mention]) -> Checked | None:
        """A finding if the source has the same figure, but with another rate after it."""
        quantity, statement = self.quantity, self.claim.statement
        same = [m for m in mentions if backs(m.quantity, quantity, loosely=False) and m.wide and not self.agrees(m)]
        if len(same) != 1:
            return None
        passage, given = same[0].passage, same[0].quantity
        ours, end = rates_after(statement.text, quantity.end, statement.language)
        theirs, their_end = rates_after(passage.text, given.end, passage.language)
        if not rates_differ(ours, theirs):
            return None
        found = finding(Kind.NUMBER, self.claim, quantity.start, end, Cause.DIFFERENT, Status.WRONG_NUMBER)
        return Checked(quantity, same[0], against(found, passage, given.start, their_end))

    def _finding(self, start: int, cause: Cause) -> Finding:
        return finding(Kind.NUMBER, self.claim, start, self.quantity.end, cause, Status.WRONG_NUMBER)

    def _corrected(self, rival: Mention, cause: Cause) -> Finding:
        ours, theirs = self.quantity, rival.quantity
        bound_at_fault = theirs.values == ours.values and theirs.bound is not ours.bound
        found = self._finding(ours.lead if bound_at_fault else ours.start, cause)
        return against(found, rival.passage, theirs.lead if bound_at_fault else theirs.start, theirs.end)

    def _is_own_tally(self, rival: Mention | None) -> bool:
        """Whether the writer counts what the source only lists: "three ways", "the two leaders", "two others"."""
        quantity, text = self.quantity, self.claim.statement.text
        if quantity.unit is not COUNT or quantity.values[0] > LARGEST_TALLY:
            return False
        if any(other.family == "percent" for other in self.claim.statement.neighbours(quantity)):
            return False  # "5 points" beside a percentage
        spelled = text[quantity.start].isalpha()
        picks_out = re.search(r"(?i)\b(?:the|these|those|all) $", text[: quantity.start]) or re.match(
            r" (?:others?|of)\b", text[quantity.end :]
        )
        if spelled and quantity.values[0] == 2 and not picks_out and not (rival and rival.same_noun):
            # A source names both more often than it counts them.
            return quantity.counts in list_nouns(self.sources.language) or self.most_shared < max(1, len(self.topic))
        return quantity.counts in list_nouns(self.sources.language) or (spelled and bool(picks_out))

    def _names_a_column(self) -> bool:
        """Whether the figure is in a header or a key, as the 2023 of "revenue in 2023" may be."""
        labelled = self.sources.label_quantities.items() if self.sources.cells else ()
        given = (other for chunk, others in labelled if self.scope.has_chunk(chunk) for other in others)
        return any(
            other.family == self.quantity.family and backs(other, self.quantity, loosely=False) for other in given
        )

    def _is_convention(self) -> bool:
        """Whether the figure needs no source: the 5 of "4 out of 5 stars", "seven days a week", "option 2"."""
        quantity, text = self.quantity, self.claim.statement.text
        ahead = max(0, quantity.start - 22)
        if quantity.values in ((5,), (10,), (100,)) and _SCALE_TOP.search(text, ahead, quantity.start):
            return bool(_RATED.search(text))
        idioms = _CALENDAR.finditer(text, ahead, quantity.end + 20)
        numbered = _NUMBERED[self.sources.language].search(text, ahead, quantity.start)
        return bool(numbered) or any(match.start() <= quantity.start < match.end() for match in idioms)

    def _is_asked(self, rival: Mention | None) -> bool:
        """Whether the figure is the question's and no source says otherwise. None can about the asker's own case."""
        statement = self.claim.statement
        if not (given := [q for q in self.question.quantities if backs(q, self.quantity, loosely=False)]):
            return False
        if rival and any(backs(rival.quantity, q, loosely=False) for q in statement.quantities):
            return True  # it sets the source's figure beside the asker's
        if all(is_only_asked(self.question, q.start) for q in given):
            is_within = rival is not None and self.is_limit(rival)
            own = (q for q in statement.quantities if not q.loose)
            adds_one = not all(any(backs(old, new) for old in self.question.quantities) for new in own)
            if not (is_within or adds_one or statement.may_negate):
                return False  # it only says yes to what was asked
        is_theirs = _FIRST_PERSON[self.sources.language].search(self.question.text)
        return rival is None or (bool(is_theirs) and not (self.in_its_place(rival) and rival.wide >= self.near))

    def _is_restated(self) -> bool:
        """Whether the figure rightly converts an earlier one of the claim, as in "350°F (175°C)"."""
        quantity = self.quantity
        return any(
            other.unit != quantity.unit
            and other.dimension == quantity.dimension
            and other.start < quantity.start
            and backs(other, replace(quantity, bound=Bound.ABOUT) if quantity.family == "temperature" else quantity)
            for other in self.claim.statement.quantities
        )
