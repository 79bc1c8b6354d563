"""Inspect: one answer beside its sources."""

from dataclasses import replace
from functools import partial
from typing import Any, Literal, NamedTuple

import streamlit as st

from grounding.errors import StoreError
from grounding.files.cases import Case
from grounding.files.printed import cut_short
from grounding.judging.scorers.registry import DEFAULT_SCORER, Option, find_scorer
from grounding.judging.settings import Settings
from grounding.reading.languages import LANGUAGES
from grounding.reading.text.detection import detect_language
from grounding.report import Claim, Report
from grounding.runs.batch import Result
from grounding.runs.scored_file import word_share
from grounding.runs.verdicts.following import Known
from grounding.ui.components import charts
from grounding.ui.components.adding import show_adding
from grounding.ui.components.comparison import show_comparison
from grounding.ui.components.controls import show_controls
from grounding.ui.components.current import Current, current
from grounding.ui.components.downloads import show_downloads
from grounding.ui.components.editor import claim_ids, draw, show_editor
from grounding.ui.components.mending import show_repairs
from grounding.ui.components.sharing import show_share
from grounding.ui.components.token_map import show_token_map
from grounding.ui.components.waiting import offer_meaning
from grounding.ui.components.widgets import bound, show_text, showing_errors
from grounding.ui.state.inspecting import Inspecting, inspecting
from grounding.ui.state.session import session
from grounding.ui.state.stored_verdicts import store
from grounding.ui.state.tabs import kept
from grounding.views.explanations import badge
from grounding.views.formats import Format, as_bytes
from grounding.views.html.sweep import BELOW_ALL, Counted, Stage, Sweep, steps_of

_KEEP = "Keep edits"
_KEPT = "Kept. The batch with its corrections is under Download."


class _Drawing(NamedTuple):
    panes: dict[str, Any] | None = None
    sweep: Sweep = Sweep()
    charted: str = DEFAULT_SCORER  # the scorer whose scores the chart shows


def inspect_page() -> None:
    mine = inspecting()
    subject, share, settings = show_controls(eager=False)
    with subject, st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        key = "recovered" if mine.recovered else "sample"  # or a keystroke under way would bring back the last choice
        st.selectbox("Sample", list(mine.names), format_func=mine.names.__getitem__, **bound(mine, "name", key))
        if mine.is_borrowed:
            _offer_way_back(mine)
        else:
            st.button("Paste your own", type="primary", on_click=mine.invite)
    results = _show_inspecting(mine, settings, mine.is_edited)
    with share:
        show_share(partial(as_bytes, results, Format.HTML, settings) if results else None, of_file=False)


def _offer_way_back(mine: Inspecting) -> None:
    """Show Keep edits and Back. Their callback only notes the click, as the last keystroke's may be yet to come."""
    assert mine.borrowed is not None
    page, leaving, mine.leaving = mine.borrowed.page, mine.leaving, None
    try:
        if leaving == _KEEP:
            mine.keep_correction()
    except StoreError as error:
        mine.notices, leaving = [str(error)], None
    if leaving:
        is_news = leaving == _KEEP and mine.is_edited and page != "Review"  # which itself shows a correction
        session().next_page, session().says = page, _KEPT * is_news
        st.rerun()
    for label in (_KEEP, "Back"):
        kind: Literal["primary", "secondary"] = "primary" if label == _KEEP else "secondary"
        st.button(label, type=kind, on_click=setattr, args=(mine, "leaving", label))


