"""A file of answers with the corrections that a reviewer kept."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from grounding.files.cases import Case, Reader
from grounding.files.columns import LABEL_COLUMNS, plain
from grounding.files.corrected import corrected_file
from grounding.files.json_output import as_json
from grounding.files.opening import InputFile
from grounding.reading.text.wording import counted
from grounding.runs.verdicts.history import text_key


def with_corrections(
    file: InputFile, reader: Reader, cases: Sequence[Case], corrections: Mapping[str, Case]
) -> tuple[str, bytes, str]:
    """The name and the content of the corrected file, and a sentence on its form."""
    name = Path(file.name.removesuffix(".gz"))
    if own := corrected_file(file, reader, [(case, corrections.get(text_key(case), case)) for case in cases]):
        says = "In the format and columns of your file, with the labels of corrected answers emptied."
        return f"{name.stem}-corrected{name.suffix}", own.data or b"", says
    unread = sum(case.error is not None for case in cases)
    says = "As JSON Lines, since these corrections do not fit the columns of your file."
    says += f" For the {counted(unread, 'row')} that could not be read, it has only the error." * bool(unread)
    return (
        f"{name.stem}-corrected.jsonl",
        "".join(corrected_lines(cases, corrections)).encode("utf-8", "backslashreplace"),
        says,
    )


def corrected_lines(cases: Iterable[Case], corrections: Mapping[str, Case]) -> Iterator[str]:
    """The answers as native JSON Lines, corrected. Labels are about the old text, so they move to `corrected_from`."""
    for case in cases:
        record = case.to_dict() | {name: value for name, value in case.extra.items() if name not in case.to_dict()}
        if case.error:
            record = {"id": case.id, "error": case.error}
        elif correction := corrections.get(text_key(case)):
            new = correction.to_dict() | {"id": case.id}
            old = {name: value for name, value in record.items() if name not in case.extra and new.get(name) != value}
            old |= {name: value for name, value in case.extra.items() if plain(name) in LABEL_COLUMNS}
            kept = {name: value for name, value in record.items() if name not in old and name not in new}
            record = new | kept | {"corrected_from": old}
        yield as_json(record) + "\n"
