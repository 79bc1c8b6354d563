"""The time that `nli` takes, and transformers on the same pairs. Arguments: a file, and N to take every Nth row."""

import os
import statistics
import sys
import tempfile

import torch
import transformers

from grounding import check
from grounding.judging.models import disk
from grounding.judging.models.defaults import NLI_MODEL
from grounding.judging.models.entailment import load_entailment_model
from grounding.judging.models.hub import TORCH_FILES, model_folder
from tests.benchmarks import read_rows, timed


def cold(row):
    """Seconds for one answer, with no score cached."""
    model.cache.clear()
    disk.clear(graphs=False)
    return timed(check, row["answer"], row["chunks"], question=row["question"], scorer="nli", strict=False)[0]


def theirs(batch):
    with torch.inference_mode():
        inputs = tokenizer(*map(list, zip(*batch, strict=True)), padding=True, return_tensors="pt")
        return peer(**inputs).logits.softmax(-1)[:, 0].tolist()


with tempfile.TemporaryDirectory() as os.environ["GROUNDING_CACHE"]:
    check("A cat naps.", ["A cat sleeps."], scorer="nli")
    model, pairs = load_entailment_model(NLI_MODEL), []
    run = model._run
    model._run = lambda *pair: pairs.append(pair) or run(*pair)
    seconds = list(map(cold, read_rows(sys.argv[1])[:: int(sys.argv[2])]))
print(f"{len(seconds)} answers: median {statistics.median(seconds):.2f} s, longest {max(seconds):.2f} s")

folder = model_folder(NLI_MODEL, TORCH_FILES)
tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
peer = transformers.AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.float32).eval()
theirs(pairs[:1])
pairs.sort(key=lambda pair: len(tokenizer(*pair)["input_ids"]))  # so that batches need little padding
ours, probabilities = timed(list, (run(*pair).entailment for pair in pairs))
print(f"ours: {1000 * ours / len(pairs):.0f} ms a pair, on {len(pairs)} pairs")
for size in (1, 8):
    spent, found = timed(list, (one for i in range(0, len(pairs), size) for one in theirs(pairs[i : i + size])))
    gap = max(abs(a - b) for a, b in zip(probabilities, found, strict=True))
    print(
        f"transformers, {size} a call: {1000 * spent / len(pairs):.0f} ms ({spent / ours:.2f} times), within {gap:.5f}"
    )
