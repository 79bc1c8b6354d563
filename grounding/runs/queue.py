"""The claims that Review's filters leave, in the order of review, and the way through them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache

import numpy as np

from grounding.files.verdicts import Draw
from grounding.runs.run import Run
from grounding.runs.sampling import USUAL_SIZE, Sample
from grounding.runs.scored_file import Mask, Numbers
from grounding.runs.verdicts.claim_review import ReviewStatus

sample_of = lru_cache(maxsize=2)(Sample)


class Show(StrEnum):
    ALL = "All claims"
    NEW = "To look at"
    RAISED = "Flagged and doubtful"
    CARRIED = "Carried"
    UNSURE = "Unsure"
    NOTED = "With notes"
    DISPUTED = "Disagreements"
    OVERRULED = "Scorer overruled"
    SAMPLE = "Sample for a threshold"


@dataclass
class Filters:
    """Review's filters. A sample ignores the others, since it must be of the whole file."""

    show: Show | None = None  # until a file is first shown
    search: str = ""
    statuses: list[str] = field(default_factory=list)
    column: str | None = None
    values: list[str] = field(default_factory=list)
    bar: int | None = None  # of the chart
    picked: str = ""  # what the answers that another page has opened have in common,
    picked_rows: list[int] = field(default_factory=list)  # and their rows
    sample_size: int = USUAL_SIZE

    def clear(self) -> None:
        self.search, self.statuses, self.column, self.values, self.bar = "", [], None, [], None
        self.picked, self.picked_rows = "", []

    def narrowing(self, bar_ranges: Sequence[str] = ()) -> list[str]:
        """The filters in use, other than `show`, in words. `bar_ranges` names the scores of each bar."""
        return [] if self.show is Show.SAMPLE else [
            *[self.picked] * bool(self.picked and self.picked_rows),
            *[f"the text “{self.search.strip()}”"] * bool(self.search.strip()),
            *[" or ".join(self.statuses)] * bool(self.statuses),
            *[f"{self.column}: {' or '.join(self.values)}"] * bool(self.column and self.values),
            *(f"scores from {scores}" for bar, scores in enumerate(bar_ranges) if bar == self.bar),
        ]  # fmt: skip

    def says(self, bar_ranges: Sequence[str] = ()) -> str:
        return "; ".join([str(self.show).lower()] * (self.show not in (None, Show.ALL)) + self.narrowing(bar_ranges))

    def draw_of(self, run: Run, place: int) -> Draw | None:
        """How a claim was drawn, if it is judged as a part of the sample."""
        is_drawn = self.show is Show.SAMPLE and place in _sampled(run, self.sample_size).places
        return sample_of(run).draw_of(place) if is_drawn else None


@dataclass(frozen=True, slots=True)
class Queue:
    """The answers (`rows`) and their claims (`places`), both in the order of review.

    `turns` and `done` are of every claim of the file, so that one which is not in the queue still has a next.
    """

    rows: Numbers
    places: Numbers
    turns: Numbers
    done: Mask

    @property
    def open(self) -> Numbers:
        return self.places[~self.done[self.places]]

    def open_after(self, place: int | None) -> Numbers:
        """The claims not yet done, from the next one on, and then round from the start."""
        left = self.open
        return left if place is None else np.roll(left, -self.turns[left].searchsorted(self.turns[place], "right"))

    def first_open(self, after: int | None = None) -> int | None:
        return next(iter(self.open_after(after)[:1].tolist()), None)

    def beside(self, place: int, step: int) -> int | None:
        """The next claim, or with a `step` of -1 the one before."""
        at = self.turns[self.places].searchsorted(self.turns[place], "right" if step > 0 else "left") - (step < 0)
        return int(self.places[at]) if 0 <= at < len(self.places) else None


def queue_of(run: Run, filters: Filters, threshold: float, bars: Numbers, me: str) -> Queue:
    """The claims that pass the filters, worst answer first. With no filter on claims, it lists answers with none too.

    A claim is done once a verdict carries to it, or `me` has judged it. `bars` has each claim's bar of the chart.
    """
    if filters.show is Show.SAMPLE:
        return _sampled(run, filters.sample_size)
    kinds: dict[Show, Callable[[], Mask]] = {
        Show.NEW: lambda: run.to_look_at,
        Show.RAISED: lambda: run.raised(threshold),
        Show.CARRIED: lambda: run.carried,
        Show.UNSURE: lambda: run.unsure,
        Show.NOTED: lambda: run.noted,
        Show.DISPUTED: lambda: run.disputed,
        Show.OVERRULED: lambda: run.reviewed_as(threshold, ReviewStatus.DISMISSED, ReviewStatus.MISSED),
    }
    wanted = [kind() for show, kind in kinds.items() if show is filters.show]
    wanted += [run.having(filters.statuses, threshold)] if filters.statuses else []
    wanted += [] if filters.bar is None else [(bars == filters.bar) & run.checked]
    answers, claims = _answers(run, filters), np.all(wanted, axis=0) if wanted else run.reviewable
    if wanted:
        answers &= np.bincount(run.rows[claims], minlength=len(answers)) > 0
    done = (run.by[me] & ~run.carried) | (run.carried & ~run.to_look_at)
    if filters.show in (Show.CARRIED, Show.UNSURE, Show.NOTED, Show.DISPUTED):  # these are there to be gone through
        done = np.zeros_like(done)
    order = run.claims_worst_first
    return Queue(run.worst_first[answers[run.worst_first]], order[(answers[run.rows] & claims)[order]], run.turns, done)


def _answers(run: Run, filters: Filters) -> Mask:
    rows, wanted = np.arange(len(run.results)), filters.search.strip().casefold()
    answers = np.array([wanted in text for text in run.texts]) if wanted else np.ones(len(rows), dtype=bool)
    if filters.column and filters.values and (values := run.columns.get(filters.column)):
        answers &= np.isin(rows, [row for value in filters.values for row in values.get(value, [])])
    return answers & np.isin(rows, filters.picked_rows) if filters.picked and filters.picked_rows else answers


def _sampled(run: Run, size: int) -> Queue:
    """The sample's queue. A claim is done once anybody has judged it as a part of this sample."""
    sample, draws = sample_of(run), {verdict.draw for given in run.verdicts.values() for verdict in given}
    judged = sum(draw is not None and draw[:2] == (sample.file, sample.scheme) for draw in draws)
    places, done, turns = sample.places[: max(size, judged)], np.zeros(len(run.rows), bool), np.full(len(run.rows), -1)
    done[places], turns[places] = [sample.draw_of(place) in draws for place in places.tolist()], np.arange(len(places))
    return Queue(np.array(list(dict.fromkeys(run.rows[places].tolist())), dtype=np.int64), places, turns, done)
