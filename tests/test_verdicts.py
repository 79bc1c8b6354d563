import json
import sqlite3
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grounding import Chunk, check
from grounding.errors import InputError, StoreError
from grounding.evaluation.exchange import labelled_lines, merge_files
from grounding.evaluation.labels import read_labels
from grounding.files.cases import Case, Reader
from grounding.files.opening import InputFile
from grounding.review.database import MIGRATIONS
from grounding.review.ledger import text_key
from grounding.review.store import Store
from grounding.verdicts import Draw, Ruling, Verdict, standing_of

CASE = Case("a", "Lakes freeze. Ponds thaw.", (Chunk("Lakes freeze.", title="Guide"),), "What happens?")
OTHER = replace(CASE, id="b", answer="Ponds thaw. Lakes freeze.")
FIRST, SECOND = check(CASE.answer, CASE.chunks).claims
YES, NO, UNSURE, _ = Ruling
STORED = Path(__file__).parent / "stored"


def backed(claim, verdicts):
    return [verdict.backed for verdict in standing_of(claim.text, claim.start, verdicts).verdicts]


def on(store, case=CASE):
    return store.read().verdicts.get(text_key(case), ())


def exported(store, cases=None):
    return InputFile("v.jsonl", "".join(labelled_lines(store.ledgers(cases))).encode())


def test_verdicts_follow_the_text_and_not_the_id():
    Store().give(CASE, Verdict(0, 13, YES, "'; DROP TABLE verdicts; --"))
    saved = Store().read().verdicts
    assert backed(FIRST, saved[text_key(replace(CASE, id="moved"))]) == [True]
    assert text_key(replace(CASE, chunks=(Chunk("Lakes thaw."),))) not in saved


def test_verdicts_survive_another_cut_of_the_claims():
    whole = replace(FIRST, end=25, text=CASE.answer)
    assert backed(SECOND, [Verdict(0, 25, YES)]) == [True]
    assert backed(whole, [Verdict(0, 13, YES)]) == []
    assert backed(whole, [Verdict(0, 13, YES), Verdict(14, 25, YES)]) == [True]
    assert backed(whole, [Verdict(0, 13, YES), Verdict(14, 25, NO)]) == [False]


def test_undo_brings_back_the_earlier_verdict_and_delete_leaves_no_text():
    store, later = Store(), Verdict(0, 13, NO)
    store.give(CASE, Verdict(0, 13, YES))
    store.give(CASE, later)
    store.give(OTHER, Verdict(0, 11, NO))
    store.correct(CASE, replace(CASE, answer="Lakes melt."))
    assert backed(FIRST, on(store)) == [False]
    store.undo(CASE, [later.id])
    assert backed(FIRST, on(store)) == [True]
    store.delete([text_key(CASE)])
    assert (on(store), len(on(store, OTHER)), store.read().corrected) == ((), 1, set())
    store.delete()
    assert store.read().verdicts == {}
    assert b"Lakes" not in store.path.read_bytes()


def test_an_export_merges_with_a_colleagues_once(tmp_path):
    mine, theirs = Store(), Store(tmp_path / "theirs")
    mine.give(CASE, Verdict(0, 13, YES))
    theirs.give(CASE, Verdict(0, 13, NO, note="too vague", words=((6, 12),), draw=Draw("f", "s", 0, 0, 1, 2)))
    assert [merge_files(mine, [exported(theirs)])[:8] for _ in range(2)] == ["Merged 1", "Merged 0"]
    assert on(mine)[1:] == on(theirs)
    standing = standing_of(FIRST.text, 0, on(mine))
    assert (standing.is_disputed, standing.agreed) == (True, False)  # though neither gave a name
    (merged,) = Reader().read(exported(mine))
    assert (merged.chunks, read_labels(merged).claims) == (CASE.chunks, ((0, 13, False),))


