"""One reviewer's way through a file: verdicts, undo, and the current claim.

The browser owns the highlight. It is given the next claims ahead of time, and says with each verdict where it has
gone. `web/review_panel.js` is the other side.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from grounding.errors import StoreError
from grounding.files.cases import Case
from grounding.files.verdicts import Ruling, Verdict
from grounding.reading.text.wording import counted
from grounding.runs.open_file import OpenFile
from grounding.runs.queue import Queue, Show, queue_of
from grounding.runs.run import Run
from grounding.runs.sampling import MORE
from grounding.runs.scored_file import Numbers
from grounding.runs.verdicts.claim_review import ClaimReview, claim_reviews
from grounding.runs.verdicts.history import text_key
from grounding.ui.state.inspecting import open_in_inspect
from grounding.ui.state.messages import Handler, Message
from grounding.ui.state.session import chosen, session, store
from grounding.views.verdicts import SHOWN


class _Step(NamedTuple):
    """One key's verdicts, and the claim at which it was pressed."""

    case: Case
    ids: list[str]
    at: str


@dataclass
class Reviewing:
    """What a tab's review holds beside its choices."""

    says: str = ""
    problem: str = ""  # it stays until the reviewer has seen it
    failed: list[str] = field(default_factory=list)  # the ids of the messages that were not carried out
    steps: list[_Step] = field(default_factory=list)
    filtered: object = None  # the filters of the last queue
    former_name: str = ""  # before the reviewer last typed another


