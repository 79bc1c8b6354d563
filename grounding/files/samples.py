"""The sample answers that ship with the package."""

from pathlib import Path

from grounding.files.opening import InputFile

_PACKAGE = Path(__file__).resolve().parent.parent


def sample_path(name: str) -> Path:
    """The path of a sample: inside the package in a wheel, and beside it in a checkout."""
    return (_PACKAGE if (_PACKAGE / "samples").is_dir() else _PACKAGE.parent) / "samples" / name


def sample(name: str) -> InputFile:
    return InputFile(name, sample_path(name).read_bytes())
