"""The claims under the Threshold page's figures, which change as the slider moves."""

import numpy as np

from grounding.reading.text.wording import counted
from grounding.runs.labels import overlaps
from grounding.runs.reviewed_file import ReviewedFile
from grounding.runs.thresholds.examples import Example
from grounding.runs.thresholds.statistics import Curve
from grounding.ui.components.panel import show_panel
from grounding.ui.components.widgets import show_text, widgets
from grounding.ui.state.inspecting import open_in_inspect
from grounding.ui.state.open_file import OpenFile
from grounding.ui.state.tabs import kept
from grounding.views.explanations import score_text
from grounding.views.html.answer import AnswerView
from grounding.views.html.macros import parts
from grounding.views.html.sources import evidence_pane
from grounding.views.html.threshold_page import either_side

_LISTED = 50
_HEIGHT = "max(210px, 100vh - 515px)"


def show_either_side(opened: OpenFile, file: ReviewedFile, threshold: float) -> None:
    show_panel(
        "either-side",
        either_side(file, threshold, lambda row: parts.tool(f"inspect:{row}", "Inspect")),
        layout="g-even",
        subject=threshold,
        height=_HEIGHT,
        on_action=lambda _, row: open_in_inspect(opened, "Threshold", int(row)),
    )


def show_mistakes(opened: OpenFile, file: ReviewedFile, curve: Curve, threshold: float, *, missed: bool) -> None:
    wrong = np.flatnonzero((curve.is_bad == missed) & ((curve.limits < threshold) != missed))
    if not len(wrong):
        show_text("There are none at this threshold.")
        return
    wrong = wrong[np.argsort(np.abs(curve.limits[wrong] - threshold), kind="stable")]
    examples, chosen = [curve.examples[number] for number in wrong.tolist()], kept("mistake", dict[bool, str])
    at = next((i for i, example in enumerate(examples) if _name(example) == chosen.get(missed)), 0)
    current, first = examples[at], at // _LISTED * _LISTED
    listed = examples[max(0, first - 1) : first + _LISTED + 1]  # one more on each side leads to the neighbouring page
    case, report = file.at(current.row, threshold)

    def act(action: str, name: str) -> None:
        if action == "inspect":
            open_in_inspect(opened, "Threshold", int(name))
        else:
            chosen[missed] = name

    title = f"{counted(len(wrong), 'missed error' if missed else 'false alarm')}, closest first"
    tool = parts.tool(f"inspect:{current.row}", "Open in Inspect")
    panes = [
        widgets.queue(title, [_row(file, example, example is current) for example in listed]),
        AnswerView(report, verdicts=case.verdicts).pane(tools=tool),
        evidence_pane(report),
    ]
    claim = next((number for number, claim in enumerate(report.claims) if overlaps(claim, current)), None)
    show_panel(
        "mistakes", panes, subject=_name(current), layout="g-with-queue", first=claim, height=_HEIGHT, on_action=act
    )


def _name(example: Example) -> str:
    return f"{example.row}-{example.start}-{example.end}"


def _row(file: ReviewedFile, example: Example, is_current: bool) -> tuple[str, str, str, bool]:
    text = file.run.results[example.row].case.answer[example.start : example.end]
    note = "flagged at any threshold" if example.limit < 0 else f"score {score_text(example.limit)}"
    return f"example:{_name(example)}", text, note, is_current
