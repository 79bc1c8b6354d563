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
from grounding.files.cases import Case, Reader
from grounding.files.opening import InputFile
from grounding.files.verdicts import Draw, Ruling, Verdict
from grounding.judging.settings import Settings
from grounding.runs.batch import check_case
from grounding.runs.labels import read_labels
from grounding.runs.run import Run
from grounding.runs.sampling import Sample
from grounding.runs.verdicts.claim_review import claim_review_of
from grounding.runs.verdicts.database import MIGRATIONS
from grounding.runs.verdicts.exchange import labelled_lines, merge_files
from grounding.runs.verdicts.following import Following, Known
from grounding.runs.verdicts.given import Given
from grounding.runs.verdicts.history import text_key
from grounding.runs.verdicts.store import Store

CASE = Case("a", "Lakes freeze. Ponds thaw.", (Chunk("Lakes freeze.", title="Guide"),), "What happens?")
OTHER = replace(CASE, id="b", answer="Rivers run. Seas are salt.")
ASKED_OTHERWISE, UNASKED = replace(CASE, question="What does not happen?"), replace(CASE, question=None)
FIRST, SECOND = check(CASE.answer, CASE.chunks).claims
YES, NO, UNSURE, _ = Ruling
STORED = Path(__file__).parent / "stored"


def backed(claim, verdicts):
    return [verdict.backed for verdict in claim_review_of(claim.text, claim.start, verdicts).verdicts]


def on(store, case=CASE):
    return Known(store.read().histories).history(case).verdicts


def own_keys(store, case):
    (following := Following([case], {})).update(store.read().histories)
    return following.own_keys()


def exported(store, cases=None):
    return InputFile("v.jsonl", "".join(labelled_lines(store.histories(cases))).encode())


def restored(version, *changes):
    (store := Store()).path.parent.mkdir()
    with closing(sqlite3.connect(store.path)) as db:
        db.executescript(";".join([(STORED / f"verdicts-{version}.sql").read_text("utf-8"), *changes]))
    return store


def test_verdicts_follow_the_text_and_not_the_id():
    Store().give(CASE, Verdict(0, 13, YES, "'; DROP TABLE verdicts; --"))
    assert backed(FIRST, on(Store(), replace(CASE, id="moved"))) == [True]
    assert on(Store(), replace(CASE, chunks=(Chunk("Lakes thaw."),))) == ()
    assert Store().histories([ASKED_OTHERWISE, UNASKED]) == []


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
    assert store.read().verdicts() == []
    assert b"Lakes" not in store.path.read_bytes()


def test_an_export_merges_with_a_colleagues_once(tmp_path):
    mine, theirs = Store(), Store(tmp_path / "theirs")
    mine.give(CASE, Verdict(0, 13, YES))
    theirs.give(CASE, Verdict(0, 13, NO, note="too vague", words=((6, 12),), draw=Draw("f", "s", 0, 0, 1, 2)))
    assert [merge_files(mine, [exported(theirs)])[1][:8] for _ in range(2)] == ["Merged 1", "Merged 0"]
    assert on(mine)[1:] == on(theirs)
    claim_review = claim_review_of(FIRST.text, 0, on(mine))
    assert (claim_review.is_disputed, claim_review.agreed) == (True, False)  # though neither gave a name
    (merged,) = Reader().read(exported(mine))
    assert (merged.chunks, read_labels(merged).claims) == (CASE.chunks, ((0, 13, False),))


