"""A figure is checked against the fact that it speaks of, whatever the source's layout."""

import pytest

from grounding import Chunk, check

PLANS = [Chunk("It costs $9 a month.", title="Basic plan"), Chunk("It costs $29 a month.", title="Pro plan")]
RENT = "Rent for the years ended December 31, 2023, 2022 and 2021 was $17, $14 and $12, respectively."


def numbers(answer, *chunks, question=None):
    claim = check(answer, chunks, question=question).claims[0]
    return claim.status, [(f.text, f.expected) for f in claim.findings if f.kind == "number"]


@pytest.mark.parametrize(
    ("answer", "chunks", "wrong", "right"),
    [
        ("The Basic plan costs {} a month.", PLANS, "$29", "$9"),
        ("The rent is {}.", ["Rent: $1,200\nDeposit: $2,400"], "$2,400", "$1,200"),
        ("The rent is {}.", ['{"rent": "$1,200", "deposit": "$2,400"}'], "$2,400", "$1,200"),
        ("The rent is {}.", ["## Rent\nIt is $1,200.\n\n## Deposit\nIt is $2,400."], "$2,400", "$1,200"),
        ("Give {}.", ["Give 15 mg/kg."], "15 mg", "15 mg/kg"),
        ("The link runs at {}.", ["The link runs at 10 Gb/s."], "10 GB/s", "10 Gb/s"),
        ("The pressure is {}.", ["The pressure is 35 psi."], "35 bar", "35 psi"),
        ("Delivery takes {}.", ["Delivery takes 3 to 30 days."], "3 days", "3 to 30 days"),
        ("The Basic plan currently costs {} a month, billed in advance.", PLANS, "$29", "$9"),
        ("Business guests may bring {}.", ["## Economy\nBring 23 kg.\n\n## Business\nBring 32 kg."], "23 kg", "32 kg"),
        ("The X200 weighs {}.", ["The X200 and X300 weigh 1.4 kg and 1.9 kg respectively."], "1.9 kg", "1.4 kg"),
        (
            "Employees get {} of maternity leave.",
            ["Maternity leave\n9 weeks.\n\nCarer leave\n2 weeks."],
            "2 weeks",
            "9 weeks",
        ),
        ("Dr Lee's clinic is in room {}.", ["Dr Lee: room 204. Dr Patel: room 310."], "310", "204"),
        ("The late fee is {}.", ["<dl><dt>Late fee</dt><dd>$15</dd><dt>Lost card</dt><dd>$40</dd></dl>"], "$40", "$15"),
        ("Rent in 2022 was {}.", [RENT], "$17", "$14"),
        ("Children pay {}.", ["Adults and children pay €14 and €6,\nrespectively."], "€14", "€6"),
        ("Old Mill has {} berths.", ["We run Pier and Old Mill. They have 25 and 40 berths respectively."], "25", "40"),
    ],
)
def test_another_value_for_the_same_thing_is_wrong_and_the_sources_value_passes(answer, chunks, wrong, right):
    assert numbers(answer.format(wrong), *chunks) == ("wrong-number", [(wrong, right)])
    assert numbers(answer.format(right), *chunks) == ("supported", [])


@pytest.mark.parametrize(
    ("answer", "chunk"),
    [
        ("The price is $30.", "The price rose from $20 to $30."),
        ("Delivery takes up to 30 days.", "Delivery takes 3 to 30 days."),
    ],
)
def test_an_end_of_a_range_may_stand_alone_where_the_words_say_so(answer, chunk):
    assert numbers(answer, chunk) == ("supported", [])


def test_the_rate_in_a_key_is_not_its_unit():
    assert numbers("The cook has 30 hours a week.", '{"job": "Cook", "hours_per_week": 30}') == ("supported", [])


def test_a_figure_that_is_nowhere_gets_no_value():
    assert numbers("The tower has 12 lifts.", "The tower has lifts. It cost $3 million.") == (
        "wrong-number",
        [("12", None)],
    )


