"""A run as one HTML page, with the highlights, the evidence, the slider and the chart."""

from collections.abc import Iterator

from markupsafe import Markup

from grounding.judging.scorers.registry import BARS
from grounding.judging.settings import Settings
from grounding.runs.batch import Result
from grounding.runs.totals import Totals
from grounding.views.explanations import summary
from grounding.views.html import linked_view
from grounding.views.html.macros import Macros
from grounding.views.html.sweep import Stage, Sweep, stepped, steps_of, turning_points
from grounding.views.outcomes import say_outcomes
from grounding.views.verdicts import say_status

pages = Macros("views/templates/pages.html", stepped=stepped, BARS=BARS, say_outcomes=say_outcomes)


def frame(sweep: Sweep, totals: Totals, settings: Settings, holds: str) -> list[Markup]:
    """What the page has before its answers, and what it has after them."""
    tallest = max((bar.at(0).total() for bar in sweep.bars.values()), default=0)
    return pages.report(sweep, tallest, _summaries(sweep), totals, settings, holds).split("<!--answers-->")


def piece(result: Result) -> Markup:
    """One answer of the page."""
    case, report = result
    points = turning_points(report.claims, steps_of(report))
    stages = ((above, say_status(report.at(threshold), case.verdicts)) for above, threshold in points)
    statuses = stepped(stages, report.threshold, pages.status)
    return pages.answer(case.id, statuses, linked_view(report, case.verdicts, live=True))


def _summaries(sweep: Sweep) -> Iterator[Stage[str]]:
    return (Stage(above, summary(Totals(tallies))) for above, tallies in sweep.tallies.stages())
