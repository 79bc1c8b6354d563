"""Which of the sources' facts a claim speaks of, and how sure that is. It never compares their values.

The weights are those of a conditional logit, fitted by `python -m tests.training.binding`.
"""

import json
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from operator import itemgetter, mul
from typing import NamedTuple

from grounding.reading.evidence.facts import Fact, keys_of
from grounding.reading.quantities.quantity import COUNT

# How sure a binding must be to offer the fact's value, and to have it put in unread.
OFFERED, CERTAIN = 0.6, 0.9
OUTRANKS = 1.3  # the lead, in log-odds, that rules another fact out
_UNSAID = 0.3


class Features(NamedTuple):
    """How a source's fact fits a claim's. Words count by how few of the candidates have them."""

    # For the fact
    has_it_all: float = 0  # it has all the claim's words and conditions, and the claim all of its label
    says_no_more: float = 0  # and the claim has all the words beside it too
    near_words: float = 0  # of the claim's clause, by how near they stand to its figure
    close_words: float = 0  # that stand near both figures
    related_words: float = 0  # in another form, or as a synonym
    names: float = 0
    heading_named: float = 0  # the claim has every word of a title or heading that it stands under
    hinted_words: float = 0  # of the question, or of what the claim stands under
    label_hinted: float = 0  # the share of its row's name that only the question or a heading gives
    record_words: float = 0  # in the other cells of its row
    record_figures: float = 0  # the claim's other figures that its sentence or row has
    retold: float = 0  # the share of its words that the answer or the question has anywhere
    same_conditions: float = 0
    same_neighbours: float = 0  # the words just before and after, of any kind
    same_bound: float = 0  # or the same end of a range
    # Against it
    unsaid_label: float = 0  # those names that the claim leaves out
    unsaid_attribute: float = 0  # words beside it that the claim leaves out
    other_conditions: float = 0
    other_measure: float = 0  # unit, rate or counted noun
    stated_beside: float = 0  # another figure of the claim has its value
    stated_elsewhere: float = 0  # another claim has
    outdone: float = 0  # a like fact has all the claim's words that this one has, and more
    outdone_by_twin: float = 0  # and differs from it in just such a word
    # For speaking of no fact at all
    none: float = 0
    none_if_derived: float = 0
    none_among_many: float = 0


class Hints(NamedTuple):
    """What the rest of the exchange says: the keys of the question and the sentence before, and its figures."""

    keys: frozenset[str]
    stated: Counter[tuple[str, ...]]
    said: frozenset[str] = frozenset()


_NO_HINTS = Hints(frozenset(), Counter())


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


def bind(ours: Fact, candidates: Iterable[Fact], hints: Hints = _NO_HINTS) -> Binding:
    facts, weights = list(candidates), _weights()
    unbound, *scores = (sum(map(mul, weights, one)) for one in options(ours, facts, hints))
    return Binding(sorted(zip(facts, scores, strict=True), key=lambda item: -item[1]), unbound)


def options(ours: Fact, candidates: Sequence[Fact], hints: Hints) -> list[Features]:
    """The features of speaking of no fact, and then of each candidate."""
    hinted, size = (ours.context | hints.keys) - ours.own, len(candidates)
    known = ours.said | hinted
    holders = Counter(key for theirs in candidates for key in known & theirs.whole)
    rarity = {key: math.log1p(size / count) / math.log1p(size) for key, count in holders.items()}
    none = Features(none=1, none_if_derived=ours.is_derived, none_among_many=math.log(size or 1))
    found = [_features(ours, theirs, hinted, rarity, hints) for theirs in candidates]
    return [none, *_compared(ours, candidates, found)]


