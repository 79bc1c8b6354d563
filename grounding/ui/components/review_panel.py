"""Review's queue, answer, sources and keys, as one component."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st
from markupsafe import Markup

from grounding.errors import StoreError
from grounding.reading.text.wording import counted
from grounding.report import Claim
from grounding.runs.queue import Queue
from grounding.runs.verdicts.claim_review import ClaimReview, claim_reviews
from grounding.ui.components.assets import component
from grounding.ui.components.correction import correction_html
from grounding.ui.components.widgets import widgets
from grounding.ui.state.browser import COOKIE
from grounding.ui.state.filters import Show
from grounding.ui.state.reviewing import Reviewing, ReviewPanel, answer_id
from grounding.ui.state.stored_verdicts import store
from grounding.views.explanations import BADGES
from grounding.views.html.answer import AnswerView
from grounding.views.html.macros import Macros, parts
from grounding.views.html.sources import evidence_pane

_component = component("panes", "words", "unsaved", "review_panel")
_KEY = "review_panel"
_LISTED = 30  # answers of the queue on screen
_html = Macros("ui/templates/review.html", Show=Show)


def show_review_panel(
    mine: Reviewing, panel: ReviewPanel, queue: Queue, on_inspect: Callable[[int, int | None], None]
) -> None:
    def hear() -> None:
        mine.hear((st.session_state[_KEY].get("commands") or {}).get("waiting", []), panel)

    def inspect() -> None:
        if wanted := st.session_state[_KEY].get("inspect"):
            on_inspect(int(wanted["answer"].partition("-")[0]), wanted["number"])

    run, total = panel.run, len(queue.places)
    counts = {BADGES[name]: count for name, count in run.counts(panel.threshold).items()}
    data = {
        "heard": mine.heard,
        "saved": mine.saved,
        "cookie": [COOKIE, mine.browser.id],
        "counts": parts.status_counts(counts),
        "queue": _queue_pane(panel, queue, mine.row),
        "done": _html.done(panel.filters, total, total < run.checked.sum()) if queue.first_open() is None else "",
        "says": mine.says,
        "problem": mine.problem,
        "canUndo": mine.can_undo,
        "settles": panel.filters.show is Show.DISPUTED,
        "bar": None if panel.filters.show is Show.SAMPLE else panel.filters.bar,
        "current": mine.number,
        "ahead": _ahead(mine, panel, queue),
    } | _answer(panel, mine.row, mine.me)
    mine.says = ""
    _component(key=_KEY, data=data, height="stretch", on_commands_change=hear, on_inspect_change=inspect)


def _ahead(mine: Reviewing, panel: ReviewPanel, queue: Queue) -> dict[str, Any]:
    """The claim that each kind of verdict leads to, so that the browser can show it while the verdict is saved."""
    run, ahead = panel.run, {}
    if mine.row is None or (place := mine.place(run)) is None:
        return {}
    for command, judged in (("judge", [place]), ("accept", run.places(mine.row))):
        done = queue.done.copy()
        done[judged] = True
        if (following := replace(queue, done=done).first_open(place)) is not None:
            row, number = run.locate(following)
            ahead[command] = {"current": number} | ({} if row == mine.row else _answer(panel, row, mine.me))
    return ahead


def _answer(panel: ReviewPanel, row: int | None, me: str) -> dict[str, Any]:
    if row is None:
        return {"answer": None, "claims": [], "panes": []}
    case, report = panel.run.at(row, panel.threshold)
    given = claim_reviews(report, case.verdicts)

    def below(number: int, _: Claim) -> str:
        return _html.settle() if given[number].is_disputed else ""

    answer = AnswerView(report, below, verdicts=case.verdicts, me=me)
    tools = "" if report.error else parts.tool("inspect", "Open in Inspect")
    return {
        "answer": answer_id(panel.run, row),
        "claims": [_claim(claim, review, me) for claim, review in zip(report.claims, given, strict=True)],
        "panes": [answer.pane(f"Answer {case.id}", tools, _correction(panel, row)), evidence_pane(report)],
    }


def _claim(claim: Claim, review: ClaimReview, me: str) -> dict[str, Any]:
    own = [{"ruling": v.ruling, "note": v.note, "words": v.words} for v in review.verdicts if v.person == me]
    return {"range": [claim.start, claim.end], "text": claim.text, "own": own[0] if own else None}


def _correction(panel: ReviewPanel, row: int) -> str:
    if (key := panel.run.keys[row]) not in store().saved.corrected:
        return ""
    try:
        kept = store().corrections([key]).values()
        return _html.correction(Markup().join(correction_html(panel.run.results[row].case, one) for one in kept))
    except StoreError as error:
        return _html.correction(str(error))


def _queue_pane(panel: ReviewPanel, queue: Queue, current: int | None) -> Markup:
    run, threshold = panel.run, panel.threshold
    first = int((np.flatnonzero(queue.rows == current).tolist() or [0])[0]) // _LISTED * _LISTED
    queued, done = (
        np.bincount(run.rows[places], minlength=len(run.results))
        for places in (queue.places, queue.places[queue.done[queue.places]])
    )
    doubtful, corrected = run.doubtful(threshold), store().saved.corrected

    def button(row: int, text: str, note: str) -> tuple[str, str, str, bool]:
        return f"open:{answer_id(run, row)}", text, note, row == current

    listed = queue.rows[first : first + _LISTED].tolist()
    asked = Counter(question for row in listed if (question := run.results[row].case.question))
    items = [button(queue.rows[first - 1], "Earlier answers", f"{first:,} more")] if first else []
    for row in listed:
        (case, report), own = run.results[row], slice(run.places(row).start, run.places(row).stop)
        flagged, count, doubts = (run.limits[own] < threshold).sum(), run.reviewable[own].sum(), doubtful[own].sum()
        notes = [f"{flagged} of {count} flagged" if count else "error" if report.error else "nothing to check"]
        notes += [f"{doubts} to check"] * bool(doubts)
        notes += ["reviewed" if done[row] == queued[row] else f"{done[row]} reviewed"] * bool(done[row])
        notes += ["corrected"] * (run.keys[row] in corrected)
        notes += [case.id] * (asked[case.question or ""] > 1)
        items.append(button(row, case.question or case.answer or case.id, " · ".join(notes)))
    if later := queue.rows[first + _LISTED :].size:
        items.append(button(queue.rows[first + _LISTED], "Later answers", f"{later:,} more"))
    title = f"Reviewed {done.sum():,} of {counted(len(queue.places), 'claim')}"
    if panel.filters.show is Show.DISPUTED:
        title = f"{counted(len(queue.places), 'claim')} to settle"
    footer = _html.queue_footer(panel.filters.narrowing, *panel.run.agreement, int(panel.run.disputed.sum()))
    return widgets.queue(title, items, footer)
