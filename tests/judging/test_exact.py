"""Errors one word long: identifiers, opposites, limits, and the differences that only ask for a look."""

import pytest

from grounding import Chunk, check
from grounding.views.explanations import explain

PLANS = "Plan | Users | Price\n---|---|---\nSolo | 2 | $9\nFamily | 12 | $30"
CASH = "(in thousands)\nItem | 2024 | 2023\n---|---|---\nDividends | (48,000) | (44,500)\nProfit | (75) | 210"
DOCS = (
    "Call `client.jobs.list()` with `starting_after`, or run `lark sync --dry-run`. The base is https://api.lark.io/v2."
)


def faults(answer, *chunks, question=None):
    claims = check(answer, chunks, question=question, threshold=0).claims
    return [(claim.status, f.text, f.expected) for claim in claims for f in claim.findings if f.fails]


@pytest.mark.parametrize(
    ("answer", "chunk", "text", "expected"),
    [
        (
            "Reset it at https://lark.io/reset.",
            "Reset it at https://lark.io/login.",
            "https://lark.io/reset",
            "https://lark.io/login",
        ),
        (
            "Reset it [here](https://lark.io/reset).",
            "Reset it at lark.io/login.",
            "https://lark.io/reset",
            "lark.io/login",
        ),
        ("Write to billing@lark.io.", "Write to help@lark.io.", "billing@lark.io", "help@lark.io"),
        ("Feel free to contact us at ceo@lark.io.", "Bicycles travel free.", "ceo@lark.io", None),
        ("Take vitamin B6 daily.", "Take vitamin B12 daily.", "B6", "B12"),
        ("Order ORD-5521 has shipped.", "Order ORD-5512 has shipped.", "ORD-5521", "ORD-5512"),
        (
            "Request leave with form HR-230.",
            "Request leave with form HR-214. Jurors use form HR-230.",
            "HR-230",
            "HR-214",
        ),
        ("Set `max_retry` to retry.", "Set `max_retry_count` to retry.", "max_retry", "max_retry_count"),
        ("Run `lark sync --force`.", DOCS, "--force", "--dry-run"),
        ("```\nJobs(starting_before=3)\n```", DOCS, "starting_before", None),
        ("```\npip install lark==2.4.7\n```", "Install lark 2.4.1.", "2.4.7", None),
        ("```sh\nlark sync --force\n```", DOCS, "--force", None),
        ("```python\npage = client.jobs.list(page_token=last_id)\n```", DOCS, "page_token", None),
        ("```sh\ncurl https://api.lark.io/v3\n```", DOCS, "https://api.lark.io/v3", None),
        ("```yaml\nstarting_after: 3\npage_size: 9\n```", DOCS, "page_size", None),
    ],
)
def test_an_identifier_must_be_in_the_sources(answer, chunk, text, expected):
    assert faults(answer, chunk) == [("unsupported", text, expected)]


@pytest.mark.parametrize(
    ("answer", "chunk"),
    [
        ("Reset it at https://www.Lark.io/login/.", "Reset it at lark.io/Login."),
        ("See lark.io for the reset.", "Reset it at https://lark.io/login."),
        ("See [the guide](https://lark.io/guide).", Chunk("See the guide.", source="https://lark.io/guide")),
        ("Send it to https://api.lark.io/v2/jobs/42.", "Send it to /jobs/{id}, under https://api.lark.io/v2."),
        ("Set `YOUR_API_KEY` and write to you@example.com.", "Set the key and write to us."),
        ("It is part FX-220B, and uses SHA256.", "It is part FX220B, and uses HMAC-SHA256."),
        ("Call `api.jobs.list()`.", DOCS),
        ("```\nall_jobs = client.jobs.list(starting_after=last_id)\njson.dumps(all_jobs, sort_keys=True)\n```", DOCS),
        ("```sh\npip install --upgrade lark  # see https://pypi.test\nlark sync --dry-run\n```", DOCS),
        ("It emits CO2.", "It emits carbon dioxide."),
    ],
)
def test_an_identifier_that_is_given_or_is_the_readers_own(answer, chunk):
    assert faults(answer, chunk) == []


