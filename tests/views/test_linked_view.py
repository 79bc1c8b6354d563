"""The linked view: Markdown and sources drawn with their highlights in place, at every threshold."""

import re
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grounding import Chunk, check
from grounding.judging.scorers.registry import EVEN, FINE_AT_THE_ENDS
from grounding.reading.text.markers import read_markers
from grounding.repair.edits import apply_edits
from grounding.repair.renumbering import renumber
from grounding.report import Evidence
from grounding.runs.totals import tally_of
from grounding.ui.state import changes
from grounding.ui.state.draft import Draft, Text
from grounding.views.explanations import badge, explain, score_text
from grounding.views.html.answer import AnswerView
from grounding.views.html.sources import evidence_pane, sources_pane
from grounding.views.html.sweep import Sweep

MARKUP = [
    *"*_`|#\\[]()<>&\n  ", "**", "~~", "\n\n", "\n- ", "\n  1. ", "\n> ", "\n## ", "\n```\n", "\n|---|---|\n", " | ",
    "](u)", "<br>", "<b>", "</b>", "<td>", "<tr>", "&amp;", '{"k": "', '"}', ". ", ", ", "\r\n", "🎉", " [1]",
]  # fmt: skip
WORD = re.compile("[α-ω]")
TAGS = set("div span p ol li table thead tbody tr th td strong em s code mark b pre label input template".split())


@st.composite
def documents(draw):
    """Each Greek letter stands once, so a highlight on the wrong copy of a repeated word cannot pass."""
    letters = iter("αβγδεζηθικλμνξοπρστυφχψω")
    pieces = draw(st.lists(st.sampled_from(MARKUP) | st.none(), min_size=5, max_size=45))
    return "".join(piece or f"word{next(letters, '')}" for piece in pieces)


