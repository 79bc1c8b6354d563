"""The rows of a file in any format, as named values. The format is told from the content."""

import csv
import datetime as dt
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from statistics import median_low
from typing import Any, NamedTuple

from grounding.errors import InputError
from grounding.files.opening import LARGEST_WHOLE, LONGEST_LINE, Notify, Source, read_lines, read_whole, too_large

DEEPEST = 64
_HEADER_WITHIN = 30  # rows
_WRAPPERS = ("results", "data", "rows", "records", "items", "examples", "samples", "goldens", "test_cases", "outputs")
_COMMENT = ("#", "//")
_JSON = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"[\s,\ufeff\x1a]*")

Recognise = Callable[[Sequence[str]], int]  # how many of the needed columns are among these names


class Row(NamedTuple):
    """`place` says where in the file it is, such as "line 7"."""

    place: str
    values: dict[str, Any]
    error: str | None = None


def read_rows(stream: "io.BufferedReader[Any]", source: Source, recognise: Recognise, notify: Notify) -> Iterator[Row]:
    magic, label = stream.peek(8)[:8], source.label
    if magic.startswith(b"PAR1"):
        yield from _parquet(read_whole(stream, label), label)
    elif magic.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        yield from _workbook(read_whole(stream, label), label, recognise, notify)
    elif magic.startswith(b"%PDF"):
        raise InputError(f"{label} is a PDF. Give documents as sources, and the answers as CSV, JSON or a spreadsheet.")
    else:
        lines = _unfenced(read_lines(stream, label, notify))
        head = list(islice(lines, _HEADER_WITHIN))
        first = next((line.strip() for line in head if line.strip() and not line.startswith(_COMMENT)), "")
        if re.match(r"\{|\[\s*(?:[{\[\]]|$)", first) or source.suffix in (".json", ".jsonl", ".ndjson"):
            uncommented = ("\n" if line.startswith(_COMMENT) else line for line in chain(head, lines))
            yield from _json(list(islice(uncommented, _HEADER_WITHIN)), uncommented, label, recognise)
        else:
            yield from _delimited(head, lines, recognise)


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


def _json(head: list[str], rest: Iterator[str], label: str, recognise: Recognise) -> Iterator[Row]:
    filled = [line.strip() for line in head if line.strip()]
    opens_a_document = bool(filled) and (filled[0] in ("{", "[") or filled[0].endswith(("[", "{", ",")))
    whole_lines = sum(line.startswith("{") and line.rstrip().endswith("}") for line in head)
    if not opens_a_document or (filled[0][0] != "[" and whole_lines > max(1, len(filled) / 2)):
        for number, line in enumerate(chain(head, rest), 1):
            try:
                values = list(_json_values(line))
            except ValueError as error:
                yield Row(f"line {number}", {}, _json_message(error))
            else:
                yield from _records(values, f"line {number}", recognise)
        return
    text = io.StringIO(newline="")
    for line in chain(head, rest):
        if text.write(line) and text.tell() > LARGEST_WHOLE:
            raise InputError(too_large(label))
    try:
        values = list(_json_values(text.getvalue()))
    except ValueError as error:
        raise InputError(f"{label}, line {getattr(error, 'lineno', 1)}: {_json_message(error)}") from None
    yield from _records(values, "", recognise)


def _json_values(text: str) -> Iterator[Any]:
    position = 0
    while (position := _SPACE.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        try:
            value, position = _JSON.raw_decode(text, position)
        except RecursionError:
            raise ValueError(f"nested deeper than {DEEPEST} levels, the limit") from None
        yield value


def _json_message(error: ValueError) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"it is not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})."
    return f"it cannot be read ({error})."


def _records(values: list[Any], place: str, recognise: Recognise) -> Iterator[Row]:
    records = [record for value in values for record in _unwrap(value, recognise)]
    for number, record in enumerate(records, 1):
        where = place if place and len(records) == 1 else f"record {number}"
        if not isinstance(record, dict):
            yield Row(
                where,
                {},
                f"it is {json.dumps(record)[:40] if not _too_deep(record) else 'a list'}, "
                "not an object with an answer and chunks.",
            )
        elif _too_deep(record):
            yield Row(where, {}, f"it is nested deeper than {DEEPEST} levels, the limit.")
        else:
            yield Row(where, record)


def _too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(DEEPEST + 1):
        level = [
            c
            for item in level
            if isinstance(item, dict | list)
            for c in (item.values() if isinstance(item, dict) else item)
        ]
        if not level:
            return False
    return True


def _unwrap(value: Any, recognise: Recognise, depth: int = 0) -> list[Any]:
    """The records of a JSON value: a list, an object around a list, columns side by side, or one record."""
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or not value or depth > 3:
        return [value]
    columns = list(value.values())
    if all(isinstance(column, list) for column in columns) and len(set(map(len, columns))) == 1 and len(columns) > 1:
        if not set(value) >= {"columns", "data"}:
            return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]
    if all(isinstance(column, dict) for column in columns):
        if recognise(list(value)) > 1 and columns[0] and all(column.keys() == columns[0].keys() for column in columns):
            return [{name: column[key] for name, column in value.items()} for key in columns[0]]  # pandas' default
        if (
            all(recognise(list(column)) > 1 for column in columns)
            and not recognise(list(value))
            and "init_parameters" not in value
        ):
            return [{"id": key} | record for key, record in value.items()]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [
            dict(zip(map(str, value["columns"]), row, strict=False)) if isinstance(row, list) else row
            for row in value["data"]
        ]
    if recognise(list(value)) < 2:
        for name, inner in value.items():
            if (
                isinstance(inner, dict)
                and name in _WRAPPERS
                and (records := _unwrap(inner, recognise, depth + 1)) != [inner]
            ):
                return records
            if isinstance(inner, list) and inner and isinstance(inner[0], dict):
                if recognise(list(inner[0])) > 1 or (
                    name in _WRAPPERS and not recognise([n for n in value if n != name])
                ):
                    return inner
    return [value]


def _delimited(head: list[str], rest: Iterator[str], recognise: Recognise) -> Iterator[Row]:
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
    head = list(islice(cells, _HEADER_WITHIN))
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


def _workbook(data: bytes, label: str, recognise: Recognise, notify: Notify) -> Iterator[Row]:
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
        if any(recognise([str(c) for c in row]) > 1 for row in rows[:_HEADER_WITHIN])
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


def _parquet(data: bytes, label: str) -> Iterator[Row]:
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
