"""Threshold: what each threshold costs, in words that a stakeholder follows."""

import math
from functools import partial

import streamlit as st

from grounding.files.config import as_command, as_toml
from grounding.judging.models.chat import URL_VARIABLE
from grounding.judging.scorers.registry import Option, find_scorer
from grounding.judging.settings import Settings
from grounding.reading.text.wording import counted
from grounding.runs.gate import Limits
from grounding.runs.labels import overlaps
from grounding.runs.open_file import OpenFile
from grounding.runs.queue import Show
from grounding.runs.run import Run
from grounding.runs.thresholds.calibration import Basis, Calibration
from grounding.runs.thresholds.examples import Example
from grounding.runs.thresholds.statistics import Curve, Goal
from grounding.ui.components.controls import scorer_label
from grounding.ui.components.downloads import Batch, show_page_download
from grounding.ui.components.file_picker import start_page
from grounding.ui.components.panel import list_pane, show_panel
from grounding.ui.components.scoring import is_ready, score_file
from grounding.ui.components.widgets import UNLABELLED, bound, row, show_chart, show_notices, show_text, widgets
from grounding.ui.state.choices import COSTS, Aim
from grounding.ui.state.inspecting import open_in_inspect
from grounding.ui.state.messages import Handler
from grounding.ui.state.session import chosen, session
from grounding.views import explanations
from grounding.views.html import threshold_page as page
from grounding.views.html.macros import parts
from grounding.views.html.sources import evidence_pane
from grounding.views.score_charts import GREEN, RED, lines_chart, overlay_chart

_GOALS = dict(zip(Aim, ("Best balance", "Catch at least a share", "Weigh a missed error"), strict=True))
_SIDES, _MISSED, _ALARMS, _SCORERS, _CI = _VIEWS = (
    "Either side of the line", "Missed errors", "False alarms", "Compare scorers", "Use in CI",
)  # fmt: skip
_CHART, _PANES = 175, "max(210px, 100vh - 515px)"  # heights


def _calibration(run: Run, scorer: str) -> Calibration:
    make = partial(Calibration, run, run.verdicts, find_scorer(scorer).scale.steps, problems=[])
    return session().memo((Calibration, scorer), (run, run.verdicts), make)


def threshold_page() -> None:
    with st.container(key="pinned"):
        with st.container():
            if not (started := start_page("Open a file of answers to see what each threshold costs.")):
                return
            (opened,), (run,), settings, _ = started
            calibration = _calibration(run, settings.scorer)
            show_notices(calibration.problems or [], "label-problems")
        st.html(widgets.headline(calibration, settings.cut))
    with st.container():
        _show_advice(calibration, settings)
        _show_charts(calibration, settings)
    batch, curve = Batch(opened, run, settings), calibration.curve
    mailed = partial(page.threshold_summary, run, calibration, chosen().goal, settings, batch.holds)
    hidden = [_MISSED, _ALARMS] * (not curve.examples) + [_SCORERS] * (not calibration.speaks_for_all)
    with row(wrap=True, horizontal_alignment="distribute"):
        tied = bound("view", [view for view in _VIEWS if view not in hidden])
        view = st.segmented_control("Show", required=True, **UNLABELLED, **tied)
        show_page_download(mailed, "grounding-threshold.html", the_batch=batch)
    if view == _SIDES:
        panes = page.either_side(
            run, curve, settings.cut, lambda at: parts.tool(f"inspect:{run.answer_ids[at]}", "Inspect")
        )
        show_panel("either-side", panes, "g-even", _PANES, str(settings.cut), inspect=_inspect(opened, run))
    elif view == _SCORERS:
        _compare_scorers(opened, run, settings)
    elif view == _CI:
        _show_ci(opened, run, settings)
    else:
        _show_mistakes(opened, run, curve, settings.cut, missed=view == _MISSED)
    started.share(mailed)


def _inspect(opened: OpenFile, run: Run) -> Handler:
    return lambda message: open_in_inspect(opened, "Threshold", run.find(message.about))


def _start_sample() -> None:
    chosen().show, chosen().at, session().next_page = Show.SAMPLE, "", "Review"


def _show_advice(calibration: Calibration, settings: Settings) -> None:
    advice = calibration.advise((choices := chosen()).goal)
    with row(key="advice"):
        if calibration.speaks_for_all and calibration.curve.has_enough:
            st.selectbox("Goal", format_func=_GOALS.__getitem__, width=195, **UNLABELLED | bound("aim", _GOALS))
            if choices.aim is Aim.CATCH:
                st.number_input("Errors caught, %", 1, 100, step=5, width=75, **UNLABELLED | bound("catch"))
                st.html(widgets.message("% of errors", "quiet"), width="content")
            elif choices.aim is Aim.COST:
                tied = UNLABELLED | bound("miss_cost")
                st.number_input("False alarms per miss", *COSTS, step=1.0, format="%g", width=75, **tied)
                st.html(widgets.message("false alarms", "quiet"), width="content")
        among = f"Among the claims with verdicts: {calibration.caught(settings.cut)} " * (
            not calibration.speaks_for_all and bool(calibration.labelled) and not calibration.sample.scheme
        )
        is_mixed = calibration.basis is Basis.LABELS and calibration.run.judged.any()
        after = " Verdicts overrule any labels in the file." * bool(is_mixed)
        show_text(among + advice.says + after, "advice" if advice.is_goal_met else "notice")
        if advice.threshold is not None:
            st.button(
                f"Use {advice.threshold:g}",
                type="primary" if advice.is_goal_met else "secondary",
                disabled=advice.threshold == settings.cut,
                on_click=setattr,
                args=(choices.choice, "threshold", advice.threshold),
            )
        elif calibration.basis is not Basis.LABELS or not (calibration.curve.has_enough or calibration.is_whole):
            label = "Go on with the sample" if calibration.sample.scheme else "Review a sample"
            st.button(label, type="primary", on_click=_start_sample)


