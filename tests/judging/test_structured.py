import json
import socket

import pytest

from grounding import Chunk, check

CAFE = {"name": "Blue Fig", "wifi": True, "parking": False, "takeOut": True, "delivery": False, "music": None}
PEOPLE = [
    {"name": "Alice", "city": "London", "age": 31, "is_admin": True},
    {"name": "Bob", "city": "Paris", "age": 45, "is_admin": False},
]
PEOPLE_FORMS = {
    "json": [json.dumps(PEOPLE)],
    "indented": [json.dumps({"users": PEOPLE}, indent=2)],
    "python": [f"The tool returned: {PEOPLE!r}"],
    "cut off": [json.dumps(PEOPLE)[:-2]],
    "a chunk each": [json.dumps(person) for person in PEOPLE],
    "markdown": [
        "| Name | City | Age | Admin |\n|---|---|---|---|\n| Alice | London | 31 | yes |\n| Bob | Paris | 45 | no |"
    ],
    "csv": ['name,city,age,admin\nAlice,London,31,true\n"Bob",Paris,45,false\n'],
    "pairs": ["name: Alice\ncity: London\nage: 31\nadmin: true\n\nname: Bob\ncity: Paris\nage: 45\nadmin: false"],
}
TRIPLES = (
    "subject,predicate,object\nContoso,acquired,Northwind\nContoso,founder,Ada "
    "Quill\nContoso,alias,CTS\nFabrikam,acquired,Tailspin\n"
)
TURTLE = """@prefix ex: <http://example.org/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
ex:q1 rdfs:label "Contoso" ; skos:altLabel "CTS" ;
    ex:p1 ex:Northwind ;
    ex:founder ex:Ada_Quill .
ex:p1 rdfs:label "acquired" .
ex:Fabrikam ex:p1 ex:Tailspin .
"""
EDGES = [
    ("Contoso", "acquired", "Northwind"),
    ("Contoso", "founder", "Ada_Quill"),
    ("Fabrikam", "acquired", "Tailspin"),
]
NTRIPLES = (
    "".join(" ".join(f"<http://example.org/{part}>" for part in edge) + " .\n" for edge in EDGES)
    + '<http://example.org/Contoso> <http://example.org/alias> "CTS" .'
)
JSON_LD = json.dumps(
    {
        "@context": "http://127.0.0.1:9/context",
        "@graph": [
            {
                "@id": "a",
                "name": "Contoso",
                "alternateName": "CTS",
                "acquired": {"@id": "b", "name": "Northwind"},
                "founder": {"name": "Ada Quill"},
            },
            {"name": "Fabrikam", "acquired": {"name": "Tailspin"}},
        ],
    }
)


def status(answer, *chunks, **options):
    (claim,) = check(answer, chunks, **options).claims
    return claim.status


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Blue Fig offers wifi and takeout.", "supported"),
        ("Blue Fig offers wifi, parking and takeout.", "contradicted"),
        ("Blue Fig has no parking or delivery.", "supported"),
        ("Blue Fig has wifi but no parking.", "supported"),
        ("Blue Fig has no parking, and it has wifi.", "supported"),
        ("Parking and delivery are not available at Blue Fig.", "supported"),
        ("Blue Fig doesn't have wifi.", "contradicted"),
        ("Blue Fig has music.", "unsupported"),
        ("Blue Fig has no music.", "unsupported"),
    ],
)
def test_true_false_and_null(answer, expected):
    assert status(answer, json.dumps(CAFE)) == expected


@pytest.mark.parametrize("chunks", PEOPLE_FORMS.values(), ids=PEOPLE_FORMS)
def test_a_value_is_backed_only_by_its_own_record(chunks):
    answers = {
        "Alice's city is London.": "supported",
        "Alice's city is Paris.": "contradicted",
        "Bob's age is 45.": "supported",
        "Bob's age is 31.": "wrong-number",
        "Alice is an admin.": "supported",
        "Bob is an admin.": "contradicted",
    }
    assert {answer: status(answer, *chunks) for answer in answers} == answers


def test_evidence_points_at_the_field_or_cell():
    for chunk, cell in (
        (json.dumps({"note": "café\n" * 3, **PEOPLE[1]}), '"age": 45'),
        (PEOPLE_FORMS["markdown"][0], "45"),
    ):
        (claim,) = check("Bob's age is 45.", [chunk]).claims
        assert [chunk[place.start : place.end] for place in claim.evidence] == [cell]


def test_a_row_is_known_by_what_sets_it_apart():
    table = "| Model | Battery | Price |\n|---|---|---|\n| Nook Mini | None | $49 |\n| Nook Max | 8 hours | $129 |"
    answers = {
        "The Max has an 8-hour battery.": "supported",
        "The Mini has a battery.": "contradicted",
        "The Nook Max costs $49.": "wrong-number",
    }
    assert {answer: status(answer, table) for answer in answers} == answers


@pytest.mark.parametrize(
    "chunk",
    ["| Metric | 2022 | 2023 |\n|---|---|---|\n| Revenue | 48 | 55 |", '{"revenue": {"2022": 48, "2023": 55}}'],
)
def test_a_year_may_be_a_header(chunk):
    def flagged(answer):
        return [finding.text for finding in check(answer, [chunk]).claims[0].findings]

    assert flagged("Revenue in 2023 was 55.") == []
    assert flagged("Revenue in 2023 was 48.") == ["48"]
    assert flagged("Revenue in 2024 was 55.") == ["2024"]


