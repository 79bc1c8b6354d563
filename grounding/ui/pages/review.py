"""Review: a file of answers, worst first, with one key a verdict."""

from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from grounding.errors import StoreError
from grounding.judging.scorers.registry import DEFAULT_SCORER
from grounding.runs.open_file import OpenFile
from grounding.runs.queue import Show, sample_of
from grounding.runs.run import Run
from grounding.runs.sampling import judged_sample
from grounding.ui.components.downloads import Batch, show_batch_downloads
from grounding.ui.components.file_picker import start_page
from grounding.ui.components.review_panel import show_review_panel
from grounding.ui.components.verdicts_menu import offer_renaming, show_verdicts_menu
from grounding.ui.components.widgets import UNLABELLED, bound, menu, row, show_chart, show_text, widgets
from grounding.ui.state.reviewing import Review, Reviewing
from grounding.ui.state.session import chosen, session, store
from grounding.views import score_charts
from grounding.views.explanations import COLOURS
from grounding.views.html.macros import parts
from grounding.views.verdicts import say_flagged

_STATUSES = {badge.name: badge.count_label for badge in COLOURS}


def review_page() -> None:
    now, choices, mine = session(), chosen(), session().held(Reviewing)
    with st.container(key="review"):
        with st.container():
            if not (started := start_page("Open a file of answers to review them, worst first.", in_part=True)):
                return
            (opened,), (run,), settings, _ = started
            choices.show = choices.show or (Show.NEW if run.carried.any() else Show.ALL)
            if choices.show is Show.SAMPLE:
                _explain_sample(opened, run)
            if mine.former_name:
                _ask_about_name(mine)
        by_words = choices.word_chart and settings.scorer != DEFAULT_SCORER
        scores, scorer = (run.word_shares, DEFAULT_SCORER) if by_words else (run.scores, settings.scorer)
        review = Review(opened, run, settings.cut, score_charts.bins_of(scores, scorer))
        batch, ranges = Batch(opened, run, settings), score_charts.bin_ranges(scorer)
        with row(wrap=True, key="review-tools"):
            headline = st.container(key="review-totals").empty()
            st.selectbox("Show", width=195, **UNLABELLED, **bound("show", list(Show)))
            if inside := menu("Filter", "filter-menu", 420, bool(choices.narrowing(ranges))):
                with inside:
                    _show_filters(run, ranges)
            (tied := bound("reviewer", owner=now)).update(on_change=_sign, args=(mine,))
            st.text_input("Reviewer", placeholder="Your name", width=120, **UNLABELLED, **tied)
            show_verdicts_menu(opened)
            show_batch_downloads(batch, choices.says(ranges), lambda: review.queue().rows.tolist())
        with st.container(key="review-panel-room"):
            _show_review(review, headline, ranges, choices.says(ranges))
            with st.container(key="overview"):
                if run.checked.any():
                    show_chart(score_charts.status_chart(scores, scorer, run, settings), 108)
                else:
                    show_text("There are no scores to chart.", "quiet")
    started.share(batch.report)


@st.fragment
def _show_review(review: Review, headline: DeltaGenerator, ranges: Sequence[str], filtered: str) -> None:
    """Show the part of the page that a key reruns."""
    if session().next_page or chosen().says(ranges) != filtered:
        st.rerun()
    show_review_panel(review, review.settle_in(), chosen().narrowing(ranges))
    run, threshold = review.run, review.threshold
    scored = session().memo("totals", (run, threshold), lambda: run.totals(threshold, reviewed=False))
    carried, new = int((run.carried & ~run.to_look_at).sum()), int(run.to_look_at.sum())
    judged = int(run.judged.sum() - run.carried.sum())
    news = f"{carried:,} carried, {f'{judged:,} judged, ' * bool(judged)}{new:,} to look at. " * bool(carried)
    headline.html(parts.review_counts(run.review_counts(threshold)) + widgets.progress(news, say_flagged(scored)))


def _sign(mine: Reviewing) -> None:
    """Take the name that was typed. It goes on this browser's unnamed verdicts, and on no others unasked."""
    mine.former_name = session().reviewer
    try:
        claimed = store().sign(st.session_state["reviewer"].strip(), session().browser)
        store().read()  # a key may follow before the page is run
        mine.says = "Your name is now on your earlier verdicts." * bool(claimed)
    except StoreError as error:
        mine.problem = f"Your name was not saved. {error}"


def _ask_about_name(mine: Reviewing) -> None:
    with row():
        if offer_renaming(mine.former_name, session().browser, place="page"):
            st.button("That was someone else", on_click=setattr, args=(mine, "former_name", ""))


def _explain_sample(opened: OpenFile, run: Run) -> None:
    if len(run.results) < len(opened.cases):
        chosen().show = Show.ALL
        show_text("A sample is drawn from the whole file. Choose it again once every answer is scored.", "notice")
    elif (begun := judged_sample(run.verdicts, sample_of(run).file)).scheme not in ("", sample_of(run).scheme):
        show_text(
            f"A sample of {len(begun.drawn) + begun.beyond:,} was drawn under another scorer or other options, and "
            "holds for this one too. To add to it, go back to those.",
            "notice",
        )


def _show_filters(run: Run, ranges: Sequence[str]) -> None:
    if (choices := chosen()).show is Show.SAMPLE:
        show_text("A sample is drawn from the whole file, so no filter applies to it.")
        return
    st.text_input("Search", placeholder="In questions, answers and ids", **bound("search"))
    st.pills("Status", selection_mode="multi", format_func=_STATUSES.__getitem__, **bound("statuses", _STATUSES))
    if run.columns:
        choices.column = choices.column if choices.column in run.columns else None
        st.selectbox("Column", list(run.columns), index=None, **bound("column"))
        choices.values = st.multiselect("Values", **bound("values", sorted(run.columns.get(choices.column or "", ()))))
    st.button("Clear the filters", on_click=choices.clear, disabled=not choices.narrowing(ranges))
