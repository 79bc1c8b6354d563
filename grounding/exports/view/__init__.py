"""The linked view of an answer beside its sources, as HTML in which all user text is escaped.

An element with `data-link="k"` lights those whose `data-for` lists k. `view.js` does the lighting.
"""

from html import escape
from importlib.resources import files

from grounding.exports.view.answer import AnswerView, Unscored, answer_pane
from grounding.exports.view.panes import pane, queue_row, status_counts
from grounding.exports.view.sources import evidence_pane, sources_pane
from grounding.report import Report

__all__ = [
    "AnswerView",
    "Unscored",
    "answer_pane",
    "evidence_pane",
    "pane",
    "queue_row",
    "sources_pane",
    "status_counts",
]

CSS, JS, DIAL_JS = ((files(__name__) / name).read_text("utf-8") for name in ("view.css", "view.js", "dial.js"))


def linked_view(report: Report, *, live: bool = False) -> str:
    return f'<div class="g-view">{AnswerView(report, live=live).pane()}{evidence_pane(report)}</div>'


def notebook_view(report: Report) -> str:
    signature = f'<p class="g-note">{escape(report.signature)}</p>'
    return f'<style>{CSS}</style><div class="g-notebook">{linked_view(report)}{signature}</div>'
