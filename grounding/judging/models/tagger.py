"""A model that reads sources and an answer, and gives each of the answer's tokens its log-odds of being at fault."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors import safe_open
from safetensors.numpy import load

from grounding.errors import ModelError
from grounding.judging.models import deberta, disk
from grounding.judging.models.cache import Cache
from grounding.judging.models.classifiers import built_session
from grounding.judging.models.defaults import NLI_MODEL
from grounding.judging.models.hub import SAFETENSORS, load_model
from grounding.judging.models.runtimes import explained, onnx_model, read_as_written

ADAPTER = Path(__file__).parent / "meaning.safetensors"
_TEXT_TOKENS = 600  # in one pass
_SOURCE_TOKENS = deberta.LONGEST - _TEXT_TOKENS - 3
_OVERLAP = 200  # tokens that two parts of the sources share


class Encoded(NamedTuple):
    ids: list[int]
    marks: list[int]
    first: int  # the place of the answer's first token
    offsets: list[tuple[int, int]]  # of the answer's tokens, in its text


class Tag(NamedTuple):
    """A token's range, and its log-odds of being at fault."""

    start: int
    end: int
    odds: float


def encode(tokenizer: Any, sources: str, text: str, marks: Sequence[int]) -> Encoded:
    """`[CLS] sources [SEP] text [SEP]`, in which a token has the mark of its last character."""
    pair = tokenizer.encode(*(part.encode("utf-8", "replace").decode() for part in (sources, text)))
    offsets = [span for span, part in zip(pair.offsets, pair.sequence_ids, strict=True) if part == 1]
    first = len(pair.ids) - len(offsets) - 1
    return Encoded(pair.ids, [0] * first + [marks[end - 1] for _, end in offsets] + [0], first, offsets)


def fingerprint(weights: Path) -> str:
    """A digest that tells one model's weights from another's. An adapter names those that it was trained on."""
    with safe_open(weights, "numpy") as tensors:
        return hashlib.sha256(tensors.get_tensor("classifier.weight").tobytes()).hexdigest()[:16]


class Tagger:
    def __init__(self, name: str) -> None:
        self._name = name
        self._revision = hashlib.sha256(ADAPTER.read_bytes()).hexdigest()[:8]
        self.setup = f"{load_model(name, SAFETENSORS, self._load)}|adapter:{self._revision}"
        self._cache: Cache[str, list[float]] = Cache(1 << 20, lambda _, odds: len(odds) + 20)

    def _load(self, folder: Path) -> None:
        config, weights = json.loads((folder / "config.json").read_bytes()), folder / SAFETENSORS[0]
        with safe_open(ADAPTER, "numpy") as adapter:
            if not deberta.can_build(config, weights) or fingerprint(weights) != adapter.metadata()["base"]:
                raise ModelError(f"The meaning scorer is trained on {NLI_MODEL}, and {self._name} is no copy of that.")
        self._identity = disk.digest(fingerprint(weights), self._revision, deberta.VERSION)
        session = built_session(
            self._name, self._identity, lambda: deberta.build_graph(config, weights, load(ADAPTER.read_bytes()))
        )
        self._tokenizer, self._run = onnx_model(folder, session)
        read_as_written(self._tokenizer)

    def size(self, text: str) -> int:
        """The number of tokens in a text."""
        return len(self._tokenizer.encode(text.encode("utf-8", "replace").decode()))

    def tag(self, sources: str, text: str, marks: Sequence[int]) -> list[Tag]:
        """The text's tokens. `marks` has one for each of its characters."""
        encoded = encode(self._tokenizer, sources, text, marks)
        key = disk.digest(self._identity, encoded.ids, encoded.marks)
        odds = self._cache.get(key, lambda _: disk.saved_score(key) or self._read(encoded, key))
        return [Tag(*span, value) for span, value in zip(encoded.offsets, odds, strict=True)]

    def _read(self, encoded: Encoded, key: str) -> list[float]:
        with explained(self._name, "run"):
            odds = [round(float(value), 3) for part in self._in_parts(encoded) for value in part]
            if not np.isfinite(odds).all():
                raise ValueError("it gave no number")
        disk.save_score(key, odds)
        return odds

    def _in_parts(self, encoded: Encoded) -> Iterator[Any]:
        """The log-odds for each part of the text. A token is as much at fault as its best part of the sources says."""
        opening, *sources, separator = encoded.ids[: encoded.first]
        starts = range(0, max(1, len(sources) - _OVERLAP), _SOURCE_TOKENS - _OVERLAP)
        for at in range(encoded.first, len(encoded.ids) - 1, _TEXT_TOKENS):
            ids, marks = (whole[at:-1][:_TEXT_TOKENS] for whole in (encoded.ids, encoded.marks))
            readings = []
            for start in starts:
                ahead = [opening, *sources[start : start + _SOURCE_TOKENS], separator]
                inputs = {
                    "input_ids": [[*ahead, *ids, separator]],
                    "marks": [0] * len(ahead) + marks + [0],
                    "first": [len(ahead)],
                }
                readings.append(self._run({name: np.array(row, np.int64) for name, row in inputs.items()})[:-1])
            yield np.min(readings, axis=0)


_taggers: Cache[str, Tagger] = Cache(1)


def load_tagger(name: str) -> Tagger:
    if name != NLI_MODEL and not Path(name).expanduser().is_dir():
        raise ModelError(
            f"The meaning scorer is trained on {NLI_MODEL}, so its model must be that or the folder of a copy. "
            f"To use {name}, choose the scorer nli."
        )
    return _taggers.get(name, Tagger)
