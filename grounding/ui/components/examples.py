"""The claims under the Threshold page's figures, which change as the slider moves."""

from grounding.runs.labels import overlaps
from grounding.runs.run import Run
from grounding.runs.thresholds.examples import Example
from grounding.runs.thresholds.statistics import Curve
from grounding.ui.components.panel import show_panel
from grounding.ui.components.widgets import show_text, widgets
from grounding.ui.state.inspecting import open_in_inspect
from grounding.ui.state.open_file import OpenFile
from grounding.ui.state.tabs import kept
from grounding.views.explanations import score_text
from grounding.views.html.macros import parts
from grounding.views.html.sources import evidence_pane
from grounding.views.html.threshold_page import either_side, labelled_view, mistakes, mistakes_title

_LISTED = 50
_HEIGHT = "max(210px, 100vh - 515px)"


def show_either_side(opened: OpenFile, run: Run, curve: Curve, threshold: float) -> None:
    show_panel(
        "either-side",
        either_side(run, curve, threshold, lambda row: parts.tool(f"inspect:{row}", "Inspect")),
        layout="g-even",
        subject=threshold,
        height=_HEIGHT,
        on_action=lambda _, row: open_in_inspect(opened, "Threshold", int(row)),
    )


def show_mistakes(opened: OpenFile, run: Run, curve: Curve, threshold: float, *, missed: bool) -> None:
    if not (examples := mistakes(curve, threshold, missed=missed)):
        show_text("There are none at this threshold.")
        return
    chosen = kept("mistake", dict[bool, str])
    at = next((i for i, example in enumerate(examples) if _name(example) == chosen.get(missed)), 0)
    current, first = examples[at], at // _LISTED * _LISTED
    listed = examples[max(0, first - 1) : first + _LISTED + 1]  # one more on each side leads to the neighbouring page
    report = run.at(current.row, threshold).report

    def act(action: str, name: str) -> None:
        if action == "inspect":
            open_in_inspect(opened, "Threshold", int(name))
        else:
            chosen[missed] = name

    title = mistakes_title(len(examples), missed=missed)
    tool = parts.tool(f"inspect:{current.row}", "Open in Inspect")
    panes = [
        widgets.queue(title, [_row(run, example, example is current) for example in listed]),
        labelled_view(run, curve, current.row, threshold).pane(tools=tool),
        evidence_pane(report),
    ]
    claim = next((number for number, claim in enumerate(report.claims) if overlaps(claim, current)), None)
    show_panel(
        "mistakes", panes, subject=_name(current), layout="g-with-queue", first=claim, height=_HEIGHT, on_action=act
    )


def _name(example: Example) -> str:
    return f"{example.row}-{example.start}-{example.end}"


def _row(run: Run, example: Example, is_current: bool) -> tuple[str, str, str, bool]:
    text = run.results[example.row].case.answer[example.start : example.end]
    note = "flagged at any threshold" if example.limit < 0 else f"score {score_text(example.limit)}"
    return f"example:{_name(example)}", text, note, is_current
