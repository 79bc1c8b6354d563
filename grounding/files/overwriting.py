"""The verdicts that an output would destroy: a database of them, or an export that has others than the output."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from grounding.errors import InputError
from grounding.files.cases import Reader
from grounding.files.nested import listed, records
from grounding.files.opening import InputFile, open_bytes, read_lines
from grounding.files.verdicts import APPLICATION_ID, DATABASE, home

_JOURNAL = re.compile(r"-(?:journal|wal|shm)$")
_EXPORTED = re.compile(r'"verdicts":\s*\[\s*\{\s*"start"|"verdicts_version"')


def is_database(path: Path) -> bool:
    """Whether a path is a database of verdicts or its journal, even if this machine's does not exist yet."""
    path = Path(_JOURNAL.sub("", str(path.resolve()))).resolve()
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                if file.read(72)[68:] == APPLICATION_ID.to_bytes(4):
                    return True
    return path == (home() / DATABASE).resolve()


def lost_verdicts(old: Path, new: Path) -> int:
    """How many verdicts of an exported file the new one has neither kept nor undone."""
    if not (held := [names for names, is_undone in _verdicts(InputFile(str(old))) if not is_undone]):
        return 0
    kept = {name for names, _ in _verdicts(InputFile(str(new))) for name in names}
    return sum(names[0] not in kept for names in held)


def _verdicts(file: InputFile) -> Iterator[tuple[list[str], bool]]:
    """Each verdict's identifiers, best first, and whether it was undone. One written by hand may have no id."""
    is_named = is_export = False
    with open_bytes(file) as (stream, _), suppress(InputError):  # what is no text is no export
        for line in read_lines(stream, file.label, lambda _: None):
            is_named = is_named or "verdicts" in line
            if is_export := bool(is_named and _EXPORTED.search(line)):
                break
    try:
        for row in Reader().rows(file) if is_named else ():
            if row.error and is_export:
                raise InputError(f"{row.place}: {row.error}")
            answer = row.values.get("answer")
            for one in (one for one in records(row.values, "verdicts") if "start" in one or "text" in one):
                said = [one.get("start"), one.get("end"), one.get("note") or ""]
                yield [_name(answer, name) for name in (one.get("id"), said) if name], False
            yield from (([_name(answer, name)], True) for name in listed(row.values.get("undone")))
    except InputError as error:
        if is_export:
            problem = f"{file.label} holds verdicts that cannot all be read, and is left as it was."
            raise InputError(f"{problem} {error}") from None


def _name(answer: object, verdict: object) -> str:
    return json.dumps([answer, verdict], default=str)
