"""A bounded cache that several browser tabs can share."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class Cache(Generic[K, V]):
    """Holds at most `capacity`, as measured by `size`, and drops what was used longest ago."""

    def __init__(self, capacity: int, size: Callable[[K, V], int] = lambda _key, _value: 1) -> None:
        self.capacity, self.used = capacity, 0
        self._size = size
        self._items: OrderedDict[K, V] = OrderedDict()
        self._lock = threading.RLock()

    def get_many(self, keys: Sequence[K], compute: Callable[[list[K]], Sequence[V]]) -> list[V]:
        """The value of each key. `compute` gets those not held, and runs in one thread at a time."""
        with self._lock:
            found = {key: self._items[key] for key in keys if key in self._items}
            for key in found:
                self._items.move_to_end(key)
            if absent := [key for key in dict.fromkeys(keys) if key not in found]:
                for key, value in zip(absent, compute(absent), strict=True):
                    found[key] = self._items[key] = value
                    self.used += self._size(key, value)
                while self.used > self.capacity:
                    self.used -= self._size(*self._items.popitem(last=False))
            return [found[key] for key in keys]

    def __contains__(self, key: K) -> bool:
        return key in self._items

    def get(self, key: K, compute: Callable[[K], V]) -> V:
        return self.get_many([key], lambda keys: [compute(keys[0])])[0]

    def clear(self) -> None:
        with self._lock:
            self._items.clear()
            self.used = 0
