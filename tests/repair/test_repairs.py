import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grounding import check
from grounding.judging.settings import Settings
from grounding.repair.edits import EditKind, apply_edits
from grounding.repair.suggestions import fix_answer, offer_edits, suggest_edits

CHUNKS = [
    "The lift carries 46 visitors. The tower cost $3 million.",
    "The lodge closes at 17:00 in winter.",
    "The fire destroyed 214 homes.",
]
SAFE = set(EditKind) - {EditKind.REMOVAL}


def fixed(answer, chunks=CHUNKS, kinds=SAFE):
    report, edits = fix_answer(check(answer, chunks, strict=False), Settings(), kinds)
    assert apply_edits(answer, edits) == report.answer
    return report.answer


@pytest.mark.parametrize(
    ("answer", "mended"),
    [
        ("- The lift carries **90** visitors [1].", "- The lift carries **46** visitors [1]."),
        ("The lift carries 90 visitors.", "The lift carries 46 visitors [1]."),
        ("The fire destroyed more than 300 homes [3].", "The fire destroyed 214 homes [3]."),
        ("The lodge closes at 6 pm in winter [2].", "The lodge closes at 17:00 in winter [2]."),
        ("The lift carries 46 visitors [doc3].", "The lift carries 46 visitors [doc1]."),
        ("The lift carries 46 visitors (Source 9).", "The lift carries 46 visitors (Source 1)."),
        (
            "The lift carries visitors.[^1] The fire destroyed homes.",
            "The lift carries visitors.[^1] The fire destroyed homes.[^3]",
        ),
        (
            "| Event | Homes destroyed |\n|---|---|\n| Fire | 200 |",
            "| Event | Homes destroyed |\n|---|---|\n| Fire | 214 [3] |",
        ),
        ("Penguins guard the gate.", "Penguins guard the gate."),
    ],
)
def test_fix(answer, mended):
    assert fixed(answer) == mended


@pytest.mark.parametrize(
    ("answer", "chunks"),
    [
        ("The ticket costs $8 [1].", ["The ticket costs $5 or $6."]),
        ("The ticket costs $8.", ["The ticket costs $5.", "The ticket costs $6."]),
        ("The trip takes 9 days [1].", ["The trip takes 3-5 days."]),
        ("The lake freezes.", ["The lake freezes.", "In winter the lake freezes."]),
    ],
)
def test_no_edit_unless_the_evidence_gives_exactly_one(answer, chunks):
    assert fixed(answer, chunks) == answer


IN_MILLIONS = "| Segment | 2025 |\n|---|---|\n| Cloud | $2,900 |\n| Services | $600 |"
HOURS = '{"name": "Cafe", "hours": {"Monday": "9:0-18:0", "Tuesday": "9:0-16:0", "Wednesday": "9:0-18:0"}}'


def offered(answer, chunks, threshold=None):
    report = check(answer, chunks, threshold=threshold, strict=False)
    return [apply_edits(answer, [edit]) for edit in offer_edits(report, report.claims[-1], Settings())]


@pytest.mark.parametrize(
    ("answer", "chunk"),
    [
        ("Take 900 mg a day [1].", "Take 500 mg twice a day."),
        ("Take 900 mg of paracetamol [1].", "Take two 500 mg tablets of paracetamol."),
        ("The team has 14 members [1].", "The team has 10 members in London and two in Paris."),
        ("The plan costs $110 a year [1].", "The plan costs $10 a month."),
        ("The annual fee is $50 [1].", "The monthly fee is $5."),
        ("Der Tarif kostet 110 € im Jahr [1].", "Der Tarif kostet 10 € pro Monat."),
        ("The Solo plan costs $98 a year [1].", "| Plan | Monthly cost |\n|---|---|\n| Solo | $9 |\n| Duo | $15 |"),
        ("The plan costs $120 [1].", "The plan costs $10/month."),
        ("The tickets cost $40 [1].", "The tickets cost $10 each."),
        ("Cloud revenue was $2.9 billion [1].", IN_MILLIONS),
        ("Cloud revenue was $2.9 billion [1].", "All figures are in millions. Cloud revenue was $2,900."),
        ("Tablets come in 10 mg, 20 mg and 30 mg [1].", "Tablets come in 5 mg and 50 mg."),
        ("Tablets come in 10 mg, 20 mg and 30 mg [1].", "Tablets come in 5 mg."),
        ("The tablet has 10 mg [1]. The tablet has 20 mg [1].", "The tablet has 5 mg."),
        ("Roast the garlic for 30-45 minutes [1].", "Roast the garlic for 20 minutes."),
        ("Preheat the oven to 400°F (150°C) [1].", "Preheat the oven to 400 degrees F."),
        ("Drywall costs $480 for 320 square feet [1].", "Drywall costs $1.50."),
        ("She was sentenced to 64 months [1].", "She was sentenced to over five years."),
        ("The cafe is open Monday to Wednesday from 9 am to 6 pm [1].", HOURS),
    ],
)
def test_a_figure_of_another_kind_is_flagged_and_nothing_is_offered(answer, chunk):
    findings = [f for claim in check(answer, [chunk]).claims for f in claim.findings if f.kind == "number"]
    assert findings
    assert [f.expected for f in findings if f.expected] == []
    assert (fixed(answer, [chunk]), offered(answer, [chunk])) == (answer, [])


