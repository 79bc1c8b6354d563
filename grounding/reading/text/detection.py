"""Which language an answer is read in."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import Any

from grounding.reading.languages import ANY_LANGUAGE, ENGLISH, LANGUAGES, language_for
from grounding.reading.languages.language import Language
from grounding.reading.languages.neutral import NEGATIONS
from grounding.reading.text.words import HAN, KANA, split_words

_ANSWER_SAMPLE, _CHUNK_SAMPLE, _DETECTOR_SAMPLE = 600, 300, 1500  # characters
_CLEAR_LEAD = 2  # grammar words
_PLAINLY_ENGLISH = 0.2  # the share of grammar words; a language that has a few of them by chance stays below it
_TELLING = 4  # grammar words of three letters or more, or twice as many different ones: then half that share will do
_BEYOND_LATIN = "\u0370"
_HAN, _MOSTLY = re.compile(f"[{HAN}{KANA}]"), 0.5
_STRAY = 0.25  # other languages' grammar words in English text, as a share of its own
_FEWEST_WORDS = 5  # for the detector to tell anything from plain ASCII
_CONFIDENT, _PLAUSIBLE = 0.5, 0.25  # the detector's probability
# It takes short texts in their larger neighbours for these.
_NEVER_DETECTED = frozenset({"an", "br", "fy", "gl", "ht", "la", "lb", "oc", "wa"})
_NAME = re.compile(r"\b[A-Z]{2,}\b|\b[A-Z][a-z]+ [A-Z][a-z]+\b(?! [a-z]+ )")  # "MIT" and "Los Angeles" cast no vote
_WORD = re.compile(r"[^\W\d_]+")
_SPOKEN_IN = {
    word: [code for code, other in LANGUAGES.items() if word in other.grammar or word in other.negations]
    for language in LANGUAGES.values()
    for word in language.grammar | language.negations
}


def detect_language(answer: str, chunks: Iterable[str] = ()) -> Language:
    """The answer's language: by grammar words if plainly English, else by a detector. Chunks help with a short answer.

    With no sign of any language, the text is read as English with the phrases of all.
    """
    samples = [answer[:_ANSWER_SAMPLE]]
    words = _words(samples[0])
    votes = _votes(words)
    if _lead(votes) < _CLEAR_LEAD:
        others = sorted(text[:_CHUNK_SAMPLE] for text in chunks)  # whatever their order
        their_words = _words(" ".join(others))
        if not _stands_apart(samples[0], words, their_words):
            samples, words = samples + others, words + their_words
            votes = _votes(words)
    likeliest, spelled = max(LANGUAGES, key=votes.__getitem__), sum(map(str.isalpha, words))
    foreign = [word for word in words if len(word) > 1 and word in _SPOKEN_IN and ENGLISH.code not in _SPOKEN_IN[word]]
    telling = sum(len(word) > 2 and word in ENGLISH.grammar for word in words)
    if (
        likeliest == ENGLISH.code
        and not telling
        and (codes := [NEGATIONS[word] for word in words if word in NEGATIONS])
    ):
        return language_for(codes[0])
    if likeliest == ENGLISH.code and _lead(votes) > 0:
        share = _PLAINLY_ENGLISH / (
            2 if telling >= _TELLING or len(ENGLISH.grammar.intersection(words)) > 2 * _TELLING else 1
        )
        if votes[likeliest] >= share * spelled and len(foreign) <= _STRAY * votes[likeliest]:
            return ENGLISH
    sample = " ".join(samples)[:_DETECTOR_SAMPLE]
    if spelled >= _FEWEST_WORDS or (spelled and any(char.isalpha() and not char.isascii() for char in sample)):
        code, probability = _detector().classify(sample.encode("utf-8", "replace"))
        unopposed = votes[code] == votes[likeliest] or votes[likeliest] < _CLEAR_LEAD
        if probability >= (_PLAUSIBLE if unopposed else _CONFIDENT):
            return ENGLISH if code in LANGUAGES and LANGUAGES[code].everywhere else language_for(code)
    return language_for(likeliest) if _lead(votes) > 0 or likeliest != ENGLISH.code else ANY_LANGUAGE


def _stands_apart(answer: str, words: list[str], their_words: list[str]) -> bool:
    """Whether an answer has signs of another language than English, and no word in common with its chunks."""
    votes = _votes(words)
    foreign = max(votes.values(), default=0) > votes[ENGLISH.code] or any(
        char >= _BEYOND_LATIN and char.isalpha() for char in answer
    )
    return foreign and {word for word in words if len(word) > 3 and word.isalpha()}.isdisjoint(their_words)


def _words(text: str) -> list[str]:
    return split_words(_NAME.sub("name name", text))


def _votes(words: list[str]) -> Counter[str]:
    return Counter(code for word in words if word in _SPOKEN_IN for code in _SPOKEN_IN[word])


def _lead(votes: Counter[str]) -> int:
    first, second, *_ = (*sorted(votes.values(), reverse=True), 0, 0)
    return first - second


@cache
def _detector() -> Any:
    """The language detector. It takes a second to load, so English text does without."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    detector = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    detector.set_languages([code for code in detector.labels if len(code) == 2 and code not in _NEVER_DETECTED])
    return detector


def other_language(text: str, answer: str, language: Language) -> Language | None:
    """The language of a chunk, where it is prose and clearly not the answer's."""
    if text.lstrip()[:1] in "{[|":
        return None
    fewer, more = sorted(_share_in_han(one[:_ANSWER_SAMPLE]) for one in (text, answer))
    if fewer == 0 and more > _MOSTLY:
        return detect_language(text)
    if language is ANY_LANGUAGE or all(word[0].istitle() for word in _WORD.finditer(text, 0, _ANSWER_SAMPLE)):
        return None  # names belong to no language
    words = _words(text[:_ANSWER_SAMPLE])
    votes = _votes(words)
    if text.isascii() and sum(map(str.isalpha, words)) < _FEWEST_WORDS and (votes[language.code] or not votes):
        return None
    if _lead(votes) >= _CLEAR_LEAD and votes[language.code] == max(votes.values()):
        return None
    found = detect_language(text)
    if found is ANY_LANGUAGE or found.code == language.code:
        return None
    return found if not (found.grammar and language.grammar) or votes[found.code] > votes[language.code] else None


def _share_in_han(text: str) -> float:
    """The share of its letters that are Han characters or kana."""
    return 0 if text.isascii() else len(_HAN.findall(text)) / max(1, sum(map(str.isalpha, text)))
