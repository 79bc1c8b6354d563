"""What each threshold costs, as one page with a live slider."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from markupsafe import Markup

from grounding.files.verdicts import Ruling, Verdict
from grounding.judging.settings import Settings
from grounding.reading.text.wording import counted
from grounding.runs.labels import overlaps
from grounding.runs.run import Run
from grounding.runs.scored_file import Numbers
from grounding.runs.thresholds.calibration import Calibration
from grounding.runs.thresholds.examples import Example
from grounding.runs.thresholds.statistics import Curve, Goal
from grounding.views.explanations import COLOURS
from grounding.views.html.answer import AnswerView
from grounding.views.html.histogram import Series, histogram
from grounding.views.html.macros import parts
from grounding.views.html.report_page import pages
from grounding.views.html.sweep import BELOW_ALL

_EACH_SIDE = 5
_GREEN, _, _ORANGE, _RED, _PURPLE = COLOURS.values()


def shares(calibration: Calibration) -> tuple[dict[str, list[float]], tuple[str, str]]:
    """The chart's two lines, and their colours."""
    if calibration.speaks_for_all:
        return calibration.caught_shares(), (_GREEN, _ORANGE)
    return calibration.flagged_shares(), (_PURPLE, _ORANGE)


def label_series(calibration: Calibration) -> Series:
    curve, unit = calibration.curve, calibration.level
    kinds = {f"Backed {unit}s": ~curve.is_bad, "Unbacked (wrong numbers at 0)": curve.is_bad}
    return {name: (curve.limits[kind].clip(0), curve.weights[kind]) for name, kind in kinds.items()}


def mistakes(curve: Curve, threshold: float, *, missed: bool) -> list[Example]:
    """The missed errors or the false alarms, closest to the threshold first."""
    wrong = np.flatnonzero((curve.is_bad == missed) & ((curve.limits < threshold) != missed))
    return [curve.examples[n] for n in wrong[np.argsort(np.abs(curve.limits[wrong] - threshold), kind="stable")]]


def mistakes_title(count: int, *, missed: bool) -> str:
    if missed:
        return f"{counted(count, 'missed error')}: passed, but not backed"
    return f"{counted(count, 'false alarm')}: flagged, but backed"


def labelled_view(run: Run, curve: Curve, row: int, threshold: float, below: str = "") -> AnswerView:
    """An answer in which a missed error is shown with its label, in place of the scorer's tick."""
    case, report = run.at(row, threshold)
    labels = [
        Verdict(one.start, one.end, Ruling.NOT_BACKED, "The file's label", at="", id="")
        for one in (curve.examples[n] for n in np.flatnonzero(curve.rows == row).tolist())
        if one.bad and one.limit >= threshold and not any(overlaps(one, given) for given in case.verdicts)
        if sum(overlaps(one, claim) for claim in report.checked) <= 1  # a whole answer's label blames no one claim
    ]
    return AnswerView(report, lambda *_: below, verdicts=[*case.verdicts, *labels])


def either_side(run: Run, curve: Curve, threshold: float, below: Callable[[int], str] = lambda _: "") -> list[Markup]:
    """Two panes of the claims that are nearest to the threshold. `below` draws what goes under those of a row."""
    line = int(run.limits[run.by_limit].searchsorted(threshold))

    def alone(place: int) -> Markup:
        row, number = run.locate(place)
        return labelled_view(run, curve, row, threshold, below(row)).alone(number)

    sides = {"Just flagged": run.by_limit[:line][::-1], "Just passed": run.by_limit[line:]}
    items = {title: list(map(alone, _distinct(run, places))) for title, places in sides.items()}
    return [parts.pane(title, pages.claim_list(claims), "plain") for title, claims in items.items()]


def _closest_mistakes(run: Run, curve: Curve, threshold: float) -> Iterator[Markup]:
    """A pane of missed errors, and one of false alarms."""
    for missed in (True, False):
        found, claims = mistakes(curve, threshold, missed=missed), list[Markup]()
        for one in found[:_EACH_SIDE]:
            numbers = [n for n, claim in enumerate(run.results[one.row].report.claims) if overlaps(claim, one)]
            claims += map(labelled_view(run, curve, one.row, threshold).alone, numbers[:_EACH_SIDE])
        closest = f" (the closest {_EACH_SIDE})" * (len(found) > _EACH_SIDE)
        yield parts.pane(mistakes_title(len(found), missed=missed) + closest, pages.claim_list(claims), "plain")


def _distinct(run: Run, places: Numbers) -> list[int]:
    """The places of the first few claims with distinct texts, since many answers may share a sentence."""
    found: dict[str, int] = {}
    for place in places[: 20 * _EACH_SIDE].tolist():
        row, number = run.locate(place)
        found.setdefault(run.results[row].report.claims[number].text, place)
    return list(found.values())[:_EACH_SIDE]


def threshold_summary(run: Run, calibration: Calibration, goal: Goal, settings: Settings, holds: str) -> str:
    steps, (series, colours) = sorted({*settings.entry.scale.steps, settings.cut}), shares(calibration)
    stages = list(zip([BELOW_ALL, *steps], steps, strict=False))
    lines = list(zip(series, colours, map(_path, series.values()), strict=True))
    curve, signature = calibration.curve, run.signature(settings.cut)
    chart = histogram(label_series(calibration), (_GREEN, _RED), settings) if calibration.speaks_for_all else ""
    examples = [partial(panes, run, curve) for panes in (either_side, _closest_mistakes)][: 1 + bool(curve.examples)]
    return pages.threshold(run, calibration, goal, chart, lines, stages, examples, settings, holds, signature)


def _path(shares: Sequence[float]) -> str:
    """The SVG path of a line of steps, in a box of 100 by 100."""
    points = zip(np.linspace(0, 100, len(shares)), shares, strict=True)
    return f"M0 {100 - 100 * shares[0]:.1f}" + "".join(f"H{x:.1f}V{100 - 100 * y:.1f}" for x, y in points)
