"""One answer's claims under several scorers, with those that they disagree on first."""

import streamlit as st

from grounding.judging.scorers.registry import DEFAULT_SCORER, find_scorer
from grounding.reading.text.wording import counted
from grounding.report import Report
from grounding.ui.components.controls import scorer_label
from grounding.ui.components.current import current
from grounding.ui.components.panel import show_panel
from grounding.ui.components.widgets import show_text, showing_errors, widgets
from grounding.ui.state.inspecting import Inspecting
from grounding.ui.state.session import session
from grounding.views.explanations import badge


def show_comparison(mine: Inspecting, report: Report) -> None:
    others = [name for name in session().choices if name != report.scorer]
    default = DEFAULT_SCORER if DEFAULT_SCORER in others else next(name for name in others if find_scorer(name).model)
    chosen = st.pills("Compare with", others, selection_mode="multi", default=[default], format_func=scorer_label)
    reports = [report]
    for name in chosen:
        with showing_errors():
            other = current(mine, session().settings(name), alongside=True)
            if (left := other.unscored) is None:
                reports.append(other.report)
                continue
            says = f"{scorer_label(name)}: {counted(len(left.claims), 'claim')} {left.badge.label}."
            show_text(says, "quiet", "status")
            other.watch()
    claims = [same for same in zip(*(one.claims for one in reports), strict=True) if any(not c.reason for c in same)]
    differing = [same for same in claims if len({claim.flagged for claim in same}) > 1]
    ordered = [*differing, *(same for same in claims if same not in differing)]
    rows = [[same[0].text, *(widgets.status(claim, badge(claim)) for claim in same)] for same in ordered]
    title = f"They disagree on {len(differing)} of {counted(len(claims), 'claim')}" + ", listed first" * bool(differing)
    header = ["Claim", *(f"{scorer_label(one.scorer)} at {one.threshold:g}" for one in reports)]
    show_panel("disagreement", [widgets.table_pane(title, header, rows)], layout="g-single")
