import gzip
import io
import json
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from grounding import Chunk, GroundingError
from grounding.files.cases import Reader
from grounding.files.chunk_values import split_pasted
from grounding.files.columns import Columns
from grounding.files.opening import InputFile

Q, A, C = "When?", "At 9, in the café [2].", ["It's shut on Monday.", "The café opens at 9."]
DOCUMENTS = [{"page_content": text, "metadata": {"source": "hours.md"}} for text in C]
SHEET = f'question,answer,chunk_1,chunk_2\n{Q},"{A}",{C[0]},{C[1]}\n'


def read(data, name="file", **options):
    data = data if isinstance(data, bytes) else (data if isinstance(data, str) else json.dumps(data)).encode()
    return list(Reader(**options).read(InputFile(name, data)))


def content(cases):
    return [(case.question, case.answer, [chunk.text for chunk in case.chunks]) for case in cases]


def frame_bytes(method, rows, **options):
    out = io.BytesIO()
    getattr(pd.DataFrame(rows), method)(out, index=False, **options)
    return out.getvalue()


SHAPES = {
    "old ragas": {"question": Q, "answer": A, "contexts": C, "ground_truth": "9"},
    "ragas": {
        "user_input": Q,
        "response": A,
        "retrieved_contexts": C,
        "reference": "9",
        "reference_contexts": ["gold"],
    },
    "deepeval context": [{"input": Q, "actual_output": A, "retrieval_context": None, "context": C}],
    "langsmith": {"inputs.question": Q, "outputs.answer": A, "outputs.context": DOCUMENTS, "reference.answer": "9"},
    "langsmith nested": {"inputs": {"question": Q}, "outputs": {"answer": A, "documents": DOCUMENTS}},
    "llamaindex": {
        "query": Q,
        "response": A,
        "source_nodes": [{"node": {"text": C[0]}}, {"node": {"text_resource": {"text": C[1]}}}],
    },
    "haystack": {
        "data": A,
        "query": Q,
        "documents": [{"content": C[i], "meta": {"source_index": i + 1}} for i in (1, 0)],
    },
    "haystack evaluator": {"questions": [Q], "contexts": [C], "predicted_answers": [A]},
    "phoenix": {"input": Q, "output": A, "context": "\n\n".join(C)},
    "ragbench": frame_bytes("to_parquet", [{"id": "1", "question": Q, "documents": C, "response": A}]),
    "ragchecker": {
        "results": [
            {
                "query_id": "1",
                "query": Q,
                "gt_answer": "9",
                "response": A,
                "retrieved_context": [{"doc_id": "a", "text": t} for t in C],
            }
        ]
    },
    "promptfoo": {
        "evalId": "e",
        "results": {"results": [{"vars": {"query": Q, "context": C}, "response": {"output": A}}]},
    },
    "pandas json": pd.DataFrame([{"question": Q, "answer": A, "chunks": C}]).to_json(),
    "indented json": json.dumps([{"question": Q, "answer": A, "chunks": C}], indent=2),
    "numpy list": frame_bytes("to_csv", [{"question": Q, "answer": A, "contexts": np.array(C)}]),
    "numpy strings": frame_bytes("to_csv", [{"question": Q, "answer": A, "contexts": list(np.array(C))}]),
    "a row a chunk": f"query_id,query,passage_id,passage,generated_answer\n"
    f'q1,{Q},[2],{C[1]},"{A}"\nq1,{Q},[1],{C[0]},\n',
    "sheet": SHEET,
    "xlsx": frame_bytes("to_excel", [{"Question": Q, "Answer": A, "Chunk 1": C[0], "Chunk 2": C[1]}], startrow=2),
    "fenced": f"```csv\n{SHEET}```\n",
    "commented": "// exported today\n" + json.dumps([{"question": Q, "answer": A, "chunks": C}], indent=2),
    "gzip": gzip.compress(SHEET.encode()),
    "byte-order mark": SHEET.encode("utf-8-sig"),
    "utf-16": SHEET.encode("utf-16"),
    "windows": SHEET.replace("\n", "\r\n").encode("cp1252"),
    "semicolons and a title": f"Weekly export;;;\n\n Question ;ANSWER;Chunk 2;Chunk 1\n;;;\n{Q};{A};{C[1]};{C[0]}\n\n",
    "tabs": f"question\tanswer\tchunk1\tchunk2\n{Q}\t{A}\t{C[0]}\t{C[1]}",
}


@pytest.mark.parametrize("data", SHAPES.values(), ids=SHAPES)
def test_every_shape_gives_the_same_case(data):
    assert content(read(data)) == [(Q, A, C)]


