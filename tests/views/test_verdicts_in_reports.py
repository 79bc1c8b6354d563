"""Verdicts reach every report, and the gates follow them."""

import csv
import gzip
import io
import json
import os
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

from grounding.errors import InputError
from grounding.files.cases import Case
from grounding.files.output import open_output
from grounding.files.verdicts import Ruling, Verdict
from grounding.judging.settings import Settings
from grounding.report import Chunk
from grounding.runs.batch import check_case
from grounding.runs.verdicts.corrections import corrected_lines
from grounding.runs.verdicts.exchange import labelled_lines
from grounding.runs.verdicts.history import History, text_key
from grounding.runs.verdicts.store import Store
from grounding.views.formats import SUFFIXES, Format, as_bytes, render, write

CASE = Case("a", "Lakes freeze. Ponds thaw. Owls guard it.", (Chunk("Lakes freeze."),))
LAKES, PONDS, OWLS = (0, 13), (14, 25), (26, 40)
YES, NO, UNSURE, NO_CLAIM = Ruling
NOTE = '=1+1 <b>"x"</b> \x1b[31m'
JUDGED = Verdict(*LAKES, NO, "first", NOTE, words=((6, 12),)), Verdict(*PONDS, YES, "first")


def written(form, verdicts=JUDGED):
    return as_bytes([check_case(replace(CASE, verdicts=verdicts), Settings())], form, Settings()).decode("utf-8-sig")


def test_json_and_csv_gain_fields_and_change_none():
    plain, record = json.loads(written(Format.JSONL, ())), json.loads(written(Format.JSONL))
    assert all(old.items() < new.items() for old, new in zip(plain["claims"], record["claims"], strict=True))
    assert [(c["status"], c["verdict"], c["review"], c["reviewed_status"]) for c in record["claims"]] == [
        ("supported", "not-backed", "missed", "unsupported"),
        ("unsupported", "backed", "dismissed", "supported"),
        ("unsupported", None, "open", "unsupported"),
    ]
    assert record["claims"][0]["verdicts"][0].items() >= {"reviewer": "first", "note": NOTE}.items()
    old, new = (list(csv.reader(io.StringIO(written(Format.CSV, verdicts)))) for verdicts in ((), JUDGED))
    assert [row[: len(old[0])] for row in new] == old
    assert new[1][-4:] == ["first: not backed", f"first: {NOTE}".replace("\x1b", "\\x1b"), "freeze", "invented"]


def test_the_other_formats_lead_with_the_review_and_keep_notes_as_text():
    page, text = written(Format.HTML), written(Format.TEXT)
    assert page.index("</b> supported, though flagged") < page.index("By the scorer alone")
    assert "first: unsupported (“freeze”). =1+1 &lt;b&gt;" in page
    assert "Review: 0 confirmed, 1 dismissed, 1 still open, 1 missed by the scorer." in text
    assert "\x1b" not in text
    case = ElementTree.fromstring(written(Format.JUNIT)).find(".//testcase")
    assert "Missed by the scorer. first: not backed" in case.find("failure").text
    assert "Dismissed. first: backed" in case.find("system-out").text


@pytest.mark.parametrize(
    ("verdicts", "status"),
    [
        ([(*PONDS, YES), (*OWLS, NO_CLAIM)], 0),
        ([(*PONDS, YES), (*OWLS, UNSURE)], 1),
        ([(*PONDS, YES), (*OWLS, YES), (*LAKES, NO)], 1),
        ([(*PONDS, YES), (*OWLS, NO, "second"), (*OWLS, YES)], 1),
    ],
)
def test_gates_follow_exported_verdicts(grounding, jsonl, verdicts, status):
    Store().give(CASE, *(Verdict(*verdict) for verdict in verdicts))
    file = jsonl([CASE.to_dict()])
    grounding("verdicts", "export", file, "--output", "v.jsonl")
    done = grounding("check", file, "--verdicts", "v.jsonl", "--fail-on", "unsupported", "--fail-under", 1)
    assert done.returncode == status


def test_an_export_is_of_one_file_unless_all_are_asked_for(grounding, jsonl, monkeypatch, tmp_path):
    other = replace(CASE, id="b", answer="Another project's secret.")
    Store().give(CASE, Verdict(*PONDS, YES))
    Store().give(other, Verdict(0, 7, NO))
    file = jsonl([CASE.to_dict()])
    assert "secret" not in grounding("verdicts", "export", file).stdout
    assert grounding("verdicts", "export").returncode == 2
    (tmp_path / "all.jsonl").write_text(grounding("verdicts", "export", "--all").stdout, "utf-8")
    assert "1 answer (such as b) were not used" in grounding("check", file, "--verdicts", "all.jsonl").stderr
    monkeypatch.setenv("GROUNDING_HOME", str(tmp_path / "colleague"))
    assert "no such file" in grounding("verdicts", "merge", "all.jsonl", "none.jsonl").stderr.lower()
    assert "Merged 2 new verdicts of 2." in grounding("verdicts", "merge", "all.jsonl").stderr


