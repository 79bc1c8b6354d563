"""A scored file as arrays, so that any threshold applies to all of its claims at once."""

import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from grounding.files.columns import LABEL_COLUMNS, plain
from grounding.reading.lazy import lazy
from grounding.report import DOUBTFUL, HIGHEST_THRESHOLD, Claim, Status
from grounding.runs.batch import Result
from grounding.runs.verdicts.history import text_key

STATUSES = tuple(Status)
_RULE_STATUSES = np.array([STATUSES.index(status) for status, _ in Claim(0, 0, "").rule()])
Mask = NDArray[np.bool_]
Numbers = NDArray[np.int64]
_MOST_VALUES = 200


def word_share(claim: Claim) -> float:
    """A claim's word overlap, under any scorer. One that is only figures has all or none."""
    if claim.words_total:
        return claim.has_source * claim.words_found / claim.words_total
    return float(claim.has_source and not any(finding.fails for finding in claim.findings))


def claim_ids(claims: Iterable[Claim]) -> list[str]:
    """The ids of an answer's claims. Each is a hash of its text, so it outlasts edits elsewhere."""
    return _told_apart(f"{zlib.crc32(claim.text.encode('utf-8', 'surrogatepass')):x}" for claim in claims)


def _told_apart(names: Iterable[str]) -> list[str]:
    """The names, each with its number after it if it has come before."""
    seen, found = Counter[str](), []
    for name in names:
        found.append(f"{name}-{seen[name]}" if seen[name] else name)
        seen[name] += 1
    return found