def test_a_name_claims_only_the_unnamed_verdicts_of_its_own_browser(tmp_path):
    mine, theirs = Store(), Store(tmp_path / "theirs")
    mine.give(CASE, Verdict(0, 13, YES, store="a"))
    theirs.give(CASE, Verdict(0, 13, NO, store="b"))
    merge_files(theirs, [unnamed := exported(mine)])
    assert (theirs.sign("second", "b"), mine.sign("first", "a"), mine.read().reviewers) == (1, 1, {"a": "first"})
    merge_files(theirs, [exported(mine), unnamed])
    assert [verdict.reviewer for verdict in on(theirs)] == ["first", "second"]
    mine.give(OTHER, Verdict(0, 11, NO, store="c"), Verdict(12, 25, NO))
    assert (mine.sign("third", "a"), [verdict.reviewer for verdict in on(mine, OTHER)]) == (0, ["", ""])
    assert mine.rename("", "third", mine.read().identity, [text_key(OTHER)]) == 1
    assert {verdict.start: verdict.reviewer for verdict in on(mine, OTHER)} == {0: "", 12: "third"}


def test_deleting_takes_one_browsers_verdicts_and_names_their_texts():
    store = Store()
    store.give(CASE, Verdict(0, 13, YES, "first", store="a"), Verdict(0, 13, NO, "first", store="b"))
    store.give(CASE, Verdict(14, 25, NO))
    store.give(OTHER, Verdict(0, 11, NO, store="a"))
    store.correct(CASE, replace(CASE, answer="Lakes melt."))
    assert {case.answer for case in store.delete(None, "a")} == {CASE.answer, OTHER.answer}
    assert {verdict.store for verdict in on(store)} == {"b", store.read().identity}
    assert (store.read().corrected, OTHER.answer.encode() in store.path.read_bytes()) == ({text_key(CASE)}, False)


def test_a_corrected_name_stays_corrected_whatever_is_merged_later(tmp_path):
    mine, theirs = Store(), Store(tmp_path / "theirs")
    mine.give(CASE, Verdict(0, 13, YES, "Alcie", store="a"), Verdict(14, 25, NO, "Alcie", store="b"))
    misspelt = exported(mine)
    assert mine.rename("Alcie", "Al", "a") == 1
    merge_files(theirs, [misspelt])
    assert "1 verdict is now renamed" in merge_files(theirs, [exported(mine)])[1]
    merge_files(theirs, [misspelt])
    assert {verdict.start: verdict.reviewer for verdict in on(theirs)} == {0: "Al", 14: "Alcie"}


def test_a_merge_can_be_tried_and_taken_back(tmp_path):
    mine, theirs = Store(), Store(tmp_path / "theirs")
    mine.give(CASE, Verdict(0, 13, YES, "first"), doomed := Verdict(14, 25, NO, "first"))
    merge_files(theirs, [exported(mine)])
    theirs.undo(CASE, [doomed.id])
    theirs.give(CASE, Verdict(0, 13, NO, "second"))
    theirs.give(OTHER, Verdict(0, 11, NO, "second"))
    before = exported(mine).data
    assert merge_files(mine, [exported(theirs)], on_trial=True)[1] == (
        "This would merge 2 new verdicts of 3. Reviewers: second. "
        "1 claim would be in dispute. 1 verdict would be taken back."
    )
    assert exported(mine).data == before
    for _ in range(2):
        changes, says = merge_files(mine, [exported(theirs)])
        mine.unmerge(changes)
        assert (says[:12], exported(mine).data) == ("Merged 2 new", before)


def test_a_settlement_holds_until_someone_new_disagrees():
    said = [Verdict(0, 13, YES, "first", at="1"), Verdict(0, 13, NO, "second", at="2")]
    said.append(Verdict(0, 13, YES, "second", at="3", settles=tuple(verdict.id for verdict in said)))
    settled = claim_review_of(FIRST.text, 0, [*said, Verdict(0, 13, UNSURE, "third", at="4")])
    assert (settled.ruling, settled.is_disputed, settled.agreed) == (YES, False, False)
    assert claim_review_of(FIRST.text, 0, [*said, Verdict(0, 13, NO, "third", at="4")]).is_disputed


STEPS = st.tuples(
    st.sampled_from(["give", "give", "undo", "sign", "rename", "merge"]), st.integers(0, 2), st.integers(0, 99)
)


