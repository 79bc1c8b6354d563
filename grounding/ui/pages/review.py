"""Review: a file of answers, worst first, with one key a verdict."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from grounding.judging.scorers.registry import DEFAULT_SCORER
from grounding.judging.settings import Settings
from grounding.reading.text.wording import counted
from grounding.runs.run import Run
from grounding.runs.sampling import judged_sample
from grounding.ui.components import charts
from grounding.ui.components.downloads import Batch, show_batch_downloads
from grounding.ui.components.file_picker import start_page
from grounding.ui.components.review_panel import show_review_panel
from grounding.ui.components.sharing import show_share
from grounding.ui.components.verdicts_menu import read_saved, show_verdicts_menu
from grounding.ui.components.widgets import bound, marked_menu, show_text, widgets
from grounding.ui.state.browser import browser
from grounding.ui.state.filters import Filters, Show
from grounding.ui.state.inspecting import open_in_inspect
from grounding.ui.state.open_file import OpenFile
from grounding.ui.state.reviewing import Reviewing, ReviewPanel
from grounding.ui.state.session import session
from grounding.ui.state.stored_verdicts import store
from grounding.ui.state.tabs import kept
from grounding.views.explanations import COLOURS
from grounding.views.html.macros import parts

_STATUSES = {badge.name: badge.count_label for badge in COLOURS}


def review_page() -> None:
    mine, filters = kept("reviewing", Reviewing), kept("filters", Filters)
    with st.container(key="review"):
        with st.container():
            started = start_page("Open a file of answers to review them, worst first.", "file", in_part=True)
            if started is None:
                return
            (opened,), (run,), settings = started.files, started.runs, started.settings
            if mine.of(opened):
                filters.clear()
            run.update(read_saved(opened))
            mine.browser = browser()
            mine.reviewer = mine.browser.reviewer
            if filters.show is Show.SAMPLE:
                _explain_sample(opened, run, filters, settings)
        by_words = session().word_chart and settings.scorer != DEFAULT_SCORER
        scores, scorer = (run.word_shares, DEFAULT_SCORER) if by_words else (run.scores, settings.scorer)
        panel = ReviewPanel(run, filters, settings.cut, charts.bins_of(scores, scorer))
        filters.bar_ranges = charts.bin_ranges(scorer)
        batch = Batch(opened, run, settings)
        with st.container(horizontal=True, vertical_alignment="center", key="review-tools"):
            headline = st.container(key="review-totals").empty()
            _filters(run, filters)
            tied = bound(mine, "reviewer", then=mine.sign)
            st.text_input("Reviewer", placeholder="Your name", label_visibility="collapsed", width=120, **tied)
            show_verdicts_menu(opened, mine.browser)
            show_batch_downloads(batch, filters.says, lambda: mine.queue(panel).rows.tolist())
        with st.container(key="review-panel-room"):
            _show_review_panel(mine, panel, opened, headline, filters.says)
            with st.container(key="overview"):
                if run.checked.any():
                    charts.status_chart(scores, scorer, run, settings)
                else:
                    show_text("There are no scores to chart.", "quiet")
    with started.share:
        show_share(batch.report, of_file=True)


@st.fragment
def _show_review_panel(
    mine: Reviewing, panel: ReviewPanel, opened: OpenFile, headline: DeltaGenerator, filtered: str
) -> None:
    """Show the part of the page that a key reruns."""
    if session().next_page or panel.filters.says != filtered or mine.reviewer != mine.browser.reviewer:
        st.rerun()
    run = panel.run.update(opened.following.update(store().saved.histories))
    show_review_panel(mine, panel, mine.queue(panel), partial(open_in_inspect, opened, "Review"))
    answers, claims = (int((limits < panel.threshold).sum()) for limits in (run.answer_limits, run.limits))
    scored, total = len(run.results) - len(run.errors), int(run.reviewable.sum())
    flagged = f"{answers:,} of {counted(scored, 'answer')} flagged ({answers / max(1, scored):.0%}), "
    flagged += f"and {claims:,} of {counted(total, 'claim')} ({claims / max(1, total):.0%})"
    headline.html(parts.review_counts(run.review_counts(panel.threshold)) + widgets.message(flagged, "quiet g-scored"))


def _explain_sample(opened: OpenFile, run: Run, filters: Filters, settings: Settings) -> None:
    if run is not opened.scored(settings):
        filters.show = Show.ALL
        show_text("A sample is drawn from the whole file. Choose it again once every answer is scored.", "notice")
        return
    sample = filters.sample(run)
    verdicts = run.verdicts
    begun = judged_sample(verdicts, sample.file)
    if begun.scheme not in ("", sample.scheme):
        show_text(
            f"A sample of {len(begun.drawn) + begun.beyond:,} was drawn under another scorer or other options, and "
            "holds for this one too. To add to it, go back to those.",
            "notice",
        )


def _filters(run: Run, filters: Filters) -> None:
    st.selectbox("Show", list(Show), label_visibility="collapsed", width=195, **bound(filters, "show"))
    menu = marked_menu("Filter", "filter-menu", bool(filters.narrowing))
    if not menu.open:
        return
    with menu, st.container(width=420):
        if filters.show is Show.SAMPLE:
            show_text("A sample is drawn from the whole file, so no filter applies to it.")
            return
        st.text_input("Search", placeholder="In questions, answers and ids", **bound(filters, "search"))
        st.pills(
            "Status", _STATUSES, selection_mode="multi", format_func=_STATUSES.__getitem__, **bound(filters, "statuses")
        )
        if run.columns:
            st.selectbox("Column", list(run.columns), index=None, **bound(filters, "column"))
            values = sorted(run.columns.get(filters.column or "", ()))
            filters.values = [value for value in filters.values if value in values]
            st.multiselect("Values", values, **bound(filters, "values"))
        st.button("Clear the filters", on_click=filters.clear, disabled=not filters.narrowing)