def test_a_verdict_holds_for_its_own_question_only(grounding, jsonl):
    used, unused = (replace(CASE, question=f"Can I return {kind} kettle?") for kind in ("a used", "an unused"))
    Store().give(used, Verdict(*PONDS, YES), Verdict(*OWLS, YES))
    file = jsonl([used.to_dict(), unused.to_dict()])
    grounding("verdicts", "export", file, "--output", "v.jsonl")
    lines = grounding("check", file, "--verdicts", "v.jsonl", "--format", "jsonl").stdout.splitlines()
    assert [json.loads(line).get("reviewed_status") for line in lines] == ["grounded", None]


def test_no_output_replaces_verdicts_that_it_lacks(grounding, jsonl, tmp_path):
    store, file, team = Store(), jsonl([CASE.to_dict()]), tmp_path / "team.jsonl"
    (theirs := Store(tmp_path / "theirs")).give(CASE, *JUDGED)
    team.write_text(before := "".join(labelled_lines(theirs.histories())), "utf-8")
    store.give(CASE, Verdict(*OWLS, NO))
    for command in (["verdicts", "export"], ["check"], ["fix"]):
        done = grounding(*command, file, "--output", team)
        assert (done.returncode, "lacks 2 of its verdicts" in done.stderr, team.read_text("utf-8")) == (2, True, before)
    grounding("verdicts", "merge", team)
    store.undo(CASE, [JUDGED[0].id])
    assert grounding("verdicts", "export", file, "--output", team).returncode == 0
    assert {one["start"] for one in json.loads(team.read_text("utf-8"))["verdicts"]} == {PONDS[0], OWLS[0]}


@pytest.mark.parametrize(
    "form",
    [
        lambda line: line.encode("utf-16"),
        lambda line: gzip.compress(line.encode()),
        lambda line: json.dumps([json.loads(line)], indent=1).encode(),
        lambda line: line[:-30].encode(),
        lambda line: f"<<<<<<< HEAD\n{line}=======\n".encode(),
    ],
)
def test_verdicts_are_kept_however_their_file_was_saved(tmp_path, form):
    (team := tmp_path / "team.jsonl").write_bytes(before := form("".join(labelled_lines([History(CASE, JUDGED)]))))
    with pytest.raises(InputError, match="is left as it was"), open_output(team):
        pass
    assert (team.read_bytes(), list(tmp_path.iterdir())) == (before, [team])


@pytest.mark.parametrize("form", list(Format))
def test_a_report_that_shows_verdicts_can_be_replaced(tmp_path, form):
    with open_output(report := tmp_path / f"report{SUFFIXES[form]}") as out:
        write([render([check_case(replace(CASE, verdicts=JUDGED), Settings())], form)], form, Settings(), out)
    with open_output(report) as out:
        out.write("new")
    assert report.read_text("utf-8") == "new"


@pytest.mark.skipif(os.name == "nt", reason="no modes")
@pytest.mark.parametrize("mode", [0o600, 0o644])
def test_an_output_is_never_more_readable_than_the_file_that_it_replaces(tmp_path, mode):
    (report := tmp_path / "report.txt").touch()
    report.chmod(mode)
    with open_output(report):
        assert [path.stat().st_mode & 0o777 & ~mode for path in tmp_path.iterdir()] == [0, 0]
    assert report.stat().st_mode & 0o777 == mode


def test_no_output_replaces_a_database_of_verdicts(grounding, jsonl, tmp_path):
    path, file = Store().path, jsonl([CASE.to_dict()])
    path.parent.mkdir()
    assert (grounding("check", file, "--output", path).returncode, path.exists()) == (2, False)
    Store().give(CASE, *JUDGED)
    (other := Store(tmp_path / "other")).give(CASE, *JUDGED)
    (tmp_path / "soft").symlink_to(path)
    (tmp_path / "hard").hardlink_to(path)
    for output in (path, other.path, Path(f"{path}-journal"), Path(f"{path}-wal"), Path("soft"), Path("hard")):
        with pytest.raises(InputError, match="database of verdicts"), open_output(output):
            pass


def test_a_corrected_batch_keeps_every_row_and_no_stale_label():
    labelled = replace(CASE, question="Why?", extra={"team": "a", "spans": [{"start": 14, "end": 19}]})
    cases = [labelled, Case("2", error="line 2: bad")]
    first, second = map(json.loads, corrected_lines(cases, {text_key(labelled): replace(CASE, answer="Lakes freeze.")}))
    was = {"question": "Why?", "answer": CASE.answer, "spans": labelled.extra["spans"]}
    assert first == CASE.to_dict() | {"answer": "Lakes freeze.", "team": "a", "corrected_from": was}
    assert second == {"id": "2", "error": "line 2: bad"}
