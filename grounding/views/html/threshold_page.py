"""What each threshold costs, as one page with a live slider."""

from collections.abc import Callable, Mapping, Sequence
from html import escape

import numpy as np

from grounding.judging.settings import Settings
from grounding.runs.reviewed_file import ReviewedFile
from grounding.runs.scored_file import Numbers, ScoredFile
from grounding.runs.thresholds.calibration import Calibration
from grounding.runs.thresholds.statistics import Goal
from grounding.views import html as view
from grounding.views.explanations import COLOURS
from grounding.views.html import report_page
from grounding.views.html.sweep import BELOW_ALL, Stage, stepped

_EACH_SIDE = 5
_GREEN, _, _ORANGE, _, _PURPLE = COLOURS.values()


def shares(calibration: Calibration) -> tuple[dict[str, list[float]], tuple[str, str]]:
    """The chart's two lines, and their colours."""
    if calibration.speaks_for_all:
        return calibration.caught_shares(), (_GREEN, _ORANGE)
    return calibration.flagged_shares(), (_PURPLE, _ORANGE)


def either_side(file: ReviewedFile, threshold: float, below: Callable[[int], str] = lambda _: "") -> list[str]:
    """Two panes of the claims that are nearest to the line. `below` gives trusted HTML for a row."""
    run = file.run
    line = int(run.limits[run.by_limit].searchsorted(threshold))

    def alone(place: int) -> str:
        row, number = run.locate(place)
        case, report = file.at(row, threshold)
        return view.AnswerView(report, lambda *_: below(row), verdicts=case.verdicts).alone(number)

    sides = {"Just flagged": run.by_limit[:line][::-1], "Just passed": run.by_limit[line:]}
    items = {title: "".join(map(alone, _distinct(run, places))) for title, places in sides.items()}
    return [
        view.pane(title, f"<ol>{some}</ol>" if some else '<p class="g-note">None.</p>', "plain")
        for title, some in items.items()
    ]


def _distinct(run: ScoredFile, places: Numbers) -> list[int]:
    """The first few, without a sentence that many answers share coming twice."""
    found: dict[str, int] = {}
    for place in places[: 20 * _EACH_SIDE].tolist():
        row, number = run.locate(place)
        found.setdefault(run.results[row].report.claims[number].text, place)
    return list(found.values())[:_EACH_SIDE]


def threshold_summary(file: ReviewedFile, calibration: Calibration, goal: Goal, settings: Settings, holds: str) -> str:
    steps = sorted({*settings.entry.scale.steps, settings.cut})

    def live(draw: Callable[[float], str]) -> str:
        return stepped(map(Stage, [BELOW_ALL, *steps], map(draw, steps)), settings.cut)

    advice = calibration.advise(goal)
    signature = next((r.at(settings.cut).signature for _, r in file.run.results if r.error is None), "")
    return "".join([
        report_page.opening("Grounding threshold", "What does the threshold cost?"),
        f'<p class="g-holds">{escape(holds)}</p>',
        live(lambda at: view.review_counts(file.counts(at))) if file.judged.any() else "",
        report_page.controls(
            settings, live(lambda at: '<div><p class="g-lead">' f"{calibration.headline(at)}</p>{calibration.in_answers(at)}</div>")
        ),
        f"<p>{f'The goal is {goal}. ' * (advice.threshold is not None)}{escape(advice.says)}</p>",
        _lines(*shares(calibration), settings),
        live(lambda at: f'<div class="g-view g-even">{"".join(either_side(file, at))}</div>'),
        report_page.closing(settings, signature),
    ])  # fmt: skip


def _lines(series: Mapping[str, Sequence[float]], colours: Sequence[str], settings: Settings) -> str:
    paths, keys = [], []
    for (name, values), colour, is_dashed in zip(series.items(), colours, (False, True), strict=True):
        points = zip(np.linspace(0, 100, len(values)), values, strict=True)
        line = f"M0 {100 - 100 * values[0]:.1f}" + "".join(f"H{x:.1f}V{100 - 100 * y:.1f}" for x, y in points)
        paths.append(f'<path d="{line}" stroke="{colour}" stroke-dasharray="{"7 3" if is_dashed else "none"}"/>')
        style = f"border-top-style:{'dashed' if is_dashed else 'solid'};border-top-color:{colour}"
        keys.append(f'<i class="g-key" style="{style}"></i>{name}')
    marks = f'<svg class="g-lines" viewBox="0 0 100 100" preserveAspectRatio="none">{"".join(paths)}</svg>'
    marks += '<span class="g-share" style="top:0">100%</span><span class="g-share" style="top:50%">50%</span>'
    return report_page.figure(marks, f"{' and '.join(series)} at each threshold", "".join(keys), settings)
