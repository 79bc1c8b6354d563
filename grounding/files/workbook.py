"""The sheets of a workbook, with cells as a person sees them."""

import datetime as dt
import io
import re
import warnings
import zipfile
import zlib
from typing import Any, NamedTuple

from grounding.errors import InputError
from grounding.files.opening import Notify

# A percentage or a currency among the styles in use: by a format's text, or by the number of a built-in one.
_HAS_SIGNS = re.compile(r'formatCode="[^"]*[%$€£¥₹]|<xf [^>]*numFmtId="(?:[5-9]|10|42|44)"')
_BARE_FORMULA = re.compile(rb'(?<!t="str")><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>')
_MOST_EMPTY = 2_000_000  # cells, in a sheet that has hardly any others
_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]')
_CURRENCY = re.compile(r"\[\$([^\]-]+)|(?<!\[)([$€£¥₹])")


class Sheet(NamedTuple):
    """A sheet's cells. `merges` holds the first and last (row, column) of each merged cell, counted from 0."""

    rows: list[list[Any]]
    merges: list[tuple[tuple[int, int], tuple[int, int]]]
    hidden: bool

    def fill_down(self) -> set[tuple[int, int]]:
        """Copy each merged cell from its first row to the others that it spans, and return the cells filled."""
        filled = set()
        for (top, column), (bottom, _) in self.merges:
            for row in range(top + 1, min(bottom + 1, len(self.rows))) if column < len(self.rows[0]) else ():
                self.rows[row][column] = self.rows[top][column]
                filled.add((row, column))
        return filled

    def as_table(self) -> list[list[str]]:
        """The cells as text, with each merged cell in all its places unless it is a caption alone in its row."""
        self.fill_down()
        grid = [list(map(str, row)) for row in self.rows]
        for (top, first), (bottom, last) in self.merges:
            for row in (row for row in grid[top : bottom + 1] if len(row) - row.count("") > 1):
                row[first : last + 1] = row[first : first + 1] * len(row[first : last + 1])
        return grid


def read_workbook(data: bytes, label: str, notify: Notify) -> dict[str, Sheet]:
    """The sheets that are not empty, by name."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    sheets = {}
    try:
        book, parts, formats = CalamineWorkbook.from_filelike(io.BytesIO(data)), [], {}
        if zipfile.is_zipfile(io.BytesIO(data)):
            parts = (archive := zipfile.ZipFile(io.BytesIO(data))).namelist()
            for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, parts):
                _look_over(archive.read(name), label, notify)
            formats = _signed_formats(data, archive, label)
        has_merges = "content.xml" not in parts  # calamine cannot give those of an ODS file
        for about in book.sheets_metadata:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=has_merges)
            rows = [
                [_as_shown(cell, formats.get((about.name, row, column))) for column, cell in enumerate(cells)]
                if cells.count("") < len(cells)
                else cells
                for row, cells in enumerate(sheet.to_python(skip_empty_area=False))
            ]
            if rows:
                merges = sheet.merged_cell_ranges if has_merges else None
                sheets[about.name] = Sheet(rows, merges or [], about.visible != SheetVisibleEnum.Visible)
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"{label} cannot be read as a spreadsheet ({error}). If it has a password, save it without."
        ) from None
    return sheets


def _look_over(xml: bytes, label: str, notify: Notify) -> None:
    """Refuse a sheet that a stray cell makes huge, since calamine holds every cell up to it. Note bare formulas."""
    if cells := _FILLED_CELL.findall(xml):
        lowest, widest = max(cells, key=lambda at: int(at[1])), max(cells, key=lambda at: (len(at[0]), at[0]))
        width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(widest[0])))
        if width * int(lowest[1]) > _MOST_EMPTY + 100 * len(cells):
            stray = b"".join(lowest if int(lowest[1]) > 64 * width else widest).decode()
            raise InputError(f"{label} has a cell at {stray}, far from the others. Delete it, and save the file again.")
    if _BARE_FORMULA.search(xml):
        notify(f"{label} has formulas that were never calculated, and read as empty. Open it and save it again.")


def _signed_formats(data: bytes, archive: zipfile.ZipFile, label: str) -> dict[tuple[str, int, int], str]:
    """The number formats of an xlsx file, read only if any has a sign: calamine gives none, and openpyxl is slow."""
    try:
        styles = zipfile.Path(archive, "xl/styles.xml")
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
    """A cell's value with its percent or currency sign, but never rounded."""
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
