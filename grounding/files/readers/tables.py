"""Rows from a table or a workbook's sheets, with each cell named by its header."""

from collections.abc import Container, Iterator, Sequence
from itertools import chain, islice, repeat
from statistics import median_low
from typing import Any

from grounding.files.columns import Recognise
from grounding.files.opening import Notify
from grounding.files.row import HEADER_WITHIN, Row
from grounding.files.workbook import read_workbook


def rows_under_header(
    cells: Iterator[Sequence[Any] | str], recognise: Recognise, sheet: str = "", merged: Container[tuple[int, int]] = ()
) -> Iterator[Row]:
    """The rows under the header, as values named by it."""
    unit = f"sheet {sheet}, row" if sheet else "row"
    head = list(islice(cells, HEADER_WITHIN))
    titles = [[] if isinstance(row, str) else [str(cell).strip() for cell in row] for row in head]
    if not any(map(any, titles)):
        yield from (Row(f"{unit} {n}", {}, row) for n, row in enumerate(head, 1) if isinstance(row, str))
        return
    top = _header_row(titles, recognise)
    names = _distinct(titles[top])
    yield from (Row(f"{unit} {n}", {}, row) for n, row in enumerate(head[:top], 1) if isinstance(row, str))
    for number, row in enumerate(chain(head[top + 1 :], cells), top + 2):
        if isinstance(row, str):
            yield Row(f"{unit} {number}", {}, row)
        elif row.count("") == len(row):
            continue
        elif any(str(cell).strip() for cell in row[len(names) :]):
            problem = f"it has {len(row)} cells under a header of {len(names)}. Quote cells that hold the separator."
            yield Row(f"{unit} {number}", {}, problem)
        elif any(str(cell).strip(" \t\x1a\u00a0") for cell in row) and (row[0] != head[top][0] or row != head[top]):
            padded = zip(names, titles[top], chain(row, repeat("")), strict=False)
            values = {name: cell for name, title, cell in padded if title or cell != ""}
            shared = frozenset(name for column, name in enumerate(names) if (number - 1, column) in merged)
            yield Row(f"{unit} {number}", values, sheet=sheet, merged=shared)


def _header_row(rows: list[list[str]], recognise: Recognise) -> int:
    """The header's index: the first row with the needed columns, else the first full one or one with gaps above it."""
    named = next((place for place, row in enumerate(rows) if recognise(row) > 1), None)
    if named is not None:
        return named
    widths = [sum(map(bool, row)) for row in rows]
    usual = median_low(filter(None, widths))
    top = next(place for place, width in enumerate(widths) if width >= usual)
    above = rows[top - 1] if top else []
    is_title = not any(above[1:]) or above[0].endswith(":")
    return top if is_title or 2 * widths[top - 1] < usual else top - 1


def _distinct(titles: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, title in enumerate(titles, 1):
        name = title or f"column {number}"
        names[f"{name} ({number})" if name in names else name] = None
    return list(names)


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
