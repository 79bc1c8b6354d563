"""Which language an answer is read in."""

from collections.abc import Iterable

from grounding.languages import LANGUAGES, language_for
from grounding.languages.language import Language
from grounding.text.words import split_words

_ANSWER_SAMPLE, _CHUNK_SAMPLE = 600, 300  # characters
_SPOKEN_IN = {
    word: [code for code, other in LANGUAGES.items() if word in other.grammar]
    for language in LANGUAGES.values()
    for word in language.grammar
}
_CLEAR_LEAD = 2  # grammar words


def detect_language(answer: str, others: Iterable[str] = ()) -> Language:
    """The language whose grammar words are commonest; `others` decide where the answer is too short to."""
    votes = dict.fromkeys(LANGUAGES, 0)

    def count(text: str) -> None:
        found = split_words(text)
        for word in filter(_SPOKEN_IN.__contains__, found):
            for code in _SPOKEN_IN[word]:
                votes[code] += 1

    count(answer[:_ANSWER_SAMPLE])
    first, second = sorted(votes.values(), reverse=True)[:2]
    if first - second < _CLEAR_LEAD:
        for text in others:
            count(text[:_CHUNK_SAMPLE])
    return language_for(max(votes, key=votes.__getitem__))
