"""What each browser tab holds. It is kept for a while after the tab has gone, since that may be a reload."""

import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

T = TypeVar("T")
_GONE_KEPT = 3


@dataclass
class Tab:
    """What one browser tab holds. The browser keeps the `token`, which is never in an address."""

    session_id: str
    token: str = field(default_factory=secrets.token_hex)
    held: dict[str, Any] = field(default_factory=dict)

    @property
    def is_gone(self) -> bool:
        return not (runtime.exists() and runtime.get_instance().is_active_session(self.session_id))


_tabs: dict[str, Tab] = {}
_lock = threading.Lock()


def tab() -> Tab:
    if "tab" not in st.session_state:
        context = get_script_run_ctx()
        st.session_state["tab"] = Tab(context.session_id if context else "")
    found: Tab = st.session_state["tab"]
    return found


def kept(name: str, make: Callable[[], T]) -> T:
    """This tab's object of that name, made on first use."""
    held = tab().held
    if name not in held:
        held[name] = make()
    found: T = held[name]
    return found


def keep_for_reload() -> None:
    mine = tab()
    with _lock:
        _tabs.pop(mine.token, None)
        _tabs[mine.token] = mine
        for token in [token for token, other in _tabs.items() if other.is_gone][:-_GONE_KEPT]:
            del _tabs[token]


def take_over(token: str) -> dict[str, Any]:
    """What the tab of that token held. This one takes its place, unless it is a copy of one that is still open."""
    mine = tab()
    with _lock:
        if (earlier := _tabs.get(token)) and earlier.is_gone:
            _tabs.pop(mine.token, None)
            mine.token, _tabs[token] = token, mine
    return earlier.held if earlier else {}
