"""Small pieces that every page uses."""

from html import escape
from typing import Any

import streamlit as st


def show_text(text: str, style: str = "", role: str = "") -> None:
    """Text shown exactly as it is. Streamlit's own text elements would read it as Markdown."""
    attribute = f' role="{role}"' if role else ""
    safe = escape(text.encode("utf-8", "replace").decode())
    st.html(f'<p class="g-message g-{style or "plain"}"{attribute}>{safe}</p>')


def show_error(message: str) -> None:
    show_text(message, "error", "alert")


def bound(owner: object, name: str, key: str | None = None) -> dict[str, Any]:
    """Arguments that tie a widget to an attribute, which outlives the widget when its page is left."""
    key = key or name
    if key not in st.session_state or st.session_state[key] != getattr(owner, name):
        st.session_state[key] = getattr(owner, name)
    return {"key": key, "on_change": lambda: setattr(owner, name, st.session_state[key])}
