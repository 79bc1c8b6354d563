"""Scoring an open file: at once with a quick scorer, and in the background with a slow one."""

import time
from dataclasses import replace

import streamlit as st

from grounding.judging.settings import Settings
from grounding.runs.run import Run
from grounding.ui.components.waiting import show_state, watch
from grounding.ui.state.background import Job
from grounding.ui.state.open_file import OpenFile
from grounding.ui.state.session import session

_REFRESH, _ANSWERS_A_SECOND = 1.5, 1000  # seconds between redraws, and what makes them one longer
_LOADING = " The first time, the model is downloaded and loaded."


def score_file(
    opened: OpenFile, slot: str, settings: Settings, *, in_part: bool = False, alongside: bool = False
) -> Run | None:
    """The scored file. While it is being scored, None or, with `in_part`, the answers so far."""
    now = session()
    unthresholded = replace(settings, threshold=None)
    if not alongside:
        opened.jobs.rest(but=unthresholded)
    if run := opened.scored(settings):
        return run
    if not settings.entry.is_slow:
        return _at_once(opened, settings)

    def work(job: Job[None, None]) -> None:
        def step(*_: int) -> None:
            if opened not in (now.file, *now.between, now.later_file):
                opened.jobs.rest()
            job.step()

        opened.score(settings, step)

    total, job = len(opened.cases), opened.jobs.get(unthresholded, work)
    job.keep_going()
    if run := opened.scored(settings):
        return run
    done, key = opened.count_scored(settings), f"{slot}-{settings.scorer}"
    pause = _REFRESH + done / _ANSWERS_A_SECOND
    part = opened.scored_so_far(settings, at_most_old=pause * job.is_running / 2) if in_part else None
    done = len(part.results) if part else done
    says = f"{'Stopped after' if job.is_stopped or job.error else 'Scored'} {done:,} of {total:,} answers."
    more = " The page shows these." if part else "" if in_part else " This page needs all of them."
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.progress(done / total, says + more)
        # Two buttons, so that the second click of a double click does not undo the first.
        st.button("Stop", key=f"stop-{key}", on_click=job.stop, disabled=job.is_stopped or bool(job.error))
        st.button("Resume", key=f"resume-{key}", on_click=job.resume, disabled=not job.is_stopped)
    if not show_state(job, key):
        watch(job, done, lambda: opened.count_scored(settings), pause)
    return part


def _at_once(opened: OpenFile, settings: Settings) -> Run:
    bar, shown = st.progress(0.0, "Reading the file"), 0.0

    def advance(done: int, total: int) -> None:
        nonlocal shown
        if time.monotonic() - shown > 0.25:
            loading = _LOADING if not done and settings.entry.model else ""
            bar.progress(done / total, f"Checked {done:,} of {total:,} answers.{loading}")
            shown = time.monotonic()

    try:
        return opened.score(settings, advance)
    finally:
        bar.empty()
