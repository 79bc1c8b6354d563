"""Everything that words and numbers can tell about one claim and the passages it is judged against."""

from dataclasses import dataclass

from grounding.findings.fields import Used, check_fields
from grounding.findings.negation import flipped_negations
from grounding.findings.numbers import Checked, check_numbers
from grounding.findings.schedules import SCHEDULE_WORDS, check_schedule
from grounding.findings.triples import check_triples
from grounding.findings.wording import invented_quotations, missing_wording
from grounding.report import Cause, Finding
from grounding.sources.library import Scope
from grounding.sources.passage import Passage
from grounding.text.claims import Draft
from grounding.text.dates import MONTHS
from grounding.text.lazy import lazy
from grounding.text.quantity import TIME, backs
from grounding.text.statement import Statement
from grounding.text.words import Word


@dataclass(eq=False)
class Comparison:
    """Each part is worked out on first use, since a look at a second chunk needs only some."""

    draft: Draft
    scope: Scope
    question: Statement

    @lazy
    def words(self) -> list[Word]:
        """The content words that count. Those taken from the question count only where a source has them."""
        statement, asked = self.draft.statement, self.question.topic
        if not asked:
            return statement.content
        if statement.topic <= asked and all(
            any(backs(old, new) for old in self.question.quantities) for new in statement.quantities
        ):
            return statement.content  # it only repeats the question, which supports nothing
        return [word for word in statement.content if word.keys[0] not in asked or self.scope.has(word)]

    @lazy
    def missing(self) -> list[Word]:
        having, within = self.scope.library.having, self.scope.passages
        missing = [word for word in self.words if not having(word) & within]
        if missing and self._schedule:
            missing = [word for word in missing if word.keys[0] not in SCHEDULE_WORDS]
        if any(word.folded in MONTHS for word in missing):  # "January" is backed by 2024-01-15
            backed = [item.quantity for item in self.numbers if item.mention and not item.finding]
            missing = [word for word in missing if not any(q.start <= word.start < q.end for q in backed)]
        return missing

    @lazy
    def share(self) -> float:
        """The share of content words found. A claim that is only numbers is scored by them."""
        if self.words:
            return 1 - len(self.missing) / len(self.words)
        figures = [item for item in self.numbers if not item.quantity.loose]
        return sum(item.mention is not None and not item.finding for item in figures) / len(figures) if figures else 0.0

    @lazy
    def numbers(self) -> list[Checked]:
        """A schedule has tied each time to its days, which the number check cannot, so it keeps those."""
        quantities = [q for q in self.draft.statement.quantities if q.unit is not TIME or not self._schedule]
        return check_numbers(self.draft, quantities, self.scope, self.question) if quantities else []

    @lazy
    def _triples(self) -> tuple[list[Used], tuple[str, ...]]:
        return check_triples(self.draft, self.scope) if self.scope.library.has_graph else ([], ())

    @lazy
    def _schedule(self) -> list[Used]:
        return check_schedule(self.draft, self.scope)

    @lazy
    def fields(self) -> list[Used]:
        if not self.scope.library.facts:
            return []
        return [*check_fields(self.draft, self.scope), *self._schedule, *self._triples[0]]

    @property
    def ambiguous(self) -> tuple[str, ...]:
        return self._triples[1]

    @lazy
    def faults(self) -> list[Finding]:
        """The findings that fail a claim whatever its score."""
        found = [*(item.finding for item in self.fields), *(item.finding for item in self.numbers)]
        return [*filter(None, found), *flipped_negations(self.draft, self.scope)]

    @property
    def has_source(self) -> bool:
        """False where there is no text to judge against, or the field in question is null."""
        return bool(self.scope.passages) and all(fault.cause is not Cause.UNKNOWN for fault in self.faults)

    @lazy
    def evidence(self) -> list[Passage]:
        needed = [item.passage for item in self.fields] + [
            item.mention.passage for item in self.numbers if item.mention
        ]
        return self.scope.cover(self.words, needed)

    @lazy
    def findings(self) -> tuple[Finding, ...]:
        if self.draft.cites and not self.scope.passages:
            return ()  # the fault is the marker's, not the words'
        closest = max(self.evidence, key=lambda passage: len(passage.keys & self.draft.statement.topic), default=None)
        start = self.draft.start
        missing = [w for w in self.missing if not any(f.start <= start + w.start < f.end for f in self.faults)]
        found = [
            *self.faults,
            *missing_wording(self.draft, missing, closest),
            *invented_quotations(self.draft, self.scope, self.question.words),
        ]
        return tuple(sorted(found, key=lambda finding: (finding.start, -finding.end)))
