"""One reviewer's way through a file: the current claim, verdicts and undo.

The browser owns the highlight. Each of its commands names the answer and the claim that it is about, and has an id, so
that it is carried out once however often it is sent. `web/review_panel.js` is the other side.
"""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from grounding.errors import StoreError
from grounding.files.cases import Case
from grounding.files.verdicts import Draw, Ruling, Verdict
from grounding.reading.text.wording import counted
from grounding.report import Claim
from grounding.runs.queue import Queue
from grounding.runs.run import Run
from grounding.runs.sampling import MORE
from grounding.runs.scored_file import Numbers
from grounding.runs.verdicts.claim_review import ClaimReview, claim_reviews
from grounding.runs.verdicts.history import text_key
from grounding.ui.state.browser import Browser
from grounding.ui.state.filters import Filters
from grounding.ui.state.open_file import OpenFile
from grounding.ui.state.stored_verdicts import store
from grounding.views.verdicts import RULINGS

Command = Mapping[str, Any]
_lock = threading.Lock()  # a rerun's thread starts before the last one has stopped


class ReviewPanel(NamedTuple):
    """What was on the screen when a command was given."""

    run: Run
    filters: Filters
    threshold: float
    bars: Numbers


class _Step(NamedTuple):
    """One key's verdicts, and where it was pressed."""

    case: Case
    ids: list[str]
    row: int
    number: int | None


