"""Panes side by side, linked in the browser without a rerun."""

from collections.abc import Callable, Sequence

import streamlit as st
from markupsafe import Markup

from grounding.ui.components.assets import component

_component = component("panes", "panel")


def show_panel(
    key: str,
    panes: Sequence[Markup],
    *,
    subject: object = "",
    height: str = "420px",
    layout: str = "",
    first: int | None = None,
    on_action: Callable[[str, str], None] = lambda *_: None,
) -> None:
    """Show the panes. A new `subject` resets the scroll, and lights the claim of the number `first`.

    A click on `data-action="name:7"` calls `on_action("name", "7")`.
    """

    def act() -> None:
        if action := st.session_state[key].get("action"):
            name, _, about = action.partition(":")
            on_action(name, about)

    data = {"panes": list(panes), "subject": str(subject), "height": height, "layout": layout}
    _component(key=key, data=data | {"first": first}, on_action_change=act)