def test_a_header_gives_its_unit_and_a_row_its_year():
    table = "Year,Revenue ($m),Margin (%)\n2022,48,12\n2023,55,14"
    answers = {
        "Revenue in 2023 was $55 million.": "supported",
        "Revenue in 2023 was $48 million.": "wrong-number",
        "Revenue in 2023 was $55.": "wrong-number",
        "The 2022 margin was 12%.": "supported",
    }
    assert {answer: status(answer, table) for answer in answers} == answers


def test_opening_hours_are_tied_to_their_days():
    record = json.dumps(
        {"name": "Blue Fig", "hours": {"Monday": "9:00-17:00", "Tuesday": "9:00-17:00", "Wednesday": "9:00-21:00"}}
    )
    answers = {
        "It is open Monday and Tuesday from 9 am to 5 pm, and Wednesday from 9 am to 9 pm.": "supported",
        "It is open from 9 am to 5 pm, Monday to Wednesday.": "wrong-number",
        "Blue Fig is open seven days a week.": "unsupported",
    }
    assert {answer: status(answer, record) for answer in answers} == answers


@pytest.mark.parametrize("graph", [TRIPLES, TURTLE, NTRIPLES, JSON_LD], ids=["table", "turtle", "n-triples", "json-ld"])
def test_a_triple_is_verified_with_its_direction(graph, monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("a context was fetched"))
    answers = {
        "Contoso acquired Northwind.": "supported",
        "Northwind was acquired by CTS.": "supported",
        "Northwind acquired Contoso.": "contradicted",
        "Contoso did not acquire Northwind.": "contradicted",
        "Contoso acquired Tailspin.": "unsupported",
        "Ada Quill founded Contoso.": "supported",
        "The founder of Contoso is Ada Quill.": "supported",
        "Contoso was founded by Ada Quill.": "supported",
        "Ada Quill founded Fabrikam.": "unsupported",
    }
    assert {answer: status(answer, graph) for answer in answers} == answers


def test_an_ambiguous_mention_is_named():
    graph = "subject,predicate,object\nq1,label,Mercury\nq2,label,Mercury\nq1,orbits,Sun\nq2,symbol,Hg"
    assert check("Mercury orbits the Sun.", [graph]).claims[0].ambiguous == ("Mercury",)


def test_a_chunk_that_only_looks_like_a_graph_is_read_as_text(caplog):
    manual = "@prefix ex: <http://example.org/> .\nThis line declares a namespace."
    assert status("The line declares a namespace.", manual) == "supported"
    assert "read as text" in caplog.text


def test_copies_and_pages_of_one_file_count_once():
    claim, other = "The lake freezes in winter.", "Skaters gather when the lake freezes each winter."
    assert check(claim, [claim, "Buses stop here.", other]).claims[0].backed_by == (1, 3)
    assert status(claim, claim, other, min_sources=2) == "supported"
    assert status(claim, claim, claim.upper(), min_sources=2) == "unsupported"
    assert (
        status(claim, Chunk(claim, source="a.pdf", page=1), Chunk(other, source="a.pdf", page=2), min_sources=2)
        == "unsupported"
    )


def test_a_conflict_is_shown_and_dates_order_it():
    chunks = [
        {"text": "The fee is $10.", "date": "2023-01-01"},
        {"text": "From spring the fee is $15.", "date": "2025-01-01"},
    ]
    old, new = (check(f"The fee is {fee}.", chunks).claims[0] for fee in ("$10", "$15"))
    assert (old.status, old.outdated, [c.value for c in old.conflicts]) == ("supported", True, ["$15"])
    assert (new.outdated, [c.value for c in new.conflicts]) == (False, ["$10"])
    assert not check("The fee is $10.", chunks, as_of="2024-06-01").claims[0].outdated
    assert status("The fee is $15.", *chunks, as_of="2024-06-01") == "wrong-number"


def test_values_for_different_things_are_no_conflict():
    chunks = ["The basic plan costs $10 per month.", "The premium plan costs $25 per month."]
    assert check("The basic plan costs $10 per month.", chunks).claims[0].conflicts == ()


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Das Hotel hat keine Sauna, aber einen Garten.", "supported"),
        ("Das Hotel hat eine Sauna.", "contradicted"),
        ("Das Hotel hat keinen Garten.", "contradicted"),
    ],
)
def test_a_field_is_denied_in_any_listed_language(answer, expected):
    assert status(answer, '{"name": "Hotel", "sauna": false, "garten": true}') == expected


@pytest.mark.parametrize(("price", "status"), [("$135", "supported"), ("$109", "wrong-number"), ("$9", "wrong-number")])
def test_rows_that_differ_only_by_a_number_are_told_apart(price, status):
    table = "| Room | Price |\n|---|---|\n" + "".join(f"| Room {n} | ${100 + n} |\n" for n in range(40))
    assert check(f"The price of Room 35 is {price}.", [table]).claims[0].status == status


@pytest.mark.parametrize(("price", "status"), [("$218", "supported"), ("$127", "wrong-number")])
@pytest.mark.parametrize(
    "chunks",
    [
        ['{"product": "Oak tent", "price": 218}', '{"product": "Birch tent", "price": 127}'],
        ["| Product | Price |\n|---|---|\n| Oak tent | 218 |\n| Birch tent | 127 |"],
    ],
)
def test_a_bare_value_of_another_row_backs_no_amount(chunks, price, status):
    assert check(f"The Oak tent costs {price}.", chunks).claims[0].status == status
