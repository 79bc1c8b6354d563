"""A file of answers with the corrections that a reviewer kept."""

from collections.abc import Iterable, Iterator, Mapping

from grounding.files.cases import Case
from grounding.files.columns import LABEL_COLUMNS, plain
from grounding.files.json_output import as_json
from grounding.runs.verdicts.history import text_key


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
