"""The scorer, threshold and options that head every page."""

import datetime as dt
import os

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from grounding.errors import StoreError
from grounding.models import disk
from grounding.models.chat import MODEL_VARIABLE
from grounding.scorers.registry import DEFAULT_SCORER, EVEN, SCORERS, Option, find_scorer
from grounding.settings import Settings
from grounding.ui.components.widgets import bound, show_error
from grounding.ui.state.session import Session, session


def show_controls() -> tuple[DeltaGenerator, Settings]:
    """Draw the controls. The first column is left to the page, to choose what is checked."""
    now = session()
    widths = [3, 2.6, *([2.2, 2.2] if now.takes(Option.SIMILARITY) else [4.4]), 1.7]
    subject, scorer, *sliders, options = st.columns(widths, vertical_alignment="bottom", gap="small")
    listed = [name for name in now.choices if find_scorer(name).is_plain or name == now.scorer]
    scorer.selectbox("Scorer", listed, format_func=_label, **bound(now, "scorer"))
    steps, tie = find_scorer(now.scorer).scale.steps, bound(now.choice, "threshold", f"threshold-{now.scorer}")
    if steps != EVEN.steps:
        sliders[0].select_slider("Threshold", sorted({*steps, now.choice.threshold}), format_func="{:g}".format, **tie)
    else:
        sliders[0].slider("Threshold", 0.0, 1.0, step=0.01, **tie)
    if now.takes(Option.SIMILARITY):
        sliders[1].slider("Word similarity", 0.0, 1.0, step=0.01, **bound(now, "similarity"))
    other_model = now.choice.model and not now.takes(Option.SERVER)  # a judge always has one
    in_use = now.min_sources > 1 or now.as_of or now.disclaimers or other_model or now.choice.weights
    menu = options.popover(
        "Options", key="options", on_change="rerun", width="stretch", type="primary" if in_use else "secondary"
    )
    if menu.open:
        with menu:
            _options(now)
    return subject, now.settings()


def _label(name: str) -> str:
    return find_scorer(name).label


def _choose_other(now: Session) -> None:
    now.scorer = st.session_state["other-scorer"] or now.scorer
    st.session_state.update({"other-scorer": None, "options": False})


def _clear_scores() -> None:
    try:
        disk.clear(graphs=False)
    except StoreError as error:
        st.session_state["not-cleared"] = str(error)


def _options(now: Session) -> None:
    others = [name for name, entry in SCORERS.items() if not entry.is_plain]
    st.selectbox(
        "Other scorers",
        others,
        None,
        _label,
        "other-scorer",
        on_change=_choose_other,
        args=(now,),
        placeholder="Choose one",
    )
    if now.scorer != DEFAULT_SCORER:
        st.toggle("Chart word overlap instead of the score", **bound(now, "word_chart"))
    st.number_input("Independent sources required", 1, 10, **bound(now, "min_sources"))
    st.date_input(
        "Check as of (leaves out later sources)",
        min_value=dt.date(1900, 1, 1),
        max_value=dt.date(2200, 1, 1),
        value=None,
        **bound(now, "as_of"),
    )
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
