"""What people have said of a scored file, as arrays beside the scorer's."""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from grounding.files.verdicts import Verdict
from grounding.runs.batch import Result
from grounding.runs.scored_file import Mask, Numbers, ScoredFile
from grounding.runs.verdicts.claim_review import ClaimReview, ReviewStatus, claim_reviews
from grounding.runs.verdicts.store import Verdicts

_REVIEW_STATUSES = tuple(ReviewStatus)


class ReviewedFile:
    """A scored file's verdicts. `update` reads only answers that changed, so a large file keeps up with the keys."""

    def __init__(self, run: ScoredFile) -> None:
        self.run, count = run, len(run.rows)
        self.verdicts: Verdicts = {}
        self.judged: Mask = np.zeros(count, dtype=bool)  # by anyone
        self.disputed: Mask = np.zeros(count, dtype=bool)
        self.by: defaultdict[str, Mask] = defaultdict(lambda: np.zeros(count, dtype=bool))
        self._compared, self._agreed = np.zeros((2, count), dtype=bool)
        self._review_statuses = np.tile(_codes(ClaimReview()), (count, 1))

    def update(self, verdicts: Verdicts) -> "ReviewedFile":
        if verdicts is not (old := self.verdicts):
            for key in {*old, *verdicts}:
                if old.get(key) is not verdicts.get(key):
                    for row in self.run.rows_of.get(key, ()):
                        self._take(row, verdicts.get(key, ()))
            self.verdicts = verdicts
        return self

    def _take(self, row: int, verdicts: tuple[Verdict, ...]) -> None:
        reviews = claim_reviews(self.run.results[row].report, verdicts)
        for place, review in zip(self.run.places(row), reviews, strict=True):
            people = {verdict.person for verdict in review.verdicts}
            for person in {*self.by, *people}:
                self.by[person][place] = person in people
            self.judged[place], self.disputed[place] = bool(people), review.is_disputed
            self._compared[place], self._agreed[place] = review.agreed is not None, bool(review.agreed)
            self._review_statuses[place] = _codes(review)

    def at(self, row: int, threshold: float) -> Result:
        return with_verdicts(self.run, row, threshold, self.verdicts)

    def having(self, threshold: float, *review_statuses: ReviewStatus) -> Mask:
        return np.isin(self._review_statuses_at(threshold), list(map(_REVIEW_STATUSES.index, review_statuses)))

    def counts(self, threshold: float) -> Counter[ReviewStatus]:
        counts = np.bincount(self._review_statuses_at(threshold)).tolist()
        return Counter(dict(zip(_REVIEW_STATUSES, counts, strict=False)))

    @property
    def agreement(self) -> tuple[int, int]:
        """How many claims people judged alike, and how many several people judged, each before any settling."""
        return int(self._agreed.sum()), int(self._compared.sum())

    def _review_statuses_at(self, threshold: float) -> Numbers:
        return np.where(self.run.raised(threshold), self._review_statuses[:, 1], self._review_statuses[:, 0])


def with_verdicts(run: ScoredFile, row: int, threshold: float, verdicts: Verdicts) -> Result:
    case, report = run.at(row, threshold)
    return Result(replace(case, verdicts=verdicts.get(run.keys[row], ()) if verdicts else ()), report)


def _codes(claim_review: ClaimReview) -> list[int]:
    return [_REVIEW_STATUSES.index(claim_review.review_status(is_raised)) for is_raised in (False, True)]