class ScoredFile:
    """Results as arrays with one `place` for each claim, skipped or not. A `row` is an answer's index in `results`."""

    def __init__(self, results: Sequence[Result]) -> None:
        self.results = results
        places = [(row, claim, report) for row, (_, report) in enumerate(results) for claim in report.claims]
        self.rows: Numbers = np.array([row for row, *_ in places], dtype=np.int64)
        self.checked: Mask = np.array([claim.reason is None for _, claim, _ in places], dtype=np.bool_)
        self.scores: NDArray[np.float64] = np.array([claim.score for *_, claim, _ in places])
        self.limits: NDArray[np.float64] = np.array([c.flagged_above(r.min_sources) for *_, c, r in places])
        self.reviewable: Mask = self.checked | (self.limits < 0)  # skipped text can still cite a missing source
        self._doubts = np.array([any(f.doubts for f in claim.findings) for *_, claim, _ in places], dtype=np.bool_)
        self._wrong_numbers = np.array([claim.has_wrong_number for *_, claim, _ in places], dtype=np.bool_)
        rules = [[above for _, above in claim.rule(report.min_sources)] for *_, claim, report in places]
        self._rules = np.array(rules).reshape(-1, len(_RULE_STATUSES))
        self.answer_limits: NDArray[np.float64] = np.array(
            [min((c.flagged_above(r.min_sources) for c in r.claims), default=HIGHEST_THRESHOLD) for _, r in results]
        )
        self.errors = [row for row, (_, report) in enumerate(results) if report.error]
        always = np.bincount(self.rows[self.limits < 0], minlength=len(results))
        self.worst_first: Numbers = np.lexsort((self.answer_limits, -always))
        self.claims_worst_first: Numbers = np.argsort(np.argsort(self.worst_first)[self.rows], kind="stable")
        self.turns: Numbers = np.argsort(self.claims_worst_first)
        self._statuses: tuple[float, Numbers] | None = None

    def statuses(self, threshold: float) -> Numbers:
        """Each claim's status, as its position in STATUSES."""
        if (last := self._statuses) is None or last[0] != threshold:
            self._statuses = last = threshold, _RULE_STATUSES[(threshold > self._rules).argmax(axis=1)]
        return last[1]

    def doubtful(self, threshold: float) -> Mask:
        found: Mask = self._doubts & (self.statuses(threshold) == STATUSES.index(Status.SUPPORTED))
        return found

    def raised(self, threshold: float) -> Mask:
        """The claims that are flagged or doubtful."""
        return (self.limits < threshold) | self.doubtful(threshold)

    def having(self, names: Collection[str], threshold: float) -> Mask:
        """The claims of any of these statuses. The doubtful ones go by a name of their own, and not as supported.

        An unsupported claim with a wrong number goes by both names.
        """
        doubtful = self.doubtful(threshold)
        wanted = np.isin(self.statuses(threshold), [i for i, status in enumerate(STATUSES) if status in names])
        wrong_numbers = self._wrong_numbers & (Status.WRONG_NUMBER in names)
        return np.where(doubtful, DOUBTFUL in names, wanted) | wrong_numbers

    def counts(self, threshold: float) -> dict[str, int]:
        """The checked claims by the names that `having` takes."""
        names = (*(status for status in STATUSES if status is not Status.SKIPPED), DOUBTFUL)
        return {name: int(self.having([name], threshold).sum()) for name in names}

    def locate(self, place: int) -> tuple[int, int]:
        """A claim's row, and its number in that answer."""
        row = int(self.rows[place])
        return row, place - self.places(row).start

    def places(self, row: int) -> range:
        """Where an answer's claims are in the arrays."""
        return range(*self.rows.searchsorted([row, row + 1]))

    @lazy
    def answer_ids(self) -> list[str]:
        """Each answer's id, which follows from its texts, whatever its row."""
        return _told_apart(key[:12] for key in self.keys)

    def claim_id(self, place: int) -> str:
        """A claim's id, after that of its answer."""
        row, number = self.locate(place)
        return f"{self.answer_ids[row]}.{claim_ids(self.results[row].report.claims)[number]}"

    def find(self, name: str) -> tuple[int, int | None] | None:
        """The row of the answer or the claim with that id, and a claim's number there."""
        answer, _, claim = name.partition(".")
        if (row := self._row_of.get(answer)) is None:
            return None
        ids = claim_ids(self.results[row].report.claims)
        return (row, ids.index(claim)) if claim in ids else None if claim else (row, None)

    def place_of(self, name: str) -> int | None:
        row, number = self.find(name) or (0, None)
        return None if number is None else self.places(row)[number]

    @lazy
    def _row_of(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.answer_ids)}

    @lazy
    def repeated_questions(self) -> set[str]:
        return {asked for asked, n in Counter(case.question for case, _ in self.results).items() if asked and n > 1}

    @lazy
    def by_limit(self) -> Numbers:
        """The checked claims that a threshold can clear, lowest first."""
        movable = np.flatnonzero(self.checked & (self.limits >= 0))
        return movable[np.argsort(self.limits[movable], kind="stable")]

    @lazy
    def word_shares(self) -> NDArray[np.float64]:
        return np.array([word_share(claim) for _, report in self.results for claim in report.claims])

    @lazy
    def keys(self) -> list[str]:
        return [text_key(case) for case, _ in self.results]

    @lazy
    def rows_of(self) -> dict[str, list[int]]:
        """The rows of each answer, by the key of its texts."""
        found: dict[str, list[int]] = {}
        for row, key in enumerate(self.keys):
            found.setdefault(key, []).append(row)
        return found

    @lazy
    def texts(self) -> list[str]:
        return [f"{case.id}\n{case.question or ''}\n{case.answer}".casefold() for case, _ in self.results]

    @lazy
    def columns(self) -> dict[str, dict[str, list[int]]]:
        """The file's own columns that have few enough values to filter by, with the rows of each value."""
        found: dict[str, dict[str, list[int]]] = {}
        for row, (case, _) in enumerate(self.results):
            for name, value in case.extra.items():
                if case.reference and value == case.reference:
                    continue
                if not isinstance(value, list | dict) and len(values := found.setdefault(name, {})) <= _MOST_VALUES:
                    values.setdefault("" if value is None else str(value), []).append(row)
        return {n: v for n, v in found.items() if 1 < len(v) <= _MOST_VALUES and plain(n) not in LABEL_COLUMNS[1:]}
