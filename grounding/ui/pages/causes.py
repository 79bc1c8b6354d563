"""Causes: why a run's answers fail and where, with every figure leading to its answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import streamlit as st

from grounding.runs.causes import Causes
from grounding.runs.run import Run
from grounding.ui.components.downloads import Batch, show_page_download
from grounding.ui.components.file_picker import start_page
from grounding.ui.components.outcome_charts import bars_chart
from grounding.ui.components.panel import show_panel
from grounding.ui.components.sharing import show_share
from grounding.ui.components.verdicts_menu import read_saved
from grounding.ui.components.widgets import bound, show_text, widgets
from grounding.ui.state.filters import Filters, Picked, Show
from grounding.ui.state.open_file import OpenFile
from grounding.ui.state.reviewing import Reviewing
from grounding.ui.state.session import session
from grounding.ui.state.tabs import kept
from grounding.views.html import causes_page as page
from grounding.views.html.causes_page import Row, causes_html


@dataclass
class _Explaining:
    way: str = ""  # to group the answers
    _causes: Causes | None = None

    def causes(self, run: Run, threshold: float) -> Causes:
        known = self._causes
        if not (known and known.run is run and known.verdicts is run.verdicts and known.threshold == threshold):
            self._causes = known = Causes(run, threshold)
        return known


def causes_page() -> None:
    mine = kept("explaining", _Explaining)
    with st.container():
        started = start_page("Open a file of answers to see why they fail, and where.", "file")
        if started is None:
            return
        (opened,), (run,), settings = started.files, started.runs, started.settings
        causes = mine.causes(run.update(read_saved(opened)), settings.cut)
    if not causes.scored:
        return
    batch = Batch(opened, run, settings)
    mailed = partial(page.causes_summary, causes, settings, batch.holds)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        show_text(page.headline(causes), "headline", "status")
        show_page_download(mailed, "grounding-causes.html", [batch])
    with st.container():
        for note in page.notes(causes):
            show_text(note, "info")
    st.html(widgets.heading("Why"))
    _show_rows("why", page.outcome_rows(causes), "Share of all answers", "What usually cures it", opened)
    _show_where(mine, causes, opened)
    st.html(widgets.heading("What to mend"))
    lists = page.lists(causes)
    review = _reviewer(opened, [row for _, rows, _ in lists for row in rows])
    panes = [causes_html.buttons(*one) for one in lists]
    show_panel("leads", panes, layout="g-thirds", height="none", on_action=lambda _, name: review(name))
    with started.share:
        show_share(mailed, of_file=True)


def _show_where(mine: _Explaining, causes: Causes, opened: OpenFile) -> None:
    st.html(widgets.heading("Where"))
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        show_text(page.where(causes))
        if not (ways := list(causes.groups)):
            return
        mine.way = mine.way if mine.way in ways else ways[0]
        st.selectbox(
            "Group by", ways, format_func="By {}".format, label_visibility="collapsed", width=230, **bound(mine, "way")
        )
    rows, count = page.group_rows(causes, mine.way), len(causes.groups[mine.way])
    title = f"The worst {len(rows)} of {count:,} groups" if count > len(rows) else "Worst first"
    _show_rows("where", rows, "Share that fails, with its 95% interval", title, opened)


def _show_rows(key: str, rows: Sequence[Row], measure: str, title: str, opened: OpenFile) -> None:
    (left, right), review = st.columns([5, 6], gap="medium"), _reviewer(opened, rows)
    with left:
        bars_chart(f"{key}-chart", rows, measure, review)
    with right:
        panes = [causes_html.buttons(title, rows)]
        show_panel(key, panes, layout="g-single", height="none", on_action=lambda _, name: review(name))


def _reviewer(opened: OpenFile, rows: Sequence[Row]) -> Callable[[str], None]:
    """A function that opens the answers of the row with an id in Review."""

    def review(name: str) -> None:
        for row in (row for row in rows if row.id == name):
            filters = kept("filters", Filters)
            kept("reviewing", Reviewing).of(opened)
            filters.clear()
            filters.show, filters.picked, session().next_page = Show.ALL, Picked(row.says, row.answers), "Review"

    return review
