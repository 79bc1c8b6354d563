"""Finding the words of a language's contrasts in a text, such as "rose" of rising against falling."""

from collections.abc import Mapping
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from grounding.reading.claims.statement import Statement
from grounding.reading.evidence.passage import Passage
from grounding.reading.languages.language import Language
from grounding.reading.languages.patterns import listed
from grounding.reading.lazy import Memo
from grounding.reading.text.words import Word, split_words, stems

_SHORTEST_ROOT, _WORDS_KEPT = 4, 5000


class Contrast(Enum):
    OPPOSITE = auto()
    RELATION = auto()  # opposites that turn round with their two things: A before B is B after A
    ALTERNATIVE = auto()
    DEGREE = auto()
    SYNONYM = auto()


class Term(NamedTuple):
    start: int
    end: int
    group: str  # the contrast, as its language writes it
    side: int
    contrast: Contrast


class _Entry(NamedTuple):
    following: tuple[str, ...]  # the keys of a phrase's other words
    exact: str  # how it must begin, where its stem is that of another word: "monthly"
    group: str
    side: int
    contrast: Contrast


@cache
def _lexicon(language: Language) -> dict[str, list[_Entry]]:
    """The language's contrast terms, by the key of each phrase's first word."""
    given, lexicon = language.contrasts, dict[str, list[_Entry]]()
    kinds = ((given.change, *given.opposites), given.relations, given.alternatives, given.degrees, given.synonyms)
    for contrast, groups in zip(Contrast, kinds, strict=True):
        for group in filter(None, groups):
            for side, names in enumerate(group.split(" / ")):
                for words in map(split_words, listed(names)):
                    (first, *following), exact = stems(words, language), words[0] * (contrast is Contrast.ALTERNATIVE)
                    lexicon.setdefault(first, []).append(_Entry(tuple(following), exact, group, side, contrast))
    return lexicon


@cache
def side_keys(group: str, side: int, language: Language) -> tuple[frozenset[str], frozenset[str]]:
    """A distinctive key of each term on one side of a group, and of each on its other sides."""
    keys: tuple[set[str], set[str]] = set(), set()
    for number, names in enumerate(group.split(" / ")):
        for words in map(split_words, listed(names)):
            telling = [word for word in words if word not in language.grammar] or words
            keys[number != side].update(stems(telling[-1:], language))
    return frozenset(keys[0]), frozenset(keys[1])


@cache
def prefixed_opposites(language: Language) -> Mapping[str, frozenset[str]]:
    """A map from any word to itself with each negative prefix, or without the one that it has."""
    prefixes = listed(language.contrasts.prefixes)

    def opposites(word: str) -> frozenset[str]:
        roots = [word[len(prefix) :] for prefix in prefixes if word.startswith(prefix)]
        long_enough = [root for root in roots if len(root) >= _SHORTEST_ROOT]
        return frozenset([*long_enough, *(prefix + word for prefix in prefixes if len(word) >= _SHORTEST_ROOT)])

    return Memo(opposites, _WORDS_KEPT)


def read_terms(statement: Statement) -> list[Term]:
    """The contrast terms of a text. A figure's own hedge, such as the "up" of "up to 4", is none."""
    lexicon, words, terms = _lexicon(statement.language), statement.words, []
    figures = statement.quantities
    for place, word in [(place, word) for place, word in enumerate(words) if word.keys[0] in lexicon]:
        for following, exact, group, side, contrast in lexicon[word.keys[0]]:
            if exact and not word.folded.startswith(exact):
                continue
            rest = words[place + 1 : place + 1 + len(following)] if following else ()
            if following and tuple(other.keys[0] for other in rest) != following:
                continue
            if not (figures and any(q.lead <= word.start < q.end and not q.loose for q in figures)):
                terms.append(Term(word.start, (rest[-1] if rest else word).end, group, side, contrast))
    return terms


def as_term(word: Word, side: int = 0) -> Term:
    """A word as a contrast of its own, whose other side is the word with or without a negative prefix."""
    return Term(word.start, word.end, "", side, Contrast.OPPOSITE)


def counterparts(term: Term, own: Statement, other: Statement) -> list[Term]:
    """The terms of another text that say the same as a term, or its contrary."""
    if term.group:
        same, contrary = side_keys(term.group, term.side, own.language)
        keys = other.keys if isinstance(other, Passage) else other.keys_said  # which spares reading most sentences
        has_any = not (same.isdisjoint(keys) and contrary.isdisjoint(keys))
        return [one for one in other.remembered(read_terms) if one.group == term.group] if has_any else []
    word = next(word for word in own.words if word.start == term.start)
    opposites = prefixed_opposites(own.language)[word.folded] - own.spelled
    return [
        as_term(w, w.folded in opposites) for w in other.words if w.keys[0] == word.keys[0] or w.folded in opposites
    ]
