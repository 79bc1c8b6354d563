"""Causes: why a run's answers fail and where, with every figure leading to its answers."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from grounding.runs.causes import Causes
from grounding.runs.queue import Show
from grounding.ui.components.downloads import Batch, show_page_download
from grounding.ui.components.file_picker import start_page
from grounding.ui.components.panel import show_panel
from grounding.ui.components.widgets import UNLABELLED, bound, row, show_chart, show_text, widgets
from grounding.ui.state.session import chosen, session
from grounding.views.html import causes_page as page
from grounding.views.html.causes_page import Row, causes_html
from grounding.views.outcome_charts import PICK, bars_chart

_LINE, _AXIS = 45, 40  # pixels, so that each bar stands beside its line of the list
_LONGEST_SAID = 120  # characters


def causes_page() -> None:
    with st.container():
        if not (started := start_page("Open a file of answers to see why they fail, and where.")):
            return
    (opened,), (run,), settings, _ = started
    causes = session().memo(Causes, (run, run.verdicts, settings.cut), partial(Causes, run, settings.cut))
    if not causes.scored:
        return
    batch = Batch(opened, run, settings)
    mailed = partial(page.causes_summary, causes, settings, batch.holds)
    with row():
        show_text(page.headline(causes), "headline", "status")
        show_page_download(mailed, "grounding-causes.html", the_batch=batch)
    with st.container():
        for note in page.notes(causes):
            show_text(note, "info")
    st.html(widgets.heading("Why"))
    _show_rows("why", page.outcome_rows(causes), "Share of all answers", "What usually cures it")
    st.html(widgets.heading("Where"))
    with row():
        show_text(page.where(causes))
        tied = UNLABELLED | bound("group_by", causes.groups) if causes.groups else None
        way = tied and st.selectbox("Group by", format_func="By {}".format, width=230, **tied)
    if way:
        rows, count = page.group_rows(causes, way), len(causes.groups[way])
        title = f"The worst {len(rows)} of {count:,} groups" if count > len(rows) else "Worst first"
        _show_rows("where", rows, "Share that fails, with its 95% interval", title)
    st.html(widgets.heading("What to mend"))
    lists = page.lists(causes)
    panes, leads = [causes_html.buttons(*one) for one in lists], [lead for _, rows, _ in lists for lead in rows]
    show_panel("leads", panes, "g-thirds", "none", open=lambda message: _review(leads, message.about))
    started.share(mailed)


def _show_rows(key: str, rows: Sequence[Row], measure: str, title: str) -> None:
    def pick() -> None:
        for point in st.session_state[f"{key}-chart"]["selection"].get(PICK) or ():
            _review(rows, point["id"])

    left, right = st.columns([5, 6], gap="medium")
    with left:
        show_chart(bars_chart(rows, measure), _LINE * len(rows) + _AXIS, key=f"{key}-chart", on_select=pick)
    with right:
        show_panel(key, [causes_html.buttons(title, rows)], height="none", open=lambda sent: _review(rows, sent.about))


def _review(rows: Sequence[Row], name: str) -> None:
    """Open the answers of the row with that id in Review."""
    for picked in (one for one in rows if one.id == name):
        (choices := chosen()).clear()
        choices.picked, choices.picked_rows = picked.says[:_LONGEST_SAID].rstrip("."), list(picked.answers)
        choices.show, choices.at, session().next_page = Show.ALL, "", "Review"
