"""The linked view of an answer beside its sources, as HTML in which all user text is escaped.

An element with `data-link="k"` lights those whose `data-for` lists k. `view.js` does the lighting.
"""

from collections.abc import Sequence
from html import escape
from importlib.resources import files

from grounding.files.verdicts import Verdict
from grounding.report import Report
from grounding.views.html.answer import AnswerView, Unscored
from grounding.views.html.panes import pane, queue_row, status_counts, tool
from grounding.views.html.sources import evidence_pane, sources_pane
from grounding.views.html.verdicts import review_counts

__all__ = [
    "AnswerView",
    "Unscored",
    "evidence_pane",
    "pane",
    "queue_row",
    "review_counts",
    "sources_pane",
    "status_counts",
    "tool",
]

CSS, JS, CHART_STATE_JS = (
    (files(__name__) / name).read_text("utf-8") for name in ("view.css", "view.js", "chart_state.js")
)


def linked_view(report: Report, verdicts: Sequence[Verdict] = (), *, live: bool = False) -> str:
    return f'<div class="g-view">{AnswerView(report, live=live, verdicts=verdicts).pane()}{evidence_pane(report)}</div>'


def notebook_view(report: Report) -> str:
    signature = f'<p class="g-note">{escape(report.signature)}</p>'
    return f'<style>{CSS}</style><div class="g-notebook">{linked_view(report)}{signature}</div>'
