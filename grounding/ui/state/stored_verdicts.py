"""The store of verdicts that all tabs share."""

from functools import lru_cache
from pathlib import Path

from grounding.review.store import Store
from grounding.verdicts import home


@lru_cache(maxsize=1)
def _store(folder: Path) -> Store:
    return Store(folder)


def store() -> Store:
    return _store(home())
