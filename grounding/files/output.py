"""Writing a file whole or not at all."""

import os
import secrets
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from grounding.errors import InputError
from grounding.files.overwriting import is_database, lost_verdicts


@contextmanager
def open_output(path: Path | None, inputs: Iterable[str] = ()) -> Iterator[TextIO]:
    """Standard output, or a file that replaces `path` only once everything is written, and if no verdict is lost."""
    if path is None or str(path) == "-":
        yield sys.stdout
        sys.stdout.flush()
        return
    if path.exists() and any(_is_same_file(path, name) for name in inputs):
        raise InputError(f"{path} is an input file, and is never overwritten. Choose another output.")
    if is_database(path):
        raise InputError(f"{path} belongs to a database of verdicts, and is never overwritten. Choose another output.")
    target = path if path.exists() and not path.is_file() else path.resolve()
    direct = target.exists() and not target.is_file()  # a pipe or a device cannot be replaced
    partial = target if direct else target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.part")
    try:
        with partial.open("w", encoding="utf-8", errors="backslashreplace", newline="") as stream:
            yield stream
            if not direct:
                stream.flush()
                os.fsync(stream.fileno())
        if not direct:
            if target.exists():
                if lost := lost_verdicts(path, partial):
                    raise InputError(
                        f"{path} is left as it was, since the output lacks {lost:,} of its verdicts. Choose another "
                        "output or, to export to it, first take them in with `grounding verdicts merge`."
                    )
                shutil.copymode(target, partial)
            partial.replace(target)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None
    finally:
        if not direct and partial.exists():
            partial.unlink()


def _is_same_file(path: Path, name: str) -> bool:
    """Standard input can be a file too."""
    try:
        given = os.fstat(sys.stdin.fileno()) if name == "-" else Path(name).stat()
    except (OSError, ValueError, AttributeError):
        return False
    return stat.S_ISREG(given.st_mode) and os.path.samestat(given, path.stat())
