"""Review: a file of answers, worst first, with one key a verdict."""

from collections import Counter
from functools import partial
from html import escape

import numpy as np
import streamlit as st

from grounding.exports import view
from grounding.exports.explanations import DOUBTFUL, LABELS, counted, looks
from grounding.report import Claim
from grounding.review.queue import Queue
from grounding.review.scored_file import CHECKED, ScoredFile
from grounding.review.verdicts import Verdict
from grounding.scorers.registry import DEFAULT_SCORER
from grounding.settings import Settings
from grounding.ui.components import charts
from grounding.ui.components.downloads import show_downloads
from grounding.ui.components.file_picker import start_page
from grounding.ui.components.panel import show_panel
from grounding.ui.components.verdicts_menu import saved_verdicts, show_verdicts_menu
from grounding.ui.components.widgets import bound, show_error, show_text
from grounding.ui.state.review_progress import ReviewProgress
from grounding.ui.state.session import session
from grounding.ui.state.stored_verdicts import store

_LISTED = 30  # answers of the queue on screen
_FILTERS: dict[str, str] = {
    CHECKED[0]: LABELS[CHECKED[0]],
    DOUBTFUL: "to check",
    **{one: LABELS[one] for one in CHECKED},
}


def review_page() -> None:
    with st.container():
        started = start_page("Open a file of answers to review them, worst first.", "file", in_part=True)
        if started is None:
            return
        (run,), settings = started
        verdicts = saved_verdicts()
        mine = _reviewing(verdicts)
        if mine.problem:
            show_error(mine.problem)
    mine.follow(run)
    judged = run.judged(verdicts)
    done = {place for place, given in judged.items() if any(v.reviewer == mine.reviewer.strip() for v in given)}
    plot = (
        charts.Plot(run.word_shares, DEFAULT_SCORER)
        if session().word_chart and settings.scorer != DEFAULT_SCORER
        else charts.Plot(run.scores, settings.scorer)
    )
    chart = f"overview-{settings.scorer}-{plot.scorer}-{id(mine)}"
    queue = mine.queue(run, settings, plot, charts.picked_bins(chart), done)
    _overview(run, settings, plot, chart)
    with st.container(horizontal=True, vertical_alignment="center"):
        _filters(run, mine)
        show_verdicts_menu(verdicts)
        file = session().file
        assert file is not None
        show_downloads(partial(file.results, run, settings), settings)
    if mine.row is None:
        show_text("No answer matches these filters.", "notice")
        return
    _verdict_bar(run, queue, mine, done, settings.cut)
    _answer(run, queue, mine, mine.row, judged, done, settings.cut)


def _reviewing(verdicts: dict[str, list[Verdict]]) -> ReviewProgress:
    """The review of the open file. A new tab takes the name under which a verdict was last given here."""
    file, mine = st.session_state.get("reviewing", (None, None))
    if file is not session().file:
        mine = ReviewProgress(mine.reviewer if mine else store().last_reviewer() if verdicts else "")
        st.session_state["reviewing"] = session().file, mine
    assert isinstance(mine, ReviewProgress)
    return mine


def _overview(run: ScoredFile, settings: Settings, plot: charts.Plot, chart: str) -> None:
    left, right = st.columns([6, 5], vertical_alignment="center")
    answers, claims = int((run.answer_limits < settings.cut).sum()), int((run.limits < settings.cut).sum())
    doubtful, scored = run.doubtful(settings.cut), len(run.results) - len(run.errors)
    with left:
        show_text(
            f"{answers:,} of {counted(scored, 'answer')} flagged ({answers / max(1, scored):.0%}), "
            f"and {claims:,} of {counted(len(run.limits), 'claim')} ({claims / max(1, len(run.limits)):.0%})",
            "lead",
        )
        st.html(view.status_counts(looks(run.counts(settings.cut), int(doubtful.sum()))))
    with right:
        charts.status_chart(plot, run.statuses(settings.cut), doubtful, settings, chart, 125)


def _filters(run: ScoredFile, mine: ReviewProgress) -> None:
    st.pills(
        "Status",
        _FILTERS,
        selection_mode="multi",
        format_func=_FILTERS.__getitem__,
        label_visibility="collapsed",
        **bound(mine, "statuses"),
    )
    st.text_input(
        "Search", placeholder="Search questions and answers", label_visibility="collapsed", **bound(mine, "search")
    )
    if run.columns:
        menu = st.popover(
            "Columns", key="columns-menu", on_change="rerun", type="primary" if mine.values else "secondary"
        )
        if menu.open:
            menu.selectbox("Column", list(run.columns), index=None, width=300, **bound(mine, "column"))
            values = sorted(run.columns.get(mine.column or "", ()))
            mine.values = [value for value in mine.values if value in values]
            menu.multiselect("Values", values, width=300, **bound(mine, "values"))


