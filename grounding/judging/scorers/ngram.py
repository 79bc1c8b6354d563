"""The plain baseline: words split on white space, filler included, no stems."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from grounding.errors import InputError, require_kind, require_share
from grounding.judging.scorers.base import Scorable, Score

_CHUNKS_TRIED = 50
_PIECE = re.compile(r"\w+")


def is_grounded(answer_sentence: str, source_chunks: Iterable[str], min_overlap: float, *, n: int = 1) -> bool:
    """Whether any one chunk has `min_overlap` of the sentence's words (or runs of `n` words), ignoring case.

    >>> is_grounded("the sky is blue", ["The sky is blue today."], 0.5)
    True
    """
    require_share("min_overlap", min_overlap)
    require_kind("sentence", answer_sentence, str, "a text")
    if not answer_sentence.strip():
        raise InputError("The sentence is blank, so there is nothing to check.")
    if not isinstance(n, int) or n < 1:
        raise InputError(f"n must be a whole number from 1, not {n!r}.")
    require_kind("chunks", source_chunks, Iterable, "a list")
    if isinstance(source_chunks, str):
        raise InputError("The chunks must be a list of texts, not one text. Put it in a list.")
    grams = _grams(answer_sentence.lower().split(), n)
    return any(_Haystack(chunk).share(grams) >= min_overlap for chunk in source_chunks)


def _grams(words: list[str], n: int) -> list[str]:
    """The runs of `n` words. A shorter sentence is one run."""
    return [" ".join(words[i : i + n]) for i in range(max(1, len(words) - n + 1))]


class _Haystack:
    def __init__(self, chunk: str) -> None:
        require_kind("chunk", chunk, str, "a text")
        self.text = " ".join(chunk.lower().split())
        self.pieces = set(_PIECE.findall(self.text))
        self.known = dict.fromkeys([*self.pieces, *self.text.split(" ")], True)

    def share(self, grams: list[str]) -> float:
        return sum(map(self._has, grams)) / len(grams)

    def _has(self, gram: str) -> bool:
        if gram not in self.known:
            possible = self.pieces.issuperset(_PIECE.findall(gram)) and gram in self.text
            self.known[gram] = possible and re.search(rf"(?<!\w){re.escape(gram)}(?!\w)", self.text) is not None
        return self.known[gram]


class NgramScorer:
    setup = "model:none"
    costly = False

    def score(self, items: Sequence[Scorable]) -> list[Score]:
        haystack, scores = cache(_Haystack), []
        for item in items:
            claim, sources = item.claim, item.sources
            grams = _grams(claim.without_markers.lower().split(), 1)
            numbers = item.chunks
            if len(numbers) > _CHUNKS_TRIED:
                closest = sources.closest_chunks(claim.statement.words, _CHUNKS_TRIED)
                numbers = [number for number in closest if number in item.chunks]
            shares = (haystack(sources.chunks[number - 1].text).share(grams) for number in numbers)
            scores.append(Score(max(shares, default=0.0)))
        return scores
