"""Review's queue, answer, sources and keys, as one component."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from html import escape
from typing import Any

import numpy as np
import streamlit as st

from grounding.errors import StoreError
from grounding.reading.text.wording import counted
from grounding.report import Claim
from grounding.runs.queue import Queue
from grounding.runs.verdicts.claim_review import ClaimReview, claim_reviews
from grounding.ui.components.assets import component
from grounding.ui.state.browser import COOKIE
from grounding.ui.state.filters import Show
from grounding.ui.state.reviewing import Reviewing, ReviewPanel, answer_id
from grounding.ui.state.stored_verdicts import store
from grounding.views import html as view
from grounding.views.explanations import BADGES
from grounding.views.html.correction import correction_html

_component = component("panes", "words", "unsaved", "review_panel")
_KEY = "review_panel"
_LISTED = 30  # answers of the queue on screen
_SETTLE = (
    '<p class="g-why">Settle it as <button class="g-tool" data-action="settle:backed">backed</button> or '
    '<button class="g-tool" data-action="settle:not-backed">not backed</button></p>'
)


def show_review_panel(
    mine: Reviewing, review_panel: ReviewPanel, queue: Queue, on_inspect: Callable[[int, int | None], None]
) -> None:
    def hear() -> None:
        mine.hear((st.session_state[_KEY].get("commands") or {}).get("waiting", []), review_panel)

    def inspect() -> None:
        if wanted := st.session_state[_KEY].get("inspect"):
            on_inspect(int(wanted["answer"].partition("-")[0]), wanted["number"])

    run = review_panel.file.run
    counts = {BADGES[name]: count for name, count in run.counts(review_panel.threshold).items()}
    data = {
        "heard": mine.heard,
        "saved": mine.saved,
        "cookie": [COOKIE, mine.browser.id],
        "counts": view.status_counts(counts),
        "queue": _queue_pane(review_panel, queue, mine.row),
        "done": _done(review_panel, queue),
        "says": mine.says,
        "problem": mine.problem,
        "canUndo": mine.can_undo,
        "settles": review_panel.filters.show is Show.DISPUTED,
        "bar": None if review_panel.filters.show is Show.SAMPLE else review_panel.filters.bar,
        "current": mine.number,
        "ahead": _ahead(mine, review_panel, queue),
    } | _answer(review_panel, mine.row, mine.me)
    mine.says = ""
    _component(key=_KEY, data=data, height="stretch", on_commands_change=hear, on_inspect_change=inspect)


def _ahead(mine: Reviewing, review_panel: ReviewPanel, queue: Queue) -> dict[str, Any]:
    """Where each kind of verdict will lead, so that the browser can show that while the verdict is saved."""
    run, ahead = review_panel.file.run, {}
    if mine.row is None or (place := mine.place(run)) is None:
        return {}
    for command, judged in (("judge", [place]), ("accept", run.places(mine.row))):
        done = queue.done.copy()
        done[judged] = True
        if (following := replace(queue, done=done).first_open(place)) is not None:
            row, number = run.locate(following)
            ahead[command] = {"current": number} | ({} if row == mine.row else _answer(review_panel, row, mine.me))
    return ahead


def _answer(review_panel: ReviewPanel, row: int | None, me: str) -> dict[str, Any]:
    if row is None:
        return {"answer": None, "claims": [], "panes": []}
    case, report = review_panel.file.at(row, review_panel.threshold)
    given = claim_reviews(report, case.verdicts)

    def below(number: int, _: Claim) -> str:
        return _SETTLE * given[number].is_disputed

    answer = view.AnswerView(report, below, verdicts=case.verdicts, me=me)
    tools = "" if report.error else view.tool("inspect", "Open in Inspect")
    return {
        "answer": answer_id(review_panel.file.run, row),
        "claims": [_claim(claim, claim_review, me) for claim, claim_review in zip(report.claims, given, strict=True)],
        "panes": [
            answer.pane(f"Answer {escape(case.id)}", tools, _correction(review_panel, row)),
            view.evidence_pane(report),
        ],
    }


def _claim(claim: Claim, claim_review: ClaimReview, me: str) -> dict[str, Any]:
    own = [{"ruling": v.ruling, "note": v.note, "words": v.words} for v in claim_review.verdicts if v.person == me]
    return {"range": [claim.start, claim.end], "text": claim.text, "own": own[0] if own else None}


def _correction(review_panel: ReviewPanel, row: int) -> str:
    if (key := review_panel.file.run.keys[row]) not in store().saved.corrected:
        return ""
    try:
        kept = store().corrections([key]).values()
        changes = "".join(correction_html(review_panel.file.run.results[row].case, corrected) for corrected in kept)
    except StoreError as error:
        changes = escape(str(error))
    return f'<p class="g-correction" dir="auto"><b>Correction:</b> {changes} {view.tool("discard", "Discard")}</p>'


def _done(review_panel: ReviewPanel, queue: Queue) -> str:
    """Nothing while a claim is open."""
    show, total = review_panel.filters.show, len(queue.places)
    if queue.first_open() is not None:
        return ""
    if show is Show.SAMPLE:
        more = view.tool("more", "Draw more, for narrower intervals") * (
            total < int(review_panel.file.run.checked.sum())
        )
        return f"<b>The sample is done.</b> The Threshold page now has its figures. {more}"
    if total and review_panel.filters.narrowing:
        return f"<b>These are done:</b> you have judged the {counted(total, 'claim')} that the filters leave."
    if total:
        return (
            f"<b>The review is done:</b> you have judged {'all ' * (total > 1)}{counted(total, 'claim')} of this queue."
        )
    if show is Show.ALL and not review_panel.filters.narrowing:
        return "No claim of this file could be checked. Each answer says why."
    if review_panel.filters.narrowing or show not in (Show.DISPUTED, Show.UNREVIEWED):
        return "No claim matches these filters."
    return (
        "<b>No disagreement is left.</b>" if show is Show.DISPUTED else "<b>The review is done:</b> no claim is left."
    )


def _queue_pane(review_panel: ReviewPanel, queue: Queue, current: int | None) -> str:
    run, threshold = review_panel.file.run, review_panel.threshold
    first = int((np.flatnonzero(queue.rows == current).tolist() or [0])[0]) // _LISTED * _LISTED
    queued, done = (
        np.bincount(run.rows[places], minlength=len(run.results))
        for places in (queue.places, queue.places[queue.done[queue.places]])
    )
    doubtful, corrected = run.doubtful(threshold), store().saved.corrected

    def button(row: int, text: str, note: str) -> str:
        return view.queue_row(f"open:{answer_id(run, row)}", text, note, row == current)

    listed = queue.rows[first : first + _LISTED].tolist()
    asked = Counter(question for row in listed if (question := run.results[row].case.question))
    items = [button(queue.rows[first - 1], "Earlier answers", f"{first:,} more")] if first else []
    for row in listed:
        (case, report), own = run.results[row], slice(run.places(row).start, run.places(row).stop)
        flagged, count, doubts = (
            some.sum() for some in (run.limits[own] < threshold, run.reviewable[own], doubtful[own])
        )
        notes = [f"{flagged} of {count} flagged" if count else "error" if report.error else "nothing to check"]
        notes += [f"{doubts} to check"] * bool(doubts)
        notes += ["reviewed" if done[row] == queued[row] else f"{done[row]} reviewed"] * bool(done[row])
        notes += ["corrected"] * (run.keys[row] in corrected)
        notes += [case.id] * (asked[case.question or ""] > 1)
        items.append(button(row, case.question or case.answer or case.id, " · ".join(notes)))
    if later := queue.rows[first + _LISTED :].size:
        items.append(button(queue.rows[first + _LISTED], "Later answers", f"{later:,} more"))
    title = f"Reviewed {done.sum():,} of {counted(len(queue.places), 'claim')}"
    if review_panel.filters.show is Show.DISPUTED:
        title = f"{counted(len(queue.places), 'claim')} to settle"
    return view.pane(title, "".join(items), "queue", _narrowing(review_panel) + _agreement(review_panel))


def _narrowing(review_panel: ReviewPanel) -> str:
    says = escape("; ".join(review_panel.filters.narrowing))
    return says and f'<p class="g-readout g-narrowed">Only {says}. {view.tool("clear", "Show all")}</p>'


def _agreement(review_panel: ReviewPanel) -> str:
    agreed, compared = review_panel.file.agreement
    if not compared:
        return ""
    return (
        f'<p class="g-readout">Reviewers agreed on {agreed:,} of {counted(compared, "claim")} '
        f"({agreed / compared:.0%}). {counted(int(review_panel.file.disputed.sum()), 'disagreement')} to settle.</p>"
    )
