"""Compare: two runs of the same questions, side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import streamlit as st

from grounding.reading.text.wording import counted
from grounding.runs.comparing.change import Pair, measure_change
from grounding.runs.comparing.pairing import Pairing, pair_runs
from grounding.runs.scored_file import ScoredFile
from grounding.ui.components import charts
from grounding.ui.components.downloads import Batch, show_page_download
from grounding.ui.components.file_picker import start_page
from grounding.ui.components.panel import show_panel
from grounding.ui.components.sharing import show_share
from grounding.ui.components.verdicts_menu import read_saved
from grounding.ui.components.widgets import bound, show_text, widgets
from grounding.ui.state.inspecting import open_in_inspect
from grounding.ui.state.open_file import OpenFile
from grounding.ui.state.tabs import kept
from grounding.views.html.comparison_page import SIDES, Comparison, comparison_summary
from grounding.views.html.macros import parts

_LISTED = 50
_LONGEST_NOTES = 300  # characters, beyond which they scroll
_WORSE, _BETTER = "Got worse", "Got better"


@dataclass
class _Comparing:
    runs: Sequence[ScoredFile] = ()
    pairing: Pairing | None = None
    direction: str = _WORSE
    with_sources: bool = False
    chosen: int = -1  # a row of the later run


def compare_page() -> None:
    with st.container():
        started = start_page("Open two runs of the same questions to see what changed.", "file", "later_file")
        if started is None:
            return
        verdicts = read_saved(*started.files).verdicts
    mine, runs, settings = kept("comparing", _Comparing), started.runs, started.settings
    is_new = mine.runs != runs
    if mine.pairing is None or is_new:
        mine.pairing, mine.runs = pair_runs(runs[0].results, runs[1].results), runs
    change = measure_change(mine.pairing, *(run.counts_by_answer(settings.cut) for run in runs))
    if is_new:
        mine.direction = _WORSE if change.worse else _BETTER
    batches = [Batch(opened, run, settings) for opened, run in zip(started.files, runs, strict=True)]
    files = [opened.reviewed(run).update(verdicts) for opened, run, _ in batches]
    comparison = Comparison(files, mine.pairing, change, settings.cut)
    left, right = st.columns([5, 6], vertical_alignment="center", gap="large")
    with left:
        show_text(change.headline, "lead", "status")
        show_text(change.detail)
        notes = comparison.notes
        with st.container(
            height=90 if sum(map(len, notes)) > _LONGEST_NOTES else "content", border=False, gap="xsmall"
        ):
            for note in notes:
                show_text(note, "quiet")
    with right:
        series = {side: (run.limits[run.checked].clip(0), None) for side, run in zip(SIDES, runs, strict=True)}
        charts.overlay_chart(series, (charts.GREY, charts.PURPLE), settings.scorer, 175)
        show_text("A wrong number, a contradiction or a missing source is drawn at 0.", "quiet")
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


def _show_pairs(mine: _Comparing, comparison: Comparison, pairs: list[Pair], files: Sequence[OpenFile]) -> None:
    place = next((i for i, pair in enumerate(pairs) if pair.after == mine.chosen), 0)
    first, current = place // _LISTED * _LISTED, pairs[place]
    listed = pairs[max(0, first - 1) : first + _LISTED + 1]  # one more on each side leads to the neighbouring page
    rows = [(f"pair:{pair.after}", *comparison.describe(pair), pair is current) for pair in listed]
    tools = [parts.tool(f"{side}:{row}", "Open in Inspect") for side, row in zip(SIDES, current, strict=False)]

    def act(action: str, row: str) -> None:
        if action in SIDES:
            open_in_inspect(files[SIDES.index(action)], "Compare", int(row))
        else:
            mine.chosen = int(row)

    panes = comparison.panes(current, tools)[: 4 if mine.with_sources else 2]
    show_panel(
        "pairs",
        [widgets.queue(counted(len(pairs), "answer"), rows), *panes],
        subject=current,
        layout="g-with-queue g-pairs",
        height="max(260px, 100vh - 440px)",
        on_action=act,
    )
