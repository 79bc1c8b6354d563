"""Inspect's text below the browser: what is typed in a source's fields, and adding sources."""

import datetime as dt
import json
from pathlib import Path

import pytest

from grounding import check
from grounding.files.cases import Case
from grounding.files.chunk_values import as_chunks, chunk_to_json, split_pasted
from grounding.files.documents import read_document
from grounding.files.opening import InputFile
from grounding.judging.settings import Settings
from grounding.report import Chunk
from grounding.runs.batch import Result
from grounding.ui.state.changes import add, rearrange, unpack
from grounding.ui.state.draft import Text
from grounding.views.formats import Format, as_bytes

CAFE, LIFT = "The café 🙂 seats 80 guests.", "The lift carries 46 visitors."


def typed(**fields):
    shown = Text("The lift carries 90 visitors.", chunks=(Chunk(LIFT, source="report.pdf"),)).to_browser()
    shown["chunks"][0] |= fields
    return Text.from_browser(shown)


def response(name, before=None):
    pasted = (Path(__file__).parents[1] / "files" / "shapes" / f"{name}.json").read_text("utf-8")
    before = before or Text()
    return unpack(Text(pasted, before.question, before.chunks, before.keys))[0]


def document(name, text):
    return read_document(InputFile(name, text.encode()), print)


def verdicts(text):
    return [(claim.status, claim.cites) for claim in check(text.answer, text.chunks, strict=False).claims]


@pytest.mark.parametrize(
    ("name", "value", "label"),
    [
        ("page", "12-13", "page 12-13"), ("page", "iv", "page iv"), ("page", "p. 12", "p. 12"), ("page", "0", "page 0"),
        ("page", "slide 4", "slide 4"), ("page", "<b>7", "page <b>7"), ("date", "March 2026", "March 2026"),
        ("date", "03/04/2026", "03/04/2026"), ("date", "2026", "2026"), ("date", "<b>Q3", "<b>Q3"),
    ],
)  # fmt: skip
def test_a_page_or_date_is_kept_as_typed(name, value, label):
    text = typed(**{name: value})
    assert text.chunks[0].label == f"report.pdf, {label}"
    assert rearrange(text, "0", "up")[0].to_browser()["chunks"][0][name] == value
    assert as_chunks(map(chunk_to_json, text.chunks)) == text.chunks or value == "0"  # a file's pages start there
    results = [Result(Case("a", text.answer, text.chunks), check(text.answer, text.chunks))]
    assert f"<span>{label.replace('<b>', '&lt;b&gt;')}</span>" in as_bytes(results, Format.HTML, Settings()).decode()
    assert value in json.loads(as_bytes(results, Format.JSONL, Settings()))["sources"][0].values()


def test_a_typed_date_orders_the_sources_only_if_it_is_certain():
    dates = [typed(date=date).chunks[0].date for date in ("2026-03-02", "2 March 2026", "03/04/2026")]
    assert dates == [dt.date(2026, 3, 2), dt.date(2026, 3, 2), None]


def test_a_files_pages_and_dates_are_kept_and_read_back():
    fields = [{"page": page} for page in (0, "12-13", [4, 5], 7.0)] + [{"page_label": "iv", "date": "Spring"}]
    chunks = as_chunks({"text": LIFT, **one} for one in fields)
    assert [chunk.label for chunk in chunks] == ["page 1", "page 12-13", "page 4, 5", "page 8", "page iv, Spring"]
    assert as_chunks(map(chunk_to_json, chunks)) == chunks


@pytest.mark.parametrize(
    ("where", "cites"),
    [
        ("p. 13", (2,)), ("p. 12", (2,)), ("pp. 11–12", (1, 2)), ("pp. 11, 20", (1, 4)), ("p. v", (3,)),
        ("page 20", (4,)), ("p. A-3", (5,)), ("p. 113", (6,)), ("p. 3", (1, 2, 3, 4, 5, 6)),
    ],
)  # fmt: skip
def test_a_marker_names_the_chunks_that_share_a_page_with_it(where, cites):
    pages = (11, "12-13", "iv–vi", "p. 20", "A-3", "pp. 112-14")
    chunks = [{"text": LIFT, "source": "report.pdf", "page": page} for page in pages]
    assert check(f"The lift carries 46 visitors [report.pdf, {where}].", chunks).claims[0].cites == cites


@pytest.mark.parametrize("shape", ["openai-files", "openai-web", "gemini", "perplexity", "otlp-genai"])
def test_the_files_that_a_response_cites_fill_its_sources(shape):
    long = "Owls hoot at night.\n\n" * 150 + LIFT
    text, says = add(response(f"lacking-{shape}"), [*document("Lift.md", long), *document("cafe.md", CAFE)])
    assert verdicts(text) == [("supported", (1,)), ("wrong-number", (2,))]
    assert (says, len(text.chunks), len(text.keys)) == ("Filled in sources 1 and 2.", 2, 2)


def test_files_fill_one_at_a_time_and_another_file_takes_no_ones_place():
    text, says = add(response("lacking-openai-files"), document("owls.md", "Owls hoot."))
    assert says == "Added source 3. Text is still missing from sources 1 and 2."
    text, says = add(text, [*document("lift.md", LIFT), *document("bats.md", "Bats fly.")])
    assert says == "Filled in source 2. Added source 4. Text is still missing from source 1."
    assert verdicts(add(text, document("cafe.md", CAFE))[0]) == [("supported", (1,)), ("wrong-number", (2,))]


def test_files_that_were_added_first_fill_the_response_and_the_question_stays():
    before, _ = add(Text(question="How big?"), [*document("lift.md", LIFT), *document("cafe.md", CAFE)])
    text = response("lacking-openai-files", before)
    assert (text.question, verdicts(text)) == ("How big?", [("supported", (1,)), ("wrong-number", (2,))])


def test_pasted_texts_keep_the_names_and_citations_of_the_sources_that_they_fill():
    text, _ = add(response("lacking-gemini"), split_pasted(f"[1] {CAFE}\n[2] {LIFT}"))
    assert verdicts(text) == [("supported", (1,)), ("wrong-number", (2,))]
    assert add(typed(text="", page="7"), split_pasted(LIFT))[0].chunks == (Chunk(LIFT, None, "report.pdf", 7),)


def test_a_source_that_names_a_page_takes_that_page():
    pages = [Chunk(text, source="report.pdf", page=page) for page, text in enumerate((CAFE, LIFT), 1)]
    assert add(typed(text="", page="2"), pages)[0].chunks == (pages[1], pages[0])


def test_a_file_that_could_be_either_of_two_sources_fills_neither():
    gaps = tuple(Chunk("", source=f"https://{site}.example/index.html", lacks="Add it.") for site in "ab")
    text, _ = add(Text(chunks=gaps, keys=("a", "b")), document("index.html", LIFT))
    assert text.chunks == (*gaps, Chunk(LIFT, source="index.html"))


@pytest.mark.parametrize("form", ["{}\n\n{}", "{}\n---\n{}", "1. {}\n2. {}", "[1] {}\n[2] {}"])
def test_sources_pasted_into_one_field_can_be_split(form):
    text, _ = rearrange(Text(chunks=(Chunk(form.format(CAFE, LIFT)),)), "0", "split")
    assert text.chunks == (Chunk(CAFE), Chunk(LIFT))
