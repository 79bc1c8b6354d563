"""The page's address, and the menu that says what a link to it leaves out."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from grounding.batch import Result
from grounding.exports.formats import Format, as_bytes
from grounding.settings import Settings
from grounding.ui.components.assets import component
from grounding.ui.components.widgets import show_text
from grounding.ui.state.address import write_address
from grounding.ui.state.desk import OWN_TEXT, desk
from grounding.ui.state.session import SAMPLES, session

_component = component("address")
_KEY = "address"


def _query() -> str:
    now, mine = session(), desk()
    values = {"scorer": now.scorer, "threshold": now.choice.threshold} | now.changed_options() | mine.in_address()
    values |= {slot: "sample" if file.is_sample else "own" for slot in SAMPLES if (file := getattr(now, slot))}
    return write_address(values)


def keep_in_address(page: str) -> None:
    """The browser writes the address, since `st.query_params` would add an entry to its history each time.

    It also keeps the options that no link may set, so that a reload does not drop them.
    """
    now = session()

    def restore() -> None:
        for name, (model, weights) in (st.session_state[_KEY].get("kept") or {}).items():
            if name in now.choices:
                now.choices[name].model, now.choices[name].weights = model, weights

    _component(key=_KEY, data={"query": _query(), "page": page, "kept": now.changed_models()}, on_kept_change=restore)


def show_share(results: Callable[[], Sequence[Result]] | None, settings: Settings, *, of_file: bool) -> None:
    """Without `results`, there is no report yet."""
    menu = st.popover("Share", key="share", on_change="rerun", width="stretch")
    if not menu.open:
        return
    now, mine = session(), desk()
    if of_file:
        left_out = ["your file"] * any(file and not file.is_sample for file in (now.file, now.later_file))
    else:
        left_out = ["your own text"] if mine.name == OWN_TEXT else ["your edits"] * mine.is_edited
    left_out += ["the model or weights that you chose"] * (now.scorer in now.changed_models())
    with menu, st.container(width=440):
        show_text(
            f"A link cannot carry {' or '.join(left_out)}. Send the report instead."
            if left_out
            else "This link opens the same view, for anyone who can reach this app.",
            "notice" if left_out else "plain",
        )
        st.code(f"{st.context.url}?{_query()}", language=None, wrap_lines=True)
        st.download_button(
            "Download the report",
            partial(_report, results, settings),
            "grounding-report.html",
            on_click="ignore",
            type="primary" if left_out else "secondary",
            disabled=results is None,
        )
        show_text("One file with the texts, the slider and the chart. It needs no network and no install.", "quiet")


def _report(results: Callable[[], Sequence[Result]] | None, settings: Settings) -> bytes:
    return as_bytes(results() if results else [], Format.HTML, settings)
