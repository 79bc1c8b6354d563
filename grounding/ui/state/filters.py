"""Which claims of the open file are to be reviewed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from grounding.files.verdicts import Draw
from grounding.runs.queue import Queue, in_turn, worst_first
from grounding.runs.run import Run
from grounding.runs.sampling import USUAL_SIZE, Sample
from grounding.runs.scored_file import Mask, Numbers
from grounding.runs.verdicts.claim_review import ReviewStatus

_LONGEST_SAID = 120  # characters


class Show(StrEnum):
    ALL = "All claims"
    RAISED = "Flagged and doubtful"
    UNREVIEWED = "Unreviewed"
    DISPUTED = "Disagreements"
    OVERRULED = "Scorer overruled"
    SAMPLE = "Sample for a threshold"


class Picked(NamedTuple):
    """Some answers that another page has opened, and what they have in common."""

    says: str
    rows: Sequence[int]


@dataclass
class Filters:
    """Review's filters. A sample ignores the others, since it must be of the whole file."""

    show: Show = Show.ALL
    search: str = ""
    statuses: list[str] = field(default_factory=list)
    column: str | None = None
    values: list[str] = field(default_factory=list)
    bar: int | None = None
    picked: Picked | None = None
    bar_ranges: Sequence[str] = ()  # the scores of each bar of the chart
    sample_size: int = USUAL_SIZE
    _matches: tuple[str, Run, Mask] | None = None
    _sample: tuple[Run, Sample] | None = None

    def clear(self) -> None:
        self.search, self.statuses, self.column, self.values, self.bar = "", [], None, [], None
        self.picked = None

    @property
    def narrowing(self) -> list[str]:
        """The filters in use, other than `show`, in words."""
        return [] if self.show is Show.SAMPLE else [
            *([self.picked.says[:_LONGEST_SAID].rstrip(".")] if self.picked else []),
            *[f"the text “{self.search.strip()}”"] * bool(self.search.strip()),
            *[" or ".join(self.statuses)] * bool(self.statuses),
            *[f"{self.column}: {' or '.join(self.values)}"] * bool(self.column and self.values),
            *(f"scores from {scores}" for bar, scores in enumerate(self.bar_ranges) if bar == self.bar),
        ]  # fmt: skip

    @property
    def says(self) -> str:
        return "; ".join([self.show.lower()] * (self.show is not Show.ALL) + self.narrowing)

    def sample(self, run: Run) -> Sample:
        if self._sample is None or self._sample[0] is not run:
            self._sample = run, Sample(run)
        return self._sample[1]

    def draw_of(self, run: Run, place: int) -> Draw | None:
        is_drawn = self.show is Show.SAMPLE and place in self.sample(run).places[: self.sample_size]
        return self.sample(run).draw_of(place) if is_drawn else None

    def queue(self, run: Run, threshold: float, bars: Numbers, me: str) -> Queue:
        """The claims that pass the filters, in the order of review. `bars` has each claim's bar of the chart."""
        if self.show is Show.SAMPLE:
            return self._sampled(run)
        wanted = [run.having(self.statuses, threshold)] if self.statuses else []
        wanted += [] if self.bar is None else [(bars == self.bar) & run.checked]
        if self.show is Show.RAISED:
            wanted.append(run.raised(threshold))
        elif self.show is Show.UNREVIEWED:
            wanted.append(run.reviewable & ~run.judged)
        elif self.show is Show.DISPUTED:
            wanted.append(run.disputed)
        elif self.show is Show.OVERRULED:
            wanted.append(run.reviewed_as(threshold, ReviewStatus.DISMISSED, ReviewStatus.MISSED))
        done = ~run.disputed if self.show is Show.DISPUTED else run.by[me]
        return worst_first(run, self._answers(run), np.all(wanted, axis=0) if wanted else None, done)

    def _answers(self, run: Run) -> Mask:
        answers = np.ones(len(run.results), dtype=bool)
        if wanted := self.search.strip().casefold():
            if self._matches is None or self._matches[:2] != (wanted, run):
                self._matches = wanted, run, np.array([wanted in text for text in run.texts])
            answers &= self._matches[2]
        if self.column in run.columns and self.values:
            rows = [row for value in self.values for row in run.columns[self.column].get(value, [])]
            answers &= np.isin(np.arange(len(answers)), rows)
        return answers & np.isin(np.arange(len(answers)), self.picked.rows) if self.picked else answers

    def _sampled(self, run: Run) -> Queue:
        """The sample's queue. A claim is done once anybody has judged it as a part of this sample."""
        sample = self.sample(run)
        draws = {verdict.draw for key, given in run.verdicts.items() if key in run.rows_of for verdict in given}
        judged = sum(draw is not None and draw[:2] == (sample.file, sample.scheme) for draw in draws)
        self.sample_size = max(self.sample_size, judged)
        places, done = sample.places[: self.sample_size], np.zeros(len(run.rows), dtype=bool)
        done[places] = [sample.draw_of(place) in draws for place in places.tolist()]
        return in_turn(run, places, done)
