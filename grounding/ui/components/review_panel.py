"""Review's queue, answer, sources and keys, as one component."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from markupsafe import Markup

from grounding.errors import StoreError
from grounding.files.verdicts import Verdict
from grounding.reading.text.wording import counted
from grounding.runs.queue import Queue, Show
from grounding.runs.run import Run
from grounding.runs.verdicts.claim_review import claim_reviews
from grounding.ui.components.component import Component
from grounding.ui.components.panel import list_pane
from grounding.ui.state.reviewing import Review
from grounding.ui.state.session import chosen, store
from grounding.views.explanations import BADGES
from grounding.views.html.answer import AnswerView
from grounding.views.html.correction import correction_html
from grounding.views.html.macros import Macros, parts
from grounding.views.html.sources import evidence_pane

_component = Component("panes", "words", "unsaved", "review_panel")
_html = Macros("ui/templates/review.html", Show=Show)
_CLAIMS_AHEAD, _ANSWERS_AHEAD = 30, 10  # that the browser has ready, so that no key waits for Python


def show_review_panel(review: Review, queue: Queue, narrowing: Sequence[str]) -> None:
    run, mine, choices, total = review.run, review.mine, chosen(), len(queue.places)
    row, _ = run.find(choices.at) or (None, None)
    ahead = list(_ahead(run, queue, review.place))
    rows = list(dict.fromkeys([*([] if row is None else [row]), *run.rows[ahead].tolist()]))[:_ANSWERS_AHEAD]
    counts = {BADGES[name]: count for name, count in run.counts(review.threshold).items()}
    data = {
        "at": choices.at,
        "ahead": [choices.at, *(run.claim_id(place) for place in ahead if run.rows[place] in rows)],
        "answers": {run.answer_ids[row]: _answer(review, row) for row in rows},
        "counts": parts.status_counts(counts),
        "queue": _queue_pane(review, queue, row, narrowing),
        "done": "" if len(queue.open) else _html.done(choices, narrowing, total, total < run.checked.sum()),
        "says": mine.says,
        "problem": mine.problem,
        "failed": mine.failed,
        "canUndo": bool(review.last_step),
        "settles": choices.show is Show.DISPUTED,
        "bar": None if choices.show is Show.SAMPLE else choices.bar,
    }
    mine.says = ""
    _component.show("review_panel", data, review.handlers, height="stretch")


def _ahead(run: Run, queue: Queue, current: int | None) -> Iterator[int]:
    """The next open claims, up to one that a verdict on the way may carry to."""
    first_in: dict[object, int] = {}
    for place in [] if current is None else [current, *queue.open_after(current)[:_CLAIMS_AHEAD].tolist()]:
        row, number = run.locate(place)
        case, report = run.results[row]
        if first_in.get((case.question, report.claims[number].text), row) != row:
            return
        first_in = {(case.question, claim.text): row for claim in report.claims} | first_in
        yield from [place] * (place != current)


def _answer(review: Review, row: int) -> dict[str, Any]:
    run, correction = review.run, ""
    try:
        for kept in store().corrections({run.keys[row]} & store().saved.corrected).values():
            correction = _html.correction(correction_html(run.results[row].case, kept))
    except StoreError as error:
        correction = _html.correction(str(error))
    return _drawn(run, row, review.threshold, run.verdicts.get(run.keys[row], ()), review.me, correction)


@lru_cache(maxsize=4 * _ANSWERS_AHEAD)
def _drawn(run: Run, row: int, threshold: float, verdicts: tuple[Verdict, ...], me: str, above: str) -> dict[str, Any]:
    """An answer's panes and claims. A claim `isOpen` while it has neither my verdict nor a carried one."""
    case, report = run.at(row, threshold)
    reviews, claims = claim_reviews(report, verdicts), []
    for place, claim, review in zip(run.places(row), report.claims, reviews, strict=True):
        own = [{"ruling": v.ruling, "note": v.note, "words": v.words} for v in review.verdicts if v.person == me]
        is_open = bool(run.reviewable[place]) and not (own or review.is_carried)
        named = {"id": run.claim_id(place), "start": claim.start, "text": claim.text}
        claims.append(named | {"own": next(iter(own), None), "isOpen": is_open})
    answer = AnswerView(report, lambda n, _: _html.settle() if reviews[n].is_disputed else "", verdicts=verdicts, me=me)
    tools = "" if report.error else parts.tool("inspect", "Open in Inspect")
    return {"claims": claims, "panes": [answer.pane(f"Answer {case.id}", tools, above), evidence_pane(report)]}


def _queue_pane(review: Review, queue: Queue, current: int | None, narrowing: Sequence[str]) -> Markup:
    run, threshold, total = review.run, review.threshold, len(queue.places)
    queued, left = (np.bincount(run.rows[places], minlength=len(run.results)) for places in (queue.places, queue.open))
    flagged, doubtful, corrected = run.limits < threshold, run.doubtful(threshold), store().saved.corrected

    def describe(row: int) -> tuple[str, str, str]:
        (case, report), own = run.results[row], slice(run.places(row).start, run.places(row).stop)
        count, doubts, done = run.reviewable[own].sum(), doubtful[own].sum(), queued[row] - left[row]
        notes = [
            f"{flagged[own].sum()} of {count} flagged" if count else "error" if report.error else "nothing to check"
        ]
        notes += [f"{doubts} to check"] * bool(doubts)
        notes += [f"{done} reviewed" if left[row] else "reviewed"] * bool(done)
        notes += ["corrected"] * (run.keys[row] in corrected) + [case.id] * (case.question in run.repeated_questions)
        return run.answer_ids[row], case.question or case.answer or case.id, " · ".join(notes)

    titles = {Show.DISPUTED: "to settle", Show.NEW: "to look at", Show.CARRIED: "carried"}
    titles |= {Show.UNSURE: "marked unsure", Show.NOTED: "with notes"}
    title = f"Reviewed {total - left.sum():,} of {counted(total, 'claim')}"
    title = f"{counted(total, 'claim')} {titles[show]}" if (show := chosen().show) in titles and show else title
    footer = _html.queue_footer(narrowing, *run.agreement, int(run.disputed.sum()))
    at = next(iter(np.flatnonzero(queue.rows == current).tolist()), None)
    return list_pane(title, queue.rows.tolist(), at, describe, footer)
