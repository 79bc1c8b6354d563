"""A document's text as a checker can read it: grids as tables, and pieces of a chunk's size."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from grounding.reading.evidence.tables import read_tables
from grounding.reading.languages import ANY_LANGUAGE
from grounding.reading.text.sentences import read_sentences

CHUNK_SIZE = 1500
_VALUE = re.compile(r"(?!\D{0,4}(?:19|20)\d\d$|[QH]\d)\W*\d")  # a figure, unlike a year or quarter that heads a column


def raised(text: str) -> str:
    """The text with its digits as superscripts, so that "$25" with note 1 does not read as $251."""
    return text.translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))


def grid_text(grid: Iterable[Sequence[str]]) -> str:
    """Rows of cells as Markdown tables. A row with one text is a caption, and a table without a header is pairs."""
    rows = [[" ".join(cell.replace("|", "/").split()) for cell in row] for row in grid]
    blocks: list[str] = []
    for is_table, group in groupby(rows, key=lambda row: sum(map(bool, row)) > 1):
        run = list(group)
        blocks += [_table(run)] if is_table else map("".join, run)
    return "\n\n".join(filter(None, blocks))


def _table(rows: list[list[str]]) -> str:
    used = sorted({place for row in rows for place, cell in enumerate(row) if cell})
    rows = [[row[place] if place < len(row) else "" for place in used] for row in rows]
    if len(rows) > 2 and any(a and a == b for a, b in pairwise(rows[0])):  # "Price" spans "Monthly" and "Yearly"
        if not any(map(_VALUE.match, rows[1])):
            rows[:2] = [[" ".join(dict.fromkeys(names)).strip() for names in zip(*rows[:2], strict=True)]]
    if len(rows) == 1 or (len(used) == 2 and (_VALUE.match(rows[0][1]) or rows[0][0].endswith(":"))):
        return "\n".join(f"{name.rstrip(':')}: {', '.join(filter(None, values))}" for name, *values in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in (rows[0], ["---"] * len(used), *rows[1:]))


def pieces(text: str) -> Iterator[str]:
    """The text in paragraphs, gathered up to the chunk size. A heading starts a new chunk."""
    held = ""
    for paragraph in (part for whole in re.split(r"(?<=\n)[ \t]*\r?\n", text) for part in _parts(whole)):
        if held and (len(held) + len(paragraph) > CHUNK_SIZE or paragraph.startswith("#")):
            yield held.strip()
            held = ""
        held += paragraph + "\n"
    yield held.strip()


def _parts(paragraph: str) -> Iterator[str]:
    """A long paragraph cut between sentences, or a long table between rows with its header on each part."""
    if len(paragraph) <= CHUNK_SIZE or re.match(r"""\s*(?:\{|\[\s*[{"]|```)""", paragraph):  # JSON is read whole
        yield paragraph
        return
    lines = [match.span() for match in re.finditer(r"[^\n]+", paragraph)]
    table = next((table for table in read_tables(paragraph) if table.header and table.records), None)
    header, body = "", range(0)
    if table:
        body = range(paragraph.rfind("\n", 0, table.records[0][0].start) + 1, table.end)
        header = paragraph[table.start : body.start]
    starts = [
        start
        for line in lines
        if not table or not table.start < line[0] <= body.start
        for start, _ in ([line] if table and line[0] <= table.end else read_sentences(paragraph, *line, ANY_LANGUAGE))
    ]
    done = 0
    for start, end in zip(starts, [*starts[1:], len(paragraph)], strict=True):
        if start > done and end - done + len(header) > CHUNK_SIZE:
            yield (header if done in body else "") + paragraph[done:start]
            done = start
    yield (header if done in body else "") + paragraph[done:]
