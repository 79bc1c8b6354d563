"""A claim as a sentence that a model can read alone."""

import re

from grounding.reading.claims.claim import ClaimText
from grounding.reading.languages.language import Language
from grounding.reading.languages.patterns import Phrasing

_MARKUP = re.compile(r"\*\*|__|`|\([\s,]*\)")
_CONNECTIVE = Phrasing(r"^(?:[\s,.:;#>]|-+ |«syntax.connectives»)+", re.IGNORECASE)
_LEANING = Phrasing(r"\W*(?:\w+,? )?(?:«syntax.pronouns»|«syntax.back_references»)\b", re.IGNORECASE)


def hypothesis(claim: ClaimText) -> str:
    """The claim as one sentence, with its table's headers or the lead-in whose sentence it ends."""
    text, language = claim.as_sentence, claim.statement.language
    ends_it = claim.is_denied_ahead or (claim.opening and not claim.previous and not claim.statement.quantities)
    return plain(f"{claim.opening}: {text}" if ends_it else text, language)


def plain(text: str, language: Language) -> str:
    """The text as a sentence, without Markdown or a leading connective."""
    text = " ".join(_MARKUP.sub("", text).replace("|", ", ").split())
    text = _CONNECTIVE[language].sub("", re.sub(r" (?=[,.;:])", "", text)).rstrip(",;: ")
    return text[:1].upper() + text[1:] + ("." if text[-1:].isalnum() else "")


def antecedent(claim: ClaimText) -> str:
    """The previous claim, if this one depends on it: "That works out to ...", or the rest of a sentence."""
    before = claim.previous
    if before is None or before.reason is not None:
        return ""
    leans = claim.plain.lstrip()[:1].islower() or _LEANING[claim.statement.language].match(claim.plain)
    return hypothesis(before) if leans else ""
