"""The pages of a PDF, with their paragraphs unwrapped and their tables found."""

import io
import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from operator import itemgetter

from grounding.errors import InputError
from grounding.files.documents.layout import grid_text
from grounding.files.documents.pdf_layout import Grid, find_grids, raise_superscripts
from grounding.files.opening import Notify
from grounding.reading.text.sentences import LIST_MARKER

_FULL_LINE = 0.75  # of the page's long lines; a shorter one was ended on purpose
_SHORTEST_WRAPPED = 40  # characters
_SYMBOL_BULLET = "\uf0b7"  # Word's, which other fonts cannot draw
_FIELD = re.compile(r"[A-Z][\w ]{0,29}: ")


def pdf_pages(data: bytes, label: str, notify: Notify) -> list[str]:
    import pypdf

    for library in ("pypdf", "pdfminer"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
    try:
        reader = pypdf.PdfReader(io.BytesIO(data))
        locked = reader.is_encrypted and not reader.decrypt("")  # one that only forbids copying has no password
        texts = [] if locked else [page.extract_text() for page in reader.pages]
    except Exception as error:  # a damaged file can fail anywhere in the parser
        raise InputError(f"{label} cannot be read as a PDF: {error}") from None
    if locked:
        raise InputError(f"{label} is encrypted. Open it with its password and save a copy without one.")
    empty = [str(number) for number, text in enumerate(texts, 1) if not text.strip()]
    if len(empty) == len(texts):
        raise InputError(f"{label} has no text, so it is probably scanned. Run text recognition (OCR) on it first.")
    if empty:
        notify(f"{label}: no text on page {', '.join(empty)}. If scanned, those pages back nothing.")
    laid_out = list(_laid_out(data, texts))
    if len(laid_out) < len(texts):
        notify(f"{label}: from page {len(laid_out) + 1} on, any tables were read as plain text.")
    return [*laid_out, *map(_unwrapped, texts[len(laid_out) :])]


def _laid_out(data: bytes, texts: list[str]) -> Iterator[str]:
    """Each page's text with its tables and superscripts, which pypdf cannot place."""
    import pdfplumber

    with suppress(Exception), pdfplumber.open(io.BytesIO(data)) as document:  # the text is whole without it
        for page, text in zip(document.pages, texts, strict=True):
            yield _page_text(raise_superscripts(page, text), find_grids(page))
            page.close()


def _table_text(grid: Grid) -> str:
    rows = [[""] * len(grid[0])]
    for row in grid:
        rows.append([above if cell is None else cell for above, cell in zip(rows[-1], row, strict=True)])
    return grid_text(rows[1:])


def _page_text(text: str, grids: list[Grid]) -> str:
    """The page with each table in the place of its letters, or after the text where those are in another order."""
    places = [place for place, char in enumerate(text) if not char.isspace()]
    letters, blocks, done = "".join(text.split()), [], 0
    spelled = ["".join("".join(cell.split()) for row in grid for cell in row if cell) for grid in grids]
    for found, own, grid in sorted(zip(map(letters.find, spelled), spelled, grids, strict=True), key=itemgetter(0)):
        if found >= 0 and places[found] >= done:
            blocks += [_unwrapped(text[done : places[found]]), _table_text(grid)]
            done = places[found + len(own) - 1] + 1
    unplaced = [_table_text(grid) for own, grid in zip(spelled, grids, strict=True) if own not in letters]
    return "\n\n".join(filter(None, [*blocks, _unwrapped(text[done:]), *unplaced]))


def _unwrapped(text: str) -> str:
    lines = [" ".join(line.split()) for line in text.replace(_SYMBOL_BULLET, "•").split("\n") if line.strip()]
    if not lines:
        return ""
    full = max(_SHORTEST_WRAPPED, _FULL_LINE * sorted(map(len, lines))[len(lines) * 9 // 10])
    return "".join(line + _between(line, following, full) for line, following in pairwise(lines)) + lines[-1]


def _between(line: str, following: str, full: float) -> str:
    ended = line.rstrip("\"”')")[-1:] in ".!?:。！？"
    marker = LIST_MARKER.match(following)
    if (marker and marker[0] and (ended or len(line) < full or not marker[0][0].isdigit())) or _FIELD.match(following):
        return "\n"
    unspaced = min(line[-1], following[0]) > "\u2e80"  # such characters are twice as wide
    if len(line) * (1 + unspaced) >= full or (following[0].islower() and not ended):
        return "" if unspaced or re.search(r"\w-$", line) else " "
    return "\n\n" if ended else "\n"
