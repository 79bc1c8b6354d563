"""PDF, DOCX, Markdown and text files, cut into chunks that remember their file and page."""

import io
import logging
import re
from collections.abc import Iterator
from pathlib import Path

from grounding.errors import InputError
from grounding.files.opening import Notify, Source, open_bytes, read_lines, read_whole
from grounding.report import Chunk
from grounding.settings import LONGEST_SOURCES

_CHUNK_SIZE = 1500
# Cutting these would part a value from its header or its prefixes.
_KEPT_WHOLE = (".json", ".jsonld", ".csv", ".tsv", ".ttl", ".nt")


def read_document(source: Source, notify: Notify) -> list[Chunk]:
    name = Path(source.name).name
    with open_bytes(source) as (stream, _):
        magic = stream.peek(1024)[:1024]
        pages: Iterator[tuple[int | None, str]]
        if b"%PDF-" in magic and (source.suffix == ".pdf" or magic.startswith(b"%PDF-")):
            pages = _pdf_pages(read_whole(stream, source.label), source.label, notify)
        elif magic.startswith(b"PK\x03\x04"):
            pages = iter([(None, _docx_text(read_whole(stream, source.label), source.label))])
        elif magic.startswith(b"\xd0\xcf\x11\xe0") or source.suffix in (".pdf", ".docx"):
            raise InputError(f"{source.label} is damaged, encrypted or in an old format. Save it again as PDF or DOCX.")
        else:
            data = io.BufferedReader(io.BytesIO(read_whole(stream, source.label)))
            pages = iter([(None, "".join(read_lines(data, source.label, notify)))])
        chunks, size = [], 0
        for page, text in pages:
            if (size := size + len(text)) > LONGEST_SOURCES:
                raise InputError(f"{source.label} has over {LONGEST_SOURCES:,} characters, the limit. Split it.")
            pieces = [text] if source.suffix in _KEPT_WHOLE else _pieces(text)
            chunks += [Chunk(piece, source=name, page=page) for piece in pieces if piece.strip()]
    if not chunks:
        raise InputError(f"{source.label} holds no text.")
    return chunks


def _pieces(text: str) -> Iterator[str]:
    """Whole paragraphs, gathered up to the chunk size. A heading starts a new chunk."""
    held = ""
    for paragraph in re.split(r"(?<=\n)[ \t]*\r?\n", text):
        if held and (len(held) + len(paragraph) > _CHUNK_SIZE or paragraph.startswith("#")):
            yield held.strip()
            held = ""
        held += paragraph + "\n"
    yield held.strip()


def _pdf_pages(data: bytes, label: str, notify: Notify) -> Iterator[tuple[int, str]]:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    locked = InputError(f"{label} is encrypted. Open it with its password and save a copy without one.")
    try:
        reader = pypdf.PdfReader(io.BytesIO(data))
        if reader.is_encrypted and not reader.decrypt(""):
            raise locked
        texts = [page.extract_text() for page in reader.pages]
    except (InputError, pypdf.errors.DependencyError):
        raise locked from None
    except Exception as error:  # a damaged file can fail anywhere in the parser
        raise InputError(f"{label} cannot be read as a PDF: {error}") from None
    empty = [str(number) for number, text in enumerate(texts, 1) if not text.strip()]
    if len(empty) == len(texts):
        raise InputError(f"{label} has no text, so it is probably scanned. Run text recognition (OCR) on it first.")
    if empty:
        notify(f"{label}: no text on page {', '.join(empty)}. If scanned, those pages back nothing.")
    return enumerate(texts, 1)


def _docx_text(data: bytes, label: str) -> str:
    import docx
    from docx.table import Table

    def markdown(table: Table) -> str:
        rows = [[" ".join(cell.text.replace("|", "/").split()) for cell in row.cells] for row in table.rows]
        return "\n".join("| " + " | ".join(row) + " |" for row in [*rows[:1], ["---"] * len(table.columns), *rows[1:]])

    try:
        parts = docx.Document(io.BytesIO(data)).iter_inner_content()
        return "\n\n".join(markdown(part) if isinstance(part, Table) else part.text for part in parts)
    except Exception as error:  # likewise
        raise InputError(f"{label} cannot be read as a Word document: {error}") from None
