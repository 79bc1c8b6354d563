"""The verdicts and corrections of this machine. Each is committed at once, so writers never overwrite each other."""

import json
import os
import sqlite3
import threading
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import astuple, replace
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

import platformdirs

from grounding.errors import StoreError
from grounding.files.cases import Case
from grounding.files.chunk_values import as_chunks
from grounding.review.database import Database
from grounding.review.ledger import Ledger, former_key, keys_of, text_key
from grounding.verdicts import Draw, Ruling, Verdict, timestamp

Verdicts = Mapping[str, tuple[Verdict, ...]]  # by the key of their answer
_UNREADABLE = (ValueError, TypeError, KeyError, RecursionError)


def home() -> Path:
    return Path(
        os.environ.get("GROUNDING_HOME") or platformdirs.user_data_dir("grounding", appauthor=False)
    ).expanduser()


class Saved(NamedTuple):
    """The store at one moment. What has not changed since the last reading is the same object as then."""

    verdicts: Verdicts = MappingProxyType({})
    corrected: frozenset[str] = frozenset()
    identity: str = ""
    reviewer: str = ""  # the name last typed here
    stamps: Mapping[str, int] = MappingProxyType({})


class Store:
    def __init__(self, folder: Path | None = None) -> None:
        self.path = (folder or home()) / "verdicts.sqlite3"
        self._database, self._reading = Database(self.path), threading.Lock()
        self.saved = Saved()  # as last read

    def read(self) -> Saved:
        with self._reading, self._database.reading() as db:
            old = self.saved
            stamps, verdicts = dict(db.execute("SELECT * FROM stamps")), old.verdicts
            if stamps != old.stamps:
                verdicts = {
                    key: given
                    for key, stamp in stamps.items()
                    if (given := verdicts.get(key) if old.stamps.get(key) == stamp else _verdicts(db, key))
                }
            corrected = frozenset(key for (key,) in db.execute("SELECT answer FROM corrections"))
            self.saved = saved = Saved(
                verdicts, corrected, _preference(db, "store"), _preference(db, "reviewer"), stamps
            )
        return saved

    def give(self, case: Case, *verdicts: Verdict) -> None:
        """Save verdicts given on this machine, all or none. One that is given again changes nothing."""
        with self._database.writing() as db:
            earlier = _verdicts(db, text_key(case))
            at, identity = timestamp(after=earlier), _preference(db, "store")
            new = [replace(v, store=identity, at=at) for v in verdicts if all(v.id != old.id for old in earlier)]
            _merge(db, Ledger(case, tuple(new)))

    def undo(self, case: Case, ids: Iterable[str]) -> None:
        """An earlier verdict on the same claim counts again."""
        self.merge([Ledger(case, undone=frozenset(ids))])

    def sign(self, name: str) -> int:
        """Remember a reviewer's name, give it to the verdicts that were given here without one, and count those."""
        with self._database.writing() as db:
            db.execute("INSERT OR REPLACE INTO preferences VALUES ('reviewer', ?)", (_storable(name),))
            unnamed, values = "reviewer = '' AND store = ? AND ? != ''", (_preference(db, "store"), _storable(name))
            answers = f"SELECT answer FROM verdicts WHERE {unnamed}"
            db.execute(f"UPDATE stamps SET stamp = random() WHERE answer IN ({answers})", values)
            return db.execute(f"UPDATE verdicts SET reviewer = ? WHERE {unnamed}", (values[1], *values)).rowcount

    def merge(self, ledgers: Iterable[Ledger]) -> tuple[int, int]:
        """All or none. Gives how many verdicts were new, and how many of those here were undone."""
        with self._database.writing() as db:
            changes = [_merge(db, ledger) for ledger in ledgers]
        return sum(new for new, _ in changes), sum(undone for _, undone in changes)

    def adopt(self, cases: Iterable[Case]) -> None:
        """Move to these answers any verdicts that lie under their former keys."""
        saved = self.read()
        if moved := [(key, case) for case in cases if (key := former_key(case)) and key in saved.verdicts]:
            with self._database.writing() as db:
                for key, case in moved:
                    _merge(db, _ledger(db, key, case))
                    _delete(db, [key])

    def delete(self, keys: Collection[str] | None = None) -> None:
        """The verdicts, corrections and texts of these answers, or of all. Only the ids of undone verdicts stay."""
        with self._database.writing() as db:
            stored = "SELECT key FROM answers UNION SELECT answer FROM corrections"
            _delete(db, [key for (key,) in db.execute(stored)] if keys is None else keys)
            if keys is None:
                db.execute("DELETE FROM preferences WHERE name = 'reviewer'")

    def ledgers(self, cases: Iterable[Case] | None = None) -> list[Ledger]:
        """Of these answers, or of all whose stored text is sound."""
        with self._database.reading() as db:
            stored = _texts(db)
        given = {key: _case(text) for key, text in stored.items() if cases is None}
        for case in cases or ():
            for key in stored.keys() & keys_of(case):
                given.setdefault(key, case)
        with self._database.reading() as db:
            return [_ledger(db, key, case) for key, case in given.items() if case]

    def require_sound(self) -> None:
        with self._database.reading() as db:
            stored = _texts(db)
        if damaged := [key for key, text in stored.items() if _case(text) is None]:
            raise StoreError(
                f"{self.path}: the stored text of {len(damaged):,} of {len(stored):,} answers is damaged (the first "
                f"has the key {damaged[0][:12]}). Their verdicts are kept, and are exported only with their own file."
            )

    def correct(self, case: Case, corrected: Case | None) -> None:
        """Keep a correction of an answer, or with None discard it."""
        with self._database.writing() as db:
            db.execute("DELETE FROM corrections WHERE answer = ?", (text_key(case),))
            if corrected:
                db.execute("INSERT INTO corrections VALUES (?, ?)", (text_key(case), json.dumps(corrected.to_dict())))

    def corrections(self, keys: Iterable[str]) -> dict[str, Case]:
        found = {}
        with self._database.reading() as db:
            for key in keys:
                for (text,) in db.execute("SELECT CAST(content AS BLOB) FROM corrections WHERE answer = ?", (key,)):
                    if (case := _case(text)) is None:
                        raise sqlite3.DatabaseError(f"the correction with the key {key[:12]} cannot be read")
                    found[key] = case
        return found


