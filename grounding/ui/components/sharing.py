"""The page's address, and the menu that says what a link to it leaves out."""

from collections.abc import Callable
from typing import Literal

import streamlit as st

from grounding.ui.components.assets import component
from grounding.ui.components.downloads import offer
from grounding.ui.components.widgets import show_text
from grounding.ui.state.address import write_address
from grounding.ui.state.inspecting import OWN_TEXT, inspecting
from grounding.ui.state.open_file import Origin
from grounding.ui.state.reloading import resume
from grounding.ui.state.session import SAMPLES, SCORER_COOKIE, session
from grounding.ui.state.tabs import keep_for_reload, tab

_component = component("address")
_KEY = "address"


def _query() -> str:
    now, mine = session(), inspecting()
    values = {"scorer": now.scorer, "threshold": now.choice.threshold} | now.changed_options() | mine.in_address()
    return write_address(values | {slot: file.origin for slot in SAMPLES if (file := getattr(now, slot))})


def keep_in_address(page: str) -> None:
    """Have the browser write the page's address, since `st.query_params` would add to its history each time.

    The browser also keeps what no link may set, so that a reload does not drop it.
    """
    now = session()

    def restore() -> None:
        if earlier := st.session_state[_KEY].get("kept"):
            resume(earlier["token"], earlier["models"])

    if not now.awaits_browser:
        keep_for_reload()
    kept = {"token": tab().token, "models": now.changed_models()}
    data = {"query": _query(), "page": page, "kept": kept, "waits": now.awaits_browser}
    data |= {"scorer": [SCORER_COOKIE, now.scorer]}
    _component(key=_KEY, data=data, on_kept_change=restore)


def show_share(report: Callable[[], bytes | str] | None, *, of_file: bool) -> None:
    """Show the Share menu. `report` makes the download, and is None while there is nothing to report."""
    menu = st.popover("Share", key="share", on_change="rerun", width="stretch")
    if not menu.open:
        return
    now, mine = session(), inspecting()
    if of_file:
        left_out = ["your file"] * any(file and file.origin is Origin.UPLOAD for file in (now.file, now.later_file))
    else:
        left_out = ["your own text"] if mine.name == OWN_TEXT or mine.is_borrowed else ["your edits"] * mine.is_edited
    left_out += ["the model or weights that you chose"] * (now.scorer in now.changed_models())
    with menu, st.container(width=440):
        if left_out:
            show_text(f"A link cannot carry {' or '.join(left_out)}. Send the report instead.", "notice")
        else:
            show_text("This link opens the same view, for anyone who can reach this app.")
        st.code(f"{st.context.url}?{_query()}", language=None, wrap_lines=True)
        kind: Literal["primary", "secondary"] = "primary" if left_out else "secondary"
        offer("Download the report", report or bytes, "grounding-report.html", type=kind, disabled=report is None)
        show_text("One file with the texts and the figures. It needs no network and no install.", "quiet")
