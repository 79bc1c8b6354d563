"""Finding a model's files in a folder or on the Hugging Face hub."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from grounding.errors import GroundingError, ModelError, missing_extra

log = logging.getLogger("grounding")

ONNX_FILES = ("onnx/model.onnx", "model.onnx")
TORCH_FILES = ("model.safetensors", "model.safetensors.index.json", "pytorch_model.bin")
_SMALL_FILES = ["*.json", "*.txt", "*.model", "*.jinja"]


def model_folder(name: str, weights: Sequence[str]) -> Path:
    """A folder that holds one of the `weights` files. What is on disk is used without asking the network."""
    if (folder := Path(name).expanduser()).is_dir():
        if not any((folder / file).exists() for file in weights):
            raise ModelError(f"The folder {name} holds no model: it has none of {', '.join(weights)}.")
        return folder
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import huggingface_hub as hub

    try:
        for file in weights:
            if isinstance(cached := hub.try_to_load_from_cache(name, file), str):
                folder = Path(cached.removesuffix(file))
                if _is_whole(folder):
                    return folder
        offered = hub.list_repo_files(name)
        chosen = next((file for file in weights if file in offered), None)
        if chosen is None:
            raise ModelError(f"The model {name} has none of {', '.join(weights)}. Choose another model.")
        log.warning("Downloading the model %s. This happens once.", name)
        hub.snapshot_download(name, allow_patterns=_SMALL_FILES)  # first, so that weights on disk mean a whole model
        shards = ["model-*.safetensors"] if chosen.endswith(".json") else [f"{chosen}_data"]
        return Path(hub.snapshot_download(name, allow_patterns=[chosen, *shards]))
    except ModelError:
        raise
    except Exception as error:  # the hub client passes on whatever its HTTP library raises
        raise ModelError(_download_message(name, error)) from error


def _is_whole(folder: Path) -> bool:
    sharded = (folder / "model.safetensors.index.json").exists()
    return (folder / "config.json").exists() and (not sharded or any(folder.glob("model-*.safetensors")))


def _download_message(name: str, error: Exception) -> str:
    status = getattr(getattr(error, "response", None), "status_code", None)
    if status in (401, 403, 404) or type(error).__name__ == "HFValidationError":
        return (
            f"There is no model {name!r}: it is neither a folder here nor a model on huggingface.co that you may read. "
            "Check the spelling, or leave the model out to use the default."
        )
    return (
        f"The model {name} is not on this machine and could not be downloaded ({type(error).__name__}). "
        "Connect to the internet once, or give the folder of a copy as the model. Word overlap needs no model."
    )


def import_transformers(feature: str) -> ModuleType:
    try:
        import torch  # noqa: F401
        import transformers
    except ImportError:
        raise ModelError(missing_extra(feature, "nli")) from None
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    return transformers


@contextmanager
def explained(name: str, doing: str) -> Iterator[None]:
    """Turn a model runtime's many error types into one that names the model."""
    try:
        yield
    except GroundingError:
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:300]
        raise ModelError(f"The model {name} could not be {doing}: {cause}") from error
