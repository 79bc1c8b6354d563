"""Running an NLI model on pairs of premise and hypothesis."""

import os
import threading
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from grounding.errors import ModelError
from grounding.models.cache import Cache
from grounding.models.hub import TORCH_FILES, load_model
from grounding.models.runtimes import BUILDING, explained, import_transformers

Pair = tuple[str, str]

_BATCH_TOKENS = 2048
_PAD_TO = 8  # a pair is padded to a length of its own, so its batch cannot change its result


class Judgement(NamedTuple):
    entailment: float
    neutral: float
    contradiction: float


class EntailmentModel:
    def __init__(self, name: str) -> None:
        self.name, self._transformers = name, import_transformers("NLI")
        self.setup = load_model(name, TORCH_FILES, self._load)
        _remember_position_projections(self._model)
        self._longest = min(512, self._tokenizer.model_max_length)
        self._tokenizing = threading.Lock()  # each call sets the tokenizer's padding
        self.cache: Cache[Pair, Judgement] = Cache(16 << 20, lambda pair, _: len(pair[0]) + len(pair[1]) + 200)

    def _load(self, folder: Path) -> None:
        transformers = self._transformers
        with BUILDING:
            config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
            self._columns = _label_columns(self.name, config.id2label)
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            self._device, dtype = _hardware()
            model = transformers.AutoModelForSequenceClassification.from_pretrained(
                folder, trust_remote_code=False, dtype=dtype
            )
            self._model = model.to(self._device).eval()

    def judge(self, pairs: Sequence[Pair]) -> list[Judgement]:
        return self.cache.get_many(pairs, self._judge)

    def _judge(self, pairs: list[Pair]) -> list[Judgement]:
        """A pair that is too long is read in parts. Each part of the hypothesis needs some part of the premise."""
        with explained(self.name, "run"):
            grids = [self._parts(*(text.encode("utf-8", "replace").decode() for text in pair)) for pair in pairs]
            flat = list(dict.fromkeys(part for grid in grids for row in grid for part in row))
            judged = dict(self._run(flat))
        return [min(max(judged[part] for part in row) for row in grid) for grid in grids]

    def _parts(self, premise: str, hypothesis: str) -> list[list[Pair]]:
        if len((premise + hypothesis).encode()) < self._longest - 8:
            return [[(premise, hypothesis)]]
        claims = self._split(hypothesis, self._longest // 2)
        return [
            [(part, claim) for part, _ in self._split(premise, self._longest - size - 16)] for claim, size in claims
        ]

    def _split(self, text: str, size: int) -> list[tuple[str, int]]:
        with self._tokenizing:
            spans = self._tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)["offset_mapping"]
        if len(spans) <= size:
            return [(text, len(spans))]
        starts = range(0, len(spans) - size // 4, size - size // 4)
        return [(text[spans[i][0] : spans[min(i + size, len(spans)) - 1][1]], size) for i in starts]

    def _run(self, pairs: list[Pair]) -> Iterator[tuple[Pair, Judgement]]:
        import torch

        with self._tokenizing:
            encoded = [(pair, self._tokenizer(*pair, padding=True, pad_to_multiple_of=_PAD_TO)) for pair in pairs]
        encoded.sort(key=lambda item: len(item[1]["input_ids"]))
        for length, group in groupby(encoded, key=lambda item: len(item[1]["input_ids"])):
            items, size = list(group), max(1, _BATCH_TOKENS // length)
            for batch in (items[i : i + size] for i in range(0, len(items), size)):
                inputs = {
                    key: torch.tensor([item[key] for _, item in batch], device=self._device) for key in batch[0][1]
                }
                with torch.inference_mode():
                    rows = self._model(**inputs).logits.float().softmax(-1).tolist()
                for (pair, _), row in zip(batch, rows, strict=True):
                    yield pair, Judgement(*(sum(row[column] for column in columns) for columns in self._columns))


def _label_columns(name: str, labels: dict[int, str]) -> list[list[int]]:
    """Which outputs mean entailment, neutral and contradiction. Models differ in their order."""
    entails = [i for i, label in labels.items() if label.lower().startswith("entail")]
    contradicts = [i for i, label in labels.items() if label.lower().startswith("contradict")]
    if not entails:
        raise ModelError(
            f"{name} is not an NLI model: its labels are {', '.join(list(labels.values())[:6])}, with no 'entailment'."
        )
    return [entails, [i for i in labels if i not in entails + contradicts], contradicts]


def _hardware() -> tuple[str, Any]:
    import torch

    if torch.cuda.is_available():
        return "cuda", torch.float32
    if torch.backends.mps.is_available():
        return "mps", torch.float32
    has_bfloat16 = any(
        getattr(torch.cpu, name, bool)() for name in ("_is_avx512_bf16_supported", "_is_amx_tile_supported")
    )
    return "cpu", torch.bfloat16 if has_bfloat16 and not os.environ.get("GROUNDING_FLOAT32") else torch.float32


def _remember_position_projections(model: Any) -> None:
    """DeBERTa projects its fixed table of 512 relative positions anew in every layer of every call.

    For a short pair that is half of the work, so each layer keeps the result.
    """
    encoder = getattr(getattr(model, "deberta", None), "encoder", None)
    if (
        encoder is None
        or not getattr(model.config, "share_att_key", False)
        or not hasattr(encoder, "get_rel_embedding")
    ):
        return
    table = encoder.get_rel_embedding().detach()
    encoder.get_rel_embedding = lambda: table

    def remember(linear: Any) -> None:
        project = linear.forward
        kept: dict[Any, Any] = {}

        def forward(states: Any) -> Any:
            if states.data_ptr() != table.data_ptr():
                return project(states)
            if states.shape not in kept:
                kept[states.shape] = project(states)
            return kept[states.shape]

        linear.forward = forward

    for layer in encoder.layer:
        remember(layer.attention.self.query_proj)
        remember(layer.attention.self.key_proj)


_models: Cache[str, EntailmentModel] = Cache(2)


def load_entailment_model(name: str) -> EntailmentModel:
    return _models.get(name, EntailmentModel)
