"""Inspect: one answer beside its sources."""

from dataclasses import replace
from functools import partial
from typing import Any, Literal, NamedTuple

import streamlit as st
from markupsafe import Markup

from grounding.files.cases import Case
from grounding.files.printed import cut_short
from grounding.judging.models.defaults import EMBEDDING_MODEL
from grounding.judging.scorers.bertscore import GroundedScore, grounded_score
from grounding.judging.scorers.registry import DEFAULT_SCORER, Option, find_scorer
from grounding.judging.settings import Settings
from grounding.reading.languages import LANGUAGES
from grounding.reading.text.detection import detect_language
from grounding.reading.text.wording import counted
from grounding.report import Chunk, Claim, Report
from grounding.runs.batch import Result
from grounding.runs.scored_file import claim_ids, word_share
from grounding.ui.components.controls import scorer_label, show_controls
from grounding.ui.components.dialogs import show_adding, show_repairs
from grounding.ui.components.downloads import show_downloads
from grounding.ui.components.editor import draw, show_editor
from grounding.ui.components.panel import show_panel
from grounding.ui.components.scoring import Current, offer_meaning, score_text
from grounding.ui.components.sharing import show_share
from grounding.ui.components.widgets import bound, row, show_chart, show_text, showing_errors, widgets
from grounding.ui.state.inspecting import Inspecting, inspecting, samples
from grounding.ui.state.session import chosen, session, store
from grounding.views.explanations import badge
from grounding.views.formats import Format, as_bytes
from grounding.views.html import token_map
from grounding.views.html.layout import Layout
from grounding.views.html.sweep import BELOW_ALL, Counted, Stage, Sweep, steps_of
from grounding.views.score_charts import live_chart

_KEEP = "Keep edits"
_KEPT = "Kept. The batch with its corrections is under Download."


class _Drawing(NamedTuple):
    panes: dict[str, Any] | None = None
    sweep: Sweep = Sweep()
    charted: str = DEFAULT_SCORER  # the scorer whose scores the chart shows


def inspect_page() -> None:
    mine, choices = inspecting(), chosen()
    st.html(widgets.purpose())
    subject, share, settings = show_controls(eager=False)
    with subject, row(vertical_alignment="bottom"):
        # A new list after each invitation: the editor may reply before the old one has moved, and so move it back.
        tied = bound("sample", mine.names, key=f"sample-{mine.invitations}")
        choices.sample = st.selectbox("Sample", format_func=mine.names.__getitem__, **tied)
        if mine.borrowed:
            _offer_way_back(mine, mine.borrowed.case)
        else:
            st.button("Paste your own", type="primary", on_click=mine.invite)
    choices.edited = mine.draft.is_edited
    make = _show_inspecting(mine, settings)
    with share:
        lost = "your edits" * choices.edited if choices.sample in samples() else "your own text"
        show_share(make and partial(make, Format.HTML), lost)


def _offer_way_back(mine: Inspecting, case: Case) -> None:
    """Show Keep edits and Back. Their callback only notes the click, as the last keystroke's may be yet to come."""
    leaving, mine.leaving, now = mine.leaving, "", session()
    with showing_errors():
        if leaving == _KEEP:
            mine.keep_correction(case)
        if leaving:
            now.next_page = now.choices.came_from or "Review"  # which itself shows a correction
            now.notice = _KEPT * (leaving == _KEEP and mine.draft.is_edited and now.next_page != "Review")
            st.rerun()
    for label in (_KEEP, "Back"):
        kind: Literal["primary", "secondary"] = "primary" if label == _KEEP else "secondary"
        st.button(label, type=kind, on_click=setattr, args=(mine, "leaving", label))


@st.fragment
def _show_inspecting(mine: Inspecting, settings: Settings) -> "partial[bytes] | None":
    """Show the part of the page that a keystroke reruns. Returns what makes its report, once that is final."""
    choices = chosen()
    if mine.leaving or session().next_page or choices.edited != mine.draft.is_edited:  # the address says so
        st.rerun()
    with st.container(key="screen"):
        with st.container(key="notices"):  # what comes and goes stays in here, so the elements below keep their places
            shown = _check(mine, settings)
        drawing = _drawing(mine, shown, settings) if shown else _Drawing(charted=settings.scorer)
        show_editor(mine, drawing.panes)
        show_chart(live_chart(drawing.sweep, drawing.charted, with_rule=drawing.charted == settings.scorer), "stretch")
        final = shown.report if shown and not shown.unscored else None
        score = _token_score(final, settings) if final and choices.takes(Option.SIMILARITY) else None
        make = partial(_report, Result(_case(mine, final), final), settings, score) if final else None
        with row(key="foot"):
            show_text(settings.entry.blind_spot, "quiet")
            if settings.scorer == DEFAULT_SCORER:
                offer_meaning()
            st.toggle("Compare scorers", **bound("comparing"))
            show_downloads(make)
    if final and (score or choices.comparing):
        with st.container(key="details"):
            if score:
                with row(wrap=True):
                    show_text(token_map.figures(score))
                    strike_out = st.toggle("Strike out unused source text", **bound("strike_out"))
                show_panel("token-map", token_map.panes(final, score, strike_out), "", "340px", str(hash(final.answer)))
            if choices.comparing:
                _compare_scorers(mine, final)
    _show_dialog(mine, final, settings)
    session().text_jobs.rest()
    if shown:
        shown.watch()
    return make


