"""One answer's claims under several scorers, with those that they disagree on first."""

import streamlit as st

from grounding.errors import GroundingError
from grounding.judging.scorers.registry import DEFAULT_SCORER, find_scorer
from grounding.reading.text.wording import counted
from grounding.report import Report
from grounding.ui.components.current import current
from grounding.ui.components.panel import show_panel
from grounding.ui.components.widgets import show_error, show_text, widgets
from grounding.ui.state.inspecting import Inspecting
from grounding.ui.state.session import session
from grounding.views.explanations import badge


def show_comparison(mine: Inspecting, report: Report) -> None:
    others = {name: find_scorer(name) for name in session().choices if name != report.scorer}
    default = [DEFAULT_SCORER if DEFAULT_SCORER in others else next(name for name in others if others[name].model)]
    chosen = st.pills(
        "Compare with", list(others), selection_mode="multi", default=default, format_func=lambda n: others[n].label
    )
    reports = [report]
    for name in chosen:
        try:
            other = current(mine, session().settings(name), alongside=True)
        except GroundingError as error:
            show_error(str(error))
            continue
        if (left := other.unscored) is None:
            reports.append(other.report)
        else:
            show_text(
                f"{others[name].label}: {counted(len(left.claims), 'claim')} {left.badge.label}.", "quiet", "status"
            )
            other.watch()
    claims = [same for same in zip(*(one.claims for one in reports), strict=True) if any(not c.reason for c in same)]
    differing = [same for same in claims if len({claim.flagged for claim in same}) > 1]
    ordered = [*differing, *(same for same in claims if same not in differing)]
    rows = [[same[0].text, *(widgets.status(claim, badge(claim)) for claim in same)] for same in ordered]
    title = (
        f"They disagree on {len(differing)} of {counted(len(claims), 'claim')}{', listed first' if differing else ''}"
    )
    header = ["Claim", *(f"{find_scorer(one.scorer).label} at {one.threshold:g}" for one in reports)]
    show_panel("disagreement", [widgets.table_pane(title, header, rows)], layout="g-single")