def test_a_figure_that_may_follow_from_the_sources_is_a_doubt():
    chunk = "The sale takes 15% off, and members get a further 20% off."
    claim = check("In total members get 32% off in the sale.", [chunk]).claims[0]
    assert (claim.status, claim.doubtful) == ("supported", True)
    assert [(f.text, f.cause, f.expected) for f in claim.findings if f.kind == "number"] == [("32%", "derived", None)]


def test_every_figure_of_a_long_answer_is_worked():
    answer = " ".join(f"Item {n} costs ${n + 100} plus $7, so ${n + 107} in total." for n in range(1, 81))
    chunk = " ".join(f"Item {n} costs ${n + 100} plus $7." for n in range(1, 81))
    assert check(answer, [chunk]).claims[-1].workings[0].text == "$187"


def test_a_copy_among_many_like_sentences_gets_a_plain_tick():
    text = " ".join(f"Gallery {n} holds {7 * n} paintings from the north." for n in range(1, 10))
    assert [claim.findings for claim in check(text, [text]).claims] == [()] * 9


def test_a_row_of_an_answer_may_be_a_column_of_the_source():
    chunk = "| Period | Q2 2025 | Q2 2026 |\n|---|---|---|\n| Delay | 7 days | 9 days |"
    rows = "| Period | Delay |\n|---|---|\n| Q2 2026 | 9 days |\n| Q2 2025 | 9 days |"
    assert [claim.status for claim in check(rows, [chunk]).checked] == ["supported", "wrong-number"]


def test_a_long_list_of_unbacked_figures_is_flagged_and_said_not_to_be_worked():
    answer = f"The values are {', '.join(str(30011 + 37 * n) for n in range(30))}."
    assert "too many to work out" in check(answer, ["The values are 12, 15 and 19."])._repr_html_()


def test_a_name_in_the_wrong_field_is_not_bound_by_its_own_words():
    chunk = '{"claim_id": "MC-4082", "handler": "Ines Thackray", "assessor": "Dev Rao"}'
    (claim,) = check("Your claim handler is Dev Rao.", [chunk]).claims
    assert (claim.status, claim.findings[0].expected) == ("contradicted", "Ines Thackray")


def test_a_figure_of_the_opening_sentence_is_no_condition_of_the_next():
    text = "The café seats 80 guests. The lift carries {} visitors."
    assert check(text.format(90), [text.format(46)]).claims[1].findings[0].expected == "46"


def test_only_the_opposite_word_of_a_list_item_is_marked():
    answer = "According to the leaflet:\n\n1. Take the tablets before meals."
    assert [f.text for f in check(answer, ["Take the tablets after meals."]).claims[-1].findings] == ["before"]


@pytest.mark.parametrize(
    ("answer", "chunk", "first", "second"),
    [
        ("Adults pay {} and children pay {}.", "Tickets cost €14 for adults and €6 for children.", "€14", "€6"),
        ("The trial had {} men and {} women.", "Participants included 85 women and 120 men.", "120", "85"),
        ("Sales went from {} in 2022 to {} in 2023.", "Sales were $42 in 2023, and $39 in 2022.", "$39", "$42"),
        ("Sales went from {} in 2022 to {} in 2023.", "Sales were $42 in 2023. In 2022 they were $39.", "$39", "$42"),
        ("Rent was {} and {} in 2021 and 2022, respectively.", RENT, "$12", "$14"),
    ],
)
def test_two_figures_that_have_changed_places_fail_the_claim(answer, chunk, first, second):
    status, found = numbers(answer.format(second, first), chunk)
    assert status == "wrong-number"
    assert {pair for pair in found if pair[1]} <= {(second, first), (first, second)}
    assert numbers(answer.format(first, second), chunk) == ("supported", [])


def test_what_a_source_excludes_is_not_covered():
    chunks = ["The policy covers fire. It excludes flood damage."]
    statuses = [claim.status for claim in check("The policy covers fire. It covers flood damage.", chunks).claims]
    assert statuses == ["supported", "contradicted"]
