"""Threshold: what each threshold costs, in words that a stakeholder follows."""

import math
from collections.abc import Sequence
from html import escape

import numpy as np
import streamlit as st

from grounding.errors import GroundingError
from grounding.evaluation.examples import Example, find_examples, labels_of
from grounding.evaluation.statistics import Curve, Goal, Suggestion, expectation
from grounding.exports import view
from grounding.exports.explanations import counted, score_text
from grounding.files.config import as_command, as_toml
from grounding.report import Status
from grounding.review.scored_file import ScoredFile
from grounding.review.verdicts import Verdict
from grounding.scorers.registry import find_scorer
from grounding.settings import Settings
from grounding.ui.components import charts
from grounding.ui.components.file_picker import start_page
from grounding.ui.components.file_progress import score_file
from grounding.ui.components.panel import show_panel, table_pane
from grounding.ui.components.verdicts_menu import saved_verdicts
from grounding.ui.components.waiting import is_ready
from grounding.ui.components.widgets import show_error, show_notices, show_text
from grounding.ui.state.session import kept, session

_GOALS = ("Best balance", "Catch at least a share", "Weigh a missed error")
_LISTED = 50
_HEIGHT = 300


class _Labelled:
    """A run's labelled examples, and what was worked out from them."""

    def __init__(self, run: ScoredFile, verdicts: dict[str, list[Verdict]]) -> None:
        self.run, self.verdicts = run, verdicts
        self.problems: list[str] = []
        self.level, examples = find_examples(run.results, labels_of(run.results, verdicts, self.problems))
        self.curve = Curve(examples)
        self.limits = np.array([example.limit for example in examples])
        self.bad = np.array([example.bad for example in examples], dtype=bool)
        self._suggestions: dict[Goal, Suggestion] = {}

    def suggest(self, goal: Goal, scorer: str) -> Suggestion:
        if goal not in self._suggestions:
            self._suggestions[goal] = self.curve.suggest(goal, find_scorer(scorer).scale.steps)
        return self._suggestions[goal]


def _labelled(run: ScoredFile, scorer: str, verdicts: dict[str, list[Verdict]]) -> _Labelled:
    known: dict[str, _Labelled] = kept("labelled", dict)
    if (
        scorer not in known
        or known[scorer].run is not run
        or (known[scorer].verdicts is not verdicts and known[scorer].verdicts != verdicts)
    ):
        known[scorer] = _Labelled(run, verdicts)
    return known[scorer]


def threshold_page() -> None:
    with st.container():
        started = start_page("Open a file of answers to see what each threshold costs.", "file")
        if started is None:
            return
        (run,), settings = started
        labelled = _labelled(run, settings.scorer, saved_verdicts())
        show_notices(labelled.problems, "label-problems")
    goal = Goal()
    if labelled.curve.examples:
        _show_costs(labelled, settings)
        goal = _show_suggestion(labelled, settings)
        views = ["Missed errors", "False alarms", "Either side of the line", "Compare scorers", "Use in CI"]
    else:
        _show_flagged(run, settings)
        views = ["Either side of the line", "Use in CI"]
    shown = st.segmented_control(
        "Show", views, default=None if labelled.curve.examples else views[0], label_visibility="collapsed"
    )
    if shown in ("Missed errors", "False alarms"):
        _show_mistakes(labelled, settings.cut, missed=shown == "Missed errors")
    elif shown == "Either side of the line":
        _show_either_side(run, settings.cut)
    elif shown == "Compare scorers":
        _compare_scorers(labelled, goal, settings)
    elif shown == "Use in CI":
        _show_ci(run, settings)


