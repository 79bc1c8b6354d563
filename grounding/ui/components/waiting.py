"""What the page says while a slow scorer is set up, downloaded and at work."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from grounding.errors import GroundingError
from grounding.judging.models.chat import KEY_VARIABLE, find_server, is_set_up
from grounding.judging.models.defaults import NLI_MODEL, NLI_MODEL_MB
from grounding.judging.models.hub import DOWNLOADS, SAFETENSORS, is_on_disk
from grounding.judging.scorers.registry import MEANING, Option
from grounding.judging.settings import Settings
from grounding.ui.components.widgets import show_error, show_text, showing_errors
from grounding.ui.state.background import Job
from grounding.ui.state.session import session


def is_ready(settings: Settings) -> bool:
    """Whether scoring may begin. It says where text will go, and asks before a download."""
    with showing_errors():
        return _has_judge(settings) if Option.SERVER in settings.entry.options else _has_model(settings)
    return False


def _has_judge(settings: Settings) -> bool:
    if not is_set_up():
        show_text(
            "No judge is set up, so nothing is sent anywhere. To use one, start the app with the address of an "
            f"OpenAI-compatible server. A key goes in {KEY_VARIABLE}.",
            "info",
        )
        st.code("grounding app --judge-url http://localhost:11434/v1 --model qwen3", language=None)
        return False
    server = find_server(None, settings.model, None)
    place = "on the machine that runs this app" if server.is_local else "which is another machine"
    show_text(
        f"Questions, answers and sources are sent to the model “{server.model}” at {server.host}, {place}.", "info"
    )
    return True


def _has_model(settings: Settings) -> bool:
    now, model = session(), settings.model or settings.entry.model or ""
    if (wanted := (settings.scorer, model)) in now.may_load:
        return True
    if wanted not in now.download_sizes:
        now.download_sizes[wanted] = settings.entry.download_size(model)
    if not (size := now.download_sizes[wanted]) or DOWNLOADS:
        now.may_load.add(wanted)
        return True
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        show_text(
            f"No text leaves this machine. It needs one download of {size / 1e6:,.0f} MB from huggingface.co, "
            f"for the model {model}.",
            "info",
        )
        st.button(
            "Download the model",
            key=f"get-{settings.scorer}",
            type="primary",
            on_click=now.may_load.add,
            args=(wanted,),
        )
    return False


def offer_meaning() -> None:
    """Show the button that switches to Meaning. It names the download, so a click agrees to that."""
    now = session()
    is_here = bool(now.choices[MEANING].model) or is_on_disk(NLI_MODEL, SAFETENSORS)
    label = "Check the meaning" if is_here else f"Get Meaning ({NLI_MODEL_MB} MB download)"
    if st.button(label, key="offer-meaning", type="primary"):
        now.scorer = MEANING
        now.may_load.add((MEANING, NLI_MODEL))
        st.rerun()


def show_state(job: Job[Any, Any], key: str) -> bool:
    """Show the job's download or error. Returns whether an error was shown; a later one needs a `watch`."""
    for name, (done, size) in list(DOWNLOADS.items()) if job.is_running else ():
        show_text(f"Downloading {name}: {done / 1e6:,.0f} of {size / 1e6:,.0f} MB", "quiet")
        st.progress(min(1.0, done / size))
    if error := job.error:
        if not isinstance(error, GroundingError):
            raise error
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            show_error(str(error))
            st.button("Try again", key=f"again-{key}", on_click=job.resume)
    return error is not None


def watch(job: Job[Any, Any], drawn: int, progress: Callable[[], int], seconds: float) -> None:
    """Rerun the page when the job has more to show than was `drawn`, or has ended."""
    fetched, is_first = dict(DOWNLOADS), True

    @st.fragment(run_every=seconds)
    def poll() -> None:
        nonlocal is_first
        if not is_first and (progress() != drawn or not job.is_running or fetched != DOWNLOADS):
            st.rerun()
        is_first = False

    if not job.is_stopped:
        poll()
