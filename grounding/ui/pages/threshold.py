"""Threshold: what each threshold costs, in words that a stakeholder follows."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from grounding.judging.scorers.registry import find_scorer
from grounding.judging.settings import Settings
from grounding.reading.text.wording import counted
from grounding.runs.run import Run
from grounding.runs.thresholds.calibration import Basis, Calibration
from grounding.runs.thresholds.statistics import Goal
from grounding.runs.verdicts.history import Verdicts
from grounding.ui.components import charts
from grounding.ui.components.ci import show_ci
from grounding.ui.components.controls import scorer_label
from grounding.ui.components.downloads import Batch, show_page_download
from grounding.ui.components.examples import show_either_side, show_mistakes
from grounding.ui.components.file_picker import start_page
from grounding.ui.components.file_progress import score_file
from grounding.ui.components.panel import show_panel
from grounding.ui.components.sharing import show_share
from grounding.ui.components.verdicts_menu import read_saved
from grounding.ui.components.waiting import is_ready
from grounding.ui.components.widgets import bound, show_notices, show_text, showing_errors, widgets
from grounding.ui.state.address import AIMS, LEAST_COST, MOST_COST
from grounding.ui.state.filters import Filters, Show
from grounding.ui.state.open_file import OpenFile
from grounding.ui.state.session import session
from grounding.ui.state.tabs import kept
from grounding.views.html.threshold_page import label_series, shares, threshold_summary

_GOALS = dict(zip(AIMS, ("Best balance", "Catch at least a share", "Weigh a missed error"), strict=True))
_SIDES, _MISSED, _ALARMS, _SCORERS, _CI = _VIEWS = (
    "Either side of the line", "Missed errors", "False alarms", "Compare scorers", "Use in CI",
)  # fmt: skip
_HEIGHT = 175


@dataclass
class _Calibrating:
    view: str = _SIDES
    _calibrations: dict[str, tuple[Verdicts, Calibration, list[str]]] = field(default_factory=dict)

    def calibration(self, run: Run, scorer: str, verdicts: Verdicts) -> tuple[Calibration, list[str]]:
        """The run's calibration, and a notice for each label that could not be read."""
        known = self._calibrations.get(scorer)
        if not known or known[1].run is not run or (known[0] is not verdicts and known[0] != verdicts):
            problems: list[str] = []
            known = verdicts, Calibration(run, verdicts, find_scorer(scorer).scale.steps, problems=problems), problems
            self._calibrations[scorer] = known
        return known[1:]


def threshold_page() -> None:
    mine = kept("calibrating", _Calibrating)
    with st.container(key="pinned"):
        with st.container():
            started = start_page("Open a file of answers to see what each threshold costs.", "file")
            if started is None:
                return
            (opened,), (run,), settings = started.files, started.runs, started.settings
            run.update(read_saved(opened))
            calibration, problems = mine.calibration(run, settings.scorer, run.verdicts)
            show_notices(problems, "label-problems")
        st.html(widgets.headline(calibration, settings.cut))
    with st.container():
        _show_advice(calibration, settings)
        _show_charts(calibration, settings)
    batch = Batch(opened, run, settings)
    page = partial(threshold_summary, run, calibration, session().goal, settings, batch.holds)
    hidden = [_MISSED, _ALARMS] * (not calibration.curve.examples) + [_SCORERS] * (not calibration.speaks_for_all)
    mine.view = _SIDES if mine.view in hidden else mine.view
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        views = [view for view in _VIEWS if view not in hidden]
        st.segmented_control("Show", views, required=True, label_visibility="collapsed", **bound(mine, "view"))
        show_page_download(page, "grounding-threshold.html", [batch])
    if mine.view == _SIDES:
        show_either_side(opened, run, calibration.curve, settings.cut)
    elif mine.view == _SCORERS:
        _compare_scorers(mine, opened, run.verdicts, settings)
    elif mine.view == _CI:
        show_ci(opened, run, settings)
    else:
        show_mistakes(opened, run, calibration.curve, settings.cut, missed=mine.view == _MISSED)
    with started.share:
        show_share(page, of_file=True)