def _compared(ours: Fact, candidates: Sequence[Fact], found: Sequence[Features]) -> Iterator[Features]:
    """Each candidate's features, with those that come from the other candidates."""
    options = [(theirs, one, ours.telling & theirs.telling) for theirs, one in zip(candidates, found, strict=True)]
    for theirs, one, shared in options:
        better = [
            other.telling
            for other, its, more in options
            if shared < more
            if its.other_measure <= one.other_measure + _UNSAID and its.other_conditions <= one.other_conditions
        ]
        has_twin = any(len(keys ^ theirs.telling) <= 2 and theirs.telling - keys - ours.said for keys in better)
        yield one._replace(outdone=True, outdone_by_twin=has_twin) if better else one


def _features(ours: Fact, theirs: Fact, hinted: frozenset[str], rarity: Mapping[str, float], hints: Hints) -> Features:
    shared, unsaid = ours.own & theirs.about, theirs.label - ours.said - hinted
    near = [(key, rarity[key] * ours.attribute[key]) for key in shared if key in ours.attribute]
    families = {family for family, _ in ours.conditions} & {family for family, _ in theirs.conditions}
    related = sum(root in theirs.roots for key, root in ours.root_of.items() if key not in theirs.whole)
    others = sum(family in families for family, _ in ours.conditions ^ theirs.conditions)
    same_bound = other_measure = beside = elsewhere = figures = 0.0
    if (a := ours.value) and (b := theirs.value):
        same_bound = (a.side == b.side != 0) + (a.direction == b.direction != 0)
        other_measure = _other_measure(ours, theirs)
        figures = min(2, len((ours.other_values & theirs.other_values) - {ours.value_keys, theirs.value_keys}))
        beside = theirs.value_keys in ours.other_values
        elsewhere = hints.stated[theirs.value_keys] > (ours.value_keys == theirs.value_keys) and not beside
    has_all = len(ours.own - theirs.about - theirs.around) <= related
    has_all &= bool(ours.own or ours.conditions) and ours.conditions <= theirs.conditions and not (unsaid or others)
    more = sum(near for key, near in theirs.attribute.items() if key not in ours.own and key not in hinted)
    return Features(
        has_all,
        has_all and not more,
        sum(weight for _, weight in near),
        sum(weight * theirs.attribute.get(key, 0) for key, weight in near),
        min(2, related),
        min(2, len(ours.names & shared)),
        any(keys <= ours.said for line in theirs.statement.above if (keys := keys_of(line))),
        sum(map(rarity.__getitem__, hinted & theirs.about)),
        len(hinted & theirs.thing) / (len(theirs.thing) or 1) if theirs.is_cell else 0,
        sum(map(rarity.__getitem__, (ours.said & theirs.around) - theirs.about)) if theirs.is_cell else 0,
        figures,
        len(theirs.whole & hints.said) / (len(theirs.whole) or 1),
        min(2, len(ours.conditions & theirs.conditions)),
        len(ours.neighbours & theirs.neighbours),
        same_bound,
        min(2, len(unsaid)),
        min(2, more),
        min(2, others / 2),
        other_measure,
        beside and not (has_all and not more),
        elsewhere,
    )


def _other_measure(ours: Fact, theirs: Fact) -> float:
    """How far apart their units, rates and nouns are. What only one of them says counts for less."""
    a, b = ours.figure, theirs.figure
    is_bare = theirs.is_cell and b.unit is COUNT
    unit = 0 if a.unit.is_as_large(b.unit) else _UNSAID if is_bare or a.family == b.family else 2 * _UNSAID
    if is_bare and any(theirs.root_of[key] in ours.roots for key in theirs.attribute):
        unit = 0  # the claim names its column
    rate = 0 if ours.rates == theirs.rates else 1 if ours.rates and theirs.rates else _UNSAID
    is_other_noun = a.counts and b.counts and a.counts != b.counts and a.counts not in theirs.attribute
    return unit + rate + (a.loose != b.loose) + _UNSAID * bool(is_other_noun)


def _log_sum(scores: list[float]) -> float:
    top = max(scores, default=-math.inf)
    return top + math.log(sum(math.exp(score - top) for score in scores)) if scores else top


@cache
def _weights() -> Features:
    return Features(**json.loads((files(__package__) / "binding.json").read_bytes()))