@st.fragment
def _show_inspecting(mine: Inspecting, settings: Settings, was_edited: bool) -> list[Result]:
    """Show the part of the page that a keystroke reruns. Returns the result, once that is final."""
    if mine.leaving or session().next_page:  # a click can come in one message with a keystroke
        st.rerun()
    with st.container(key="screen"):
        with st.container(key="notices"):  # what comes and goes stays in here, so the elements below keep their places
            shown = _check(mine, settings)
        drawing = _drawing(shown, settings) if shown else _Drawing(charted=settings.scorer)
        show_editor(mine, drawing.panes)
        charts.live_chart(drawing.sweep, drawing.charted, with_rule=drawing.charted == settings.scorer)
        final = shown.report if shown and shown.is_final else None
        results = [Result(_case(mine, final), final)] if final else []
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            show_text(settings.entry.blind_spot, "quiet")
            if settings.scorer == DEFAULT_SCORER:
                offer_meaning()
            comparing = st.toggle("Compare scorers", key="comparing")
            show_downloads(results, settings)
    if mine.is_edited != was_edited:
        st.rerun()  # the address says so
    is_mapped = shown and Option.SIMILARITY in settings.entry.options
    if is_mapped or (comparing and final):
        with st.container(key="details"):
            if is_mapped:
                show_token_map(mine.text, settings)
            if comparing and final:
                show_comparison(mine, final)
    _show_dialog(mine, final, settings)
    if shown:
        shown.watch()
    return results


def _case(mine: Inspecting, report: Report) -> Case:
    """The text as a case, with its verdicts if this very text has been reviewed in a file."""
    name = mine.borrowed.case.id if mine.borrowed and mine.is_borrowed else "answer"
    case = Case(name, report.answer, report.chunks, report.question)
    return replace(case, verdicts=Known(store().saved.histories).history(case).verdicts) if mine.is_borrowed else case


def _check(mine: Inspecting, settings: Settings) -> Current | None:
    for notice in mine.notices:
        show_text(notice, "notice", "alert")
    text = mine.text
    if not text.answer.strip():
        return None
    if problem := cut_short(chunk.text for chunk in text.chunks):
        show_text(f"Careful: {problem}", "notice")
    with showing_errors():
        shown = current(mine, settings)
        if (code := detect_language(text.answer, (chunk.text for chunk in text.chunks)).code) not in LANGUAGES:
            unseen = "so a missing or added “not” goes unseen, and so do numbers written in words"
            show_text(f"The word checks do not know this language (code “{code}”), {unseen}.", "notice")
        return shown
    return None


def _drawing(shown: Current, settings: Settings) -> _Drawing:
    """The panes and the chart at every threshold, kept so that moving the slider draws and sends nothing new."""
    report, unscored = shown.report, shown.unscored
    by_words = session().word_chart
    last: dict[object, _Drawing] = kept("drawing", dict)
    key = inspecting().text, replace(settings, threshold=None), tuple(steps_of(report)), by_words
    if not unscored and (drawing := last.get(key)):
        return drawing
    waiting = dict.fromkeys(unscored.claims, unscored.badge) if unscored else {}
    has_none = all(number in waiting or claim.reason for number, claim in enumerate(report.claims))
    charted = DEFAULT_SCORER if by_words or (waiting and has_none) else settings.scorer

    def bar_of(claim: Claim) -> int:
        return find_scorer(charted).scale.bar(claim.score if charted == settings.scorer else word_share(claim))

    sweep = Sweep()
    sweep.add(report, bar_of, waiting)
    for claim in (report.claims[number] for number in waiting if charted != settings.scorer):
        if claim.reason is None:  # words stand in on the chart too
            sweep.bars.setdefault(bar_of(claim), Counted()).add([Stage(BELOW_ALL, badge(claim))])
    drawing = _Drawing(draw(shown, sweep, bar_of), sweep, charted)
    if not unscored:
        last.clear()
        last[key] = drawing
    return drawing


def _show_dialog(mine: Inspecting, report: Report | None, settings: Settings) -> None:
    action, _, wanted = (mine.dialog or "").partition(":")
    if action == "add":
        show_adding(mine)
    elif action == "mend":
        if report and wanted in (ids := claim_ids(report.claims)):
            show_repairs(mine, report, report.claims[ids.index(wanted)], settings)
        else:
            mine.dialog = None
            st.toast("That claim has just changed. Look at it again.")
