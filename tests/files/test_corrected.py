"""A corrected file comes back in the format and the columns that it came in."""

import io
import json
from dataclasses import replace

import pandas as pd
import pytest

from grounding import Chunk
from grounding.errors import InputError
from grounding.files.cases import Reader
from grounding.files.opening import InputFile
from grounding.judging.settings import Settings
from grounding.runs.batch import check_case
from grounding.runs.verdicts.corrections import with_corrections
from grounding.runs.verdicts.exchange import read_histories
from grounding.runs.verdicts.history import text_key
from grounding.views.formats import Format, as_bytes

WRONG, RIGHT = "The café seats 90.", '=The café seats "80",\nat most.'
ROWS = [
    {"Team": team, "user_input": "Size?", "response": WRONG, "retrieved_contexts": [source], "grounded": "no"}
    for team, source in (("a", "The café seats 80."), ("b", "The café seats 70."))
]


def corrected(name, data, **changes):
    first, *_ = cases = list(Reader().read(file := InputFile(name, data)))
    return with_corrections(file, Reader(), cases, {text_key(first): replace(first, **changes or {"answer": RIGHT})})[
        :2
    ]


def saved(frame, method, **options):
    getattr(frame, method)(out := io.BytesIO(), **options)
    return out.getvalue()


@pytest.mark.parametrize("changes", [{}, {"chunks": (Chunk("It seats 90."),)}, {"chunks": (Chunk("A."), Chunk("B."))}])
@pytest.mark.parametrize(
    ("name", "method", "options", "read"),
    [
        ("a.csv", "to_csv", {"index": False, "sep": ";"}, lambda data: pd.read_csv(data, sep=";")),
        ("a.xlsx", "to_excel", {"index": False}, lambda data: pd.read_excel(data, engine="openpyxl")),
        ("a.parquet", "to_parquet", {}, pd.read_parquet),
        ("a.json", "to_json", {"orient": "records", "indent": 1}, pd.read_json),
        ("a.jsonl", "to_json", {"orient": "records", "lines": True}, lambda data: pd.read_json(data, lines=True)),
    ],
)
def test_only_the_corrected_cells_change(name, method, options, read, changes):
    new_name, data = corrected(name, old := saved(pd.DataFrame(ROWS), method, **options), **changes)
    before, after = (read(io.BytesIO(one)).map(str) for one in (old, data))
    assert (new_name, list(after)) == (name.replace(".", "-corrected."), list(before))
    differing = {(row, name) for name in before for row in (0, 1) if before[name][row] != after[name][row]}
    assert differing == {(0, "retrieved_contexts" if changes else "response"), (0, "grounded")}
    assert changes or after["response"][0] == RIGHT


def test_the_other_lines_of_a_csv_stay_as_written():
    lines = ["Our review\r\n", "\r\n", '"answer","context"\r\n', f'"{WRONG}","It seats 80."\r\n', '"Yes.","Ja."']
    _, data = corrected("a.csv", "".join(lines).encode("utf-8-sig"), answer="It seats 80.")
    assert data == "".join([*lines[:3], "It seats 80.,It seats 80.\r\n", lines[4]]).encode("utf-8-sig")


def test_a_chat_is_corrected_in_place_unless_that_would_read_otherwise():
    turns = [("user", "Size?"), ("tool", "The café seats 80."), ("assistant", WRONG)]
    chat = json.dumps({"messages": [{"role": role, "content": text} for role, text in turns]})
    assert json.loads(corrected("a.json", chat.encode())[1])["messages"][2] == {"role": "assistant", "content": RIGHT}
    name, data = corrected("a.json", chat.encode(), chunks=(Chunk("A.", "Guide"), Chunk("B.")))
    assert (name, json.loads(data)["chunks"][1]) == ("a-corrected.jsonl", "B.")


def test_a_report_without_texts_names_the_download_that_has_them(grounding, jsonl):
    (case, _) = Reader().read(InputFile(str(file := jsonl(ROWS))))
    printed = grounding("check", file, "--format", "jsonl").stdout.encode()
    for data in (as_bytes([check_case(case, Settings())], Format.CSV, Settings()), printed):
        with pytest.raises(InputError, match="download as JSON or JSON Lines has them"):
            read_histories(InputFile("report", data))
