"""Rows from CSV, TSV, spreadsheets and Parquet."""

import csv
import datetime as dt
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from statistics import median_low
from typing import Any

from grounding.errors import InputError
from grounding.files.opening import LARGEST_WHOLE, LONGEST_LINE, Notify
from grounding.files.row import HEADER_WITHIN, Recognise, Row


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
    yield from _table(_csv_rows(chain(head, rest), delimiter), recognise, "row")


def _csv_rows(lines: Iterable[str], delimiter: str) -> Iterator[list[str] | str]:
    """Each row's cells, or what is wrong with it."""
    held: list[str] = []

    def remembered() -> Iterator[str]:
        for line in lines:
            held.append(line)
            yield line

    reader = csv.reader(remembered(), delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=True)
    while True:
        held.clear()
        try:
            yield next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if len(held) == 1 and "expected after" in str(error):  # a quotation that is part of an unquoted cell
                bare = held[0].rstrip("\r\n").split(delimiter)
                yield bare if delimiter == "\t" else next(csv.reader(held, delimiter=delimiter, skipinitialspace=True))
            else:
                first = reader.line_num - len(held) + 1
                yield (
                    f"a quotation mark is not closed properly, so lines {first} to {reader.line_num} cannot be "
                    f"read ({error})."
                )


def _table(cells: Iterator[Sequence[Any] | str], recognise: Recognise, unit: str) -> Iterator[Row]:
    """Rows under the header, which is the first row that names the needed columns, or else the first of full width."""
    head = list(islice(cells, HEADER_WITHIN))
    titles = [[] if isinstance(row, str) else [str(cell).strip() for cell in row] for row in head]
    if not any(map(any, titles)):
        yield from (Row(f"{unit} {n}", {}, row) for n, row in enumerate(head, 1) if isinstance(row, str))
        return
    widths = [sum(map(bool, row)) for row in titles]
    usual = median_low(filter(None, widths))
    top = max(range(len(head)), key=lambda i: 2 if recognise(titles[i]) > 1 else widths[i] >= usual)
    names = _distinct(titles[top])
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
            yield Row(f"{unit} {number}", values)


def _distinct(titles: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, title in enumerate(titles, 1):
        name = title or f"column {number}"
        names[f"{name} ({number})" if name in names else name] = None
    return list(names)


def workbook_rows(data: bytes, label: str, recognise: Recognise, notify: Notify) -> Iterator[Row]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names}
    except CalamineError as error:
        raise InputError(
            f"{label} cannot be read as a spreadsheet ({error}). If it has a password, save it without."
        ) from None
    filled = {name: rows for name, rows in sheets.items() if rows}
    usable = [
        name
        for name, rows in filled.items()
        if any(recognise([str(c) for c in row]) > 1 for row in rows[:HEADER_WITHIN])
    ]
    chosen = usable or list(filled)[:1]
    if others := [name for name in filled if name not in chosen]:
        notify(f"{label}: no answers found in, so not read: sheet {', '.join(others)}.")
    for name in chosen:
        rows = ([_as_typed(cell) for cell in row] for row in filled[name])
        yield from _table(rows, recognise, f"sheet {name}, row" if len(chosen) > 1 else "row")


def _as_typed(cell: Any) -> Any:
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    return cell.isoformat() if isinstance(cell, dt.date | dt.time) else cell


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
