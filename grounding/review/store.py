"""Verdicts in SQLite. Each is a row of its own, committed at once, so writers never overwrite each other."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import astuple
from pathlib import Path
from typing import Any

import platformdirs

from grounding.errors import StoreError
from grounding.files.cases import Case
from grounding.files.chunk_values import as_chunks
from grounding.review.verdicts import Verdict, text_key

_APPLICATION = 0x47524E44
_WAIT_SECONDS = 30

# Applied in order; a database's `user_version` is how many it has had. Never edit one that was released.
MIGRATIONS: Sequence[Sequence[str]] = (
    (
        "CREATE TABLE answers (key TEXT PRIMARY KEY, content TEXT NOT NULL)",
        """CREATE TABLE verdicts (
            answer TEXT NOT NULL REFERENCES answers (key),
            first INTEGER NOT NULL, last INTEGER NOT NULL, backed INTEGER NOT NULL,
            reviewer TEXT NOT NULL, note TEXT NOT NULL, signature TEXT NOT NULL, at TEXT NOT NULL, id TEXT PRIMARY KEY
        )""",
        "CREATE TABLE preferences (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
        "CREATE INDEX verdicts_by_answer ON verdicts (answer)",
    ),
)


def home() -> Path:
    return Path(
        os.environ.get("GROUNDING_HOME") or platformdirs.user_data_dir("grounding", appauthor=False)
    ).expanduser()


class Store:
    def __init__(self, folder: Path | None = None) -> None:
        self.path = (folder or home()) / "verdicts.sqlite3"
        self._sound: tuple[int, int] | None = None

    def give(self, case: Case, verdict: Verdict) -> None:
        """Save a verdict given on this machine, whose reviewer is then the one to greet next time."""
        with self._writing() as db:
            _insert(db, case, [verdict])
            db.execute("INSERT OR REPLACE INTO preferences VALUES ('reviewer', ?)", (_storable(verdict.reviewer),))

    def last_reviewer(self) -> str:
        return next(
            (str(name) for (name,) in self._select("SELECT value FROM preferences WHERE name = 'reviewer'")), ""
        )

    def merge(self, judged: Iterable[tuple[Case, Sequence[Verdict]]]) -> int:
        """Save verdicts, all or none, and count those that were new."""
        with self._writing() as db:
            return sum(_insert(db, case, verdicts) for case, verdicts in judged)

    def remove(self, verdict: Verdict) -> None:
        """Undo one verdict. An earlier one on the same claim counts again."""
        with self._writing() as db:
            db.execute("DELETE FROM verdicts WHERE id = ?", (verdict.id,))
            db.execute("DELETE FROM answers WHERE key NOT IN (SELECT answer FROM verdicts)")

    def delete_all(self) -> None:
        with self._writing() as db:
            db.execute("DELETE FROM verdicts")
            db.execute("DELETE FROM answers")
            db.execute("DELETE FROM preferences")

    def verdicts(self) -> dict[str, list[Verdict]]:
        """Every verdict, by the key of its answer."""
        found: dict[str, list[Verdict]] = {}
        for key, start, end, backed, *rest in self._select("SELECT * FROM verdicts ORDER BY at, id"):
            found.setdefault(key, []).append(Verdict(start, end, bool(backed), *rest))
        return found

    def judged(self, *, skip_damaged: bool = False) -> Iterator[tuple[Case, list[Verdict]]]:
        """Each answer with its verdicts. Those whose stored text is damaged are named after the last sound one."""
        verdicts, damaged = self.verdicts(), []
        for key, content in self._select("SELECT key, CAST(content AS BLOB) FROM answers ORDER BY rowid"):
            if key not in verdicts:
                continue
            try:
                saved = json.loads(content)
                case = Case(saved["id"], saved["answer"], as_chunks(saved["chunks"]), saved.get("question"))
            except (ValueError, TypeError, KeyError, RecursionError):
                damaged.append(key[:12])
            else:
                yield case, verdicts[key]
        if damaged and not skip_damaged:
            raise StoreError(
                f"{self.path}: the stored text of {len(damaged):,} of {len(verdicts):,} answers is damaged (the first "
                f"has the key {damaged[0]}). Their verdicts are kept and still apply, but cannot be exported."
            )

    def revision(self) -> object:
        """Changes with every write, by any process.

        It asks SQLite, since to open and close the file in any other way would drop this process's locks on it.
        """
        newest = self._select("SELECT count(*), (SELECT id FROM verdicts ORDER BY rowid DESC LIMIT 1) FROM verdicts")
        with self._explained():
            return (*newest, self._stamp()) if newest else None

    def _select(self, query: str) -> list[tuple[Any, ...]]:
        with self._explained():
            if not self.path.exists():
                return []
            with closing(self._connect()) as db:
                version = self._version(db)
                if 0 < version < len(MIGRATIONS):
                    with self._writing():
                        pass
                return db.execute(query).fetchall() if version else []

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._explained():
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if self.path.exists() and not self.path.stat().st_mode & 0o222:
                raise StoreError(
                    f"{self.path} is read-only, so nothing was saved. Make it writable, or set GROUNDING_HOME."
                )
            with closing(self._connect()) as db:
                db.execute("PRAGMA secure_delete = ON")
                db.execute("BEGIN IMMEDIATE")
                if (version := self._version(db)) < len(MIGRATIONS):
                    for statement in (statement for migration in MIGRATIONS[version:] for statement in migration):
                        db.execute(statement)
                    db.execute(f"PRAGMA application_id = {_APPLICATION}")
                    db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
                yield db
                db.execute("COMMIT")  # closing without it rolls back
            self._sound = self._stamp()

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(self.path, timeout=_WAIT_SECONDS, isolation_level=None)

    def _stamp(self) -> tuple[int, int]:
        status = self.path.stat()
        return status.st_mtime_ns, status.st_size

    def _version(self, db: sqlite3.Connection) -> int:
        """The schema version of a database that is sound, ours, and no newer than this program."""
        query = "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version, pragma_application_id"
        version, application, tables = db.execute(query).fetchone()
        if version > len(MIGRATIONS):
            raise StoreError(
                f"{self.path} was written by a newer version of grounding, and is left untouched. Upgrade to open it."
            )
        if application != _APPLICATION and (tables or version):
            raise sqlite3.DatabaseError("it is not a database of verdicts")
        if self._sound != self._stamp():
            if (verdict := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(" ".join(verdict.split()))
            self._sound = self._stamp()
        return int(version)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.OperationalError, OSError) as error:
            raise StoreError(
                f"{self.path} cannot be used ({error}), and is left untouched. Free it, or set GROUNDING_HOME."
            ) from None
        except sqlite3.DatabaseError as error:
            raise StoreError(
                f"{self.path} is damaged ({error}), and is left untouched. Restore it, or move it away to start anew."
            ) from None


def _insert(db: sqlite3.Connection, case: Case, verdicts: Sequence[Verdict]) -> int:
    key = text_key(case)
    db.execute("INSERT OR IGNORE INTO answers VALUES (?, ?)", (key, json.dumps(case.to_dict())))
    rows = [[key, *map(_storable, astuple(verdict))] for verdict in verdicts]
    return db.executemany("INSERT OR IGNORE INTO verdicts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows).rowcount


def _storable(value: object) -> object:
    return value.encode("utf-8", "replace").decode() if isinstance(value, str) else value
