"""What is kept on disk so that it need not be worked out again: models' graphs, and scores.

All of it can be deleted at any time. Where it cannot be read or written, the work is done without it.
"""

import hashlib
import json
import logging
import os
import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import platformdirs

from grounding.errors import StoreError

log = logging.getLogger("grounding")

MOST_SCORE_BYTES = 100_000_000
_GRAPHS_KEPT = 3
_ABANDONED = 3600  # seconds after which a half-written graph is no longer anyone's
_WAIT_SECONDS = 10


def cache_folder() -> Path:
    chosen = os.environ.get("GROUNDING_CACHE") or platformdirs.user_cache_dir("grounding", appauthor=False)
    return Path(chosen).expanduser()


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def graph_path(key: str) -> Path:
    return cache_folder() / f"graph-{key}.onnx"


def save_graph(path: Path, graph: bytes) -> None:
    """Whole or not at all. The graphs that were built longest ago make room."""
    partial = path.with_suffix(f".{secrets.token_hex(4)}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as stream:
            stream.write(graph)
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(path)
    except OSError as error:
        _warn_once(path.parent, str(error.strerror))
    finally:
        with suppress(OSError):
            partial.unlink(missing_ok=True)
            graphs = sorted(path.parent.glob("graph-*.onnx"), key=lambda one: -one.stat().st_mtime)
            parts = [one for one in path.parent.glob("graph-*.part") if time.time() - one.stat().st_mtime > _ABANDONED]
            for old in (*graphs[_GRAPHS_KEPT:], *parts):
                old.unlink()


def saved_score(key: str) -> Any:
    """None if there is none."""
    with _scores() as db:
        for (value,) in db.execute("SELECT value FROM scores WHERE key = ?", (key,)):
            with suppress(ValueError, TypeError):
                return json.loads(value)
    return None


def save_score(key: str, value: Any) -> None:
    """When the file is full, the older half of it goes."""
    with _scores() as db:
        db.execute("INSERT OR REPLACE INTO scores VALUES (?, ?)", (key, json.dumps(value)))
        (used,) = db.execute(
            "SELECT (page_count - freelist_count) * page_size "
            "FROM pragma_page_count(), pragma_freelist_count(), pragma_page_size()"
        ).fetchone()
        if used > MOST_SCORE_BYTES:
            db.execute("DELETE FROM scores WHERE rowid <= (SELECT (min(rowid) + max(rowid)) / 2 FROM scores)")


def sizes() -> tuple[int, int]:
    """The bytes taken by scores, and by graphs."""
    scores, graphs = (sum(file.stat().st_size for file in _files(kind)) for kind in ("scores", "graph"))
    return scores, graphs


def clear(*, graphs: bool) -> None:
    try:
        for file in (*_files("scores"), *(_files("graph") if graphs else ())):
            file.unlink(missing_ok=True)
    except OSError as error:
        raise StoreError(f"{error.filename} cannot be deleted: {error.strerror}.") from None


def _files(kind: str) -> list[Path]:
    """Only ours, since the folder may be one that the user keeps other things in."""
    patterns = (
        ("scores-1.sqlite3", "scores-1.sqlite3-journal") if kind == "scores" else ("graph-*.onnx", "graph-*.part")
    )
    return [file for pattern in patterns for file in cache_folder().glob(pattern)]


@contextmanager
def _scores() -> Iterator[sqlite3.Connection]:
    path = cache_folder() / "scores-1.sqlite3"
    try:
        db = _open(path)
    except (OSError, sqlite3.Error) as error:
        _give_up(path, error)
        db = _open(":memory:")
    try:
        with closing(db), db:
            yield db
    except sqlite3.Error as error:
        _give_up(path, error)


def _open(path: Path | str) -> sqlite3.Connection:
    if isinstance(path, Path) and not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)  # a judge's reasons quote the user's text
    db = sqlite3.connect(path, timeout=_WAIT_SECONDS)
    try:
        db.execute("PRAGMA synchronous = OFF")
        db.execute("CREATE TABLE IF NOT EXISTS scores (key TEXT PRIMARY KEY, value TEXT NOT NULL)")
    except sqlite3.Error:
        db.close()
        raise
    return db


def _give_up(path: Path, error: Exception) -> None:
    if getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        with suppress(OSError):
            path.unlink()  # the next score starts a new file
            return
    _warn_once(path.parent, getattr(error, "strerror", None) or str(error))


@cache
def _warn_once(folder: Path, cause: str) -> None:
    log.warning("Nothing can be cached in %s (%s), so work is repeated. Set GROUNDING_CACHE to move it.", folder, cause)
