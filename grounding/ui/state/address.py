"""The settings that a page's address carries, so that a link or a reload gives the same view.

An address chooses only among the scorers that the app already has. It never names code, a model or a file.
"""

import datetime as dt
from collections.abc import Callable, Iterator, Mapping
from typing import Any
from urllib.parse import urlencode

from grounding.errors import require_share

MOST_SOURCES = 10
AIMS = ("balance", "catch", "cost")
LEAST_COST, MOST_COST = 0.1, 1000.0
EARLIEST, LATEST = dt.date(1900, 1, 1), dt.date(2200, 1, 1)


def _share(text: str) -> float:
    require_share("value", share := float(text))
    return share


def _count(text: str) -> int:
    return range(1, MOST_SOURCES + 1).index(int(text)) + 1


def _cost(text: str) -> float:
    if not LEAST_COST <= (cost := float(text)) <= MOST_COST:
        raise ValueError(text)
    return cost


def _date(text: str) -> dt.date | None:
    date = dt.date.fromisoformat(text) if text else None
    if date and not EARLIEST <= date <= LATEST:
        raise ValueError(text)
    return date


# By the name of the session's attribute. Each reader raises ValueError for a text that it cannot use.
OPTIONS: dict[str, Callable[[str], Any]] = {
    "similarity": _share,
    "min_sources": _count,
    "as_of": _date,
    "disclaimers": str,
    "word_chart": lambda text: bool(("0", "1").index(text)),
    "aim": lambda text: AIMS[AIMS.index(text)],
    "catch": lambda text: range(1, 101).index(int(text)) + 1,
    "miss_cost": _cost,
}


def read_address(query: Mapping[str, str], unusable: list[str]) -> Iterator[tuple[str, Any]]:
    """The threshold and the options that an address gives. What cannot be used is added to `unusable`."""
    for name, read in ({"threshold": _share} | OPTIONS).items():
        if name in query:
            try:
                yield name, read(query[name])
            except ValueError:
                unusable.append(f"{name}={query[name]}")


def write_address(values: Mapping[str, object]) -> str:
    return urlencode({name: _written(value) for name, value in values.items()})


def _written(value: object) -> str:
    return "" if value is None else f"{value:g}" if isinstance(value, float | int) else str(value)
