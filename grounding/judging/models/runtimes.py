"""Importing the libraries that run models, quietly, and turning their errors into ours."""

import os
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from grounding.errors import GroundingError, ModelError, missing_extra

# While it builds a model, transformers changes torch's defaults for the whole process.
_BUILDING = threading.RLock()
_MOST_THREADS = 8
Run = Callable[[Mapping[str, Any]], Any]  # from a model's inputs by name to its output, all NumPy arrays


def usable_cores() -> int:
    asked = os.environ.get("OMP_NUM_THREADS", "")
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return int(asked) if asked.isdecimal() and int(asked) else min(_MOST_THREADS, allowed)


def onnx_session(graph: Path | bytes, threads: int | None = None) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # unless told before its import, it writes a device id
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # for a program that had imported it already
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = threads or usable_cores()
    options.add_session_config_entry("session.force_spinning_stop", "1")
    given = graph if isinstance(graph, bytes) else str(graph)
    return onnxruntime.InferenceSession(given, options, providers=["CPUExecutionProvider"])


def onnx_model(folder: Path, session: Any) -> tuple[Any, Run]:
    """The folder's tokenizer, and a function that runs the session on one text."""
    from tokenizers import Tokenizer

    wanted = [item.name for item in session.get_inputs()]
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    return tokenizer, lambda inputs: session.run(None, {name: inputs[name] for name in wanted})[0][0]


def load_pretrained(kind: Any, folder: Path, dtype: Any) -> tuple[Any, Any]:
    """The folder's tokenizer, and its model as one of transformers' Auto classes. No code of the model's is run."""
    from transformers import AutoTokenizer

    with _BUILDING:
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        return tokenizer, kind.from_pretrained(folder, trust_remote_code=False, dtype=dtype).eval()


def read_as_written(tokenizer: Any) -> None:
    """Have a tokenizer neither cut nor pad, and take "[SEP]" in a user's text as text."""
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True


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
