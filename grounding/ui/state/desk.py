"""The text on the Inspect page, with its history and its scores."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TypeVar

import streamlit as st

from grounding.files.cases import Case, Reader
from grounding.files.samples import sample
from grounding.pipeline import check_answer
from grounding.report import Chunk, Claim, Report
from grounding.settings import Settings
from grounding.ui.state.background import Job
from grounding.ui.state.session import kept

OWN_TEXT = "Your own text"
_REPORTS_KEPT = 8
_UNDO_STEPS = 50


@dataclass(frozen=True, slots=True)
class Text:
    answer: str = ""
    question: str = ""
    chunks: tuple[Chunk, ...] = (Chunk(""),)


Key = tuple[Text, Settings]
T = TypeVar("T")


@cache
def samples() -> dict[str, Case]:
    return {case.id: case for case in Reader().read(sample("answers.jsonl"))}


@dataclass
class Desk:
    """Each sample keeps its own edits, so choosing another loses nothing. A new `revision` refills the editor."""

    name: str = field(default_factory=lambda: next(iter(samples())))
    revision: int = 0
    last_change: str = ""
    mending: int | None = None
    _histories: dict[str, list[Text]] = field(default_factory=dict)
    _reports: dict[Key, Report] = field(default_factory=dict)
    _scorings: dict[Key, "Scoring"] = field(default_factory=dict)
    _wanted: set[Key] = field(default_factory=set)

    @property
    def _history(self) -> list[Text]:
        if self.name not in self._histories:
            case = samples().get(self.name)
            self._histories[self.name] = [Text(case.answer, case.question or "", case.chunks) if case else Text()]
        return self._histories[self.name]

    @property
    def text(self) -> Text:
        return self._history[-1]

    @property
    def can_undo(self) -> bool:
        return len(self._history) > 1

    def typed(self, text: Text) -> None:
        self._history.append(text)
        del self._history[1:-_UNDO_STEPS]
        self.last_change = ""

    def change(self, text: Text, description: str = "") -> None:
        """A change that did not come from the editor's own fields."""
        self.typed(text)
        self.revision, self.last_change = self.revision + 1, description

    def undo(self) -> None:
        if self.can_undo:
            self._history.pop()
            self.revision, self.last_change = self.revision + 1, ""

    def report(self, settings: Settings) -> Report:
        """The text's report at the settings' threshold, scored only if anything else has changed."""
        key = text, unthresholded = self.text, replace(settings, threshold=None)
        if (report := self._reports.get(key)) is None:
            model = settings.entry.model
            with st.spinner(
                "Checking. The first time, the model is downloaded and loaded." if model else "Checking", show_time=True
            ):
                report = check_answer(text.answer, text.chunks, text.question or None, unthresholded)
            self._reports = _with(self._reports, key, report)
        return report.at(settings.cut)

    def scoring(self, settings: Settings) -> "Scoring":
        """A slow scorer's work on the text. It goes on until `rest`."""
        key = self.text, replace(settings, threshold=None)
        self._wanted.add(key)
        if key not in self._scorings:
            self._scorings = _with(self._scorings, key, Scoring(*key, lambda: key in self._wanted))
        if (scoring := self._scorings[key]).report is None:
            scoring.job.keep_going()
        return scoring

    def rest(self) -> None:
        self._wanted = set()


class Scoring:
    """Claims arrive by their place in the answer, and then the whole report."""

    def __init__(self, text: Text, settings: Settings, is_wanted: Callable[[], bool]) -> None:
        self.claims: dict[int, Claim] = {}
        self.report: Report | None = None

        def work(go_on: Callable[[], None]) -> None:
            def arrive(claim: Claim) -> None:
                self.claims[claim.start] = claim
                go_on()

            settings.build_scorer()  # loading may take long enough for the text to change
            go_on()
            self.report = check_answer(text.answer, text.chunks, text.question or None, settings, on_claim=arrive)

        self.job = Job(work, is_wanted)


def _with(held: dict[Key, T], key: Key, value: T) -> dict[Key, T]:
    return dict(list(held.items())[1 - _REPORTS_KEPT :]) | {key: value}


def desk() -> Desk:
    return kept("desk", Desk)
