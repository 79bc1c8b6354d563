import csv
import io
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pandas as pd
import pytest
from distributed import LocalCluster

from grounding import check, check_many
from grounding.files.samples import sample

LIFT = ["The lift carries 46 visitors."]
GOOD = {"id": "good", "answer": "The lift carries 46 visitors [1].", "chunks": LIFT, "team": "blue"}
BAD = {"id": "bad", "answer": "The lift carries 90 visitors [1].", "chunks": LIFT, "team": "red"}
HOSTILE = {
    "id": '=1+1 "<b>\x1b[2J',
    "answer": "@SUM(A1) <script>alert(1)</script> ]]> \x07\ud800 penguins.",
    "chunks": ["<img src=x> penguins"],
    "=x": "-2+3",
}


@pytest.fixture
def batch(tmp_path):
    (tmp_path / "batch.jsonl").write_bytes(sample("batch.jsonl").data)
    return tmp_path / "batch.jsonl"


def test_text(grounding, jsonl):
    assert grounding("check", jsonl([BAD])).stdout == (
        "bad: flagged, distorted\n"
        "  ≠ wrong number 1.00  The lift carries «90» visitors [1].\n"
        "                       Source 1 says 46, not 90.\n\n"
        "1 answer: 1 flagged. 0 of 1 checked claim supported (0.0%). Outcomes: 1 distorted.\n"
        "scorer:overlap|model:none|threshold:0.5|version:0.1.0\n"
    )


def test_a_terminal_gets_highlights_and_a_progress_bar(jsonl):
    pty = pytest.importorskip("pty", reason="Windows has no such terminal", exc_type=ImportError)

    def on_terminal(*arguments):
        ours, theirs = pty.openpty()
        command = [sys.executable, "-m", "grounding", "check", jsonl([BAD]), *arguments]
        subprocess.run(
            command, stdout=theirs, stderr=theirs, check=True, env=os.environ | {"NO_COLOR": "", "TERM": "xterm"}
        )
        return os.read(ours, 65536).decode()

    assert "\x1b[1;4;31m90\x1b[0m" in on_terminal()
    assert "Checked 1" in on_terminal("--output", "out.json")


def test_json_and_jsonl_agree_and_read_standard_input(grounding, jsonl):
    path = jsonl([GOOD, BAD])
    lines = grounding("check", "-", "--format", "jsonl", stdin=path.read_text("utf-8")).stdout.splitlines()
    records = json.loads(grounding("check", path, "--format", "json").stdout)
    assert records == list(map(json.loads, lines))
    assert [(r["id"], r["status"], r["columns"]) for r in records] == [
        ("good", "grounded", {"team": "blue"}),
        ("bad", "flagged", {"team": "red"}),
    ]


def test_users_text_stays_text_in_every_format(grounding, jsonl):
    out = {
        form: grounding("check", jsonl([HOSTILE]), "--format", form).stdout
        for form in ("text", "csv", "junit", "html", "jsonl")
    }
    assert not {"\x1b", "\x07"} & set(out["text"])
    (row,) = csv.DictReader(io.StringIO(out["csv"].removeprefix("\ufeff")))
    assert (row["id"][:2], row["claim"][:2], row["'=x"]) == ("'=", "'@", "'-2+3")
    assert "<script>alert(1)</script>" in ElementTree.fromstring(out["junit"].encode()).find(".//failure").text
    assert "<script>alert" not in out["html"]
    assert "<img" not in out["html"]
    assert json.loads(out["jsonl"])["claims"][0]["text"] == HOSTILE["answer"]


@pytest.mark.parametrize(
    ("rows", "share", "status"),
    [
        ([GOOD, BAD], 0.5, 0),
        ([GOOD, BAD], 0.51, 1),
        ([{"answer": "Sure!", "chunks": []}], 0, 1),
        ([GOOD, {"answer": None, "chunks": []}], 0, 2),
        ([GOOD], 90, 2),
    ],
)
def test_the_gate(grounding, jsonl, rows, share, status):
    assert grounding("check", jsonl(rows), "--fail-under", share).returncode == status


def test_a_bad_row_does_not_stop_the_others(grounding, jsonl):
    done = grounding(
        "check", jsonl([GOOD, {"id": "big", "answer": "x" * 200_001, "chunks": []}, BAD]), "--format", "jsonl"
    )
    assert [json.loads(line)["status"] for line in done.stdout.splitlines()] == ["grounded", "error", "flagged"]
    assert "line 2: The answer has 200,001 characters" in done.stderr
    assert done.returncode == 2


