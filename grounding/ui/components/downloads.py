"""The same exports as the command line's, made only when clicked."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st

from grounding.judging.settings import Settings
from grounding.reading.text.wording import counted
from grounding.runs.batch import Result
from grounding.runs.run import Run
from grounding.runs.verdicts.corrections import corrected_lines
from grounding.ui.components.widgets import show_text
from grounding.ui.state.open_file import OpenFile
from grounding.ui.state.stored_verdicts import store
from grounding.views.formats import SUFFIXES, Format, as_bytes

_OFFERED = {
    Format.HTML: "Web page, to mail",
    Format.CSV: "CSV, a row a claim",
    Format.JSON: "JSON",
    Format.JSONL: "JSON Lines",
    Format.JUNIT: "JUnit XML",
}


class Batch(NamedTuple):
    """An open file to download, with the verdicts that it has at the click."""

    opened: OpenFile
    run: Run
    settings: Settings

    @property
    def holds(self) -> str:
        errors = f", of which {len(self.run.errors):,} could not be checked" if self.run.errors else ""
        by_model = " Its labels are a model's (model-labelled)." * self.opened.is_model_labelled
        return (
            f"{self.opened.given.name}, with all of its {counted(len(self.opened.cases), 'answer')}{errors}.{by_model}"
        )

    @property
    def corrected(self) -> list[str]:
        return [key for key in store().saved.corrected if key in self.run.rows_of]

    def report(self, form: Format = Format.HTML, rows: Sequence[int] | None = None, filters: str = "") -> bytes:
        """The report in one format. If it is of some `rows` only, every record says so."""
        results = self.opened.results(self.run, self.settings, self.opened.following.update(store().saved.histories))
        if rows is None:
            return as_bytes(results, form, self.settings, self.holds)
        holds = (
            f"{len(rows):,} of {counted(len(results), 'answer')} of {self.opened.given.name}, filtered by: {filters}."
        )
        chosen = (results[row] for row in sorted(rows))
        marked = [Result(replace(case, extra=case.extra | {"selection": holds}), report) for case, report in chosen]
        return as_bytes(marked, form, self.settings, holds)


def offer(label: str, make: Callable[[], bytes | str], name: str, **options: Any) -> None:
    def encoded() -> bytes:
        return made if isinstance(made := make(), bytes) else made.encode("utf-8", "backslashreplace")

    st.download_button(label, encoded, name, on_click="ignore", **options or {"width": "stretch"})


def _offer_formats(make: Callable[[Format], bytes], name: str) -> None:
    for form, label in _OFFERED.items():
        offer(label, partial(make, form), name + SUFFIXES[form])


def _offer_corrected(batch: Batch, label: str = "The batch") -> None:
    if not (keys := batch.corrected):
        return
    corrections, cases = store().corrections(keys), batch.opened.cases
    name = f"{Path(batch.opened.given.name.removesuffix('.gz')).stem}-corrected.jsonl"
    offer(
        f"{label} with {counted(len(keys), 'correction')}", lambda: "".join(corrected_lines(cases, corrections)), name
    )
    unread = sum(case.error is not None for case in cases)
    marks = f" For the {counted(unread, 'row')} that could not be read, it has only the error." if unread else ""
    show_text(f"Every answer, as JSON Lines. Your file is never changed.{marks}", "quiet")


def show_downloads(results: Sequence[Result], settings: Settings) -> None:
    menu = st.popover("Download", key="downloads", on_change="rerun", disabled=not results)
    if menu.open and results:
        with menu:
            _offer_formats(lambda form: as_bytes(results, form, settings), "grounding-report")


def show_batch_downloads(batch: Batch, filters: str, filtered: Callable[[], Sequence[int]]) -> None:
    menu = st.popover("Download", key="downloads", on_change="rerun")
    if not menu.open:
        return
    with menu, st.container(width=290):
        everything, rows = f"All {counted(len(batch.opened.cases), 'answer')}", filtered() if filters else None
        if rows:
            choices = [everything, f"The {counted(len(rows), 'filtered answer')}"]
            is_whole = st.radio("Answers", (0, 1), format_func=choices.__getitem__, label_visibility="collapsed") == 0
            rows = None if is_whole else rows
        show_text(f"{'These' if rows else everything}, with verdicts, reviewers and notes:", "quiet")
        name = "grounding-report" + "-filtered" * bool(rows)
        _offer_formats(partial(batch.report, rows=rows or None, filters=filters), name)
        _offer_corrected(batch)


def show_page_download(page: Callable[[], str], name: str, batches: Sequence[Batch]) -> None:
    menu = st.popover("Download", key="downloads", on_change="rerun")
    if menu.open:
        with menu, st.container(width=290):
            offer("This page, to mail", page, name)
            for batch, label in zip(batches, ("Before", "After") if len(batches) > 1 else ["The batch"], strict=True):
                _offer_corrected(batch, label)
