"""Contextual token embeddings, from an ONNX file or, with the `nli` extra, any transformers encoder."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from grounding.judging.models import runtimes
from grounding.judging.models.cache import Cache
from grounding.judging.models.defaults import EMBEDDING_MODEL
from grounding.judging.models.hub import INT8_FILE, ONNX_FILES, TORCH_FILES, load_model

Vectors = NDArray[np.float32]

WINDOW = 126  # tokens; the default model was trained on 128 with its two special ones
_MARGIN = 12  # tokens at a window's cut edge, which serve as context only
_AT_ONCE = 64
_CACHE_BYTES = 192 << 20


class Embedded(NamedTuple):
    """One unit vector and one character range for each token of a text."""

    vectors: Vectors
    spans: NDArray[np.int32]


class Encoder:
    """Embeds texts one at a time, since the int8 file scales by all that is in its batch."""

    def __init__(self, name: str, *, exact: bool) -> None:
        self.name = name
        files = INT8_FILE if name == EMBEDDING_MODEL and not exact else ONNX_FILES
        # A sentence is too little int8 work to share between cores, so each core takes a sentence of its own.
        cores = runtimes.usable_cores()
        self._workers, threads = (cores, 1) if files is INT8_FILE else (1, cores)

        def load(folder: Path) -> None:
            if onnx := next((folder / file for file in files if (folder / file).exists()), None):
                self._tokenizer, self._run = runtimes.onnx_model(folder, runtimes.onnx_session(onnx, threads))
            else:
                self._tokenizer, self._run = _load_torch(name, folder)
            runtimes.read_as_written(self._tokenizer)
            self._edges = self._tokenizer.encode("").ids

        self.setup = load_model(name, files if files is INT8_FILE else files + TORCH_FILES, load)
        self.cache: Cache[str, Embedded] = Cache(_CACHE_BYTES, lambda text, item: item.vectors.nbytes + len(text) + 200)

    def embed_many(self, texts: Sequence[str]) -> Iterator[Embedded]:
        for first in range(0, len(texts), _AT_ONCE):
            yield from self.cache.get_many(texts[first : first + _AT_ONCE], self._embed_all)

    def _embed_all(self, texts: list[str]) -> list[Embedded]:
        if self._workers == 1 or len(texts) == 1:
            return list(map(self._embed, texts))
        with ThreadPoolExecutor(self._workers) as pool:
            return list(pool.map(self._embed, texts))

    def _embed(self, text: str) -> Embedded:
        encoding = self._tokenizer.encode(text.encode("utf-8", "replace").decode(), add_special_tokens=False)
        with runtimes.explained(self.name, "run"):
            pieces = list(self._windows(encoding.ids))
        vectors = np.concatenate(pieces).astype(np.float32)
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
        return Embedded(vectors, np.array(encoding.offsets, dtype=np.int32).reshape(-1, 2))

    def _windows(self, ids: Sequence[int]) -> Iterator[Vectors]:
        done = 0
        while True:
            start = max(0, done - _MARGIN)
            stop = min(len(ids), start + WINDOW)
            keep = stop if stop == len(ids) else stop - _MARGIN
            window = np.array([[self._edges[0], *ids[start:stop], self._edges[-1]]], dtype=np.int64)
            inputs = {"input_ids": window, "attention_mask": np.ones_like(window), "token_type_ids": 0 * window}
            yield self._run(inputs)[1 + done - start : 1 + keep - start]
            if (done := keep) == len(ids):
                return


def _load_torch(name: str, folder: Path) -> tuple[Any, runtimes.Run]:
    transformers = runtimes.import_transformers(f"The model {name} has no ONNX file, so it")
    import torch

    tokenizer, model = runtimes.load_pretrained(transformers.AutoModel, folder, torch.float32)

    def run(inputs: Mapping[str, Any]) -> Any:
        with torch.inference_mode():
            return model(input_ids=torch.from_numpy(inputs["input_ids"])).last_hidden_state[0].numpy()

    return tokenizer.backend_tokenizer, run


_encoders: Cache[tuple[str, bool], Encoder] = Cache(3)


def load_encoder(name: str, *, exact: bool = False) -> Encoder:
    """The encoder of that name. The default model runs in int8 unless `exact`, and any other in full precision."""
    return _encoders.get((name, exact), lambda _: Encoder(name, exact=exact))
