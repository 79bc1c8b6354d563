"""Importing the libraries that run models, quietly, and turning their errors into ours."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

from grounding.errors import GroundingError, ModelError, missing_extra

# While it builds a model, transformers changes torch's defaults for the whole process.
BUILDING = threading.RLock()


def import_onnxruntime() -> ModuleType:
    """Unless told before its import, it writes a device id and queues telemetry."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # for a program that had imported it already
    module: ModuleType = onnxruntime
    return module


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
