"""The words in which a claim departs from a source sentence that it nearly copies."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from grounding.reading.claims.statement import Statement
from grounding.reading.text.sentences import Range
from grounding.reading.text.words import Word

_NEAR_COPY = 0.6  # of the claim's words are the sentence's, in its order
_MOST, _LONGEST = 2, 8  # differences, and the words of one


class Difference(NamedTuple):
    span: Range  # of the claim
    theirs: str  # what the sentence has in its place, if anything


def differences(claim: Statement, sentence: Statement) -> list[Difference]:
    """The places where a claim differs from a sentence. Empty where there are too many to say anything."""
    ours, theirs = claim.words, sentence.words
    matcher = SequenceMatcher(None, [word.keys[0] for word in ours], [word.keys[0] for word in theirs], autojunk=False)
    if sum(block.size for block in matcher.get_matching_blocks()) < _NEAR_COPY * len(ours):
        return []
    found = []
    for kind, start, end, their_start, their_end in matcher.get_opcodes():
        own, given = ours[start:end], theirs[their_start:their_end]
        if kind == "equal" or all(word.keys[0] in sentence.keys_said for word in own):
            continue  # such words were only moved
        is_swap = 0 < len(given) <= _LONGEST and _has_content(own) == _has_content(given)
        if is_swap or _has_content(own):
            said = sentence.text[given[0].start : given[-1].end] if is_swap else ""
            found.append(Difference((own[0].start, own[-1].end), said))
    return found if len(found) <= _MOST else []


def _has_content(words: Sequence[Word]) -> bool:
    return any(word.content for word in words)
