"""A bounded cache that several browser tabs can share."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class Cache(Generic[K, V]):
    """An LRU cache that holds at most `capacity`, as measured by `size`."""

    def __init__(self, capacity: int, size: Callable[[K, V], int] = lambda _key, _value: 1) -> None:
        self.capacity, self.used = capacity, 0
        self._size = size
        self._items: OrderedDict[K, V] = OrderedDict()
        self._under_way: set[K] = set()
        self._changed = threading.Condition()

    def get_many(self, keys: Sequence[K], compute: Callable[[list[K]], Sequence[V]]) -> list[V]:
        """The value of each key. `compute` gets those not held. A thread waits only for a key that it needs itself."""
        found: dict[K, V] = {}
        while wanted := [key for key in dict.fromkeys(keys) if key not in found]:
            with self._changed:
                self._changed.wait_for(lambda: not self._under_way.issuperset(wanted))
                for key in filter(self._items.__contains__, wanted):
                    found[key] = self._items[key]
                    self._items.move_to_end(key)
                mine = [key for key in wanted if key not in found and key not in self._under_way]
                self._under_way.update(mine)
            if mine:
                found |= self._computed(mine, compute)
        return [found[key] for key in keys]

    def _computed(self, keys: list[K], compute: Callable[[list[K]], Sequence[V]]) -> dict[K, V]:
        """Compute and keep the keys' values. If that fails, a thread that was waiting for one tries in its turn."""
        values: dict[K, V] = {}
        try:
            values = dict(zip(keys, compute(keys), strict=True))
        finally:
            with self._changed:
                self._items |= values
                self.used += sum(self._size(key, value) for key, value in values.items())
                while self.used > self.capacity:
                    self.used -= self._size(*self._items.popitem(last=False))
                self._under_way.difference_update(keys)
                self._changed.notify_all()
        return values

    def __contains__(self, key: K) -> bool:
        return key in self._items

    def get(self, key: K, compute: Callable[[K], V]) -> V:
        return self.get_many([key], lambda keys: [compute(keys[0])])[0]

    def clear(self) -> None:
        with self._changed:
            self._items.clear()
            self.used = 0
