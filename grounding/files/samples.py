"""The sample answers that ship with the package."""

from pathlib import Path

from grounding.files.opening import InputFile

_PACKAGE = Path(__file__).resolve().parent.parent


def sample(name: str) -> InputFile:
    """A wheel holds the samples inside the package; a checkout holds them beside it."""
    folder = _PACKAGE / "samples" if (_PACKAGE / "samples").is_dir() else _PACKAGE.parent / "samples"
    return InputFile(name, (folder / name).read_bytes())
