"""Grounded BERTScore: the share of tokens that have a similar token on the other side."""

from __future__ import annotations

import hashlib
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grounding.errors import require_share
from grounding.judging.models.cache import Cache
from grounding.judging.models.encoder import Encoder, load_encoder
from grounding.judging.scorers.base import Scorable, Score
from grounding.reading.claims.markup import reasoning_in, without_markup
from grounding.reading.evidence.index import Scope
from grounding.reading.evidence.passage import Passage
from grounding.reading.languages.language import Language
from grounding.reading.text.detection import detect_language
from grounding.reading.text.markdown import without_markdown
from grounding.reading.text.markers import read_markers
from grounding.reading.text.sentences import Range, read_lines, read_sentences
from grounding.reading.text.words import blank
from grounding.report import Chunk, Evidence

_BLOCK = 2048  # rows of the similarity matrix held at once


@dataclass(frozen=True, slots=True)
class Token:
    """A token of the answer, and the source token most like it. `match` is None where there is no source text."""

    start: int
    end: int
    text: str
    similarity: float
    grounded: bool
    match: Evidence | None
    match_text: str | None


@dataclass(frozen=True, slots=True, eq=False)
class GroundedScore:
    """Grounded precision, recall and F1 at one similarity threshold."""

    tokens: tuple[Token, ...]
    threshold: float
    source_places: NDArray[np.int32]  # a row a source token: chunk, start, end
    source_similarities: NDArray[np.float32]

    @property
    def precision(self) -> float:
        """The share of answer tokens that are grounded."""
        return sum(token.grounded for token in self.tokens) / len(self.tokens) if self.tokens else 0.0

    @property
    def recall(self) -> float:
        """The share of source tokens that the answer captures."""
        has_both = len(self.source_places) and self.tokens
        return float(np.mean(self.source_similarities >= self.threshold)) if has_both else 0.0

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0

    @property
    def unused(self) -> list[Evidence]:
        """The stretches of the sources that nothing in the answer is similar to."""
        stretches: list[Evidence] = []
        open_ended = False
        for (chunk, start, end), similarity in zip(self.source_places.tolist(), self.source_similarities, strict=True):
            if similarity < self.threshold:
                joins = open_ended and stretches[-1].chunk == chunk
                stretches.append(Evidence(chunk, stretches.pop().start if joins else start, end))
            open_ended = similarity < self.threshold
        return stretches

    def at(self, threshold: float) -> GroundedScore:
        """The same similarities under another threshold. Nothing is embedded again."""
        require_share("similarity threshold", threshold)
        tokens = tuple(replace(t, grounded=t.match is not None and t.similarity >= threshold) for t in self.tokens)
        return replace(self, tokens=tokens, threshold=threshold)


class _Alignment(NamedTuple):
    spans: NDArray[np.int32]
    best: NDArray[np.float32]
    matches: NDArray[np.int32]  # for each answer token: position in the list of sources, start, end


def _align(
    encoder: Encoder,
    texts: Sequence[tuple[int, str]],
    sources: Sequence[str],
    recall: list[NDArray[np.float32]] | None = None,
) -> _Alignment:
    """Each token's best match. Sources go through one at a time, so memory does not grow with their number."""
    offsets, sentences = zip(*(texts or [(0, "")]), strict=True)
    embedded = list(zip(offsets, encoder.embed_many(sentences), strict=True))
    vectors = np.concatenate([item.vectors for _, item in embedded])
    spans = np.concatenate([item.spans + offset for offset, item in embedded])
    best = np.full(len(vectors), -1, dtype=np.float32)
    matches = np.full((len(vectors), 3), -1, dtype=np.int32)
    for place, theirs in enumerate(encoder.embed_many(sources)):
        captured = np.full(len(theirs.spans), -1, dtype=np.float32)
        for first in range(0, len(vectors) if len(theirs.spans) else 0, _BLOCK):
            similarities = np.round(vectors[first : first + _BLOCK] @ theirs.vectors.T, 5)
            captured = np.maximum(captured, similarities.max(axis=0))
            top = similarities.max(axis=1)
            better = np.flatnonzero(top > best[first : first + _BLOCK])
            best[first + better] = top[better]
            matches[first + better, 0] = place
            matches[first + better, 1:] = theirs.spans[similarities.argmax(axis=1)[better]]
        if recall is not None:
            recall.append(np.column_stack([theirs.spans, captured]).astype(np.float32))
    return _Alignment(spans, np.clip(best, 0, 1), matches)