class Review(NamedTuple):
    """A file under review, as it is on the screen. `bars` has each claim's bar of the chart."""

    opened: OpenFile
    run: Run
    threshold: float
    bars: Numbers

    @property
    def mine(self) -> Reviewing:
        return session().held(Reviewing)

    @property
    def me(self) -> str:
        return session().reviewer or session().browser

    @property
    def place(self) -> int | None:
        return self.run.place_of(chosen().at)

    @property
    def last_step(self) -> _Step | None:
        """The step to undo. Those in other files, or whose verdicts have since been deleted, are passed over."""
        steps = (step for step in reversed(self.mine.steps) if self.run.find(step.at))
        return next((s for s in steps if any(v.id in s.ids for v in store().saved.verdicts({text_key(s.case)}))), None)

    def queue(self) -> Queue:
        self.run.update(self.opened.following.update(store().saved.histories))
        return queue_of(self.run, chosen(), self.threshold, self.bars, self.me)

    def settle_in(self) -> Queue:
        """The queue, after a move to its first open claim if the current one is gone or new filters leave it out."""
        queue, choices, mine = self.queue(), chosen(), self.mine
        before, mine.filtered = mine.filtered, (choices.says(), choices.bar, choices.sample_size)
        is_open = choices.show is not Show.SAMPLE and self.place in queue.open
        if not self.run.find(choices.at) or (before not in (None, mine.filtered) and not is_open):
            choices.at = next((self.run.answer_ids[row] for row in queue.rows[:1]), "")
            self._move(queue.first_open())
        return queue

    @property
    def handlers(self) -> dict[str, Handler]:
        choices = chosen()
        actions: dict[str, Handler] = {
            "go": lambda _: None,
            "judge": self._judge,
            "undo": self._undo,
            "step": self._step,
            "open": self._open,
            "discard": self._discard,
            "inspect": lambda message: open_in_inspect(self.opened, "Review", self.run.find(message.about)),
            "pick": lambda message: setattr(choices, "bar", message.value["bar"]),
            "clear": lambda _: choices.clear(),
            "more": lambda _: setattr(choices, "sample_size", len(self.queue().places) + MORE),
        }
        return {name: self._guarded(action) for name, action in actions.items()}

    def _guarded(self, action: Handler) -> Callable[[Message], None]:
        """The action, from the claim that its message names. After one that fails, the highlight returns there."""

        def carry_out(message: Message) -> None:
            mine, choices, before = self.mine, chosen(), chosen().at
            mine.says = ""
            if message.do != "go" and message.value["saw"] == mine.problem:
                mine.problem = ""
            try:
                if message.about and not self.run.find(message.about):
                    raise StoreError("That answer is no longer open.")
                choices.at = message.about or before
                action(message)
            except StoreError as error:
                choices.at = before if mine.problem else choices.at
                mine.problem, mine.failed = f"That was not saved. {error}", [*mine.failed, message.id]

        return carry_out

    def _move(self, place: int | None) -> None:
        """Go to a claim or, with None, stay on the answer with no claim highlighted."""
        chosen().at = chosen().at.partition(".")[0] if place is None else self.run.claim_id(place)

    def _judge(self, message: Message) -> None:
        """Give one ruling to the `claims` of an answer, each with its note and words, and go on to the `next`."""
        asked, place, ruling = message.value, self.place, Ruling(message.value["ruling"])
        assert place is not None
        case, _ = self.run.at(self.run.locate(place)[0], self.threshold)
        verdicts = [self._verdict(message, fields) for fields in asked["claims"]]
        store().give(case, *verdicts)
        store().read()
        self.mine.steps.append(_Step(case, [verdict.id for verdict in verdicts], message.about))
        self.mine.says = f"Saved: {counted(len(verdicts), 'claim')} {SHOWN[ruling]}."
        following = self.run.place_of(asked["next"] or "")
        self._move(self.queue().first_open(place) if following is None else following)

    def _verdict(self, message: Message, fields: Mapping[str, Any]) -> Verdict:
        """A verdict whose id follows from its message's, so that one which is sent again is not doubled."""
        place, ruling, now = self.run.place_of(fields["id"]), Ruling(message.value["ruling"]), session()
        assert place is not None
        row, number = self.run.locate(place)
        case, report = self.run.at(row, self.threshold)
        claim, review = report.claims[number], claim_reviews(report, case.verdicts)[number]
        return Verdict(
            *(claim.start, claim.end, ruling, now.reviewer, fields["note"].strip(), report.signature),
            id=f"{message.id}-{claim.start}",
            store=now.browser,
            words=tuple(map(tuple, fields["words"])) if ruling in (Ruling.NOT_BACKED, Ruling.UNSURE) else (),
            settles=self._settled(review, ruling, asked=message.value["settle"]),
            draw=now.choices.draw_of(self.run, place),
        )

    def _settled(self, review: ClaimReview, ruling: Ruling, *, asked: bool) -> tuple[str, ...]:
        """The ids of the verdicts that a ruling overrules: those of a dispute if `asked`, and carried ones that differ.

        A repeated ruling, as with a new note, keeps those that it had.
        """
        if asked and review.is_disputed and ruling is not Ruling.UNSURE:
            return tuple(other.id for other in review.verdicts)
        same = [
            name for one in review.verdicts if one.person == self.me and one.ruling is ruling for name in one.settles
        ]
        return (*same, *(one.id for one in review.verdicts if one.carried and one.ruling is not ruling))

    def _undo(self, _: Message) -> None:
        if step := self.last_step:
            store().undo(step.case, step.ids)
            store().read()
            chosen().at, self.mine.says = step.at, f"Took back {counted(len(step.ids), 'verdict')}."

    def _step(self, message: Message) -> None:
        queue, by = self.queue(), message.value["by"]
        if self.place is None:
            following = next(iter([*self._of_this_answer(queue)[::by].tolist(), *queue.places[:1].tolist()]), None)
        else:
            following = queue.beside(self.place, by)
        if following is None:
            self.mine.says = f"This is the {'last' if by > 0 else 'first'} claim of the queue."
        else:
            self._move(following)

    def _open(self, _: Message) -> None:
        if len(places := self._of_this_answer(queue := self.queue())):
            self._move(int(places[queue.done[places].argmin()]))

    def _of_this_answer(self, queue: Queue) -> Numbers:
        row, _ = self.run.find(chosen().at) or (None, None)
        places: Numbers = queue.places[self.run.rows[queue.places] == row]
        return places

    def _discard(self, message: Message) -> None:
        row, _ = self.run.find(message.about) or (0, None)
        store().correct(self.run.results[row].case, None)
        store().read()
        self.mine.says = "Discarded the correction."
