"""Finding a model's files in a folder or on the Hugging Face hub."""

import errno
import logging
import os
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatch
from functools import partialmethod
from pathlib import Path

from grounding.errors import GroundingError, ModelError
from grounding.judging.models.defaults import REVISIONS
from grounding.judging.models.runtimes import explained

log = logging.getLogger("grounding")

ONNX_FILES = ("onnx/model.onnx", "model.onnx")
INT8_FILE = ("onnx/model_quantized.onnx",)
SAFETENSORS = ("model.safetensors",)
TORCH_FILES = (*SAFETENSORS, "model.safetensors.index.json", "pytorch_model.bin")
CLASSIFIER_FILES = TORCH_FILES + ONNX_FILES
DOWNLOADS: dict[str, tuple[int, int]] = {}  # under way: by model, the bytes fetched and in all
_SMALL_FILES = ("*.json", "*.txt", "*.model", "*.jinja")
_VOCABULARIES = ("tokenizer.json", "vocab.*", "*.model")
_UNSAVED = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.ENOTDIR)
_OTHER_WAYS = "or give the folder of a copy as the model. Word overlap needs no model."


def load_model(name: str, weights: Sequence[str], load: Callable[[Path], None]) -> str:
    """Call `load` on the model's folder, and give the model's part of a signature.

    A downloaded copy that does not load is compared with the hub, and what it lacks is fetched again.
    """
    folder, downloaded = model_folder(name, weights), not Path(name).expanduser().is_dir()
    with explained(name, "loaded"):
        try:
            load(folder)
        except Exception as error:
            if isinstance(error, GroundingError) or not downloaded:
                raise
            with _asking_hub(name, f"loaded ({type(error).__name__}), nor its copy in {folder} mended"):
                _download(name, weights, folder.name)
            load(folder)
    return f"model:{name}" + (f"|revision:{folder.name[:12]}" if downloaded else "")


def model_folder(name: str, weights: Sequence[str]) -> Path:
    """A folder that holds one of the `weights` files. What is on disk is used without asking the network."""
    if (folder := Path(name).expanduser()).is_dir():
        if not any((folder / file).exists() for file in weights):
            raise ModelError(f"The folder {name} holds no model: it has none of {', '.join(weights)}.")
        return folder
    pinned = REVISIONS.get(name)
    with _asking_hub(name):
        try:
            return _cached(name, weights, pinned) or _download(name, weights, pinned)
        except Exception as error:
            # A mirror may hold only the main branch. The signature then names the revision that ran.
            if pinned and (other := _cached(name, weights, None)):
                return other
            if not pinned or _status(error) != 404:
                raise
        return _download(name, weights, None)  # outside the handler, or its failure would be blamed on the 404


def _cached(name: str, weights: Sequence[str], revision: str | None) -> Path | None:
    import huggingface_hub as hub

    for file in weights:
        if isinstance(cached := hub.try_to_load_from_cache(name, file, revision=revision), str):
            folder = Path(cached).parents[file.count("/")]
            # transformers would load a model that has no vocabulary, and read every word as unknown.
            has_vocabulary = any(path.exists() for pattern in _VOCABULARIES for path in folder.glob(pattern))
            if has_vocabulary and (folder / "config.json").exists():
                return folder
    return None


def is_on_disk(name: str, weights: Sequence[str]) -> bool:
    with _asking_hub(name):
        revisions = (REVISIONS.get(name), None)
        return Path(name).expanduser().is_dir() or any(_cached(name, weights, one) for one in revisions)


def download_size(name: str, weights: Sequence[str]) -> int:
    """The bytes that using the model would download. The hub is asked only if there are any."""
    with _asking_hub(name):
        return 0 if is_on_disk(name, weights) else sum(_files(name, weights, None).values())


def _files(name: str, weights: Sequence[str], revision: str | None) -> dict[str, int]:
    """The files to fetch, with their sizes. The weights come last."""
    import huggingface_hub as hub

    tree = hub.list_repo_tree(name, revision=revision, recursive=True)
    sizes = {entry.path: entry.size for entry in tree if isinstance(entry, hub.RepoFile)}
    if (chosen := next((file for file in weights if file in sizes), None)) is None:
        raise ModelError(f"The model {name} has none of {', '.join(weights)}. Choose another model.")
    shards = "model-*.safetensors" if chosen.endswith(".json") else f"{chosen}_data"
    files = [file for file in sizes if file != chosen and any(fnmatch(file, p) for p in (*_SMALL_FILES, shards))]
    return {file: sizes[file] for file in (*files, chosen)}


