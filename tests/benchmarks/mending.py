"""How many of fix's number edits touch something that people marked. Argument: labelled rows. Prints the others."""

import sys

from grounding import check
from grounding.judging.settings import Settings
from grounding.repair.edits import EditKind
from grounding.repair.suggestions import fix_answer
from tests.benchmarks import read_rows

made = marked = in_grounded = 0
for row in read_rows(sys.argv[1]):
    report = check(row["answer"], row["chunks"], question=row["question"], strict=False)
    for edit in fix_answer(report, Settings(), {EditKind.NUMBER})[1]:
        spans = row["spans"]
        touches = (
            not row["grounded"]
            if spans is None
            else any(s["start"] < edit.end and edit.start < s["end"] for s in spans)
        )
        made, marked, in_grounded = made + 1, marked + touches, in_grounded + row["grounded"]
        if not touches:
            around = row["answer"][max(0, edit.start - 80) : edit.end + 60]
            print(f"{row['id']}{' (grounded)' * row['grounded']}: {edit.before!r} -> {edit.after!r} in {around!r}")
print(f"{marked} of {made} number edits touch a marked error; {in_grounded} are in grounded answers")