def _show_charts(calibration: Calibration, settings: Settings) -> None:
    place = st.container()
    if calibration.speaks_for_all:
        left, place = place.columns(2, gap="large")
        with left:
            show_chart(overlay_chart(page.label_series(calibration), (GREEN, RED), settings.scorer), _CHART)
    with place:
        readouts = list(map(calibration.headline, settings.entry.scale.steps))
        show_chart(lines_chart(*page.shares(calibration), readouts, settings.scorer), _CHART)


def _show_mistakes(opened: OpenFile, run: Run, curve: Curve, threshold: float, *, missed: bool) -> None:
    def describe(example: Example) -> tuple[str, str, str]:
        (case, report), limit = run.results[example.row], example.limit
        places = (
            place
            for place, claim in zip(run.places(example.row), report.claims, strict=True)
            if overlaps(claim, example)
        )
        note = "flagged at any threshold" if limit < 0 else f"score {explanations.score_text(limit)}"
        return (
            next(map(run.claim_id, places), run.answer_ids[example.row]),
            case.answer[example.start : example.end],
            note,
        )

    if not (examples := page.mistakes(curve, threshold, missed=missed)):
        show_text("There are none at this threshold.")
        return
    wanted, _ = run.find(chosen().mistake) or (None, None)
    at = next((i for i, one in enumerate(examples) if one.row == wanted and describe(one)[0] == chosen().mistake), 0)
    name, current = describe(examples[at])[0], examples[at].row
    panes = [
        list_pane(page.mistakes_title(len(examples), missed=missed), examples, at, describe),
        page.labelled_view(run, curve, current, threshold).pane(tools=parts.tool(f"inspect:{name}", "Open in Inspect")),
        evidence_pane(run.at(current, threshold).report),
    ]
    show_panel(
        *("mistakes", panes, "g-with-queue", _PANES, name, (run.find(name) or (0, None))[1]),
        open=lambda message: setattr(chosen(), "mistake", message.about),
        inspect=_inspect(opened, run),
    )


def _compare_scorers(opened: OpenFile, run: Run, settings: Settings) -> None:
    choices, rows = chosen(), []
    quick = [name for name in choices.scorers if not (find_scorer(name).model or find_scorer(name).is_slow)]
    choices.compared = choices.compared or list(dict.fromkeys([*quick, settings.scorer]))
    label, tied = "Scorers (those with a model take longer)", bound("compared", choices.scorers)
    for name in st.pills(label, selection_mode="multi", format_func=scorer_label, **tied):
        its = choices.settings(name)
        if (name == settings.scorer or is_ready(its)) and (scored := score_file(opened, its, name)):
            failed = f" (failed on {counted(len(scored.errors), 'answer')}, left out)" * bool(scored.errors)
            calibration = _calibration(scored.update(run.verdicts), name)
            rows.append([scorer_label(name) + failed, *_figures(calibration, choices.goal)])
    header = ["Scorer", "Threshold for the goal", "Errors caught", "False alarms", "Ranking (AUROC; 0.5 is chance)"]
    show_panel("scorers", [widgets.table_pane("The same labels, cross-validated", header, rows)])


def _figures(calibration: Calibration, goal: Goal) -> list[str]:
    advice = calibration.advise(goal)
    auroc = "" if calibration.curve.auroc is None else f"{calibration.curve.auroc:.2f}"
    if advice.threshold is None:
        return ["no better than chance" if calibration.curve.has_enough else "too few labels", "", "", auroc]
    held, unmet = calibration.suggest(goal).held_out, "" if advice.is_goal_met else ", short of the goal"
    return [f"{advice.threshold:g}{unmet}", f"{held.recall:.0%}", f"{held.false_alarm_rate:.0%}", auroc]


def _show_ci(opened: OpenFile, run: Run, settings: Settings) -> None:
    """Show the command and the settings that give the page's figures in CI."""
    totals = run.totals(settings.cut, reviewed=False)
    gate = math.floor(100 * (totals.supported_share or 0) + 1e-9) / 100
    decision = Limits(gate).decide(totals)
    if (share := totals.supported_share) is not None:
        show_text(f"{share:.1%} of this file's claims are supported, so this gate fails a run below {gate:.0%}.")
        show_text(f"On this file it says: {decision}", "quiet")
    else:
        show_text("This file has no claim to check, so any gate fails on it.", "notice")
    if run.errors:
        rows = counted(len(run.errors), "row")
        show_text(f"{rows} of it could not be checked. Until that is mended, the command exits with 2.", "notice")
    notes = ["Run it in the folder that holds the file."] * (opened.path is None)
    notes += [f"It needs {URL_VARIABLE} in the environment."] * (Option.SERVER in settings.entry.options)
    if run.judged.any():
        notes.append("To follow your verdicts too, export them and add --verdicts FILE, which changes that share.")
    st.code(as_command(settings, gate, opened.path or opened.given.name, opened.reader.columns), language="bash")
    show_text(" ".join([*notes, "Or put this in pyproject.toml, in place of all of its present table:"]), "quiet")
    st.code(as_toml(settings, gate, opened.reader.columns), language="toml")
