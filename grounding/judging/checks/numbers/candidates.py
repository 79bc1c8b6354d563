"""The sources' figures that a claim's figure may speak of."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice

from grounding.judging.checks.binding import Binding, Hints, bind
from grounding.judging.checks.check import Check
from grounding.reading.claims.statement import Statement
from grounding.reading.evidence.facts import Fact, keys_of, source_facts
from grounding.reading.evidence.passage import Passage
from grounding.reading.quantities.quantity import COUNT, TIME, YEAR, Quantity, backs
from grounding.reading.text.words import Word, split_words

_PASSAGES = 8  # that are closest to the claim, and again of those with its figure
_MOST_IN_PASSAGE = 24  # figures; more are a run, in which only the claim's own is looked for


def bind_figure(check: Check, ours: Fact) -> Binding:
    return bind(ours, candidates_for(check, ours), hints_for(check))


def hints_for(check: Check) -> Hints:
    claim, keys = check.claim, keys_of(check.question)
    answer = claim.answer or claim.statement
    stated, said = answer.remembered(_stated), keys_of(answer) | keys
    return Hints(keys | keys_of(claim.previous.statement) if claim.previous else keys, stated, said)


def _stated(answer: Statement) -> Counter[tuple[str, ...]]:
    return Counter(tuple(one.keys) for one in answer.quantities if not one.loose)


def candidates_for(check: Check, ours: Fact) -> list[Fact]:
    """The like figures of the passages that are closest to the claim, and of those that have its figure."""
    scope, statement, value = check.scope, check.claim.statement, ours.figure
    words = [*statement.content, *(word for line in statement.above[-1:] for word in line.content)]
    words = words or check.question.content
    keys = _cell_keys(ours) if check.sources.cells else []
    is_run = len(statement.quantities) > _MOST_IN_PASSAGE and not check.claim.columns
    most, facts = (1, []) if is_run else (_PASSAGES, _like(value, _near(check, ours, words, keys)))
    for by_value in (False, True):  # other spellings are looked for last, since that reads every figure of the sources
        if not any(fact.value and backs(fact.value, value, loosely=False) for fact in facts):
            written = split_words(statement.text[slice(*value.figure)])[:1]
            same = scope.with_value(*value.keys) if by_value else scope.with_key(*written)
            passages = [passage for passage, _ in same.closest(words, most, keys)]
            facts += _like(value, [*passages, *islice(same, most)], 0 if is_run else _MOST_IN_PASSAGE)
    return list(dict.fromkeys(facts or _like(value, check.closest[:1])))


def _cell_keys(ours: Fact) -> list[str]:
    """What names a cell beside the claim's words: its column in the answer, and digits such as those of "2-10 kg"."""
    others = (word for word in ours.statement.words if not ours.start <= word.start < ours.end)
    digits = {word.folded for word in others if word.folded.isdigit()}
    return sorted(
        digits.union((key.strip("#+-") for _, key in ours.conditions), ours.attribute if ours.is_cell else ())
    )


def _near(check: Check, ours: Fact, words: list[Word], keys: list[str]) -> list[Passage]:
    """The passages with most of the words, what stands under them, and the cells of their rows that the claim names."""
    closest = [passage for passage, _ in check.scope.with_figures.closest(words, _PASSAGES, keys)]
    headed = (one for passage in check.closest[:2] for one in passage.below if isinstance(one, Passage))
    rows = dict.fromkeys(passage.cell.record for passage in closest if passage.cell)
    cells = (one for row in rows for one in row.fields[:_MOST_IN_PASSAGE])
    closest += (one for one in cells if one.cell and not one.cell.property_keys.isdisjoint(ours.attribute))
    return [*closest, *headed, *islice(check.scope.with_figures, 0 if closest else _PASSAGES)]


def _like(value: Quantity, passages: Iterable[Passage], most: int = _MOST_IN_PASSAGE) -> list[Fact]:
    """The facts of its kind among a passage's first figures, and those with its very value among all."""
    found, may_be_bare = [], not (value.days or value.unit is TIME)
    for passage in dict.fromkeys(passages):
        for place, other in enumerate(passage.quantities):
            is_like = place < most and (
                other.family == value.family
                or (may_be_bare and _is_bare(other, passage))
                or other.scale_implied
                or backs(other, value)
            )
            if is_like or (other.values == value.values and (other.days, other.label) == (value.days, value.label)):
                found.append(passage.remembered(source_facts)[place])
    return found


def _is_bare(figure: Quantity, passage: Passage) -> bool:
    """Whether it is a cell's figure with no unit, which may be that of any other."""
    return passage.cell is not None and figure.unit in (COUNT, YEAR) and not figure.counts and not passage.content
