"""A file of answers with some of them corrected, in its own format and columns."""

import csv
import io
import json
import re
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import suppress
from typing import Any

from grounding.errors import InputError
from grounding.files.cases import Case, Reader
from grounding.files.chunk_values import chunk_to_json
from grounding.files.columns import LABEL_COLUMNS, Columns, plain
from grounding.files.json_output import as_json
from grounding.files.nested import parsed, text_paths
from grounding.files.opening import InputFile, open_bytes, read_lines, read_whole

Record = dict[str, Any]
Patch = Callable[[Record], Record]  # gives the values of a record that are to change


def corrected_file(file: InputFile, reader: Reader, pairs: Sequence[tuple[Case, Case]]) -> InputFile | None:
    """The file with each first case of these pairs, which are all of its own, replaced by the second.

    It is None unless it then reads back as just those, as when sources were added to a trace.
    """
    plan, changed = reader.plan(file), [(old, new) for old, new in pairs if _texts(old) != _texts(new)]

    def patch(record: Record) -> Record:
        held = [text for _, text in text_paths(record)]
        fitting = [(old, new) for old, new in changed if old.answer in held and _has(held, [old.question or ""])]
        whole = [(old, new) for old, new in fitting if _has(held, [chunk.text for chunk in old.chunks])]
        is_ambiguous = any(old.answer == one.answer for old, _ in fitting for one, same in pairs if one is same)
        return next(
            (_changes(record, plan.columns, *pair) for pair in (whole if is_ambiguous else whole + fitting)), {}
        )

    write = {"CSV": _delimited, "JSON": _json, "Parquet": _parquet}.get(plan.format, _workbook)
    with suppress(InputError, ValueError, TypeError, OSError, csv.Error):
        written = InputFile(file.name.removesuffix(".gz"), write(file, plan.columns.answer or "", patch))
        if list(map(_texts, reader.read(written))) == [_texts(new) for _, new in pairs]:
            return written
    return None


def _texts(case: Case) -> object:
    return case.answer, case.question or "", case.chunks


def _first_step(path: str) -> str:
    return re.split(r"[.\[]", path)[0]


def _names_the_answer(names: Container[str], answer: str) -> bool:
    """Whether these are the names of a record's fields. Another tool's records need no column for the `answer`."""
    return not answer or answer in names or _first_step(answer) in names


def _has(held: Sequence[str], texts: Sequence[str]) -> bool:
    return all(any(text in one for one in held) for text in texts)


def _changes(record: Record, columns: Columns, old: Case, new: Case) -> Record:
    """The record's values that a correction changes. Its labels are of the old text, so they are emptied."""

    def names(role: str) -> list[str]:
        starts = {start for path in columns.of(role) for start in (path, _first_step(path))}
        return [name for name in record if name in starts] or list(record)

    edited = record | dict.fromkeys(name for name in record if plain(name) in LABEL_COLUMNS)
    swaps = [("answer", old.answer, new.answer), ("question", old.question or "", new.question or "")]
    if [chunk.label for chunk in old.chunks] == [chunk.label for chunk in new.chunks] or len(names("chunks")) > 1:
        swaps += [("chunks", one.text, other.text) for one, other in zip(old.chunks, new.chunks, strict=False)]
    else:
        chunks, (name,) = list(map(chunk_to_json, new.chunks)), names("chunks")
        edited[name] = as_json(chunks) if isinstance(record[name], str) else chunks
    for role in ("answer", "question", "chunks"):
        texts = {before: after for one, before, after in swaps if one == role and before and before != after}
        edited |= {name: _replaced(edited[name], texts) for name in names(role) if texts}
    return {name: value for name, value in edited.items() if value != record[name]}


