"""How a run is counted. Summaries, gates, pages and downloads all add up the same `Tally` of each answer."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, TypeVar

from grounding.files.verdicts import Verdict
from grounding.report import AnswerStatus, Citation, Outcome, Report, Status
from grounding.runs.verdicts.claim_review import ClaimReview, ReviewStatus, after_review, claim_reviews, is_raised

T = TypeVar("T")


class Fault(StrEnum):
    """What a gate can fail on. `unchecked` counts answers, and the others claims."""

    FLAGGED = "flagged"
    UNSUPPORTED = "unsupported"
    WRONG_NUMBER = "wrong-number"
    CONTRADICTED = "contradicted"
    DOUBTFUL = "doubtful"
    OUTDATED = "outdated"
    MISSING_CITATION = "missing-citation"
    UNCHECKED = "unchecked"


class Tally(NamedTuple):
    """The counts of one answer. It holds no text, so many answers have the same one."""

    status: AnswerStatus
    outcome: str  # empty for an error
    supported: int
    checked: int  # with any skipped text that cites a missing chunk
    unverified: int
    skipped: int
    blank: bool
    refuses: bool  # in any part of it
    faults: tuple[Fault, ...]  # one claim may have several

    @property
    def counted(self) -> int:
        """What its share is of. An unverified claim and a blank answer each count as a claim that is not supported."""
        return self.checked + self.unverified + self.blank


def tally_of(report: Report) -> Tally:
    supported, checked = report.supported_of
    unverified = sum(claim.unverified and not claim.flagged for claim in report.claims)
    counts = supported, checked - unverified, unverified, report.counts[Status.SKIPPED]
    faults = tuple(sorted(_faults(report)))
    return Tally(report.status, report.outcome or "", *counts, report.blank and not checked, report.refuses, faults)


def _faults(report: Report) -> Iterator[Fault]:
    for claim in (claim for claim in report.claims if claim.findings or claim.flagged or claim.outdated):
        has = {
            Fault.FLAGGED: claim.flagged,
            Fault.UNSUPPORTED: claim.status is Status.UNSUPPORTED,
            Fault.WRONG_NUMBER: claim.status is Status.WRONG_NUMBER or claim.has_wrong_number,
            Fault.CONTRADICTED: claim.status is Status.CONTRADICTED or claim.has_contradiction,
            Fault.DOUBTFUL: claim.doubtful,
            Fault.OUTDATED: claim.outdated,
            Fault.MISSING_CITATION: claim.citation is Citation.MISSING,
        }
        yield from filter(has.__getitem__, has)
    if report.error is None and report.unflagged_status is AnswerStatus.UNCHECKED:
        yield Fault.UNCHECKED


@dataclass(slots=True)
class Totals:
    """The counts of a run, in which verdicts overrule the scorer. Its memory does not grow with the run."""

    tallies: Counter[Tally] = field(default_factory=Counter)
    signature: str = ""
    review_statuses: Counter[ReviewStatus] = field(default_factory=Counter)
    judged: int = 0  # answers with a verdict

    def add(self, report: Report, verdicts: Sequence[Verdict] = ()) -> None:
        if verdicts:
            self.judged += 1
            reviews = claim_reviews(report, verdicts)
            self.review_statuses.update(map(ClaimReview.review_status, reviews, map(is_raised, report.claims)))
        else:
            self.review_statuses[ReviewStatus.OPEN] += sum(map(is_raised, report.claims))
        self.tallies[tally_of(after_review(report, verdicts))] += 1
        if report.error is None:
            self.signature = report.signature

    def merge(self, other: "Totals") -> None:
        self.tallies.update(other.tallies)
        self.review_statuses.update(other.review_statuses)
        self.signature, self.judged = other.signature or self.signature, self.judged + other.judged

    def sum(self, count: Callable[[Tally], int]) -> int:
        """A count of each answer, added up."""
        return sum(count(tally) * answers for tally, answers in self.tallies.items())

    def _by(self, kinds: Callable[[Tally], Iterable[T]]) -> Counter[T]:
        counts: Counter[T] = Counter()
        for tally, answers in self.tallies.items():
            for kind in kinds(tally):
                counts[kind] += answers
        return counts

    @property
    def answers(self) -> Counter[AnswerStatus]:
        return self._by(lambda one: [one.status])

    @property
    def outcomes(self) -> Counter[Outcome]:
        return self._by(lambda one: [Outcome(one.outcome)] if one.outcome else [])

    @property
    def faults(self) -> Counter[Fault]:
        return self._by(lambda one: one.faults)

    @property
    def supported_share(self) -> float | None:
        """None if no claim was checked."""
        if not self.sum(lambda one: one.checked):
            return None
        return self.sum(lambda one: one.supported) / self.sum(lambda one: one.counted)
