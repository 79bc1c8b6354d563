"""Compare: runs of the same questions, side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import streamlit as st

from grounding.judging.settings import Settings
from grounding.reading.text.wording import counted
from grounding.runs.comparing.change import Pair, Trend
from grounding.runs.comparing.comparison import Comparison
from grounding.runs.comparing.pairing import Pairing
from grounding.runs.run import Run
from grounding.ui.components import charts
from grounding.ui.components.downloads import Batch, show_page_download
from grounding.ui.components.file_picker import start_page
from grounding.ui.components.file_progress import score_file
from grounding.ui.components.outcome_charts import change_chart, trend_chart
from grounding.ui.components.panel import show_panel
from grounding.ui.components.sharing import show_share
from grounding.ui.components.verdicts_menu import read_saved
from grounding.ui.components.widgets import bound, show_text, widgets
from grounding.ui.state.inspecting import open_in_inspect
from grounding.ui.state.open_file import OpenFile
from grounding.ui.state.session import session
from grounding.ui.state.tabs import kept
from grounding.views.html.comparison_page import (
    DRAWN_AT_0,
    SIDES,
    comparison_summary,
    describe,
    notes,
    panes,
    score_series,
)
from grounding.views.html.macros import parts
from grounding.views.html.report_page import pages

_LISTED = 50
_LONGEST_NOTES = 300  # characters, beyond which they scroll
_WORSE, _BETTER = "Got worse", "Got better"
_TREND, _OUTCOMES, _SCORES = "Trend", "By outcome", "By score"
_HEIGHT = 160


@dataclass
class _Comparing:
    runs: Sequence[Run] = ()
    pairing: Pairing | None = None
    direction: str = _WORSE
    chart: str = ""
    with_sources: bool = False
    chosen: int = -1  # a row of the later run


def compare_page() -> None:
    with st.container():
        started = start_page("Open two runs of the same questions to see what changed.", "file", "later_file")
        if started is None:
            return
        now, settings = session(), started.settings
        between = [score_file(one, f"between-{n}", settings) for n, one in enumerate(now.between)]
    if not all(between):
        return
    first, last = (run.update(read_saved(one)) for one, run in zip(started.files, started.runs, strict=True))
    mine, runs = kept("comparing", _Comparing), [first, *filter(None, between), last]
    names = [one.given.name for one in (started.files[0], *now.between, started.files[1])]
    is_new = mine.runs != runs
    comparison = Comparison(runs, names, settings.cut, None if is_new else mine.pairing)
    mine.pairing, mine.runs, change = comparison.pairing, runs, comparison.change
    if is_new:
        mine.direction, mine.chart = _WORSE if change.worse else _BETTER, ""
    _show_change(mine, comparison, settings)
    batches = [Batch(opened, run, settings) for opened, run in zip(started.files, started.runs, strict=True)]
    holds = " ".join(f"{side}: {batch.holds}" for side, batch in zip(SIDES, batches, strict=True))
    page = partial(comparison_summary, comparison, settings, f"{holds} At the threshold {settings.cut:g}.")
    with st.container(horizontal=True, vertical_alignment="center"):
        tied = bound(mine, "direction")
        st.segmented_control("Answers", [_WORSE, _BETTER], required=True, label_visibility="collapsed", **tied)
        st.toggle("Show sources", width="stretch", **bound(mine, "with_sources"))
        show_page_download(page, "grounding-comparison.html", batches)
    if pairs := change.worse if mine.direction == _WORSE else change.better:
        _show_pairs(mine, comparison, pairs, started.files)
    else:
        show_text("There are none at this threshold.")
    with started.share:
        show_share(page, of_file=True)


def _show_change(mine: _Comparing, comparison: Comparison, settings: Settings) -> None:
    left, right = st.columns([5, 6], vertical_alignment="center", gap="large")
    with left:
        show_text(comparison.change.headline, "lead", "status")
        show_text(f"{comparison.change.detail} {comparison.trade}")
        if step := comparison.last_step:
            show_text(comparison.says_of_last_step, "notice" if step.change.trend is Trend.DROP else "plain")
        if comparison.errors:
            st.html(pages.errors(comparison))
        said = notes(comparison)
        with st.container(height=90 if sum(map(len, said)) > _LONGEST_NOTES else "content", border=False, gap="xsmall"):
            for note in said:
                show_text(note, "quiet")
    with right:
        offered = [_TREND] * (len(comparison.runs) > 2) + [_OUTCOMES, _SCORES]
        mine.chart = mine.chart if mine.chart in offered else offered[0]
        st.segmented_control("Chart", offered, required=True, label_visibility="collapsed", **bound(mine, "chart"))
        if mine.chart == _TREND:
            trend_chart(comparison.points, _HEIGHT)
        elif mine.chart == _OUTCOMES:
            change_chart(comparison.outcomes, SIDES, _HEIGHT)
        else:
            charts.overlay_chart(score_series(comparison), (charts.GREY, charts.PURPLE), settings.scorer, _HEIGHT)
            show_text(DRAWN_AT_0, "quiet")


def _show_pairs(mine: _Comparing, comparison: Comparison, pairs: list[Pair], files: Sequence[OpenFile]) -> None:
    place = next((i for i, pair in enumerate(pairs) if pair.after == mine.chosen), 0)
    first, current = place // _LISTED * _LISTED, pairs[place]
    listed = pairs[max(0, first - 1) : first + _LISTED + 1]  # one more on each side leads to the neighbouring page
    rows = [(f"pair:{pair.after}", *describe(comparison, pair), pair is current) for pair in listed]
    tools = [parts.tool(f"{side}:{row}", "Open in Inspect") for side, row in zip(SIDES, current, strict=False)]

    def act(action: str, row: str) -> None:
        if action in SIDES:
            open_in_inspect(files[SIDES.index(action)], "Compare", int(row))
        else:
            mine.chosen = int(row)

    shown = panes(comparison, current, tools)[: 4 if mine.with_sources else 2]
    show_panel(
        "pairs",
        [widgets.queue(counted(len(pairs), "answer"), rows), *shown],
        subject=current,
        layout="g-with-queue g-pairs",
        height="max(260px, 100vh - 440px)",
        on_action=act,
    )
