import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from grounding import Chunk, check
from grounding.errors import StoreError
from grounding.evaluation.labels import labelled_lines, read_labels, read_verdicts
from grounding.files.cases import Case, Reader
from grounding.files.opening import InputFile
from grounding.review import store as store_module
from grounding.review.store import Store
from grounding.review.verdicts import Verdict, text_key, verdicts_on

CASE = Case("a", "Lakes freeze. Ponds thaw.", (Chunk("Lakes freeze.", title="Guide"),), "What happens?")
FIRST, SECOND = check(CASE.answer, CASE.chunks).claims


def backed(claim, verdicts):
    return [verdict.backed for verdict in verdicts_on(claim, verdicts)]


def test_verdicts_follow_the_text_and_not_the_id():
    Store().give(CASE, Verdict(0, 13, True, "'; DROP TABLE verdicts; --"))
    saved = Store().verdicts()
    assert backed(FIRST, saved[text_key(replace(CASE, id="moved"))]) == [True]
    assert text_key(replace(CASE, chunks=(Chunk("Lakes thaw."),))) not in saved


def test_verdicts_survive_another_cut_of_the_claims():
    whole = replace(FIRST, end=25, text=CASE.answer)
    assert backed(SECOND, [Verdict(0, 25, True)]) == [True]
    assert backed(whole, [Verdict(0, 13, True)]) == []
    assert backed(whole, [Verdict(0, 13, True), Verdict(14, 25, True)]) == [True]
    assert backed(whole, [Verdict(0, 13, True), Verdict(14, 25, False)]) == [False]


def test_undo_brings_back_the_earlier_verdict_and_delete_leaves_no_text():
    store, later = Store(), Verdict(0, 13, False, at="2")
    store.give(CASE, Verdict(0, 13, True, at="1"))
    store.give(CASE, later)
    assert backed(FIRST, store.verdicts()[text_key(CASE)]) == [False]
    store.remove(later)
    assert backed(FIRST, store.verdicts()[text_key(CASE)]) == [True]
    store.delete_all()
    assert store.verdicts() == {}
    assert b"Lakes" not in store.path.read_bytes()


def test_an_export_merges_with_a_colleagues_once(tmp_path):
    mine, theirs = Store(), Store(tmp_path / "theirs")
    mine.give(CASE, Verdict(0, 13, True, "first"))
    theirs.give(CASE, Verdict(0, 13, False, "second", "too vague"))
    (case,) = Reader().read(InputFile("v.jsonl", "".join(labelled_lines(theirs.judged())).encode()))
    assert case.chunks == CASE.chunks
    assert [mine.merge([(case, read_verdicts(case))]) for _ in range(2)] == [1, 0]
    (merged,) = Reader().read(InputFile("v.jsonl", "".join(labelled_lines(mine.judged())).encode()))
    assert [(v.reviewer, v.note) for v in read_verdicts(merged)] == [("first", ""), ("second", "too vague")]
    assert read_labels(merged).claims == ((0, 13, False),)


def test_writers_at_once_lose_nothing():
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: Store().give(CASE, Verdict(0, 13, True, f"reviewer {n}")), range(40)))
    assert len(Store().verdicts()[text_key(CASE)]) == 40


def test_a_killed_process_loses_nothing_that_it_reported_saved():
    code = (
        "from grounding.review.store import *\n"
        "for n in range(9999): Store().give(Case('a', 'Lakes freeze.'), Verdict(0, 13, True, "
        "str(n))); print(n, flush=True)"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, encoding="utf-8") as process:
        reported = {process.stdout.readline().strip() for _ in range(20)}
        process.kill()
    (saved,) = Store().verdicts().values()
    assert reported <= {verdict.reviewer for verdict in saved}


def test_the_revision_follows_each_write_and_leaves_the_locks_alone():
    store, verdict = Store(), Verdict(0, 13, True)
    seen = [store.revision()]
    for write in (
        lambda: store.give(CASE, verdict),
        lambda: store.remove(verdict),
        lambda: store.give(CASE, Verdict(0, 13, False)),
    ):
        write()
        seen.append(store.revision())
    assert (len(set(seen)), store.revision()) == (4, seen[-1])
    intruder = "import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=0).execute('BEGIN IMMEDIATE')"
    with closing(sqlite3.connect(store.path)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        store.revision()
        assert b"locked" in subprocess.run([sys.executable, "-c", intruder, store.path], capture_output=True).stderr


@pytest.mark.parametrize("content", ['{"id": "a", "ans', "[]", '{"id": "a"}', b"\xff"])
def test_a_damaged_answer_is_named_and_the_others_still_export(content):
    store, other = Store(), replace(CASE, answer="Ponds thaw.")
    store.merge([(CASE, [Verdict(0, 13, True)]), (other, [Verdict(0, 11, False)])])
    with closing(sqlite3.connect(store.path)) as db, db:
        db.execute("UPDATE answers SET content = ? WHERE key = ?", (content, text_key(CASE)))
    with pytest.raises(StoreError, match="1 of 2 answers is damaged"):
        list(store.judged())
    assert [case for case, _ in store.judged(skip_damaged=True)] == [other]


def newer(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda path: path.write_bytes(b"not a database" * 100), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:4096] + b"\xff" * 30_000), "damaged"),
        (lambda path: path.chmod(0o444), "read-only"),
        (newer, "newer version"),
    ],
)
def test_a_database_that_cannot_be_used_is_left_untouched(harm, message):
    Store().give(CASE, Verdict(0, 13, True))
    harm(path := Store().path)
    before = path.read_bytes()
    with pytest.raises(StoreError, match=message):
        Store().give(CASE, Verdict(14, 25, True))
    assert path.read_bytes() == before


def test_a_database_of_version_1_opens_whole_through_a_migration(monkeypatch):
    (store := Store()).path.parent.mkdir()
    with closing(sqlite3.connect(store.path)) as db:
        db.executescript((Path(__file__).parent / "stored" / "verdicts-1.sql").read_text("utf-8"))
    monkeypatch.setattr(store_module, "MIGRATIONS", (*store_module.MIGRATIONS, ("CREATE TABLE later (x)",)))
    ((case, (verdict,)),) = store.judged()
    assert (case, verdict.note, store.last_reviewer()) == (CASE, "not in the guide", "first")
    assert backed(SECOND, store.verdicts()[text_key(CASE)]) == [False]
    with closing(sqlite3.connect(store.path)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (len(store_module.MIGRATIONS),)
