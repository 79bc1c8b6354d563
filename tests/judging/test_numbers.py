import re

import pytest

from grounding import check

BANDS = (
    "| Band | Discount | Time |\n|---|---|---|\n| up to 2 kg | 5% | 7 days |\n| 2-10 kg | 10% | 9 days |\n"
    "| 10-25 kg | 15% | 22 days |\n| over 25 kg | 20% | 16 days |"
)


def number_findings(answer, *chunks, question=None):
    claims = check(answer, chunks, question=question).claims
    return [(f.text, f.expected) for claim in claims for f in claim.findings if f.kind == "number"]


@pytest.mark.parametrize(
    ("stated", "given"),
    [
        ("1200 seats", "1,200 seats"), ("€5k", "5,000 euros"), ("USD 3.5 million", "$3,500,000"),
        ("£2bn", "2 billion pounds"), ("two hundred and fifty thousand", "250,000"),
        ("half a million", "500,000"), ("a dozen", "12"), ("1.5 hours", "90 minutes"), ("two weeks", "14 days"),
        ("0.5 g", "500 mg"), ("about 10 miles", "16 km"), ("68°F", "20 °C"), ("50%", "half"),
        ("25%", "a quarter"), ("two thirds", "2/3"), ("1.5 cups", "1 1/2 cups"), ("3.1%", "3.14%"),
        ("$2.5 million", "$2,480,000"), ("nearly 100", "98"), ("at least 20", "20"), ("under $50", "$45"),
        ("up to 30 days", "30 days"), ("200+", "214"), ("$2-3 million", "$2 million to $3 million"),
        ("10–15%", "10 to 15 percent"), ("9 am to 5 pm", "09:00-17:00"), ("noon", "12:00"),
        ("5:30 p.m.", "17:30"), ("March 2021", "4 March 2021"), ("2021", "2021-03-04"),
        ("the 4th of March", "March 4"), ("3/4/2021", "March 4, 2021"), ("the 1990s", "1994"),
        ("twenty-first", "21st"), ("minus 5 degrees", "−5 degrees"), ("50 cents", "$0.50"),
        ("version 3.10", "version 3.10.2"), ("1,00,000", "100000"), ("555-123-4567", "(555) 123-4567"),
        ("one year", "12 months"), ("24 hours", "a day"), ("0.25 percentage points", "25 basis points"),
        ("2 TB", "2,000 GB"), ("$5.00", "five dollars"), ("COVID-19", "COVID-19"), ("5mg", "5 milligrams"),
        ("15p", "£0.15"), ("11.5c", "11.5 cents"), ("0.25 points", "0.25 percentage points"),
        ("412 mg", "412, 236 and 305 mg"), ("2 milliseconds", "2,000 microseconds"),
    ],
)  # fmt: skip
def test_the_same_quantity(stated, given):
    report = check(f"The recorded figure was {stated}.", [f"The recorded figure was {given}."])
    assert (report.status, number_findings(report.answer, report.chunks[0].text)) == ("grounded", [])


@pytest.mark.parametrize(
    ("stated", "given"),
    [
        ("15", "150"), ("200 homes", "214 homes"), ("5 km", "5 miles"), ("5 ml", "5 mg"), ("£40", "€40"),
        ("12%", "-12%"), ("3 weeks", "3 days"), ("5 am", "5 pm"), ("4 May 1933", "4 May 1932"),
        ("2021-04-03", "2021-03-04"), ("$4M", "$4K"), ("20°F", "20°C"), ("2nd", "3rd"), ("twelve", "twenty"),
        ("1.2.3", "1.2.4"), ("5 percentage points", "5%"), ("555-123-4567", "555-123-4568"), ("2019", "2018"),
        ("$19.99", "$19.49"), ("0.5 mg", "5 mg"), ("2 million", "2.4 million"),
        ("less than 200", "more than 200"), ("one bedroom", "three bedrooms"), ("two bedrooms", "three bedrooms"),
        ("June", "July"), ("15p", "13p"),
    ],
)  # fmt: skip
def test_another_quantity_comes_with_the_sources(stated, given):
    ((text, expected),) = number_findings(f"The recorded figure was {stated}.", f"The recorded figure was {given}.")
    counted = re.compile(" (homes|bedrooms?)$")  # what is counted is no part of the figure, though a unit is
    assert (text, expected) == (counted.sub("", stated), counted.sub("", given))


