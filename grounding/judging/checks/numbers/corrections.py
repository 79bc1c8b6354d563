"""Whether a source's figure is the correction of a wrong one. In doubt it is not: the figure is only flagged."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from grounding.judging.checks.numbers.figure import Figure, Mention
from grounding.reading.claims.denial import denials
from grounding.reading.claims.questions import is_only_asked
from grounding.reading.claims.statement import Statement
from grounding.reading.languages.patterns import Phrasing
from grounding.reading.quantities.quantity import COUNT, ORDINAL, YEAR, Bound, Quantity, backs
from grounding.reading.quantities.rates import Rate, read_rate
from grounding.report import Claim, Evidence, Finding, Kind

_SAME_WORDS = 0.66  # of the words of the claim's clause, the share that the source's sentence must have
_TELLING_WORDS = 3  # a clause with fewer does not say what it is about, so the rest of the claim must agree too
_UNSAID_SCALE = 100  # figures this many times apart may be one value, with "in millions" said elsewhere
_MAY_BE_SIGN = re.compile(r"[-−‐‑‒–—±+] ?\Z")
_ENDING = Phrasing(r"[/·^]\w+|[²³]| «measures.below_zero»\b| [A-Z][\w₂]*[A-Z₂]\w*")
_LIST_JOINER = Phrasing(r"[*_]*(?:\s*[,/×x+=]\s*|,? (?:«syntax.and_words»|«syntax.or_words») )[*_]*")


class Correction:
    """A source's figure, `rival`, as a candidate to replace the claim's."""

    def __init__(self, figure: Figure, rival: Mention, *, given_elsewhere: bool) -> None:
        self.figure, self.rival, self.given_elsewhere = figure, rival, given_elsewhere
        self.ours, self.claim = figure.quantity, figure.claim.statement
        self.theirs, self.source = rival.quantity, rival.passage
        self.our_rate = _rate(figure.claim.wording_of(self.ours), self.ours, self.claim)
        self.their_rate = _rate(self.source.wording_of(self.theirs), self.theirs, self.source)
        self.near, self.topic = figure.near - self.our_rate.keys, figure.topic - self.our_rate.keys
        said = figure.near | figure.about.topic | figure.question.topic | self.their_rate.keys
        # What the source says of its figure, and the claim does not: "for children", "in London".
        self.qualifiers = frozenset() if self.source.cell else self.source.beside(self.theirs) - said
        whole = (self.theirs, self.source.other_end(self.theirs))
        self.others = [other for other in self.source.quantities if other not in whole and other.family != "date"]

    def holds(self) -> bool:
        """Whether it is the correction. A value `given_elsewhere` may be right, so only a near copy corrects that."""
        ours, theirs, given_elsewhere = self.ours, self.theirs, self.given_elsewhere
        return (
            ours.side == theirs.side
            and self.our_rate.per == self.their_rate.per
            and self._same_subject()
            and (not given_elsewhere or self.source.cell is not None or self.rival.wide >= self.topic)
            and not (self.qualifiers and (given_elsewhere or any(o.family == theirs.family for o in self.others)))
            and not (ours.bound in (Bound.EXACT, Bound.ABOUT) and backs(ours, theirs))  # 64 months is "over 5 years"
            and _denies(ours, self.claim) == _denies(theirs, self.source)
            and not _is_listed(ours, self.claim)
            and not _is_listed(theirs, self.source)
            and self._same_measure()
            and self._same_conditions()
        )

    @property
    def sure(self) -> bool:
        """Whether the source differs in the value alone: not in unit or scale, nor in a word of the claim's clause."""
        ours, theirs = self.ours, self.theirs
        same_unit = ours.unit.is_as_large(theirs.unit) or (self.source.cell is not None and theirs.unit is COUNT)
        # A bound, a sign or a word such as "second" turns on the wording around it, which is for a person to read.
        same_digits = bool(ours.values and theirs.values) and abs(ours.values[0]) == abs(theirs.values[0])
        if not same_unit or ours.scale != theirs.scale or same_digits or (ours.loose and ours.unit is ORDINAL):
            return False
        if not (self._clear_sign() and self._same_ending() and self._same_thing()):
            return False
        if any(backs(other, ours, loosely=False) for other in self.source.quantities):
            return False  # its sentence has both figures, and which belongs to what is a matter of grammar
        hedges = {text[q.lead : q.start].lower() for text, q in ((self.claim.text, ours), (self.source.text, theirs))}
        if len(hedges) > 1 and theirs.bound is not Bound.EXACT:  # "at least 18" is "over 17"
            return False
        leading = [word.keys[0] for word in self.source.content if word.start < theirs.start]
        narrowed = any(a in self.qualifiers and b in self.near for a, b in pairwise(leading))  # "express shipping"
        changed = any(
            other.family == "percent" != theirs.family for other in (*self.others, *self.claim.quantities)
        )  # "20% off"
        return self.rival.wide >= self.near and not narrowed and not changed

    def _clear_sign(self) -> bool:
        """Whether no sign may hide in a dash that stands apart, or in a word such as "loss"."""
        pairs = (self.claim, self.ours), (self.source, self.theirs)
        if any(one.side <= 0 and _MAY_BE_SIGN.search(text.text, 0, one.start) for text, one in pairs):
            return False
        ours, theirs = (any(value < 0 for value in one.values) for _, one in pairs)
        return ours == theirs or (theirs and not self.figure.is_downward)

    def _same_thing(self) -> bool:
        """Whether the claim itself names what the source's figure is for, and the asker gives none to change it."""
        question, topic = self.figure.question, self.claim.topic | self.figure.claim.beside(self.ours)
        told = (q for q in question.quantities if not (q.loose or q.is_period or is_only_asked(question, q.start)))
        if any(told) or (self.ours.loose and not self.theirs.loose and self.ours.unit is not COUNT):
            return False
        if cell := self.source.cell:
            column = Statement(cell.property.partition("(")[0], self.claim.language).topic
            return bool(column) and column <= topic and cell.record.name_words <= self.claim.keys_said
        return bool(self.rival.close & topic or self.rival.same_noun) and not self.given_elsewhere

    def _same_ending(self) -> bool:
        """Whether both go on alike after the unit, with any part of it that is not read: "/s", "CO₂", "below zero"."""
        pairs = (self.claim, self.ours), (self.source, self.theirs)
        ours, theirs = (_ENDING[one.language].match(one.text, quantity.end) for one, quantity in pairs)
        return (ours and ours[0]) == (theirs and theirs[0])

    def _same_subject(self) -> bool:
        """Whether the source has most of the claim's words, and few of its own beside the figure."""
        rival, shared, own = self.rival, self.rival.wide & self.near, self.qualifiers
        if cell := self.source.cell:  # the first column's header says what a row is: the Team *plan*
            shared |= self.near & cell.record.fields[0].keys
        if not shared or len(shared) < _SAME_WORDS * len(self.near):
            return False
        if cell:
            return True
        if self.ours.unit is COUNT and not rival.same_noun and self.theirs.counts not in self.near:
            return not own and not self.ours.counts  # a bare number may be a step, a page or a divisor
        telling = len(rival.wide) >= min(_TELLING_WORDS, _SAME_WORDS * len(self.topic))
        return telling and len(own) < len(shared) + len(rival.close)

    def _same_measure(self) -> bool:
        """Whether the two can be read side by side, with no unit or scale left to a header or a caption."""
        ours, theirs = self.ours, self.theirs
        if ours.family != theirs.family:  # "5 ml" for "5 mg"
            return ours.values == theirs.values and not {ours.unit, theirs.unit} & {COUNT, YEAR}
        if not ours.values or not theirs.values or ours.family == "date":
            return True
        scale_unwritten = theirs.scale > 1 and theirs.end == theirs.figure[1]
        from_header = self.source.cell is not None and (scale_unwritten or (theirs.start, theirs.end) == theirs.figure)
        if from_header and (ours.unit, ours.scale) != (theirs.unit, theirs.scale):
            return False
        in_table = bool(self.source.cell or self.figure.claim.columns) and ours.unit == theirs.unit
        may_be_unsaid = (ours.scale == 1) != (theirs.scale == 1) or (in_table and ours.scale == 1)
        small, large = sorted((abs(ours.amounts[0]), abs(theirs.amounts[0])))
        return not (may_be_unsaid and large >= _UNSAID_SCALE * small > 0)

    def _same_conditions(self) -> bool:
        """Whether the source also has the other figures of the claim's clause, and does not multiply this one.

        "$480 for 320 square feet" is not the price of one, nor "two 500 mg tablets" a dose of 500 mg.
        """
        if self.source.cell or self.figure.claim.columns:
            return True
        ours, theirs = _beside(self.ours, self.claim), _beside(self.theirs, self.source)
        multiplied = any(other.unit is COUNT and 0 <= self.theirs.lead - other.end < 4 for other in theirs)
        if self.theirs.family in ("date", "time"):  # nor is "two months before 31 March" that day
            multiplied = any(other.family == "duration" and other.end < self.theirs.lead for other in theirs)
        return not multiplied and all(any(backs(given, other) for given in self.source.quantities) for other in ours)


