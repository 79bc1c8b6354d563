"""A command's output, which never takes the place of an input or of verdicts."""

import os
import stat
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TextIO

from grounding.errors import InputError
from grounding.files.overwriting import is_database, lost_verdicts
from grounding.judging.models.whole_file import replacing

_NEVER_WRITTEN = (".xlsx", ".xls", ".ods", ".docx", ".pdf", ".parquet", ".gz", ".zip")


@contextmanager
def open_output(path: Path | None, inputs: Iterable[str] = ()) -> Iterator[TextIO]:
    """Standard output, or a file that replaces `path` only once everything is written, and if no verdict is lost."""
    if path is None or str(path) == "-":
        yield sys.stdout
        sys.stdout.flush()
        return
    if path.exists() and any(_is_same_file(path, name) for name in inputs):
        raise InputError(f"{path} is an input file, and is never overwritten. Choose another output.")
    if path.suffix.lower() in _NEVER_WRITTEN:
        raise InputError(f"{path}: no {path.suffix} file is written. End it as its format, such as in .jsonl.")
    if is_database(path):
        raise InputError(f"{path} belongs to a database of verdicts, and is never overwritten. Choose another output.")
    is_device = path.exists() and not path.is_file()  # or a pipe, which cannot be replaced
    try:
        with nullcontext(path) if is_device else replacing(path.resolve()) as part:
            with part.open("w", encoding="utf-8", errors="backslashreplace", newline="") as stream:
                yield stream
            if path.is_file() and (lost := lost_verdicts(path, part)):
                raise InputError(
                    f"{path} is left as it was, since the output lacks {lost:,} of its verdicts. Choose another "
                    "output or, to export to it, first take them in with `grounding verdicts merge`."
                )
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None


def require_ending(path: Path | None, endings: Collection[str]) -> None:
    """Raise InputError unless an output's name has no ending, or one of those by which its format is chosen."""
    if path and path.suffix[1:2].isalpha() and path.suffix.lower() not in (*endings, ".ndjson", ".log"):
        raise InputError(f"{path}: no {path.suffix} file is written. Use one of {', '.join(endings)}.")


def _is_same_file(path: Path, name: str) -> bool:
    """Whether `path` is the input `name`, which may be a file on standard input."""
    try:
        given = os.fstat(sys.stdin.fileno()) if name == "-" else Path(name).stat()
    except (OSError, ValueError, AttributeError):
        return False
    return stat.S_ISREG(given.st_mode) and os.path.samestat(given, path.stat())
