"""How often a citation added to an answer stripped of its markers is one that it had. Argument: ExpertQA rows."""

import sys

from grounding import check
from grounding.judging.settings import Settings
from grounding.reading.text.markers import read_markers
from grounding.reading.text.words import blank
from grounding.repair.suggestions import suggest_edits
from grounding.report import Chunk
from tests.benchmarks import read_rows

claims = cited = added = right = 0
for row in read_rows(sys.argv[1]):
    chunks = [Chunk(text) for text in row["chunks"]]
    stripped = blank(row["answer"], (marker[:2] for marker in read_markers(row["answer"], chunks)))
    edits = [
        edit
        for edit in suggest_edits(check(stripped, chunks, question=row["question"]), Settings())
        if edit.kind == "citation"
    ]
    for claim in (claim for claim in row["claims"] if claim["supported"] and claim["cites"]):
        numbers = [int(edit.after.strip(" []")) for edit in edits if claim["start"] < edit.start <= claim["end"]]
        claims, cited, added = claims + 1, cited + bool(numbers), added + len(numbers)
        right += sum(number in claim["cites"] for number in numbers)
print(
    f"cited {cited} of {claims} supported claims ({cited / claims:.1%}); {right} of {added} citations were "
    f"original ({right / added:.1%})"
)
