"""What is kept on disk so that it need not be worked out again: models' graphs, and scores.

All of it can be deleted at any time. Where it cannot be read or written, the work is done without it.
"""

import hashlib
import json
import logging
import os
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import diskcache
import platformdirs

from grounding.errors import StoreError
from grounding.judging.models.whole_file import replacing

log = logging.getLogger("grounding")

MOST_SCORE_BYTES = 100_000_000
_GRAPHS, _GRAPHS_KEPT = ("graph-*.onnx", "*graph-*.part"), 3
_ABANDONED = 3600  # seconds after which a half-written graph is no longer anyone's
_WAIT_SECONDS = 10
_SCORES = "scores-2"  # a folder
_OLD_SCORES = "scores-1.sqlite3*"  # never read, but it holds quotations


def cache_folder() -> Path:
    chosen = os.environ.get("GROUNDING_CACHE") or platformdirs.user_cache_dir("grounding", appauthor=False)
    return Path(os.path.expandvars(chosen)).expanduser()  # as diskcache would read it


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def graph_path(key: str) -> Path:
    return cache_folder() / f"graph-{key}.onnx"


def save_graph(path: Path, graph: bytes) -> None:
    """Save a graph whole or not at all, and delete the oldest to make room."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as part:
            part.write_bytes(graph)
    except OSError as error:
        _warn_once(path.parent, str(error.strerror))
    finally:
        with suppress(OSError):
            graphs = sorted(path.parent.glob("graph-*.onnx"), key=lambda one: -one.stat().st_mtime)
            parts = [one for one in path.parent.glob(_GRAPHS[1]) if time.time() - one.stat().st_mtime > _ABANDONED]
            for old in (*graphs[_GRAPHS_KEPT:], *parts):
                old.unlink()


def saved_score(key: str) -> Any:
    """The value saved under the key, or None."""
    return _with_scores(lambda scores: scores.get(key))


def save_score(key: str, value: Any, about: str | None = None) -> None:
    """Keep a value that JSON can hold. One that may quote a text names it in `about`, so that it can be forgotten."""
    _with_scores(lambda scores: scores.set(key, value, tag=None if about is None else digest(about)))


def forget_scores(texts: Iterable[str]) -> None:
    """Erase the values about these texts from the disk, or else all scores. `StoreError` if neither can be done."""

    def erase(scores: diskcache.Cache) -> bool:
        for text in texts:
            scores.evict(digest(text))
        scores.check(fix=True)  # rewrites the file, in whose free space deleted rows would stay
        return True

    _open.cache_clear()  # opening deletes the old file of scores
    with suppress(OSError):
        if _files(_SCORES) and _with_scores(erase):
            return
    clear(graphs=False)


def sizes() -> tuple[int, int]:
    """The bytes taken by scores, and by graphs."""
    kinds = (_files(f"{_SCORES}/{diskcache.core.DBNAME}", _OLD_SCORES), _files(*_GRAPHS))
    scores, graphs = (sum(file.stat().st_size for file in files) for files in kinds)
    return scores, graphs


def clear(*, graphs: bool) -> None:
    try:
        for path in _files(_SCORES, _OLD_SCORES, *(_GRAPHS if graphs else ())):
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    except OSError as error:
        raise StoreError(f"{error.filename} cannot be deleted: {error.strerror}.") from None


def _files(*patterns: str) -> list[Path]:
    """Our files in the cache folder, which the user may keep other things in."""
    return [file for pattern in patterns for file in cache_folder().glob(pattern)]


class _JsonRows(diskcache.Disk):  # type: ignore[misc]
    """Stores values as JSON in the database. diskcache's `JSONDisk` would still unpickle a row marked as pickled."""

    def put(self, key: str) -> tuple[str, bool]:
        return key, True

    def get(self, key: str, raw: bool) -> str:
        return key

    def store(self, value: Any, read: bool, key: object = None) -> tuple[int, int, None, str]:
        return 0, diskcache.core.MODE_RAW, None, json.dumps(value)

    def fetch(self, mode: int, filename: str | None, value: str, read: bool) -> Any:
        with suppress(ValueError, TypeError):
            return json.loads(value)


def _with_scores(use: Callable[[diskcache.Cache], Any]) -> Any:
    """What `use` gives for the cache of scores, or None if that cannot be used."""
    file = cache_folder() / _SCORES / diskcache.core.DBNAME
    try:
        if not file.exists():  # any process may have cleared it
            _open.cache_clear()
        with _open(file) as scores:
            return use(scores)
    except (OSError, sqlite3.Error, diskcache.Timeout) as error:
        _open.cache_clear()
        if getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            with suppress(StoreError):
                clear(graphs=False)  # the next score starts a new file
                return None
        _warn_once(cache_folder(), getattr(error, "strerror", None) or str(error) or "it is locked")
        return None


@cache
def _open(file: Path) -> diskcache.Cache:
    for old in _files(_OLD_SCORES):
        old.unlink(missing_ok=True)
    file.parent.mkdir(0o700, parents=True, exist_ok=True)  # a judge's reasons quote the user's text
    if not file.exists():
        file.touch(0o600)
    return diskcache.Cache(
        file.parent,
        timeout=_WAIT_SECONDS,
        disk=_JsonRows,
        size_limit=MOST_SCORE_BYTES,
        tag_index=True,
        sqlite_journal_mode="delete",  # a write-ahead log would keep what was erased
        sqlite_synchronous=0,
    )


@cache
def _warn_once(folder: Path, cause: str) -> None:
    log.warning("Nothing can be cached in %s (%s), so work is repeated. Set GROUNDING_CACHE to move it.", folder, cause)
