"""Counts and lists in a message."""

from collections.abc import Iterable

_NAMED = 5


def listed(items: Iterable[object], joiner: str = "and") -> str:
    names = list(dict.fromkeys(map(str, items)))
    if len(names) > _NAMED:
        names[_NAMED - 1 :] = [f"{len(names) - _NAMED + 1} more"]
    return f" {joiner} ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
