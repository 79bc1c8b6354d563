"""The Inspect page's drafts."""

import zlib
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from grounding.errors import StoreError
from grounding.files.cases import Case, Reader
from grounding.files.opening import InputFile
from grounding.files.samples import sample
from grounding.runs.open_file import OpenFile
from grounding.runs.verdicts.history import text_key
from grounding.ui.state.draft import Draft, Text
from grounding.ui.state.session import chosen, session, store

OWN = "own"
_OF_FILE = "answer-"


@cache
def samples() -> dict[str, Case]:
    """The samples by the first words of their ids. The first goes by none."""
    cases = enumerate(Reader().read(sample("answers.jsonl")))
    return {case.id.replace(":", " ").split()[0].lower() if number else "": case for number, case in cases}


class Borrowed(NamedTuple):
    """An answer of an open file. Its draft starts from any correction that was kept."""

    case: Case
    start: Case
    opened: OpenFile
    number: int | None = None  # of the claim that was highlighted

    @property
    def name(self) -> str:
        return f"{_OF_FILE}{text_key(self.case)[:12]}-{zlib.crc32(ascii(self.start.to_dict()).encode())}"


@dataclass
class Inspecting:
    """The state of the Inspect page. Each sample keeps its own edits, so choosing another loses nothing."""

    linked: tuple[str, bool] = field(default_factory=lambda: (chosen().sample, chosen().edited))  # as the tab began
    dialog: str = ""  # "add", or the id of the claim to mend
    rewriting: object = None  # the claim and the model of the rewrite that was asked for
    typed: dict[str, list[str]] = field(default_factory=dict)  # the text and the stamp of each field of a dialog
    notices: list[str] = field(default_factory=list)  # from the documents just added
    documents: list[InputFile] = field(default_factory=list)  # chosen in the dialog, which was then closed
    additions: int = 0  # each empties the dialog's uploader
    invitations: int = 0  # each puts the caret in the editor
    lent: Borrowed | None = None
    leaving: str = ""  # the button that leads back from it
    _drafts: dict[str, Draft] = field(default_factory=dict)

    def __post_init__(self) -> None:
        """Find the answer of a file that the address names, if that file is at hand."""
        name, now = self.linked[0], session()
        for opened in filter(None, map(now.file, [*now.choices.file, *now.choices.runs] * name.startswith(_OF_FILE))):
            for case in (case for case in opened.cases if name.startswith(_OF_FILE + text_key(case)[:12])):
                self.borrow(opened, case)

    def borrow(self, opened: OpenFile, case: Case, number: int | None = None) -> None:
        try:
            start = store().corrections([text_key(case)]).get(text_key(case), case)
        except StoreError as error:
            start, self.notices = case, [str(error)]
        self.lent = Borrowed(case, start, opened, number)
        chosen().sample = self.lent.name

    @property
    def borrowed(self) -> Borrowed | None:
        """The answer of a file, while it is the one that is shown."""
        return self.lent if self.lent and self.lent.name == chosen().sample else None

    def draft_of(self, name: str) -> Draft:
        if name not in self._drafts:
            case = self.lent.start if self.lent and name == self.lent.name else samples().get(name)
            self._drafts[name] = Draft(Text.of(case) if case else Text())
        return self._drafts[name]

    @property
    def draft(self) -> Draft:
        return self.draft_of(chosen().sample)

    @property
    def names(self) -> dict[str, str]:
        """The labels of the texts to choose from. The browser may still have edits whose file went with a restart."""
        lost = {self.linked[0]: "Your edits to an answer of a file"} if self.linked[0].startswith(_OF_FILE) else {}
        lent = {self.lent.name: f"{self.lent.case.id} of {self.lent.opened.given.name}"} if self.lent else {}
        return {name: case.id for name, case in samples().items()} | {OWN: "Your own text"} | lost | lent

    @property
    def lost_in_link(self) -> str:
        """A sentence on what the address could not carry. The browser leaves it out if it has that text itself."""
        name, was_edited = self.linked
        if name != chosen().sample or self.borrowed or not (was_edited or name.startswith(_OF_FILE)):
            return ""
        lost = "edits to this sample" if name in samples() else "text"
        return f"A link cannot carry its sender's {lost}. Ask them for the report, under Share."

    def keep_correction(self, case: Case) -> None:
        text = self.draft.text
        corrected = Case(case.id, text.answer, text.chunks, text.question or None)
        store().correct(case, None if text == Text.of(case) else corrected)

    def invite(self) -> None:
        chosen().sample, self.invitations = OWN, self.invitations + 1

    def open_dialog(self, name: str = "") -> None:
        self.dialog = name


def inspecting() -> Inspecting:
    return session().held(Inspecting)


def open_in_inspect(opened: OpenFile, page: str, place: tuple[int, int | None] | None) -> None:
    """Go to the answer in a row of the file, and to a claim of it. Back leads to that `page`."""
    if place:
        inspecting().borrow(opened, opened.cases[place[0]], place[1])
        chosen().came_from, session().next_page = page, "Inspect"
