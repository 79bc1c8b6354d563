"""The command and the settings that give the page's figures in CI."""

import math

import streamlit as st

from grounding.files.config import as_command, as_toml
from grounding.judging.models.chat import URL_VARIABLE
from grounding.judging.scorers.registry import Option
from grounding.judging.settings import Settings
from grounding.reading.text.wording import counted
from grounding.runs.gate import Limits
from grounding.runs.run import Run
from grounding.ui.components.widgets import show_text
from grounding.ui.state.open_file import OpenFile


def show_ci(opened: OpenFile, run: Run, settings: Settings) -> None:
    totals = run.totals(settings.cut, reviewed=False)
    gate = math.floor(100 * (totals.supported_share or 0) + 1e-9) / 100
    decision = Limits(gate).decide(totals)
    if (share := totals.supported_share) is not None:
        show_text(f"{share:.1%} of this file's claims are supported, so this gate fails a run below {gate:.0%}.")
        show_text(f"On this file it says: {decision}", "quiet")
    else:
        show_text("This file has no claim to check, so any gate fails on it.", "notice")
    if run.errors:
        rows = counted(len(run.errors), "row")
        show_text(f"{rows} of it could not be checked. Until that is mended, the command exits with 2.", "notice")
    notes = ["Run it in the folder that holds the file."] * (opened.path is None)
    notes += [f"It needs {URL_VARIABLE} in the environment."] * (Option.SERVER in settings.entry.options)
    if run.judged.any():
        notes.append("To follow your verdicts too, export them and add --verdicts FILE, which changes that share.")
    st.code(as_command(settings, gate, opened.path or opened.given.name, opened.columns), language="bash")
    show_text(" ".join([*notes, "Or put this in pyproject.toml, in place of all of its present table:"]), "quiet")
    st.code(as_toml(settings, gate, opened.columns), language="toml")
