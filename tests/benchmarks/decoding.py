"""Supported claims in 50 QA answers generated with and without the processor. Argument: a JSON Lines file."""

import sys

from grounding import EvidenceLogitsProcessor, check
from grounding.repair.rewriting import load_writer
from tests.benchmarks import read_rows

rows = list({row["group"]: row for row in read_rows(sys.argv[1], "QA")}.values())[:50]
writer = load_writer("HuggingFaceTB/SmolLM2-135M-Instruct")
for name, options in {"plain": None, "strength 2": {}, "strength 2, strict": {"strict": True}}.items():
    supported, checked = {"overlap": 0, "nli": 0}, 0
    for row in rows:
        prompt = "\n\n".join([*row["chunks"], f"Answer from the text above: {row['question']}"])
        processors = [] if options is None else [EvidenceLogitsProcessor(writer.tokenizer, row["chunks"], **options)]
        (answer,) = writer.write(prompt, processors, max_new_tokens=40, do_sample=False)
        for scorer in supported:
            report = check(answer, row["chunks"], question=row["question"], scorer=scorer, strict=False)
            supported[scorer] += report.counts["supported"]
        checked += len(report.checked)
    print(
        f"{name}: {checked} claims;",
        ", ".join(f"{scorer} {count / checked:.1%}" for scorer, count in supported.items()),
        flush=True,
    )
