"""`nli` against every claim with every source sentence, on summaries. Arguments: a file, and how many of each label."""

import random
import sys

from sklearn.metrics import roc_auc_score

from grounding import check
from grounding.evidence.passage import read_prose
from grounding.languages import ENGLISH
from grounding.models.defaults import NLI_MODEL
from grounding.models.entailment import load_entailment_model
from tests.benchmarks import read_rows, timed

summaries, random_ = read_rows(sys.argv[1], "Summary"), random.Random(0)
rows = [
    row
    for label in (True, False)
    for row in random_.sample([r for r in summaries if r["grounded"] == label], int(sys.argv[2]))
]
model = load_entailment_model(NLI_MODEL)
check("A cat sleeps.", ["A cat sleeps."], scorer="nli")


def ours(row):
    return min(claim.score for claim in check(row["answer"], row["chunks"], scorer="nli", strict=False).checked)


def all_pairs(row):
    sentences = [passage.prose for chunk in row["chunks"] for passage in read_prose(chunk, 1, ENGLISH)]
    claims = [claim.text for claim in check(row["answer"], [], strict=False).checked]
    judged = model.judge([(sentence, claim) for claim in claims for sentence in sentences])
    return min(max(judged[i : i + len(sentences)]).entailment for i in range(0, len(judged), len(sentences)))


for score in (ours, all_pairs):
    model.cache.clear()
    seconds, scores = timed(list, map(score, rows))
    auroc = roc_auc_score([row["grounded"] for row in rows], scores)
    print(
        f"{score.__name__}: {seconds / len(rows):.1f} s an answer, auroc {100 * auroc:.1f} ({len(rows)} answers)",
        flush=True,
    )