@pytest.mark.parametrize(
    ("answer", "chunk", "found"),
    [
        ("The town has about 2,000 homes.", "The town has 3,100 homes.", [("2,000", "3,100")]),
        ("Fewer than 50 people came.", "80 people came.", [("50", "80")]),
        ("Take 5-20 mg daily.", "Take 5-10 mg daily.", [("20 mg", "10 mg")]),
        ("The hotel has 3 rooms.", "The hotel has 40 rooms and 3 restaurants.", [("3", "40")]),
        ("The premium plan costs $10.", "The basic plan costs $10 and the premium plan $25.", [("$10", "$25")]),
        ("Children pay $12.", "Adults pay $12, while children pay $6.", [("$12", "$6")]),
        ("Adults pay $6 and children pay $12.", "Adults pay $12 and children pay $6.", [("$6", "$12"), ("$12", "$6")]),
        (
            "Sales were $48 million in 2023.",
            "Sales were $48 million in 2022 and $55 million in 2023.",
            [("$48 million", "$55 million")],
        ),
        ("Profit rose 12%.", "Revenue rose 12%. Profit rose 4%.", [("12%", "4%")]),
        ("Ames died in 1902.", "Ames was born in 1902 and died in 1980.", [("1902", "1980")]),
        ("Check-out is at 3 pm.", "Check-in is at 3 pm. Check-out is at 11 am.", [("3 pm", "11 am")]),
        ("The museum displays 400 coins.", "The museum displays coins. The cafe seats 400 guests.", [("400", None)]),
        (
            "The museum was founded in 1950.",
            "The museum was founded by monks. A storm hit the coast in 1950.",
            [("1950", None)],
        ),
        ("The museum has two cafes.", "The museum has cafes.", [("two", None)]),
        ("The ticket costs $8.", "The ticket costs $5 or $6.", [("$8", None)]),
        ("Der Saal hat zwölf Fenster.", "Der Saal hat zwanzig Fenster.", [("zwölf", "zwanzig")]),
        ("Le billet coûte 2,50 €.", "Le billet coûte 3,50 €.", [("2,50 €", "3,50 €")]),
        ("公司有3万名员工。", "公司有5万名员工。", [("3万", "5万")]),
    ],
)
def test_a_number_is_tied_to_what_it_counts(answer, chunk, found):
    assert number_findings(answer, chunk) == found


@pytest.mark.parametrize(
    ("answer", "chunk"),
    [
        ("The lift carries 46 people.", "The lift carries 46 visitors."),
        ("The premium plan costs $25.", "The basic plan costs $10 and the premium plan $25."),
        ("The premium plan costs $25.", "We also sell a premium plan. It costs $25. The basic plan costs $10."),
        ("Sales rose from 10% to 15%.", "Sales were 10% and rose to 15%."),
        ("Revenue rose to about $1.3 billion.", "| Item | 2024 | 2025 |\n|---|---|---|\n| Revenue | $1.1B | $1,284M |"),
        ("There are two ways to pay.", "Pay by card or pay in cash."),
        ("Step 3: mix the flour.", "Mix the flour."),
        ("First, mix the flour.", "Mix the flour."),
        ("Bake at 350°F (175°C).", "Bake at 350°F."),
        ("It is rated 4.5 out of 5 stars.", "It is rated 4.5 stars."),
        ("The shop opens at 9 am.", "The shop opens 9:0-17:30."),
        ("The shop closes at six.", "The shop closes at 6 pm."),
        ("The shop may close early.", "The shop can close early in June."),
        ("La ville a quatre-vingt-dix ponts.", "La ville a 90 ponts."),
        ("La ville a vingt et un ponts.", "La ville a 21 ponts."),
        ("La ciudad tiene un puente y un museo.", "La ciudad tiene puentes. El museo abre 5 días."),
        ("La boutique ferme à 18h.", "La boutique ferme à 18:00."),
        ("La ciudad tiene treinta y dos puentes.", "La ciudad tiene 32 puentes."),
        ("Die Stadt hat 1,2 Millionen Einwohner.", "Die Stadt hat 1.200.000 Einwohner."),
        ("馆内有三百个座位。", "馆内有300个座位。"),
    ],
)
def test_no_false_alarm(answer, chunk):
    assert number_findings(answer, chunk) == []
    assert [claim.status for claim in check(answer, [chunk]).claims] == ["supported"]


