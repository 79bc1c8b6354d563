"""Rows from the sheets of a workbook."""

from collections.abc import Iterator
from typing import Any

from grounding.files.columns import Recognise
from grounding.files.opening import Notify
from grounding.files.readers.header import rows_under_header
from grounding.files.row import HEADER_WITHIN, Row
from grounding.files.workbook import read_workbook


def workbook_rows(data: bytes, label: str, recognise: Recognise, notify: Notify) -> Iterator[Row]:
    """The rows of the sheets that name the needed columns, or else of the one with the largest table."""
    sheets = read_workbook(data, label, notify)
    usable = [
        name
        for name, sheet in sheets.items()
        if any(recognise([str(cell) for cell in row]) > 1 for row in sheet.rows[:HEADER_WITHIN])
    ]
    chosen = usable or sorted(sheets, key=lambda name: -_table_size(sheets[name].rows))[:1]
    if others := [name for name in sheets if name not in chosen]:
        notify(f"{label}: these sheets lack the columns of the answers, and were not read: {', '.join(others)}.")
    for name in chosen:
        merged = sheets[name].fill_down()
        yield from rows_under_header(iter(sheets[name].rows), recognise, name if len(chosen) > 1 else "", merged)


def _table_size(rows: list[list[Any]]) -> int:
    """The characters in rows of more than one cell, which a cover sheet has few of."""
    return sum(len(str(cell)) for row in rows if len(row) - row.count("") > 1 for cell in row)
