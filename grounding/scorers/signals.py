"""The named signals that a calibrated score is made of."""

import math
from itertools import pairwise

from grounding.findings.comparison import Comparison
from grounding.report import Cause, Kind, Reading, Signal

# How each signal is put to a reviewer, when it lowers the score and when it raises it.
_PHRASES = {
    "missing_share": ("{:.0%} of its words are missing", "only {:.0%} of its words are missing"),
    "missing_count": ("many words are missing", "few words are missing"),
    "missing_run": ("several missing words stand together", "no long stretch is missing"),
    "new_names": ("it has a name that the sources lack", "it has no new name"),
    "unseen_pairs": ("{:.0%} of its word pairs are new", "its phrasing follows the sources"),
    "scatter": ("its words are spread over many sentences", "its words stand close together in the sources"),
    "length": ("it says a lot at once", "it is short"),
    "wrong_number": ("a number is not backed", "no number is wrong"),
    "opposite": ("the evidence says the opposite", "nothing says the opposite"),
    "retells_data": ("it retells data, where new words are common", "it retells data, where new words are common"),
    "others_missing": ("the rest of the answer strays from the sources", "the rest of the answer keeps to the sources"),
    "entailment": ("the model reads little support", "the model reads it as implied"),
    "contradiction": ("the model leans to a contradiction", "the model reads no contradiction"),
}


def describe(signal: Signal) -> str:
    return _PHRASES[signal.name][signal.effect > 0].format(signal.value)
