"""The one custom component: panes side by side, linked in the browser without a rerun."""

from collections.abc import Callable, Sequence
from html import escape
from importlib.resources import files

import streamlit as st

from grounding.exports import view

_FILES = files("grounding.ui.components")
_component = st.components.v2.component(
    "grounding_panel",
    html='<div class="g-root"><div></div><div></div></div>\n',
    css=view.CSS + (_FILES / "panel.css").read_text("utf-8"),
    js=view.JS + (_FILES / "panel.js").read_text("utf-8"),
)


def show_panel(
    key: str,
    panes: Sequence[str],
    *,
    top: str = "",
    subject: object = "",
    height: str = "420px",
    layout: str = "",
    current: int | None = None,
    only: Sequence[int] | None = None,
    on_action: Callable[[str, int], None] = lambda *_: None,
) -> None:
    """Show trusted HTML. A new `subject` resets the scroll. With `current`, Python owns which claim is selected.

    A click on `data-action="name:7"` calls `on_action("name", 7)`.
    """

    def act() -> None:
        if action := st.session_state[key].get("action"):
            name, _, number = action.partition(":")
            on_action(name, int(number))

    data = {"top": top, "panes": list(panes), "subject": str(subject), "height": height, "layout": layout}
    _component(key=key, data=data | {"current": current, "only": only}, on_action_change=act)


def table_pane(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """A table of trusted HTML cells."""
    head = "".join(f'<th scope="col">{escape(name)}</th>' for name in header)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return view.pane(title, f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>", "table")
