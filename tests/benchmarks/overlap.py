"""One answer under `overlap` and `calibrated`, against one stemmed ROUGE-1 call. Argument: a JSON Lines file."""

import gc
import sys
from collections import Counter

from rouge_score.rouge_scorer import RougeScorer

from grounding import check
from grounding.reading.evidence.records import read_label
from tests.benchmarks import read_rows, timed

rows, rouge, seconds = read_rows(sys.argv[1]), RougeScorer(["rouge1"], use_stemmer=True), Counter()
gc.freeze()
for row in rows:
    seconds["rouge-score"] += timed(rouge.score, " ".join(row["chunks"]), row["answer"])[0]
    for scorer in ("overlap", "calibrated"):
        read_label.cache_clear()  # answers would share their records' field names; only words' stems are kept
        seconds[scorer] += timed(
            check, row["answer"], row["chunks"], question=row["question"], scorer=scorer, strict=False
        )[0]
for name, total in seconds.items():
    print(f"{name}: {1000 * total / len(rows):.2f} ms an answer")
