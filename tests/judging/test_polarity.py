"""A claim fails for its polarity only against the fact that it is bound to."""

import json

import pytest

from grounding import check
from grounding.views.explanations import explain

EXCLUDED = "The warranty does not cover:\n- water damage\n- theft"
FAQ = "Q: Is parking free?\nA: No. It costs $4 an hour."
DISHES = "| Dish | Vegan |\n|---|---|\n| Risotto | No |\n| Dal | Yes |"
PLANS = "| Feature | Solo | Team |\n|---|---|---|\n| Backups | No | Yes |\n| Export | Yes | Yes |"
FEES = "In-network dentists charge lower fees. With an out-of-network dentist, your fees may be higher."
TOURS = "Visitors should know that not all guided tours are free. Some require a ticket."
CAFE = json.dumps({"name": "Fig", "TakeOut": True, "Reservations": False, "parking": {"street": True, "valet": False}})


def last_claim(answer, chunk):
    return check(answer, [chunk], threshold=0).claims[-1]


@pytest.mark.parametrize(
    ("wrong", "right", "chunk"),
    [
        ("The warranty covers water damage.", "The warranty does not cover water damage.", EXCLUDED),
        ("The warranty covers:\n- theft", "The warranty does not cover:\n- theft", EXCLUDED),
        ("The plan does not cover theft.", "The plan covers theft.", "The plan covers:\n- fire\n- theft"),
        ("Flood damage is covered.", "Flood damage is not covered.", "## Not covered\n- Flood damage\n- Wear"),
        ("Parking is free.", "Parking is not free.", FAQ),
        ("Parking is free.", "Parking costs $4 an hour.", FAQ.replace("\n", " ")),
        ("Bus passes renew.", "Bus passes do not renew.", "**Do bus passes renew?**\nNo, they do not."),
        ("Dogs are not welcome.", "Dogs are welcome.", "Are dogs welcome?\nYes, on a lead."),
        ("| Dish | Vegan |\n|---|---|\n| Risotto | Yes |", "| Dish | Vegan |\n|---|---|\n| Risotto | No |", DISHES),
        ("| Plan | Backups |\n|---|---|\n| Solo | Yes |", "| Plan | Backups |\n|---|---|\n| Team | Yes |", PLANS),
        ("Solo has backups.", "Solo does not have backups.", PLANS),
        ("Fig has no takeout.", "Fig does not take reservations.", CAFE),
        ("Fig has no parking.", "Fig has no valet parking.", CAFE),
        ("The fee is refundable.", "The fee is not refundable.", "The fee is non-refundable."),
        ("All guided tours are free.", "Guided tours may not be free.", TOURS),
        ("In-network dentists charge higher fees.", "Out-of-network dentists charge higher fees.", FEES),
        ("Sudria imports timber.", "Norland imports timber from Sudria.", "Sudria exports timber to Norland."),
        ("You need a receipt.", "You do not need a receipt.", "A receipt is not required."),
        (
            "Items can be returned without a receipt.",
            "Items can be returned with a receipt.",
            "Items cannot be returned without a receipt.",
        ),
        (
            "Nurses do not record whether he ate.",
            "Nurses record whether he ate.",
            "Nurses record whether or not he ate.",
        ),
        (
            'The warranty "does ... extend to frost".',
            "The warranty does not extend to frost.",
            "The warranty does not, in any country, extend to frost.",
        ),
        (
            "The change is not significant in Easton.",
            "The change is not significant in Norton.",
            "The change is significant in Easton but not in Norton.",
        ),
        ("Die Garantie gilt.", "Die Garantie gilt nicht mehr.", "Die alte Garantie gilt nicht."),
    ],
)
def test_only_the_opposite_of_its_fact_is_contradicted(wrong, right, chunk):
    assert [last_claim(answer, chunk).status for answer in (wrong, right)] == ["contradicted", "supported"]


@pytest.mark.parametrize(
    ("answer", "chunk", "text", "expected"),
    [
        ("The warranty covers theft.", EXCLUDED, "covers", "The warranty does not cover theft"),
        ("Parking is free.", FAQ, "Parking is free", "Q: Is parking free? A: No."),
        ("| Dish | Vegan |\n|---|---|\n| Risotto | Yes |", DISHES, "Yes", "Vegan: No"),
    ],
)
def test_what_the_source_says_is_shown_with_what_it_inherits(answer, chunk, text, expected):
    assert [(f.text, f.expected) for f in last_claim(answer, chunk).findings if f.fails] == [(text, expected)]


@pytest.mark.parametrize(
    ("answer", "chunk"),
    [
        ("The warranty covers fire.", EXCLUDED),
        ("Work starts only after you accept.", "No work starts until you accept."),
        ("Bars are refunded without a receipt.", "Bars are refunded with or without a receipt."),
        ("The firm has indoor and outdoor courts.", "The firm has outdoor courts."),
        ("The curry is vegan.", "| Dish | Vegan |\n|---|---|\n| Risotto | No |\n| Stew | No |"),
    ],
)
def test_a_fact_about_something_else_contradicts_nothing(answer, chunk):
    assert not any(finding.fails for finding in last_claim(answer, chunk).findings)


@pytest.mark.parametrize(
    ("answer", "kinds"),
    [
        ("The charter states:\n\n> Members elect the treasurer.", ["quote"]),
        ("The charter states:\n\n> Members elect the auditor.", []),
        ("> Members elect the treasurer.", []),
    ],
)
def test_an_introduced_block_is_a_quotation(answer, kinds):
    claim = last_claim(answer, "The board elects the treasurer, and members elect the auditor.")
    assert [finding.kind for finding in claim.findings] == kinds


def test_an_opposite_is_quoted_with_its_sentence():
    report = check("The warranty covers theft.", ["Returns are free. The warranty does **not** cover theft."])
    assert explain(report.claims[0], report) == ["Source 1 says the opposite: “The warranty does not cover theft”."]
