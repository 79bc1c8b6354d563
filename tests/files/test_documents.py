import io
import random
import textwrap
import zipfile

import docx
import openpyxl
import pypdf
import pytest
from hypothesis import given
from hypothesis import strategies as st

from files.test_tables import workbook
from grounding import GroundingError, check
from grounding.files.documents import read_document
from grounding.files.documents.layout import CHUNK_SIZE, pieces
from grounding.files.opening import InputFile


def texts(source, notify=print):
    return [chunk.text for chunk in read_document(source, notify)]


def pdf(pages, password=None, **encryption):
    """A page is a text, or rows of cells that are set out in columns."""
    names = pypdf.generic
    writer = pypdf.PdfWriter()
    font = names.DictionaryObject(
        {
            names.NameObject(k): names.NameObject(v)
            for k, v in {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}.items()
        }
    )
    for text in pages:
        page = writer.add_blank_page(600, 900)
        page[names.NameObject("/Resources")] = names.DictionaryObject(
            {names.NameObject("/Font"): names.DictionaryObject({names.NameObject("/F"): font})}
        )
        stream = names.DecodedStreamObject()
        rows = [[line] for line in text.split("\n")] if isinstance(text, str) else text
        cells = ((10 + 90 * x, 880 - 14 * y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row))
        stream.set_data(" ".join(f"BT /F 12 Tf {x} {y} Td ({cell}) Tj ET" for x, y, cell in cells).encode())
        page.replace_contents(stream)
    if password is not None:
        writer.encrypt(password, algorithm="AES-256", **encryption)
    writer.write(out := io.BytesIO())
    return InputFile("guide.pdf", out.getvalue())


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
    (chunk,) = read_document(InputFile("a.docx", out.getvalue()), print)
    assert chunk.text == "Prices\n\n| Room | Cost |\n| --- | --- |\n| Single | $60 |"


def test_a_pdf_that_only_forbids_copying_opens():
    assert texts(pdf(["Opens at 9."], "", owner_password="owner", permissions_flag=0)) == ["Opens at 9."]


def test_a_page_is_unwrapped_and_cut_between_sentences():
    prose = " ".join(f"The lift in the north tower of Hall {n} carries {n + 40} visitors." for n in range(60))
    found = texts(pdf([textwrap.fill(prose, 80)]))
    assert (" ".join(found), len(found), {text[-1] for text in found}) == (prose, 3, {"."})


def test_a_figure_in_a_plain_pdf_table_is_tied_to_its_row():
    rows = [["Plans"], ["", "Price", "Storage"], ["Basic", "$10", ""], ["Pro", "$25", "200 GB"], ["Prices may change."]]
    chunks = read_document(pdf([rows]), print)
    claims = check("The Pro plan has a price of $25. The Basic plan has a price of $25.", chunks).claims
    assert [claim.status for claim in claims] == ["supported", "wrong-number"]
    assert chunks[0].text.endswith("| Basic | $10 |  |\n| Pro | $25 | 200 GB |\n\nPrices may change.")


def test_a_list_in_a_pdf_is_no_table():
    assert "|" not in texts(pdf([[["1.", "2 eggs"], ["2.", "3 cups"], ["3.", "1 pinch"]]]))[0]


def word(body, **parts):
    """XML without its prefixes, as the parts of a file that python-docx wrote."""
    docx.Document().save(blank := io.BytesIO())
    own = {f"word/{name}.xml": xml for name, xml in (parts | {"document": f"<body>{body}</body>"}).items()}
    with zipfile.ZipFile(blank) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
        for name in sorted({*old.namelist(), *own}):
            space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
            new.writestr(name, f'<document xmlns="{space}">{own[name]}</document>' if name in own else old.read(name))
    return InputFile("a.docx", out.getvalue())


def run(text):
    return f"<r><t>{text}</t></r>"


def paragraph(text):
    return f"<p>{run(text)}</p>"


def table(*rows):
    return "<tbl>" + "".join("<tr>" + "".join(f"<tc>{cell}</tc>" for cell in row) + "</tr>" for row in rows) + "</tbl>"


def test_tracked_changes_are_read_as_accepted():
    notices = []
    body = (
        f"<p>{run('Dogs are ')}<ins>{run('not ')}</ins><moveFrom>{run('ever ')}</moveFrom>{run('allowed for ')}"
        f"<del><r><delText>14</delText></r></del><ins>{run('30')}</ins>{run(' days.')}</p>"
        f"<tbl><tr><trPr><del/></trPr><tc>{paragraph('Gone')}</tc></tr></tbl>"
    )
    assert texts(word(body), notices.append) == ["Dogs are not allowed for 30 days."]
    assert "tracked changes" in notices[0]


