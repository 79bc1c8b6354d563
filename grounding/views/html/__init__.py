"""The linked view of an answer beside its sources.

An element with `data-link="k"` lights those whose `data-for` lists k. `view.js` does the lighting.
"""

from collections.abc import Sequence

from markupsafe import Markup

from grounding.files.verdicts import Verdict
from grounding.report import Report
from grounding.views.html.answer import AnswerView
from grounding.views.html.macros import parts
from grounding.views.html.sources import evidence_pane


def linked_view(report: Report, verdicts: Sequence[Verdict] = (), *, live: bool = False) -> Markup:
    return parts.linked_view(AnswerView(report, live=live, verdicts=verdicts).pane(), evidence_pane(report))


def notebook_view(report: Report) -> str:
    return str(parts.notebook(linked_view(report), report.signature))