@pytest.mark.parametrize(
    ("answer", "chunk"),
    [
        ("The ticket costs £10 [1].", "For children the ticket costs £5."),
        ("The price is $80 [1].", "The price was $100, but it has been cut by 20%."),
        ("You must be at least 18 years old [1].", "You must be over 17 years old."),
        ("Gold has a density of 19.3 g cm-3 [1].", "Gold has a density of 19.3 g cm -3."),
        ("Place the right hand on the club second [1].", "Few players place the right hand on the club first."),
    ],
)
def test_what_turns_on_the_wording_is_left_to_a_person(answer, chunk):
    assert fixed(answer, [chunk]) == answer


def test_a_figure_that_the_sources_sentence_also_has_is_never_changed_unread():
    answer = "The cost of sales would be $200."
    chunk = "Our sales would be $500 and the cost of the pies (cost of sales) would amount to $200."
    assert fixed(answer, [chunk], {EditKind.NUMBER}) == answer


def test_a_count_before_a_compound_is_not_a_thousands_group():
    assert check("Eat five 200-calorie meals.", ["Eat 5 200-calorie meals."]).status == "grounded"


@pytest.mark.parametrize(
    ("answer", "chunk", "mended"),
    [
        ("Refunds take 3 days", "Refunds take 1 day.", "Refunds take 1 day"),
        ("Refunds take 1 day", "Refunds take 3 days.", "Refunds take 3 days"),
        ("The repair takes 3 hours", "The repair takes 1 hr.", "The repair takes 1 hour"),
        ("The bag weighs 3 kg", "The bag weighs 1 kg.", "The bag weighs 1 kg"),
        ("There are 3 large lifts", "There is 1 large lift.", "There is 1 large lift"),
        ("Solo has 3 users", "| Plan | Users |\n|---|---|\n| Solo | 1 |\n| Team | 9 |", "Solo has 1 user"),
        ("It is a 9-hour flight", "It is the 8-hour flight.", "It is an 8-hour flight"),
        ("The club finished 2nd", "The club finished 3rd.", "The club finished 3rd"),
        ("Trees grow 1-2 feet a year", "Trees grow 3 to 5 feet per year.", "Trees grow 3-5 feet a year"),
        ("Take 800 mg daily", "Take 500 mg a day.", "Take 500 mg daily"),
        ("The lift carries 90 visitors", "The lift carries 46 visitors at a time.", "The lift carries 46 visitors"),
        ("Take the pill twice daily", "Take the pill once daily.", "Take the pill once daily"),
        ("The margin was 12%", "The margin was -4%.", "The margin was -4%"),
    ],
)  # fmt: skip
def test_a_mended_figure_agrees_with_its_words(answer, chunk, mended):
    assert [fixed(f"{answer} [1].", [chunk])] == offered(f"{answer} [1].", [chunk]) == [f"{mended} [1]."]


@pytest.mark.parametrize(
    ("answer", "mended"),
    [
        ("The tower cost **$3** billion [1].", "The tower cost **$3 million** [1]."),
        ("The big fire destroyed 90 homes [3].", "The big fire destroyed 214 homes [3]."),
        ("It was built by Ada Moor in spring [4].", "It was built by Tom Reed in spring [4]."),
    ],
)
@pytest.mark.parametrize("threshold", [0, 0.5, 1])
def test_mend_offers_what_the_line_shows_and_fix_leaves_it_to_a_person(answer, mended, threshold):
    chunks = [*CHUNKS, "It was built by Tom Reed in spring."]
    assert offered(answer, chunks, threshold) == [mended]
    assert fixed(answer, chunks) == answer


def test_fix_takes_the_cell_whose_row_and_column_the_claim_names():
    chunks = ["Plan,Price per month\nSolo,$9\nTeam,$25"]
    assert fixed("The Team plan costs $30 a month [1].", chunks) == "The Team plan costs $25 a month [1]."


@pytest.mark.parametrize(
    "offer", ["I can also list the visitors that the lift carries.", "Want the visitors that the lift carries?"]
)
def test_an_offer_gets_no_citation(offer):
    assert (fixed(offer), offered(offer, CHUNKS)) == (offer, [])


@pytest.mark.parametrize(
    ("answer", "mended"),
    [
        ("- Penguins guard it.\n- The lift carries visitors [1].", "- The lift carries visitors [1]."),
        ("The lift carries visitors [1]. Penguins guard it.\n\nPirates own it.", "The lift carries visitors [1]."),
        ("The lift carries visitors [1], and penguins guard it [2].", "The lift carries visitors [1]."),
        ("Penguins guard it [2], and the lift carries visitors [1].", "The lift carries visitors [1]."),
    ],
)
def test_removal_leaves_tidy_text(answer, mended):
    assert fixed(answer, kinds=set(EditKind)) == mended


