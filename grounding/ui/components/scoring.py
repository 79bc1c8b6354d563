"""Scoring a text or a file, and what the page says while a scorer is set up, downloaded, loaded and at work."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import streamlit as st

from grounding.errors import GroundingError
from grounding.judging.checks.exempt_text import OTHER_LANGUAGE
from grounding.judging.models.chat import KEY_VARIABLE, find_server, is_set_up
from grounding.judging.models.defaults import NLI_MODEL, NLI_MODEL_MB
from grounding.judging.models.hub import DOWNLOADS, SAFETENSORS, is_on_disk
from grounding.judging.pipeline import check_answer
from grounding.judging.scorers.registry import DEFAULT_SCORER, MEANING, Option
from grounding.judging.settings import Settings
from grounding.report import Report
from grounding.runs.open_file import OpenFile
from grounding.runs.run import Run
from grounding.ui.components.widgets import row, show_error, show_text, showing_errors
from grounding.ui.state.background import Job
from grounding.ui.state.draft import Draft
from grounding.ui.state.session import chosen, session
from grounding.views.explanations import NOT_SCORED, PENDING
from grounding.views.html.answer import Unscored

# In seconds. A slow scorer starts only after a pause in typing, so that no judge is sent half a word.
_PAUSE, _FLICKER, _QUICK, _TEXT_REFRESH, _FILE_REFRESH = 0.7, 0.15, 4, 0.4, 1.5
_ANSWERS_A_SECOND = 1000  # that many scored answers make the time between redraws one second longer
_allowed: set[tuple[str, str]] = set()  # each use and model that someone has agreed to download


def may_download(use: str, model: str, size_of: Callable[[str], int]) -> bool:
    """Whether a model is here, or the user has agreed to its download. If not, they are asked."""
    if (use, model) in _allowed or not (size := session().memo(("size", use), model, partial(size_of, model))):
        return True
    with row():
        needs = f"It needs one download of {size / 1e6:,.0f} MB from huggingface.co, for the model {model}."
        show_text(f"No text leaves this machine. {needs}", "info")
        st.button("Download the model", f"get-{use}", type="primary", on_click=_allowed.add, args=((use, model),))
    return False


def is_ready(settings: Settings) -> bool:
    """Whether scoring may begin. It says where text will go, and asks before a download."""
    with showing_errors():
        if Option.SERVER not in settings.entry.options:
            model = settings.model or settings.entry.model or ""
            return may_download(settings.scorer, model, settings.entry.download_size)
        if is_set_up():
            server = find_server(None, settings.model, None)
            place = "on the machine that runs this app" if server.is_local else "which is another machine"
            sent = f"Questions, answers and sources are sent to the model “{server.model}” at {server.host}"
            show_text(f"{sent}, {place}.", "info")
            return True
        show_text(
            "No judge is set up, so nothing is sent anywhere. To use one, start the app with the address of an "
            f"OpenAI-compatible server. A key goes in {KEY_VARIABLE}.",
            "info",
        )
        st.code("grounding app --judge-url http://localhost:11434/v1 --model qwen3", language=None)
    return False


def offer_meaning() -> None:
    """Show the button that switches to Meaning. It names the download, so a click agrees to that."""
    own = chosen().scorers[MEANING].model
    is_here = own or session().memo("has meaning", len(_allowed), partial(is_on_disk, NLI_MODEL, SAFETENSORS))
    label = "Check the meaning" if is_here else f"Get Meaning ({NLI_MODEL_MB} MB download)"
    if st.button(label, key="offer-meaning", type="primary"):
        chosen().scorer = MEANING
        _allowed.update([] if is_here else [(MEANING, NLI_MODEL)])
        st.rerun()


def _nothing() -> None:
    pass


def _show_state(job: Job, settings: Settings, key: str, seconds: float) -> Callable[[], None]:
    """Show the job's download, loading or error. Returns what has the page redrawn when there is more to show."""
    drawn, is_first = (job.steps, dict(DOWNLOADS), True), True
    for name, (done, size) in drawn[1].items():
        show_text(f"Downloading {name}: {done / 1e6:,.0f} of {size / 1e6:,.0f} MB", "quiet")
        st.progress(min(1.0, done / size))
    if settings.entry.model and job.is_running and not (job.steps or drawn[1]):
        show_text(f"Loading the model {settings.model or settings.entry.model}.", "quiet", "status")
    if error := job.error:
        if not isinstance(error, GroundingError):
            raise error
        with row():
            show_error(str(error))
            st.button("Try again", key=f"again-{key}", on_click=job.resume)

    @st.fragment(run_every=seconds)
    def watch() -> None:
        nonlocal is_first
        if not is_first and (job.steps, DOWNLOADS, job.is_running) != drawn:
            st.rerun()
        is_first = False

    return _nothing if error or job.is_stopped else watch


