"""The text on the Inspect page, with its history and its scores."""

from dataclasses import dataclass, field, replace
from functools import cache

import streamlit as st

from grounding.files.cases import Case, Reader
from grounding.files.samples import sample
from grounding.pipeline import check_answer
from grounding.report import Chunk, Report
from grounding.settings import Settings
from grounding.ui.state.session import kept

OWN_TEXT = "Your own text"
_REPORTS_KEPT = 8
_UNDO_STEPS = 50


@dataclass(frozen=True, slots=True)
class Text:
    answer: str = ""
    question: str = ""
    chunks: tuple[Chunk, ...] = (Chunk(""),)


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
    _reports: dict[tuple[Text, Settings], Report] = field(default_factory=dict)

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
        if key not in self._reports:
            model = settings.entry.model
            with st.spinner(
                "Checking. The first time, the model is downloaded and loaded." if model else "Checking", show_time=True
            ):
                report = check_answer(text.answer, text.chunks, text.question or None, unthresholded)
            self._reports = dict(list(self._reports.items())[1 - _REPORTS_KEPT :]) | {key: report}
        return self._reports[key].at(settings.cut)


def desk() -> Desk:
    return kept("desk", Desk)