def _verdict_bar(run: ScoredFile, queue: Queue, mine: ReviewProgress, done: set[int], threshold: float) -> None:
    def step(by: int) -> None:
        if mine.place is not None or len(queue.places):
            mine.go_to(run, queue.beside(-1 if mine.place is None else mine.place, by))

    idle = mine.place is None
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Backed",
            shortcut="Y",
            type="primary",
            disabled=idle,
            on_click=mine.judge,
            args=(run, queue, done, threshold, True),
        )
        st.button(
            "Not backed",
            shortcut="N",
            type="primary",
            disabled=idle,
            on_click=mine.judge,
            args=(run, queue, done, threshold, False),
        )
        st.button("Previous", shortcut="K", on_click=step, args=(-1,))
        st.button("Next", shortcut="J", on_click=step, args=(1,))
        st.button("Undo", shortcut="U", disabled=not mine.can_undo, on_click=mine.undo, args=(run,))
        st.text_input(
            "Note", placeholder="Note for the next verdict", label_visibility="collapsed", **bound(mine, "note")
        )
        st.text_input(
            "Reviewer", placeholder="Your name", label_visibility="collapsed", width=150, **bound(mine, "reviewer")
        )


def _answer(
    run: ScoredFile,
    queue: Queue,
    mine: ReviewProgress,
    row: int,
    judged: dict[int, list[Verdict]],
    done: set[int],
    threshold: float,
) -> None:
    case, report = run.at(row, threshold)
    places = {int(run.indexes[place]): place for place in run.places(row)}

    def given(number: int, _: Claim) -> str:
        return "".join(map(_verdict_tag, judged.get(places.get(number, -1), [])))

    def act(action: str, number: int) -> None:
        if action == "answer":
            mine.open_answer(run, queue, number, done)
        elif number in places:
            mine.go_to(run, places[number])

    panes = [
        _queue_pane(run, queue, row, done, threshold),
        view.answer_pane(report, given, f"Answer {escape(case.id)}"),
        view.evidence_pane(report),
    ]
    current = -1 if mine.place is None else int(run.indexes[mine.place])
    show_panel(
        "review",
        panes,
        subject=row,
        layout="g-with-queue",
        height="max(280px, 100vh - 440px)",
        current=current,
        on_action=act,
    )


def _verdict_tag(verdict: Verdict) -> str:
    says = (
        f"{verdict.reviewer or 'Reviewer'}: "
        f"{'backed' if verdict.backed else 'not backed'}{f'. {verdict.note}' if verdict.note else ''}"
    )
    return f'<span class="g-verdict g-{"yes" if verdict.backed else "no"}">{escape(says)}</span>'


def _queue_pane(run: ScoredFile, queue: Queue, current: int, done: set[int], threshold: float) -> str:
    first = int((np.flatnonzero(queue.rows == current).tolist() or [0])[0]) // _LISTED * _LISTED
    finished, doubtful = Counter(run.rows[list(done)].tolist()), run.doubtful(threshold)

    def button(row: int, text: str, note: str) -> str:
        return view.queue_row(f"answer:{row}", text, note, row == current)

    items = [button(queue.rows[first - 1], "Earlier answers", f"{first:,} more")] if first else []
    for row in queue.rows[first : first + _LISTED].tolist():
        (case, report), places = run.results[row], run.places(row)
        flagged = int((run.limits[places.start : places.stop] < threshold).sum())
        note = f"{flagged} of {len(places)} flagged" if places else "error" if report.error else "nothing to check"
        if doubts := int(doubtful[places.start : places.stop].sum()):
            note += f" · {doubts} to check"
        progress = (
            ""
            if not finished[row]
            else " · reviewed"
            if finished[row] == len(places)
            else f" · {finished[row]} reviewed"
        )
        items.append(button(row, case.question or case.answer or case.id, note + progress))
    if later := queue.rows[first + _LISTED :].size:
        items.append(button(queue.rows[first + _LISTED], "Later answers", f"{later:,} more"))
    reviewed = int(np.isin(queue.places, list(done)).sum())
    return view.pane(f"Reviewed {reviewed:,} of {counted(len(queue.places), 'claim')}", "".join(items), "queue")
