"""What an NLI model is asked: a claim as a plain sentence, and its own evidence as the premise."""

import re
from collections.abc import Sequence
from itertools import islice

import numpy as np

from grounding.claims.statement import Statement
from grounding.evidence.passage import Passage
from grounding.models.encoder import Encoder, Vectors
from grounding.scorers.base import Scorable
from grounding.text.sentences import Range, trim

_EMBEDDED = 120  # passages compared by embedding; in a larger source, those closest by words
_SHORTEST, _LONGEST = 550, 1100  # characters of premise
_OPENER = re.compile(
    r"(?i)^(?:[\s,.:;#>-]+|(?:that|and|but|however|additionally|also|overall|therefore|furthermore|moreover|finally"
    r"|lastly|meanwhile|thus|yes|unfortunately)\b(?=,)|(?:and|but) |(?-i:that ))+"
)
_JOINT = re.compile(r"; |,? (?:and|but|while|whereas|before|after) |, (?=(?:which|where|with|\w+ing) )")


def hypothesis(text: str) -> str:
    """The claim without Markdown or a leading connective."""
    plain = " ".join(re.sub(r"\*\*|__|`|\([\s,]*\)", "", text).replace("|", ", ").split())
    plain = _OPENER.sub("", re.sub(r" (?=[,.;:])", "", plain)).rstrip(",;: ")
    return plain[:1].upper() + plain[1:] + ("." if plain[-1:].isalnum() else "")


def clauses(statement: Statement) -> list[Range]:
    """The parts of a compound claim that each say enough to be checked alone."""
    starts = [word.start for word in statement.content] + [quantity.start for quantity in statement.quantities]
    parts, start = [], 0
    for joint in _JOINT.finditer(statement.text):
        if sum(start <= s < joint.start() for s in starts) >= 3 and sum(s >= joint.end() for s in starts) >= 3:
            parts.append(trim(statement.text, start, joint.start()))
            start = joint.end()
    return [*parts, trim(statement.text, start, len(statement.text))] if parts else []


def closest_first(item: Scorable, claim: str, encoder: Encoder) -> list[Passage]:
    """The passages nearest to the claim, by meaning and by words together."""
    scope, words = item.passages, item.claim.statement.content
    shared = dict(scope.closest(words, _EMBEDDED))
    candidates = list(dict.fromkeys([*shared, *islice(scope, _EMBEDDED)]))[:_EMBEDDED]
    vector = _sentence_vector(claim, encoder)
    size = max(1, len(item.claim.statement.topic))
    nearness = {p: float(_sentence_vector(p.prose, encoder) @ vector) + shared.get(p, 0) / size for p in candidates}
    return sorted(candidates, key=lambda passage: -nearness[passage])


def _sentence_vector(text: str, encoder: Encoder) -> Vectors:
    total: Vectors = encoder.embed(text).vectors.sum(axis=0)
    return total / max(float(np.linalg.norm(total)), 1e-9)


def choose_premise(item: Scorable, nearest: Sequence[Passage]) -> list[Passage]:
    """The nearest passage, those that supply the claim's other words, then more near ones while there is room."""
    room = min(_LONGEST, max(_SHORTEST, 4 * len(item.claim.text)))
    needed = [*nearest[:1], *item.passages.cover(item.words, item.relied_on)[:6]]
    chosen: dict[Passage, None] = {}
    used = 0
    for passage in [*needed, *nearest[1:8]]:
        added = [p for p in with_antecedent(passage) if p not in chosen]
        size = sum(len(p.prose) for p in added)
        if not chosen or used + size <= room * (1.3 if passage in needed else 1):
            chosen |= dict.fromkeys(added)
            used += size
    return list(chosen)


def in_context(item: Scorable, closest: Passage) -> list[list[Passage]]:
    """Other premises: the closest sentence with its neighbours, then also with its chunk's opening and the evidence."""
    passages = item.library.by_chunk[closest.place.chunk]
    place = passages.index(closest)
    around = passages[max(0, place - 1) : place + 2]
    return [around, [passages[0], *around, *item.passages.cover(item.words, item.relied_on)[:3]]]


def with_antecedent(passage: Passage) -> list[Passage]:
    return [passage.previous, passage] if passage.previous and passage.leans_on_previous else [passage]


def premise_text(item: Scorable, passages: Sequence[Passage]) -> str:
    """The passages in reading order. Chunks are ordered by their text, so their order in the input has no effect."""
    chunks = item.library.chunks
    ordered = sorted(passages, key=lambda p: (chunks[p.place.chunk - 1].text, p.place.start))
    return " ".join(text if text[-1:] in '.!?"”。' else f"{text}." for text in dict.fromkeys(p.prose for p in ordered))