class Drawn(HTMLParser):
    """The text inside elements of these classes, and outside those of the others."""

    def __init__(self, html):
        super().__init__()
        self.tags, self._open, self._texts = set(), [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self._open += [(tag, set((dict(attributes).get("class") or "").split()))] * (tag != "input")

    def handle_endtag(self, tag):
        assert self._open.pop()[0] == tag

    def handle_data(self, data):
        self._texts.append(({name for tag, classes in self._open for name in (tag, *classes)}, data))

    def text(self, *within, outside=("g-raw", "g-why", "g-head", "g-symbol", "g-score")):
        return [text for names, text in self._texts if names >= set(within) and names.isdisjoint(outside)]


def letters(texts):
    return WORD.findall("".join(texts))


@given(documents(), documents())
def test_every_highlight_of_an_answer_covers_its_range(answer, source):
    report = check(answer, [source], strict=False)
    drawn = Drawn(AnswerView(report).pane())
    marked = {i for claim in report.claims for finding in claim.findings for i in range(finding.start, finding.end)}
    assert letters(drawn.text("mark")) == letters(answer[i] for i in sorted(marked))
    assert letters(drawn.text()) == letters(answer)
    assert drawn.tags <= TAGS


@given(documents(), st.data())
def test_every_highlight_of_a_source_covers_its_range(source, data):
    start, end = sorted(data.draw(st.tuples(*[st.integers(0, len(source))] * 2)))
    drawn = Drawn(sources_pane([Chunk(source)], [(Evidence(1, start, end), "0", "g-evidence")]))
    keys = letters(drawn.text("g-fields", "th"))
    assert letters(drawn.text("g-evidence")) == [one for one in letters(source[start:end]) if one not in keys]
    assert letters(drawn.text()) == letters(source)
    assert drawn.tags <= TAGS


@pytest.mark.parametrize(
    ("answer", "within", "shown"),
    [
        ("**Ants dig. Bees hum.**", "strong", ["Ants dig.", "Bees hum."]),
        ("Ants dig 2*3*4 holes in __init__ at \\$5.", "g-text", ["Ants dig 2*3*4 holes in __init__ at $5."]),
        ("Ants *dig* `**holes**`.", "code", ["**holes**"]),
        ("See [the ants](a_b_.html).", "g-text", ["See ", "the ants", "(a_b_.html)", "."]),
        ("| Ant | Digs |\n|---|---|\n| Red | **deep** |", "td", ["Red", "deep"]),
        ("```sh\nants dig\n```", "code", ["ants dig"]),
        ('{"ant": "red", "note": null, "legs": 6}', "g-between", ["ant:", "note: null legs:"]),
    ],
)
def test_an_answer_is_drawn_as_its_reader_saw_it(answer, within, shown):
    pane = AnswerView(check(answer, [answer])).pane()
    assert Drawn(pane).text(within) == shown


@pytest.mark.parametrize(
    "source",
    [
        "| Room | Price |\n|---|---|\n| Oak | $4 |",
        "Room,Price\nOak,$4\nElm,$5",
        "<table><tr><th>Room</th><th>Price</th></tr><tr><td>Oak</td><td><b>&#36;4</b></td></tr></table>",
        '```json\n[{"room": "Oak", "price": "$4", "extras": []}]\n```',
    ],
)
def test_a_source_is_a_table_with_the_cell_lit_and_its_raw_text_beside(source):
    drawn = Drawn(evidence_pane(check("The price of Oak is $9.", [source])))
    assert drawn.text("td", "g-value") == ["$4"]
    assert "".join(drawn.text("g-raw", outside=())) == source
    assert ("extras" in drawn.text("th")) == ("extras" in source)


def test_several_faults_make_one_sentence():
    chunk = Chunk("The lift carries 46 visitors.", source="docs/lift.pdf", page=4)
    report = check("The lift carries 90 visitors, weighs 777 kg and costs $555 [1].", [chunk])
    assert explain(report.claims[0], report) == [
        "Source 1 (lift.pdf, page 4) says 46, not 90, and does not give 777 kg or $555, "
        "and they could not be worked out."
    ]


@given(st.integers(0, 10_000), st.sampled_from(EVEN.steps + FINE_AT_THE_ENDS.steps))
def test_a_score_is_shown_on_its_own_side_of_a_threshold(score, threshold):
    assert (float(score_text(score / 10_000)) < threshold) == (score / 10_000 < threshold)


@pytest.mark.parametrize("options", [{}, {"min_sources": 2}, {"threshold": 0.675}, {"scorer": "calibrated"}])
def test_a_sweep_counts_as_report_at_does(options):
    chunks = ["Red ants dig deep holes.", "Red ants dig.", "Bees hum at dawn."]
    reports = [
        check(text, chunks, strict=False, **options)
        for text in ("Red ants dig deep wells.", "Bees hum loudly [1]. Hi!", "Hi!")
    ]
    sweep = Sweep()
    for report in reports:
        sweep.merge((part := Sweep(), part.add(report), part.add_totals(report, ()))[0])
    for threshold in (*EVEN.steps, reports[0].threshold):
        now = [report.at(threshold) for report in reports]
        assert sorted(sweep.claims.at(threshold).elements()) == sorted(badge(c) for one in now for c in one.claims)
        assert sorted(sweep.tallies.at(threshold).elements()) == sorted(map(tally_of, now))


CHUNKS = [Chunk("a", source="a.pdf"), Chunk("b", source="b.pdf"), Chunk("c", source="c.pdf")]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("It is [1][2][3].", "It is [1][2]."),
        ("It is [2]. So [1-3], [doc_3] (Source 3, p. 2).", "It is. So [1, 2], [doc_2] (Source 2, p. 2)."),
        ("It is [ID:2], [^3], [3](u3), old³.", "It is [ID:1], [^2], [2](u3), old[2]."),
        ("It is [c.pdf] [b.pdf] [9], `x[3]`.", "It is [c.pdf] [b.pdf] [9], `x[3]`."),
    ],
)
def test_markers_after_the_second_chunk_is_removed(before, after):
    assert apply_edits(before, renumber(before, CHUNKS, [1, 3])) == after


@given(st.lists(st.sampled_from(["[1]", "[2, 3]", "[1-3]", "[^2]", "[ID:0]", "[S3]", "[b.pdf]", "【3】"])), st.data())
def test_markers_name_the_same_chunks_in_any_order(markers, data):
    answer, order = "".join(f"It is {marker}. " for marker in markers), data.draw(st.permutations([1, 2, 3]))
    moved = [CHUNKS[number - 1] for number in order]
    named = [
        [{chunks[number - 1] for number in marker.cites} for marker in read_markers(text, chunks)]
        for text, chunks in ((answer, CHUNKS), (apply_edits(answer, renumber(answer, CHUNKS, order)), moved))
    ]
    assert named[0] == named[1]


def test_a_change_is_made_again_on_newer_text_until_the_browser_has_taken_it():
    draft = Draft(Text("It is [3].", "", tuple(CHUNKS), tuple("abc")))
    draft.change(lambda text: changes.rearrange(text, "a", "remove"))
    typed = Text("So [2]. It is [3].", "", tuple(CHUNKS), tuple("abc"))
    draft.hear(typed, "typed", {}, [])
    assert (draft.offer["base"], draft.text.answer) == ("typed", "So [1]. It is [2].")
    draft.hear(typed, "undone", {}, draft.offer["done"])
    assert (draft.offer, draft.text, draft.stamp) == (None, typed, "undone")
