"""Finding passages by their words. Sets of passages are bit sets here, and a `Scope` to everyone else."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from operator import add

from grounding.reading.evidence.bitsets import KeyedSets, as_set, leaders, members, ranked
from grounding.reading.evidence.passage import Passage
from grounding.reading.lazy import Memo, lazy
from grounding.reading.text.words import Word

_MOST_EVIDENCE = 8
_WORDS_KEPT = 50_000
_SHORTEST_COMPOUND = 4  # letters


class Index:
    """Passages by their keys. They are kept shortest first, and otherwise as given, which settles every tie."""

    def __init__(self, passages: Iterable[Passage]) -> None:
        self._passages = sorted(passages, key=lambda passage: len(passage.keys))
        self._by_key = KeyedSets([passage.keys for passage in self._passages])
        self._by_word = Memo(self._having, _WORDS_KEPT)
        self._places: dict[int, list[int]] = {}
        for place, passage in enumerate(self._passages):
            self._places.setdefault(passage.place.chunk, []).append(place)
        self.everything = Scope(self, (1 << len(self._passages)) - 1)

    def in_chunks(self, numbers: Iterable[int]) -> Scope:
        return Scope(self, as_set(sorted(place for number in numbers for place in self._places.get(number, ()))))

    @lazy
    def beginnings(self) -> frozenset[str]:
        """The first five letters of every key."""
        return frozenset(key[:5] for key in self._by_key.keys())  # noqa: SIM118

    @lazy
    def pairs(self) -> frozenset[str]:
        """Every two neighbouring keys, run together."""
        keys = list(chain.from_iterable(passage.sequence for passage in self._passages))
        return frozenset(map(add, keys, keys[1:]))

    def _having(self, keys: tuple[str, ...]) -> int:
        """The passages that have a word with these keys, also written apart: "take out" has "takeout"."""
        found = self._by_key.having(keys)
        if not found and len(keys[0]) >= _SHORTEST_COMPOUND and keys[0] in self.pairs:
            return self._by_compound.having(keys[:1])
        return found

    def _where(self, holds: Callable[[Passage], object]) -> int:
        return as_set([place for place, passage in enumerate(self._passages) if holds(passage)])

    @lazy
    def _by_compound(self) -> KeyedSets:
        return KeyedSets([set(map("".join, pairwise(passage.sequence))) for passage in self._passages])

    @lazy
    def _by_value(self) -> KeyedSets:
        return KeyedSets([{key for q in passage.quantities for key in q.keys} for passage in self._passages])

    @lazy
    def _cells(self) -> int:
        return self._where(lambda passage: passage.cell)

    @lazy
    def _with_figures(self) -> int:
        return self._where(lambda passage: passage.may_have_quantities)


class Scope:
    """Some passages of an index, such as those that a claim is judged against. It is false when it has none."""

    __slots__ = ("_set", "index")

    def __init__(self, index: Index, passages: int) -> None:
        self.index, self._set = index, passages

    def __iter__(self) -> Iterator[Passage]:
        return map(self.index._passages.__getitem__, members(self._set))

    def __bool__(self) -> bool:
        return bool(self._set)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scope) and self.index is other.index and self._set == other._set

    def __hash__(self) -> int:
        return hash(self._set)

    def has_chunk(self, number: int) -> bool:
        places = self.index._places.get(number)
        return bool(places and self._set >> places[0] & 1)

    @property
    def cells(self) -> Scope:
        """The fields of records, tables and graphs."""
        return Scope(self.index, self._set & self.index._cells)

    @property
    def prose(self) -> Scope:
        return Scope(self.index, self._set & ~self.index._cells)

    @property
    def with_figures(self) -> Scope:
        """The passages that may state a quantity."""
        return Scope(self.index, self._set & self.index._with_figures)

    def with_word(self, word: Word) -> Scope:
        return Scope(self.index, self._set & self.index._by_word[word.keys])

    def with_key(self, *keys: str) -> Scope:
        """The passages that have any of the keys."""
        return Scope(self.index, self._set & self.index._by_key.having(keys))

    def with_value(self, *keys: str) -> Scope:
        """The passages that state a quantity with any of the keys. This reads every quantity, so use it last."""
        return Scope(self.index, self._set & self.index._by_value.having(keys))

    def has(self, word: Word) -> bool:
        return bool(self.index._by_word[word.keys] & self._set)

    def lacking(self, words: Iterable[Word]) -> list[Word]:
        having, within = self.index._by_word, self._set
        return [word for word in words if not having[word.keys] & within]

    def closest(
        self, words: Iterable[Word], most: int, keys: Iterable[str] = (), at_least: int = 1
    ) -> list[tuple[Passage, int]]:
        """The passages with most of the words and keys, each with how many it has."""
        if not self._set:
            return []
        index = self.index
        sets = [*{w.keys[0]: index._by_word[w.keys] for w in words}.values()]
        sets += (index._by_key.having((key,)) for key in keys)
        return [(index._passages[place], count) for place, count in islice(ranked(sets, self._set, at_least), most)]

    def cover(self, words: Sequence[Word], needed: Sequence[Passage] = ()) -> list[Passage]:
        """Few passages that between them have every word that the scope has, starting from `needed`."""
        index, chosen = self.index, list(dict.fromkeys(needed))
        sets = {word.keys[0]: index._by_word[word.keys] & self._set for word in words}
        covered = {word.keys[0] for word in words for passage in chosen if not passage.keys.isdisjoint(word.keys)}
        left = [passages for key, passages in sets.items() if passages and key not in covered]
        while left and len(chosen) < _MOST_EVIDENCE:
            # Among passages that add as much, the one closest to the whole claim is the better evidence.
            place = next(members(leaders(sets.values(), leaders(left, self._set))))
            if index._passages[place] not in chosen:
                chosen.append(index._passages[place])
            left = [passages for passages in left if not passages >> place & 1]
        return chosen


class Vocabularies:
    """An index of whole chunks by their words."""

    def __init__(self, keys: dict[int, frozenset[str]]) -> None:
        self._numbers, self._by_key = list(keys), KeyedSets(list(keys.values()))

    def closest(self, words: Sequence[Word], most: int) -> list[int]:
        sets = [self._by_key.having(word.keys) for word in words]
        return [self._numbers[place] for place, _ in islice(ranked(sets, (1 << len(self._numbers)) - 1), most)]
