"""Figures that no source states, but that follow from those that it does."""

import random

import pytest

from grounding import check
from grounding.views.explanations import explain

SEGMENTS = (
    "Revenue (in millions of dollars)\n\n| Segment | 2025 | 2024 |\n|---|---|---|\n"
    "| Pumps | 552 | 480 |\n| Valves | 304 | 320 |\n| Service | 216 | 200 |"
)
PRICES = "The Pro plan costs $25 per user per month. The Basic plan costs $10 per user per month."
DERIVED = [
    ("The Pro plan costs $15 more than the Basic plan.", PRICES, "", "$25 − $10 = $15"),
    ("The Pro plan costs $300 per year ($25 × 12).", PRICES, "", "$25 × 12 = $300"),
    (
        "With the 20% discount, the coat costs $64.",
        "The coat costs $80. The discount is 20%.",
        "",
        "$80 × (1 − 20%) = $64",
    ),
    ("Total revenue was $270.", "Revenue was $120 in 2023 and $150 in 2024.", "", "$120 + $150 = $270"),
    ("Revenue grew 25%, from $80 to $100.", "Revenue grew from $80 to $100.", "", "($100 − $80) / $80 = 25%"),
    ("Pumps grew 15%.", SEGMENTS, "", "(552 million − 480 million) / 480 million = 15%"),
    ("Valves fell 5% in 2025.", SEGMENTS, "", "(320 million − 304 million) / 320 million = 5%"),
    ("Revenue was $1,072 million in 2025.", SEGMENTS, "", "552 million + 304 million + 216 million = $1,072 million"),
    ("The margin fell 1.8 points to 37.2%.", "The margin fell from 39% to 37.2%.", "", "39% − 37.2% = 1.8"),
    (
        "It cost 3 million over the estimate.",
        "It cost 14 million against an estimate of 11 million.",
        "",
        "14 million − 11 million = 3 million",
    ),
    ("78% responded.", "Of 1,250 staff, 975 responded.", "", "975 / 1,250 = 78%"),
    ("You accrue 18 days a year.", "You accrue 1.5 days a month.", "", "1.5 days × 12 = 18 days"),
    ("Take 1000 mg daily.", "Take 250 mg every 6 hours.", "", "250 mg × 4 = 1,000 mg"),
    ("Take 1000 mg a day.", "Take 500 mg twice a day.", "", "500 mg × 2 = 1,000 mg"),
    ("Der Tarif kostet 120 € im Jahr.", "Der Tarif kostet 10 € pro Monat.", "", "10 € × 12 = 120 €"),
    (
        "You have 26 days left to return it.",
        "Return it within 45 days.",
        "It came 19 days ago.",
        "45 days − 19 days = 26 days",
    ),
    ("Your seats cost $336.", "Seats cost $24 each.", "We need 14 seats.", "$24 × 14 = $336"),
    ("Your seats cost $4,032 a year.", "Seats cost $24 a month.", "We need 14 seats.", "($24 × 12) × 14 = $4,032"),
    ("The outage lasted 47 minutes.", "The outage ran from 09:12 to 09:59.", "", "09:12 to 09:59 = 47 minutes"),
    ("The work took 15 years.", "The work ran from 1871 to 1886.", "", "1871 to 1886 = 15 years"),
    ("Give notice by 31 January.", "Give notice two months before 31 March.", "", "31 March − two months = 31 January"),
    ("Egress is 400 GB × $0.08 = $32.", "Egress is $0.08 per GB.", "I use 400 GB.", "400 GB × $0.08 = $32"),
    ("It has four dials.", "Its dials show speed, fuel, heat and time.", "", "4 are listed in source 1"),
]


@pytest.mark.parametrize(("answer", "chunk", "question", "shown"), DERIVED)
def test_a_derived_figure_shows_its_working(answer, chunk, question, shown):
    report = check(answer, [chunk], question=question)
    (claim,) = report.claims
    assert (claim.status, [working.sum for working in claim.workings]) == ("supported", [shown])
    assert explain(claim, report) == [f"Worked out: {shown}."]
    (working,) = claim.to_dict()["workings"]
    assert answer[working["start"] : working["end"]] == working["text"]


