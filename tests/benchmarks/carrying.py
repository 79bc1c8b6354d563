"""How often "backed" carries to an edited copy of each answer of a file: `carrying FILE [ANSWERS]`."""

import sys
from collections import Counter
from dataclasses import replace
from itertools import islice

from grounding import Chunk, check
from grounding.files.cases import Reader
from grounding.files.opening import InputFile
from grounding.files.verdicts import Ruling, Verdict
from grounding.runs.verdicts.following import Known
from grounding.runs.verdicts.history import History, by_answer


def with_evidence_edited(case, claim):
    place, chunks = claim.evidence[0], list(case.chunks)
    text = chunks[place.chunk - 1].text
    chunks[place.chunk - 1] = replace(chunks[place.chunk - 1], text=f"{text[: place.start]}No {text[place.start :]}")
    return replace(case, chunks=tuple(chunks))


kept, tried = Counter(), Counter()
cases = list(islice(Reader().read(InputFile(sys.argv[1])), int(sys.argv[2]) if sys.argv[2:] else None))
for case, other in zip(cases, cases[len(cases) // 2 :] + cases, strict=False):
    report = check(case.answer, case.chunks, question=case.question, strict=False)
    known = Known(by_answer([History(case, tuple(Verdict(c.start, c.end, Ruling.BACKED) for c in report.checked))]))
    for claim in report.checked:
        edits = {
            "a sentence added to the answer": replace(case, answer=f"{case.answer}\n\nHope that helps!"),
            "another question's chunk added": replace(case, chunks=(*case.chunks, *(other.chunks or [Chunk("")])[:1])),
        }
        if not any(one.cites for one in report.claims) and len(set(case.chunks)) > 1:
            edits["the chunks reversed"] = replace(case, chunks=case.chunks[::-1])
        if claim.evidence:
            edits["its evidence edited"] = with_evidence_edited(case, claim)
        for name, edited in edits.items():
            kind = name, "flagged" if claim.flagged else "passed"
            tried[kind] += 1
            kept[kind] += any(v.start == claim.start for v in known.history(edited).verdicts)
for kind in sorted(tried):
    print(f"{kind[0]}, {kind[1]} claims: {kept[kind]} of {tried[kind]} carry ({kept[kind] / tried[kind]:.1%})")
