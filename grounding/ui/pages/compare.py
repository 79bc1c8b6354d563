"""Compare: runs of the same questions, side by side."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from grounding.judging.settings import Settings
from grounding.reading.text.wording import counted
from grounding.runs.comparing.change import Pair, Trend
from grounding.runs.comparing.comparison import Comparison
from grounding.runs.comparing.pairing import pair_runs
from grounding.runs.open_file import OpenFile
from grounding.ui.components.downloads import Batch, show_page_download
from grounding.ui.components.file_picker import start_page
from grounding.ui.components.panel import list_pane, show_panel
from grounding.ui.components.widgets import UNLABELLED, bound, row, show_chart, show_text
from grounding.ui.state.inspecting import open_in_inspect
from grounding.ui.state.session import chosen, session
from grounding.views.html import comparison_page as page
from grounding.views.html.macros import parts
from grounding.views.html.report_page import pages
from grounding.views.outcome_charts import change_chart, trend_chart
from grounding.views.score_charts import GREY, PURPLE, overlay_chart

_LONGEST_NOTES = 300  # characters, beyond which they scroll
_WORSE, _BETTER = "Got worse", "Got better"
_TREND, _OUTCOMES, _SCORES = "Trend", "By outcome", "By score"
_HEIGHT = 160


def compare_page() -> None:
    with st.container():
        if not (started := start_page("Open two runs of the same questions to see what changed.", "runs")):
            return
    files, runs, settings, _ = started
    pairing = session().memo("pairing", runs, partial(pair_runs, runs[0].results, runs[-1].results))
    comparison = Comparison(runs, [opened.given.name for opened in files], settings.cut, pairing)
    _show_change(comparison, settings)
    before, after = (Batch(files[end], runs[end], settings) for end in (0, -1))
    holds = f"Before: {before.holds} After: {after.holds} At the threshold {settings.cut:g}."
    mailed, change = partial(page.comparison_summary, comparison, settings, holds), comparison.change
    with row(wrap=True):
        chosen().direction = chosen().direction or (_WORSE if change.worse else _BETTER)
        direction = st.segmented_control(
            "Answers", required=True, **UNLABELLED, **bound("direction", [_WORSE, _BETTER])
        )
        st.toggle("Show sources", width="stretch", **bound("with_sources"))
        show_page_download(mailed, "grounding-comparison.html", before=before, after=after)
    if pairs := change.worse if direction == _WORSE else change.better:
        _show_pairs(comparison, pairs, files)
    else:
        show_text("There are none at this threshold.")
    started.share(mailed)


def _show_change(comparison: Comparison, settings: Settings) -> None:
    left, right = st.columns([5, 6], vertical_alignment="center", gap="large")
    with left:
        show_text(comparison.change.headline, "lead", "status")
        show_text(f"{comparison.change.detail} {comparison.trade}")
        if step := comparison.last_step:
            show_text(comparison.says_of_last_step, "notice" if step.change.trend is Trend.DROP else "plain")
        if comparison.errors:
            st.html(pages.errors(comparison))
        said = page.notes(comparison)
        with st.container(height=90 if sum(map(len, said)) > _LONGEST_NOTES else "content", border=False, gap="xsmall"):
            for note in said:
                show_text(note, "quiet")
    with right:
        offered = [_TREND] * (len(comparison.runs) > 2) + [_OUTCOMES, _SCORES]
        chart = st.segmented_control("Chart", required=True, **UNLABELLED, **bound("chart", offered))
        if chart == _TREND:
            show_chart(trend_chart(comparison.points), _HEIGHT)
        elif chart == _OUTCOMES:
            show_chart(change_chart(comparison.outcomes, page.SIDES), _HEIGHT)
        else:
            show_chart(overlay_chart(page.score_series(comparison), (GREY, PURPLE), settings.scorer), _HEIGHT)
            show_text(page.DRAWN_AT_0, "quiet")


def _show_pairs(comparison: Comparison, pairs: list[Pair], files: Sequence[OpenFile]) -> None:
    (old, new), choices = comparison.ends, chosen()
    at = next((i for i, pair in enumerate(pairs) if new.answer_ids[pair.after] == choices.pair), 0)
    names = old.answer_ids[pairs[at].before], new.answer_ids[pairs[at].after]
    tools = [parts.tool(action, "Open in Inspect") for action in (f"before:{names[0]}", f"after:{names[1]}")]
    title = counted(len(pairs), "answer")
    listed = list_pane(title, pairs, at, lambda pair: (new.answer_ids[pair.after], *page.describe(comparison, pair)))
    show_panel(
        "pairs",
        [listed, *page.panes(comparison, pairs[at], tools)[: 4 if choices.with_sources else 2]],
        *("g-with-queue g-pairs", "max(260px, 100vh - 440px)", names[1], None),
        open=lambda message: setattr(choices, "pair", message.about),
        before=lambda message: open_in_inspect(files[0], "Compare", old.find(message.about)),
        after=lambda message: open_in_inspect(files[-1], "Compare", new.find(message.about)),
    )