def _sentences(text: str, language: Language) -> list[Range]:
    return [sentence for line in read_lines(text) for sentence in read_sentences(text, *line, language)]


def _words_of(text: str) -> str:
    """The text with spaces for its Markdown and HTML, which are no words."""
    return without_markup(without_markdown(text))


def grounded_score(answer: str, chunks: Sequence[Chunk], model: str, threshold: float) -> GroundedScore:
    """The Grounded BERTScore of an answer. Both sides are embedded sentence by sentence, as a report's claims are."""
    require_share("similarity threshold", threshold)
    encoder, language = load_encoder(model), detect_language(answer, (chunk.text for chunk in chunks))
    unmarked = blank(blank(answer, reasoning_in(answer)), (marker[:2] for marker in read_markers(answer, chunks)))
    plain, texts = _words_of(unmarked), [_words_of(chunk.text) for chunk in chunks]
    places = [Evidence(n, *span) for n, chunk in enumerate(chunks, 1) for span in _sentences(chunk.text, language)]
    sources = [texts[place.chunk - 1][place.start : place.end] for place in places]
    captured: list[NDArray[np.float32]] = []
    sentences = [(start, plain[start:end]) for start, end in _sentences(unmarked, language)]
    aligned = _align(encoder, sentences, sources, captured)
    tokens = []
    for (start, end), best, (i, first, last) in zip(*(part.tolist() for part in aligned), strict=True):
        match = Evidence(places[i].chunk, places[i].start + first, places[i].start + last) if i >= 0 else None
        match_text = sources[i][first:last] if match else None
        tokens.append(Token(start, end, answer[start:end], round(best, 5), False, match, match_text))
    rows = [
        np.column_stack([np.full(len(c), p.chunk), c[:, :2].astype(np.int32) + p.start])
        for p, c in zip(places, captured, strict=True)
    ]
    source_places = np.concatenate(rows or [np.empty((0, 3))]).astype(np.int32)
    similarities = np.concatenate([c[:, 2] for c in captured] or [np.empty(0, np.float32)]).astype(np.float32)
    return GroundedScore(tuple(tokens), threshold, source_places, similarities).at(threshold)


_alignments: Cache[tuple[str, str, bytes], _Alignment] = Cache(
    32 << 20, lambda key, item: 28 * len(item.best) + len(key[1]) + 600
)


class BertScorer:
    """Scores a claim by its grounded precision over content words."""

    costly = False

    def __init__(self, model: str, similarity: float) -> None:
        self._encoder, self._similarity = load_encoder(model), similarity
        self.setup = f"{self._encoder.setup}|similarity:{similarity:g}"

    def score(self, items: Sequence[Scorable]) -> list[Score]:
        sources: dict[Scope, tuple[list[Passage], bytes]] = {}
        for scope in (item.passages for item in items):
            if scope not in sources:
                passages = list(scope)
                digest = hashlib.blake2b("\0".join(p.prose for p in passages).encode("utf-8", "replace")).digest()
                sources[scope] = passages, digest
        new = [one for one in items if self._key(one, sources[one.passages][1]) not in _alignments]
        texts = [_words_of(one.claim.statement.text) for one in new]
        deque(self._encoder.embed_many(texts), 0)  # together, to use every core
        return [self._score(item, *sources[item.passages]) for item in items]

    def _key(self, item: Scorable, digest: bytes) -> tuple[str, str, bytes]:
        return self._encoder.name, item.claim.statement.text, digest

    def _score(self, item: Scorable, passages: list[Passage], digest: bytes) -> Score:
        if not item.words:
            return Score(item.share)
        text = item.claim.statement.text
        aligned = _alignments.get(
            self._key(item, digest),
            lambda _: _align(self._encoder, [(0, _words_of(text))], [_words_of(p.prose) for p in passages]),
        )
        starts, ends = aligned.spans[:, 0].tolist(), aligned.spans[:, 1].tolist()
        grounded: list[int] = []  # the passage that each grounded word matches
        for word in item.words:
            pieces = slice(bisect_right(ends, word.start), bisect_left(starts, word.end))
            if aligned.best[pieces].size and aligned.best[pieces].mean() >= self._similarity:
                grounded.append(int(aligned.matches[pieces.start, 0]))
        evidence = (passages[max(grounded, key=grounded.count)].place,) if grounded else ()
        return Score(len(grounded) / len(item.words), evidence=evidence)
