"""The Inspect page's drafts, and their scores."""

import time
import zlib
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple
from uuid import uuid4

import streamlit as st

from grounding.errors import StoreError
from grounding.files.cases import Case, Reader
from grounding.files.opening import InputFile
from grounding.files.samples import sample
from grounding.judging.pipeline import check_answer
from grounding.judging.settings import Settings
from grounding.report import Claim, Report
from grounding.runs.verdicts.history import text_key
from grounding.ui.state.background import Job, Jobs
from grounding.ui.state.draft import Draft, Text
from grounding.ui.state.open_file import OpenFile
from grounding.ui.state.session import session
from grounding.ui.state.stored_verdicts import store
from grounding.ui.state.tabs import kept

OWN_TEXT = "Your own text"
_BORROWED = "batch"
_REPORTS_KEPT = 8
_SETTLING = 0.7  # seconds without typing before a slow scorer starts, so that no judge is sent half a word


@cache
def samples() -> dict[str, Case]:
    return {case.id: case for case in Reader().read(sample("answers.jsonl"))}


class Borrowed(NamedTuple):
    """An answer of an open file. Its draft starts from any correction that was kept."""

    case: Case
    start: Case
    file: str
    page: str  # to go back to
    number: int | None  # of the claim that was highlighted

    @property
    def name(self) -> str:
        return f"{_BORROWED} {text_key(self.case)[:16]} {zlib.crc32(ascii(self.start.to_dict()).encode())}"


@dataclass
class Inspecting:
    """The state of the Inspect page. Each sample keeps its own edits, so choosing another loses nothing."""

    name: str
    linked: str = ""  # the sample that the address named,
    lost_in_link: str = ""  # and a sentence on what it could not carry
    dialog: str | None = None  # "add", or "mend:" and a claim's id
    notices: list[str] = field(default_factory=list)  # from the documents just added
    documents: list[InputFile] = field(default_factory=list)  # chosen in the dialog, which was then closed
    additions: int = 0  # each empties the dialog's uploader
    invitations: int = 0  # each puts the caret in the editor
    borrowed: Borrowed | None = None
    leaving: str | None = None  # the button that leads back from it
    lacks_file: bool = False  # the address named an answer of a file that is not open
    recovered: str | None = None  # the name of that answer's draft, if the browser still had it
    id: str = field(default_factory=lambda: uuid4().hex)  # a new one tells the browser to send its text again
    _drafts: dict[str, Draft] = field(default_factory=dict)
    _reports: dict[tuple[Text, Settings], Report] = field(default_factory=dict)
    jobs: Jobs[Claim, Report] = field(default_factory=Jobs)

    def draft_of(self, name: str) -> Draft:
        if name not in self._drafts:
            text = Text()
            if case := self.borrowed.start if self.borrowed and name == self.borrowed.name else samples().get(name):
                text = Text.of(case)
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

    @property
    def names(self) -> dict[str, str]:
        """The labels of the texts to choose from, by their names."""
        lent = {self.recovered: "Your edits to an answer of a file"} if self.recovered else {}
        if self.borrowed:
            lent[self.borrowed.name] = f"{self.borrowed.case.id} of {self.borrowed.file}"
        return lent | {name: name for name in (*samples(), OWN_TEXT)}

    @property
    def is_borrowed(self) -> bool:
        return self.borrowed is not None and self.name == self.borrowed.name

    def keep_correction(self) -> None:
        assert self.borrowed is not None
        case, text = self.borrowed.case, self.text
        is_same = text == Text.of(case)
        store().correct(case, None if is_same else Case(case.id, text.answer, text.chunks, text.question or None))

    def resume(self, earlier: "Inspecting") -> None:
        self.borrowed = earlier.borrowed
        if self.borrowed and st.query_params.get("sample") == _BORROWED:
            self.name, self.lost_in_link, self.lacks_file = self.borrowed.name, "", False

    def recover(self, name: str) -> None:
        """Take up the browser's draft of an answer whose file went with a restart."""
        if self.lacks_file and name not in self.names:
            self.name = self.recovered = name
        self.lacks_file = False

    def invite(self) -> None:
        self.name, self.invitations = OWN_TEXT, self.invitations + 1

    def in_address(self) -> dict[str, str]:
        """This page's part of the address, in which a sample goes by its first word."""
        named = {} if self.name == next(iter(samples())) else {"sample": _short(self.name)}
        return named | ({"edited": "1"} if self.is_edited else {})

    def report(self, settings: Settings) -> Report:
        """The text's report at the settings' threshold, scored only if anything else has changed."""
        key = text, unthresholded = self.text, replace(settings, threshold=None)
        if (report := self._reports.get(key)) is None:
            waiting = "Checking. The first time, the model is downloaded and loaded."
            with st.spinner(waiting, show_time=True) if settings.entry.model else nullcontext():
                report = check_answer(text.answer, text.chunks, text.question or None, unthresholded)
            self._reports = dict(list(self._reports.items())[1 - _REPORTS_KEPT :]) | {key: report}
        return report.at(settings.cut)

    def scoring(self, settings: Settings) -> Job[Claim, Report]:
        """A slow scorer's work on the text: its claims as they arrive, and then the report."""
        text, settings, begin = self.text, replace(settings, threshold=None), self.draft.heard_at + _SETTLING

        def work(job: Job[Claim, Report]) -> Report:
            settings.build_scorer()
            time.sleep(max(0, begin - time.monotonic()))
            job.step()
            return check_answer(text.answer, text.chunks, text.question or None, settings, on_claim=job.step)

        if (job := self.jobs.get((text, settings), work)).result is None:
            job.keep_going(0.15 * (begin < time.monotonic()))
        return job


def _short(name: str) -> str:
    return "own" if name == OWN_TEXT else name.replace(":", " ").split()[0].lower()


def _open() -> Inspecting:
    names = [*samples(), OWN_TEXT]
    name = {_short(name): name for name in names}.get(st.query_params.get("sample", ""), names[0])
    is_of_a_file = st.query_params.get("sample") == _BORROWED
    lost = "answer" if is_of_a_file else "text" if name == OWN_TEXT else "edits to this sample"
    says = f"A link cannot carry its sender's {lost}. Ask them for the report, under Share."
    return Inspecting(name, name, says if is_of_a_file or "edited" in st.query_params else "", lacks_file=is_of_a_file)


def inspecting() -> Inspecting:
    return kept("inspecting", _open)


def open_in_inspect(opened: OpenFile, page: str, row: int, number: int | None = None) -> None:
    mine, case = inspecting(), opened.cases[row]
    try:
        start = store().corrections([text_key(case)]).get(text_key(case), case)
    except StoreError as error:
        start, mine.notices = case, [str(error)]
    mine.borrowed = Borrowed(case, start, opened.given.name, page, number)
    mine.name, session().next_page = mine.borrowed.name, "Inspect"


def close_dialog() -> None:
    inspecting().dialog = None
