"""The errors a user can cause. Each message names the cause and says what to do."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from numbers import Real
from types import UnionType

MOST_NAMED = 5


class GroundingError(Exception):
    """Base of every error that is shown as a message rather than a traceback."""


class InputError(GroundingError, ValueError):
    """A text, a file or a setting cannot be used as given."""


class ArgumentError(InputError, TypeError, AttributeError):
    """An argument is of the wrong kind. Python's own errors for that catch it too."""


class CitationError(InputError, IndexError):
    """A citation marker names a chunk that does not exist."""


class ModelError(GroundingError, RuntimeError):
    """A model cannot be downloaded, loaded or run."""


class ScorerError(ModelError):
    """A scorer failed on one answer. It may well score the next."""


class StoreError(GroundingError):
    """The saved verdicts cannot be read or written."""


def require_kind(name: str, value: object, kind: type | UnionType, wanted: str) -> None:
    if not isinstance(value, kind):
        raise ArgumentError(f"The {name} must be {wanted}, not {_described(value)}.")


def require_list(name: str, value: object) -> None:
    if isinstance(value, str | bytes | Mapping):
        raise ArgumentError(f"The {name} must be a list, not {_described(value)}. Put a single one in a list.")
    require_kind(name, value, Iterable, "a list")


def require_share(name: str, value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, Real | Decimal):
        raise ArgumentError(f"The {name} must be a number between 0 and 1, not {value!r}.")
    if value != value or value < 0 or not value <= 1:
        raise InputError(f"The {name} must be a number between 0 and 1, not {value!r}.")


def _described(value: object) -> str:
    kind = type(value).__name__
    return "None" if value is None else f"{'an' if kind[0] in 'aeiou' else 'a'} {kind}"


@contextmanager
def noted_in(problems: list[str] | None, consequence: str) -> Iterator[None]:
    """Add an InputError's message to `problems`, or let it be raised if there is no such list."""
    try:
        yield
    except InputError as error:
        if problems is None:
            raise
        problems.append(f"{error} {consequence}")


def first_few(names: Sequence[str], count: int, joiner: str = ", ") -> str:
    """The first `MOST_NAMED` of `count` names for a message, and how many more there are."""
    return joiner.join(names[:MOST_NAMED]) + f" and {count - MOST_NAMED:,} more" * (count > MOST_NAMED)


def missing_extra(feature: str, extra: str) -> str:
    """The message for a feature whose optional packages are not installed."""
    return (
        f"{feature} needs the '{extra}' extra, which is not installed. "
        f'In the project\'s folder, run: pip install ".[{extra}]"'
    )