def _start_sample() -> None:
    kept("filters", Filters).show, session().next_page = Show.SAMPLE, "Review"


def _show_advice(calibration: Calibration, settings: Settings) -> None:
    advice = calibration.advise((now := session()).goal)
    collapsed: dict[str, Any] = {"label_visibility": "collapsed"}
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="advice"):
        if calibration.speaks_for_all and calibration.curve.has_enough:
            st.selectbox("Goal", AIMS, format_func=_GOALS.__getitem__, width=195, **collapsed | bound(now, "aim"))
            if now.aim == AIMS[1]:
                st.number_input("Errors caught, %", 1, 100, step=5, width=75, **collapsed | bound(now, "catch"))
                st.html(widgets.message("% of errors", "quiet"), width="content")
            elif now.aim == AIMS[2]:
                tied = collapsed | bound(now, "miss_cost")
                st.number_input("False alarms per miss", LEAST_COST, MOST_COST, step=1.0, format="%g", width=75, **tied)
                st.html(widgets.message("false alarms", "quiet"), width="content")
        among = f"Among the claims with verdicts: {calibration.caught(settings.cut)} " * (
            not calibration.speaks_for_all and bool(calibration.labelled) and not calibration.sample.scheme
        )
        show_text(among + advice.says, "advice" if advice.is_goal_met else "notice")
        if advice.threshold is not None:
            st.button(
                f"Use {advice.threshold:g}",
                type="primary" if advice.is_goal_met else "secondary",
                disabled=advice.threshold == settings.cut,
                on_click=setattr,
                args=(session().choice, "threshold", advice.threshold),
            )
        elif calibration.basis is not Basis.LABELS or not (calibration.curve.has_enough or calibration.is_whole):
            label = "Go on with the sample" if calibration.sample.scheme else "Review a sample"
            st.button(label, type="primary", on_click=_start_sample)


def _show_charts(calibration: Calibration, settings: Settings) -> None:
    place = st.container()
    if calibration.speaks_for_all:
        left, place = place.columns(2, gap="large")
        with left:
            charts.overlay_chart(label_series(calibration), (charts.GREEN, charts.RED), settings.scorer, _HEIGHT)
    with place:
        readouts = list(map(calibration.headline, settings.entry.scale.steps))
        charts.lines_chart(*shares(calibration), readouts, settings.scorer, _HEIGHT)


def _compare_scorers(mine: _Calibrating, opened: OpenFile, verdicts: Verdicts, settings: Settings) -> None:
    entries = {name: find_scorer(name) for name in session().choices}
    quick = [name for name, about in entries.items() if not (about.model or about.is_slow) or name == settings.scorer]
    label, rows = "Scorers (those with a model take longer)", []
    for name in st.pills(label, list(entries), selection_mode="multi", default=quick, format_func=scorer_label):
        with showing_errors():
            its = session().settings(name)
            if (name == settings.scorer or is_ready(its)) and (run := score_file(opened, "file", its, alongside=True)):
                failed = f" (failed on {counted(len(run.errors), 'answer')}, left out)" * bool(run.errors)
                calibration, _ = mine.calibration(run, name, verdicts)
                rows.append([entries[name].label + failed, *_figures(calibration, session().goal)])
    header = ["Scorer", "Threshold for the goal", "Errors caught", "False alarms", "Ranking (AUROC; 0.5 is chance)"]
    show_panel("scorers", [widgets.table_pane("The same labels, cross-validated", header, rows)], layout="g-single")


def _figures(calibration: Calibration, goal: Goal) -> list[str]:
    advice = calibration.advise(goal)
    auroc = "" if calibration.curve.auroc is None else f"{calibration.curve.auroc:.2f}"
    if advice.threshold is None:
        return ["no better than chance" if calibration.curve.has_enough else "too few labels", "", "", auroc]
    held, unmet = calibration.suggest(goal).held_out, "" if advice.is_goal_met else ", short of the goal"
    return [f"{advice.threshold:g}{unmet}", f"{held.recall:.0%}", f"{held.false_alarm_rate:.0%}", auroc]