def _show_flagged(run: ScoredFile, settings: Settings) -> None:
    steps = settings.entry.scale.steps
    claims, answers = np.sort(run.limits), np.sort(run.answer_limits)

    def sentence(t: float) -> str:
        return (
            f"At {t:g} you flag {claims.searchsorted(t):,} of {counted(len(claims), 'claim')}, "
            f"in {answers.searchsorted(t):,} of {counted(len(answers), 'answer')}."
        )

    show_text(sentence(settings.cut), "headline", "status")
    series = {
        "Answers flagged": answers.searchsorted(steps) / len(answers),
        "Claims flagged": claims.searchsorted(steps) / max(1, len(claims)),
    }
    charts.lines_chart(
        series, (charts.PURPLE, charts.ORANGE), list(map(sentence, steps)), settings.scorer, _HEIGHT - 40
    )
    show_text(
        "To see errors caught against false alarms, give some verdicts on the Review page, or open a labelled file.",
        "quiet",
    )


def _show_costs(labelled: _Labelled, settings: Settings) -> None:
    curve, unit, steps = labelled.curve, labelled.level, settings.entry.scale.steps
    show_text(curve.at(settings.cut).sentence(settings.cut, unit), "headline", "status")
    left, right = st.columns(2, gap="large")
    with left:
        scores = {f"Good {unit}s": np.maximum(curve.good, 0), f"Bad {unit}s": np.maximum(curve.bad, 0)}
        charts.overlay_chart(scores, (charts.GREEN, charts.RED), settings.scorer, unit, _HEIGHT)
    with right:
        outcomes = [curve.at(step) for step in steps]
        series = {
            f"Bad {unit}s caught": [o.recall for o in outcomes],
            "False alarms among good ones": [o.false_alarm_rate for o in outcomes],
        }
        readouts = [outcome.sentence(step, unit) for step, outcome in zip(steps, outcomes, strict=True)]
        charts.lines_chart(series, (charts.GREEN, charts.ORANGE), readouts, settings.scorer, _HEIGHT)
    show_text(
        "A wrong number, an opposite word or a missing source is flagged at every threshold, so it is drawn at 0.",
        "quiet",
    )


def _show_suggestion(labelled: _Labelled, settings: Settings) -> Goal:
    with st.container(border=True), st.container(horizontal=True, vertical_alignment="center"):
        kind = st.selectbox("Goal", _GOALS, width=210, key="goal", persist_state="session")
        goal = Goal()
        if kind == _GOALS[1]:
            goal = Goal(
                catch=st.number_input(
                    "Errors caught, %", 1, 100, 90, 5, width=150, key="catch", persist_state="session"
                )
                / 100
            )
        elif kind == _GOALS[2]:
            goal = Goal(
                miss_cost=st.number_input(
                    "False alarms per miss", 0.1, 1000.0, 5.0, 1.0, "%g", width=160, key="cost", persist_state="session"
                )
            )
        suggestion = labelled.suggest(goal, settings.scorer)
        spread = " Cross-validated, with 95% intervals." if suggestion.enough_labels else ""
        lead = f"Suggested: {suggestion.threshold:g}. " if suggestion.enough_labels else ""
        show_text(lead + expectation(suggestion, labelled.level) + spread)
        if labelled.curve.auroc is not None:
            st.button(
                f"Use {suggestion.threshold:g}",
                type="primary" if suggestion.enough_labels else "secondary",
                on_click=setattr,
                args=(session().choice, "threshold", suggestion.threshold),
            )
    return goal


