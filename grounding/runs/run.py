"""A run: a scored file with its labels and verdicts, and its counts at any threshold."""

import threading
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from grounding.files.verdicts import Ruling, Verdict
from grounding.report import Report
from grounding.runs.batch import Result
from grounding.runs.scored_file import Mask, Numbers, ScoredFile
from grounding.runs.totals import Tally, Totals, tally_of
from grounding.runs.verdicts.claim_review import ClaimReview, ReviewStatus, after_review, claim_reviews
from grounding.runs.verdicts.history import Verdicts

_REVIEW_STATUSES = tuple(ReviewStatus)


class Run(ScoredFile):
    """A scored file with its verdicts. It reads again only the answers that a verdict or a threshold has changed."""

    def __init__(self, results: Sequence[Result]) -> None:
        super().__init__(results)
        count = len(self.rows)
        self._reports = [report for _, report in results]
        self._tallies: dict[int, Tally] = {}  # of those reports
        self._statuses_held = self.statuses(results[0].report.threshold if results else 0)
        self._lock = threading.RLock()  # a rerun's thread starts before the last one has stopped
        self.verdicts: Verdicts = {}
        self.judged: Mask = np.zeros(count, dtype=bool)  # by anyone
        self.disputed: Mask = np.zeros(count, dtype=bool)
        self.carried, self.unsure, self.noted = np.zeros((3, count), dtype=bool)
        self.by: defaultdict[str, Mask] = defaultdict(lambda: np.zeros(count, dtype=bool))
        self._compared, self._agreed = np.zeros((2, count), dtype=bool)
        self._review_statuses = np.tile(_codes(ClaimReview()), (count, 1))
        self.update({self.keys[row]: case.verdicts for row, (case, _) in enumerate(results) if case.verdicts})

    def update(self, verdicts: Verdicts) -> "Run":
        if verdicts is not (old := self.verdicts):
            for key in {*old, *verdicts}:
                if old.get(key) is not verdicts.get(key):
                    for row in self.rows_of.get(key, ()):
                        self._take(row, verdicts.get(key, ()))
            self.verdicts = verdicts
        return self

    def _take(self, row: int, verdicts: tuple[Verdict, ...]) -> None:
        reviews = claim_reviews(self.results[row].report, verdicts)
        for place, review in zip(self.places(row), reviews, strict=True):
            people = {verdict.person for verdict in review.verdicts}
            for person in {*self.by, *people}:
                self.by[person][place] = person in people
            self.judged[place], self.disputed[place] = bool(people), review.is_disputed
            self.carried[place], self.unsure[place] = review.is_carried, review.ruling is Ruling.UNSURE
            self.noted[place] = any(verdict.note for verdict in review.verdicts)
            self._compared[place], self._agreed[place] = review.agreed is not None, bool(review.agreed)
            self._review_statuses[place] = _codes(review)

    def at(self, row: int, threshold: float) -> Result:
        case, report = self.results[row]
        given = self.verdicts.get(self.keys[row], ()) if self.verdicts else ()
        return Result(replace(case, verdicts=given), report.at(threshold))

    def reports(self, threshold: float) -> list[Report]:
        """Each answer's report with the statuses of this threshold, after its verdicts."""
        with self._lock:
            reports = self._by_the_scorer(threshold).copy()
        for row, given in self._judged_rows():
            reports[row] = after_review(reports[row], given)
        return reports

    def tallies(self, threshold: float, *, reviewed: bool = True) -> list[Tally]:
        """The counts of each answer: after its verdicts, or else by the scorer alone."""
        with self._lock:
            reports = self._by_the_scorer(threshold)
            self._tallies |= {row: tally_of(one) for row, one in enumerate(reports) if row not in self._tallies}
            tallies = [self._tallies[row] for row in range(len(reports))]
            for row, given in self._judged_rows() if reviewed else ():
                tallies[row] = tally_of(after_review(reports[row], given))
        return tallies

    def totals(self, threshold: float, *, reviewed: bool = True) -> Totals:
        tallies, signature = Counter(self.tallies(threshold, reviewed=reviewed)), self.signature(threshold)
        judged = sum(1 for _ in self._judged_rows()) if reviewed else 0
        return Totals(tallies, signature, self.review_counts(threshold) if reviewed else Counter(), judged)

    def signature(self, threshold: float) -> str:
        return next((report.at(threshold).signature for _, report in self.results if report.error is None), "")

    def _by_the_scorer(self, threshold: float) -> list[Report]:
        statuses = self.statuses(threshold)
        for row in np.unique(self.rows[statuses != self._statuses_held]).tolist():
            self._reports[row] = self.results[row].report.at(threshold)
            self._tallies.pop(row, None)
        self._statuses_held = statuses
        return self._reports

    def _judged_rows(self) -> Iterator[tuple[int, tuple[Verdict, ...]]]:
        return ((row, given) for key, given in self.verdicts.items() for row in self.rows_of.get(key, ()))

    def reviewed_as(self, threshold: float, *review_statuses: ReviewStatus) -> Mask:
        return np.isin(self._review_statuses_at(threshold), list(map(_REVIEW_STATUSES.index, review_statuses)))

    def review_counts(self, threshold: float) -> Counter[ReviewStatus]:
        counts = np.bincount(self._review_statuses_at(threshold)).tolist()
        return Counter(dict(zip(_REVIEW_STATUSES, counts, strict=False)))

    @property
    def to_look_at(self) -> Mask:
        """The claims that have no verdict, or only carried ones that leave them open."""
        return (self.reviewable & ~self.judged) | (self.carried & (self.unsure | self.disputed))

    @property
    def agreement(self) -> tuple[int, int]:
        """How many claims people judged alike, and how many several people judged, each before any settling."""
        return int(self._agreed.sum()), int(self._compared.sum())

    def _review_statuses_at(self, threshold: float) -> Numbers:
        return np.where(self.raised(threshold), self._review_statuses[:, 1], self._review_statuses[:, 0])


def _codes(claim_review: ClaimReview) -> list[int]:
    return [_REVIEW_STATUSES.index(claim_review.review_status(is_raised)) for is_raised in (False, True)]
