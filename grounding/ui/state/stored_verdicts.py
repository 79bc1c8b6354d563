"""The store of verdicts that all tabs share, read again only when it has changed."""

from functools import lru_cache
from pathlib import Path

from grounding.review.store import Store, home
from grounding.review.verdicts import Verdict


@lru_cache(maxsize=1)
def _store(folder: Path) -> Store:
    return Store(folder)


def store() -> Store:
    return _store(home())


@lru_cache(maxsize=1)
def _verdicts(saved: Store, revision: object) -> dict[str, list[Verdict]]:
    return saved.verdicts()


def stored_verdicts() -> dict[str, list[Verdict]]:
    """The same object until any tab or process writes."""
    return _verdicts(store(), store().revision())
