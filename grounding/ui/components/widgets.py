"""Small pieces that every page uses."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from grounding.errors import GroundingError
from grounding.ui.state.session import session
from grounding.views.html.macros import Macros
from grounding.views.score_charts import Chart

widgets = Macros("ui/templates/widgets.html")
UNLABELLED: dict[str, Any] = {"label_visibility": "collapsed"}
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


def show_chart(chart: Chart, height: Any, **options: Any) -> None:
    st.vega_lite_chart(chart.data, chart.spec, height=height, alt=chart.alt, **options)


def row(**options: Any) -> DeltaGenerator:
    """A container for things side by side."""
    return st.container(horizontal=True, **dict[str, Any](vertical_alignment="center", wrap=False) | options)


def menu(label: str, key: str, room: int, in_use: bool = False, **options: Any) -> DeltaGenerator | None:
    """Show a menu's button, and return its inside if it is open.

    The button shows whether something in it is `in_use`. It changes only while the menu is shut, or that would shut.
    """
    is_marked = session().memo(("marked", key), st.session_state.get(key) or object(), lambda: in_use)
    popover = st.popover(label, key=key, on_change="rerun", type="primary" if is_marked else "secondary", **options)
    return popover.container(width=room) if popover.open else None


def bound(name: str, options: Collection[Any] | None = None, owner: object = None, key: str = "") -> dict[str, Any]:
    """Arguments that tie a widget to one of the choices, or to an attribute of another `owner`.

    A value that is not among the `options` is shown as the first of them. On another page it is a new widget, which
    shows its default unless told. It is not told on every run, since that would undo what was typed meanwhile.
    """
    owner, key = owner or session().choices, key or name
    value = getattr(owner, name)
    if options is not None:
        value = [one for one in value if one in options] if isinstance(value, list) else among(value, options)
    if not session().drawn_page or key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    tied = {"key": key, "on_change": lambda: setattr(owner, name, st.session_state[key])}
    return tied | ({} if options is None else {"options": list(options)})


def among(value: Any, options: Collection[Any]) -> Any:
    return value if value in options else next(iter(options))