@pytest.mark.parametrize("path", sorted((Path(__file__).parent / "exports").glob("*.*")), ids=lambda path: path.name)
def test_files_that_ragas_deepeval_and_langchain_wrote(path):
    (case,) = read(path.read_bytes(), path.name)
    assert (case.question, case.answer) == (
        "When does the café open?",
        "It opens at 9 [1]. A double room costs £90 [2].",
    )
    assert [chunk.text for chunk in case.chunks] == [
        'The café opens at 9. It\'s "shut" on Monday.',
        "| Room | Cost |\n|---|---|\n| Single | £60 |\n| Double | £90 |",
        "Dogs are welcome.",
    ]
    assert case.chunks[1].label == ("guide.pdf, page 3" if "langchain" in path.name else "")


def test_cells_stay_as_typed():
    cases = read(f"id,answer,context,team\n007,NA,{'x' * 200_000},blue\n008,007,y,\n")
    assert [(case.id, case.answer, case.extra) for case in cases] == [
        ("007", "NA", {"team": "blue"}),
        ("008", "007", {"team": ""}),
    ]
    assert len(cases[0].chunks[0].text) == 200_000


def test_a_chunk_keeps_its_number_title_and_date():
    (case,) = read("answer,chunk_1,chunk_2,chunk_2_title,chunk_2_date\nYes,,Open,Hours,4 March 2021\n")
    assert [(chunk.text, chunk.label) for chunk in case.chunks] == [("", ""), ("Open", "Hours, 2021-03-04")]


def test_a_cell_is_never_evaluated(tmp_path):
    (case,) = read({"answer": A, "chunks": f"[__import__('pathlib').Path('{tmp_path.as_posix()}/ran').touch()]"})
    assert case.error
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ('{"answer": "x", "chunks": [', "not valid JSON"),
        ('{"answer": null, "chunks": []}', "the answer is missing"),
        ('{"answer": "x"}', "it has no 'chunks'"),
        ('{"answer": "x", "chunks": [["a", "b"], ["c"]]}', "chunk 1 is a list"),
        ('{"answer": "x", "chunks": "[\'a\' ... \'z\']"}', "shortened"),
        ("7", "not an object"),
        ("[" * 100_000, "nested deeper"),
    ],
    ids=range(7),
)
def test_a_bad_row_names_its_place_and_the_rest_are_read(row, cause):
    good = json.dumps({"answer": A, "chunks": C})
    cases = read(f"{good}\n{row}\n{good}\n", "a.jsonl")
    assert [bool(case.error) for case in cases] == [False, True, False]
    assert cases[1].error.startswith("a.jsonl, line 2: ")
    assert cause in cases[1].error


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "holds no answers"),
        ("said,found\na,b", "The columns are: said, found. Name one with --answer-column"),
        ("answer,response,chunks\na,b,c", "could be in 'answer' or 'response'"),
        ("user_input,response,reference\na,b,c", "may hold the chunks or the gold answer"),
        (gzip.compress(SHEET.encode())[:-20], "damaged or cut off"),
        (gzip.compress(b"\n" * 8 + b"a" * (40 << 20)), "unpacks to over"),
        (gzip.compress(b"\n" * (20 << 20) + b"a,b"), "blank lines|holds no answers"),
        (frame_bytes("to_parquet", [{"answer": A}]).replace(b"answer", b"answe\xd7"), "damaged"),
        (b"PK\x03\x04 not a workbook", "damaged"),
        (b"PAR1 not parquet", "Parquet"),
        (b"\x89PNG\r\n\0\0\0", "not a text file|No column"),
    ],
    ids=range(11),
)
def test_a_file_that_cannot_be_used_says_why(data, message):
    with pytest.raises(GroundingError, match=message):
        read(data)


def test_a_reference_is_a_source_only_if_it_is_named():
    record = {"input": Q, "output": A, "reference": "\n\n".join(C)}
    with pytest.raises(GroundingError, match=r"'reference' may hold the chunks or the gold answer.*--chunks-column"):
        read(record)
    assert content(read(record, columns=Columns(chunks=("reference",)))) == [(Q, A, C)]
    assert content(read(record, documents=(Chunk("x"),))) == [(Q, A, ["x"])]


