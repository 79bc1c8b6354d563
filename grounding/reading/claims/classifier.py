"""A logistic regression that tells an English fact from talk and from a refusal.

`python -m tests.training.talk` fits its weights. A sentence that it gets wrong belongs in that command's corpus.
"""

import json
import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from math import exp, sqrt
from pathlib import Path
from typing import Any, NamedTuple, Self

WEIGHTS = Path(__file__).with_name("classifier.json")
SCALE = 2  # weights are stored as whole halves

_TOKEN = re.compile(r"\d(?:[\d,.]*\d)?|[^\W\d_]+|'(?:s|m|d|ll|re|ve)\b|[?!:]|,(?=.*\w)")
SPELLED = re.compile(r"[a-z]+|[?!]")
_NOT = re.compile(r"(?<=[Cc]an)(?:'t|not)|n't")
_CONJUNCTIONS = frozenset({"and", "but", "so", "because", "although", "though", "however", "yet", "since", "as", ","})
_ENDINGS = ("ed", "ing", "ly", "s")
_FEW_WORDS = 6
_CLEAR_CUE = 22
_LONGEST = 400  # characters; a longer text is a fact


class Chances(NamedTuple):
    """The probabilities of a text. The first three add up to one."""

    fact: float
    talk: float
    refusal: float
    fragment: float  # that it is only part of a clause: "regarding the fee"
    familiar: float  # the share of its words that are often in the corpus


def tokens(text: str) -> list[str]:
    """The words and marks of a clause, without the conjunction that joins it to the one before."""
    found = _TOKEN.findall(_NOT.sub(" not", text.replace("’", "'")))
    while len(found) > 1 and found[0].lower() in _CONJUNCTIONS:
        del found[0]
    return found


def features(words: Sequence[str], known: Container[str], common: Container[str]) -> set[str]:
    """Words and pairs of them. A pair has the shape of a word that is not `known`, or again of one not `common`."""
    exact, frame, found = ["^"], ["^"], set()
    for place, word in enumerate(words):
        lower = word.lower()
        shape = lower if lower in common else "N" if place and word[0].isupper() else _shape(lower)
        exact.append(lower if lower in known else shape)
        frame.append(shape)
        found.add(lower if shape != "D" else shape)
    found.update(exact, (f"L{min(len(words) // 3, 8)}", f"U{min(sum(map(str.isupper, exact)), 4)}"))
    found.update(map(" ".join, pairwise([*exact, "$"])), map("+".join, pairwise([*frame, "$"])))
    found.update(map("_".join, zip(exact, exact[2:], strict=False)))
    return found


@lru_cache(maxsize=4096)
def _shape(word: str) -> str:
    return "D" if word[0].isdigit() else next((end.upper() for end in _ENDINGS if word.endswith(end)), "W")


@dataclass(frozen=True)
class Classifier:
    """Each feature's weights are for talk against fact, refusal against fact, and fragment against clause."""

    known: Container[str]
    common: Container[str]
    bias: Sequence[int]
    weights: Mapping[str, Sequence[int]]
    cues: Mapping[str, int]  # of a far quicker model of single words, with "" for any other word

    @classmethod
    def stored_as(cls, stored: Mapping[str, Any]) -> Self:
        """From the fields of the weights' file, where features with the same weights share a row."""
        weights = {name: row for names, *row in stored["weights"] for name in names.split("|")}
        known, common = (frozenset(stored[name].split()) for name in ("known", "common"))
        return cls(known, common, stored["bias"], weights, stored["cues"])

    def may_hold_talk(self, text: str) -> bool:
        """Whether a stretch of words sounds enough like talk, for the text's length, to be worth `chances`."""
        words, total, other = SPELLED.findall(text.lower()), 0, self.cues[""]
        least = min(len(words) - _FEW_WORDS, _CLEAR_CUE)
        for word in words:
            total = max(total + self.cues.get(word, other), 0)
            if total >= least:
                return True
        return False

    def chances(self, text: str) -> Chances | None:
        """None for a text that is unlike any it has seen: a very long one, or one without a word that it knows."""
        words = tokens(text) if len(text) <= _LONGEST else []
        spelled = [word.lower() for word in words if word.isalpha()]
        familiar = sum(map(self.known.__contains__, spelled))
        if not familiar and not any(map(self.weights.__contains__, spelled)):
            return None
        found = features(words, self.known, self.common)
        sums = map(sum, zip((0, 0, 0), *filter(None, map(self.weights.get, found)), strict=True))
        size = sqrt(len(found))
        talk, refusal, part = (exp((b + total / size) / SCALE) for b, total in zip(self.bias, sums, strict=True))
        whole = 1 + talk + refusal
        return Chances(1 / whole, talk / whole, refusal / whole, part / (1 + part), familiar / len(spelled))


@cache
def _shipped() -> Classifier:
    return Classifier.stored_as(json.loads(WEIGHTS.read_text(encoding="utf-8")))


@lru_cache(maxsize=4)
def may_hold_talk(text: str) -> bool:
    return _shipped().may_hold_talk(text)


@lru_cache(maxsize=32)  # a text is asked about when it is cut, and again when it is judged
def chances(text: str) -> Chances | None:
    """What the shipped weights make of a sentence or a clause."""
    return _shipped().chances(text)