@pytest.mark.parametrize(
    ("answer", "chunk", "question", "closest"),
    [
        ("Revenue grew 35%, from $80 to $100.", "Revenue grew from $80 to $100.", "", "($100 − $80) / $80 = 25%"),
        (
            "Egress is 400 GB × $0.08 = $40.",
            "Egress is $0.08 per GB.",
            "I use 400 GB of 500 GB.",
            "400 GB × $0.08 = $32",
        ),
        ("Valves grew 5%.", SEGMENTS, "", "(320 million − 304 million) / 320 million = 5%, which is less and not more"),
        ("The Pro plan costs $15 less than the Basic plan.", PRICES, "", "$25 − $10 = $15, which is more and not less"),
        ("For 8 users, the Pro plan costs $80 per month.", PRICES, "We are 8 users.", None),
        ("You have 42 days left to return it.", "Return it within 30 days.", "It came 12 days ago.", None),
        ("In total, 25% of the patients improved.", "Of 240 patients, 180 improved.", "", None),
        ("Pumps grew 8%.", SEGMENTS, "", None),
        ("The plans cost $10, $20 and $30.", "The plans cost money.", "", None),
        ("The parcel weighs 30 kg.", "The parcel costs $10 and takes 3 days.", "", None),
        ("The level must stay under 0.04 mg.", "In two tests the level must stay under 0.02 mg.", "", None),
    ],
)
def test_a_wrong_result_is_flagged_with_ours_where_it_is_plain(answer, chunk, question, closest):
    report = check(answer, [chunk], question=question, threshold=0)
    (claim,) = report.claims
    assert (claim.status, claim.workings) == ("wrong-number", ())
    assert next(f.working for f in claim.findings if f.kind == "number") == closest
    assert closest is None or closest in " ".join(explain(claim, report))


def test_a_figure_with_no_working_says_so():
    report = check("The museum displays 400 coins.", ["The museum displays coins."])
    assert explain(report.claims[0], report) == ["The sources do not give 400, and it could not be worked out."]


def test_a_result_may_rest_on_steps_further_down():
    answer = "You pay **$625**.\n\n| Item | Amount |\n|---|---|\n| Crown | $1,200 |\n| Plan pays 50% of $1,150 | $575 |"
    chunk = "The plan pays 50% of a crown. You pay the $50 deductible first."
    report = check(answer, [chunk], question="What do I pay for a $1,200 crown?", threshold=0)
    worked = [working.text for claim in report.claims for working in claim.workings]
    assert (report.status, worked) == ("grounded", ["$625", "$1,150", "$575"])


def test_a_lead_in_counts_its_own_list():
    chunks = ["Meetings on Monday: design, hiring. Later: budget."]
    right, wrong = (f"You have {n} meetings on Monday:\n- Design\n- Hiring\n- Budget" for n in ("three", "five"))
    assert [check(answer, chunks).claims[0].status for answer in (right, wrong)] == ["supported", "wrong-number"]


def test_few_random_figures_can_be_worked_out():
    chance, passed = random.Random(0), 0
    for _ in range(300):
        prices = ", ".join(f"${chance.randrange(5, 90)} for {name}" for name in ("tea", "jam", "ham", "rye", "oil"))
        report = check(f"The basket comes to ${chance.randrange(5, 300)}.", [f"The basket has {prices}."], threshold=0)
        passed += bool(report.claims[0].workings)
    assert passed <= 15


@pytest.mark.parametrize(
    ("answer", "wrong"),
    [
        ("| Plan | Price |\n|---|---|\n| Pro | $35/month |", ["$35"]),
        ("Both plans together cost $35 per month.", []),
        ("The Basic plan includes 2 TB of storage.", ["2 TB"]),
        ("The Pro plan includes 2 TB of storage.", []),
    ],
)
def test_another_plans_figure_is_not_added_or_borrowed_unasked(answer, wrong):
    plans = (
        "The Pro plan costs $25 per month and includes 2 TB of storage. "
        "The Basic plan costs $10 per month and includes 50 GB of storage."
    )
    assert [f.text for claim in check(answer, [plans]).claims for f in claim.findings if f.fails] == wrong


@pytest.mark.parametrize(("figure", "is_said"), [("at 9am", False), ("on 3 May 2021", False), ("for $45", True)])
def test_only_an_amount_is_said_not_to_be_worked_out(grounding, jsonl, figure, is_said):
    file = jsonl([{"answer": f"The lift opens {figure}.", "chunks": ["The lift opens early."]}])
    printed = grounding("check", file).stdout
    assert ("do not give" in printed, "worked out" in printed) == (True, is_said)
