"""A run as one HTML page, with the highlights, the evidence, the slider and the chart."""

from collections import Counter
from collections.abc import Iterable, Iterator

from markupsafe import Markup

from grounding.judging.scorers.registry import BARS
from grounding.judging.settings import Settings
from grounding.report import DOUBTFUL
from grounding.runs.batch import Fault, Result, Totals
from grounding.runs.scored_file import ScoredFile
from grounding.views.explanations import BADGES, summary
from grounding.views.html import linked_view
from grounding.views.html.macros import Macros
from grounding.views.html.sweep import Stage, Sweep, answer_stages, stepped, steps_of, turning_points
from grounding.views.verdicts import say_status

pages = Macros("views/templates/pages.html", stepped=stepped, BARS=BARS)


def frame(sweep: Sweep, totals: Totals, settings: Settings, holds: str) -> list[Markup]:
    """What the page has before its answers, and what it has after them."""
    tallest = max((bar.at(0).total() for bar in sweep.bars.values()), default=0)
    return pages.report(sweep, tallest, _summaries(sweep), totals, settings, holds).split("<!--answers-->")


def piece(result: Result) -> Markup:
    """One answer of the page."""
    case, report = result
    stages: Iterable[tuple[float, str]] = answer_stages(report)
    if case.verdicts:
        points = turning_points(report.claims, steps_of(report))
        stages = ((above, say_status(report.at(threshold), case.verdicts)) for above, threshold in points)
    statuses = stepped(stages, report.threshold, pages.status)
    return pages.answer(case.id, statuses, linked_view(report, case.verdicts, live=True))


def signature_of(run: ScoredFile, threshold: float) -> str:
    return next((report.at(threshold).signature for _, report in run.results if report.error is None), "")


def _summaries(sweep: Sweep) -> Iterator[Stage[str]]:
    for above, statuses in sweep.statuses.stages():
        faults = Counter({Fault.DOUBTFUL: sweep.claims.at(above + 1e-9)[BADGES[DOUBTFUL]]})
        totals = Totals(sweep.answers.at(above + 1e-9), statuses, faults, sweep.unverified, sweep.blank)
        yield Stage(above, summary(totals))