@dataclass
class Reviewing:
    """The state of the Review page. `number` is the current claim of the answer at `row`, or None when done."""

    opened: OpenFile | None = None
    browser: Browser = field(default_factory=lambda: Browser(""))
    reviewer: str = ""  # as the field shows it
    row: int | None = None
    number: int | None = None
    heard: str = ""  # the id of the last command
    saved: tuple[str, ...] = ()  # the ids of the verdicts that the last commands gave
    says: str = ""
    problem: str = ""
    _carried_out: frozenset[str] = frozenset()
    _steps: tuple[_Step, ...] = ()
    _filtered: object = field(default=None, repr=False)

    def of(self, opened: OpenFile) -> bool:
        """Start afresh if this is another file than before. Returns whether it is."""
        if opened is self.opened:
            return False
        self.opened, self.row, self.number, self._steps, self.says = opened, None, None, (), ""
        return True

    @property
    def me(self) -> str:
        return self.browser.reviewer or self.browser.id

    @property
    def can_undo(self) -> bool:
        """Whether a step can be undone. Steps whose verdicts have since been deleted are dropped."""
        while self._steps:
            last = self._steps[-1]
            if any(one.id in last.ids for one in store().saved.verdicts({text_key(last.case)})):
                return True
            self._steps = self._steps[:-1]
        return False

    def place(self, run: Run) -> int | None:
        return None if self.row is None or self.number is None else run.places(self.row)[self.number]

    def queue(self, panel: ReviewPanel) -> Queue:
        """The queue. This also moves to its first open claim if the filters have changed or the current one is gone."""
        run, queue = panel.run, self._queue(panel)
        filtered = panel.filters.says, panel.filters.bar, panel.filters.sample_size
        is_gone = self.row is None or self.row >= len(run.results) or (self.number or 0) > len(run.places(self.row))
        if filtered != self._filtered or is_gone:
            self._filtered, self.row, self.number = filtered, None, None
            if (first := queue.first_open()) is not None:
                self.row, self.number = run.locate(first)
            elif len(queue.rows):
                self.row = int(queue.rows[0])
        if self.row is not None and self.number is not None and self.number >= len(run.places(self.row)):
            self.number = None
        return queue

    def sign(self) -> None:
        try:
            claimed = store().sign(self.reviewer.strip(), self.browser.id)
        except StoreError as error:
            self.problem = f"Your name was not saved. {error}"
        else:
            self.says = f"Your name is now on your {counted(claimed, 'earlier verdict')}." if claimed else ""

    def hear(self, commands: Sequence[Command], panel: ReviewPanel) -> None:
        with _lock:
            for command in commands:
                if command["id"] not in self._carried_out:
                    self._carry_out(command, panel)
                self.heard = command["id"]
            sent = tuple(command["id"] for command in commands)
            self.saved = tuple(name for step in self._steps for name in step.ids if name.startswith(sent))
            self._carried_out |= frozenset(sent)

    def _carry_out(self, command: Command, panel: ReviewPanel) -> None:
        """Run one command. If a verdict is not saved, the highlight returns to it, and the problem stays until seen."""
        actions: dict[str, Callable[[Command, ReviewPanel], None]] = {
            "go": lambda *_: None,
            "recognise": lambda *_: self.browser.recognise(command["cookie"]),
            "judge": self._judge,
            "accept": self._accept,
            "undo": self._undo,
            "step": self._step,
            "open": self._open,
            "discard": self._discard,
            "pick": lambda *_: setattr(panel.filters, "bar", command["bar"]),
            "clear": lambda *_: panel.filters.clear(),
            "more": lambda *_: setattr(panel.filters, "sample_size", panel.filters.sample_size + MORE),
        }
        self.says = ""
        if command["do"] not in ("go", "recognise") and command["saw"] == self.problem:
            self.problem = ""
        if "answer" in command and not self._go(command, panel.run):
            self.problem = "That answer is no longer open, so nothing was done."
            return
        try:
            actions[command["do"]](command, panel)
        except StoreError as error:
            self.problem = f"That was not saved. {error}"

    def _go(self, command: Command, run: Run) -> bool:
        row, _, key = command["answer"].partition("-")
        if int(row) >= len(run.results) or not run.keys[int(row)].startswith(key):
            return False
        ranges = [[claim.start, claim.end] for claim in run.results[int(row)].report.claims]
        if (claim := command.get("claim")) and claim not in ranges:
            return False
        self.row, self.number = int(row), ranges.index(claim) if claim else None
        return True

    def _queue(self, panel: ReviewPanel) -> Queue:
        return panel.filters.queue(panel.run, panel.threshold, panel.bars, self.me)

    def _judge(self, command: Command, panel: ReviewPanel) -> None:
        assert self.row is not None
        assert self.number is not None
        run, (case, report) = panel.run, panel.run.at(self.row, panel.threshold)
        claim, review = report.claims[self.number], claim_reviews(report, case.verdicts)[self.number]
        ruling, place = Ruling(command["ruling"]), run.places(self.row)[self.number]
        verdict = _verdict(command, claim, ruling, panel.filters.draw_of(run, place))
        settles = self._settled(review, verdict, asked=command["settle"])
        self._give(panel, [replace(verdict, settles=settles)])
        self.says = f"Saved: {RULINGS[ruling]}."
        if not command["stay"]:
            self._move_on(panel, place)

    def _settled(self, review: ClaimReview, verdict: Verdict, *, asked: bool) -> tuple[str, ...]:
        """The ids of the verdicts that this one settles. A repeated ruling, as with a new note, keeps those it had."""
        if asked and review.is_disputed and verdict.backed is not None:
            return tuple(other.id for other in review.verdicts)
        same = (one for one in review.verdicts if one.person == self.me and one.ruling is verdict.ruling)
        return next((one.settles for one in same), ())

    def _accept(self, command: Command, panel: ReviewPanel) -> None:
        """Judge as backed every checked claim of the answer that this reviewer has not judged, each with its note."""
        assert self.row is not None
        run, verdicts = panel.run, []
        places, current = run.places(self.row), self.place(run)
        for place, claim in zip(places, run.results[self.row].report.claims, strict=True):
            if run.reviewable[place] and not panel.run.by[self.me][place]:
                verdicts.append(_verdict(command, claim, Ruling.BACKED, panel.filters.draw_of(run, place)))
        if not verdicts:
            self.says = "No claim of this answer is left for you to accept."
            return
        self._give(panel, verdicts)
        self.says = f"Saved: {counted(len(verdicts), 'claim')} backed."
        self._move_on(panel, places[0] if current is None else current)

    def _give(self, panel: ReviewPanel, verdicts: Sequence[Verdict]) -> None:
        assert self.row is not None
        case, report = panel.run.at(self.row, panel.threshold)
        name, where = self.browser.reviewer, self.browser.id
        store().give(case, *(replace(one, reviewer=name, store=where, signature=report.signature) for one in verdicts))
        self._steps += (_Step(case, [verdict.id for verdict in verdicts], self.row, self.number),)
        panel.run.update(self.opened.following.update(store().read().histories) if self.opened else {})

    def _move_on(self, panel: ReviewPanel, place: int) -> None:
        following = self._queue(panel).first_open(place)
        self.row, self.number = (self.row, None) if following is None else panel.run.locate(following)

    def _undo(self, _: Command, panel: ReviewPanel) -> None:
        if self.can_undo:
            case, ids, row, number = self._steps[-1]
            store().undo(case, ids)
            self._steps, self.row, self.number = self._steps[:-1], row, number
            self.says = f"Took back {counted(len(ids), 'verdict')}."
            panel.run.update(self.opened.following.update(store().read().histories) if self.opened else {})

    def _step(self, command: Command, panel: ReviewPanel) -> None:
        run, queue = panel.run, self._queue(panel)
        if (place := self.place(run)) is not None:
            following = queue.beside(place, command["by"])
        else:
            here = queue.places[run.rows[queue.places] == self.row]
            following = next(iter([*here[:: command["by"]].tolist(), *queue.places[:1].tolist()]), None)
        if following is None:
            self.says = f"This is the {'last' if command['by'] > 0 else 'first'} claim of the queue."
        else:
            self.row, self.number = run.locate(following)

    def _open(self, _: Command, panel: ReviewPanel) -> None:
        run, queue = panel.run, self._queue(panel)
        places = queue.places[run.rows[queue.places] == self.row]
        if len(places):
            self.row, self.number = run.locate(int(places[queue.done[places].argmin()]))

    def _discard(self, _: Command, panel: ReviewPanel) -> None:
        assert self.row is not None
        store().correct(panel.run.results[self.row].case, None)
        self.says = "Discarded the correction."


def _verdict(command: Command, claim: Claim, ruling: Ruling, draw: Draw | None) -> Verdict:
    """A verdict with the command's note and words for that claim. `web/review_panel.js` knows it by its id."""
    verdict = Verdict(claim.start, claim.end, ruling, id=f"{command['id']}-{claim.start}", draw=draw)
    for draft in command["drafts"]:
        if draft["range"] == [claim.start, claim.end]:
            words = tuple((start, end) for start, end in draft["words"] if not verdict.backed)
            return replace(verdict, note=draft["note"].strip(), words=words)
    return verdict


def answer_id(run: Run, row: int) -> str:
    return f"{row}-{run.keys[row][:12]}"
