"""The same exports as the command line's, made only when clicked."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from grounding.batch import Result
from grounding.exports.formats import SUFFIXES, Format, as_bytes
from grounding.settings import Settings

_OFFERED = {
    Format.HTML: "Web page, to mail",
    Format.CSV: "CSV, a row a claim",
    Format.JSON: "JSON",
    Format.JSONL: "JSON Lines",
    Format.JUNIT: "JUnit XML",
}


def show_downloads(results: Callable[[], Sequence[Result]], settings: Settings, *, disabled: bool = False) -> None:
    menu = st.popover("Download", key="downloads", on_change="rerun", disabled=disabled)
    if menu.open and not disabled:
        for form, label in _OFFERED.items():
            data = partial(lambda form: as_bytes(results(), form, settings), form)
            menu.download_button(label, data, f"grounding-report{SUFFIXES[form]}", on_click="ignore", width="stretch")
