"""The sheets of a workbook, with cells as a person sees them."""

import datetime as dt
import io
import re
import warnings
import zipfile
from typing import Any, NamedTuple

from grounding.errors import InputError

# A percentage or a currency among the styles in use: by a format's text, or by the number of a built-in one.
_HAS_SIGNS = re.compile(r'formatCode="[^"]*[%$€£¥₹]|<xf [^>]*numFmtId="(?:[5-9]|10|42|44)"')
_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]')
_CURRENCY = re.compile(r"\[\$([^\]-]+)|(?<!\[)([$€£¥₹])")


class Sheet(NamedTuple):
    """`merged` holds the (row, column) of each cell, counted from 0, that shows the value of the cell above it."""

    rows: list[list[Any]]
    merged: set[tuple[int, int]]


def read_workbook(data: bytes, label: str) -> dict[str, Sheet]:
    """The sheets that are not empty, by name."""
    from python_calamine import CalamineError, CalamineWorkbook

    sheets = {}
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        formats = _signed_formats(data, label)
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name)
            rows = [
                [_as_shown(cell, formats.get((name, row, column))) for column, cell in enumerate(cells)]
                for row, cells in enumerate(sheet.to_python(skip_empty_area=False))
            ]
            if rows:
                sheets[name] = Sheet(rows, _fill_down(rows, sheet.merged_cell_ranges or []))
    except CalamineError as error:
        raise InputError(
            f"{label} cannot be read as a spreadsheet ({error}). If it has a password, save it without."
        ) from None
    return sheets


def _fill_down(rows: list[list[Any]], ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> set[tuple[int, int]]:
    """A merged cell is stored in its first row alone, but belongs to each row that it spans."""
    filled = set()
    for (top, column), (bottom, _) in ranges:
        for row in range(top + 1, min(bottom + 1, len(rows))) if column < len(rows[0]) else ():
            rows[row][column] = rows[top][column]
            filled.add((row, column))
    return filled


def _signed_formats(data: bytes, label: str) -> dict[tuple[str, int, int], str]:
    """The number formats of an xlsx file. calamine gives none and openpyxl is slow, so only where they matter."""
    if (
        not zipfile.is_zipfile(io.BytesIO(data))
        or "xl/workbook.xml" not in zipfile.ZipFile(io.BytesIO(data)).namelist()
    ):
        return {}
    try:
        styles = zipfile.Path(io.BytesIO(data), "xl/styles.xml")
        if not styles.exists() or not _HAS_SIGNS.search(styles.read_text("utf-8")):
            return {}
        import openpyxl

        with warnings.catch_warnings(action="ignore"):  # about features that do not bear on the values
            return {
                (sheet.title, cell.row - 1, cell.column - 1): cell.number_format
                for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets
                for row in sheet.reset_dimensions() or sheet.iter_rows()
                for cell in row
                if isinstance(cell.value, int | float) and cell.number_format != "General"
            }
    except Exception as error:  # a damaged file can fail anywhere in the parser
        raise InputError(f"{label} has number formats that cannot be read ({error}). Save it again.") from None


def _as_shown(cell: Any, form: str | None) -> Any:
    """With its percent or currency sign, but never rounded."""
    if isinstance(cell, dt.date | dt.time):
        return cell.isoformat()
    if isinstance(cell, bool) or not isinstance(cell, int | float):
        return cell
    form = (form or "").partition(";")[0]
    if "%" in form:
        return f"{cell * (100 if '%' in _LITERAL.sub('', form) else 1):.12g}%"
    if currency := _CURRENCY.search(form):
        return f"{'-' * (cell < 0)}{currency[1] or currency[2]}{abs(cell):.15g}"
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell
