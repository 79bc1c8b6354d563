"""Inspect: one answer beside its sources."""

from html import escape

import streamlit as st

from grounding.batch import Result
from grounding.errors import GroundingError
from grounding.exports import view
from grounding.exports.explanations import counted, look, score_text
from grounding.files.cases import Case
from grounding.files.printed import cut_short
from grounding.languages import LANGUAGES
from grounding.report import Claim, Report
from grounding.review.scored_file import CHECKED
from grounding.scorers.registry import DEFAULT_SCORER, SCORERS, Option
from grounding.text.detection import detect_language
from grounding.ui.components import charts
from grounding.ui.components.controls import show_controls
from grounding.ui.components.downloads import show_downloads
from grounding.ui.components.editor import show_editor
from grounding.ui.components.mending import mend_button, show_repairs
from grounding.ui.components.panel import show_panel, table_pane
from grounding.ui.components.token_map import show_token_map
from grounding.ui.components.widgets import bound, show_error, show_text
from grounding.ui.state.desk import OWN_TEXT, Desk, desk, samples
from grounding.ui.state.session import session


def inspect_page() -> None:
    mine = desk()
    subject, settings = show_controls()
    tie = bound(mine, "name", "sample")
    subject.selectbox("Sample", [*samples(), OWN_TEXT], key=tie["key"], on_change=_choose, args=(mine,))
    editor = st.expander("Edit answer and sources", key="editing", on_change="rerun")
    if editor.open:
        with editor:
            show_editor(mine)
    with st.container():  # what comes and goes stays in here, so the elements below keep their places
        if mine.last_change:
            with st.container(horizontal=True, vertical_alignment="center"):
                show_text(mine.last_change, "quiet", "status")
                st.button("Undo", key="undo-change", on_click=mine.undo)
        if not mine.text.answer.strip():
            show_text("Paste an answer and the sources it was generated from, then press Check.", "quiet")
            return
        if problem := cut_short(chunk.text for chunk in mine.text.chunks):
            show_text(f"Careful: {problem}", "notice")
        report = mine.report(settings)
        _show_language_limit(report)
    _show_report(mine, report)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        show_text(settings.entry.blind_spot, "quiet")
        comparing = st.toggle("Compare scorers", key="comparing")
        show_downloads(
            lambda: [Result(Case("answer", report.answer, report.chunks, report.question), report)], settings
        )
    if Option.SIMILARITY in settings.entry.options:
        show_token_map(mine.text, settings)
    if comparing:
        _compare_scorers(mine, report)
    number, mine.mending = mine.mending, None
    if number is not None and number < len(report.claims):
        show_repairs(mine, report, report.claims[number], settings)


def _choose(mine: Desk) -> None:
    mine.name, mine.last_change = st.session_state["sample"], ""
    if mine.name == OWN_TEXT:
        st.session_state["editing"] = True


def _show_language_limit(report: Report) -> None:
    code = detect_language(report.answer, (chunk.text for chunk in report.chunks)).code
    if code not in LANGUAGES:
        show_text(
            f"The word checks do not know this language (code “{code}”), so a missing or added “not” goes unseen, "
            "and so do numbers written in words.",
            "notice",
        )


def _show_report(mine: Desk, report: Report) -> None:
    checked = {number: claim for number, claim in enumerate(report.claims) if claim.reason is None}
    scores = [claim.score for claim in checked.values()]
    key = f"distribution-{report.scorer}-{abs(hash(mine.text))}"
    picked, only, note = charts.picked_bins(key), None, ""
    if picked:
        only = [
            number for number, bar in zip(checked, charts.bins_of(scores, report.scorer), strict=True) if bar in picked
        ]
        note = f": {counted(len(only), 'claim')} of the chosen bar. Double-click the chart for all."
    show_panel(
        "inspect",
        [view.answer_pane(report, mend_button, f"Answer{note}"), view.evidence_pane(report)],
        top=view.status_counts(report.counts, sum(claim.doubtful for claim in report.claims)),
        subject=mine.name,
        height="max(260px, 100vh - 480px)",
        only=only,
        on_action=lambda _, number: setattr(mine, "mending", number),
    )
    if checked:
        statuses = [CHECKED.index(claim.status) for claim in checked.values()]
        doubtful = [claim.doubtful for claim in checked.values()]
        charts.status_chart(scores, statuses, doubtful, report.scorer, report.threshold, key, 150)


def _compare_scorers(mine: Desk, report: Report) -> None:
    others = [name for name in SCORERS if name != report.scorer]
    default = [DEFAULT_SCORER if DEFAULT_SCORER in others else next(name for name in others if SCORERS[name].model)]
    chosen = st.pills(
        "Compare with", others, selection_mode="multi", default=default, format_func=lambda name: SCORERS[name].label
    )
    reports = [report]
    for name in chosen:
        try:
            reports.append(mine.report(session().settings(name)))
        except GroundingError as error:
            show_error(str(error))
    claims = [same for same in zip(*(one.claims for one in reports), strict=True) if same[0].reason is None]
    differing = [same for same in claims if len({claim.flagged for claim in same}) > 1]
    rows = [
        [escape(same[0].text), *map(_cell, same)] for same in [*differing, *(c for c in claims if c not in differing)]
    ]
    title = (
        f"They disagree on {len(differing)} of {counted(len(claims), 'claim')}{', listed first' if differing else ''}"
    )
    header = ["Claim", *(f"{SCORERS[one.scorer].label} at {one.threshold:g}" for one in reports)]
    show_panel("disagreement", [table_pane(title, header, rows)], layout="g-single")


def _cell(claim: Claim) -> str:
    name, label, symbol = look(claim)
    mark = f'<span class="g-symbol" aria-hidden="true">{symbol}</span>'
    return f'<span class="g-count g-{name}">{mark}{label}, {score_text(claim.score)}</span>'
