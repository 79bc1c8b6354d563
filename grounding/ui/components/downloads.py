"""The same exports as the command line's, made only when clicked. Those in JSON also hold the texts."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from grounding.judging.settings import Settings
from grounding.reading.text.wording import counted
from grounding.runs.batch import Result
from grounding.runs.open_file import OpenFile
from grounding.runs.run import Run
from grounding.runs.verdicts.corrections import with_corrections
from grounding.ui.components.widgets import menu, show_text
from grounding.ui.state.session import session, store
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
        answers = counted(len(self.opened.cases), "answer")
        return f"{self.opened.given.name}, with all of its {answers}{errors}.{by_model}"

    def report(self, form: Format = Format.HTML, rows: Sequence[int] = (), filters: str = "") -> bytes:
        """The report in one format. If it is of some `rows` only, every record says so."""
        self.run.update(self.opened.following.update(store().saved.histories))
        results = self.opened.results(self.run, self.settings)
        if not rows:
            return as_bytes(results, form, self.settings, self.holds)
        answers = f"{len(rows):,} of {counted(len(results), 'answer')}"
        holds, picked = (
            f"{answers} of {self.opened.given.name}, filtered by: {filters}.",
            map(results.__getitem__, rows),
        )
        marked = [Result(replace(case, extra=case.extra | {"selection": holds}), report) for case, report in picked]
        return as_bytes(marked, form, self.settings, holds)


def offer(label: str, make: Callable[[], bytes | str], name: str, **options: Any) -> None:
    def encoded() -> bytes:
        return made if isinstance(made := make(), bytes) else made.encode("utf-8", "backslashreplace")

    st.download_button(label, encoded, name, on_click="ignore", **options or {"width": "stretch"})


def _offer_formats(make: Callable[[Format], bytes], name: str = "grounding-report") -> None:
    for form, label in _OFFERED.items():
        offer(label, partial(make, form), name + SUFFIXES[form])


def _offer_corrected(batch: Batch, label: str = "The batch") -> None:
    if not (keys := [key for key in store().saved.corrected if key in batch.run.rows_of]):
        return
    opened, corrections = batch.opened, store().corrections(keys)
    make = partial(with_corrections, opened.given, opened.reader, opened.cases, corrections)
    name, data, says = session().memo(("corrected", label), (opened, corrections), make)
    offer(f"{label} with {counted(len(keys), 'correction')}", lambda: data, name)
    show_text(f"{says} Your file is never changed.", "quiet")


def show_downloads(make: Callable[[Format], bytes] | None) -> None:
    if (inside := menu("Download", "downloads", 290, disabled=not make)) and make:
        with inside:
            _offer_formats(make)


def show_batch_downloads(batch: Batch, filters: str, filtered: Callable[[], Sequence[int]]) -> None:
    if not (inside := menu("Download", "downloads", 290)):
        return
    with inside:
        everything, rows = f"All {counted(len(batch.opened.cases), 'answer')}", sorted(filtered()) if filters else []
        choices = [everything, f"The {counted(len(rows), 'filtered answer')}"]
        if rows and not st.radio("Answers", (0, 1), format_func=choices.__getitem__, label_visibility="collapsed"):
            rows = []
        show_text(f"{'These' if rows else everything}, with verdicts, reviewers and notes:", "quiet")
        _offer_formats(partial(batch.report, rows=rows, filters=filters), "grounding-report" + "-filtered" * bool(rows))
        _offer_corrected(batch)


def show_page_download(page: Callable[[], str], name: str, **batches: Batch) -> None:
    """Show the menu with the page to mail, and the corrections of each batch, which goes by its keyword."""
    if inside := menu("Download", "downloads", 290):
        with inside:
            offer("This page, to mail", page, name)
            for label, batch in batches.items():
                _offer_corrected(batch, label.replace("_", " ").capitalize())