def _download(name: str, weights: Sequence[str], revision: str | None) -> Path:
    """The model's folder, after fetching the files that were missing or of the wrong size."""
    import huggingface_hub as hub
    from huggingface_hub.utils.tqdm import tqdm

    sizes = _files(name, weights, revision)
    paths = {file: hub.try_to_load_from_cache(name, file, revision=revision) for file in sizes}
    held = {file: Path(path).stat().st_size for file, path in paths.items() if isinstance(path, str)}
    if total := sum(size for file, size in sizes.items() if held.get(file) != size):
        log.warning("Downloading the model %s (%s MB). This happens once.", name, f"{total / 1e6:,.0f}")

    class Counting(tqdm):
        done = 0
        __init__ = partialmethod(tqdm.__init__, disable=None)  # bars are drawn only on a terminal

        def update(self, n: float | None = 1) -> None:  # there are bars for files, bytes fetched and bytes written
            self.done += int(n or 0)
            DOWNLOADS[name] = min(total, max(self.done, DOWNLOADS.get(name, (0, 0))[0])), max(1, total)
            super().update(n)

    try:
        for files in (list(sizes)[:-1], list(sizes)[-1:]):  # so that having the weights means having the rest
            is_damaged = any(held[file] != sizes[file] for file in files if file in held)
            folder = hub.snapshot_download(
                name, revision=revision, allow_patterns=files, force_download=is_damaged, tqdm_class=Counting
            )
    finally:
        DOWNLOADS.pop(name, None)
    return Path(folder)


@contextmanager
def _asking_hub(name: str, failing: str = "downloaded") -> Iterator[None]:
    """Turn whatever the hub client or its HTTP library raises into an error that names the cause."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        yield
    except ModelError:
        raise
    except Exception as error:
        raise ModelError(f"The model {name} could not be {failing}. {_why(name, error)}") from error


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _status(error: Exception) -> int | None:
    statuses = (getattr(getattr(cause, "response", None), "status_code", None) for cause in _causes(error))
    return next(filter(None, statuses), None)


def _why(name: str, error: Exception) -> str:
    """Why the hub gave nothing, and what to do."""
    kinds, status = {kind.__name__ for cause in _causes(error) for kind in type(cause).__mro__}, _status(error)
    for cause in map(os.strerror, _UNSAVED):  # the client's native downloader gives the words, and no number
        if cause in str(error) and "TransportError" not in kinds:
            return f"It could not be saved ({cause}). Set HF_HOME to a folder with room for it, {_OTHER_WAYS}"
    if "GatedRepoError" in kinds:
        return f"It is gated: accept its terms at huggingface.co/{name}, then sign in with: hf auth login"
    if "ProxyError" in kinds or status == 407:
        return f"Your proxy refused the download. Have it allow huggingface.co, {_OTHER_WAYS}"
    if status in (401, 404) or "HFValidationError" in kinds:
        what = "it is neither a folder here nor a model on huggingface.co that you may read"
        return f"There is no model {name!r}: {what}. Check the spelling, or leave the model out to use the default."
    if status == 403:
        return f"The hub, or a proxy on the way, forbids the download (403). Ask for access, {_OTHER_WAYS}"
    if status:
        return f"The hub answered with error {status}. Try again later, {_OTHER_WAYS}"
    if "ConnectError" in kinds and {"https", "all"} & urllib.request.getproxies().keys():
        return f"The proxy that this machine is set to use could not be reached. Check HTTPS_PROXY, {_OTHER_WAYS}"
    if (is_off := "OfflineModeIsEnabled" in kinds) or "TransportError" in kinds:
        cause = "HF_HUB_OFFLINE is set" if is_off else type(error).__name__
        return f"The hub could not be reached ({cause}). Connect to the internet once, {_OTHER_WAYS}"
    return f"The hub client says: “{' '.join(str(error).split())[:300]}”. Try again, {_OTHER_WAYS}"
