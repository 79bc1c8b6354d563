"""Writing a run in any format. Each answer is rendered alone, so workers can do it and memory stays flat."""

import io
import json
import shutil
import tempfile
from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from grounding.files.cases import Case
from grounding.files.inert import as_reference, inert
from grounding.files.json_output import as_json
from grounding.judging.settings import Settings
from grounding.runs.batch import Result, check_cases
from grounding.runs.gate import Limits
from grounding.runs.totals import Totals
from grounding.views import csv_report, json_report, junit_report, terminal
from grounding.views.explanations import summary
from grounding.views.html import report_page
from grounding.views.html.sweep import Sweep


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    JSONL = "jsonl"
    CSV = "csv"
    HTML = "html"
    JUNIT = "junit"


SUFFIXES = {form: {Format.TEXT: ".txt", Format.JUNIT: ".xml"}.get(form, f".{form}") for form in Format}


def format_of(output: Path | None) -> Format:
    """The format that a file's ending asks for, or text."""
    ending = output.suffix.lower().replace(".ndjson", ".jsonl") if output else ""
    return next((form for form, suffix in SUFFIXES.items() if suffix == ending), Format.TEXT)


class Rendered(NamedTuple):
    pieces: list[str]
    totals: Totals
    errors: list[str]
    sweep: Sweep  # filled only for the HTML report


def render(results: Sequence[Result], form: Format, colour: bool = False, with_texts: bool = False) -> Rendered:
    draw: dict[Format, Callable[[Result], str]] = {
        Format.TEXT: lambda result: terminal.piece(result, colour),
        Format.JSON: lambda result: json_report.json_record(result, with_texts),
        Format.JSONL: lambda result: json_report.json_record(result, with_texts) + "\n",
        Format.HTML: lambda result: inert(str(report_page.piece(result)), as_reference),
        # The file's other columns are known only at the end, so the rows wait as JSON.
        Format.CSV: lambda result: (
            as_json([csv_report.claim_rows(result), result.case.extra, csv_report.review_rows(result)]) + "\n"
        ),
        Format.JUNIT: junit_report.piece,
    }
    totals, sweep = Totals(), Sweep()
    for result in results:
        totals.add(result.report, result.case.verdicts)
        if form is Format.HTML:
            sweep.add(result.report)
            sweep.add_totals(result.report, result.case.verdicts)
    errors = [result.report.error for result in results if result.report.error]
    return Rendered(list(map(draw[form], results)), totals, errors, sweep)


def check_and_render(cases: list[Case], settings: Settings, form: Format, colour: bool) -> Rendered:
    return render(check_cases(cases, settings), form, colour)


def write(
    batches: Iterable[Rendered],
    form: Format,
    settings: Settings,
    out: TextIO,
    holds: str = "",
    limits: Limits | None = None,
) -> Totals:
    """Write the run and return its totals. `holds` says which answers these are, in formats with a heading."""
    if form in (Format.TEXT, Format.JSON, Format.JSONL):
        totals, _ = _write_pieces(batches, out, *(("[\n", ",\n") if form is Format.JSON else ("", "")))
        text_tail = f"{summary(totals)}\n{terminal.printable(totals.signature)}\n"
        out.write({Format.TEXT: text_tail, Format.JSON: "\n]\n"}.get(form, ""))
        return totals
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="backslashreplace", newline="\n") as held:
        totals, sweep = _write_pieces(batches, held, "", "")
        held.seek(0)
        if form is Format.CSV:
            _write_csv(held, out, bool(totals.judged))
        elif form is Format.JUNIT:
            out.writelines(inert(part, as_reference) for part in junit_report.junit(totals, held, limits, holds))
        else:
            head, tail = report_page.frame(sweep, totals, settings, holds)
            out.write(head)
            shutil.copyfileobj(held, out)
            out.write(tail)
    return totals


def as_bytes(results: Sequence[Result], form: Format, settings: Settings, holds: str = "", appendix: str = "") -> bytes:
    """A download of the app. Its JSON holds the texts, and its web page ends with the `appendix`."""
    out, rendered = io.StringIO(newline=""), render(results, form, with_texts=True)
    rendered.pieces.extend([inert(str(appendix), as_reference)] * (form is Format.HTML))
    write([rendered], form, settings, out, holds)
    return out.getvalue().encode("utf-8", "backslashreplace")


def _write_pieces(batches: Iterable[Rendered], out: Any, opening: str, separator: str) -> tuple[Totals, Sweep]:
    totals, sweep = Totals(), Sweep()
    for batch in batches:
        out.write(opening + separator.join(batch.pieces))
        opening = separator
        totals.merge(batch.totals)
        sweep.merge(batch.sweep)
    return totals, sweep


def _write_csv(held: Any, out: TextIO, is_reviewed: bool) -> None:
    names = list(dict.fromkeys(name for line in held for name in json.loads(line)[1]))
    ours = csv_report.CSV_COLUMNS + csv_report.REVIEW_COLUMNS * is_reviewed
    header = [*csv_report.CSV_COLUMNS, *(f"{name} (input)" if name in ours else name for name in names)]
    out.write("\ufeff")  # makes Excel read UTF-8
    out.write(csv_report.csv_lines([[*header, *csv_report.REVIEW_COLUMNS * is_reviewed]]))
    held.seek(0)
    for line in held:
        rows, extra, reviews = json.loads(line)
        pairs = zip(rows, reviews, strict=True)
        out.write(csv_report.csv_lines([*row, *map(extra.get, names), *review * is_reviewed] for row, review in pairs))
