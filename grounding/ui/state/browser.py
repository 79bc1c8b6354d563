"""Which browser a tab is in. A cookie tells, since it is shared by all tabs and ports, and is in no address."""

import re
import secrets
from dataclasses import dataclass

import streamlit as st

from grounding.ui.state.stored_verdicts import store
from grounding.ui.state.tabs import kept

COOKIE = "grounding-browser"


@dataclass
class Browser:
    """A browser's id. `web/review_panel.js` keeps it in the cookie, or sends the one that another tab put there."""

    id: str

    @property
    def reviewer(self) -> str:
        """The reviewer's name that was last typed in this browser."""
        return store().saved.reviewers.get(self.id, "")

    def recognise(self, cookie: object) -> None:
        if isinstance(cookie, str) and re.fullmatch("[0-9a-f]{32}", cookie):
            self.id = cookie


def _start() -> Browser:
    started = Browser(secrets.token_hex(16))
    started.recognise(st.context.cookies.get(COOKIE))
    return started


def browser() -> Browser:
    return kept("browser", _start)
