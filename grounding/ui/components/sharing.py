"""The page's address, and the menu that says what a link to it leaves out."""

from collections.abc import Callable
from typing import Literal
from urllib.parse import urlencode

import streamlit as st

from grounding.ui.components.component import Component
from grounding.ui.components.downloads import offer
from grounding.ui.components.widgets import menu, show_text
from grounding.ui.state.messages import Message
from grounding.ui.state.session import BROWSER_COOKIE, SCORER_COOKIE, session

_component = Component("connection", "address")


def _query() -> str:
    return urlencode(session().choices.write(session().usual), doseq=True)


def keep_in_address(path: str, *, is_leaving: bool) -> None:
    """Have the browser write the address, since Streamlit would add to its history each time, and keep what is private.

    If it `is_leaving`, the browser then goes to the page of that path.
    """
    now = session()

    def greet(message: Message) -> None:
        now.recognise(message.value["browser"])
        now.choices.read(message.value["kept"], private=True)

    data = {
        "query": _query(),
        "path": path,
        "isLeaving": is_leaving,
        "kept": now.choices.write(now.usual, private=True),
    }
    cookies = {"browser": [BROWSER_COOKIE, now.browser], "scorer": [SCORER_COOKIE, now.choices.scorer]}
    _component.show("address", data | cookies, {"greet": greet})


def show_share(report: Callable[[], bytes | str] | None, left_out: str) -> None:
    """Show the Share menu. `report` makes the download, if there is one yet, and `left_out` is what no link carries."""
    if not (opened := menu("Share", "share", 440, width="stretch")):
        return
    now = session()
    is_private = any(name.endswith(f".{now.choices.scorer}") for name in now.choices.write(now.usual, private=True))
    lost = " or ".join(filter(None, [left_out, "the model or weights that you chose" * is_private]))
    with opened:
        if lost:
            show_text(f"A link cannot carry {lost}. Send the report instead.", "notice")
        else:
            show_text("This link opens the same view, for anyone who can reach this app.")
        st.code(f"{st.context.url}?{_query()}", language=None, wrap_lines=True)
        kind: Literal["primary", "secondary"] = "primary" if lost else "secondary"
        offer("Download the report", report or bytes, "grounding-report.html", type=kind, disabled=report is None)
        show_text("One file with the texts and the figures. It needs no network and no install.", "quiet")
