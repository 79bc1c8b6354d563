"""`bertscore` against the bert-score package with the same weights, on QA rows. Arguments: a file, and every Nth."""

import sys

from bert_score import BERTScorer

from grounding import check
from grounding.models.defaults import EMBEDDING_MODEL
from grounding.models.encoder import load_encoder
from grounding.models.hub import TORCH_FILES, model_folder
from grounding.scorers.bertscore import _alignments
from tests.benchmarks import read_rows, timed

rows = read_rows(sys.argv[1], "QA")[:: int(sys.argv[2])]
peer = BERTScorer(model_type=str(model_folder("sentence-transformers/all-MiniLM-L6-v2", TORCH_FILES)), num_layers=6)
encoder = load_encoder(EMBEDDING_MODEL)


def ours(forget):
    for i, row in enumerate(rows):
        if forget or not i:
            encoder.cache.clear()
            _alignments.clear()
        check(row["answer"], row["chunks"], question=row["question"], scorer="bertscore", strict=False)


texts = [row["answer"] for row in rows], [" ".join(row["chunks"]) for row in rows]
for name, (seconds, _) in {
    "bert-score, one call": timed(peer.score, *texts),
    "ours, caches empty at the start": timed(ours, forget=False),
    "ours, caches emptied for each answer": timed(ours, forget=True),
}.items():
    print(f"{name}: {1000 * seconds / len(rows):.0f} ms an answer ({len(rows)} answers)")
