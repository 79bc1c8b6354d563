"""Panes side by side, linked in the browser without a rerun."""

from collections.abc import Callable, Sequence
from html import escape

import streamlit as st

from grounding.ui.components.assets import component
from grounding.views import html as view

_component = component("panes", "panel")


def show_panel(
    key: str,
    panes: Sequence[str],
    *,
    subject: object = "",
    height: str = "420px",
    layout: str = "",
    first: int | None = None,
    on_action: Callable[[str, str], None] = lambda *_: None,
) -> None:
    """Show trusted HTML. A new `subject` resets the scroll, and lights the claim of the number `first`.

    A click on `data-action="name:7"` calls `on_action("name", "7")`.
    """

    def act() -> None:
        if action := st.session_state[key].get("action"):
            name, _, about = action.partition(":")
            on_action(name, about)

    data = {"panes": list(panes), "subject": str(subject), "height": height, "layout": layout}
    _component(key=key, data=data | {"first": first}, on_action_change=act)


def table_pane(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """A table of trusted HTML cells."""
    head = "".join(f'<th scope="col">{escape(name)}</th>' for name in header)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return view.pane(title, f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>", "grid")
