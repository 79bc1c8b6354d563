"""A user's text stays text in a spreadsheet, a terminal and a CI log."""

import csv
import json
import re
from xml.etree import ElementTree

import pytest

HOSTILE = "::error::x \x1b[2J \x9b1m ##[error]y ##vso[task.complete]\n  ::stop-commands::z"
ROW = {"id": HOSTILE, "question": HOSTILE, "answer": f"{HOSTILE}\n\nPenguins guard it.", "chunks": [HOSTILE]}


@pytest.mark.parametrize(
    "command", [*(["check", "--format", form] for form in ("text", "json", "jsonl", "csv", "html", "junit")), ["fix"]]
)
def test_no_output_steers_a_terminal_or_a_ci_server(grounding, jsonl, command):
    done = grounding(*command, jsonl([ROW]))
    assert "error" in done.stdout
    assert re.findall(r"(?m)^\s*::|##\w*\[|[\x1b\x9b]", done.stdout + done.stderr) == []


def test_json_and_xml_still_read_as_the_text(grounding, jsonl):
    assert json.loads(grounding("check", jsonl([ROW]), "--format", "jsonl").stdout)["id"] == HOSTILE
    junit = grounding("check", jsonl([ROW | {"id": "##[a]"}]), "--format", "junit").stdout
    assert ElementTree.fromstring(junit).find(".//testcase").get("name") == "##[a]"


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("text", ["x;=1+1;y", 'x;"=1+1";y', "x\t@SUM(1)\ty", "x\n=1+1;y", "x; +1"])
def test_no_cell_is_a_formula_whatever_the_spreadsheet_splits_on(grounding, jsonl, separator, text):
    done = grounding("check", jsonl([{"question": text, "answer": "It is.", "chunks": []}]), "--format", "csv")
    cells = [cell for line in done.stdout.splitlines() for cell in next(csv.reader([line], delimiter=separator))]
    assert [cell for cell in cells if cell.lstrip(' "').startswith(("=", "+", "@"))] == []
