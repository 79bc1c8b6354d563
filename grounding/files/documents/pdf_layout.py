"""Finding a PDF page's tables and superscripts from the positions of its characters and lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from grounding.files.documents.layout import raised

if TYPE_CHECKING:
    from pdfplumber.page import Page
    from pdfplumber.table import Table

Grid = list[list[str | None]]  # None where the cell above reaches down

# Distances, as shares of the font size.
_WORD_GAP = 0.15
_CELL_GAP = 0.7
_SAME_LINE = 0.5
_NEXT_ROW = 4
_CONTEXT = 12  # characters by which a place on the page is found in its text
_LONGEST_CELL = 400  # characters; a longer one is a frame around prose
_FIGURE = re.compile(r"\W{0,3}(?:[A-Z]{3} ?)?\d\S*(?: \S+){0,3}")
_MARKER = re.compile(r"\W|\(?(?:\d+(?:\.\d+)*|[a-z])[.)]")


@dataclass(slots=True)
class _Cell:
    text: str
    left: float
    right: float
    bottom: float
    size: float


def find_grids(page: "Page") -> list[Grid]:
    found, loose = [], page.chars
    for table in page.find_tables():
        grid = _ruled(table)
        full_rows = sum(sum(map(bool, row)) > 1 for row in grid)
        if full_rows > 1 and all(len(cell or "") <= _LONGEST_CELL for row in grid for cell in row):
            left, top, right, bottom = table.bbox
            found.append(grid)
            loose = [char for char in loose if not (left <= char["x0"] < right and top <= char["top"] < bottom)]
    return [*found, *filter(None, map(_in_columns, _runs(_lines(_cells(loose)))))]


def _ruled(table: "Table") -> Grid:
    grid: Grid = []
    reach: dict[int, float] = {}  # how far down the last cell of each column goes
    for row, texts in zip(table.rows, table.extract(x_tolerance_ratio=_WORD_GAP), strict=True):
        grid.append(
            [None if text is None and reach.get(i, 0) > row.bbox[1] else text or "" for i, text in enumerate(texts)]
        )
        reach |= {column: cell[3] for column, cell in enumerate(row.cells) if cell}
    return grid


def raise_superscripts(page: "Page", text: str) -> str:
    """The page's text with its small, raised digits as superscripts. The page's characters are changed to match."""
    chars = [char for char in page.chars if char["text"].strip()]
    base = None
    for place, char in enumerate(chars):
        size = base["size"] if base else 0
        is_raised = base and 0.15 * size < base["bottom"] - char["bottom"] < size and char["size"] < 0.85 * size
        if not is_raised:
            base = char
        elif char["text"].isdecimal():
            before = r"\s*".join(re.escape(other["text"]) for other in chars[max(0, place - _CONTEXT) : place])
            text = re.sub(rf"({before})\s*{char['text']}", rf"\g<1>{raised(char['text'])}", text, count=1)
            char["text"] = raised(char["text"])
    return text


def _cells(chars: Sequence[dict[str, Any]]) -> list[_Cell]:
    """Stretches of text without a wide gap. Where spaces are drawn as characters, any gap without one is wide."""
    draws_spaces = sum(char["text"] == " " for char in chars) > len(chars) / 20
    cells: list[_Cell] = []
    spaced = False
    for char in (char for char in chars if char["upright"] and char["size"] > 0):
        if not char["text"].strip():
            spaced = True
            continue
        last = cells[-1] if cells and abs(char["bottom"] - cells[-1].bottom) < _SAME_LINE * char["size"] else None
        gap = (char["x0"] - last.right) / char["size"] if last else 0
        if last and abs(gap) < (_WORD_GAP if draws_spaces and not spaced else _CELL_GAP):
            last.text, last.right = last.text + " " * (spaced or gap > _WORD_GAP) + char["text"], char["x1"]
        else:
            cells.append(_Cell(char["text"], char["x0"], char["x1"], char["bottom"], char["size"]))
        spaced = False
    return cells


def _lines(cells: list[_Cell]) -> list[list[_Cell]]:
    lines: list[list[_Cell]] = []
    for cell in sorted(cells, key=lambda cell: cell.bottom):
        if not lines or cell.bottom - lines[-1][0].bottom > _SAME_LINE * cell.size:
            lines.append([])
        lines[-1].append(cell)
    return [sorted(line, key=lambda cell: cell.left) for line in lines]


def _runs(lines: list[list[_Cell]]) -> Iterator[list[list[_Cell]]]:
    """Runs of neighbouring lines with several cells. A list's item and two columns of prose are no row."""
    run: list[list[_Cell]] = []
    for line in lines:
        is_row = len(line) > 1 + bool(_MARKER.fullmatch(line[0].text)) and any(c.text.count(" ") < 4 for c in line)
        if run and (not is_row or line[0].bottom - run[-1][0].bottom > _NEXT_ROW * line[0].size):
            yield run
            run = []
        if is_row:
            run.append(line)
    yield run


def _in_columns(rows: list[list[_Cell]]) -> Grid | None:
    """Unruled rows as a grid, if they line up and have a column of figures. A column is covered without a gap."""
    edges = [float("-inf")]
    for cell in sorted((cell for row in rows for cell in row), key=lambda cell: cell.left):
        edges += [cell.right] if cell.left > edges[-1] else [max(edges.pop(), cell.right)]
    columns = [[[c.text for c in row if low < c.right <= high] for row in rows] for low, high in pairwise(edges)]
    grid: Grid = [[" ".join(cell) for cell in row] for row in zip(*columns, strict=True)]
    lined_up = all(len(cell) < 2 for column in columns for cell in column[1:])
    figures = (sum(bool(cell and _FIGURE.fullmatch(cell[0])) for cell in column[1:]) for column in columns[1:])
    return grid if lined_up and len(rows) > 1 and any(2 * count >= len(rows) for count in figures) else None
