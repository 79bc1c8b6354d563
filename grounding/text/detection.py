"""Which language an answer is read in."""

from collections.abc import Iterable

from grounding.languages import LANGUAGES, language_for
from grounding.languages.language import Language
from grounding.text.words import split_words

_ANSWER_SAMPLE, _CHUNK_SAMPLE = 600, 300  # characters
_CLEAR_LEAD = 2  # grammar words


def detect_language(answer: str, others: Iterable[str] = ()) -> Language:
    """The language whose grammar words are commonest; `others` decide where the answer is too short to."""
    votes = dict.fromkeys(LANGUAGES, 0)

    def count(text: str) -> None:
        found = split_words(text)
        for code, language in LANGUAGES.items():
            votes[code] += sum(map(language.grammar.__contains__, found))

    count(answer[:_ANSWER_SAMPLE])
    first, second = sorted(votes.values(), reverse=True)[:2]
    if first - second < _CLEAR_LEAD:
        for text in others:
            count(text[:_CHUNK_SAMPLE])
    return language_for(max(votes, key=votes.__getitem__))
