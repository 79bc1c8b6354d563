"""A scored file as arrays, so that any threshold applies to all of its claims at once."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grounding.batch import Result
from grounding.exports.explanations import DOUBTFUL
from grounding.files.columns import LABEL_COLUMNS, plain
from grounding.lazy import lazy
from grounding.report import HIGHEST_THRESHOLD, Claim, Status
from grounding.review.verdicts import Verdict, text_key, verdicts_on

CHECKED = (Status.SUPPORTED, Status.UNSUPPORTED, Status.WRONG_NUMBER, Status.CONTRADICTED)
# What each line of the status rule gives, as a position in CHECKED. The arrays hold no skipped claim.
_RULE_STATUSES = np.array([CHECKED.index(s) if s in CHECKED else -1 for s, _ in Claim(0, 0, "").rule()])
Mask = NDArray[np.bool_]
Numbers = NDArray[np.int64]
_MOST_VALUES = 200


def word_share(claim: Claim) -> float:
    """Its word overlap, under any scorer. A claim that is only figures has all or none."""
    if claim.words_total:
        return claim.has_source * claim.words_found / claim.words_total
    return float(claim.has_source and not any(finding.fails for finding in claim.findings))


class Count(NamedTuple):
    """The claims of one answer. A citation of a missing chunk is a fault, whatever the status of its claim."""

    supported: int
    checked: int

    @property
    def faults(self) -> int:
        return self.checked - self.supported

    @property
    def share(self) -> float | None:
        return self.supported / self.checked if self.checked else None


class ScoredFile:
    """Arrays have one entry for each checked claim of the file. A `row` is an answer's position in `results`."""

    def __init__(self, results: Sequence[Result]) -> None:
        self.results = results
        places = [
            (row, i, c, r) for row, (_, r) in enumerate(results) for i, c in enumerate(r.claims) if c.reason is None
        ]
        self.rows: Numbers = np.array([row for row, *_ in places], dtype=np.int64)
        self.indexes: Numbers = np.array([index for _, index, *_ in places], dtype=np.int64)
        self.scores: NDArray[np.float64] = np.array([claim.score for *_, claim, _ in places])
        self.limits: NDArray[np.float64] = np.array([c.flagged_above(r.min_sources) for *_, c, r in places])
        self._doubts = np.array([any(f.doubts for f in claim.findings) for *_, claim, _ in places], dtype=np.bool_)
        rules = [[above for _, above in claim.rule(report.min_sources)] for *_, claim, report in places]
        self._rules = np.array(rules).reshape(-1, len(_RULE_STATUSES))
        self.answer_limits: NDArray[np.float64] = np.array(
            [min((c.flagged_above(r.min_sources) for c in r.claims), default=HIGHEST_THRESHOLD) for _, r in results]
        )
        self.errors = [row for row, (_, report) in enumerate(results) if report.error]
        always = np.bincount(self.rows[self.limits < 0], minlength=len(results))
        self.worst_first: Numbers = np.lexsort((self.answer_limits, -always))
        self.claims_worst_first: Numbers = np.argsort(np.argsort(self.worst_first)[self.rows], kind="stable")
        self._judged: dict[int, tuple[Sequence[Verdict], dict[int, list[Verdict]]]] = {}

    def statuses(self, threshold: float) -> Numbers:
        """Each claim's status, as its position in CHECKED."""
        found: Numbers = _RULE_STATUSES[(threshold > self._rules).argmax(axis=1)]
        return found

    def doubtful(self, threshold: float) -> Mask:
        found: Mask = self._doubts & (self.statuses(threshold) == CHECKED.index(Status.SUPPORTED))
        return found

    def having(self, names: Collection[str], threshold: float) -> Mask:
        """The claims of any of these statuses. The doubtful ones go by a name of their own, and not as supported."""
        doubtful = self.doubtful(threshold)
        wanted = np.isin(self.statuses(threshold), [i for i, status in enumerate(CHECKED) if status in names])
        return (wanted & ~doubtful) | (doubtful & (DOUBTFUL in names))

    def counts(self, threshold: float) -> dict[Status, int]:
        return dict(zip(CHECKED, np.bincount(self.statuses(threshold), minlength=len(CHECKED)).tolist(), strict=True))

    def counts_by_answer(self, threshold: float) -> list[Count]:
        supported = np.bincount(self.rows[self.limits >= threshold], minlength=len(self.results))
        return list(map(Count, supported.tolist(), self._checked_or_flagged))

    @lazy
    def _checked_or_flagged(self) -> list[int]:
        return [sum(claim.reason is None or claim.flagged for claim in report.claims) for _, report in self.results]

    def claim(self, place: int) -> Claim:
        return self.results[int(self.rows[place])].report.claims[int(self.indexes[place])]

    def places(self, row: int) -> range:
        """Where an answer's claims are in the arrays."""
        return range(*self.rows.searchsorted([row, row + 1]))

    def at(self, row: int, threshold: float) -> Result:
        case, report = self.results[row]
        return Result(case, report.at(threshold))

    def place_of(self, row: int, index: int) -> int | None:
        """Where an answer's claim is in the arrays, unless it was skipped or is not scored."""
        return next((place for place in self.places(row) if self.indexes[place] == index), None)

    @lazy
    def word_shares(self) -> NDArray[np.float64]:
        return np.array([word_share(self.claim(place)) for place in range(len(self.rows))])

    @lazy
    def keys(self) -> list[str]:
        return [text_key(case) for case, _ in self.results]

    @lazy
    def texts(self) -> list[str]:
        return [f"{case.id}\n{case.question or ''}\n{case.answer}".casefold() for case, _ in self.results]

    @lazy
    def columns(self) -> dict[str, dict[str, list[int]]]:
        """The file's own columns that have few enough values to filter by, with the rows of each value."""
        found: dict[str, dict[str, list[int]]] = {}
        for row, (case, _) in enumerate(self.results):
            for name, value in case.extra.items():
                if not isinstance(value, list | dict) and len(values := found.setdefault(name, {})) <= _MOST_VALUES:
                    values.setdefault("" if value is None else str(value), []).append(row)
        return {n: v for n, v in found.items() if 1 < len(v) <= _MOST_VALUES and plain(n) not in LABEL_COLUMNS[1:]}

    def judged(self, verdicts: Mapping[str, Sequence[Verdict]]) -> dict[int, list[Verdict]]:
        """The verdicts on each claim that has any, by its place in the arrays."""
        found: dict[int, list[Verdict]] = {}
        for row, key in enumerate(self.keys if verdicts else ()):
            if given := verdicts.get(key):
                if row not in self._judged or self._judged[row][0] != given:
                    on = {place: verdicts_on(self.claim(place), given) for place in self.places(row)}
                    self._judged[row] = given, {place: some for place, some in on.items() if some}
                found |= self._judged[row][1]
        return found
