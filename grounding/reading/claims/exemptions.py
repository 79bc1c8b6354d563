"""The reasons for which a piece of an answer needs no check."""

import re
from collections.abc import Iterable

from grounding.reading.claims import framing
from grounding.reading.claims.statement import Statement
from grounding.reading.claims.talk import Talk, has_own_figure, is_surely_fact, kind_of_talk, only_talk
from grounding.reading.quantities.quantity import COUNT, ORDINAL, Quantity
from grounding.reading.text.words import split_words

HEADING = "A heading."
LEAD_IN = "A lead-in with no fact of its own."
PLEASANTRY = "A pleasantry."
REFUSAL = "It declines to answer."
GAP = "It declines to answer, or says what the sources lack."
SOURCE_LIST = "A list of sources."
CODE = "A block of code. Only its links, and the names that the sources describe, were looked up."
TABLE_HEADER = "The header of a table."
QUESTION = "A question to the reader."
NO_CONTENT = "It has no words that can be checked."
REASONING = "The model's reasoning, which is not part of the answer."
DISCLAIMER = "One of your standard disclaimers."
SELF_REPORT = "A field about the answer itself."
YES_OR_NO = "A bare yes or no, which the words of the sources do not settle."
NO_SOURCE_TEXT = "Source text is missing."
DECLINING = (REFUSAL, GAP)
# An answer with no other text than these is blank.
SCAFFOLDING = (HEADING, LEAD_IN, SOURCE_LIST, TABLE_HEADER, NO_CONTENT, REASONING)
LARGEST_TALLY = 12  # a writer counts no more things than this unaided
_LABEL_WORDS = 3
_WORDY = 7  # content words; talk seldom has more, unless it names what it cannot answer


class Disclaimers:
    """A team's standard sentences, matched by their words."""

    def __init__(self, texts: Iterable[str]) -> None:
        sentences = (sentence for text in texts for sentence in (text, *re.split(r"(?<=[.!?])\s+|\n", text)))
        self._known = set(map(_wording, sentences)) - {""}

    def __contains__(self, text: str) -> bool:
        return bool(self._known) and _wording(text) in self._known


def _wording(text: str) -> str:
    return " ".join(split_words(text)) or text.strip()


def has_content(statement: Statement) -> bool:
    return bool(statement.content) or any(not quantity.loose for quantity in statement.quantities)


def exemption(text: str, statement: Statement, question: Statement, *, heading: bool, wary: bool) -> str | None:
    """Why `text` needs no check, or None. `statement` is it without attributions, and `wary` expects a fact."""
    language, ending = statement.language, text.rstrip(' *_"”')[-1:]
    if framing.is_yes(text, language) is not None:
        return YES_OR_NO
    talk = only_talk(text, question, wary=wary or (len(statement.content) > _WORDY and not statement.may_negate))
    if talk is Talk.REFUSAL and (not has_own_figure(statement, question) or kind_of_talk(text, language, surely=True)):
        return REFUSAL if framing.speaks_for_itself(text, language) else GAP
    if not any(_is_fact(statement, quantity, heading) for quantity in statement.quantities):
        if heading:
            return None if not talk and framing.states_something(text, language) and ending != "?" else HEADING
        if _is_lead_in(text, statement, question.topic, ending in (":", "：")) or (talk and ending == ":"):
            return LEAD_IN
        if ending in ("?", "？") and (talk or framing.addresses_the_reader(text, language)):
            return QUESTION
        if talk and (has_content(statement) or not ending.isalpha()):  # else it is an answer that breaks off
            return PLEASANTRY
    return None if has_content(statement) else NO_CONTENT


def _is_lead_in(text: str, statement: Statement, asked: frozenset[str], ends_in_colon: bool) -> bool:
    language = statement.language
    announces = framing.announces(statement.text, language)
    if not (ends_in_colon or announces):
        return False
    list_nouns = framing.list_nouns(language)
    own = statement.topic - list_nouns - asked
    points_ahead = framing.points_ahead(statement.text, language)
    names_a_list = not list_nouns.isdisjoint(statement.topic)
    about_itself = ends_in_colon or points_ahead or names_a_list or len(own) <= 2
    goes_on = statement.text.partition(": ")[2].strip(" *_") or re.search(r", (?:which|who)\b", text)
    if announces and about_itself and not goes_on:
        return len(own) <= _LABEL_WORDS or names_a_list or not is_surely_fact(text, language)
    counts_items = any(quantity.counts in list_nouns for quantity in statement.quantities)
    label = len(own) <= _LABEL_WORDS and (counts_items or not framing.states_something(text, language))
    return ends_in_colon and (len(own) <= 1 or ((label or points_ahead) and not is_surely_fact(text, language)))


def _is_fact(statement: Statement, quantity: Quantity, heading: bool) -> bool:
    """Whether a figure in a heading or lead-in says something, unlike "3 ways" or "Report 2024"."""
    if quantity.loose or quantity.counts in framing.list_nouns(statement.language) or quantity.unit is ORDINAL:
        return False
    if not heading and quantity.unit is COUNT and statement.text[quantity.end : quantity.end + 3].strip().istitle():
        return False  # part of a name
    if heading and quantity.is_period:
        return False
    return not (quantity.unit is COUNT and quantity.values[0] <= LARGEST_TALLY and (heading or quantity.counts is None))
