"""Compare: two runs of the same questions, side by side."""

from dataclasses import dataclass
from html import escape

import streamlit as st

from grounding.evaluation.change import Pair, measure_change
from grounding.evaluation.pairing import UNPAIRED, Pairing, pair_runs
from grounding.exports import view
from grounding.exports.explanations import counted
from grounding.review.scored_file import ScoredFile
from grounding.ui.components import charts
from grounding.ui.components.file_picker import start_page
from grounding.ui.components.panel import show_panel
from grounding.ui.components.widgets import show_text
from grounding.ui.state.session import kept

_LISTED = 50
_LONGEST_NOTES = 400  # characters, beyond which they scroll


@dataclass
class _Comparing:
    runs: tuple[ScoredFile, ScoredFile] | None = None
    pairing: Pairing | None = None
    chosen: int = -1


def compare_page() -> None:
    with st.container():
        started = start_page("Open two runs of the same questions to see what changed.", "file", "later_file")
    if started is None:
        return
    (before, after), settings = started
    mine = kept("comparing", _Comparing)
    if mine.pairing is None or mine.runs != (before, after):
        mine.pairing, mine.runs = pair_runs(before.results, after.results), (before, after)
    pairing = mine.pairing
    change = measure_change(pairing, *(run.counts_by_answer(settings.cut) for run in (before, after)))
    left, right = st.columns([5, 6], vertical_alignment="center", gap="large")
    with left:
        show_text(change.headline, "lead", "status")
        show_text(change.detail)
        notes = list(pairing.notices)
        for side, run, rows in (("before", before, pairing.only_before), ("after", after, pairing.only_after)):
            if rows:
                notes.append(f"{UNPAIRED[side]}: {', '.join(run.results[row].case.id for row in rows)}")
        with st.container(
            height=130 if sum(map(len, notes)) > _LONGEST_NOTES else "content", border=False, gap="xsmall"
        ):
            for note in notes:
                show_text(note, "quiet")
    with right:
        series = {"Before": before.limits.clip(0), "After": after.limits.clip(0)}
        charts.overlay_chart(series, (charts.GREY, charts.PURPLE), settings.scorer, "claim", 200)
        show_text("A wrong number, a contradiction or a missing source is drawn at 0.", "quiet")
    with st.container(horizontal=True, vertical_alignment="center"):
        kind = st.segmented_control(
            "Answers",
            ["Got worse", "Got better"],
            default="Got worse" if change.worse else "Got better",
            required=True,
            label_visibility="collapsed",
        )
        with_sources = st.toggle("Show sources")
    pairs = change.worse if kind == "Got worse" else change.better
    if pairs:
        _show_pairs(mine, before, after, pairs, settings.cut, with_sources=with_sources)
    else:
        show_text("There are none at this threshold.")


def _show_pairs(
    mine: _Comparing,
    before: ScoredFile,
    after: ScoredFile,
    pairs: list[Pair],
    threshold: float,
    *,
    with_sources: bool,
) -> None:
    place = next((i for i, pair in enumerate(pairs) if pair.after == mine.chosen), 0)
    first = place // _LISTED * _LISTED
    rows = []
    for pair in pairs[max(0, first - 1) : first + _LISTED + 1]:  # one more on each side leads to the neighbouring page
        case, old, new = after.results[pair.after].case, pair.old, pair.new
        note = f"{old.supported} of {old.checked} → {new.supported} of {new.checked} supported"
        rows.append(view.queue_row(f"pair:{pair.after}", case.question or case.id, note, pair is pairs[place]))
    sides = {"Before": before.at(pairs[place].before, threshold), "After": after.at(pairs[place].after, threshold)}
    answers = [
        view.answer_pane(report, title=f"{name}: {escape(case.id)}", prefix=name)
        for name, (case, report) in sides.items()
    ]
    sources = [
        view.evidence_pane(report, f"Sources {name.lower()}", prefix=name) for name, (_, report) in sides.items()
    ]
    show_panel(
        "pairs",
        [
            view.pane(counted(len(pairs), "answer"), "".join(rows), "queue"),
            *answers,
            *(sources if with_sources else []),
        ],
        subject=pairs[place],
        layout="g-with-queue g-pairs",
        height="max(280px, 100vh - 490px)",
        on_action=lambda _, number: setattr(mine, "chosen", number),
    )
