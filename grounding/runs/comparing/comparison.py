"""Two or more runs of the same questions: the change from the first to the last, and the way there."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from grounding.errors import require_share
from grounding.reading.lazy import lazy
from grounding.reading.text.wording import counted
from grounding.report import Citation, Claim, Outcome
from grounding.runs.comparing.change import Pair, Trend, measure_change
from grounding.runs.comparing.errors import Error, Fate, follow_errors
from grounding.runs.comparing.pairing import UNPAIRED, Pairing, pair_runs
from grounding.runs.gate import Decision
from grounding.runs.run import Run
from grounding.runs.totals import Totals

_WRONG = (Outcome.INVENTED, Outcome.DISTORTED)
_WITHHELD = (Outcome.DECLINED, Outcome.NOT_USED, Outcome.EMPTY)


class Point(NamedTuple):
    """One run of a trend, with all of its answers."""

    name: str
    supported_share: float | None
    outcomes: Counter[Outcome]


class Comparison:
    """The change from the first run to the last, by the scorer alone, since verdicts on one would tilt it."""

    def __init__(
        self, runs: Sequence[Run], names: Sequence[str], threshold: float, pairing: Pairing | None = None
    ) -> None:
        self.runs, self.names, self.threshold = runs, names, threshold
        self.ends = runs[0], runs[-1]
        self.pairing = pairing or pair_runs(runs[0].results, runs[-1].results)
        self._tallies = [run.tallies(threshold, reviewed=False) for run in runs]
        self.change = measure_change(self.pairing, self._tallies[0], self._tallies[-1])

    def __str__(self) -> str:
        said = self.change.headline, self.change.detail, self.trade, self.says_of_last_step, self.says_of_errors
        return " ".join(filter(None, said))

    @lazy
    def errors(self) -> list[Error]:
        """The errors that reviewers confirmed in the first run or the last, with what became of each."""
        return follow_errors(self.runs, self.pairing, self.threshold)

    @property
    def says_of_errors(self) -> str:
        counts = Counter(error.fate for error in self.errors)
        fates = (fate for fate in Fate if counts[fate] or fate not in (Fate.APPEARED, Fate.UNCLEAR))
        return f"Confirmed errors: {', '.join(f'{counts[one]:,} {one}' for one in fates)}." if counts else ""

    @lazy
    def last_step(self) -> "Comparison | None":
        """The last run against the one before it, where that is not the first. An earlier gain must hide no drop."""
        return Comparison(self.runs[-2:], self.names[-2:], self.threshold) if len(self.runs) > 2 else None

    @property
    def says_of_last_step(self) -> str:
        return f"Against the run before it: {_continued(self.last_step.change.headline)}" if self.last_step else ""

    @lazy
    def points(self) -> list[Point]:
        totals = (Totals(Counter(tallies)) for tallies in self._tallies)
        return [Point(name, one.supported_share, one.outcomes) for name, one in zip(self.names, totals, strict=True)]

    @lazy
    def outcomes(self) -> dict[Outcome, tuple[int, int]]:
        """How many answers had each outcome before and after, among the questions that both runs have."""
        before, after = (Counter(self._tallies[end][row].outcome for row in self._shared(end)) for end in (0, -1))
        return {outcome: (before[outcome], after[outcome]) for outcome in Outcome}

    @lazy
    def trade(self) -> str:
        """A sentence where fewer answers are wrong and more are withheld, or the other way round."""
        before, after = (self._kinds(end) for end in (0, -1))
        wrong, withheld = (new - old for old, new in zip(before, after, strict=True))
        if wrong * withheld >= 0:
            return ""
        more, fewer = f"{max(wrong, withheld):,} more", f"{-min(wrong, withheld):,} fewer"
        first, second = (fewer, more) if wrong < 0 else (more, fewer)
        return f"It is a trade: answers that invent or distort are {first}, and those that decline or omit {second}."

    def _kinds(self, end: int) -> tuple[int, int]:
        """How many answers are wrong, and how many withheld. One that was not retrieved may be either."""
        tallies = [self._tallies[end][row] for row in self._shared(end)]
        unretrieved = [one for one in tallies if one.outcome == Outcome.NOT_RETRIEVED]
        return (
            sum(one.outcome in _WRONG for one in tallies) + sum(one.supported < one.checked for one in unretrieved),
            sum(one.outcome in _WITHHELD for one in tallies) + sum(not one.checked for one in unretrieved),
        )

    def _shared(self, end: int) -> Iterator[int]:
        yield from (pair[end] for pair in self.pairing.rows)
        yield from (row for pool in self.pairing.pools for row in pool[end])

    @property
    def unpaired(self) -> dict[str, list[str]]:
        """The ids of the answers without a partner, under `before` and `after`."""
        sides = zip(UNPAIRED, self.ends, (self.pairing.only_before, self.pairing.only_after), strict=True)
        return {side: [run.results[row].case.id for row in rows] for side, run, rows in sides}

    def judge(self, *, max_drop: float | None = None, fail_on_regression: bool = True) -> Decision:
        """Whether the last run is no worse: by a real drop, or by a fall in the supported share over `max_drop`."""
        change = self.change
        if max_drop is not None:
            require_share("share for --max-drop", max_drop)
        if errors := sum(len(run.errors) for run in self.runs):
            return Decision(False, (f"{counted(errors, 'answer')} could not be read or scored",))
        if change.difference is None or (fail_on_regression and change.trend is Trend.DROP):
            return Decision(False, (_continued(change.headline)[:-1],))
        if max_drop is not None and change.difference < -max_drop - 1e-12:
            return Decision(False, (f"a fall of {-100 * change.difference:.1f} points is over {100 * max_drop:g}",))
        if self.last_step and not (
            step := self.last_step.judge(max_drop=max_drop, fail_on_regression=fail_on_regression)
        ):
            return Decision(False, (f"against the run before the last, {step.reasons[0]}",))
        kinds = {"that got worse": len(change.worse), "that the later run lacks": change.lost}
        kinds["with no partner"] = len(self.pairing.only_after)
        allowed = [f"{counted(count, 'answer')} {kind}" for kind, count in kinds.items() if count]
        return Decision(True, (f"It let through {', '.join(allowed)}.",) if allowed else ())

    def to_dict(self) -> dict[str, Any]:
        change = self.change
        return {
            "before": change.before,
            "after": change.after,
            "change": change.difference,
            "interval": change.interval,
            "trend": change.trend,
            "paired": change.paired,
            "outcomes": {name: {"before": old, "after": new} for name, (old, new) in self.outcomes.items()},
            "trade": self.trade or None,
            "last_step": self.last_step and self.last_step.change.trend,
            "runs": [point._asdict() for point in self.points],
            "worse": list(map(self._pair, change.worse)),
            "better": list(map(self._pair, change.better)),
            "errors": [error._asdict() for error in self.errors],
            **{f"only_{side}": ids for side, ids in self.unpaired.items()},
            "distributions": {side: _tenths(run) for side, run in zip(UNPAIRED, self.ends, strict=True)},
            "signature": self.ends[1].signature(self.threshold),
        }

    def _pair(self, pair: Pair) -> dict[str, Any]:
        case = self.ends[1].results[pair.after].case
        found: dict[str, Any] = {"id": case.id, "question": case.question}
        for side, run, row, count in zip(UNPAIRED, self.ends, pair[:2], pair[2:], strict=True):
            report = run.at(row, self.threshold).report
            flagged = [f"{_fault(claim)}: {claim.text}" for claim in report.claims if claim.flagged]
            found[side] = count._asdict() | {"outcome": report.outcome, "flagged": flagged}
        return found


def _continued(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:]


def _tenths(run: Run) -> list[int]:
    tenths = [min(9, int(score * 10 + 1e-9)) for score in run.scores[run.checked].tolist()]
    return [tenths.count(tenth) for tenth in range(10)]


def _fault(claim: Claim) -> str:
    return "missing citation" if claim.citation is Citation.MISSING else claim.status.replace("-", " ")
