import gzip
import io
import json
from pathlib import Path

import docx
import numpy as np
import pandas as pd
import pypdf
import pytest

from grounding import Chunk, GroundingError
from grounding.files.cases import Reader
from grounding.files.chunk_values import split_pasted
from grounding.files.columns import Columns
from grounding.files.documents import read_document
from grounding.files.opening import Source

Q, A, C = "When?", "At 9, in the café [2].", ["It's shut on Monday.", "The café opens at 9."]
DOCUMENTS = [{"page_content": text, "metadata": {"source": "hours.md"}} for text in C]
SHEET = f'question,answer,chunk_1,chunk_2\n{Q},"{A}",{C[0]},{C[1]}\n'


def read(data, name="file", **options):
    data = data if isinstance(data, bytes) else (data if isinstance(data, str) else json.dumps(data)).encode()
    return list(Reader(**options).read(Source(name, data)))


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
    "old phoenix": {"input": Q, "output": A, "reference": "\n\n".join(C)},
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
    assert case.chunks[1].label == ("guide.pdf, page 2" if "langchain" in path.name else "")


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
    (case,) = read({"answer": A, "chunks": f"[__import__('pathlib').Path('{tmp_path}/ran').touch()]"})
    assert case.error
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ('{"answer": "x", "chunks": [', "not valid JSON"),
        ('{"answer": null, "chunks": []}', "the answer is missing"),
        ('{"answer": "x"}', "No column holds the chunks"),
        ('{"answer": "x", "chunks": [["a", "b"]]}', "chunk 1 is a list"),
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
        (b"PK\x03\x04 not a workbook", "damaged"),
        (b"PAR1 not parquet", "Parquet"),
        (b"\x89PNG\r\n\0\0\0", "not a text file|No column"),
    ],
    ids=range(9),
)
def test_a_file_that_cannot_be_used_says_why(data, message):
    with pytest.raises(GroundingError, match=message):
        read(data)


def test_chosen_columns():
    assert content(read("Said,Found\na,b", columns=Columns("said", ("found",)))) == [(None, "a", ["b"])]


def test_an_unclosed_quotation_mark_is_an_error_and_not_one_long_cell():
    assert "lines 3 to 4" in read('answer,context\na,b\n"c,d\ne,f\n')[1].error


@pytest.mark.parametrize(
    "text", ["a\nb\n\nc", "a\nb\n---\nc", "[1] a\nb\n[2] c", '["a\\nb", "c"]', "Source 1: a\nb\n\nSource 2: c"]
)
def test_pasting_many_chunks(text):
    assert split_pasted(text) == (Chunk("a\nb"), Chunk("c"))


def pdf(pages, password=None):
    names = pypdf.generic
    writer = pypdf.PdfWriter()
    font = names.DictionaryObject(
        {
            names.NameObject(k): names.NameObject(v)
            for k, v in {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}.items()
        }
    )
    for text in pages:
        page = writer.add_blank_page(300, 300)
        page[names.NameObject("/Resources")] = names.DictionaryObject(
            {names.NameObject("/Font"): names.DictionaryObject({names.NameObject("/F"): font})}
        )
        stream = names.DecodedStreamObject()
        stream.set_data(f"BT /F 12 Tf 10 200 Td ({text}) Tj ET".encode())
        page.replace_contents(stream)
    if password:
        writer.encrypt(password, algorithm="RC4-128")
    writer.write(out := io.BytesIO())
    return Source("guide.pdf", out.getvalue())


def test_a_pdf_remembers_its_pages_and_names_those_without_text():
    notices = []
    chunks = read_document(pdf(["Opens at 9.", "", "Shut Monday."]), notices.append)
    assert [(chunk.text, chunk.label) for chunk in chunks] == [
        ("Opens at 9.", "guide.pdf, page 1"),
        ("Shut Monday.", "guide.pdf, page 3"),
    ]
    assert "no text on page 2" in notices[0]


def test_scanned_and_encrypted_pdfs():
    with pytest.raises(GroundingError, match="probably scanned"):
        read_document(pdf([""]), print)
    with pytest.raises(GroundingError, match="is encrypted"):
        read_document(pdf(["Secret."], "word"), print)


def test_a_word_document_keeps_its_tables():
    document = docx.Document()
    document.add_paragraph("Prices")
    for cell, text in zip(document.add_table(2, 2)._cells, ["Room", "Cost", "Single", "$60"], strict=True):
        cell.text = text
    document.save(out := io.BytesIO())
    (chunk,) = read_document(Source("a.docx", out.getvalue()), print)
    assert chunk.text == "Prices\n\n| Room | Cost |\n| --- | --- |\n| Single | $60 |"
