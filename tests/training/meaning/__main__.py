"""Train the adapter of the scorer `meaning`, fit its last layer, and write both into the package."""

import argparse
from pathlib import Path

import torch
from tokenizers import Tokenizer

from grounding.judging.models.defaults import NLI_MODEL
from grounding.judging.models.hub import SAFETENSORS, model_folder
from grounding.judging.models.runtimes import read_as_written
from grounding.judging.models.tagger import ADAPTER
from grounding.judging.scorers.calibrated import BUILT_IN
from tests.training.meaning.adapter import train
from tests.training.meaning.examples import examples
from tests.training.meaning.last_layer import fit_last_layer, tuning_rows
from tests.training.meaning.network import Network, fastest

parser = argparse.ArgumentParser("python -m tests.training.meaning", description=__doc__)
parser.add_argument("files", nargs="*", help="JSON Lines of answers with `spans`, `task` and `group`")
parser.add_argument("--answers", type=int, default=3000, help="how many to train on; 0 fits the last layer alone")
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--checkpoint", type=Path, default=Path("meaning.checkpoint"), help="a run goes on from this")
given = parser.parse_args()
if given.answers:
    folder = model_folder(NLI_MODEL, SAFETENSORS)
    read_as_written(tokenizer := Tokenizer.from_file(str(folder / "tokenizer.json")))
    torch.manual_seed(given.seed)
    network = Network(folder, 8, *fastest())
    train(network, tokenizer, examples(given.files, given.seed), given.answers, given.checkpoint)
    network.save(ADAPTER)
weights = fit_last_layer(tuning_rows(given.files[:1], given.seed))
(BUILT_IN / "meaning.json").write_text(weights.to_json(), "utf-8")