sentences = st.builds(
    lambda template, number, marker: template.format(number) + marker,
    st.sampled_from(
        [
            "The lift carries {} visitors",
            "🎉 The fire destroyed **{}** homes",
            "The tower cost ${} million",
            "Penguins guard {} gates",
            "The lodge closes at {} pm",
        ]
    ),
    st.sampled_from([3, 5, 9, 46, 214]),
    st.sampled_from([".", " [1].", " [2].", ".[3]", " [7].", " [1, 2].", ""]),
)
answers = st.builds(str.join, st.sampled_from([" ", "\n- ", "\n\n"]), st.lists(sentences, min_size=1, max_size=4))


@given(answers)
def test_an_edit_changes_only_its_range_and_clears_its_finding(answer):
    for edit in suggest_edits(check(answer, CHUNKS, strict=False), Settings()):
        mended = apply_edits(answer, [edit])
        assert answer[edit.start : edit.end] == edit.before
        assert mended == answer[: edit.start] + edit.after + answer[edit.end :]
        claim = next(c for c in check(mended, CHUNKS, strict=False).claims if c.start <= edit.start < c.end)
        if edit.kind == "number":
            assert not [f for f in claim.findings if f.kind == "number" and f.start <= edit.start < f.end]
        else:
            assert (claim.status, claim.citation) == ("supported", "ok")


@given(answers, st.sampled_from([SAFE, set(EditKind)]))
def test_a_second_fix_changes_nothing(answer, kinds):
    once = fixed(answer, kinds=kinds)
    assert fixed(once, kinds=kinds) == once


def test_the_command_writes_a_file_that_checks_again(grounding, jsonl):
    path = jsonl([{"id": "a", "answer": "The lift carries 90 visitors [1]. Penguins guard it.", "chunks": CHUNKS}])
    before = path.read_bytes()
    out = grounding("fix", path, "--format", "jsonl").stdout
    record = json.loads(out)
    assert (record["answer"], record["chunks"]) == ("The lift carries 46 visitors [1]. Penguins guard it.", CHUNKS)
    assert record["edits"] == [{"kind": "number", "start": 17, "end": 19, "before": "90", "after": "46"}]
    assert "0 edits" in grounding("fix", "-", stdin=out).stdout
    assert "1 edit, grounded" in grounding("fix", "-", "--remove-unsupported", stdin=out).stdout
    assert path.read_bytes() == before


def fixed_numbers(answer, chunk, question=None):
    return fix_answer(check(answer, [chunk], question=question), Settings(), {EditKind.NUMBER})[0].answer


@pytest.mark.parametrize("dash", "-−–—‑")
def test_any_dash_before_a_figure_is_its_minus(dash):
    assert fixed_numbers("Store it at -18°C.", f"Store it at {dash}20°C.") == "Store it at -20°C."
    assert check("Store it at 20°C.", [f"Store it at {dash}20°C."]).status == "flagged"


@pytest.mark.parametrize(
    ("answer", "chunk", "question"),
    [
        ("Store it at -18°C.", "Store it at – 20°C.", None),
        ("Store it at 18°C.", "Store it at – 20°C.", None),
        ("Store it at -18°C.", "Store it at 20°C below zero.", None),
        ("Store it at 18°C.", "Store it at 20°C below zero.", None),
        ("The link runs at 10 MB/s.", "The link runs at 96 Mb/s.", None),
        ("The link runs at 10 MB/s.", "The link runs at 96 MB.", None),
        ("Shipping costs $5.", "Express shipping costs $15. Standard delivery is $5.", None),
        ("The laser emits 5 MW.", "The laser emits 8 mW.", None),
        ("Add 500 g of red lentils.", "Add 200 g of red lentils.", "How much do I need for 10 people?"),
        ("Marketing is under by $18,600.", "| Team | Budget |\n|---|---|\n| Marketing | $270,000 |", None),
    ],
)
def test_no_edit_unless_sign_unit_and_thing_are_certain(answer, chunk, question):
    assert fixed_numbers(answer, chunk, question) == answer


def test_a_range_is_corrected_whole():
    claim = check("Roast the pork for 20 to 25 minutes.", ["Roast the pork for 15 to 20 minutes."]).claims[0]
    assert [f.expected for f in claim.findings] == ["15", "20 minutes"]


def test_a_column_of_ones_own_named_error_does_not_stop_a_fix(grounding, jsonl):
    path = jsonl([{"answer": "The lift carries 90 visitors [1].", "chunks": CHUNKS, "error": "none"}])
    record = json.loads(grounding("fix", path, "--format", "jsonl").stdout)
    assert record["answer"] == "The lift carries 46 visitors [1]."
