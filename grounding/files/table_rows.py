"""Rows from CSV, TSV, spreadsheets and Parquet."""

import csv
import io
import re
from collections import deque
from collections.abc import Container, Iterator, Sequence
from itertools import chain, islice
from statistics import median_low
from typing import Any

from grounding.errors import InputError
from grounding.files.opening import LARGEST_WHOLE, LONGEST_LINE, Notify
from grounding.files.row import HEADER_WITHIN, Recognise, Row
from grounding.files.workbook import read_workbook


def delimited_rows(head: list[str], rest: Iterator[str], recognise: Recognise) -> Iterator[Row]:
    csv.field_size_limit(LONGEST_LINE)
    declared = re.fullmatch(r'"?sep=(.)"?\s*', head[0]) if head else None
    if declared:
        head[0] = "\n"

    def fit(delimiter: str) -> tuple[int, int]:
        rows = [
            next(csv.reader([line[:5000]], delimiter=delimiter, skipinitialspace=True), [])
            for line in head
            if line.strip()
        ]
        return max(map(recognise, rows), default=0), len(rows[0]) if rows else 0

    delimiter = declared[1] if declared else max(",;\t|", key=fit)
    yield from _table(_csv_rows(chain(head, rest), delimiter), recognise)


def _csv_rows(lines: Iterator[str], delimiter: str) -> Iterator[list[str] | str]:
    """Each row's cells, or what is wrong with it. A stray quotation mark costs its own line, not those it swallows."""
    held: list[str] = []
    again: deque[str] = deque()
    width = 0

    def next_line() -> str:
        held.append(again.popleft() if again else next(lines))
        return held[-1]

    while True:
        held.clear()
        swallowed = bool(again)
        reader = csv.reader(iter(next_line, None), delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=True)
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            cells = None
            if len(held) == 1 and "expected after" in str(error):  # a quotation that is part of an unquoted cell
                bare = held[0].rstrip("\r\n").split(delimiter)
                cells = (
                    bare if delimiter == "\t" else next(csv.reader(held, delimiter=delimiter, skipinitialspace=True))
                )
        # A second stray mark closes the first, which leaves one misshapen row made of whole ones.
        of_whole_rows = len(held) > 1 and all(line.count(delimiter) == width - 1 for line in held)
        if cells is None or (of_whole_rows and len(cells) != width):
            again.extendleft(reversed(held[1:]))
            yield 'a quotation mark is not closed. Close it, or write it twice ("") inside a quoted cell.'
        elif swallowed and any(cells) and len(cells) < width:
            yield f"it may be part of a row above whose quotation mark is not closed: {held[0].strip()[:40]!r}."
        else:
            width = len(cells) or width
            yield cells


def _table(
    cells: Iterator[Sequence[Any] | str], recognise: Recognise, sheet: str = "", merged: Container[tuple[int, int]] = ()
) -> Iterator[Row]:
    """The rows under the header."""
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
        elif any(str(cell).strip() for cell in row[len(names) :]):
            yield Row(
                f"{unit} {number}",
                {},
                f"it has {len(row)} cells under a header of {len(names)}. Quote cells that hold the separator.",
            )
        elif any(str(cell).strip(" \t\x1a\u00a0") for cell in row) and (row[0] != head[top][0] or row != head[top]):
            padded = chain(row, [""] * (len(names) - len(row)))
            values = {
                n: cell for n, title, cell in zip(names, titles[top], padded, strict=False) if title or cell != ""
            }
            shared = frozenset(name for column, name in enumerate(names) if (number - 1, column) in merged)
            yield Row(f"{unit} {number}", values, sheet=sheet, merged=shared)


def _header_row(rows: list[list[str]], recognise: Recognise) -> int:
    """The first row that names the needed columns; else the first full one, or one with gaps right above that."""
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
    """The sheets that name the needed columns, or else the one with the largest table."""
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
        yield from _table(iter(sheets[name].rows), recognise, name if len(chosen) > 1 else "", merged)


def _table_size(rows: list[list[Any]]) -> int:
    """The characters in rows of more than one cell, which a cover sheet has few of."""
    return sum(len(str(cell)) for row in rows if len(row) - row.count("") > 1 for cell in row)


def parquet_rows(data: bytes, label: str) -> Iterator[Row]:
    import pyarrow
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(io.BytesIO(data))
        if any(file.metadata.row_group(i).total_byte_size > 4 * LARGEST_WHOLE for i in range(file.num_row_groups)):
            raise InputError(
                f"{label} has a row group of over {4 * LARGEST_WHOLE >> 20} MB unpacked, the limit. Split it."
            )
        records = (record for batch in file.iter_batches(batch_size=256) for record in batch.to_pylist())
        for number, record in enumerate(records, 1):
            yield Row(f"row {number}", record)
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{label} cannot be read as Parquet: {error}") from None
