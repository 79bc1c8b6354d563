"""A logits processor that keeps a transformers model to its evidence."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, SupportsFloat
from weakref import WeakKeyDictionary

from grounding.errors import ArgumentError, InputError, require_kind
from grounding.judging.models.runtimes import import_transformers
from grounding.reading.text.detection import detect_language
from grounding.reading.text.words import fold

if TYPE_CHECKING:
    from torch import Tensor

_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_UNFINISHED = re.compile(r"(?:\d+(?:[.,]\d+)*[.,]?|[^\W\d_]+)\Z")
_LOOKED_BACK = 24  # tokens, enough to hold the word being written
_spellings: WeakKeyDictionary[Any, list[str]] = WeakKeyDictionary()


class EvidenceLogitsProcessor:
    """Raises the logit of each content token of the evidence by `strength`.

    With `strict`, a number or content word that the evidence lacks cannot be written at all. It keeps no state between
    steps, so it serves greedy search, sampling and beam search alike:

        model.generate(**inputs, logits_processor=[EvidenceLogitsProcessor(tokenizer, chunks)])
    """

    def __init__(
        self, tokenizer: Any, evidence: str | Iterable[str], *, strength: float = 2.0, strict: bool = False
    ) -> None:
        import_transformers("Grounded decoding")
        if not callable(tokenizer) or not hasattr(tokenizer, "batch_decode"):
            raise ArgumentError(f"The tokenizer must be one from transformers, not a {type(tokenizer).__name__}.")
        require_kind("evidence", evidence, Iterable, "a text or a list of texts")
        require_kind("strength", strength, SupportsFloat, "a number")
        texts = [evidence] if isinstance(evidence, str) else list(evidence)
        for text in texts:
            require_kind("evidence", text, str, "made of texts")
        text = "\n".join(texts)
        if not text.strip():
            raise InputError("The evidence is empty, so there is nothing to keep the model to.")
        if not 0 <= strength < math.inf:
            raise InputError(f"The strength must be 0 or more, not {strength}.")
        self.strength, self.strict, self._tokenizer = strength, strict, tokenizer
        self._spelled = _spell(tokenizer)
        grammar = detect_language(text).grammar
        written = {fold(word) for word in _WORD.findall(text)}
        self._words = written | grammar
        self._beginnings = {word[:size] for word in self._words for size in range(1, min(len(word), 60) + 1)}
        self._letters = " ".join(self._words)
        # A word is tokenised differently at the start of a text and after a space.
        forms = [form for word in set(_WORD.findall(text)) if fold(word) not in grammar for form in (word, f" {word}")]
        ids = {i for encoded in tokenizer(forms or [""], add_special_tokens=False)["input_ids"] for i in encoded}
        special = set(tokenizer.all_special_ids)
        ids -= special
        self._raised = sorted(i for i in ids if self._spelled[i].strip() and self._spelled[i].strip() not in grammar)
        self._broken = [i for i in ids if "\ufffd" in self._spelled[i]]  # parts of one character
        self._ends = [
            i for i in tokenizer.all_special_ids if i != tokenizer.unk_token_id or i == tokenizer.eos_token_id
        ]
        usable = enumerate(self._spelled) if strict else ()
        self._usable = [(i, piece) for i, piece in usable if piece and i not in special and self._could_occur(piece)]
        self._allowed: dict[str, list[int]] = {}

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        raised = scores.clone()
        raised[:, self._raised] += self.strength
        if not self.strict:
            return raised
        kept = raised.new_full(raised.shape, -math.inf)
        for row, ids in enumerate(input_ids[:, -_LOOKED_BACK:].tolist()):
            allowed = [i for i in self._next_tokens(ids) if i < raised.shape[1]]
            kept[row, allowed] = raised[row, allowed]
            if kept[row].max() == -math.inf:  # another processor has ruled out all that is left
                kept[row, self._ends] = 0
        return kept

    def _next_tokens(self, ids: list[int]) -> list[int]:
        tail = fold(self._tokenizer.decode(ids, clean_up_tokenization_spaces=False))
        if tail.endswith("\ufffd"):
            return self._broken
        if ids and ids[-1] < len(self._spelled) and self._spelled[ids[-1]].endswith(" "):
            tail += " "
        unfinished = match[0] if (match := _UNFINISHED.search(tail)) else ""
        if unfinished not in self._allowed:
            # A word of the prompt cannot be taken back, so it counts as finished.
            start = unfinished if unfinished.rstrip(".,") in self._beginnings or not unfinished else "a"
            allowed = [i for i, piece in self._usable if self._is_allowed(start + piece)]
            self._allowed[unfinished] = allowed + self._broken + (self._ends if self._is_allowed(start + " ") else [])
        return self._allowed[unfinished]

    def _could_occur(self, piece: str) -> bool:
        """Whether all but the first word of a token, which may continue another, are allowed."""
        first = _WORD.match(piece)
        if first and first[0] not in self._letters:
            return False
        return "\ufffd" not in piece and self._is_allowed(piece[first.end() if first else 0 :].lstrip(".,0123456789"))

    def _is_allowed(self, text: str) -> bool:
        last = _UNFINISHED.search(text)
        finished = _WORD.findall(text[: last.start()] if last else text)
        open_ended = (
            last is None or last[0] in self._beginnings or (last[0][-1] in ".," and last[0][:-1] in self._words)
        )
        return open_ended and self._words.issuperset(finished)


def _spell(tokenizer: Any) -> list[str]:
    """What each token adds to a text, folded, with its leading space."""
    if tokenizer not in _spellings:
        anchor = tokenizer("a", add_special_tokens=False)["input_ids"]
        base = tokenizer.decode(anchor)
        texts = tokenizer.batch_decode(
            [[*anchor, i] for i in range(len(tokenizer))], clean_up_tokenization_spaces=False
        )
        _spellings[tokenizer] = [fold(text.removeprefix(base)) for text in texts]
    return _spellings[tokenizer]