def test_a_bare_number_is_scored_by_that_number():
    chunk, question = "The lift carries 46 visitors. It opened in 1889.", "How many visitors does the lift carry?"
    assert [check(a, [chunk], question=question).claims[0].score for a in ("46", "90.")] == [1, 0]
    assert number_findings("90.", chunk, question=question) == [("90", "46")]


def test_a_chunks_own_number_backs_nothing():
    assert number_findings("The park has 2 lakes.", "Source 2:\nThe park has lakes.") == [("2", None)]


def test_a_long_list_is_checked_figure_by_figure():
    readings = [f"{100 + n}.26" for n in range(60)]
    stated = ["100.3", *readings[1:50], "999", *readings[51:]]
    lists = (f"The readings were {', '.join(figures)}." for figures in (stated, readings))
    assert number_findings(*lists) == [("999", None)]


@pytest.mark.parametrize(
    ("answer", "chunk", "found"),
    [
        ("It costs £28 a quarter.", "It costs £28 and £35 a month.", [("£28 a quarter", "£28 and £35 a month")]),
        ("In week 3 the fee is 70%.", "The fee is 70% in week 2, 50% in week 3 and 25% in week 4.", [("70%", "50%")]),
        ("Leave a 10 mm gap.", "Air it for ten minutes, and leave a 10 cm gap.", [("10 mm", "10 cm")]),
        ("It passed within about 30 feet.", "It passed the plane near runway 29.", [("30 feet", None)]),
        ("It opens at 9 on Monday.", '{"Monday": "9:00", "Tuesday": "10:00"}', []),
        ("Revenue was $550 million.", "| $m | This year | Last year |\n|---|---|---|\n| Revenue | 550 | 500 |", []),
        ("| Band | Time |\n|---|---|\n| over 25 kg | 7 days |", BANDS, [("7 days", "16 days")]),
        ("The discount for 2-10 kg is 20%.", BANDS, [("20%", "10%")]),
        ("It opened in 1998.", "| $m | Year opened | Cost |\n|---|---|---|\n| Plant | 1998 | 500 |", []),
    ],
)  # fmt: skip
def test_a_figure_is_read_with_the_measure_that_its_list_or_table_gives_it(answer, chunk, found):
    assert number_findings(answer, chunk) == found


@pytest.mark.parametrize(("day", "status"), [("Monday", "contradicted"), ("Tuesday", "supported")])
def test_a_day_said_to_be_closed_is_held_against_the_schedule(day, status):
    schedule = '{"name": "shop", "hours": {"Monday": "9:00-17:00", "Tuesday": "closed"}}'
    assert check(f"The shop is closed on {day}.", [schedule]).claims[0].status == status


def test_a_score_is_no_time_of_day():
    assert number_findings("The match began at 3:01 pm.", "The match began well and ended 3:1.")


def test_rupees_are_rs_and_a_models_name_is_not():
    assert number_findings("The fare is Rs. 60.", "The fare is ₹60.") == []
    assert number_findings("The fare is RS 60.", "The fare is 60 euros.") == []


def test_a_bound_that_the_source_lacks_is_part_of_the_finding():
    answer, chunk = "You have worked here for more than 26 weeks.", "Employees with 26 weeks of service get leave."
    assert [f.text for f in check(answer, [chunk]).claims[0].findings if f.kind == "number"] == ["more than 26 weeks"]
