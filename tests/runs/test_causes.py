"""Each answer's outcome, and what the Causes page finds in a run."""

import datetime as dt
import json
import random

import pytest
from scipy.stats import fisher_exact

from grounding import Chunk, GroundingError, check, check_many, compare
from grounding.files.cases import Case
from grounding.files.verdicts import Ruling, Verdict
from grounding.judging.settings import Settings
from grounding.runs.batch import check_cases
from grounding.runs.causes import DOCUMENT, Causes
from grounding.runs.causes.groups import rate_groups
from grounding.runs.run import Run
from grounding.views.html import causes_page

LIFT = "The lift carries 46 visitors. The tower is made of wrought iron. The cafe sells soup."
WANTED, REFUSAL = "The lift carries 46 visitors.", "I'm sorry, but I don't have that information."
THINGS = "kettle toaster blender heater lamp router printer scanner speaker monitor".split()


@pytest.mark.parametrize(
    ("answer", "chunk", "reference", "outcome"),
    [
        (WANTED, LIFT, WANTED, "good"),
        ("46 visitors fit in the lift.", LIFT, "The lift carries 46 visitors [7].", "good"),
        ("Parking is free.", "Parking is free.", WANTED, "not-retrieved"),
        ("", "Parking is free.", WANTED, "not-retrieved"),
        (WANTED, "", WANTED, "not-retrieved"),
        (" ", LIFT, WANTED, "empty"),
        ("The lift carries 90 visitors. Penguins guard it.", LIFT, None, "distorted"),
        ("The cafe does not sell soup.", LIFT, None, "distorted"),
        ("Penguins guard the entrance.", LIFT, WANTED, "invented"),
        ("The tower has 12 floors of wrought iron.", LIFT, None, "invented"),
        (REFUSAL, LIFT, WANTED, "not-used"),
        ("The cafe sells soup.", LIFT, LIFT, "not-used"),
        (REFUSAL, LIFT, None, "declined"),
        (REFUSAL, LIFT, "I could not find that in the documents.", "declined"),
        (f"{WANTED} I could not find its speed.", LIFT, None, "good"),
        (WANTED, Chunk("", lacks="Add the file."), WANTED, "good"),
    ],
)
def test_the_outcome(answer, chunk, reference, outcome):
    assert check(answer, [chunk], reference=reference).to_dict()["outcome"] == outcome


def test_a_reference_is_shown_beside_an_answer_that_lacks_it():
    pages = [check(answer, [LIFT], reference=f"<i>{WANTED}")._repr_html_() for answer in (REFUSAL, WANTED)]
    assert [f"and in the sources:</b> &lt;i&gt;{WANTED}" in page for page in pages] == [True, False]


def test_a_reference_backs_nothing():
    assert check("Penguins guard it.", [LIFT], reference="Penguins guard it.").status == "flagged"


@pytest.mark.parametrize(
    ("columns", "outcome"),
    [
        ({"reference": WANTED}, "not-used"),
        ({"Ground Truth": WANTED}, "not-used"),
        ({"ground_truths": [WANTED, "Forty-six."]}, "not-used"),
        ({"expected_output": str([WANTED])}, "not-used"),
        ({"ground_truth": "hallucinated"}, "declined"),
        ({"ground_truth": 1}, "declined"),
        ({"reference": None}, "declined"),
    ],
)
def test_the_reference_is_read_from_the_usual_columns(columns, outcome):
    assert check_many([{"answer": REFUSAL, "chunks": [LIFT], **columns}]).outcome.tolist() == [outcome]


@pytest.mark.parametrize(
    ("form", "says"),
    [("text", "a: unchecked, not used"), ("jsonl", '"outcome": "not-used"'), ("csv", '"not-used"'),
     ("junit", 'name="outcome" value="not-used"'), ("html", "unchecked, not used")],
)  # fmt: skip
def test_every_format_has_the_outcome(grounding, jsonl, form, says):
    path = jsonl([{"id": "a", "answer": REFUSAL, "chunks": [LIFT], "wanted": {"text": WANTED}}])
    done = grounding("check", path, "--reference-column", "wanted.text", "--format", form)
    assert says in done.stdout
    assert "Outcomes: 1 not used." in done.stdout + done.stderr


def test_a_named_reference_may_be_missing_from_some_rows_but_not_from_all():
    rows = [{"answer": REFUSAL, "chunks": [LIFT]} | more for more in ({}, {"wanted": WANTED}, {})]
    assert check_many(rows, reference_column="wanted").outcome.tolist() == ["declined", "not-used", "declined"]
    with pytest.raises(GroundingError, match="no column 'wonted'"):
        check_many(rows, reference_column="wonted")


def test_a_reference_cannot_be_the_chunks(grounding, jsonl):
    done = grounding("check", jsonl([{"answer": "A.", "chunks": ["A."]}]), "--reference-column", "chunks")
    assert (done.returncode, "cannot also be the reference" in done.stderr) == (2, True)


def generated(seed, *, planted):
    """300 answers, of which a tenth invent something. `planted` adds a bad document, group and invention."""
    chance, cases = random.Random(seed), []
    for number in range(300):
        thing, other = chance.sample(THINGS, 2)
        extra = {"model": chance.choice("abcde"), "language": chance.choice(["en", "de", "fr"])}
        answer, noise = f"The {thing} weighs 4 kg.", " ".join("".join(chance.sample("bdgklmpraeiou", 6)) for _ in "abc")
        chunks = [Chunk(answer, source=f"{thing}.md"), Chunk(f"Recycle a broken {other}.", source="recycling.md")]
        if planted and thing == "router" and chance.random() < 0.9:
            answer = answer.replace("4 kg", f"{chance.randrange(5, 99)} kg")
        if planted and extra["model"] == "c" and chance.random() < 0.7:
            answer += f" Each {thing} ships with complimentary lifetime insurance."
        answer += f" It has {noise}." * (chance.random() < 0.1)
        extra["team"] = "trio" if number < 3 else "rest"
        cases.append(Case(str(number), answer + " Penguins guard it." * (number < 3), tuple(chunks), extra=extra))
    return causes_of(cases)


