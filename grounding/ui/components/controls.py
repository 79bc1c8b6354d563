"""The scorer, threshold and options that head every page."""

import os
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from grounding.judging.models import disk
from grounding.judging.models.chat import MODEL_VARIABLE
from grounding.judging.scorers.registry import DEFAULT_SCORER, SCORERS, Option, find_scorer
from grounding.judging.settings import Settings
from grounding.ui.components.component import Component
from grounding.ui.components.widgets import bound, menu, showing_errors
from grounding.ui.state.choices import DATES, SOURCES, Choices
from grounding.ui.state.messages import Message
from grounding.ui.state.session import chosen
from grounding.views.html.macros import parts

_OTHER = "other-scorer"
_slider = Component("slider")


class Controls(NamedTuple):
    """The settings, and two columns that the page fills: with the choice of what is checked, and the Share menu."""

    subject: DeltaGenerator
    share: DeltaGenerator
    settings: Settings


def show_controls(*, eager: bool = True) -> Controls:
    """Show them. An `eager` slider reruns the page while it is dragged, for what the browser cannot redraw."""
    now = chosen()

    def move(message: Message) -> None:
        now.scorers[message.about].threshold = float(message.value)

    with st.container(key="controls"):
        widths = [3.9, 2.2, *([2, 1.5] if now.takes(Option.SIMILARITY) else [3.5]), 1.15, 1.05]
        subject, scorer, *sliders, options, share = st.columns(widths, vertical_alignment="bottom", gap="small")
    listed = [name for name in now.scorers if find_scorer(name).is_plain or name == now.scorer]
    scorer.selectbox("Scorer", format_func=scorer_label, **bound("scorer", listed))
    with sliders[0]:
        html = parts.slider(find_scorer(now.scorer).scale, now.choice.threshold)
        _slider.show("slider", {"html": html, "scorer": now.scorer, "eager": eager}, {"move": move})
    if now.takes(Option.SIMILARITY):
        sliders[1].slider("Word similarity", 0.0, 1.0, step=0.01, **bound("similarity"))
    other_model = now.choice.model and not now.takes(Option.SERVER)  # a judge always has one
    in_use = now.min_sources > 1 or now.as_of or now.disclaimers or other_model or now.choice.weights
    with options:
        if opened := menu("Options", "options", 320, bool(in_use), width="stretch"):
            with opened:
                _show_options(now)
    return Controls(subject, share, now.settings())


def scorer_label(name: str) -> str:
    return find_scorer(name).label


def _choose() -> None:
    chosen().scorer = st.session_state[_OTHER] or chosen().scorer
    st.session_state.update({_OTHER: None, "options": False})


def _show_options(now: Choices) -> None:
    others = [name for name, entry in SCORERS.items() if not entry.is_plain]
    st.selectbox("Other scorers", others, None, scorer_label, _OTHER, on_change=_choose, placeholder="Choose one")
    if now.scorer != DEFAULT_SCORER:
        st.toggle("Chart word overlap instead of the score", **bound("word_chart"))
    st.number_input("Independent sources required", *SOURCES, **bound("min_sources"))
    st.date_input("Check as of (leaves out later sources)", None, *DATES, **bound("as_of"))
    st.text_area("Standard disclaimers to skip, one a line", height=80, **bound("disclaimers"))
    if now.takes(Option.MODEL):
        default = find_scorer(now.scorer).model
        label = "Model (a Hugging Face name or a folder)" if default else "The judge's model"
        tied = bound("model", owner=now.choice, key=f"model-{now.scorer}")
        st.text_input(label, placeholder=default or os.environ.get(MODEL_VARIABLE), **tied)
    if now.takes(Option.WEIGHTS):
        tied = bound("weights", owner=now.choice, key=f"weights-{now.scorer}")
        st.text_input("Weights file", placeholder="The built-in weights", **tied)
    size = disk.sizes()[0]
    if size and st.button(f"Clear the cache of scores ({max(0.1, size / 1e6):,.1f} MB)", key="clear"):
        with showing_errors():
            disk.clear(graphs=False)
            st.rerun()
