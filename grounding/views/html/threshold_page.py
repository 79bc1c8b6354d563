"""What each threshold costs, as one page with a live slider."""

from collections.abc import Callable, Sequence

import numpy as np
from markupsafe import Markup

from grounding.judging.settings import Settings
from grounding.runs.reviewed_file import ReviewedFile
from grounding.runs.scored_file import Numbers, ScoredFile
from grounding.runs.thresholds.calibration import Calibration
from grounding.runs.thresholds.statistics import Goal
from grounding.views.explanations import COLOURS
from grounding.views.html.answer import AnswerView
from grounding.views.html.macros import parts
from grounding.views.html.report_page import pages, signature_of
from grounding.views.html.sweep import BELOW_ALL

_EACH_SIDE = 5
_GREEN, _, _ORANGE, _, _PURPLE = COLOURS.values()


def shares(calibration: Calibration) -> tuple[dict[str, list[float]], tuple[str, str]]:
    """The chart's two lines, and their colours."""
    if calibration.speaks_for_all:
        return calibration.caught_shares(), (_GREEN, _ORANGE)
    return calibration.flagged_shares(), (_PURPLE, _ORANGE)


def either_side(file: ReviewedFile, threshold: float, below: Callable[[int], str] = lambda _: "") -> list[Markup]:
    """Two panes of the claims that are nearest to the threshold. `below` draws what goes under those of a row."""
    run = file.run
    line = int(run.limits[run.by_limit].searchsorted(threshold))

    def alone(place: int) -> Markup:
        row, number = run.locate(place)
        case, report = file.at(row, threshold)
        return AnswerView(report, lambda *_: below(row), verdicts=case.verdicts).alone(number)

    sides = {"Just flagged": run.by_limit[:line][::-1], "Just passed": run.by_limit[line:]}
    items = {title: list(map(alone, _distinct(run, places))) for title, places in sides.items()}
    return [parts.pane(title, pages.claim_list(claims), "plain") for title, claims in items.items()]


def _distinct(run: ScoredFile, places: Numbers) -> list[int]:
    """The places of the first few claims with distinct texts, since many answers may share a sentence."""
    found: dict[str, int] = {}
    for place in places[: 20 * _EACH_SIDE].tolist():
        row, number = run.locate(place)
        found.setdefault(run.results[row].report.claims[number].text, place)
    return list(found.values())[:_EACH_SIDE]


def threshold_summary(file: ReviewedFile, calibration: Calibration, goal: Goal, settings: Settings, holds: str) -> str:
    steps, (series, colours) = sorted({*settings.entry.scale.steps, settings.cut}), shares(calibration)
    stages = list(zip([BELOW_ALL, *steps], steps, strict=False))
    lines = list(zip(series, colours, map(_path, series.values()), strict=True))
    signature = signature_of(file.run, settings.cut)
    return pages.threshold(file, calibration, goal, lines, stages, either_side, settings, holds, signature)


def _path(shares: Sequence[float]) -> str:
    """The SVG path of a line of steps, in a box of 100 by 100."""
    points = zip(np.linspace(0, 100, len(shares)), shares, strict=True)
    return f"M0 {100 - 100 * shares[0]:.1f}" + "".join(f"H{x:.1f}V{100 - 100 * y:.1f}" for x, y in points)
