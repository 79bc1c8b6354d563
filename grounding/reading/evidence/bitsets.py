"""Sets of texts as integers. Only the index uses them."""

from collections.abc import Iterable, Iterator, Sequence

_FEW = 256
_IS_FILLED = bytes([0, *[1] * 255])


class KeyedSets:
    """The texts that have each key, as an integer with one bit a text, so that thousands are ranked in a few steps."""

    def __init__(self, texts: Sequence[Iterable[str]]) -> None:
        self._places: dict[str, list[int]] = {}
        self._sets: dict[str, int] = {}
        known = self._sets.get
        for place, keys in enumerate(texts):
            if len(texts) > _FEW:  # growing a large integer bit by bit would take quadratic time
                for key in keys:
                    self._places.setdefault(key, []).append(place)
            else:
                bit = 1 << place
                for key in keys:
                    self._sets[key] = known(key, 0) | bit

    def having(self, keys: Iterable[str]) -> int:
        """The texts that have any of the keys."""
        found = 0
        for key in keys:
            if key in self._places and key not in self._sets:
                self._sets[key] = as_set(self._places[key])
            found |= self._sets.get(key, 0)
        return found

    def keys(self) -> Iterable[str]:
        return self._places or self._sets


def as_set(places: Sequence[int]) -> int:
    """The set of these positions, which must be distinct and in order."""
    if len(places) < 32:
        found = 0
        for place in places:
            found |= 1 << place
        return found
    bits = bytearray(places[-1] // 8 + 1)
    for place in places:
        bits[place >> 3] |= 1 << (place & 7)
    return int.from_bytes(bits, "little")


def members(texts: int) -> Iterator[int]:
    """The positions in a set, in order. A large one is read byte by byte, since each step on it would copy it all."""
    if texts.bit_length() > _FEW:
        data = texts.to_bytes(texts.bit_length() // 8 + 1, "little")
        filled, place = data.translate(_IS_FILLED), -1
        while (place := filled.find(1, place + 1)) >= 0:
            yield from (8 * place + bit for bit in members(data[place]))
        return
    while texts:
        lowest = texts & -texts
        yield lowest.bit_length() - 1
        texts ^= lowest


def ranked(sets: Iterable[int], among: int, at_least: int = 1) -> Iterator[tuple[int, int]]:
    """(position, how many of the sets it is in) for the texts of `among`, most first, down to `at_least`."""
    digits, seen = _count(sets, among)
    while seen:
        best, count = _highest(digits, seen)
        if count < at_least:
            return
        seen ^= best
        for place in members(best):
            yield place, count


def leaders(sets: Iterable[int], among: int) -> int:
    """The texts of `among` that are in most of the sets."""
    return _highest(*_count(sets, among))[0] if among & (among - 1) else among


def _count(sets: Iterable[int], among: int) -> tuple[list[int], int]:
    """A binary counter for every text at once, lowest digit first, and the texts that were counted at all."""
    digits, seen = [0], 0
    for carry in sets:
        carry &= among
        seen |= carry
        i = 0
        while carry:
            if i == len(digits):
                digits.append(0)
            digits[i], carry, i = digits[i] ^ carry, digits[i] & carry, i + 1
    return digits, seen


def _highest(digits: list[int], among: int) -> tuple[int, int]:
    count = 0
    for digit in reversed(digits):
        count *= 2
        if among & digit:
            among, count = among & digit, count + 1
    return among, count
