"""The store of verdicts that all tabs share."""

from functools import lru_cache
from pathlib import Path

from grounding.files.verdicts import home
from grounding.runs.verdicts.store import Store


@lru_cache(maxsize=1)
def _store(folder: Path) -> Store:
    return Store(folder)


def store() -> Store:
    return _store(home())