def _replaced(value: Any, texts: dict[str, str]) -> Any:
    """The value with these texts replaced wherever they stand, also inside a text that holds JSON."""
    if isinstance(value, dict):
        return {name: _replaced(inner, texts) for name, inner in value.items()}
    if isinstance(value, list):
        return [_replaced(inner, texts) for inner in value]
    if not isinstance(value, str):
        return value
    if value not in texts and (data := parsed(value)) is not value:
        return value if (edited := _replaced(data, texts)) == data else as_json(edited)
    return re.sub("|".join(map(re.escape, sorted(texts, key=len, reverse=True))), lambda match: texts[match[0]], value)


def _cells(rows: Sequence[Sequence[Any]], answer: str, patch: Patch) -> Iterator[tuple[int, int, Any]]:
    """The row, the column and the new value of each cell of a table that changes."""
    names: list[str] = []
    for number, row in enumerate(rows):
        if not names:
            titles = [str(cell).strip() for cell in row]
            names = titles if _names_the_answer(titles, answer) else []
        elif changes := patch(dict(zip(names, row, strict=False))):
            yield from ((number, names.index(name), value) for name, value in changes.items())


def _lines(file: InputFile) -> list[str]:
    with open_bytes(file) as (stream, _):
        return list(read_lines(stream, file.label, lambda _: None))


def _whole(file: InputFile) -> io.BytesIO:
    with open_bytes(file) as (stream, _):
        return io.BytesIO(read_whole(stream, file.label))


def _delimited(file: InputFile, answer: str, patch: Patch) -> bytes:
    """The file as UTF-8, with the mark that Excel needs unless it was plain UTF-8. Other rows stay as written."""
    lines = _lines(file)
    delimiter = max(",;\t|", key=next((line for line in lines if answer in line), "").count)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != "\t")
    rows, ends = zip(*((row, reader.line_num) for row in reader), strict=True)
    written = ["".join(lines[start:end]) for start, end in zip((0, *ends), ends, strict=False)]
    is_plain = "".join(written).encode("utf-8", "replace") == _whole(file).getvalue()
    for number, column, value in list(_cells(rows, answer, patch)):
        rows[number][column], ending = value, "\r\n" if lines[0].endswith("\r\n") else "\n"
        csv.writer(out := io.StringIO(), delimiter=delimiter).writerow(rows[number])
        written[number] = out.getvalue().removesuffix("\r\n") + ending
    return "".join(written).encode("utf-8" if is_plain else "utf-8-sig")


def _json(file: InputFile, answer: str, patch: Patch) -> bytes:
    def patched(value: Any) -> Any:
        """The value with its records patched. They may lie in a list, and that in an object."""
        if isinstance(value, dict):
            is_record = _names_the_answer(value, answer)
            return value | (patch(value) if is_record else {name: patched(inner) for name, inner in value.items()})
        return list(map(patched, value)) if isinstance(value, list) else value

    def line(text: str) -> str:
        with suppress(ValueError):
            return text if (edited := patched(data := json.loads(text))) == data else as_json(edited) + "\n"
        return text

    lines = _lines(file)
    with suppress(ValueError):
        if len(lines) > 1:
            return json.dumps(patched(json.loads("".join(lines))), ensure_ascii=False, indent=2).encode()
    return "".join(map(line, lines)).encode()


def _parquet(file: InputFile, _answer: str, patch: Patch) -> bytes:
    import pyarrow
    import pyarrow.parquet

    table, out = pyarrow.parquet.read_table(_whole(file)), io.BytesIO()
    records = [record | patch(record) for record in table.to_pylist()]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records, table.schema), out)
    return out.getvalue()


def _workbook(file: InputFile, answer: str, patch: Patch) -> bytes:
    import openpyxl

    if file.suffix != ".xlsx":
        raise InputError("Only xlsx can be written.")
    book, out = openpyxl.load_workbook(_whole(file)), io.BytesIO()
    for sheet in book.worksheets:
        for number, column, value in list(_cells(list(sheet.values), answer, patch)):
            cell = sheet.cell(number + 1, column + 1)
            cell.value, cell.data_type = value, "s"  # never a formula
    book.save(out)
    return out.getvalue()