def test_a_name_claims_only_the_unnamed_verdicts_of_its_own_store(tmp_path):
    mine, theirs = Store(), Store(tmp_path / "theirs")
    mine.give(CASE, Verdict(0, 13, YES))
    theirs.give(CASE, Verdict(0, 13, NO))
    merge_files(theirs, [unnamed := exported(mine)])
    assert (theirs.sign("second"), mine.sign("first"), mine.read().reviewer) == (1, 1, "first")
    merge_files(theirs, [exported(mine), unnamed])
    assert [verdict.reviewer for verdict in on(theirs)] == ["first", "second"]


def test_a_settlement_holds_until_someone_new_disagrees():
    said = [Verdict(0, 13, YES, "first", at="1"), Verdict(0, 13, NO, "second", at="2")]
    said.append(Verdict(0, 13, YES, "second", at="3", settles=tuple(verdict.id for verdict in said)))
    settled = standing_of(FIRST.text, 0, [*said, Verdict(0, 13, UNSURE, "third", at="4")])
    assert (settled.ruling, settled.is_disputed, settled.agreed) == (YES, False, False)
    assert standing_of(FIRST.text, 0, [*said, Verdict(0, 13, NO, "third", at="4")]).is_disputed


STEPS = st.tuples(st.sampled_from(["give", "give", "undo", "sign", "merge"]), st.integers(0, 2), st.integers(0, 99))


@settings(max_examples=40)
@given(st.lists(STEPS, min_size=8, max_size=24), st.randoms(use_true_random=False))
def test_merging_in_any_order_any_number_of_times_gives_the_same_verdicts(steps, random):
    with tempfile.TemporaryDirectory() as folder:
        stores = [Store(Path(folder, str(number))) for number in range(5)]
        exports, live = [exported(stores[0])], {}
        for step, who, pick in steps:
            store, case = stores[who], (CASE, OTHER)[pick % 2]
            if step == "give":
                store.give(case, verdict := Verdict(0, 11, list(Ruling)[pick % 4], note=f"{pick}"))
                live[verdict.id] = who, case
            elif step == "undo" and (own := [name for name in live if live[name][0] == who]):
                name = own[pick % len(own)]
                store.undo(live.pop(name)[1], [name])
            elif step == "sign":
                store.sign(f"reviewer {pick % 4}")
            elif step == "merge":
                merge_files(store, [exports[pick % len(exports)]])
            exports.append(exported(store))
        for store in stores:  # the last two start empty
            files = exports + random.choices(exports, k=3)
            random.shuffle(files)
            half = random.randrange(len(files))
            merge_files(store, files[:half])
            merge_files(store, files[half:])
        first, *others = (store.read().verdicts for store in stores)
        assert all(verdicts == first for verdicts in others)
        assert {verdict.id for verdicts in first.values() for verdict in verdicts} == live.keys()


def test_writers_at_once_lose_nothing():
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: Store().give(CASE, Verdict(0, 13, YES, f"reviewer {n}")), range(40)))
    assert len(Store().read().verdicts[text_key(CASE)]) == 40


def test_a_killed_process_loses_nothing_that_it_reported_saved():
    code = (
        "from grounding.review.store import *\nYES = Ruling.BACKED\n"
        "for n in range(9999): Store().give(Case('a', 'Lakes freeze.'), Verdict(0, 13, YES, "
        "str(n))); print(n, flush=True)"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, encoding="utf-8") as process:
        reported = {process.stdout.readline().strip() for _ in range(20)}
        process.kill()
    (saved,) = Store().read().verdicts.values()
    assert reported <= {verdict.reviewer for verdict in saved}


