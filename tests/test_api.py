import datetime as dt

import pytest

from grounding import Chunk, GroundingError, check, check_many, grounded_bertscore, is_grounded, support

TEXT = "The lift carries 46 visitors."


@pytest.mark.parametrize(
    ("call", "also"),
    [
        (lambda: check(TEXT, [TEXT]).at(2), ValueError),
        (lambda: check(TEXT, [TEXT]).at("high"), TypeError),
        (lambda: check(TEXT, [TEXT]).claims[0].at(None), TypeError),
        (lambda: check(TEXT, [Chunk(None)]), TypeError),
        (lambda: check(TEXT, [TEXT], scorer=["nli"]), TypeError),
        (lambda: check(TEXT, [TEXT], scorer="calibrated", weights=5), TypeError),
        (lambda: check(TEXT, [Chunk(TEXT, date=dt.date(2020, 1, 1))], as_of=2026), TypeError),
        (lambda: support(None, TEXT), TypeError),
        (lambda: support(TEXT, [TEXT]), AttributeError),
        (lambda: is_grounded(None, [TEXT], 0.5), AttributeError),
        (lambda: is_grounded(TEXT, [None], 0.5), AttributeError),
        (lambda: is_grounded(TEXT, None, 0.5), TypeError),
        (lambda: grounded_bertscore(TEXT, [TEXT], model=5), TypeError),
        (lambda: check_many(5), TypeError),
        (lambda: check_many([], executor=4), AttributeError),
        (lambda: check_many([], answer_column=1), TypeError),
    ],
)
def test_a_bad_argument_raises_our_error_and_pythons(call, also):
    with pytest.raises(GroundingError) as raised:
        call()
    assert isinstance(raised.value, also)


@pytest.mark.parametrize("date", ["2030-01-01", dt.datetime(2030, 1, 1, 9)])
def test_a_chunks_date_may_be_a_text_or_a_moment(date):
    assert check(TEXT, [Chunk(TEXT, date=date)], as_of="2026-01-01").status == "flagged"


def test_half_an_emoji_loses_no_row():
    rows = [{"answer": f"{TEXT} \ud83d", "chunks": [TEXT], "note": "\ud83d"}, {"answer": TEXT, "chunks": [TEXT]}]
    found = check_many(rows)
    assert (found["status"].tolist(), found["answer"][0]) == (["grounded"] * 2, rows[0]["answer"])


def test_check_warns_of_a_document_that_printing_cut_short():
    with pytest.warns(UserWarning, match="LlamaIndex"):
        check(TEXT, [f"Node ID: 48b8\nText: {TEXT * 11}..."])
