"""`bertscore` against the bert-score package, on QA rows. Arguments: a file, and every Nth row.

Both run all-MiniLM-L6-v2. Ours runs in int8 by default and the peer in float32, so ours is timed in both.
"""

import sys

from bert_score import BERTScorer

from grounding import check
from grounding.judging.models.defaults import EMBEDDING_MODEL
from grounding.judging.models.encoder import load_encoder
from grounding.judging.models.hub import ONNX_FILES, TORCH_FILES, model_folder
from grounding.judging.scorers.bertscore import _alignments
from tests.benchmarks import read_rows, timed

rows = read_rows(sys.argv[1], "QA")[:: int(sys.argv[2])]
package = BERTScorer(model_type=str(model_folder("sentence-transformers/all-MiniLM-L6-v2", TORCH_FILES)), num_layers=6)


def peer(rows):
    package.score([row["answer"] for row in rows], [" ".join(row["chunks"]) for row in rows])


def peer_one_by_one(rows):
    for row in rows:
        peer([row])


def ours(rows, model=EMBEDDING_MODEL, reuse=False):
    for number, row in enumerate(rows):
        if not reuse or not number:
            load_encoder(model).cache.clear()
            _alignments.clear()
        check(row["answer"], row["chunks"], question=row["question"], scorer="bertscore", model=model, strict=False)


for name, work, options in (
    ("bert-score, float32, a call an answer", peer_one_by_one, {}),
    ("bert-score, float32, one call, which embeds a repeated text once", peer, {}),
    ("ours, int8, nothing reused", ours, {}),
    ("ours, float32, nothing reused", ours, {"model": str(model_folder(EMBEDDING_MODEL, ONNX_FILES))}),
    ("ours, int8, reusing the sources that answers share", ours, {"reuse": True}),
):
    work(rows[-5:], **options)  # to warm up
    print(f"{name}: {1000 * timed(work, rows, **options)[0] / len(rows):.0f} ms an answer ({len(rows)} answers)")
