"""What the view shows at every threshold of the slider, worked out here so that the browser only picks."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Generic, NamedTuple, TypeVar

from markupsafe import Markup

from grounding.files.verdicts import Verdict
from grounding.judging.scorers.registry import find_scorer
from grounding.report import Claim, Report
from grounding.runs.totals import Tally, tally_of
from grounding.runs.verdicts.claim_review import ReviewStatus, claim_reviews, is_raised
from grounding.views.explanations import Badge, badge, counted_as
from grounding.views.html.macros import parts

T = TypeVar("T")
BELOW_ALL = -1.0


class Stage(NamedTuple, Generic[T]):
    """A value that holds at thresholds above a number, up to that of the next stage."""

    above: float
    value: T


def steps_of(report: Report) -> Sequence[float]:
    """The slider's thresholds, and the report's own."""
    steps = find_scorer(report.scorer).scale.steps
    return steps if report.threshold in steps else sorted([*steps, report.threshold])


def turning_points(claims: Iterable[Claim], steps: Sequence[float]) -> list[Stage[float]]:
    """A threshold for each run of steps over which the claims stay the same. Only their scores meet a threshold."""
    scores = {score for claim in claims for score in (claim.score, *(one.score for one in claim.backing))}
    firsts = sorted({bisect_right(steps, score) for score in scores} - {0, len(steps)})
    return [Stage(BELOW_ALL, steps[0]), *(Stage(steps[first - 1], steps[first]) for first in firsts)]


def stepped(stages: Iterable[tuple[float, T]], threshold: float, caller: Callable[[T], Markup]) -> Markup:
    """The element that `caller` draws for this threshold, then a template from which `view.js` swaps in the others."""
    drawn = (Stage(above, caller(value)) for above, value in stages)
    distinct = [next(same) for _, same in groupby(drawn, key=itemgetter(1))]
    at = sum(stage.above < threshold for stage in distinct) - 1
    return parts.stepped(distinct, at) if len(distinct) > 1 else distinct[0].value


class Counted(Generic[T]):
    """Counts at every threshold, held as their changes, so that a run of any length takes the same memory."""

    def __init__(self) -> None:
        self._changes: Counter[tuple[float, T]] = Counter()

    def add(self, stages: Iterable[Stage[T]]) -> None:
        self.add_sets(Stage(above, {value}) for above, value in stages)

    def add_sets(self, stages: Iterable[Stage[set[T]]]) -> None:
        """Count one thing under several values at once."""
        before: set[T] = set()
        for above, values in stages:
            self._changes.update({(above, value): 1 if value in values else -1 for value in values ^ before})
            before = values

    def merge(self, other: "Counted[T]") -> None:
        self._changes.update(other._changes)

    def at(self, threshold: float) -> Counter[T]:
        return [stage.value for stage in self.stages() if stage.above < threshold][-1]

    def stages(self) -> Iterator[Stage[Counter[T]]]:
        counts: Counter[T] = Counter()
        if not self._changes:
            yield Stage(BELOW_ALL, counts)
        for above, changes in groupby(sorted(self._changes.items()), key=lambda item: item[0][0]):
            counts.update({value: change for (_, value), change in changes})
            yield Stage(above, +counts)


class Sweep:
    """The counts and the chart of any number of answers."""

    def __init__(self) -> None:
        self.tallies: Counted[Tally] = Counted()
        self.claims: Counted[Badge] = Counted()
        self.bars: dict[int, Counted[Badge]] = {}
        self.review_statuses: Counted[ReviewStatus] = Counted()

    def add(
        self, report: Report, bar_of: Callable[[Claim], int] | None = None, waiting: Mapping[int, Badge] | None = None
    ) -> None:
        """Count a report. A claim that is `waiting` for its score is counted under that badge, and is in no bar."""
        steps, scale = steps_of(report), find_scorer(report.scorer).scale
        for number, claim in enumerate(report.claims):
            if waiting and number in waiting:
                self.claims.add([Stage(BELOW_ALL, waiting[number])])
                continue
            points = turning_points([claim], steps)
            statuses = [Stage(above, claim.status_at(at, report.min_sources)) for above, at in points]
            self.claims.add_sets(Stage(above, counted_as(claim, status)) for above, status in statuses)
            if claim.reason is None:
                badges = (Stage(above, badge(claim, status)) for above, status in statuses)
                self.bars.setdefault(bar_of(claim) if bar_of else scale.bar(claim.score), Counted()).add(badges)

    def add_totals(self, report: Report, verdicts: Sequence[Verdict]) -> None:
        """Count it for the summary of a run too: by the scorer alone, and by what review made of each claim."""
        points = turning_points(report.claims, steps_of(report))
        self.tallies.add(Stage(above, tally_of(report.at(threshold))) for above, threshold in points)
        for claim, review in zip(report.claims, claim_reviews(report, verdicts), strict=True):
            self.review_statuses.add(
                Stage(above, review.review_status(is_raised(claim.at(threshold, report.min_sources))))
                for above, threshold in turning_points([claim], steps_of(report))
            )

    def merge(self, other: "Sweep") -> None:
        self.review_statuses.merge(other.review_statuses)
        self.tallies.merge(other.tallies)
        self.claims.merge(other.claims)
        for number, bar in other.bars.items():
            self.bars.setdefault(number, Counted()).merge(bar)
