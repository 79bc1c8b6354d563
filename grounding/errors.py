"""The errors a user can cause. Each message names the cause and says what to do."""


class GroundingError(Exception):
    """Base of every error that is shown as a message rather than a traceback."""


class InputError(GroundingError, ValueError):
    """A text, a file or a setting cannot be used as given."""


class CitationError(InputError, IndexError):
    """A citation marker names a chunk that does not exist."""


class ModelError(GroundingError, RuntimeError):
    """A model cannot be downloaded, loaded or run."""


class StoreError(GroundingError):
    """The saved verdicts cannot be read or written."""


def missing_extra(feature: str, extra: str) -> str:
    """The message for a feature whose optional packages are not installed."""
    return (
        f"{feature} needs the '{extra}' extra, which is not installed. "
        f'In the project\'s folder, run: pip install ".[{extra}]"'
    )
