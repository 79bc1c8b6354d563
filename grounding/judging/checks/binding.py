"""Which of the sources' facts a claim speaks of, and how sure that is. It never looks at the claim's own value.

The weights are those of a conditional logit, fitted by `python -m tests.training.binding`.
"""

import json
import math
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from operator import itemgetter, mul
from typing import NamedTuple

from grounding.reading.evidence.facts import Fact

_FAR_WORD = 0.3  # the least that a word of the claim's clause counts for


class Features(NamedTuple):
    """How a source's fact fits a claim's. The last three are of speaking of no fact at all."""

    near_words: float = 0  # words beside both, by how near they stand
    clause_found: float = 0  # the share of the claim's clause that the fact has
    sentence_found: float = 0  # the share of the claim that its sentence or record has
    thing_words: float = 0  # words of the claim that say what the fact is of
    hinted_words: float = 0  # words of the question, or of what the claim stands under, that do
    unsaid_thing: float = 0  # words of its row that the claim leaves out
    unsaid_attribute: float = 0  # words beside it that the claim leaves out
    same_conditions: float = 0
    other_conditions: float = 0
    same_noun: float = 0
    other_noun: float = 0
    same_measure: float = 0  # rate, bound or end of a range
    other_measure: float = 0  # those, or the unit
    in_a_cell: float = 0
    none: float = 0
    none_if_derived: float = 0
    none_if_wordless: float = 0


class Binding(NamedTuple):
    """The facts that a claim may speak of with their scores, best first, and the score of its speaking of none."""

    ranked: list[tuple[Fact, float]]
    unbound: float

    def score(self, facts: Iterable[Fact]) -> float:
        """The log of how likely it is to speak of one of these."""
        wanted = set(facts)
        return _log_sum([score for fact, score in self.ranked if fact in wanted])

    def sureness(self, facts: Iterable[Fact]) -> float:
        """The probability that it speaks of one of these, rather than of another or of none."""
        return math.exp(self.score(facts) - _log_sum([self.unbound, *map(itemgetter(1), self.ranked)]))


def bind(ours: Fact, candidates: Iterable[Fact], hints: frozenset[str] = frozenset()) -> Binding:
    """`hints` are the keys of the question and of the sentence before."""
    weights = _weights()
    ranked = [(theirs, sum(map(mul, weights, features(ours, theirs, hints)))) for theirs in candidates]
    return Binding(sorted(ranked, key=lambda item: -item[1]), sum(map(mul, weights, unbound_features(ours))))


def features(ours: Fact, theirs: Fact, hints: frozenset[str]) -> Features:
    said, own, its = ours.said, ours.own, theirs.own | theirs.context
    hinted = (ours.context | hints) - own
    known, clause = said | hinted, {key: max(near, _FAR_WORD) for key, near in ours.attribute.items()}
    families = {family for family, _ in ours.conditions} & {family for family, _ in theirs.conditions}
    same, other = _measures(ours, theirs)
    nouns = ours.noun, theirs.noun
    is_same_noun = nouns[0] is not None and (nouns[0] == nouns[1] or (theirs.is_cell and nouns[0] in theirs.attribute))
    return Features(
        sum(min(near, theirs.attribute[key]) for key, near in ours.attribute.items() if key in theirs.attribute),
        sum(near for key, near in clause.items() if key in its) / (sum(clause.values()) or 1),
        len(own & (theirs.said | its)) / (len(own) or 1),
        math.log1p(len(own & its)),
        math.log1p(len(hinted & its)),
        min(2, len(theirs.thing - known)) if theirs.is_cell else 0,
        min(2, sum(near for key, near in theirs.attribute.items() if key not in known)),
        min(2, len(ours.conditions & theirs.conditions)),
        min(2, sum(family in families for family, _ in ours.conditions ^ theirs.conditions) / 2),
        is_same_noun,
        all(nouns) and not is_same_noun,
        same,
        other,
        theirs.is_cell,
    )


def unbound_features(ours: Fact) -> Features:
    return Features(none=1, none_if_derived=ours.is_derived, none_if_wordless=not ours.own)


def _measures(ours: Fact, theirs: Fact) -> tuple[float, float]:
    """In how many ways two figures are measured alike, and in how many otherwise."""
    a, b = ours.value, theirs.value
    if a is None or b is None:
        return 0, 0
    pairs = (a.side, b.side), (a.direction, b.direction), (ours.rates, theirs.rates)
    other = sum(one != two and (1 if one and two else 0.5) for one, two in pairs)
    other += (not a.unit.is_as_large(b.unit)) * (0.5 if theirs.is_cell else 1) + (a.loose != b.loose)
    return sum(bool(one) and one == two for one, two in pairs), other


def _log_sum(scores: list[float]) -> float:
    top = max(scores, default=-math.inf)
    return top + math.log(sum(math.exp(score - top) for score in scores)) if scores else top


@cache
def _weights() -> Features:
    return Features(**json.loads((files(__package__) / "binding.json").read_bytes()))