@settings(max_examples=40)
@given(st.lists(STEPS, min_size=8, max_size=24), st.randoms(use_true_random=False))
def test_merging_in_any_order_any_number_of_times_gives_the_same_verdicts(steps, random):
    with tempfile.TemporaryDirectory() as folder:
        stores = [Store(Path(folder, str(number))) for number in range(5)]
        exports, live = [exported(stores[0])], {}
        for step, who, pick in steps:
            store, case = stores[who], (CASE, OTHER, ASKED_OTHERWISE)[pick % 3]
            if step == "give":
                store.give(case, verdict := Verdict(0, 11, list(Ruling)[pick % 4], note=f"{pick}", store=f"{who}"))
                live[verdict.id] = who, case
            elif step == "undo" and (own := [name for name in live if live[name][0] == who]):
                name = own[pick % len(own)]
                store.undo(live.pop(name)[1], [name])
            elif step == "sign":
                store.sign(f"reviewer {pick % 4}", f"{who}")
            elif step == "rename":
                store.rename(f"reviewer {pick % 4}", f"reviewer {pick % 3}", f"{who}")
            elif step == "merge":
                merge_files(store, [exports[pick % len(exports)]])
            exports.append(exported(store))
        for store in stores:  # the last two start empty
            files = exports + random.choices(exports, k=3)
            random.shuffle(files)
            half = random.randrange(len(files))
            merge_files(store, files[:half])
            merge_files(store, files[half:])
        first, *others = (set(store.read().verdicts()) for store in stores)
        assert all(verdicts == first for verdicts in others)
        assert {verdict.id for verdict in first} == live.keys()


def test_writers_at_once_lose_nothing():
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: Store().give(CASE, Verdict(0, 13, YES, f"reviewer {n}")), range(40)))
    assert len(on(Store())) == 40


def test_a_killed_process_loses_nothing_that_it_reported_saved():
    code = (
        "from grounding.runs.verdicts.store import *\nYES = Ruling.BACKED\n"
        "for n in range(9999): Store().give(Case('a', 'Lakes freeze.'), Verdict(0, 13, YES, "
        "str(n))); print(n, flush=True)"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, encoding="utf-8") as process:
        reported = {process.stdout.readline().strip() for _ in range(20)}
        process.kill()
    saved = Store().read().verdicts()
    assert reported <= {verdict.reviewer for verdict in saved}


def test_a_reading_follows_each_write_and_leaves_the_locks_alone():
    store, writer, verdict = Store(), Store(), Verdict(0, 13, YES)
    assert (on(store), store.path.exists()) == ((), False)
    writer.give(OTHER, Verdict(0, 11, YES))
    unchanged = store.read().histories[text_key(OTHER)]
    for _ in range(2):
        writer.give(CASE, verdict)
        assert (len(on(store)), store.read().histories[text_key(OTHER)] is unchanged) == (1, True)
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
    assert [[history.case for history in store.histories(cases)] for cases in (None, [CASE])] == [[OTHER], [CASE]]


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
@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_a_database_of_any_version_opens_whole(version, mode):
    (store := restored(version)).path.chmod(mode)
    ((case, (verdict,), _),) = store.histories()
    assert (case, backed(SECOND, on(store)), on(store, ASKED_OTHERWISE)) == (CASE, [False], ())
    assert replace(verdict, store="") == Verdict(
        14, 25, NO, "first", "not in the guide", "scorer:overlap|model:none|threshold:0.5|version:0.1.0",
        "2026-12-25T06:28:58.143138+00:00", "f436b3bcff284efb8dfdec48cd3eda18", early=True,
    )  # fmt: skip
    with closing(sqlite3.connect(store.path)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (len(MIGRATIONS) if mode == 0o600 else version,)


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_an_export_of_any_version_opens_whole(version):
    file = STORED / f"exported-{version}.jsonl"
    (store := Store()).give(CASE, Verdict(0, 13, NO))
    merge_files(store, [InputFile(str(file))] * 2)
    (written,) = map(json.loads, exported(store).data.splitlines())
    again = {verdict["id"]: verdict for verdict in written["verdicts"]}
    old = json.loads(file.read_text("utf-8"))["verdicts"]
    assert len(again) == len(old) + 1
    assert all(verdict.items() <= again[verdict["id"]].items() for verdict in old)
    assert claim_review_of(FIRST.text, 0, on(store)).is_disputed  # its unnamed reviewer is not this store's


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"verdicts_version": 5}, "Upgrade grounding"),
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
    assert Store().read().verdicts() == []


