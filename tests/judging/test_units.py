"""A figure is backed only in its whole unit, its time zone and on its weekday."""

import pytest

from grounding import check
from grounding.reading.languages import ENGLISH
from grounding.reading.quantities.quantity import backs
from grounding.reading.quantities.reading import read_quantities
from tests.training import units


def first(text):
    return next(one for one in read_quantities(f"It is {text}", ENGLISH) if not one.loose)


def claim(answer, chunk):
    return check(answer, [chunk]).claims[0]


def test_the_table_is_what_pint_gives():
    assert units.TABLE.read_text(encoding="utf-8") == units.table()


@pytest.mark.parametrize(
    ("one", "other", "agree"),
    [
        ("15 mg", "15 mg/kg", False), ("15 mg per kilogram", "15 mg/kg/day", True), ("15 mg/lb", "15 mg/kg", False),
        ("5 g/l", "5 mg/mL", True), ("10 g of salt in a litre", "10 g/L", True), ("10-15 mg", "10-15 mg/kg", False),
        ("5 mmol/L", "5 mg/dL", False), ("30 mpg", "30 miles per gallon", True), ("2 kg/m²", "2 kg", False),
        ("10 GB/s", "10 Gb/s", False), ("10 Gbps", "10 Gb/s", True), ("100 MB per second", "100 MB/s", True),
        ("100 MB/sec", "800 Mbps", True), ("100 MB", "100 MB/s", False), ("100 MB per hour", "100 MB/s", False),
        ("16 GiB", "16 Gb", False), ("16gb", "16 GB", True), ("60 km an hour", "60 km/h", True),
        ("35 bar", "35 psi", False), ("2.4 bar", "35 psi", True), ("2.4 bars", "240 kPa", True),
        ("35 bar pressure", "35 psi", False), ("40 Nm", "40 nm", False), ("12V", "12 volts", True),
        ("500 mA", "0.5 A", True), ("5 mAh", "5 mA", False), ("200 calories", "200 kcal", True),
        ("200 kJ", "200 kcal", False), ("9.8 m/s²", "9.8 m/s", False), ("5\u00a0working\u00a0days", "5 days", True),
        ("4x faster", "4 speeds", False), ("4x faster", "four times as fast", True), ("3 times a day", "3 doses", True),
        ("a 4-fold rise", "4 sites", False), ("2x ports", "2 ports", True),
        ("06:30 PST", "06:30 UTC", False), ("06:30 GMT", "06:30 UTC", True), ("3 pm ET", "noon PT", True),
        ("3 pm ET", "3 pm CT", False), ("3 pm EST", "3 pm EDT", True), ("12:00 UTC+5:30", "06:30 UTC", True),
        ("9 am to 5 pm CET", "9 am to 5 pm UTC", False), ("06:30", "06:30 UTC", True),
        ("Monday, 10 March", "Tuesday, March 10", False), ("Wed, 10 March 2027", "2027-03-10", True),
    ],
)  # fmt: skip
def test_two_figures_agree_or_not_either_way(one, other, agree):
    assert (backs(first(one), first(other)), backs(first(other), first(one))) == (agree, agree)


@pytest.mark.parametrize(
    "text",
    ["5 in the box", "3 a day", "12 points", "4 bars", "2 bar stools", "3 ATM fees", "100 N Main Street", "2 HP",
     "64-bit", "5 MA students", "3 stone walls"],
)  # fmt: skip
def test_an_ordinary_word_is_no_unit(text):
    assert first(text).dimension == "count"


@pytest.mark.parametrize(
    ("answer", "chunk", "wrong"),
    [
        ("Give 15 mg every 6 hours.", "Give 15 mg/kg every 6 hours.", ["15 mg"]),
        ("Inflate the tyre to 35 bar.", "Inflate the tyre to 35 psi.", ["35 bar"]),
        ("Inflate the tyre to 2.4 bar.", "Inflate the tyre to 35 psi.", []),
        ("The link runs at 10 GB/s.", "The link runs at 10 Gb/s.", ["10 GB/s"]),
        ("The dose is 15 mg/kg × 20 kg = 300 mg.", "The dose is 15 mg/kg. The child weighs 20 kg.", []),
        ("The Zorin dose is 15 mg/kg.", "| Drug | Dose (mg/kg) |\n|---|---|\n| Zorin | 15 |", []),
        ("The Zorin dose is 15 mg.", "| Drug | Dose (mg/kg) |\n|---|---|\n| Zorin | 15 |", ["15 mg"]),
        ("The creatinine is 2.7 mg/dL.", '{"creatinine_mg_dl": 2.7, "weight_kg": 3.9}', []),
        ("The slab reached 42 MPa.", "| Part | At 28 days |\n|---|---|\n| Slab | 42 |", []),
        ("The call starts at 9 am ET.", "The call starts at 14:00 UTC.", []),
        ("The disk writes 800 Mbps.", "The disk writes 100 MB per second.", []),
        ("Brine has 60 g/l of salt.", "| Mix | Salt per litre |\n|---|---|\n| Brine | 60 g |", []),
        ("Sales were $191 million.", "(in\u00a0millions)\n\n| Item | 2025 |\n|---|---|\n| Sales | 191 |", []),
        ("The visit is on Thursday, March 10.", "The visit is on 2027-03-10.", ["March 10"]),
        ("The visit is on Wednesday 10-12 March 2027.", "The visit is on 10-12 March 2027.", []),
    ],
)
def test_wrong_figures(answer, chunk, wrong):
    assert [one.text for one in claim(answer, chunk).findings if one.kind == "number"] == wrong
