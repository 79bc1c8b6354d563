"""The scorer, threshold and options that head every page."""

import os
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from grounding.errors import StoreError
from grounding.judging.models import disk
from grounding.judging.models.chat import MODEL_VARIABLE
from grounding.judging.scorers.registry import DEFAULT_SCORER, SCORERS, Option, find_scorer
from grounding.judging.settings import Settings
from grounding.ui.components.slider import show_slider
from grounding.ui.components.widgets import bound, marked_menu, show_error
from grounding.ui.state.address import EARLIEST, LATEST, MOST_SOURCES
from grounding.ui.state.session import Session, session

_OTHER = "other-scorer"


class Controls(NamedTuple):
    """The settings, and two columns that the page fills: with the choice of what is checked, and the Share menu."""

    subject: DeltaGenerator
    share: DeltaGenerator
    settings: Settings


def show_controls(*, eager: bool = True) -> Controls:
    now = session()
    with st.container(key="controls"):
        widths = [3.9, 2.2, *([2, 1.5] if now.takes(Option.SIMILARITY) else [3.5]), 1.15, 1.05]
        subject, scorer, *sliders, options, share = st.columns(widths, vertical_alignment="bottom", gap="small")
    listed = [name for name in now.choices if find_scorer(name).is_plain or name == now.scorer]
    scorer.selectbox("Scorer", listed, format_func=scorer_label, **bound(now, "scorer"))
    with sliders[0]:
        show_slider(now, eager=eager)
    if now.takes(Option.SIMILARITY):
        sliders[1].slider("Word similarity", 0.0, 1.0, step=0.01, **bound(now, "similarity"))
    other_model = now.choice.model and not now.takes(Option.SERVER)  # a judge always has one
    in_use = now.min_sources > 1 or now.as_of or now.disclaimers or other_model or now.choice.weights
    with options:
        menu = marked_menu("Options", "options", bool(in_use), width="stretch")
    if menu.open:
        with menu:
            _options(now)
    return Controls(subject, share, now.settings())


def scorer_label(name: str) -> str:
    return find_scorer(name).label


def _choose() -> None:
    session().scorer = st.session_state[_OTHER] or session().scorer
    st.session_state.update({_OTHER: None, "options": False})


def _clear_scores() -> None:
    try:
        disk.clear(graphs=False)
    except StoreError as error:
        st.session_state["not-cleared"] = str(error)


def _options(now: Session) -> None:
    others = [name for name, entry in SCORERS.items() if not entry.is_plain]
    st.selectbox("Other scorers", others, None, scorer_label, _OTHER, on_change=_choose, placeholder="Choose one")
    if now.scorer != DEFAULT_SCORER:
        st.toggle("Chart word overlap instead of the score", **bound(now, "word_chart"))
    st.number_input("Independent sources required", 1, MOST_SOURCES, **bound(now, "min_sources"))
    st.date_input("Check as of (leaves out later sources)", None, EARLIEST, LATEST, **bound(now, "as_of"))
    st.text_area("Standard disclaimers to skip, one a line", height=80, **bound(now, "disclaimers"))
    if now.takes(Option.MODEL):
        default = find_scorer(now.scorer).model
        st.text_input(
            "Model (a Hugging Face name or a folder)" if default else "The judge's model",
            placeholder=default or os.environ.get(MODEL_VARIABLE),
            **bound(now.choice, "model", f"model-{now.scorer}"),
        )
    if now.takes(Option.WEIGHTS):
        st.text_input(
            "Weights file", placeholder="The built-in weights", **bound(now.choice, "weights", f"weights-{now.scorer}")
        )
    if size := disk.sizes()[0]:
        st.button(f"Clear the cache of scores ({max(0.1, size / 1e6):,.1f} MB)", key="clear", on_click=_clear_scores)
    if problem := st.session_state.pop("not-cleared", None):
        show_error(problem)