def test_a_reading_follows_each_write_and_leaves_the_locks_alone():
    store, writer, verdict = Store(), Store(), Verdict(0, 13, YES)
    assert (on(store), store.path.exists()) == ((), False)
    writer.give(OTHER, Verdict(0, 11, YES))
    unchanged = on(store, OTHER)
    for _ in range(2):
        writer.give(CASE, verdict)
        assert (len(on(store)), on(store, OTHER) is unchanged) == (1, True)
    writer.undo(CASE, [verdict.id])
    writer.give(CASE, verdict)
    assert on(store) == ()
    intruder = "import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=0).execute('BEGIN IMMEDIATE')"
    with closing(sqlite3.connect(store.path)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        store.read()
        assert b"locked" in subprocess.run([sys.executable, "-c", intruder, store.path], capture_output=True).stderr


@pytest.mark.parametrize("content", ['{"id": "a", "ans', "[]", '{"id": "a"}', b"\xff"])
def test_a_damaged_answer_is_named_and_the_others_still_export(content):
    store = Store()
    store.give(CASE, Verdict(0, 13, YES))
    store.give(OTHER, Verdict(0, 11, NO))
    with closing(sqlite3.connect(store.path)) as db, db:
        db.execute("UPDATE answers SET content = ? WHERE key = ?", (content, text_key(CASE)))
    with pytest.raises(StoreError, match="1 of 2 answers is damaged"):
        store.require_sound()
    assert [[ledger.case for ledger in store.ledgers(cases)] for cases in (None, [CASE])] == [[OTHER], [CASE]]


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
    Store().give(CASE, Verdict(0, 13, YES))
    harm(path := Store().path)
    before = path.read_bytes()
    with pytest.raises(StoreError, match=message):
        Store().give(CASE, Verdict(14, 25, YES))
    assert path.read_bytes() == before


@pytest.mark.parametrize("mode", [0o600, 0o400])
@pytest.mark.parametrize("version", [1, 2])
def test_a_database_of_any_version_opens_whole(version, mode):
    (store := Store()).path.parent.mkdir()
    with closing(sqlite3.connect(store.path)) as db:
        db.executescript((STORED / f"verdicts-{version}.sql").read_text("utf-8"))
    store.path.chmod(mode)
    ((case, (verdict,), _),) = store.ledgers()
    assert (case, store.read().reviewer, backed(SECOND, on(store))) == (CASE, "first", [False])
    assert replace(verdict, store="") == Verdict(
        14, 25, NO, "first", "not in the guide", "scorer:overlap|model:none|threshold:0.5|version:0.1.0",
        "2026-12-25T06:28:58.143138+00:00", "f436b3bcff284efb8dfdec48cd3eda18",
    )  # fmt: skip
    with closing(sqlite3.connect(store.path)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (len(MIGRATIONS) if mode == 0o600 else version,)


@pytest.mark.parametrize("version", [1, 2])
def test_an_export_of_any_version_opens_whole(version):
    file = STORED / f"exported-{version}.jsonl"
    (store := Store()).give(CASE, Verdict(0, 13, NO))
    merge_files(store, [InputFile(str(file))] * 2)
    (written,) = map(json.loads, exported(store).data.splitlines())
    again = {verdict["id"]: verdict for verdict in written["verdicts"]}
    old = json.loads(file.read_text("utf-8"))["verdicts"]
    assert len(again) == len(old) + 1
    assert all(verdict.items() <= again[verdict["id"]].items() for verdict in old)
    assert standing_of(FIRST.text, 0, on(store)).is_disputed  # its unnamed reviewer is not this store's


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"verdicts_version": 3}, "Upgrade grounding"),
        ({"verdicts": [{"start": 0, "end": 5, "ruling": "maybe"}]}, "a ruling must be one of"),
        ({"verdicts": [{"start": 0, "end": 5, "ruling": "backed", "backed": False}]}, "but backed is False"),
        ({"verdicts": [{"start": 0, "end": 5, "backed": True, "draw": {"rank": 1}}]}, "draw is not as it was"),
        ({"undone": "all"}, "undone must be a list"),
    ],
)
def test_a_bad_export_is_named_and_nothing_of_it_is_merged(jsonl, change, message):
    good = CASE.to_dict() | {"verdicts": [{"start": 0, "end": 13, "backed": True}]}
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        merge_files(Store(), [InputFile(str(jsonl([good, good | change])))])
    assert Store().read().verdicts == {}
