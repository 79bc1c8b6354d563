"""Writing a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, ending in `.part`. It has the mode of `path`, and its place unless the block raises."""
    part = path.with_name(f".{path.name[:100]}.{secrets.token_hex(4)}.part")
    try:
        part.touch(0o600 if path.exists() else 0o666, exist_ok=False)  # what replaces a private file is private too
        yield part
        with part.open("r+b") as written:
            os.fsync(written.fileno())
        if path.exists():
            shutil.copymode(path, part)
        part.replace(path)
    finally:
        if part.exists():
            part.unlink()