@pytest.mark.parametrize(
    ("gold", "name", "value"),
    [
        ("answer", "prediction", A),
        ("answer", "prediction", ""),
        ("Answer", "Model Output", A),
        ("answer", "result", "Paris"),
        ("answer", "mistral_answer", A),
        ("answer", "predictions", [{"text": A}]),
        ("response", "generated_text", A),
        ("output", "predict", A),
        ("Antwort", "prediction", A),
    ],
)
def test_an_answer_that_may_be_the_gold_one_is_asked_for(gold, name, value):
    record = {gold: C[1], name: value, "chunks": C}
    with pytest.raises(GroundingError, match=f"could be in '{gold}' or '{name}'.*--answer-column"):
        read(record)
    assert read(record, columns=Columns(gold))[0].answer == C[1]


@pytest.mark.parametrize(
    "beside",
    [
        {"result": "PASS"}, {"prediction": 0.93}, {"prediction": "hallucinated"}, {"output": A},
        {"expected_answer": Q, "gt_answer": Q, "reference_response": Q}, {"result": {"reason": "It is fine."}},
    ],
)  # fmt: skip
def test_a_grade_a_gold_answer_or_a_copy_beside_the_answer_is_no_prediction(beside):
    assert read({"answer": A, "chunks": C} | beside)[0].answer == A


@pytest.mark.parametrize("column", ["model", "Run", "temperature", "chunk_size", "retriever"])
def test_rows_that_another_column_tells_apart_are_not_joined(column):
    notices = []
    sheet = f"id,answer,context,{column},rank,doc_title\n1,a,x,1,1,X\n1,a,y,,2,Y\n1,a,z,2,1,Z\n"
    assert [texts for *_, texts in content(read(sheet, notify=notices.append))] == [["x", "y"], ["z"]]
    assert "not joined to it: row 4" in " ".join(notices)


def test_chosen_columns():
    assert content(read("Said,Found\na,b", columns=Columns("said", ("found",)))) == [(None, "a", ["b"])]


@pytest.mark.parametrize(
    ("rows", "answers"),
    [
        ('a,b\n"c,d\ne,f\ng,h\n', ["a", None, "e", "g"]),
        ('a,b\n"c,d\ne,f\n"g, too",h\n', ["a", None, "e", "g, too"]),
        ('a,b\n"c,d\ne,12"\ng,h\n', ["a", None, "e", "g"]),
        ('a,"b\nthe "c" end"\ng,h\n', [None, None, "g"]),
    ],
    ids=["never closed", "before a quoted cell", "closed by another", "inside a cell of two lines"],
)
def test_a_stray_quotation_mark_costs_only_its_own_row(rows, answers):
    assert [None if case.error else case.answer for case in read(f"answer,context\n{rows}")] == answers


@pytest.mark.parametrize(
    ("sheet", "chunks", "notice"),
    [
        ("answer,context\na,x\n,y\n", [["x"], ["y"]], "nothing to check: row 3"),
        ("question,answer,context\nq,a,x\nq,,y\n", [["x"], ["y"]], "nothing to check: row 3"),
        ("answer,chunk\na,x\n,y\n", [["x", "y"]], "as further sources: row 3"),
        ("id,answer,context\n1,a,x\n1,a,y\n", [["x", "y"]], "as further sources: row 3"),
    ],
)
def test_rows_are_joined_only_on_a_sign_and_never_silently(sheet, chunks, notice):
    notices = []
    assert [texts for *_, texts in content(read(sheet, notify=notices.append))] == chunks
    assert notice in " ".join(notices)