def _show_mistakes(labelled: _Labelled, threshold: float, *, missed: bool) -> None:
    wrong = np.flatnonzero((labelled.bad == missed) & ((labelled.limits < threshold) != missed))
    if not len(wrong):
        show_text("There are none at this threshold.")
        return
    wrong = wrong[np.argsort(np.abs(labelled.limits[wrong] - threshold), kind="stable")]
    chosen: dict[bool, int] = kept("mistake", dict)
    current = chosen[missed] if chosen.get(missed) in wrong else int(wrong[0])
    first = int(np.flatnonzero(wrong == current)[0]) // _LISTED * _LISTED
    # One more on each side leads to the neighbouring page.
    listed = {
        number: labelled.curve.examples[number] for number in wrong[max(0, first - 1) : first + _LISTED + 1].tolist()
    }
    example = listed[current]
    report = labelled.run.at(example.row, threshold).report
    rows = "".join(_mistake_row(labelled.run, number, one, number == current) for number, one in listed.items())
    title = f"{counted(len(wrong), 'missed error' if missed else 'false alarm')}, closest first"
    claim = next(
        (i for i, claim in enumerate(report.claims) if claim.start < example.end and example.start < claim.end), -1
    )
    show_panel(
        "mistakes",
        [view.pane(title, rows, "queue"), view.answer_pane(report), view.evidence_pane(report)],
        subject=current,
        layout="g-with-queue",
        current=claim,
        height="340px",
        on_action=lambda action, number: chosen.update({missed: number} if action == "example" else {}),
    )


def _mistake_row(run: ScoredFile, number: int, example: Example, current: bool) -> str:
    case = run.results[example.row].case
    note = "flagged at any threshold" if example.limit < 0 else f"score {score_text(example.limit)}"
    return view.queue_row(f"example:{number}", case.answer[example.start : example.end], note, current)


def _show_either_side(run: ScoredFile, threshold: float) -> None:
    movable = np.flatnonzero(run.limits >= 0)
    ordered = movable[np.argsort(run.limits[movable], kind="stable")]
    line = int(run.limits[ordered].searchsorted(threshold))

    def side(title: str, places: Sequence[int]) -> str:
        items = "".join(view.AnswerView(run.at(run.rows[p], threshold).report).alone(run.indexes[p]) for p in places)
        return view.pane(title, f"<ol>{items}</ol>" if items else '<p class="g-note">None.</p>', "plain")

    panes = [
        side("Just flagged", ordered[:line][::-1][:5].tolist()),
        side("Just passed", ordered[line : line + 5].tolist()),
    ]
    show_panel("either-side", panes, layout="g-even", subject=threshold)


def _compare_scorers(labelled: _Labelled, goal: Goal, settings: Settings) -> None:
    entries = {name: find_scorer(name) for name in session().choices}
    quick = [name for name, about in entries.items() if not (about.model or about.is_slow) or name == settings.scorer]
    names = st.pills(
        "Scorers (those with a model take longer)",
        list(entries),
        selection_mode="multi",
        default=quick,
        format_func=lambda name: entries[name].label,
    )
    rows = []
    for name in names:
        try:
            its = session().settings(name)
            run = score_file("file", its, alongside=True) if name == settings.scorer or is_ready(its) else None
        except GroundingError as error:
            show_error(str(error))
            continue
        if run is None:
            continue
        other = _labelled(run, name, labelled.verdicts)
        suggestion, auroc = other.suggest(goal, name), other.curve.auroc
        held = suggestion.held_out
        counts = [
            f"{held.caught:,} of {held.bad:,}",
            f"{held.false_alarms:,} of {held.good:,}",
            "" if auroc is None else f"{auroc:.2f}",
        ]
        rows.append([escape(entries[name].label), f"{suggestion.threshold:g}", *counts])
    header = ["Scorer", "Threshold for the goal", "Errors caught", "False alarms", "Ranking (AUROC; 0.5 is chance)"]
    show_panel("scorers", [table_pane("The same labels, cross-validated", header, rows)], layout="g-single")


def _show_ci(run: ScoredFile, settings: Settings) -> None:
    share = run.counts(settings.cut)[Status.SUPPORTED] / max(1, len(run.scores))
    gate, file = math.floor(share * 100) / 100, session().file
    assert file is not None
    show_text(f"{share:.1%} of this file's claims are supported, so this gate fails a run that falls below {gate:.0%}.")
    left, right = st.columns(2)
    left.code(as_toml(settings, gate), language="toml")
    right.code(as_command(settings, gate, file.given.name, file.columns), language="bash", wrap_lines=True)
