"""The scorer, threshold and options that head every page."""

import datetime as dt

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from grounding.scorers.registry import EVEN, SCORERS, Option
from grounding.settings import Settings
from grounding.ui.components.widgets import bound
from grounding.ui.state.session import Session, session


def show_controls() -> tuple[DeltaGenerator, Settings]:
    """Draw the controls. The first column is left to the page, to choose what is checked."""
    now = session()
    widths = [3, 2.6, *([2.2, 2.2] if now.takes(Option.SIMILARITY) else [4.4]), 1.7]
    subject, scorer, *sliders, options = st.columns(widths, vertical_alignment="bottom", gap="small")
    scorer.selectbox("Scorer", list(SCORERS), format_func=lambda name: SCORERS[name].label, **bound(now, "scorer"))
    steps, tie = SCORERS[now.scorer].scale.steps, bound(now.choice, "threshold", f"threshold-{now.scorer}")
    if steps != EVEN.steps:
        sliders[0].select_slider("Threshold", sorted({*steps, now.choice.threshold}), format_func="{:g}".format, **tie)
    else:
        sliders[0].slider("Threshold", 0.0, 1.0, step=0.01, **tie)
    if now.takes(Option.SIMILARITY):
        sliders[1].slider("Word similarity", 0.0, 1.0, step=0.01, **bound(now, "similarity"))
    in_use = now.min_sources > 1 or now.as_of or now.disclaimers or now.choice.model or now.choice.weights
    menu = options.popover(
        "Options", key="options", on_change="rerun", width="stretch", type="primary" if in_use else "secondary"
    )
    if menu.open:
        with menu:
            _options(now)
    return subject, now.settings()


def _options(now: Session) -> None:
    st.number_input("Independent sources required", 1, 10, **bound(now, "min_sources"))
    st.date_input(
        "Judge as of (leaves out later sources)",
        min_value=dt.date(1900, 1, 1),
        max_value=dt.date(2200, 1, 1),
        value=None,
        **bound(now, "as_of"),
    )
    st.text_area("Standard disclaimers to skip, one a line", height=80, **bound(now, "disclaimers"))
    if default := SCORERS[now.scorer].model:
        st.text_input(
            "Model (a Hugging Face name or a folder)",
            placeholder=default,
            **bound(now.choice, "model", f"model-{now.scorer}"),
        )
    if now.takes(Option.WEIGHTS):
        st.text_input(
            "Weights file", placeholder="The built-in weights", **bound(now.choice, "weights", f"weights-{now.scorer}")
        )