def _rate(wording: str, quantity: Quantity, statement: Statement) -> Rate:
    """The rate in `wording`, without the figure itself where that is a word: the "twice" of "twice daily"."""
    is_word = quantity.loose and quantity.unit is COUNT
    return read_rate(
        wording.replace(statement.text[quantity.start : quantity.end], "") if is_word else wording, statement.language
    )


def _beside(quantity: Quantity, statement: Statement) -> list[Quantity]:
    """The other figures of a quantity's clause."""
    clause, whole = statement.clause(quantity.start), (quantity, statement.other_end(quantity))
    return [q for q in statement.quantities if statement.clause(q.start) == clause and not q.loose and q not in whole]


def _denies(quantity: Quantity, statement: Statement) -> bool:
    clause = statement.clause(quantity.start)
    return any(statement.clause(word.start) == clause for word in denials(statement))


def _is_listed(quantity: Quantity, statement: Statement) -> bool:
    """Whether a figure is in a list such as "5 mg, 10 mg and 50 mg", where no word says which is for what."""
    return any(
        other.family == quantity.family
        and other is not statement.other_end(quantity)
        and _LIST_JOINER[statement.language].fullmatch(
            statement.text, min(quantity.end, other.end), max(quantity.lead, other.lead)
        )
        for other in statement.neighbours(quantity)
    )


def uncorrected(finding: Finding) -> Finding:
    return replace(finding, expected=None, source=None, sure=False)


def one_figure_each(claims: Sequence[Claim]) -> Sequence[Claim]:
    """The claims, without any correction that is offered to several different figures."""
    wrong: dict[Evidence, set[str]] = {}
    for finding in (finding for claim in claims for finding in claim.findings):
        if finding.kind is Kind.NUMBER and finding.source:
            wrong.setdefault(finding.source, set()).add(finding.text.casefold())
    shared = {place for place, texts in wrong.items() if len(texts) > 1}
    if not shared:
        return claims
    return [
        replace(claim, findings=tuple(uncorrected(f) if f.source in shared else f for f in claim.findings))
        for claim in claims
    ]
