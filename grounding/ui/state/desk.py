"""The Inspect page's drafts, and their scores."""

import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TypeVar

import streamlit as st

from grounding.files.cases import Case, Reader
from grounding.files.samples import sample
from grounding.pipeline import check_answer
from grounding.report import Claim, Report
from grounding.settings import Settings
from grounding.ui.state.background import Job
from grounding.ui.state.draft import Draft, Text
from grounding.ui.state.session import kept

OWN_TEXT = "Your own text"
_REPORTS_KEPT = 8
_SETTLING = 0.7  # seconds without typing before a slow scorer starts, so that no judge is sent half a word

Key = tuple[Text, Settings]
T = TypeVar("T")


@cache
def samples() -> dict[str, Case]:
    return {case.id: case for case in Reader().read(sample("answers.jsonl"))}


@dataclass
class Desk:
    """Each sample keeps its own edits, so choosing another loses nothing."""

    name: str
    linked: str = ""  # the sample that the address named,
    lost_in_link: str = ""  # and a sentence on what it could not carry
    dialog: str | None = None  # "add", or "mend:" and a claim's id
    notices: list[str] = field(default_factory=list)  # from the documents just added
    additions: int = 0  # each empties the dialog's fields
    invitations: int = 0  # each puts the caret in the editor
    _drafts: dict[str, Draft] = field(default_factory=dict)
    _reports: dict[Key, Report] = field(default_factory=dict)
    _scorings: dict[Key, "Scoring"] = field(default_factory=dict)
    _wanted: set[Key] = field(default_factory=set)

    def draft_of(self, name: str) -> Draft:
        if name not in self._drafts:
            text = Text()
            if case := samples().get(name):
                text = Text(case.answer, case.question or "", case.chunks, tuple(map(str, range(len(case.chunks)))))
            self._drafts[name] = Draft(text)
        return self._drafts[name]

    @property
    def draft(self) -> Draft:
        return self.draft_of(self.name)

    @property
    def text(self) -> Text:
        return self.draft.text

    @property
    def is_edited(self) -> bool:
        return self.text != self.draft.original

    def invite(self) -> None:
        self.name, self.invitations = OWN_TEXT, self.invitations + 1

    def in_address(self) -> dict[str, str]:
        """A sample goes by its first word."""
        named = {} if self.name == next(iter(samples())) else {"sample": _short(self.name)}
        return named | ({"edited": "1"} if self.is_edited else {})

    def report(self, settings: Settings) -> Report:
        """The text's report at the settings' threshold, scored only if anything else has changed."""
        key = text, unthresholded = self.text, replace(settings, threshold=None)
        if (report := self._reports.get(key)) is None:
            waiting = "Checking. The first time, the model is downloaded and loaded."
            with st.spinner(waiting, show_time=True) if settings.entry.model else nullcontext():
                report = check_answer(text.answer, text.chunks, text.question or None, unthresholded)
            self._reports = _with(self._reports, key, report)
        return report.at(settings.cut)

    def scoring(self, settings: Settings) -> "Scoring":
        """A slow scorer's work on the text. It goes on until `rest`."""
        key = self.text, replace(settings, threshold=None)
        self._wanted.add(key)
        begin = self.draft.heard_at + _SETTLING
        if key not in self._scorings:
            self._scorings = _with(self._scorings, key, Scoring(*key, lambda: key in self._wanted, begin))
        if (scoring := self._scorings[key]).report is None:
            scoring.job.keep_going(0.15 * (begin < time.monotonic()))
        return scoring

    def rest(self) -> None:
        self._wanted = set()


class Scoring:
    """Claims arrive by their place in the answer, and then the whole report."""

    def __init__(self, text: Text, settings: Settings, is_wanted: Callable[[], bool], begin: float) -> None:
        self.claims: dict[int, Claim] = {}
        self.report: Report | None = None

        def work(go_on: Callable[[], None]) -> None:
            def arrive(claim: Claim) -> None:
                self.claims[claim.start] = claim
                go_on()

            settings.build_scorer()
            time.sleep(max(0, begin - time.monotonic()))
            go_on()
            self.report = check_answer(text.answer, text.chunks, text.question or None, settings, on_claim=arrive)

        self.job = Job(work, is_wanted)


def _with(held: dict[Key, T], key: Key, value: T) -> dict[Key, T]:
    return dict(list(held.items())[1 - _REPORTS_KEPT :]) | {key: value}


def _short(name: str) -> str:
    return "own" if name == OWN_TEXT else name.replace(":", " ").split()[0].lower()


def _open() -> Desk:
    names = [*samples(), OWN_TEXT]
    name = {_short(name): name for name in names}.get(st.query_params.get("sample", ""), names[0])
    lost = "text" if name == OWN_TEXT else "edits to this sample"
    says = f"A link cannot carry its sender's {lost}. Ask them for the report, under Share."
    return Desk(name, name, says if "edited" in st.query_params else "")


def desk() -> Desk:
    return kept("desk", _open)


def close_dialog() -> None:
    desk().dialog = None