def test_no_part_of_a_word_document_is_left_out():
    box = f"<txbxContent>{paragraph('Box.')}</txbxContent>"
    body = (
        f"<sdt><sdtContent>{paragraph('Control.')}</sdtContent></sdt>"
        f"<sdt><sdtPr><showingPlcHdr/></sdtPr><sdtContent>{paragraph('Click here.')}</sdtContent></sdt>"
        f"<p><r><AlternateContent><Choice>{box}</Choice><Fallback>{box}</Fallback></AlternateContent></r></p>"
        + table([paragraph("Rent"), paragraph("950 euros") + table([paragraph("Nested.")])])
    )
    parts = {name: paragraph(f"{name}.") for name in ("endnotes", "footer1", "footnotes", "header1")}
    found = texts(word(body, **parts, header2=parts["header1"]))[0].split("\n\n")
    assert found == ["Control.", "Box.", "Rent: 950 euros", "Nested.", *(f"{name}." for name in parts)]


def test_a_note_mark_is_no_digit_and_struck_text_says_nothing():
    mark, struck = '<r><rPr><vertAlign val="superscript"/></rPr><t>1</t></r>', "<r><rPr><strike/></rPr><t>$50 </t></r>"
    assert texts(word(f"<p>{run('The fee is ')}{struck}{run('$25')}{mark}</p>")) == ["The fee is $25¹"]
    assert texts(pdf(["The fee is $25) Tj /F 7 Tf 5 Ts (1) Tj /F 12 Tf 0 Ts ( a visit."])) == [
        "The fee is $25¹ a visit."
    ]


def test_a_header_of_two_rows_names_each_column_and_a_hidden_sheet_backs_nothing():
    prices = [["Plan", "Price"], [None, "Monthly", "Yearly"], ["Basic", 10, 100], ["Pro", 20, "=B4*10"]]
    book, notices = openpyxl.load_workbook(io.BytesIO(workbook("B1:C1", Old=[["Basic", 7]], New=prices))), []
    book.active, book["Old"].sheet_state = 1, "hidden"
    book.save(out := io.BytesIO())
    (text,) = texts(InputFile("a.xlsx", out.getvalue()), notices.append)
    assert text.startswith("| Plan | Price Monthly | Price Yearly |\n| --- | --- | --- |\n| Basic | 10 | 100 |")
    assert ("never calculated" in notices[0], "hidden sheets were not read: Old" in notices[1]) == (True, True)


def test_a_workbook_is_read_as_tables():
    data = workbook(formats={"B4": "0%"}, Rates=[["Tax rates"], [], ["Country", "Rate"], ["Norway", 0.25]])
    (chunk,) = read_document(InputFile("tax.xlsx", data), print)
    assert chunk.text == "Tax rates\n\n| Country | Rate |\n| --- | --- |\n| Norway | 25% |"
    assert chunk.label == "tax.xlsx, sheet Rates"


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("scan.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "is an image"),
        ("scan", b"\x89PNG\r\n\x1a\n" + random.Random(0).randbytes(900), "not a text file"),
        ("notes.rtf", b"{\\rtf1 Opens at 9.}", "cannot be a source"),
        ("a.docx", word("<p>").data, "cannot be read as a Word document"),
    ],
    ids=["image", "nameless image", "rtf", "broken xml"],
)
def test_what_is_no_text_is_refused(name, data, message):
    with pytest.raises(GroundingError, match=message):
        read_document(InputFile(name, data), print)


def test_each_part_of_a_long_table_has_its_header():
    header, rows = "| Room | Cost |\n|---|---|\n", [f"| Room {n} | ${n} |" for n in range(400)]
    found = list(pieces(header + "\n".join(rows)))
    assert all(part.startswith(header) and len(part) <= CHUNK_SIZE for part in found)
    assert [row for part in found for row in part.split("\n")[2:]] == rows


@given(
    st.lists(st.sampled_from(["The lift is old. " * 40, "word " * 300, "\n", "\n\n", "- item", "# Title", "字" * 900]))
)
def test_cutting_loses_no_text(parts):
    text = "".join(parts)
    assert "".join("".join(pieces(text)).split()) == "".join(text.split())
    assert all(len(piece) <= CHUNK_SIZE for piece in pieces(text))
