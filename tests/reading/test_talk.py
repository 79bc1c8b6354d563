"""What is a claim: talk and refusals are not, and whatever states something is, wherever it stands."""

import pytest

from grounding import check
from grounding.reading.claims.classifier import WEIGHTS
from grounding.reading.claims.exemptions import DECLINING
from tests.training.talk import HERE, fifth, read, shares_right

SAUNA = ["The sauna opens at noon.", "Towels cost 3 euros."]


def statuses(answer, chunks=SAUNA, question=None):
    return [(claim.text, str(claim.status)) for claim in check(answer, chunks, question=question).checked]


def test_the_weights_hold_on_talk_that_they_never_saw():
    shares = shares_right((row["text"], row["label"]) for row in read(HERE / "talk.jsonl") if fifth(row["text"]) == 0)
    assert shares["talk"] >= 80
    assert shares["refusal"] >= 83
    assert shares["fact"] >= 95
    assert WEIGHTS.stat().st_size < 300_000


@pytest.mark.parametrize(
    ("text", "declines"),
    [
        ("Splendid!", False),
        ("If you have any questions about these towels, feel free to ask.", False),
        ("I would recommend checking a reliable website for the latest timetable.", False),
        ("The missing paintings are not named in the documents.", True),
        ("That is outside my scope.", True),
        ("I can only help with questions about the spa.", True),
        ("I don't know.", True),
    ],
)
def test_a_refusal_is_told_from_other_talk(text, declines):
    (claim,) = check(text, SAUNA).claims
    assert (claim.status, claim.reason in DECLINING) == ("skipped", declines)


@pytest.mark.parametrize(
    "fact",
    [
        "Fireproof!",
        "Swallow it whole.",
        "I would recommend taking the capsules with orange juice.",
        "I can waive your fine today.",
        "I've cancelled your membership.",
        "Hail damage is outside the scope of the guarantee.",
        "Please note that there may be extra charges for robes.",
        "I hope the 40% discount helps!",
        "I can't help with that, please email desk@thermae-bookings.net.",
    ],
)
def test_what_only_sounds_like_talk_is_a_claim(fact):
    assert check(fact, SAUNA).status == "flagged"


@pytest.mark.parametrize(
    ("answer", "claim"),
    [
        ("Thanks for choosing our spa, which includes free massages.", "which includes free massages."),
        ("Sorry for the wait, the pool is heated by a volcano.", "the pool is heated by a volcano."),
        (
            "The owners include Ardle Bank, and a firm that is not named in the sources.",
            "The owners include Ardle Bank,",
        ),
        ("Das Becken ist beheizt, aber dazu habe ich keine Angaben.", "Das Becken ist beheizt,"),
    ],
)
def test_a_fact_is_cut_from_the_talk_beside_it(answer, claim):
    assert statuses(answer, []) == [(claim, "unsupported")]


@pytest.mark.parametrize(
    "answer",
    [
        "**1999**",
        "```markdown\nThe tower opened in 1999.\n```",
        "```\nThe tower opened in 1999.\n```",
        '<details type="reasoning">\n<summary>Thought</summary>\nPerhaps 1700.\n</details>\nThe tower opened in 1999.',
        "<details>\nThe tower opened in 1999.\n</details>",
    ],
)
def test_markup_hides_reasoning_and_no_answer(answer):
    (claim,) = check(answer, ["The tower opened in 1889."], question="When did the tower open?").checked
    assert (claim.flagged, [found.text for found in claim.findings]) == (True, ["1999"])


@pytest.mark.parametrize(
    ("lines", "claims"),
    [
        ("**Sources:**\n- Coal: 80%\n- Wind: 70%", [("Coal: 80%", "wrong-number"), ("Wind: 70%", "supported")]),
        ("Source: 280 (coal)", [("Source: 280 (coal)", "wrong-number")]),
        ("Source: 1", []),
        ("Source: 2023 annual report", []),
        ("Sources:\n- Filing: 10-K\n- plant.pdf, page 12", []),
    ],
)
def test_figures_under_the_word_sources_are_data(lines, claims):
    assert statuses(lines, ["Coal gives 30% and wind gives 70%."]) == claims


def test_a_japanese_lead_in():
    item = "会員は受付で傘を借りられます。"
    assert statuses(f"貸出の手順は次のとおりです。\n\n- {item}", [item]) == [(item, "supported")]
