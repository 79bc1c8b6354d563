"""Running a model that classifies pairs of texts: on ONNX Runtime where we can, and otherwise on torch."""

import json
import logging
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from grounding.judging.models import deberta, disk
from grounding.judging.models.hub import ONNX_FILES, TORCH_FILES
from grounding.judging.models.runtimes import import_transformers, load_pretrained, onnx_model, onnx_session

log = logging.getLogger("grounding")


class Classifier(NamedTuple):
    tokenizer: Any
    run: Callable[[Mapping[str, Any]], Any]  # for one pair, so that its neighbours cannot change its result
    identity: str  # changes with whatever could change a result


def load_classifier(name: str, folder: Path, config: Mapping[str, Any]) -> Classifier:
    weights = next((folder / file for file in TORCH_FILES if (folder / file).exists()), None)
    exported = next((folder / file for file in ONNX_FILES if (folder / file).exists()), None)
    if (folder / "tokenizer.json").exists() and not (weights and _has_gpu()):
        if exported and not (weights and _has_torch()):  # an export may be quantised, so the weights come first
            return Classifier(*onnx_model(folder, onnx_session(exported)), _identity(exported, config))
        if weights and weights.suffix == ".safetensors" and deberta.can_build(config, weights):
            identity = _identity(weights, config, deberta.VERSION)
            session = built_session(name, identity, lambda: deberta.build_graph(config, weights))
            return Classifier(*onnx_model(folder, session), identity)
    return _on_torch(name, folder, _identity(weights or folder, config))


def _identity(weights: Path, config: Mapping[str, Any], *more: object) -> str:
    status = weights.stat()
    return disk.digest(str(weights.resolve()), status.st_size, status.st_mtime_ns, json.dumps(config), *more)


def built_session(name: str, identity: str, build: Callable[[], bytes]) -> Any:
    """A session of the graph that `build` gives, which is kept on disk."""
    if (path := disk.graph_path(identity)).is_file():
        with suppress(Exception):  # a damaged one is built again
            return onnx_session(path)
    log.warning("Preparing the model %s. This happens once.", name)
    graph = build()
    session = onnx_session(graph)
    disk.save_graph(path, graph)
    return session


def _on_torch(name: str, folder: Path, identity: str) -> Classifier:
    transformers = import_transformers(f"The model {name} is no DeBERTa-v3 and has no ONNX file, so it")
    import torch

    device, dtype = _hardware()
    tokenizer, model = load_pretrained(transformers.AutoModelForSequenceClassification, folder, dtype)
    model = model.to(device)

    def run(inputs: Mapping[str, Any]) -> Any:
        tensors = {key: torch.from_numpy(inputs[key]).to(device) for key in tokenizer.model_input_names}
        with torch.inference_mode():
            return model(**tensors).logits[0].float().cpu().numpy()

    return Classifier(tokenizer.backend_tokenizer, run, disk.digest(identity, device, str(dtype)))


def _has_torch() -> bool:
    return all(map(find_spec, ("torch", "transformers")))


def _has_gpu() -> bool:
    """Whether torch has a GPU. Importing it takes seconds, so a build for the CPU is not asked."""
    with suppress(ImportError):
        return _has_torch() and not metadata.version("torch").endswith("+cpu") and _hardware()[0] != "cpu"
    return False


def _hardware() -> tuple[str, Any]:
    import torch

    if torch.cuda.is_available():
        return "cuda", torch.float32
    if torch.backends.mps.is_available():
        return "mps", torch.float32
    has_bfloat16 = any(getattr(torch.cpu, f"_is_{name}_supported", bool)() for name in ("avx512_bf16", "amx_tile"))
    return "cpu", torch.bfloat16 if has_bfloat16 and not os.environ.get("GROUNDING_FLOAT32") else torch.float32
