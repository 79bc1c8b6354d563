"""The grammar of citation markers."""

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from grounding import Chunk, check
from grounding.reading.text.markers import read_markers
from grounding.repair.renumbering import renumber

PAPER = "https://example.org/papers/2101.4"
CHUNKS = [
    Chunk("17. Waste is sorted.\n09:00 Keynote\n10:00 Coffee", "Pro plan", "waste.pdf", 3, id="9f41c2d7"),
    Chunk("00:08:15 Rest the dough.\n00:09:02 Shape it.", "Marlow (2021): Dough", PAPER, id="b07e55a1"),
    Chunk("Lockers are free.", "Fees, fines and lockers", "fees.md", id="77aa01bc"),
]


def read(marker, chunks=CHUNKS):
    text = f"It is so {marker}."
    return [(text[one.start : one.end], one.cites, one.invented) for one in read_markers(text, chunks)]


@pytest.mark.parametrize(
    ("marker", "cites"),
    [
        ("{{source:2}}", (2,)), ("##1$$", (2,)), ("[evidence:b07e55a1]", (2,)), ("[kb=b07e55a1; 77aa01bc]", (2, 3)),
        ("[[Pro plan]]", (1,)), ("[Fees, fines and lockers]", (3,)), ("(Pro plan, p. 3)", (1,)),
        ("(waste.pdf, p. 3; fees.md)", (1, 3)), ("[1, p. 3; 3, section 2]", (1, 3)), ("[doc1-doc3]", (1, 2, 3)),
        ("(Sources 1, 2 and 3)", (1, 2, 3)), ("(mentioned in passage 2)", (2,)), ("[fees.md#lockers]", (3,)),
        ("(context [3], also repeated in [1])", (3, 1)), ("(Marlow, 2021)", (2,)), ("[Marlow et al. 2021, p. 4]", (2,)),
        (f"[Ames, 2020]({PAPER})", (2,)), ("[8:15]", (2,)), ("(at 00:08:40)", (2,)), ("[Source 2, 8:15]", (2,)),
        ("(Source 1: Pro plan)", (1,)), ("(Passage 2, step 3)", (2,)),
        ("(point 17)", ()), ("[Data: Entities (14, 27); Reports (2, +more)]", ()), ("(Source: Census, 2019)", ()),
    ],
)  # fmt: skip
def test_what_a_marker_names(marker, cites):
    assert read(marker) == [(marker, cites, False)]


@pytest.mark.parametrize("marker", ["[evidence:0badc0de]", "(other.pdf, p. 2)", "[fees.md; other.pdf]"])
def test_a_name_that_no_chunk_has_is_invented(marker):
    assert [invented for *_, invented in read(marker)] == [True]


@pytest.mark.parametrize(
    "aside",
    [
        "(2)", "{{1}}", "(Pro plan)", "(available in Pro plan)", "(10:00)", "[23:15]", "(point 18)", "(point 17):",
        "(Ames, 2021)", "(Marlow, 2020)", "(P1)", "(ID: 4521)", "[sic]", "[rating:5]", "(stored in config.json)",
        "(context: 128k tokens)", "(Source: the fee is $40)", "(Refunds take 30 days, p. 4)", "[Data: 5 GB]", "##a$$",
        f"[the paper]({PAPER})", f"([40% fewer]({PAPER}))", "[Ames, 2020](https://example.org/other)", "[ ]", "[]",
    ],
)  # fmt: skip
def test_other_brackets_are_no_markers(aside):
    assert read(aside) == []


def test_a_parenthesis_with_a_fact_keeps_its_words():
    assert read("(towels cost extra [3])") == [("[3]", (3,), False)]


def test_a_number_that_several_chunks_have_as_their_id_names_them_all():
    chunks = [Chunk("Saunas open.", id="1"), Chunk("Towels dry.", id="1"), Chunk("Lockers lock.", id="2")]
    assert [claim.cites for claim in check("Towels dry [1]. Lockers lock [2].", chunks).claims] == [(1, 2), (3,)]


@pytest.mark.parametrize(("old", "new"), [("##2$$", "##0$$"), ("[ID:2]", "[ID:0]"), ("{{doc:3}}", "{{doc:1}}")])
def test_renumbering_keeps_the_style(old, new):
    (edit,) = renumber(f"It is so {old}.", CHUNKS, [3, 1, 2])
    assert edit.after == new


PIECES = [*"[]()【】{}^#$,;: \n`²-", "[[", "{{", "##", "$$", "<cite ", "</cite>", ">", "1", "2", "99", "source ", "ID:",
          "p. ", "fees.md", "8:15", "see ", "Marlow, 2021"]  # fmt: skip


@seed(0)
@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_markers_never_overlap_and_junk_hides_none(junk):
    text = f"{junk}\nIt is so [2]."
    markers = read_markers(text, CHUNKS)
    edges = [edge for marker in markers for edge in marker[:2]]
    assert edges == sorted(edges)
    assert markers[-1] == (len(text) - 4, len(text) - 1, (2,), False)


@seed(0)
@settings(max_examples=100)
@given(
    st.sampled_from(["[{}]", "[[{}]]", "({})", "【{}】", "{{{{{}}}}}"]),
    st.lists(st.tuples(st.integers(1, 3), st.booleans()), min_size=1, max_size=4),
    st.sampled_from(["", ", p. 4", ", section 2.1"]),
)
def test_any_names_and_place_go_in_any_brackets(brackets, cited, place):
    files = [Chunk("Text.", source=f"part-{n}.pdf") for n in (1, 2, 3)]
    marker = brackets.format("; ".join((f"part-{n}.pdf" if by_file else f"Source {n}") + place for n, by_file in cited))
    assert [(text, set(cites)) for text, cites, _ in read(marker, files)] == [(marker, {n for n, _ in cited})]
