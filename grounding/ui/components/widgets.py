"""Small pieces that every page uses."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

import streamlit as st

from grounding.views.html.macros import Macros

widgets = Macros("ui/templates/widgets.html")
_DRAWN = "drawn-page"
_NOTICES_SHOWN = 3


def show_text(text: str, style: str = "plain", role: str = "") -> None:
    """Text shown exactly as it is. Streamlit's own text elements would read it as Markdown."""
    st.html(widgets.message(text.encode("utf-8", "replace").decode(), style, role))


def show_error(message: str) -> None:
    show_text(message, "error", "alert")


def show_notices(notices: Sequence[str], key: str) -> None:
    """All of them: the last few in sight, which sum up a file, and the others one click away."""
    for notice in notices[-_NOTICES_SHOWN:]:
        show_text(notice, "notice")
    if others := notices[:-_NOTICES_SHOWN]:
        with st.expander(f"{len(others):,} more", icon=":material/info:", key=key):
            show_lines(others)


def show_lines(lines: Iterable[str]) -> None:
    st.code("\n".join(lines), language=None, wrap_lines=True, height=160)


def marked_menu(label: str, key: str, in_use: bool, width: Literal["content", "stretch"] = "content") -> Any:
    """A menu whose button shows that something in it is set. That waits until it is shut, as a change would shut it."""
    if not st.session_state.get(key) or f"{key}-marked" not in st.session_state:
        st.session_state[f"{key}-marked"] = in_use
    kind: Literal["primary", "secondary"] = "primary" if st.session_state[f"{key}-marked"] else "secondary"
    return st.popover(label, key=key, on_change="rerun", width=width, type=kind)


@contextmanager
def drawing(page: str) -> Iterator[None]:
    """Around a page's run. Until one has run to its end, the browser has not been given this page's values."""
    if st.session_state.get(_DRAWN) != page:
        st.session_state[_DRAWN] = None
    yield
    st.session_state[_DRAWN] = page


def bound(owner: object, name: str, key: str | None = None, then: Callable[[], None] = lambda: None) -> dict[str, Any]:
    """Arguments that tie a widget to an attribute, which outlives the widget when its page is left.

    On another page it is a new widget, which shows its default unless told. It is not told on every run, since that
    would undo what was typed meanwhile.
    """
    key, value = key or name, getattr(owner, name)
    if not st.session_state.get(_DRAWN) or key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value

    def changed() -> None:
        setattr(owner, name, st.session_state[key])
        then()

    return {"key": key, "on_change": changed}
