"""Inspect: one answer beside its sources."""

from collections import Counter

import streamlit as st

from grounding.batch import Result
from grounding.exports import view
from grounding.exports.explanations import counted
from grounding.files.cases import Case
from grounding.files.printed import cut_short
from grounding.languages import LANGUAGES
from grounding.report import Report
from grounding.review.scored_file import CHECKED, word_share
from grounding.scorers.registry import DEFAULT_SCORER, Option
from grounding.settings import Settings
from grounding.text.detection import detect_language
from grounding.ui.components import charts
from grounding.ui.components.comparison import show_comparison
from grounding.ui.components.controls import show_controls
from grounding.ui.components.current import Current, current
from grounding.ui.components.downloads import show_downloads
from grounding.ui.components.editor import show_editor
from grounding.ui.components.mending import mend_button, show_repairs
from grounding.ui.components.panel import show_panel
from grounding.ui.components.token_map import show_token_map
from grounding.ui.components.widgets import bound, show_text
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
        shown = current(mine, settings)
        report = shown.report
        _show_language_limit(report)
    _show_report(mine, shown, settings)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        show_text(settings.entry.blind_spot if shown.is_final else "", "quiet")
        comparing = st.toggle("Compare scorers", key="comparing")
        result = Result(Case("answer", report.answer, report.chunks, report.question), report)
        show_downloads(lambda: [result], settings, disabled=not shown.is_final)
    if Option.SIMILARITY in settings.entry.options:
        show_token_map(mine.text, settings)
    if comparing and shown.is_final:
        show_comparison(mine, report)
    number, mine.mending = mine.mending, None
    if number is not None and number < len(report.claims) and shown.is_final:
        show_repairs(mine, report, report.claims[number], settings)
    shown.watch()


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


def _show_report(mine: Desk, shown: Current, settings: Settings) -> None:
    report, unscored = shown.report, shown.unscored
    pending = unscored.claims if unscored else ()
    settled = {number: claim for number, claim in enumerate(report.claims) if number not in pending}
    checked = {number: claim for number, claim in settled.items() if claim.reason is None}
    doubts = sum(claim.doubtful for claim in checked.values())
    by_words = session().word_chart and settings.scorer != DEFAULT_SCORER
    if pending and not checked:  # words stand in on the chart too
        checked, by_words = {n: report.claims[n] for n in sorted(pending) if report.claims[n].reason is None}, True
    scores = [word_share(claim) if by_words else claim.score for claim in checked.values()]
    plot = charts.Plot(scores, DEFAULT_SCORER if by_words else settings.scorer)
    key = f"distribution-{settings.scorer}-{plot.scorer}-{abs(hash(mine.text))}"
    picked, only, note = charts.picked_bins(key), None, ""
    if picked:
        only = [number for number, bar in zip(checked, charts.bins_of(*plot), strict=True) if bar in picked]
        note = f": {counted(len(only), 'claim')} of the chosen bar. Double-click the chart for all."
    doubtful = [claim.doubtful for claim in checked.values()]
    below = mend_button if shown.is_final else lambda *_: ""
    show_panel(
        "inspect",
        [view.answer_pane(report, below, f"Answer{note}", unscored=unscored), view.evidence_pane(report)],
        top=view.status_counts(Counter(claim.status for claim in settled.values()), doubts, unscored),
        subject=mine.name,
        height="max(260px, 100vh - 480px)",
        only=only,
        on_action=lambda _, number: setattr(mine, "mending", number),
    )
    if checked:
        charts.status_chart(plot, [CHECKED.index(c.status) for c in checked.values()], doubtful, settings, key, 150)
