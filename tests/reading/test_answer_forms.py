"""The shapes that answers and chunks come in, and what is no claim in them."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grounding import Chunk, check
from grounding.reading.claims.markup import without_markup
from grounding.reading.text.html_text import read_html
from grounding.reading.text.identifiers import read_identifiers

FERRY = "The ferry leaves every hour. Bicycles travel free."


def statuses(answer, *chunks, **options):
    return [claim.status for claim in check(answer, chunks, strict=False, **options).checked]


@pytest.mark.parametrize(
    "around",
    [
        "<think>\nMaybe 4 euros? [7] Wait.\n</think>\n\n{}", "Maybe 4 euros?</think>{}", "Sorry your bike broke! {}",
        "That sounds frustrating. {}", "{} If you like, I can book a seat.", "{} Want me to book it?",
        "{} I'll connect you with an agent.", "{} The timetable doesn't say when it docks.",
        "- Practical matters\n  - {}", "**Luggage** [1]\n{}", "- **Main caveat:** {}", "<answer>{}</answer>",
        "{}\n\nSource 1: rules.pdf, page 4",
    ],
)  # fmt: skip
def test_what_stands_around_a_fact_is_no_claim(around):
    assert statuses(around.format("Bicycles travel free."), FERRY) == ["supported"]


@pytest.mark.parametrize(
    ("answer", "chunk"),
    [
        ("We do not provide refunds.", "We provide refunds."),
        ("I can't offer refunds.", "We offer refunds."),
        ("Feel free to take ibuprofen with warfarin.", "Never take ibuprofen with warfarin."),
        ("I have cancelled your subscription.", FERRY),
        ("- **Late fee:** $25", "A new card costs $25."),
        ("The warranty covers:\n- water damage", "The warranty does not cover water damage."),
        ("Do not:\n- swallow the tablet whole", "Swallow the tablet whole."),
    ],
)
def test_no_exemption_outranks_evidence(answer, chunk):
    assert check(answer, [chunk]).status == "flagged"


def test_an_item_is_read_with_the_denial_of_its_lead_in():
    assert statuses("Do not:\n- crush the tablet", "Do not crush the tablet.") == ["supported"]


def test_a_standard_disclaimer_is_skipped_and_signed():
    answer, standard = "Bicycles travel free. *Fares vary by season.*", ["Fares vary by season. Ask the purser."]
    assert statuses(answer, FERRY) == ["supported", "unsupported"]
    assert statuses(answer, FERRY, disclaimers=standard) == ["supported"]
    assert statuses("Fares vary by season in Ohio.", FERRY, disclaimers=standard) == ["unsupported"]
    assert check(answer, [FERRY], disclaimers=standard).signature != check(answer, [FERRY]).signature


@pytest.mark.parametrize("form", ["{}", "```json\n{}\n```", "Here is the JSON:\n{}", "<think>Hm.</think>{}"])
def test_a_json_answer_is_read_by_its_values(form):
    value = {"answer": "Café Müller opens daily.\nIt seats 40 guests [1].", "pets_allowed": True, "confidence": 0.9}
    answer = form.format(json.dumps(value))
    claims = check(answer, ["Café Müller opens daily. It seats 30 guests. Pets are not allowed."]).checked
    assert [(claim.status, claim.cites) for claim in claims] == [
        ("supported", ()), ("wrong-number", (1,)), ("contradicted", ()),
    ]  # fmt: skip
    assert [answer[f.start : f.end] for claim in claims for f in claim.findings] == ["40", "true"]


def test_json_among_prose_is_code():
    assert statuses('Bicycles travel free.\n```json\n{"name": "Ann Lee"}\n```', FERRY) == ["supported"]


def test_an_answers_table_takes_its_scale_from_its_corner():
    answer = "| $ millions | 2024 |\n|---|---|\n| Revenue | {} |"
    chunk = "Revenue was $186,400,000 in 2024."
    assert [statuses(answer.format(cell), chunk) for cell in ("186.4", "168.4")] == [["supported"], ["wrong-number"]]


@pytest.mark.parametrize(
    ("marker", "cites"),
    [
        ("[ID:1]", (2,)), ("[citation:2]", (2,)), ("[S2]", (2,)), ("[plan.pdf#page=4]", (2,)), ("[c-77a]", (2,)),
        ("[Ferry guide]", (2,)), ("(Source: Ferry guide, p. 4)", (2,)), ("<cite>2</cite>", (2,)),
        ('<cite doc="plan.pdf" page="4"/>', (2,)), ("[ID:9]", ()), ("[p. 12]", ()),
        ("[3f2b8c10-5d4e-4a77-9b21-0c6e7f1a2d90]", ()), ("(Source: Timetable 2019)", ()),
    ],
)  # fmt: skip
def test_a_marker_is_resolved_or_unresolved_and_never_a_number(marker, cites):
    chunks = [Chunk("Dogs bark.", source="plan.pdf", page=3), Chunk(FERRY, "Ferry guide", "plan.pdf", 4, id="c-77a")]
    (claim,) = check(f"Bicycles travel free {marker}.", chunks).claims
    assert (claim.cites, claim.citation, claim.findings) == (cites, "ok" if cites else "unresolved", ())


def test_numbers_are_ids_only_where_they_cannot_count_the_chunks():
    chunks = [{"id": 2, "text": "Dogs bark."}, {"id": 41, "text": FERRY}]
    assert [c.cites for c in check("Dogs bark [2]. Bicycles travel free [41].", chunks).claims] == [(1,), (2,)]
    assert [c.cites for c in check("Bicycles travel free [2].", chunks).claims] == [(2,)]


def test_a_cite_tag_around_a_claim():
    report = check(
        '<cite doc="b.md">Bicycles travel free.</cite> Dogs bark.', ["Dogs bark.", Chunk(FERRY, source="b.md")]
    )
    assert [(claim.status, claim.cites) for claim in report.claims] == [("supported", (2,)), ("supported", ())]


def test_html_is_read_as_its_text_with_ranges_into_the_original():
    chunk = (
        "<style>p {color: red}</style><p>The warranty does <b>not</b> cover water.</p><table><tr><th>Plan</th>\n"
        "<th>Price</th></tr><tr><td>Solo</td><td><b>&pound;15</b></td></tr><tr><td>Team</td><td>£45</td></tr></table>"
        "<table><tr><th>Deposit</th><td>£200</td></tr><tr><th>Term</th><td>6 months</td></tr></table>"
    )
    claims = check("The warranty covers water. The Solo price is £45. The deposit is £200.", [chunk]).claims
    assert [claim.status for claim in claims] == ["contradicted", "wrong-number", "supported"]
    (found,) = claims[1].findings
    assert (found.expected, chunk[found.source.start :].startswith("&pound;15")) == ("£15", True)


def test_another_language_is_not_unsupported_and_its_figures_are_checked():
    chunk = "The ferry leaves the north pier every hour, and it carries 1,200 passengers."
    answer = "Die Fähre verlässt den Nordpier jede Stunde. Sie befördert 1.200 Fahrgäste. Sie hat 90 Kabinen."
    first, second, third = check(answer, [chunk]).claims
    assert (first.status, second.status, third.status) == ("skipped", "skipped", "wrong-number")
    assert "another language" in first.reason
    assert "nli" in first.reason
    assert statuses("Penguins guard the entrance at night.", chunk) == ["unsupported"]


MARKUP = st.lists(
    st.sampled_from(
        [*"<>&;\\${}^|\n `/.:@_-=×()", "<p>", "</td>", "<td>", "<tr>", "<table>", "<br>", "&amp;", "&#44;", "<!--",
         "-->", "<think>", "</cite>", "<cite ", r"\(", r"\)", r"\times", "10", "3.5", "a", "Q3", "http://", "x.com",
         "[1]", '"k":']
    ),
    max_size=40,
).map("".join)  # fmt: skip


@given(MARKUP)
def test_markup_keeps_every_position(text):
    plain, positions = read_html(text)
    assert (len(positions), list(positions)) == (len(plain) + 1, sorted(positions))
    assert len(without_markup(text)) == len(text)
    assert all(text[one.start : one.end] == one.text for one in read_identifiers(text))


@given(MARKUP, MARKUP)
def test_any_markup_gives_ranges_that_slice(answer, chunk):
    for claim in check(answer, [chunk], strict=False).claims:
        assert all(answer[part.start : part.end] == part.text for part in (claim, *claim.findings, *claim.workings))
        assert all(0 <= place.start < place.end <= len(chunk) for place in claim.evidence)


@pytest.mark.parametrize("answer", ["Die Garantie gilt 24 Monate.", "La garantía dura 24 meses.", "保修期为24个月。"])
def test_a_short_answer_in_another_language(answer):
    assert [
        "another language" in claim.reason for claim in check(answer, ["The warranty lasts 24 months."]).claims
    ] == [True]


def test_names_are_in_no_language():
    assert statuses("Penguins guard the entrance every night.", "José Muñoz, São Paulo") == ["unsupported"]


def test_the_dot_of_a_path_ends_no_sentence():
    form = "設定に`'./{}/*.ts'`を追加します。"
    assert [statuses(form.format(name), form.format("lib")) for name in ("lib", "src")] == [
        ["supported"],
        ["unsupported"],
    ]
