"""Small sources in many layouts, each with a true statement of one of its values."""

import json
import random

ROWS = {
    "Tier": ["Lite", "Team", "Team Max", "Campus"],
    "Unit": ["Kestrel 3", "Kestrel 3 XL", "Kestrel 4", "Heron 4"],
    "Year": ["2021", "2022", "2023", "2024"],
    "Quarter": ["Q3 2023", "Q4 2023", "Q3 2024", "Q4 2024"],
    "Distance": ["up to 5 km", "5-20 km", "20 to 50 km", "over 50 km"],
    "Age": ["under 6 years", "6 to 12 years", "more than 12 years"],
    "Depot": ["Harbour", "Old Harbour", "Hillside", "Market Street"],
    "Stage": ["stage 1", "stage 2", "stage 3"],
}
COLUMNS = {
    "fee": "${}", "late fee": "${}", "deposit": "${}", "margin": "{}%", "tax rate": "{}%", "lead time": "{} days",
    "notice period": "{} days", "weight": "{} kg", "seats": "{}", "visitors": "{}",
}  # fmt: skip


def _table(rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]])


def _layouts(kind, names, rows):
    a, b = names
    yield [_table([[kind, *names], *rows])]
    yield [_table(list(zip([kind, *names], *rows, strict=True)))]
    yield [json.dumps([dict(zip([kind, *names], row, strict=True)) for row in rows])]
    yield [json.dumps({label: {a: x, b: y} for label, x, y in rows})]
    yield [" ".join(f"{label} has a {a} of {x}, with a {b} of {y}." for label, x, y in rows)]
    yield [f"The {a} is " + ", ".join(f"{x} for {label}" for label, x, _ in rows) + "."]
    yield ["\n\n".join(f"## {label}\nThe {a} is {x}. The {b} is {y}." for label, x, y in rows)]
    yield [{"title": label, "text": f"{a.capitalize()}: {x}\n{b.capitalize()}: {y}"} for label, x, y in rows]
    yield [f"{a.capitalize()} by {kind.lower()}:\n" + "\n".join(f"- {label}: {x}" for label, x, _ in rows)]


def examples(count, seed=0):
    chance = random.Random(seed)
    for _ in range(count):
        (kind, labels), names = chance.choice(list(ROWS.items())), chance.sample(list(COLUMNS), 2)
        numbers = iter(chance.sample(range(13, 99), 2 * len(labels)))
        rows = [[label, *(COLUMNS[name].format(next(numbers)) for name in names)] for label in labels]
        for chunks in _layouts(kind, names, rows):
            label, value, _ = chance.choice(rows)
            answers = (
                _table([[kind, names[0]], [label, value]]),
                f"- {label}: {value} {names[0]}",
                f"{label}:\n- {names[0].capitalize()}: {value}",
                f"With {label}, the {names[0]} comes to {value}.",
                f"The {names[0]} of {label} is {value}.",
                f"Anyone who picks {label} should normally expect a {names[0]} of {value}.",
                f"Your {names[0]} would be {value} under the terms that apply to {label}.",
            )
            if chance.random() < 1 / 6:
                yield {
                    "question": f"What about {label}?",
                    "answer": f"It brings a {names[0]} of {value}.",
                    "chunks": chunks,
                }
            else:
                yield {"question": None, "answer": chance.choice(answers), "chunks": chunks}


PAIRS = (
    ("The {a} room costs ${x} and the {b} room ${y}.", "The {b} room costs ${y}."),
    ("The {a} room costs ${x} and the {b} room ${y}.", "The {a} room costs ${x}."),
    ("{a} members pay ${x} and {b} members pay ${y}.", "{b} members pay ${y} and {a} members pay ${x}."),
    ("The mill was built in 18{x} and closed in 19{y}.", "The mill closed in 19{y}."),
    ("The mill was built in 18{x} and closed in 19{y}.", "The mill was built in 18{x}."),
    ("The frost harmed {x} trees and killed {y} trees.", "The frost killed {y} trees."),
    ("Costs were ${x} in 2019 and ${y} in 2020.", "Costs were ${y} in 2020."),
    ("Costs moved from ${x} in 2019 to ${y} in 2020.", "Costs were ${x} in 2019."),
    ("The rate is {x}% in month 1, {y}% in month 2 and 5% in month 3.", "In month 2 the rate is {y}%."),
    ("Drop-off takes {x} minutes. Pick-up takes {y} minutes.", "Pick-up takes {y} minutes."),
    ("The {a} van costs ${x} and holds {y} kg. The {b} van costs $7 and holds 2 tonnes.", "The {a} van holds {y} kg."),
    ('{{"invoice": {{"net": {x}, "duty": {y}, "freight": 7}}}}', "The duty is ${y}."),
    ('{{"sent": "2022-03-{d}", "signed": "2022-04-{d}"}}', "It was signed on {d} April 2022."),
    ("Levy: ${x}\nBond: ${y}", "The bond is ${y}."),
)


def pairs(count, seed=0):
    """Two like figures in one sentence or record, which only a word or a date tells apart."""
    chance = random.Random(seed)
    for source, answer in PAIRS * count:
        (a, b), (x, y) = (
            chance.sample(["small", "large", "junior", "senior", "garden"], 2),
            chance.sample(range(13, 99), 2),
        )
        values = {"a": a, "b": b, "x": x, "y": y, "d": chance.randrange(10, 28)}
        yield {"question": None, "answer": answer.format(**values), "chunks": [source.format(**values)]}
