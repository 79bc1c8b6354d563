"""What an NLI model is given to read: a claim's own evidence, and that evidence with all that stands around it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice

import numpy as np

from grounding.judging.models import disk
from grounding.judging.models.encoder import Encoder
from grounding.judging.scorers.base import Scorable
from grounding.judging.scorers.hypotheses import antecedent, plain
from grounding.reading.evidence.passage import Passage, Value, read_prose
from grounding.report import Working

_EMBEDDED = 60  # passages compared by embedding; in a larger source, those closest by words
_COVERING, _NEIGHBOURS = 6, 8  # passages that supply the claim's words, and other near ones
# The most characters of premise: in whole chunks, in windows of longer ones, and of foreign text.
_WHOLE, _WINDOWS, _FOREIGN = 900, 700, 6000
_AROUND_A_FIGURE = 2  # words


def closest_first(item: Scorable, claim: str, encoder: Encoder) -> list[Passage]:
    """The passages nearest to the claim, by meaning and by words together."""
    scope, words = item.passages, item.claim.statement.content
    shared = dict(scope.closest(words, _EMBEDDED))
    candidates = list(dict.fromkeys([*shared, *islice(scope, _EMBEDDED)]))[:_EMBEDDED]
    likeness = _likeness(claim, [passage.prose for passage in candidates], encoder)
    size = max(1, len(item.claim.statement.topic))
    nearness = {one: like + shared.get(one, 0) / size for one, like in zip(candidates, likeness, strict=True)}
    return sorted(candidates, key=lambda passage: -nearness[passage])


def _likeness(claim: str, texts: Sequence[str], encoder: Encoder) -> list[float]:
    key = disk.digest(encoder.setup, claim, texts)
    found: list[float] | None = disk.saved_score(key) if len(texts) > 1 else [0.0]
    if found is None:
        vectors = np.array([one.vectors.sum(axis=0) for one in encoder.embed_many([claim, *texts])])
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
        found = [round(float(like), 4) for like in vectors[1:] @ vectors[0]]
        disk.save_score(key, found)
    return found


def evidence_alone(item: Scorable, nearest: Sequence[Passage]) -> str:
    """A premise of the nearest passage, and those that supply the claim's other words."""
    return _joined(premise_text(item, _needed(item, nearest)), *(_worked(item, one) for one in item.workings))


def evidence_in_context(item: Scorable, nearest: Sequence[Passage]) -> str:
    """A premise of the question, then the evidence's chunks: whole where they fit, and else their nearest passages."""
    chosen, is_cut = _needed(item, nearest), False
    for number in dict.fromkeys(passage.place.chunk for passage in chosen):
        if _size(whole := list(dict.fromkeys([*chosen, *item.sources.by_chunk[number]]))) <= _WHOLE:
            chosen = whole
        else:
            is_cut = True
    if item.is_foreign:  # neither words nor our embeddings can say what is near
        chosen = _filled(chosen, nearest, _FOREIGN)
    elif is_cut:
        chosen = _filled(chosen, nearest[:_NEIGHBOURS], _WINDOWS)
    else:
        chosen = _filled(chosen, nearest[:2], _WHOLE)
    workings = (_worked(item, one) for one in item.workings)
    return _joined(_question(item), premise_text(item, chosen), *workings, antecedent(item.claim))


def _needed(item: Scorable, nearest: Sequence[Passage]) -> list[Passage]:
    covering = item.passages.cover(item.words, item.relied_on)[:_COVERING]
    return _filled(with_antecedent(nearest[0]), covering, max(_WHOLE, 5 * len(item.claim.text)))


def _filled(chosen: list[Passage], others: Iterable[Passage], room: int) -> list[Passage]:
    for passage in others:
        if _size(more := list(dict.fromkeys([*chosen, *with_antecedent(passage)]))) <= room:
            chosen = more
    return chosen


def _size(passages: Iterable[Passage]) -> int:
    return sum(len(passage.prose) for passage in passages)


def with_antecedent(passage: Passage) -> list[Passage]:
    return [passage.previous, passage] if passage.previous and passage.leans_on_previous else [passage]


def _question(item: Scorable) -> str:
    """The question for a premise, or "" if it alone would support the claim. Of a long one, the relevant part."""
    question, claim = item.question, item.claim.statement
    if claim.topic and claim.topic <= question.topic and (item.missing or not claim.quantities):
        return ""
    if len(question.text) <= _WHOLE:
        return " ".join(question.text.split())
    sentences = sorted(read_prose(question.text, 0, question.language), key=lambda one: -len(one.keys & claim.topic))
    return " ".join(one.prose for one in sentences[:2])


def _worked(item: Scorable, working: Working) -> str:
    """A working as sentences, since a model cannot do the sum: the result, with the words around its figure."""
    statement, start = item.claim.statement, item.claim.start
    before = statement.text[: working.start - start].split()[-_AROUND_A_FIGURE:]
    after = re.split(r"[,;:.(|]", statement.text[working.end - start :])[0].split()[:_AROUND_A_FIGURE]
    return f"{working.sum}. {plain(' '.join([*before, working.text, *after]), statement.language)}"


def premise_text(item: Scorable, passages: Iterable[Passage]) -> str:
    """The passages in reading order, under their titles. Chunks go by their text, so their order has no effect."""
    chunks, sentences = item.sources.chunks, list[str]()
    order = {number: place for place, number in enumerate(item.sources.numbers)}
    ordered = sorted(passages, key=lambda passage: (order[passage.place.chunk], passage.place.start))
    for number, of_chunk in groupby(ordered, lambda passage: passage.place.chunk):
        sentences.append(" ".join((chunks[number - 1].title or "").split())[:_WHOLE])
        for record, group in groupby(of_chunk, lambda passage: passage.cell and passage.cell.record):
            some = list(group)
            sentences += _row(some) if record else (passage.prose for passage in some)
    return _joined(*(text if text[-1] in '.!?:"”。' else f"{text}." for text in sentences if text))


def _row(cells: Sequence[Passage]) -> Iterator[str]:
    """A record's fields in one sentence, written as a claim's table row is: "Plan: Pro, Price: $25"."""
    parts, apart, name, path = [], [], "", ""
    for cell in cells:
        assert cell.cell is not None
        if cell.cell.subject or cell.cell.value is not Value.TEXT:
            apart.append(cell.prose)
        else:
            group = cell.cell.path.split()[-1:] if cell.cell.path != path else []
            header, name, path = " ".join([*group, cell.cell.property]), cell.cell.record.name, cell.cell.path
            parts.append(": ".join(filter(None, [header, " ".join(cell.text.split())])))
    yield ", ".join(parts if not name or any(cell.text in name for cell in cells) else [name, *parts])
    yield from apart


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, dict.fromkeys(sentences)))
