"""The threshold slider. It moves the view and the charts in the browser, and then tells Python."""

import streamlit as st

from grounding.judging.scorers.registry import find_scorer
from grounding.ui.components.assets import component
from grounding.ui.state.session import Session
from grounding.views.html.macros import parts

_component = component("slider")
_KEY = "slider"


def show_slider(now: Session, *, eager: bool) -> None:
    """Show the slider. An `eager` one reruns the page while it is dragged, for what the browser cannot redraw."""

    def moved() -> None:
        if move := st.session_state[_KEY].get("move"):
            now.choices[move["scorer"]].threshold = float(move["threshold"])
            now.last_move = move["stamp"]

    html = parts.slider(find_scorer(now.scorer).scale, now.choice.threshold)
    data = {"html": html, "scorer": now.scorer, "heard": now.last_move, "eager": eager}
    _component(key=_KEY, data=data, on_move_change=moved)
