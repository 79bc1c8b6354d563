"""Attributes and results that are worked out on first use."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

K = TypeVar("K")
T = TypeVar("T")


class lazy(Generic[T]):  # noqa: N801
    """`functools.cached_property` without its lock.

    In Python 3.11 that lock is shared by all instances, so threads that check different answers would wait for each
    other, and could deadlock where such properties call one another.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute, self._name = compute, compute.__name__
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        value = instance.__dict__[self._name] = self._compute(instance)
        return value


class Memo(dict[K, T]):
    """A function's results, looked up twice as fast as by `lru_cache`. It forgets them all when it has `most`."""

    def __init__(self, compute: Callable[[K], T], most: int) -> None:
        self._compute, self._most = compute, most

    def __missing__(self, key: K) -> T:
        if len(self) >= self._most:
            self.clear()
        value = self[key] = self._compute(key)
        return value
