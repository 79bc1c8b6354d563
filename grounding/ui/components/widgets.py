"""Small pieces that every page uses."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

import streamlit as st

from grounding.errors import GroundingError
from grounding.views.html.macros import Macros

widgets = Macros("ui/templates/widgets.html")
_DRAWN = "drawn-page"
_NOTICES_SHOWN = 3


def show_text(text: str, style: str = "plain", role: str = "") -> None:
    """Show a text exactly as it is. Streamlit's own text elements would read it as Markdown."""
    st.html(widgets.message(text.encode("utf-8", "replace").decode(), style, role))


def show_error(message: str) -> None:
    show_text(message, "error", "alert")


@contextmanager
def showing_errors() -> Iterator[None]:
    """A block that one of our errors ends. The error is shown, and the page goes on."""
    try:
        yield
    except GroundingError as error:
        show_error(str(error))


def show_notices(notices: Sequence[str], key: str) -> None:
    """Show the last few notices, which sum up a file, and put the others one click away."""
    for notice in notices[-_NOTICES_SHOWN:]:
        show_text(notice, "notice")
    if others := notices[:-_NOTICES_SHOWN]:
        with st.expander(f"{len(others):,} more", icon=":material/info:", key=key):
            show_lines(others)


def show_lines(lines: Iterable[str]) -> None:
    st.code("\n".join(lines), language=None, wrap_lines=True, height=160)


def marked_menu(label: str, key: str, in_use: bool, width: Literal["content", "stretch"] = "content") -> Any:
    """A menu whose button shows that something in it is set. The button changes only while shut, or it would shut."""
    if not st.session_state.get(key) or f"{key}-marked" not in st.session_state:
        st.session_state[f"{key}-marked"] = in_use
    kind: Literal["primary", "secondary"] = "primary" if st.session_state[f"{key}-marked"] else "secondary"
    return st.popover(label, key=key, on_change="rerun", width=width, type=kind)


@contextmanager
def drawing(page: str) -> Iterator[None]:
    """A context around a page's run, which tells `bound` whether the browser has been given this page's values."""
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