class Current(NamedTuple):
    """The report on the text being edited. Claims that are still `unscored` have their result by words."""

    report: Report
    unscored: Unscored | None = None
    watch: Callable[[], None] = _nothing  # call it last, to have the page redrawn as scores arrive


def score_text(draft: Draft, settings: Settings) -> Current:
    """The text's report. It is scored again only if more than the threshold has changed."""
    text, bare, now = draft.text, replace(settings, threshold=None), session()
    check = partial(check_answer, text.answer, text.chunks, text.question or None)
    if not (settings.entry.is_slow or settings.entry.model):
        return Current(now.memo(("report", settings.scorer), (text, bare), partial(check, bare)).at(settings.cut))
    begin = draft.heard_at + _PAUSE * settings.entry.is_slow

    def work(job: Job) -> Report:
        bare.build_scorer()
        job.step()
        time.sleep(max(0, begin - time.monotonic()))
        job.step()
        return check(bare, on_claim=job.step)

    job, watch, badge = now.text_jobs.get((text, bare), work), _nothing, NOT_SCORED
    if is_ready(settings):
        if not job.report:
            job.keep_going((_FLICKER if settings.entry.is_slow else 1) * (begin < time.monotonic()))
        if job.report:
            return Current(job.report.at(settings.cut))
        watch, badge = _show_state(job, settings, settings.scorer, _TEXT_REFRESH), NOT_SCORED if job.error else PENDING
    arrived = {claim.start: claim.at(settings.cut, settings.min_sources) for claim in list(job.claims)}
    words = score_text(draft, chosen().settings(DEFAULT_SCORER)).report
    to_come = (None, OTHER_LANGUAGE) if settings.reads_across_languages else (None,)
    pending = {i for i, claim in enumerate(words.claims) if claim.start not in arrived and claim.reason in to_come}
    claims = tuple(arrived.get(claim.start, claim) for claim in words.claims)
    report = replace(words, claims=claims, scorer=settings.scorer, threshold=settings.cut)
    return Current(report, Unscored(pending, words, badge), watch)


def score_file(opened: OpenFile, settings: Settings, key: str, *, in_part: bool = False) -> Run | None:
    """The scored file. While it is being scored, None or, `in_part`, the answers so far."""
    bare, total = replace(settings, threshold=None), len(opened.cases)
    job = session().file_jobs.get((opened, bare), lambda job: opened.score(bare, job.step))
    if opened.count_scored(bare) < total:
        with st.spinner("Checking the answers"):
            job.keep_going(_FLICKER if settings.entry.is_slow else _QUICK)
    if (done := opened.count_scored(bare)) == total:
        return opened.scored(bare)
    part = opened.scored(bare) if in_part and settings.entry.is_slow else None
    done = len(part.results) if part else done
    says = f"{'Stopped after' if job.is_stopped or job.error else 'Scored'} {done:,} of {total:,} answers."
    says += " The page shows these." if part else "" if in_part else " This page needs all of them."
    with row():
        st.progress(done / total, says)
        # Two buttons, so that the second click of a double click does not undo the first.
        st.button("Stop", key=f"stop-{key}", on_click=job.stop, disabled=job.is_stopped or bool(job.error))
        st.button("Resume", key=f"resume-{key}", on_click=job.resume, disabled=not job.is_stopped)
    _show_state(job, settings, key, _FILE_REFRESH + done / _ANSWERS_A_SECOND * bool(part))()
    return part
