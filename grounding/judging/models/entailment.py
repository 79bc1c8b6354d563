"""Asking an NLI model whether a premise implies a hypothesis."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from grounding.errors import ModelError
from grounding.judging.models import disk
from grounding.judging.models.cache import Cache
from grounding.judging.models.classifiers import load_classifier
from grounding.judging.models.hub import CLASSIFIER_FILES, load_model
from grounding.judging.models.runtimes import explained, read_as_written

Pair = tuple[str, str]

_LONGEST = 512  # tokens, as such models were trained
_SPARE = 16  # tokens for the marks around a pair, and for a word that is cut differently at a part's edge


class Judgement(NamedTuple):
    entailment: float
    neutral: float
    contradiction: float


class EntailmentModel:
    def __init__(self, name: str) -> None:
        self.name = name
        self.setup = load_model(name, CLASSIFIER_FILES, self._load)
        self.cache: Cache[Pair, Judgement] = Cache(16 << 20, lambda pair, _: len(pair[0]) + len(pair[1]) + 200)

    def _load(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        self._columns = _label_columns(self.name, config.get("id2label") or {})
        self._longest = min(_LONGEST, config.get("max_position_embeddings", _LONGEST))
        self._tokenizer, self._classify, self._identity = load_classifier(self.name, folder, config)
        read_as_written(self._tokenizer)

    def judge(self, premise: str, hypothesis: str) -> Judgement:
        return self.cache.get((premise, hypothesis), self._remembered)

    def _remembered(self, pair: Pair) -> Judgement:
        key = disk.digest(self._identity, *pair)
        if saved := disk.saved_score(key):
            return Judgement(*saved)
        judgement = self._in_parts(*(text.encode("utf-8", "replace").decode() for text in pair))
        disk.save_score(key, judgement)
        return judgement

    def _in_parts(self, premise: str, hypothesis: str) -> Judgement:
        """A pair's judgement, in parts if too long. Each part of the hypothesis needs some part of the premise."""
        with explained(self.name, "run"):
            return min(
                max(self._run(part, claim) for part, _ in self._split(premise, self._longest - size - _SPARE))
                for claim, size in self._split(hypothesis, self._longest // 2)
            )

    def _split(self, text: str, size: int) -> list[tuple[str, int]]:
        spans = self._tokenizer.encode(text, add_special_tokens=False).offsets
        if len(spans) <= size:
            return [(text, len(spans))]
        starts = range(0, len(spans) - size // 4, size - size // 4)
        return [(text[spans[i][0] : spans[min(i + size, len(spans)) - 1][1]], size) for i in starts]

    def _run(self, premise: str, hypothesis: str) -> Judgement:
        pair = self._tokenizer.encode(premise, hypothesis)
        inputs = {"input_ids": pair.ids, "attention_mask": pair.attention_mask, "token_type_ids": pair.type_ids}
        logits = self._classify({name: np.array([row], dtype=np.int64) for name, row in inputs.items()})
        if not np.isfinite(logits).all():
            raise ValueError("it gave no number")
        odds = np.exp(logits.astype(np.float64) - logits.max())
        return Judgement(*(float(odds[columns].sum() / odds.sum()) for columns in self._columns))


def _label_columns(name: str, labels: Mapping[str, str]) -> list[list[int]]:
    """Which outputs mean entailment, neutral and contradiction. Models differ in their order."""
    entails = [int(i) for i, label in labels.items() if label.lower().startswith("entail")]
    contradicts = [int(i) for i, label in labels.items() if label.lower().startswith("contradict")]
    if not entails:
        named = f"its labels are {', '.join(list(labels.values())[:6])}, with" if labels else "it has"
        raise ModelError(f"{name} is not an NLI model: {named} no 'entailment' label.")
    return [entails, [i for i in map(int, labels) if i not in entails + contradicts], contradicts]


_models: Cache[str, EntailmentModel] = Cache(2)


def load_entailment_model(name: str) -> EntailmentModel:
    return _models.get(name, EntailmentModel)