def workbook(merge=None, formats=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if merge:
        sheet.merge_cells(merge)
    for cell, form in dict(formats).items():
        sheet[cell].number_format = form
    book.save(out := io.BytesIO())
    return out.getvalue()


def test_an_id_on_another_sheet_is_another_answer():
    header = ["id", "answer", "context"]
    assert content(read(workbook(a=[header, [1, "a", "x"]], b=[header, [1, "a", "y"]]))) == [
        (None, "a", ["x"]),
        (None, "a", ["y"]),
    ]


@pytest.mark.filterwarnings("error::DeprecationWarning")
def test_a_merged_cell_belongs_to_each_of_its_rows():
    rows = [["answer", "context"], ["a", "x"], ["b", "y"]]
    assert content(read(workbook("B2:B3", data=rows))) == [(None, "a", ["x"]), (None, "b", ["x"])]
    assert content(read(workbook("A2:A3", data=rows))) == [(None, "a", ["x", "y"])]


def test_an_opendocument_sheet_is_read():
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    rows = "".join(f"<table:table-row>{cell(a)}{cell(b)}</table:table-row>" for a, b in (("answer", "context"), "ax"))
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="data">{rows}</table:table>')
    assert content(read(out.getvalue())) == [(None, "a", ["x"])]


@pytest.mark.parametrize(
    ("value", "form", "shown"),
    [(0.15, "0%", "15%"), (0.0725, "0.0%", "7.25%"), (15, '0"%"', "15%"), (-9.5, "[$€-407]#,##0.00", "-€9.5"),
     (1200, '"$"#,##0', "$1200"), (7, "[$-409]0", "7")],
)  # fmt: skip
def test_a_cell_keeps_its_percent_or_currency_sign(value, form, shown):
    assert read(workbook(formats={"A2": form}, data=[["answer", "context"], [value, "x"]]))[0].answer == shown


def test_unknown_columns_are_found_behind_a_cover_sheet_and_with_a_blank_header_cell():
    data = [["March run"], [None, "Said", "Found"], *([n, "An answer.", "Its source."] for n in range(3))]
    rows = Reader().rows(InputFile("a.xlsx", workbook(cover=[["About"], ["Run", "March"]], data=data)))
    assert [row.values for row in rows] == [
        {"column 1": n, "Said": "An answer.", "Found": "Its source."} for n in range(3)
    ]


LONG = "It's a filler sentence about the tower. " * 12


@pytest.mark.parametrize(
    "chunks",
    [
        f"[Document(id=03d7, content: '{LONG[:100]}...', meta: {{'a': 'b'}}, score: 0.5)]",
        [f"Document(id=03d7, content: '{LONG[:100]}...')"],
        [f"Node ID: 48b8\nText: {LONG[:347]}...\nScore:  0.400\n"],
        f"> Source (Doc id: 48b8): {LONG[:97]}...\n\n> Source (Doc id: 48b9): Short.",
    ],
    ids=["haystack list", "haystack texts", "llamaindex node", "llamaindex sources"],
)
def test_a_printed_document_that_was_cut_short_is_named(chunks):
    assert "cuts short" in read({"answer": A, "chunks": chunks})[0].error


def test_a_printed_document_that_is_whole_is_read():
    (case,) = read({"answer": A, "chunks": "[Document(id=d7e0, content: 'It's short...', meta: {'url': 'x.pdf'})]"})
    assert case.chunks == (Chunk("It's short...", source="x.pdf"),)


@pytest.mark.parametrize(
    "text", ["a\nb\n\nc", "a\nb\n---\nc", "[1] a\nb\n[2] c", '["a\\nb", "c"]', "Source 1: a\nb\n\nSource 2: c"]
)
def test_pasting_many_chunks(text):
    assert split_pasted(text) == (Chunk("a\nb"), Chunk("c"))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("エレベーターの定員は90人です。", "cp932"),
        ("Этот лифт вмещает не более 46 человек и работает каждый день.", "cp1251"),
        ("It’s €90.", "cp1252"),
        ("엘리베이터 정원은 46명입니다.", "cp949"), ("電梯可載90人。", "big5"),
        ("Åsa köpte två äpplen.", "cp1252"), ("The café 🙂", "utf-16-be"),
    ],
)  # fmt: skip
def test_text_is_read_in_the_encoding_that_it_was_saved_in(text, encoding):
    plain = "It is open.,It is open.\r\n" * (3000 * (encoding == "cp1252"))  # more than one block
    assert content(read(f"answer,context\r\n{plain}{text},{text}\r\n".encode(encoding)))[-1] == (None, text, [text])


@pytest.mark.parametrize("cell", ["System.Object[]", "[object Object],[object Object]"])
def test_a_list_that_was_saved_as_the_name_of_its_type_is_named(cell):
    assert "PowerShell" in read(f'#TYPE PSCustomObject\n"answer","contexts"\n"{A}","{cell}"\n')[0].error


@pytest.mark.parametrize("is_in_one_cell", [False, True])
def test_a_parquet_file_that_repeats_a_long_value_is_refused(is_in_one_cell):
    texts = pa.DictionaryArray.from_arrays(pa.array([0] * 1000, pa.int32()), ["word " * 200_000])
    table = pa.table({"chunks": pa.ListArray.from_arrays([0, 1000], texts) if is_in_one_cell else texts})
    pq.write_table(table, out := io.BytesIO(), compression="zstd", store_schema=False, write_statistics=False)
    with pytest.raises(GroundingError, match="over 256 MB unpacked"):
        read(out.getvalue())


def test_a_stray_cell_far_from_the_table_is_named():
    book = openpyxl.Workbook()
    book.active.append(["answer", "context"])
    book.active["Z1048576"] = "x"
    book.save(out := io.BytesIO())
    with pytest.raises(GroundingError, match="a cell at Z1048576"):
        read(out.getvalue())
