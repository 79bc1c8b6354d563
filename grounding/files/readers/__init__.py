"""The rows of a file in any format, as named values. The format is told from the content."""

import io
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from grounding.errors import InputError
from grounding.files.columns import Recognise
from grounding.files.opening import InputFile, Notify, read_lines, read_whole
from grounding.files.readers.delimited import delimited_rows
from grounding.files.readers.json_lines import event_rows, json_rows
from grounding.files.readers.parquet import parquet_rows
from grounding.files.readers.tables import workbook_rows
from grounding.files.row import HEADER_WITHIN, Row

_COMMENT = ("#", "//")


def read_rows(
    stream: "io.BufferedReader[Any]", file: InputFile, recognise: Recognise, notify: Notify
) -> tuple[str, Iterator[Row]]:
    """The name of the file's format, and its rows."""
    magic, label = stream.peek(8)[:8], file.label
    if magic.startswith(b"PAR1"):
        return "Parquet", parquet_rows(read_whole(stream, label), label)
    if magic.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return "a workbook", workbook_rows(read_whole(stream, label), label, recognise, notify)
    if magic.startswith(b"%PDF"):
        raise InputError(f"{label} is a PDF. Give documents as sources, and the answers as CSV, JSON or a spreadsheet.")
    lines = _unfenced(read_lines(stream, label, notify))
    head = list(islice(lines, HEADER_WITHIN))
    first = next((line.strip() for line in head if line.strip() and not line.startswith(_COMMENT)), "")
    if re.match(r"(?:data|event|id|retry)?:", first) and any(line.startswith("data:") for line in head):
        return "server-sent events", event_rows(chain(head, lines))
    if re.match(r"\{|\[\s*(?:[{\[\]]|$)", first) or file.suffix in (".json", ".jsonl", ".ndjson"):
        lines = ("\n" if line.startswith(_COMMENT) else line for line in chain(head, lines))
        return "JSON", json_rows(list(islice(lines, HEADER_WITHIN)), lines, label, recognise, notify)
    return "CSV", delimited_rows(head, lines, recognise)


def _unfenced(lines: Iterator[str]) -> Iterator[str]:
    """The lines without a Markdown fence around them all, as when a file is copied from a chat."""
    first = next(lines, "")
    if not first.startswith("```"):
        yield from chain([first], lines)
        return
    held = ["\n"]  # a fence closes the file only if nothing follows it
    for line in lines:
        if line.strip():
            yield from held
            held = []
        held.append(line)
    yield from [] if held[0].strip() == "```" else held
