"""The verdicts and corrections of this machine. Each is committed at once, so writers never overwrite each other."""

import json
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from dataclasses import astuple, replace
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from grounding.errors import StoreError
from grounding.files.cases import Case
from grounding.files.chunk_values import as_chunks
from grounding.files.verdicts import DATABASE, Draw, Ruling, Verdict, home, timestamp
from grounding.runs.verdicts.database import Database
from grounding.runs.verdicts.following import Known, joined
from grounding.runs.verdicts.history import History, bare_key, bare_keys, by_answer, question_of, text_key

_UNREADABLE = (ValueError, TypeError, KeyError, RecursionError)
_DAMAGED = Case("", error="Its stored text is damaged.")


class Saved(NamedTuple):
    """The store at one moment. What has not changed since the last reading is the same object as then."""

    histories: Mapping[str, History] = MappingProxyType({})
    corrected: frozenset[str] = frozenset()
    identity: str = ""  # of the verdicts given here before browsers had their own
    reviewers: Mapping[str, str] = MappingProxyType({})  # the name last typed in each browser
    stamps: Mapping[str, int] = MappingProxyType({})

    def verdicts(self, keys: Container[str] | None = None) -> list[Verdict]:
        """The verdicts that are kept under these keys, or under any."""
        chosen = (history for key, history in self.histories.items() if keys is None or key in keys)
        return list({verdict.id: verdict for history in chosen for verdict in history.verdicts}.values())


class Change(NamedTuple):
    """An answer's history before a merge and after it."""

    before: History
    after: History


