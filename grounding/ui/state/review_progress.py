"""One reviewer's way through a file: filters, the current claim, verdicts and undo."""

from dataclasses import dataclass, field

import numpy as np
import streamlit as st

from grounding.errors import StoreError
from grounding.review.queue import Queue, make_queue
from grounding.review.scored_file import ScoredFile
from grounding.review.verdicts import Verdict
from grounding.settings import Settings
from grounding.ui.components import charts
from grounding.ui.state.stored_verdicts import store


@dataclass
class ReviewProgress:
    """`place` is the current claim in the run's arrays."""

    reviewer: str = ""
    note: str = ""
    search: str = ""
    statuses: list[str] = field(default_factory=list)
    column: str | None = None
    values: list[str] = field(default_factory=list)
    row: int | None = None
    place: int | None = None
    problem: str = ""
    _given: list[tuple[Verdict, int, int]] = field(default_factory=list)  # with the row, and the claim's index
    _run: ScoredFile | None = None
    _filters: object = None
    _matches: tuple[str, list[bool]] = ("", [])

    def follow(self, run: ScoredFile) -> None:
        """Stay on the same claim when the run grows, or another scorer's takes its place."""
        if self._run is not None and run is not self._run and self.row is not None:
            self._return_to(run, self.row, -1 if self.place is None else int(self._run.indexes[self.place]))
        self._run = run

    def _return_to(self, run: ScoredFile, row: int, index: int) -> None:
        self.row, self.place = (row, run.place_of(row, index)) if row < len(run.results) else (None, None)

    def queue(self, run: ScoredFile, settings: Settings, plot: charts.Plot, bars: list[int], done: set[int]) -> Queue:
        answers = np.ones(len(run.results), dtype=bool)
        if wanted := self.search.strip().casefold():
            if (self._matches[0], len(self._matches[1])) != (wanted, len(answers)):
                self._matches = wanted, [wanted in text for text in run.texts]
            answers &= self._matches[1]
        if self.column in run.columns and self.values:
            answers &= np.isin(
                np.arange(len(answers)), [r for v in self.values for r in run.columns[self.column].get(v, [])]
            )
        claims = run.having(self.statuses, settings.cut) if self.statuses else None
        if bars:
            claims = np.isin(charts.bins_of(*plot), bars) & (True if claims is None else claims)
        queue = make_queue(run, answers, claims)
        filters = (wanted, tuple(self.statuses), self.column, tuple(self.values), tuple(bars), self.reviewer)
        if filters != self._filters or self.row is None:
            self._filters, first = filters, queue.first_open(done)
            self.row = self.place = None
            if first is not None:
                self.go_to(run, first)
            elif len(queue.rows):
                self.open_answer(run, queue, int(queue.rows[0]), done)
        return queue

    def go_to(self, run: ScoredFile, place: int) -> None:
        self.row, self.place = int(run.rows[place]), place

    def open_answer(self, run: ScoredFile, queue: Queue, row: int, done: set[int]) -> None:
        places = queue.places[run.rows[queue.places] == row].tolist()
        self.row, self.place = (
            row,
            next((place for place in places if place not in done), places[0] if places else None),
        )

    def judge(self, run: ScoredFile, queue: Queue, done: set[int], threshold: float, backed: bool) -> None:
        """Save a verdict on the current claim and move on. If it cannot be saved, stay."""
        if self.place is None or self.row is None:
            return
        claim, (case, report) = run.claim(self.place), run.at(self.row, threshold)
        # A field that was left for this button may not have reported its change yet.
        reviewer, note = (st.session_state.get(name, getattr(self, name)).strip() for name in ("reviewer", "note"))
        verdict = Verdict(claim.start, claim.end, backed, reviewer, note, report.signature)
        try:
            store().give(case, verdict)
        except StoreError as error:
            self.problem = str(error)
            return
        self._given.append((verdict, self.row, int(run.indexes[self.place])))
        self.note = self.problem = ""
        if (following := queue.first_open(done | {self.place}, self.place)) is not None:
            self.go_to(run, following)

    @property
    def can_undo(self) -> bool:
        return bool(self._given)

    def undo(self, run: ScoredFile) -> None:
        if self._given:
            verdict, row, index = self._given[-1]
            try:
                store().remove(verdict)
            except StoreError as error:
                self.problem = str(error)
                return
            self._given.pop()
            self.note, self.problem = verdict.note, ""
            self._return_to(run, row, index)
