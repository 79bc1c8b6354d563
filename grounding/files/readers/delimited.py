"""Rows from CSV and TSV."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain

from grounding.files.columns import Recognise
from grounding.files.opening import LONGEST_LINE
from grounding.files.readers.tables import rows_under_header
from grounding.files.row import Row


def delimited_rows(head: list[str], rest: Iterator[str], recognise: Recognise) -> Iterator[Row]:
    csv.field_size_limit(LONGEST_LINE)
    declared = re.fullmatch(r'"?sep=(.)"?\s*', head[0]) if head else None
    if declared:
        head[0] = "\n"

    def fit(delimiter: str) -> tuple[int, int]:
        rows = [_cells(line[:5000], delimiter) for line in head if line.strip()]
        return max((recognise(row) for row in rows), default=0), len(rows[0]) if rows else 0

    delimiter = declared[1] if declared else max(",;\t|", key=fit)
    yield from rows_under_header(_csv_rows(chain(head, rest), delimiter), recognise)


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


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
                cells = held[0].rstrip("\r\n").split("\t") if delimiter == "\t" else _cells(held[0], delimiter)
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