class Store:
    def __init__(self, folder: Path | None = None) -> None:
        self.path = (folder or home()) / DATABASE
        self._database, self._reading = Database(self.path), threading.Lock()
        self.saved = Saved()  # as last read

    def read(self) -> Saved:
        with self._reading, self._database.reading() as db:
            old = self.saved
            stamps, histories = dict(db.execute("SELECT * FROM stamps")), old.histories
            if stamps != old.stamps:
                histories = {
                    key: histories[key] if old.stamps.get(key) == stamp else _history(db, key)
                    for key, stamp in stamps.items()
                }
            corrected = frozenset(key for (key,) in db.execute("SELECT answer FROM corrections"))
            reviewers = dict(db.execute("SELECT * FROM browsers"))
            self.saved = saved = Saved(histories, corrected, _identity(db), reviewers, stamps)
        return saved

    def give(self, case: Case, *verdicts: Verdict) -> None:
        """Save verdicts given on this machine, all or none. One that is given again changes nothing."""
        with self._database.writing() as db:
            earlier = _verdicts(db, text_key(case))
            at, known = timestamp(after=(verdict.at for verdict in earlier)), {verdict.id for verdict in earlier}
            new = [replace(v, store=v.store or _identity(db), at=at) for v in verdicts if v.id not in known]
            _merge(db, History(case, tuple(new)))

    def undo(self, case: Case, ids: Iterable[str]) -> None:
        """Undo these verdicts. An earlier one on the same claim counts again."""
        self.merge([History(case, undone=frozenset(ids))])

    def sign(self, name: str, browser: str) -> int:
        """Remember a browser's reviewer, give the name to the verdicts given there without one, and count those."""
        with self._database.writing() as db:
            db.execute("INSERT OR REPLACE INTO browsers VALUES (?, ?)", (browser, _storable(name)))
        return self.rename("", name, browser)

    def rename(self, old: str, new: str, browser: str, keys: Container[str] | None = None) -> int:
        """Give a name to the verdicts that a browser gave under another, on these answers or all, and count those."""
        with self._database.writing() as db:
            query = "SELECT answer, id, renamed FROM verdicts WHERE reviewer = ? AND store = ?"
            rows = [
                row for row in db.execute(query, (_storable(old), browser)) if new and (keys is None or row[0] in keys)
            ]
            when = timestamp(after=(renamed for *_, renamed in rows)) if old else ""
            for key, name, _ in rows:
                update = "UPDATE verdicts SET reviewer = ?, renamed = ? WHERE answer = ? AND id = ?"
                db.execute(update, (_storable(new), when, key, name))
                _touch(db, key)
        return len({name for _, name, _ in rows})

    def merge(self, histories: Iterable[History], *, on_trial: bool = False) -> list[Change]:
        """Merge histories, all or none, and return what changed. One `on_trial` leaves the store as it is."""
        with self._database.copy() if on_trial else self._database.writing() as db:
            # A verdict that is here under the answer that it was given on needs no copy where it carries.
            here = {name for (name,) in db.execute("SELECT id FROM verdicts WHERE NOT carried")}
            merged = by_answer(histories).values()
            kept = (
                h._replace(verdicts=tuple(v for v in h.verdicts if not (v.carried and v.id in here))) for h in merged
            )
            return [change for history in kept if (change := _merge(db, history))]

    def unmerge(self, changes: Iterable[Change]) -> None:
        """Take back a merge. Verdicts that were given since stay, and the same file can be merged again."""
        with self._database.writing() as db:
            for before, after in changes:
                key, bare = text_key(before.case), bare_key(before.case)
                undone = ((bare, _storable(name)) for name in after.undone - before.undone)
                db.executemany("DELETE FROM undone WHERE answer = ? AND id = ?", undone)
                _remove(db, key, (_storable(verdict.id) for verdict in set(after.verdicts) - set(before.verdicts)))
                _merge(db, History(before.case, tuple(set(before.verdicts) - set(after.verdicts))))

    def delete(self, keys: Collection[str] | None = None, store: str | None = None) -> list[Case]:
        """Delete one browser's verdicts or everybody's, on these answers or on all. Gives the texts that were touched.

        An answer's text goes with its last verdict, and its correction only with everybody's. Undone ids stay.
        """
        with self._database.writing() as db:
            touched, query = [], "SELECT key FROM answers UNION SELECT answer FROM corrections"
            for key in [key for (key,) in db.execute(query) if keys is None or key in keys]:
                given = db.execute("SELECT id, store FROM verdicts WHERE answer = ?", (key,)).fetchall()
                ids = [name for name, where in given if store in (None, where)]
                if ids or not given:
                    touched.append(_case(db, "answers WHERE key", key))
                    _remove(db, key, ids)
                if store is None:
                    touched.append(_case(db, "corrections WHERE answer", key))
                    db.execute("DELETE FROM corrections WHERE answer = ?", (key,))
        return [case for case in touched if case and not case.error]

    def histories(
        self, cases: Iterable[Case] | None = None, enclosed: Mapping[str, History] | None = None
    ) -> list[History]:
        """The histories of these answers with what carries to them, or else all whose stored text is sound.

        `enclosed` are further ones, which came in the answers' file.
        """
        stored = self.read().histories
        if cases is None:
            return [history for history in stored.values() if not history.case.error]
        with self._database.reading() as db:
            undone = {bare: _undone(db, bare) for (bare,) in db.execute("SELECT DISTINCT answer FROM undone")}
        known, found = Known(joined(stored, enclosed or {})), []
        for case in cases:
            ids = frozenset[str]().union(*(undone.get(bare, ()) for bare in bare_keys(case)))  # they outlast the text
            found.append(known.history(case).merged(History(case, undone=ids)))
        return [history for history in by_answer(found).values() if history.verdicts or history.undone]

    def require_sound(self) -> None:
        stored = self.read().histories
        if damaged := [key for key, history in stored.items() if history.case.error]:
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

    def corrections(self, keys: Collection[str]) -> dict[str, Case]:
        if not keys:
            return {}
        with self._database.reading() as db:
            found = {key: _case(db, "corrections WHERE answer", key) for key in keys}
            if damaged := [key for key, case in found.items() if case and case.error]:
                raise sqlite3.DatabaseError(f"the correction with the key {damaged[0][:12]} cannot be read")
        return {key: case for key, case in found.items() if case}

    def adopt_corrections(self, cases: Sequence[Case]) -> None:
        """Put under the keys of these answers the corrections that earlier releases kept under their bare keys."""
        corrected, targets = self.read().corrected, defaultdict(list)
        for case in cases if corrected else ():
            for bare in corrected.intersection(bare_keys(case)):
                targets[bare].append(case)
        for bare, correction in self.corrections(targets).items():
            asked = [case for case in targets[bare] if question_of(case) == question_of(correction)]
            with self._database.writing() as db:
                copy = "INSERT OR IGNORE INTO corrections SELECT ?, content FROM corrections WHERE answer = ?"
                db.executemany(copy, ((text_key(case), bare) for case in asked or targets[bare]))
                db.execute("DELETE FROM corrections WHERE answer = ?", (bare,))


