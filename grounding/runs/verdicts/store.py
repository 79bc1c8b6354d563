"""The verdicts and corrections of this machine. Each is committed at once, so writers never overwrite each other."""

import json
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import astuple, replace
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from grounding.errors import StoreError
from grounding.files.cases import Case
from grounding.files.chunk_values import as_chunks
from grounding.files.verdicts import DATABASE, Draw, Ruling, Verdict, home, timestamp
from grounding.runs.verdicts.database import Database
from grounding.runs.verdicts.earlier import Stored, bare_keys
from grounding.runs.verdicts.history import History, bare_key, by_answer, question_of, text_key

Verdicts = Mapping[str, tuple[Verdict, ...]]  # by the key of their answer
_UNREADABLE = (ValueError, TypeError, KeyError, RecursionError)


class Saved(NamedTuple):
    """The store at one moment. What has not changed since the last reading is the same object as then."""

    verdicts: Verdicts = MappingProxyType({})
    corrected: frozenset[str] = frozenset()
    identity: str = ""  # of the verdicts given here before browsers had their own
    reviewers: Mapping[str, str] = MappingProxyType({})  # the name last typed in each browser
    stamps: Mapping[str, int] = MappingProxyType({})


class Store:
    def __init__(self, folder: Path | None = None) -> None:
        self.path = (folder or home()) / DATABASE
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
            reviewers = dict(db.execute("SELECT * FROM browsers"))
            self.saved = saved = Saved(verdicts, corrected, _identity(db), reviewers, stamps)
        return saved

    def give(self, case: Case, *verdicts: Verdict) -> None:
        """Save verdicts given on this machine, all or none. One that is given again changes nothing."""
        with self._database.writing() as db:
            earlier = _verdicts(db, text_key(case))
            at, known = timestamp(after=earlier), {verdict.id for verdict in earlier}
            new = [replace(v, store=v.store or _identity(db), at=at) for v in verdicts if v.id not in known]
            _merge(db, History(case, tuple(new)))

    def undo(self, case: Case, ids: Iterable[str]) -> None:
        """Undo these verdicts. An earlier one on the same claim counts again."""
        self.merge([History(case, undone=frozenset(ids))])

    def sign(self, name: str, browser: str) -> int:
        """Remember a browser's reviewer, give the name to the verdicts given there without one, and count those."""
        with self._database.writing() as db:
            db.execute("INSERT OR REPLACE INTO browsers VALUES (?, ?)", (browser, _storable(name)))
            return _sign(db, name, browser, _texts(db))

    def sign_earlier(self, name: str, keys: Iterable[str]) -> int:
        """Give a name to the unnamed verdicts on these answers that belong to no browser, and count those."""
        with self._database.writing() as db:
            return _sign(db, name, _identity(db), keys)

    def merge(self, histories: Iterable[History]) -> tuple[int, int]:
        """Merge histories, all or none. Returns how many verdicts were new, and how many of those here were undone."""
        with self._database.writing() as db:
            changes = [_merge(db, history) for history in histories]
        return sum(new for new, _ in changes), sum(undone for _, undone in changes)

    def adopt(self, cases: Sequence[Case]) -> None:
        """Put under the keys of these answers what earlier releases stored for them under others.

        Verdicts stay with another question too, since the file that has it may be opened again.
        """
        saved = self.read()
        if not (saved.stamps or saved.corrected):
            return
        with self._database.copy() as db:
            found = [one for one in _found(db, cases) if one.key != text_key(one.history.case)]
            corrections = _misplaced_corrections(db, cases)
            changed = [one for one in found if one.is_reread or _adds(db, one.history)]
        if not (changed or corrections):
            return
        with self._database.writing() as db:
            for one in changed:
                _merge(db, one.history)
            for one in (one for one in changed if one.is_reread):
                _remove(db, one.key, (verdict.id for verdict in one.history.verdicts))
            for key, case in corrections:
                copy = "INSERT OR IGNORE INTO corrections SELECT ?, content FROM corrections WHERE answer = ?"
                db.execute(copy, (text_key(case), key))
            db.executemany("DELETE FROM corrections WHERE answer = ?", ([key] for key, _ in corrections))

    def delete(self, keys: Collection[str] | None = None, store: str | None = None) -> list[Case]:
        """Delete one browser's verdicts or everybody's, on these answers or on all. Gives the texts that were touched.

        An answer's text goes with its last verdict, and its correction only with everybody's. Undone ids stay.
        """
        with self._database.writing() as db:
            answers = {key: _case(text) for key, text in _texts(db).items()}
            corrected = _corrections(db)
            touched = []
            for key in answers.keys() | corrected.keys() if keys is None else keys:
                given = db.execute("SELECT id, store FROM verdicts WHERE answer = ?", (key,)).fetchall()
                ids = [name for name, where in given if store in (None, where)]
                if key in answers and (ids or not given):
                    touched.append(answers[key])
                    for other in _sharing(db, key):  # or the verdicts would be adopted again
                        if other == key or not all(one and question_of(one) for one in map(answers.get, (key, other))):
                            _remove(db, other, ids)
                if key in corrected and store is None:
                    touched.append(corrected[key])
                    db.execute("DELETE FROM corrections WHERE answer = ?", (key,))
        return [case for case in touched if case]

    def histories(self, cases: Iterable[Case] | None = None) -> list[History]:
        """The histories of these answers, or of all whose stored text is sound."""
        with self._database.copy() as db:
            if cases is None:
                return [_history(db, key, case) for key, text in _texts(db).items() if (case := _case(text))]
            return list(by_answer(one.history for one in _found(db, cases)).values())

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


