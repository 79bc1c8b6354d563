"""What must hold for any text. The generators favour the characters that the parsers look for."""

import json
import random
import re
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from grounding import check
from grounding.errors import InputError
from grounding.files.chunk_values import cell_chunks
from grounding.files.literals import read_literal
from grounding.files.samples import sample
from grounding.reading.languages import language_for
from grounding.reading.quantities.reading import read_quantities
from grounding.reading.text.json_text import read_json
from grounding.repair.edits import EditKind, apart, apply_edits, compose, edit_at

PIECES = [
    *"[]()|#*`\"'{}:,.;-/$%\\\n\r\t 0159", "[1]", "[2]", "\n\n", "- ", "1. ", "```", "|---|---|\n", "Sources:",
    " not ", "park ", "The lake ", "million ", " pm", "May ", " km", "twenty ", "half ", "about ", " and ", "é",
    "İ", "ﬁ", "🎉", "湖", "。", "三", "½", "²", "٣", "\u00ad", '{"a": ', "true", "null", "Monday", "\u2028", "Sure! ",
    "I cannot find ", ", but ", "2021-03-04", "10:30", "\ud800",
]  # fmt: skip
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join)


@given(texts, st.lists(texts, max_size=3), texts)
def test_every_range_slices_its_text(answer, chunks, question):
    done = 0
    for claim in check(answer, chunks, question=question, strict=False).claims:
        assert done <= claim.start < claim.end
        assert answer[claim.start : claim.end] == claim.text
        assert 0 <= claim.score <= 1
        done = claim.end
        for finding in claim.findings:
            assert claim.start <= finding.start < finding.end <= claim.end
            assert answer[finding.start : finding.end] == finding.text
        for place in claim.evidence:
            assert 0 <= place.start <= place.end <= len(chunks[place.chunk - 1])


@given(texts)
def test_no_word_of_an_answer_is_left_out(text):
    answer = text.replace("park", "zebra")
    covered = "".join(claim.text for claim in check(answer, [], strict=False).claims)
    assert covered.count("zebra") == answer.count("zebra")


@given(texts.filter(lambda text: "[" not in text and "²" not in text), st.lists(texts, min_size=2, max_size=4))
def test_the_order_of_uncited_chunks_does_not_matter(answer, chunks):
    one, other = (check(answer, order, strict=False).claims for order in (chunks, chunks[::-1]))
    assert [(c.status, c.score) for c in one if not c.cites] == [(c.status, c.score) for c in other if not c.cites]


@given(st.integers(0, 10**9), st.integers(0, 2))
def test_a_number_reads_the_same_in_english_and_german(number, decimals):
    value = number / 10**decimals
    english = f"{value:,.{decimals}f}"
    assert read_quantities(english, language_for("en"))[0].values[0] == value
    assert read_quantities(english.translate(str.maketrans(",.", ".,")), language_for("de"))[0].values[0] == value


@given(st.lists(texts, max_size=4))
def test_printed_lists_read_back(items):
    assert read_literal(repr(items)) == items
    assert read_literal("[" + "\n ".join(map(repr, items)) + "]") == items
    assert [chunk.text for chunk in cell_chunks(json.dumps(items))] == json.loads(json.dumps(items))


@given(texts, st.booleans())
def test_a_cell_is_read_or_refused(cell, barred):
    try:
        assert all(isinstance(chunk.text, str) for chunk in cell_chunks(cell, barred=barred))
    except InputError as error:
        assert "chunk" in str(error) or "nested" in str(error)


@given(st.text("abc", max_size=12), st.data())
def test_composed_edits_do_what_two_rounds_do(text, data):
    def some_edits(of):
        ranges = data.draw(
            st.lists(st.tuples(st.integers(0, len(of)), st.integers(0, 3), st.text("XY", max_size=3)), max_size=3)
        )
        return apart(
            edit_at(EditKind.NUMBER, of, start, min(len(of), start + size), after) for start, size, after in ranges
        )

    first = some_edits(text)
    second = some_edits(middle := apply_edits(text, first))
    assert apply_edits(text, compose(text, first, second)) == apply_edits(middle, second)


@given(texts)
def test_a_json_string_reads_as_json_reads_it_and_each_character_is_placed(text):
    written = json.dumps({"name": text})
    ((_, _, ((field,),)),) = read_json(written)
    said = json.loads(written)["name"]
    if not set(said) & set("\b\f\r\t"):
        assert field.value == said
        assert [json.loads(f'"{written[a:b]}"') for a, b in pairwise(field.positions)] == list(said)


def test_a_copy_is_never_flagged_and_a_changed_digit_never_passes_plainly():
    chance, rows = random.Random(0), [json.loads(line) for line in sample("batch.jsonl").data.splitlines()]
    pairs = {
        (text, chunk)
        for row in rows
        for chunk in row["chunks"]
        if isinstance(chunk, str)
        for text in re.findall(r"[A-Z][^.|\n]*\d[^.|\n]*\.(?!\d)", chunk)
    }
    assert len(pairs) > 50
    for text, chunk in sorted(pairs):
        assert [claim.flagged or claim.doubtful for claim in check(text, [chunk]).claims] == [False]
        place = chance.choice([match.start() for match in re.finditer(r"\d+", text)])
        changed = text[:place] + chance.choice("123456789".replace(text[place], "")) + text[place + 1 :]
        assert any(claim.flagged or claim.doubtful for claim in check(changed, [chunk]).claims), changed