def causes_of(cases):
    return Causes(Run(check_cases(cases, Settings())), 0.5)


def test_a_bad_document_a_bad_group_and_a_recurring_invention_each_head_their_list():
    causes = generated(0, planted=True)
    singled_out = {(way, one.name) for way, groups in causes.groups.items() for one in groups if one.stands_out}
    assert singled_out == {("model", "c"), (DOCUMENT, "router.md")}
    assert [causes.groups[way][0].name for way in ("model", DOCUMENT, "team")] == ["c", "router.md", "rest"]
    kind, text, rows = causes.recurring[0]
    assert (kind, "lifetime insurance" in text) == ("Invented", True)
    assert rows == [row for row, (case, _) in enumerate(causes.run.results) if "insurance" in case.answer]
    assert "model c (" in causes_page.where(causes)


def test_no_group_is_singled_out_where_none_differs():
    causes = generated(1, planted=False)
    assert not any(one.stands_out for groups in causes.groups.values() for one in groups)
    assert causes_page.where(causes) == "No group fails more often than chance would explain."


def test_a_groups_chance_is_fishers():
    groups = rate_groups({"way": {"a": range(20), "b": range(20, 100)}}, {*range(9), *range(90, 100)}, {*range(100)})
    assert groups["way"][0].chance == pytest.approx(fisher_exact([[9, 11], [10, 70]], "greater").pvalue)


def test_wrong_figures_refusals_and_the_corpus():
    old, new = (
        Chunk(f"Staff may work from home {days} days a week.", source=f"{year}.pdf", date=dt.date(year, 1, 1))
        for days, year in ((2, 2024), (3, 2026))
    )
    lift, spare = Chunk(LIFT), Chunk("All rights <b>reserved</b>.", source="footer.html")
    causes = causes_of([
        *(Case("a", f"The {word} carries 90 visitors.", (lift, spare)) for word in ("lift", "tower's lift", "lift")),
        *(Case("b", REFUSAL, (lift,), asked) for asked in ("Can I pay in yen?", "Can we pay in yen?", "Are dogs ok?")),
        Case("c", "Staff may work from home 2 days a week.", (new, old)),
    ])  # fmt: skip
    assert causes.recurring == [
        ("Wrong figure", "The lift carries 90 visitors. Source: 46", [0, 1, 2]),
        ("Refused subject", "Can I pay in yen?", [3, 4]),
    ]
    assert causes.disagreements == [("Outdated", "2024.pdf says 2 days, and the newer 2026.pdf says 3 days.", [6])]
    assert causes.unused == [("Never used", "“All rights <b>reserved</b>.” in footer.html", [0, 1, 2])]
    page = causes_page.causes_summary(causes, Settings(), "")
    assert ("&lt;b&gt;reserved" in page, "<b>reserved" in page, "No answer has a reference" in page) == (1, 0, 1)


def test_outcomes_follow_the_threshold_and_verdicts():
    run = Run(check_cases([Case("a", "The cafe sells kites and soup.", (Chunk(LIFT),))], Settings()))
    assert [list(Causes(run, threshold).by_outcome) for threshold in (0.9, 0.5, 0.9)] == [
        ["invented"],
        ["good"],
        ["invented"],
    ]
    run.update({run.keys[0]: (Verdict(0, 30, Ruling.BACKED),)})
    assert (list(Causes(run, 0.9).by_outcome), run.totals(0.9).supported_share) == (["good"], 1)
    assert run.totals(0.9, reviewed=False).supported_share == 0


def answers(*texts):
    return [{"id": f"q{number}", "answer": text, "chunks": [LIFT]} for number, text in enumerate(texts)]


def test_fewer_inventions_with_more_refusals_are_a_trade():
    invented = "Penguins guard the entrance."
    comparison = compare(answers(WANTED, invented, invented), answers(WANTED, REFUSAL, REFUSAL))
    assert (comparison.outcomes["invented"], comparison.outcomes["declined"]) == ((2, 0), (0, 2))
    assert "It is a trade: answers that invent or distort are 2 fewer, and those that decline or omit 2 more." in str(
        comparison
    )
    assert not compare(answers(WANTED, invented), answers(WANTED, WANTED)).trade


def test_three_runs_give_a_trend_and_the_last_is_held_against_the_first(grounding, jsonl):
    runs = [answers(*[WANTED] * good, *["Penguins guard it."] * (4 - good)) for good in (4, 1, 2)]
    files = [jsonl(rows, f"{number}.jsonl") for number, rows in enumerate(runs)]
    done = grounding("compare", *files, "--format", "json", "--fail-on-regression")
    found, comparison = json.loads(done.stdout), compare(*runs)
    assert ([run["supported_share"] for run in found["runs"]], found["change"]) == ([1, 0.25, 0.5], -0.5)
    assert (done.returncode, done.stderr.splitlines()[-1]) == (1, str(comparison.judge()))
    assert "run by run" in grounding("compare", *files).stdout
    assert "against the run before the last, this is a drop" in str(compare(runs[1], runs[0], runs[2]).judge())
    assert compare(*map(check_many, runs)).to_dict()["outcomes"] == found["outcomes"]
