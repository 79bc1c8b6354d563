"""Importing the libraries that run models, quietly, and turning their errors into ours."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from grounding.errors import GroundingError, ModelError, missing_extra

# While it builds a model, transformers changes torch's defaults for the whole process.
BUILDING = threading.RLock()
_MOST_THREADS = 8


def usable_cores() -> int:
    asked = os.environ.get("OMP_NUM_THREADS", "")
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return int(asked) if asked.isdecimal() and int(asked) else min(_MOST_THREADS, allowed)


def onnx_session(graph: Path | bytes, threads: int) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # unless told before its import, it writes a device id
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # for a program that had imported it already
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.force_spinning_stop", "1")
    given = graph if isinstance(graph, bytes) else str(graph)
    return onnxruntime.InferenceSession(given, options, providers=["CPUExecutionProvider"])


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