def _sharing(db: sqlite3.Connection, key: str) -> list[str]:
    """The keys of the stored answers that differ from this one at most by their question."""
    query = "SELECT key FROM answers WHERE bare = (SELECT bare FROM answers WHERE key = ?)"
    return [other for (other,) in db.execute(query, (key,))]


def _remove(db: sqlite3.Connection, key: str, ids: Iterable[object]) -> None:
    """Delete these verdicts, and with the last of them the answer's text."""
    db.executemany("DELETE FROM verdicts WHERE answer = ? AND id = ?", ((key, name) for name in ids))
    _touch(db, key)
    if not db.execute("SELECT 1 FROM verdicts WHERE answer = ?", (key,)).fetchone():
        db.execute("DELETE FROM stamps WHERE answer = ?", (key,))
        db.execute("DELETE FROM answers WHERE key = ?", (key,))


def _touch(db: sqlite3.Connection, key: str) -> None:
    db.execute("INSERT OR REPLACE INTO stamps VALUES (?, random())", (key,))


def _case(db: sqlite3.Connection, where: str, key: str) -> Case | None:
    """The text that a table has under a key, if any. One that is damaged has an `error`."""
    for (content,) in db.execute(f"SELECT CAST(content AS BLOB) FROM {where} = ?", (key,)):
        try:
            saved = json.loads(content)
            return Case(saved["id"], saved["answer"], as_chunks(saved["chunks"]), saved.get("question"))
        except _UNREADABLE:
            return _DAMAGED
    return None


def _identity(db: sqlite3.Connection) -> str:
    return "".join(value for (value,) in db.execute("SELECT value FROM preferences WHERE name = 'store'"))


def _verdicts(db: sqlite3.Connection, key: str) -> tuple[Verdict, ...]:
    try:
        return tuple(map(_verdict, db.execute("SELECT * FROM verdicts WHERE answer = ? ORDER BY at, id", (key,))))
    except _UNREADABLE:
        raise sqlite3.DatabaseError(f"a verdict on the answer with the key {key[:12]} cannot be read") from None


def _verdict(row: Sequence[Any]) -> Verdict:
    _, start, end, ruling, *texts, words, settles, draw, early, carried, renamed = row
    words, settles, draw = tuple(map(tuple, json.loads(words))), tuple(json.loads(settles)), json.loads(draw)
    given = replace(
        Verdict(start, end, Ruling(ruling), *texts), words=words, settles=settles, draw=draw and Draw(*draw)
    )
    return replace(given, early=bool(early), carried=bool(carried), renamed=renamed)


def _history(db: sqlite3.Connection, key: str, case: Case | None = None) -> History:
    case = case or _case(db, "answers WHERE key", key) or _DAMAGED
    return History(case, _verdicts(db, key), _undone(db, bare_key(case)))


def _undone(db: sqlite3.Connection, bare: str) -> frozenset[str]:
    return frozenset(name for (name,) in db.execute("SELECT id FROM undone WHERE answer = ?", (bare,)))


def _merge(db: sqlite3.Connection, history: History) -> Change | None:
    key, bare = text_key(history.case), bare_key(history.case)
    old = _history(db, key, history.case)
    if (new := old.merged(history)) == old and not any(verdict.id in old.undone for verdict in history.verdicts):
        return None  # otherwise the text is stored, so that an export can say what was undone
    db.execute("INSERT OR IGNORE INTO answers VALUES (?, ?, ?)", (key, json.dumps(history.case.to_dict()), bare))
    _touch(db, key)
    for name in map(_storable, new.undone - old.undone):
        db.execute("INSERT OR IGNORE INTO undone VALUES (?, ?)", (bare, name))
        for other in _sharing(db, key):
            if db.execute("DELETE FROM verdicts WHERE answer = ? AND id = ?", (other, name)).rowcount:
                _touch(db, other)
    for *fields, early, carried, renamed in map(astuple, set(new.verdicts) - set(old.verdicts)):
        row = [key, *map(_storable, fields[:-3]), *map(json.dumps, fields[-3:]), early, carried, _storable(renamed)]
        db.execute(f"INSERT OR REPLACE INTO verdicts VALUES ({', '.join('?' * len(row))})", row)
    return Change(old, new)


def _storable(value: object) -> object:
    return value.encode("utf-8", "replace").decode() if isinstance(value, str) else value
