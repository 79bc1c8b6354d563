"""What changed between runs, as one page."""

from collections.abc import Sequence

from markupsafe import Markup

from grounding.judging.settings import Settings
from grounding.runs.comparing.change import Pair
from grounding.runs.comparing.comparison import Comparison
from grounding.runs.comparing.pairing import UNPAIRED
from grounding.views.html.answer import AnswerView
from grounding.views.html.histogram import Series, histogram
from grounding.views.html.report_page import pages
from grounding.views.html.sources import evidence_pane
from grounding.views.outcomes import OUTCOMES

SIDES = ("Before", "After")
DRAWN_AT_0 = "A wrong number, a contradiction or a missing source is drawn at 0."


def notes(comparison: Comparison) -> list[str]:
    unpaired = (f"{UNPAIRED[side]}: {', '.join(ids)}" for side, ids in comparison.unpaired.items() if ids)
    return [*comparison.pairing.notices, *unpaired]


def describe(comparison: Comparison, pair: Pair) -> tuple[str, str]:
    """The question, and how the count of supported claims changed."""
    case, old, new = comparison.ends[1].results[pair.after].case, pair.old, pair.new
    return case.question or case.id, f"{old.supported} of {old.checked} → {new.supported} of {new.checked} supported"


def panes(comparison: Comparison, pair: Pair, tools: Sequence[str] = ("", "")) -> list[Markup]:
    """Both answers, and then the sources of both."""
    answers, sources = [], []
    for side, run, row, tool in zip(SIDES, comparison.ends, (pair.before, pair.after), tools, strict=True):
        case, report = run.at(row, comparison.threshold)
        answers.append(AnswerView(report, prefix=side, verdicts=case.verdicts).pane(f"{side}: {case.id}", tool))
        sources.append(evidence_pane(report, f"Sources {side.lower()}", prefix=side))
    return answers + sources


def score_series(comparison: Comparison) -> Series:
    return {side: (run.limits[run.checked].clip(0), None) for side, run in zip(SIDES, comparison.ends, strict=True)}


def comparison_summary(comparison: Comparison, settings: Settings, holds: str) -> Markup:
    chart = histogram(score_series(comparison), ("#7d8696", "#8f62dd"), settings)
    signature = comparison.ends[1].signature(settings.cut)
    return pages.comparison(comparison, notes(comparison), chart, describe, panes, OUTCOMES, settings, holds, signature)