class _Found(NamedTuple):
    """What the answer stored under `key` holds for a case. `old` is that answer, as it was read then."""

    key: str
    old: Case
    history: History

    @property
    def is_reread(self) -> bool:
        """Whether its chunks were read differently then."""
        return bare_key(self.old) != bare_key(self.history.case)


def _found(db: sqlite3.Connection, cases: Iterable[Case]) -> Iterator[_Found]:
    read = {key: _case(text) for key, text in _texts(db).items()}
    sound = {key: case for key, case in read.items() if case}
    stored = Stored(sound, lambda key: _history(db, key, sound[key]))
    undone = {bare for (bare,) in db.execute("SELECT answer FROM undone")}
    for case in cases:
        yield from (_Found(key, sound[key], history) for key, history in stored.histories(case))
        if len(sound) < len(read):
            keys = {text_key(case), text_key(replace(case, question=None))}
            yield from (_Found(key, case, _history(db, key, case)) for key in keys if read.get(key, case) is None)
        for bare in undone.intersection(bare_keys(case)) if undone else ():  # they outlast the text
            yield _Found(bare, case, History(case, undone=_undone(db, bare)))


def _misplaced_corrections(db: sqlite3.Connection, cases: Sequence[Case]) -> list[tuple[str, Case]]:
    """The keys of corrections that earlier releases stored, each with a case that it is of."""
    kept, targets = _corrections(db), defaultdict(list)
    for case in cases if kept else ():
        for key in bare_keys(case):
            targets[key].append(case)
    return [
        (key, case)
        for key, corrected in kept.items()
        for case in [c for c in targets[key] if corrected and question_of(c) == question_of(corrected)] or targets[key]
    ]


def _corrections(db: sqlite3.Connection) -> dict[str, Case | None]:
    return {key: _case(text) for key, text in db.execute("SELECT answer, CAST(content AS BLOB) FROM corrections")}


def _adds(db: sqlite3.Connection, history: History) -> bool:
    old = _history(db, text_key(history.case), history.case)
    return old.merged(history) != old


def _sharing(db: sqlite3.Connection, key: str) -> list[str]:
    """The keys of the stored answers that differ from this one at most by their question."""
    query = "SELECT key FROM answers WHERE bare = (SELECT bare FROM answers WHERE key = ?)"
    return [other for (other,) in db.execute(query, (key,))]


