"""How often a wrong figure passes. Arguments: a JSON Lines file of grounded answers, and one whose chunks are prose.

The first gives the answers, in which each figure in turn is changed at random. The second gives 3,000 source
sentences, each checked as it stands and with one digit changed.
"""

import random
import re
import sys
from collections import Counter

from grounding import check
from grounding.files.chunk_values import as_chunks
from grounding.reading.evidence.sources import Sources
from grounding.reading.languages import ENGLISH
from grounding.reading.quantities.quantity import backs
from grounding.reading.quantities.reading import read_quantities
from tests.benchmarks import read_rows

SENTENCES, TRIES = 3000, 5
WAYS = "by a working", "with a doubt", "silently"
FIGURE = re.compile(r"(?<![\w\[.:/-])\d[\d,]*(?:\.\d+)?(?<!,)(?![\d\]:/]|\.\d)")


def another(written, chance):
    """A figure of the same form, as round, and between half and one and a half times the size."""
    value, places = float(written.replace(",", "")), len(written.partition(".")[2])
    step = (
        10.0**-places
        if places
        else 10 ** max(0, min(len(f"{value:.0f}") - 2, len(re.search("0*$", f"{value:.0f}")[0])))
    )
    reach = max(3, int(value / step / 2))
    changed = chance.choice([v for n in range(1, reach + 1) for v in (value - n * step, value + n * step) if v > 0])
    return f"{changed:{',' * (',' in written)}.{places}f}"


def wrong_figures(rows):
    chance, counts = random.Random(0), Counter()
    for row in (row for row in rows if row["grounded"]):
        answer = row["answer"]

        def claim_at(text, place, row=row):
            claims = check(text, row["chunks"], question=row["question"], strict=False).checked
            return next((claim for claim in claims if claim.start <= place < claim.end), None)

        for match in FIGURE.finditer(answer):
            right = claim_at(answer, match.start())
            if right is None or right.flagged:
                continue
            kind = "derived" if any(w.start <= match.start() < w.end for w in right.workings) else "stated"
            for _ in range(TRIES):
                claim = claim_at(
                    answer[: match.start()] + another(match[0], chance) + answer[match.end() :], match.start()
                )
                counts[kind] += 1
                if claim and not claim.flagged:
                    worked = any(w.start <= match.start() < w.end for w in claim.workings)
                    counts[kind, "by a working" if worked else "with a doubt" if claim.doubtful else "silently"] += 1
    for kind in ("derived", "stated"):
        shares = (f"{counts[kind, how] / counts[kind]:.1%} pass {how}" for how in WAYS)
        print(f"{counts[kind]} wrong figures in the place of {kind} ones: {', '.join(shares)}")


def is_rounding(old, new):
    pairs = zip(read_quantities(old, ENGLISH), read_quantities(new, ENGLISH), strict=False)
    changed = [(a, b) for a, b in pairs if a.values != b.values]
    return bool(changed) and all(a.bound.name in ("EXACT", "ABOUT") and backs(a, b) for a, b in changed)


def copies(rows, shown=lambda *_: None):
    chance, sentences = random.Random(0), {}
    for row in rows:
        for passage in Sources(as_chunks(row["chunks"]), ENGLISH).everything.prose:
            if re.search(r"\d", passage.text) and passage.positions:
                sentences.setdefault(passage.text, row["chunks"][passage.place.chunk - 1])
    counts = Counter()
    for text, chunk in chance.sample(sorted(sentences.items()), min(SENTENCES, len(sentences))):
        copy = check(text, [chunk], strict=False)
        counts["copies"] += 1
        if any(claim.status != "supported" for claim in copy.checked):
            counts["flagged"] += 1
            shown("COPY", text, copy)
        place = chance.choice([match.start() for match in re.finditer("[0-9]", text)] or [0])
        changed = text[:place] + chance.choice("123456789".replace(text[place], "")) + text[place + 1 :]
        if any(c.start <= place < c.end for c in copy.checked) and not is_rounding(text, changed):
            report = check(changed, [chunk], strict=False)
            counts["changed"] += 1
            if any(claim.flagged or claim.doubtful for claim in report.claims):
                counts["caught"] += 1
            else:
                shown(
                    "MISS",
                    f"{changed[:place][-50:]}«{text[place]}>{changed[place]}»{changed[place + 1 :][:40]}",
                    report,
                )
    print(f"{counts['flagged']} of {counts['copies']} copies flagged")
    print(f"{counts['caught'] / counts['changed']:.1%} of {counts['changed']} changed digits flagged or doubtful")


if __name__ == "__main__":
    wrong_figures(read_rows(sys.argv[1]))
    copies(read_rows(sys.argv[2]))
