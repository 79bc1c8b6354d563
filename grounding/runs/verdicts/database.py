"""The SQLite file of verdicts: its schema, and opening it without ever harming it."""

import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from grounding.errors import StoreError
from grounding.files.verdicts import APPLICATION_ID
from grounding.runs.verdicts.history import with_question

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
    (
        "INSERT INTO preferences VALUES ('store', lower(hex(randomblob(16))))",
        "ALTER TABLE verdicts RENAME TO verdicts_1",
        # The last three columns hold JSON.
        """CREATE TABLE verdicts (
            answer TEXT NOT NULL REFERENCES answers (key),
            first INTEGER NOT NULL, last INTEGER NOT NULL, ruling TEXT NOT NULL,
            reviewer TEXT NOT NULL, note TEXT NOT NULL, signature TEXT NOT NULL, at TEXT NOT NULL, id TEXT NOT NULL,
            store TEXT NOT NULL, words TEXT NOT NULL, settles TEXT NOT NULL, draw TEXT NOT NULL,
            PRIMARY KEY (answer, id)
        )""",
        """INSERT INTO verdicts SELECT
            answer, first, last, CASE WHEN backed THEN 'backed' ELSE 'not-backed' END, reviewer, note, signature, at,
            id, (SELECT value FROM preferences WHERE name = 'store'), '[]', '[]', 'null'
        FROM verdicts_1""",
        "DROP TABLE verdicts_1",
        "CREATE TABLE undone (answer TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (answer, id))",
        "CREATE TABLE corrections (answer TEXT PRIMARY KEY, content TEXT NOT NULL)",
        # An answer's stamp changes with its verdicts, so that a reader fetches only what is new.
        "CREATE TABLE stamps (answer TEXT PRIMARY KEY, stamp INTEGER NOT NULL) WITHOUT ROWID",
        "INSERT INTO stamps SELECT key, random() FROM answers",
    ),
    (
        # Keys take in the question. The old one stays as `bare`, and as the key in `undone`. A correction keeps it
        # too, since the answer that it corrects may not be stored.
        "ALTER TABLE answers ADD COLUMN bare TEXT NOT NULL DEFAULT ''",
        "UPDATE answers SET bare = key, key = with_question(key, CAST(content AS BLOB))",
        "CREATE INDEX answers_by_bare ON answers (bare)",
        "ALTER TABLE verdicts ADD COLUMN early INTEGER NOT NULL DEFAULT 0",
        "UPDATE verdicts SET early = 1, answer = coalesce((SELECT key FROM answers WHERE bare = answer), answer)",
        "UPDATE stamps SET answer = coalesce((SELECT key FROM answers WHERE bare = answer), answer)",
        "CREATE TABLE browsers (id TEXT PRIMARY KEY, reviewer TEXT NOT NULL)",
        "DELETE FROM preferences WHERE name = 'reviewer'",
    ),
    (
        "ALTER TABLE verdicts ADD COLUMN carried INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE verdicts ADD COLUMN renamed TEXT NOT NULL DEFAULT ''",
    ),
)


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._sound: tuple[int, int] | None = None

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """A consistent connection for reading. A file that is missing, or old and read-only, is migrated in memory."""
        with self._explained():
            exists = self.path.exists()
            with closing(self._connect() if exists else sqlite3.connect(":memory:")) as db:
                version = self._version(db) if exists else 0
                if 0 < version < len(MIGRATIONS) and not self._is_read_only():
                    with self.writing():
                        version = len(MIGRATIONS)
                if version == len(MIGRATIONS):
                    db.execute("BEGIN")
                    yield db
                    return
                with closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
                    db.backup(copy)
                    _migrate(copy, version)
                    yield copy

    @contextmanager
    def copy(self) -> Iterator[sqlite3.Connection]:
        """A copy in memory, on which a change can be tried."""
        with self._explained(), closing(sqlite3.connect(":memory:")) as copy:
            with self.reading() as db:
                db.backup(copy)
            yield copy

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with self._explained():
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if self.path.exists() and self._is_read_only():
                raise StoreError(
                    f"{self.path} is read-only, so nothing was saved. Make it writable, or set GROUNDING_HOME."
                )
            with closing(self._connect()) as db:
                db.execute("PRAGMA secure_delete = ON")
                db.execute("BEGIN IMMEDIATE")
                if (version := self._version(db)) < len(MIGRATIONS):
                    _migrate(db, version)
                yield db
                db.execute("COMMIT")  # closing without it rolls back
            self._sound = self._stamp()

    def _connect(self) -> sqlite3.Connection:
        """A connection. The file is opened in no other way, since to close it would drop this process's locks on it."""
        return sqlite3.connect(self.path, timeout=_WAIT_SECONDS, isolation_level=None)

    def _is_read_only(self) -> bool:
        return not (self.path.stat().st_mode & 0o222 and os.access(self.path, os.W_OK))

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
        if application != APPLICATION_ID and (tables or version):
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


def _with_question(bare: str, content: bytes) -> str:
    """The key of a stored answer. One whose text is damaged counts as having no question."""
    try:
        return with_question(bare, json.loads(content).get("question"))
    except (ValueError, TypeError, AttributeError, RecursionError):
        return with_question(bare, None)


def _migrate(db: sqlite3.Connection, version: int) -> None:
    db.create_function("with_question", 2, _with_question)
    for statement in (statement for migration in MIGRATIONS[version:] for statement in migration):
        db.execute(statement)
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