NO_QUESTION_THEN = "UPDATE answers SET content = json_remove(content, '$.question')"
UNDONE = "fba4a4e6c240423fa5d847654c2b2f4f"


@pytest.mark.parametrize(
    ("changes", "case", "count"),
    [
        ([], CASE, 1),
        ([], UNASKED, 1),
        ([], ASKED_OTHERWISE, 0),
        ([NO_QUESTION_THEN], CASE, 1),
        (["UPDATE answers SET content = '{'"], CASE, 1),
    ],
)
def test_an_earlier_verdict_is_on_its_own_question_or_where_either_has_none(changes, case, count):
    store = restored(2, *changes)
    assert [(len(one.verdicts), one.undone) for one in store.histories([case])] == [(count, {UNDONE})]
    assert len(on(store, case)) == count
    store.delete(own_keys(store, case))
    assert on(store, case) == ()


@pytest.mark.parametrize("is_judged", [True, False])
def test_an_earlier_correction_and_undone_id_stay_on_their_answer(is_judged):
    store = restored(2, *["DELETE FROM verdicts; DELETE FROM answers; DELETE FROM stamps"] * (not is_judged))
    store.adopt_corrections([ASKED_OTHERWISE, CASE])
    assert store.corrections(store.read().corrected) == {text_key(CASE): replace(CASE, answer="Lakes freeze.")}
    store.give(CASE, Verdict(0, 13, YES, id=UNDONE))
    assert len(on(store)) == is_judged


@pytest.mark.parametrize(("version", "count"), [(1, 2), (2, 3), (3, 4)])
def test_an_earlier_export_applies_to_its_own_question_or_to_none(version, count):
    given = Given([str(STORED / f"exported-{version}.jsonl")], print)
    found = [len(given.attach(case).verdicts) for case in (CASE, UNASKED, ASKED_OTHERWISE)]
    assert found == [count, min(count, 3), 0]


@pytest.mark.parametrize("question", [CASE.question, None])
@pytest.mark.parametrize(("uncut", "count"), [(CASE.chunks, 1), ((), 0)])
def test_an_earlier_verdict_stays_with_fewer_chunks_only_if_the_reader_left_them_out(question, uncut, count):
    store, case = restored(2), replace(CASE, question=question, chunks=(), uncut=uncut)
    assert (
        sum(not v.carried for v in Given([str(STORED / "exported-1.jsonl")], print).attach(case).verdicts) == 2 * count
    )
    store.adopt_corrections([case])
    assert (sum(not v.carried for v in on(store, case)), text_key(case) in store.read().corrected) == (
        count,
        bool(count),
    )
    store.delete(own_keys(store, case))
    assert all(verdict.carried for verdict in on(store, case))


def test_a_sample_is_drawn_as_it_was_before_verdicts_had_questions():
    cases = [Case("a", f"Room{n} is red.", (Chunk(f"Room{n} is red."),), f"Is {n} red?") for n in range(6)]
    sample = Sample(Run([check_case(case, Settings()) for case in cases]))
    assert (sample.file, sample.places.tolist()) == ("f5fafe0db1ebe0e1", [4, 3, 0, 2, 5, 1])