def _delete(db: sqlite3.Connection, keys: Collection[str]) -> None:
    for table, column in {"verdicts": "answer", "corrections": "answer", "stamps": "answer", "answers": "key"}.items():
        db.executemany(f"DELETE FROM {table} WHERE {column} = ?", ([key] for key in keys))


def _texts(db: sqlite3.Connection) -> dict[str, bytes]:
    return dict(db.execute("SELECT key, CAST(content AS BLOB) FROM answers ORDER BY rowid"))


def _case(content: bytes) -> Case | None:
    try:
        saved = json.loads(content)
        return Case(saved["id"], saved["answer"], as_chunks(saved["chunks"]), saved.get("question"))
    except _UNREADABLE:
        return None


def _preference(db: sqlite3.Connection, name: str) -> str:
    return "".join(value for (value,) in db.execute("SELECT value FROM preferences WHERE name = ?", (name,)))


def _verdicts(db: sqlite3.Connection, key: str) -> tuple[Verdict, ...]:
    try:
        return tuple(map(_verdict, db.execute("SELECT * FROM verdicts WHERE answer = ? ORDER BY at, id", (key,))))
    except _UNREADABLE:
        raise sqlite3.DatabaseError(f"a verdict on the answer with the key {key[:12]} cannot be read") from None


def _verdict(row: Sequence[Any]) -> Verdict:
    _, start, end, ruling, reviewer, note, signature, at, name, store = row[:-3]
    words, settles, draw = map(json.loads, row[-3:])
    given = Verdict(start, end, Ruling(ruling), reviewer, note, signature, at, name, store)
    return replace(given, words=tuple(map(tuple, words)), settles=tuple(settles), draw=draw and Draw(*draw))


def _ledger(db: sqlite3.Connection, key: str, case: Case) -> Ledger:
    undone = frozenset(name for (name,) in db.execute("SELECT id FROM undone WHERE answer = ?", (key,)))
    return Ledger(case, _verdicts(db, key), undone)


def _merge(db: sqlite3.Connection, ledger: Ledger) -> tuple[int, int]:
    key = text_key(ledger.case)
    old = _ledger(db, key, ledger.case)
    if (new := old.merged(ledger)) == old:
        return 0, 0
    db.execute("INSERT OR IGNORE INTO answers VALUES (?, ?)", (key, json.dumps(ledger.case.to_dict())))
    db.execute("INSERT OR REPLACE INTO stamps VALUES (?, random())", (key,))
    for name in map(_storable, new.undone - old.undone):
        db.execute("INSERT OR IGNORE INTO undone VALUES (?, ?)", (key, name))
        db.execute("DELETE FROM verdicts WHERE answer = ? AND id = ?", (key, name))
    for fields in map(astuple, set(new.verdicts) - set(old.verdicts)):
        row = [key, *map(_storable, fields[:-3]), *map(json.dumps, fields[-3:])]
        db.execute(f"INSERT OR REPLACE INTO verdicts VALUES ({', '.join('?' * len(row))})", row)
    before, after = ({verdict.id for verdict in one.verdicts} for one in (old, new))
    return len(after - before), len(before - after)


def _storable(value: object) -> object:
    return value.encode("utf-8", "replace").decode() if isinstance(value, str) else value
