"""PDF, DOCX, workbook, Markdown and text files, cut into chunks that remember their file and page."""

import io
import mimetypes
import zipfile
from dataclasses import replace
from pathlib import Path

from grounding.errors import InputError
from grounding.files.documents.layout import grid_text, pieces
from grounding.files.documents.pdf import pdf_pages
from grounding.files.documents.word import MAIN_PART, word_text
from grounding.files.opening import InputFile, Notify, open_bytes, read_lines, read_whole
from grounding.files.workbook import read_workbook
from grounding.judging.settings import LONGEST_SOURCES
from grounding.report import Chunk

KINDS = "PDF, DOCX, xlsx, Markdown or text"
# Cutting these would part a value from its header or its prefixes.
_KEPT_WHOLE = (".json", ".jsonld", ".csv", ".tsv", ".ttl", ".nt")


def read_document(file: InputFile, notify: Notify) -> list[Chunk]:
    with open_bytes(file) as (stream, _):
        parts = _parts(read_whole(stream, file.label), file, notify)
    if sum(len(part.text) for part in parts) > LONGEST_SOURCES:
        raise InputError(f"{file.label} has over {LONGEST_SOURCES:,} characters, the limit. Split it.")
    chunks = [
        replace(part, text=piece, source=Path(file.name).name)
        for part in parts
        for piece in ([part.text] if file.suffix in _KEPT_WHOLE else pieces(part.text))
        if piece.strip()
    ]
    if not chunks:
        raise InputError(f"{file.label} holds no text.")
    return chunks


def _parts(data: bytes, file: InputFile, notify: Notify) -> list[Chunk]:
    """The pages, the sheets, or the whole text."""
    label = file.label
    if data.startswith(b"%PDF-") or (file.suffix == ".pdf" and b"%PDF-" in data[:1024]):
        return [Chunk(text, page=page) for page, text in enumerate(pdf_pages(data, label, notify), 1)]
    if data.startswith(b"PK\x03\x04"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        if any(map(MAIN_PART.fullmatch, archive.namelist())):
            return [Chunk(word_text(archive, label, notify))]
        if file.suffix == ".ods" or any(name.startswith("xl/") for name in archive.namelist()):
            return _sheets(data, file, notify)
    elif data.startswith(b"\xd0\xcf\x11\xe0") or file.suffix in (".pdf", ".docx", ".xlsx"):
        raise InputError(f"{label} is damaged, encrypted or in an old format. Save it again as {KINDS}.")
    if (mimetypes.guess_type(file.name)[0] or "").startswith("image/"):
        raise InputError(f"{label} is an image. Run text recognition (OCR) on it first, and give the text.")
    if data.startswith((b"PK\x03\x04", b"{\\rtf", b"%!PS")):
        raise InputError(f"{label} is in a format that cannot be a source. Save it as {KINDS}.")
    return [Chunk("".join(read_lines(io.BytesIO(data), label, notify)))]


def _sheets(data: bytes, file: InputFile, notify: Notify) -> list[Chunk]:
    sheets = read_workbook(data, file.label, notify)
    if hidden := [name for name, sheet in sheets.items() if sheet.hidden]:
        notify(f"{file.label}: hidden sheets were not read: {', '.join(hidden)}.")
    return [
        Chunk(grid_text(sheet.as_table()), f"{Path(file.name).name}, sheet {name}")
        for name, sheet in sheets.items()
        if not sheet.hidden
    ]