def test_the_question_may_give_an_identifier():
    assert faults("Order ORD-5521 has shipped.", "It has shipped.", question="Where is ORD-5521?") == []


@pytest.mark.parametrize(
    ("answer", "chunk", "text", "expected"),
    [
        ("Gross margin rose to 61%.", "Gross margin decreased to 61%.", "rose", "decreased"),
        ("Take the tablet after meals.", "Take the tablet before meals.", "after", "before"),
        ("Backups are enabled on trials.", "Backups are disabled on trials.", "enabled", "disabled"),
        (
            "Agents can turn off alerts by phone.",
            "Agents cannot disable alerts by phone.",
            "turn off",
            "cannot disable",
        ),
        ("Turn the filter clockwise.", "Turn the filter anticlockwise.", "clockwise", "anticlockwise"),
        ("The ratios are tested annually.", "The ratios are tested quarterly.", "annually", "quarterly"),
        ("The office closes on Monday.", "The office closes on Friday.", "Monday", "Friday"),
        ("Upgrades start next month.", "Upgrades start today. Downgrades start next month.", "Upgrades", "Downgrades"),
        ("We do not offer refunds.", "We offer refunds.", "not offer", "offer"),
        ("Cover goes on, and you will accrue leave.", "Cover goes on. Leave does not accrue.", "accrue", "not accrue"),
    ],
)
def test_an_opposite_contradicts(answer, chunk, text, expected):
    assert faults(answer, chunk) == [("contradicted", text, expected)]


@pytest.mark.parametrize(
    ("answer", "chunk"),
    [
        ("Margin fell to 61% as costs rose.", "As costs increased, margin decreased to 61%."),
        ("Pets are not allowed in cabins.", "Pets are prohibited in cabins."),
        ("Eat meals after the tablet.", "Take the tablet before meals."),
        ("The office is open on Wednesday.", "The office is open Monday to Friday."),
        (
            "Complete the upload in 7 days or it is discarded.",
            "Uploads that are not completed in 7 days are discarded.",
        ),
        ("Revenue in 2023 was lower than in 2024.", "Revenue in 2024 was higher than in 2023."),
        ("The owner must change the plan.", "Only the owner can change the plan."),
        ("Take up to 4 doses.", "Do not take more than 4 doses."),
        ("The firm opened an office in the US.", "The firm opened an office in the United States."),
        ("Staff are notified by managers.", "Managers notify staff."),
        ("Dividends were $48 million in 2024.", CASH),
        ("Revenue was $90 million in the third quarter of fiscal 2024.", "Q3 FY24 revenue was $90 million."),
        ("The trip takes 1 hour 30 minutes.", "The trip takes 90 minutes."),
        ("Call +44 20 7946 0958.", "Call 020 7946 0958."),
        (r"The rate is $3.2 \times 10^{5}$, or \(25\%\).", "The rate is 320,000, or 25%."),
        ("The hall seats 1,200 people.", "The hall seats 1,200 people\nThe arena seats 8,500 people"),
        ("The 1974 film stars Ada Quill.", Chunk("The film stars Ada Quill.", title="Harbour Lights (1974)")),
    ],
)
def test_the_same_thing_in_other_words_gets_a_plain_tick(answer, chunk):
    (claim,) = check(answer, [chunk]).claims
    assert (claim.status, claim.doubtful) == ("supported", False)


