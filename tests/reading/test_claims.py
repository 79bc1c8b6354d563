import pytest

from grounding import Chunk, check

PARK = ["The park has a lake.", "The park has a maze.", "The park has a zoo."]


def checked(answer, chunks=PARK):
    return [claim.text for claim in check(answer, chunks, strict=False).checked]


@pytest.mark.parametrize(
    ("answer", "claims"),
    [
        (
            "Prof. Ames paid approx. 3.50 dollars. Then she left",
            ["Prof. Ames paid approx. 3.50 dollars.", "Then she left"],
        ),
        ("It opens at 9 a.m. The cafe opens later.", ["It opens at 9 a.m.", "The cafe opens later."]),
        ('The pipe is 5" wide. The hose is 6" wide.', ['The pipe is 5" wide.', 'The hose is 6" wide.']),
        (
            "See example.com/a.b for maps. J. R. Ames drew them.",
            ["See example.com/a.b for maps.", "J. R. Ames drew them."],
        ),
        ("- Bring boots\n- Bring water.\n  - Cold water", ["Bring boots", "Bring water.", "Cold water"]),
        ("1) Unplug it\r\n2) Wait a while", ["Unplug it", "Wait a while"]),
        ("The long northern trail is closed in\nwinter.", ["The long northern trail is closed in\nwinter."]),
        ("**The cause.** Ponds thaw.", ["Ponds thaw."]),
        ("**2. Cause.** Ponds thaw.", ["Ponds thaw."]),
        ("**Lakes freeze.** Ponds thaw.", ["**Lakes freeze.**", "Ponds thaw."]),
        ("# Parks\n\nLakes freeze.\n\n```py\nx = [1]\n```\n---\n> Ponds thaw.", ["Lakes freeze.", "Ponds thaw."]),
        ("## Revenue fell 40% last year", ["## Revenue fell 40% last year"]),
        ("### Step 2: Install\n**Key points:**\n## Top 5 tips", []),
        ("| Room | Cost |\n|---|---|\n| Single | $60 |\n\nBook early.", ["| Single | $60 |", "Book early."]),
        ("Lakes freeze [1], and ponds thaw [2].", ["Lakes freeze [1],", "and ponds thaw [2]."]),
        ("According to [1], lakes freeze.", ["According to [1], lakes freeze."]),
        ("Lakes freeze.[1][2] Ponds thaw. [3]", ["Lakes freeze.[1][2]", "Ponds thaw. [3]"]),
        ("Great question! Here are 3 ways to save:\n- Walk more", ["Walk more"]),
        ("Of course, I'd be happy to help with that. Thanks for asking!", []),
        ("I don't know. I’m sorry, but I can’t find that in the provided context.", []),
        ("Unfortunately, there is no information about fees in the sources.", []),
        ("The context doesn't mention fees, but parking costs $5.", ["but parking costs $5."]),
        ("Lakes freeze, but the documents do not say when.", ["Lakes freeze,"]),
        ("I hope this helps, and remember the zoo closes in May.", ["and remember the zoo closes in May."]),
        ("Thanks to the dam, lakes freeze.", ["Thanks to the dam, lakes freeze."]),
        (
            "Here is the oldest lighthouse in Europe, built by Romans.",
            ["Here is the oldest lighthouse in Europe, built by Romans."],
        ),
        ("The policy does not cover floods.", ["The policy does not cover floods."]),
        ("The ferry does not provide information on delays.", ["The ferry does not provide information on delays."]),
        (
            "Lakes freeze.\n\n**References**\n1. Ames (2019). Lakes. Northern Press.\n2. https://example.org",
            ["Lakes freeze."],
        ),
        ("Sources:\n- lakes.pdf\n\nThe zoo was closed by pirates.", ["The zoo was closed by pirates."]),
        ("Lakes freeze.[^a]\n\n[^a]: lakes.md", ["Lakes freeze.[^a]"]),
        ("Dazu habe ich leider keine Informationen gefunden.", []),
    ],
)
def test_claims(answer, claims):
    assert checked(answer) == claims


def test_what_is_skipped_is_listed_with_a_reason():
    report = check("Sure!\n\n## Parks\n\n```\ncode\n```", PARK)
    assert [(claim.status, claim.reason.split()[1]) for claim in report.claims] == [
        ("skipped", "pleasantry."), ("skipped", "heading."), ("skipped", "block"),
    ]  # fmt: skip
    assert report.status == "unchecked"


@pytest.mark.parametrize(
    ("marker", "cites"),
    [
        (" [2]", (2,)), ("[2]", (2,)), (" [1,2]", (1, 2)), (" [1], [2]", (1, 2)), (" [1，2]", (1, 2)),
        (" [1–3]", (1, 2, 3)), (" [1,2-3]", (1, 2, 3)), (" [doc2]", (2,)), (" [doc_2]", (2,)), ("[^2]", (2,)),
        ("[^2^]", (2,)), ("[^2^][2]", (2,)), ("²", (2,)), (" (Source 2)", (2,)),
        (" (Source 1, Source 2)", (1, 2)), (" (see Source 2)", (2,)), (" (Source 2, Table 3)", (2,)),
        (" [2](https://example.org/9)", (2,)), ("【2】", (2,)), (" [Source 2]", (2,)), (" (maze.pdf, p.4)", (2,)),
    ],
)  # fmt: skip
def test_marker_styles(marker, cites):
    chunks = [PARK[0], Chunk(PARK[1], source="docs/maze.pdf", page=4), PARK[2]]
    (claim,) = check(f"The park has a maze{marker}.", chunks).claims
    assert (claim.cites, claim.citation, claim.status, claim.findings) == (cites, "ok", "supported", ())


@pytest.mark.parametrize(
    "marker",
    [
        "【6:0†source】",
        "\ue200cite\ue202turn0file0\ue201",
        " :contentReference[oaicite:0]{index=0}",
        " (other.pdf, p. 1)",
    ],
)
def test_a_marker_that_names_no_chunk_is_judged_as_uncited(marker):
    (claim,) = check(f"The park has a maze.{marker}", PARK).claims
    assert (claim.citation, claim.status, claim.findings) == ("unresolved", "supported", ())


@pytest.mark.parametrize(
    "text",
    [
        "Use grid[0] here.",
        "Read `a[7]` now.",
        "See [the guide](x).",
        "Ames et al. [2011] agree.",
        "It covers 40 m².",
        "Set my_list[5] = x.",
    ],
)
def test_not_a_marker(text):
    assert [(claim.cites, claim.citation) for claim in check(text, [text]).claims] == [((), "none")]


def test_wrong_chunk_names_the_right_one():
    (claim,) = check(
        "The lift carries 46 visitors [1].", ["The lift carries 12 visitors.", "The lift carries 46 visitors."]
    ).claims
    assert (claim.status, claim.citation, claim.suggested) == ("wrong-number", "wrong-chunk", (2,))


def test_evidence_is_the_fewest_sentences_that_cover_the_claim():
    chunk = "The park is old. The park has a lake and a maze. It has a lake. A zoo is nearby."
    (claim,) = check("The park has a lake, a maze and a zoo.", [chunk]).claims
    assert [chunk[e.start : e.end] for e in claim.evidence] == ["The park has a lake and a maze.", "A zoo is nearby."]


def test_japanese_is_cut_at_its_own_stops():
    sentences = ["湖は冬に凍ります。", "山小屋は四月に閉まります！"]
    assert checked("".join(sentences), sentences) == sentences
