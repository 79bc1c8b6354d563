"""What must not pass: a figure that is only asked, a fact beside a refusal, another currency, an invented file."""

import pytest

from grounding import check

WARRANTY = ["The warranty covers parts and labour."]


def statuses(answer, chunks, question=None):
    return [(claim.text, str(claim.status)) for claim in check(answer, chunks, question=question).checked]


@pytest.mark.parametrize(
    ("question", "answer", "status"),
    [
        ("Does the warranty last 10 years?", "Yes, the warranty lasts 10 years.", "flagged"),
        ("does my warranty last 10 years", "The warranty lasts 10 years and covers parts.", "flagged"),
        ("Why does the warranty last 10 years?", "The warranty lasts 10 years and covers parts.", "flagged"),
        ("I heard the warranty lasts 10 years. True?", "The warranty lasts 10 years and covers parts.", "flagged"),
        ("Does the warranty cover floods?", "Yes, it also covers flood damage.", "flagged"),
        ("I ordered 3 kettles, are they covered?", "The warranty covers parts for your 3 kettles.", "grounded"),
        ("What is covered on 3 kettles?", "On 3 kettles, the warranty covers parts.", "grounded"),
    ],
)
def test_what_is_only_asked_backs_nothing(question, answer, status):
    assert check(answer, WARRANTY, question=question).status == status


@pytest.mark.parametrize(
    ("answer", "claim"),
    [
        ("Take 900 mg daily, as there is no data on higher doses.", ("Take 900 mg daily,", "wrong-number")),
        ("Take 900 mg daily (higher doses are not specified).", ("Take 900 mg daily", "wrong-number")),
        ("There is no data on higher doses, take 900 mg daily.", ("take 900 mg daily.", "wrong-number")),
        (
            "Drink grapefruit juice because the documents do not say otherwise.",
            ("Drink grapefruit juice", "unsupported"),
        ),
        (
            "The drug is safe in pregnancy, and there is no data on alcohol.",
            ("The drug is safe in pregnancy,", "unsupported"),
        ),
        (
            "I'm happy to confirm your refund was approved.",
            ("I'm happy to confirm your refund was approved.", "unsupported"),
        ),
    ],
)
def test_an_exemption_covers_its_own_words_only(answer, claim):
    assert statuses(answer, ["Take 200 mg daily."]) == [claim]


@pytest.mark.parametrize(
    "answer",
    [
        "Regarding the fee, I could not find it.",
        "The price and the fee are not specified.",
        "Side effects such as nausea are not mentioned.",
        "For the 500 mg tablet, I could not find a daily dose.",
    ],
)
def test_what_a_refusal_is_about_is_no_claim(answer):
    assert statuses(answer, ["Take 200 mg daily."], "What about the 500 mg tablet?") == []


@pytest.mark.parametrize(
    ("stated", "given", "status"),
    [
        ("USD 40", "AUD 40", "flagged"),
        ("US$40", "$40 CAD", "flagged"),
        ("JPY 40", "CNY 40", "flagged"),
        ("USD 40", "SEK 40", "flagged"),
        ("£40", "40 lb", "flagged"),
        ("10 GB", "10 Gb", "flagged"),
        ("$101", "USD 100", "flagged"),
        ("$40", "AUD 40", "grounded"),
        ("USD 40", "$40", "grounded"),
        ("£40", "40 pounds", "grounded"),
        ("12 MB", "96 Mb", "grounded"),
    ],
)
def test_only_a_sign_that_several_units_share_stands_for_another(stated, given, status):
    assert check(f"The limit is {stated}.", [f"The limit is {given}."]).status == status


@pytest.mark.parametrize(
    ("denied", "affirmed"),
    [
        ("Il parcheggio non è gratuito.", "Il parcheggio è gratuito."),
        ("Parkeren is niet gratis.", "Parkeren is gratis."),
        ("Парковка не бесплатная.", "Парковка бесплатная."),
        ("駐車場は無料ではありません。", "駐車場は無料です。"),
    ],
)
def test_where_negations_are_not_read_only_a_copy_gets_a_plain_tick(denied, affirmed):
    pairs = (denied, affirmed), (affirmed, denied), (denied, denied)
    claims = [check(answer, [chunk]).claims[0] for answer, chunk in pairs]
    assert [claim.doubtful or claim.flagged for claim in claims] == [True, True, False]


@pytest.mark.parametrize(
    ("marker", "chunk", "citation"),
    [
        ("(safety-report.pdf, p. 12)", {"source": "docs/lift.pdf"}, "missing"),
        ("[Source: safety.pdf]", {"title": "lift.pdf"}, "missing"),
        ("[other.pdf#page=12]", {"source": "lift.pdf"}, "missing"),
        ("[kb#19]", {"id": "kb#4"}, "missing"),
        ("(lift.pdf)", {"source": "docs/lift.pdf"}, "ok"),
        ("(as in lift.pdf)", {"source": "docs/lift.pdf"}, "ok"),
        ("(Annual lift.pdf)", {"source": "docs/lift.pdf"}, "unresolved"),
        ("【4:0†safety.pdf】", {"source": "docs/lift.pdf"}, "unresolved"),
        ("(safety-report.pdf)", {}, "unresolved"),
    ],
)
def test_a_file_that_is_not_among_named_sources_is_a_missing_citation(marker, chunk, citation):
    report = check(f"The lift carries 46 visitors {marker}.", [{"text": "The lift carries 46 visitors."} | chunk])
    assert (report.claims[0].citation, report.status == "flagged") == (citation, citation == "missing")