@pytest.mark.parametrize(
    ("answer", "chunk", "text", "expected"),
    [
        ("Adults may take up to 8 g a day.", "Adults may take up to 4 g a day.", "8 g", "4 g"),
        ("Adults may take up to 5 g.", "The limit for adults is 4 g.", "5 g", "4 g"),
        ("Orders over $40 ship free.", "Orders over $50 ship free.", "$40", "$50"),
        ("The plan costs $20 per year.", "The plan costs $20 per month.", "$20 per year", "$20 per month"),
        ("Refunds take 5 calendar days.", "Refunds take 5 business days.", "5 calendar days", "5 business days"),
        ("It shipped 400 units in Q2.", "It shipped 400 units in Q3.", "Q2", "Q3"),
        ("The shop opens seven days a week.", "The shop opens five days a week.", "seven days", "five days"),
        ("The storm destroyed 4 homes.", "The storm damaged 4 homes and destroyed 19 homes.", "4", "19"),
        ('{"plan": "Family", "users": 2}', PLANS, "2", "12"),
        ("Sales were $150 in 2023.", "Sales went from $120 in 2023 to $150 in 2024.", "$150", "$120"),
        ("Sales scored 76%.", "Engineering scored 76%, Sales 69%.", "76%", "69%"),
        ("The Family plan includes 2 users.", PLANS, "2", "12"),
        ("**Family plan:**\n- 2 users", PLANS, "2", "12"),
        ("Dividends were $48,000 in 2024.", CASH, "$48,000", None),
        ("Profit was $75,000 in 2024.", CASH, "$75,000", None),
    ],
)
def test_a_figure_must_have_the_same_limit_period_and_subject(answer, chunk, text, expected):
    assert faults(answer, chunk) == [("wrong-number", text, expected)]


def test_the_row_may_be_named_by_the_question():
    assert faults("It includes 2 users.", PLANS, question="What does Family include?")[0][:2] == ("wrong-number", "2")


def test_the_askers_own_figure_holds_unless_a_source_says_otherwise():
    chunk = "The bag limit is 23 kg."
    assert faults("Your 18 kg bag is within the 23 kg limit.", chunk, question="My bag weighs 18 kg.") == []
    assert faults("The bag limit is 18 kg.", chunk, question="Is my bag limit 18 kg?")[0][2] == "23 kg"


def test_a_value_of_another_field_contradicts():
    record = '{"handler": "Imogen Thackray", "assessor": "Dev Rao"}'
    assert faults("Your handler is Dev Rao.", record) == [("contradicted", "Dev Rao", "Imogen Thackray")]


@pytest.mark.parametrize(
    ("answer", "chunk", "why"),
    [
        ("Guests must bring a towel.", "Guests may bring a towel.", "Answer: “must” / source 1: “may”."),
        ("All vets take direct payment.", "Some vets take direct payment.", "Answer: “All” / source 1: “Some”."),
        (
            "Burst pipes are covered.",
            "Burst pipes are covered only in winter.",
            "Source 1 adds a condition: “only in winter”.",
        ),
        (
            "Obuya warned Halloran.",
            "Halloran warned Obuya.",
            "Answer: “Obuya warned Halloran” / source 1: “Halloran warned Obuya”.",
        ),
        (
            'She called demand "very strong".',
            "She called demand strong.",
            "The sources do not have this quotation word for word.",
        ),
        ("The old mill was sold to Acme.", "The old mill was sold.", "The sources do not mention “Acme”."),
        ("Repeat step 3 until smooth.", "Repeat step 2 until smooth.", "Answer: “3” / source 1: “2”."),
    ],
)
def test_doubtful(answer, chunk, why):
    report = check(answer, [chunk])
    (claim,) = report.claims
    assert (report.status, claim.status, claim.to_dict()["doubtful"]) == ("grounded", "supported", True)
    assert explain(claim, report) == [why]
    assert "✓" not in report._repr_html_()


def test_a_condition_may_have_a_sentence_of_its_own():
    report = check("Burst pipes are covered. That is in winter.", ["Burst pipes are covered only in winter."])
    assert not report.claims[0].doubtful


@pytest.mark.parametrize(
    ("answer", "chunk", "status"),
    [
        ("Yes.", "Pets are not allowed in the cabins.", "contradicted"),
        ("Yes, they are.", "Pets are forbidden in the cabins.", "contradicted"),
        ("No.", "Pets are allowed in the cabins.", "contradicted"),
        ("No.", "Pets are not allowed in the cabins.", "supported"),
        ("Yes.", "Pets are not allowed in the cabins unless they are guide dogs.", "skipped"),
        ("Yes.", "The cabins have heating.", "skipped"),
    ],
)
def test_a_bare_yes_or_no(answer, chunk, status):
    assert [c.status for c in check(answer, [chunk], question="Are pets allowed in the cabins?").claims] == [status]