def test_settings_from_pyproject_yield_to_flags(grounding, jsonl, tmp_path):
    path, config = jsonl([GOOD, BAD]), tmp_path / "pyproject.toml"
    config.write_text("[tool.grounding]\nthreshold = 0.8\nfail-under = 0.9\n", "utf-8")
    done = grounding("check", path)
    assert (done.returncode, "threshold:0.8" in done.stdout) == (1, True)
    assert grounding("check", path, "--fail-under", 0.5).returncode == 0
    assert "threshold:0.5" in grounding("check", path, "--scorer", "ngram").stdout
    config.write_text("[tool.grounding]\ntreshold = 0.8\n", "utf-8")
    assert "no setting 'treshold'" in grounding("check", path).stderr


def test_output_is_whole_or_absent_and_never_the_input(grounding, jsonl, tmp_path):
    path, out = jsonl([GOOD]), tmp_path / "report.csv"
    out.write_text("earlier", "utf-8")
    assert grounding("check", path, jsonl([], "empty.jsonl"), "--output", out).returncode == 2
    assert (out.read_text("utf-8"), list(tmp_path.glob(".*.part"))) == ("earlier", [])
    assert "never overwritten" in grounding("check", path, "--output", path).stderr
    assert grounding("check", path, "--output", out).returncode == 0
    assert pd.read_csv(out)["team"].tolist() == ["blue"]


def test_documents_as_sources(grounding, tmp_path):
    (tmp_path / "lift.md").write_text(LIFT[0], "utf-8")
    (tmp_path / "a.csv").write_text("answer\nThe lift carries 90 visitors (lift.md).\n", "utf-8")
    record = json.loads(grounding("check", "a.csv", "--source", "lift.md", "--format", "jsonl").stdout)
    assert (record["claims"][0]["status"], record["claims"][0]["cites"], record["sources"][0]["source"]) == (
        "wrong-number",
        [1],
        "lift.md",
    )


def test_jobs_and_a_dask_cluster_give_the_same_output(grounding, batch):
    alone = grounding("check", batch, "--format", "jsonl").stdout
    assert len(alone.splitlines()) == 60
    assert grounding("check", batch, "--format", "jsonl", "--jobs", 2).stdout == alone
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        assert grounding("check", batch, "--format", "jsonl", "--scheduler", cluster.scheduler_address).stdout == alone


def test_a_dataframe_in_and_out():
    frame = pd.DataFrame([GOOD, BAD, {"id": "none", "chunks": LIFT}], index=[7, 8, 9])
    with ThreadPoolExecutor(2) as executor:
        found = check_many(frame, executor=executor)
    assert found["status"].to_dict() == {7: "grounded", 8: "flagged", 9: "error"}
    assert (found.loc[8, "team"], found.loc[8, "wrong_number"]) == ("red", 1)
    assert found.loc[8, "report"] == check(BAD["answer"], LIFT)
    assert check_many([GOOD], scorer="ngram")["report"][0].scorer == "ngram"


def test_a_report_shows_its_highlights_in_a_notebook():
    assert '<mark class="g-3-number">90</mark>' in check(BAD["answer"], LIFT)._repr_html_()


def test_the_samples_show_every_status_and_citation_fault(tmp_path):
    (tmp_path / "a.jsonl").write_bytes(sample("answers.jsonl").data)
    reports = check_many(tmp_path / "a.jsonl")["report"]
    assert {claim.status for claim in reports[0].claims} == {
        "supported",
        "unsupported",
        "wrong-number",
        "contradicted",
        "skipped",
    }
    assert {claim.citation for report in reports for claim in report.claims} == {
        "none",
        "ok",
        "wrong-chunk",
        "missing",
        "unresolved",
    }


@pytest.mark.parametrize("command", ["check", "calibrate", "compare", "fix"])
def test_every_command_has_the_shared_options(grounding, jsonl, command):
    path = jsonl([GOOD | {"grounded": True}, BAD | {"grounded": False}])
    flags = ["--min-sources", 2, "--similarity", 0.7, "--as-of", "2026-01-01"]
    done = grounding(command, *[path] * (1 + (command == "compare")), *flags)
    assert done.returncode == 0
    assert ("good: 0 edits, flagged" if command == "fix" else "min-sources:2") in done.stdout


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("check", "report.xlsx"),
        ("check --format csv", "report.xlsx"),
        ("check", "report.md"),
        ("verdicts export", "verdicts.csv"),
        ("calibrate --fit", "weights.toml"),
    ],
)
def test_an_ending_that_is_not_written_is_refused(grounding, jsonl, tmp_path, command, name):
    done = grounding(*command.split(), jsonl([{"answer": "Yes.", "chunks": []}]), "--output", name)
    assert (done.returncode, "file is written" in done.stderr, (tmp_path / name).exists()) == (2, True, False)