def _remove(db: sqlite3.Connection, key: str, ids: Iterable[str]) -> None:
    """Delete these verdicts, and with the last of them the answer's text."""
    db.executemany("DELETE FROM verdicts WHERE answer = ? AND id = ?", ((key, name) for name in ids))
    _touch(db, key)
    if not db.execute("SELECT 1 FROM verdicts WHERE answer = ?", (key,)).fetchone():
        db.execute("DELETE FROM stamps WHERE answer = ?", (key,))
        db.execute("DELETE FROM answers WHERE key = ?", (key,))


def _touch(db: sqlite3.Connection, key: str) -> None:
    db.execute("INSERT OR REPLACE INTO stamps VALUES (?, random())", (key,))


def _sign(db: sqlite3.Connection, name: str, store: str, keys: Iterable[str]) -> int:
    count, update = 0, "UPDATE verdicts SET reviewer = ? WHERE reviewer = '' AND store = ? AND answer = ?"
    for key in keys if name else ():
        if signed := db.execute(update, (_storable(name), store, key)).rowcount:
            count += signed
            _touch(db, key)
    return count


def _texts(db: sqlite3.Connection) -> dict[str, bytes]:
    return dict(db.execute("SELECT key, CAST(content AS BLOB) FROM answers ORDER BY rowid"))


def _case(content: bytes) -> Case | None:
    try:
        saved = json.loads(content)
        return Case(saved["id"], saved["answer"], as_chunks(saved["chunks"]), saved.get("question"))
    except _UNREADABLE:
        return None


def _identity(db: sqlite3.Connection) -> str:
    return "".join(value for (value,) in db.execute("SELECT value FROM preferences WHERE name = 'store'"))


def _verdicts(db: sqlite3.Connection, key: str) -> tuple[Verdict, ...]:
    try:
        return tuple(map(_verdict, db.execute("SELECT * FROM verdicts WHERE answer = ? ORDER BY at, id", (key,))))
    except _UNREADABLE:
        raise sqlite3.DatabaseError(f"a verdict on the answer with the key {key[:12]} cannot be read") from None


def _verdict(row: Sequence[Any]) -> Verdict:
    _, start, end, ruling, reviewer, note, signature, at, name, store = row[:-4]
    words, settles, draw = map(json.loads, row[-4:-1])
    given = Verdict(start, end, Ruling(ruling), reviewer, note, signature, at, name, store, early=bool(row[-1]))
    return replace(given, words=tuple(map(tuple, words)), settles=tuple(settles), draw=draw and Draw(*draw))


def _history(db: sqlite3.Connection, key: str, case: Case) -> History:
    return History(case, _verdicts(db, key), _undone(db, bare_key(case)))


def _undone(db: sqlite3.Connection, bare: str) -> frozenset[str]:
    return frozenset(name for (name,) in db.execute("SELECT id FROM undone WHERE answer = ?", (bare,)))


def _merge(db: sqlite3.Connection, history: History) -> tuple[int, int]:
    key, bare = text_key(history.case), bare_key(history.case)
    old = _history(db, key, history.case)
    if (new := old.merged(history)) == old and not any(verdict.id in old.undone for verdict in history.verdicts):
        return 0, 0  # otherwise the text is stored, so that an export can say what was undone
    db.execute("INSERT OR IGNORE INTO answers VALUES (?, ?, ?)", (key, json.dumps(history.case.to_dict()), bare))
    _touch(db, key)
    for name in map(_storable, new.undone - old.undone):
        db.execute("INSERT OR IGNORE INTO undone VALUES (?, ?)", (bare, name))
        for other in _sharing(db, key):
            if db.execute("DELETE FROM verdicts WHERE answer = ? AND id = ?", (other, name)).rowcount:
                _touch(db, other)
    for *fields, early in map(astuple, set(new.verdicts) - set(old.verdicts)):
        row = [key, *map(_storable, fields[:-3]), *map(json.dumps, fields[-3:]), early]
        db.execute(f"INSERT OR REPLACE INTO verdicts VALUES ({', '.join('?' * len(row))})", row)
    before, after = ({verdict.id for verdict in one.verdicts} for one in (old, new))
    return len(after - before), len(before - after)


def _storable(value: object) -> object:
    return value.encode("utf-8", "replace").decode() if isinstance(value, str) else value