def _report(result: Result, settings: Settings, score: GroundedScore | None, form: Format) -> bytes:
    return as_bytes([result], form, settings, appendix=token_map.section(result.report, score) if score else Markup())


def _token_score(report: Report, settings: Settings) -> GroundedScore:
    known = [Chunk("" if settings.as_of and c.date and c.date > settings.as_of else c.text) for c in report.chunks]
    asked = report.answer, known, settings.model or EMBEDDING_MODEL, 0.0
    return session().memo(GroundedScore, asked, partial(grounded_score, *asked)).at(settings.similarity)


def _case(mine: Inspecting, report: Report) -> Case:
    """The text as a case. That of an answer of a file has the verdicts that hold for it."""
    case = Case(mine.borrowed.case.id if mine.borrowed else "answer", report.answer, report.chunks, report.question)
    if mine.borrowed:
        (following := mine.borrowed.opened.following).update(store().saved.histories)
        return replace(case, verdicts=following.known.history(case).verdicts)
    return case


def _check(mine: Inspecting, settings: Settings) -> Current | None:
    for notice in mine.notices:
        show_text(notice, "notice", "alert")
    if not (text := mine.draft.text).answer.strip():
        return None
    if problem := cut_short(chunk.text for chunk in text.chunks):
        show_text(f"Careful: {problem}", "notice")
    with showing_errors():
        shown = score_text(mine.draft, settings)
        if (code := detect_language(text.answer, (chunk.text for chunk in text.chunks)).code) not in LANGUAGES:
            unseen = "so a missing or added “not” goes unseen, and so do numbers written in words"
            show_text(f"The word checks do not know this language (code “{code}”), {unseen}.", "notice")
        return shown
    return None


def _drawing(mine: Inspecting, shown: Current, settings: Settings) -> _Drawing:
    """The panes and the chart at every threshold, kept so that moving the slider draws and sends nothing new."""
    report, unscored, by_words = shown.report, shown.unscored, chosen().word_chart
    waiting = dict.fromkeys(unscored.claims, unscored.badge) if unscored else {}
    has_none = all(number in waiting or claim.reason for number, claim in enumerate(report.claims))
    charted = DEFAULT_SCORER if by_words or (waiting and has_none) else settings.scorer

    def bar_of(claim: Claim) -> int:
        return find_scorer(charted).scale.bar(claim.score if charted == settings.scorer else word_share(claim))

    def make() -> _Drawing:
        (sweep := Sweep()).add(report, bar_of, waiting)
        for claim in (report.claims[number] for number in waiting if charted != settings.scorer):
            if claim.reason is None:  # words stand in on the chart too
                sweep.bars.setdefault(bar_of(claim), Counted()).add([Stage(BELOW_ALL, badge(claim))])
        return _Drawing(draw(shown, sweep, bar_of), sweep, charted)

    key = mine.draft.text, replace(settings, threshold=None), tuple(steps_of(report)), by_words
    return make() if unscored else session().memo(_Drawing, key, make)


def _compare_scorers(mine: Inspecting, report: Report) -> None:
    """Show the claims under several scorers, with those that they disagree on first."""
    choices, reports = chosen(), [report]
    others = [name for name in choices.scorers if name != report.scorer]
    choices.compared = choices.compared or [DEFAULT_SCORER if DEFAULT_SCORER in others else others[0]]
    for name in st.pills("Compare with", selection_mode="multi", format_func=scorer_label, **bound("compared", others)):
        with showing_errors():
            other, left, watch = score_text(mine.draft, choices.settings(name))
            if left:
                show_text(
                    f"{scorer_label(name)}: {counted(len(left.claims), 'claim')} {left.badge.label}.", "quiet", "status"
                )
                watch()
            else:
                reports.append(other)
    claims = [same for same in zip(*(one.claims for one in reports), strict=True) if any(not c.reason for c in same)]
    differing = [same for same in claims if len({claim.flagged for claim in same}) > 1]
    formatted = Layout(report.answer, report.claims).text.html
    rows = [
        [formatted(same[0].start, same[0].end), *(widgets.status(claim, badge(claim)) for claim in same)]
        for same in (*differing, *(same for same in claims if same not in differing))
    ]
    title = f"They disagree on {len(differing)} of {counted(len(claims), 'claim')}" + ", listed first" * bool(differing)
    header = ["Claim", *(f"{scorer_label(one.scorer)} at {one.threshold:g}" for one in reports)]
    show_panel("disagreement", [widgets.table_pane(title, header, rows)])


def _show_dialog(mine: Inspecting, report: Report | None, settings: Settings) -> None:
    if mine.dialog == "add":
        show_adding(mine)
    elif report and mine.dialog in (ids := claim_ids(report.claims)):
        show_repairs(mine, report, report.claims[ids.index(mine.dialog)], settings)
    elif mine.dialog:
        mine.dialog = ""
        st.toast("That claim has just changed. Look at it again.")
