"""Figures that no source needs to state: the writer's own count, a scale's top, the asker's, a conversion."""

import re
from dataclasses import replace

from grounding.judging.checks.check import Check
from grounding.judging.checks.numbers.agreement import is_limit
from grounding.reading.claims.exemptions import LARGEST_TALLY
from grounding.reading.claims.framing import list_nouns
from grounding.reading.claims.questions import is_only_asked
from grounding.reading.evidence.facts import Fact
from grounding.reading.languages.patterns import Phrasing
from grounding.reading.quantities.quantity import COUNT, Bound, Quantity, backs

_SCALE_TOP = re.compile(r"(?i)(?:out of (?:a possible )?|\d ?/ ?|scale of (?:[01] to )?)\Z")
_RATED = re.compile(r"(?i)\b(?:stars?|rat(?:ed|ings?)|scor\w+)\b")
_CALENDAR = re.compile(
    r"(?i)(?:7|seven) days (?:a|per|of the) week|24 hours a day|24/7|(?<=[×*x÷/] )(?:100|12|52|365|24|60|7)\b(?![.,]\d)"
)
_NUMBERED = Phrasing(r"\b«framing.numbered» $", re.IGNORECASE)
_LOOKED_AROUND = 22  # characters


def is_the_writers(ours: Fact, check: Check) -> bool:
    """Whether it may be no figure ("one"), the writer's count ("three ways"), or a convention ("out of 5 stars")."""
    figure, text, language = ours.figure, ours.statement.text, ours.statement.language
    ahead = max(0, figure.start - _LOOKED_AROUND)
    if figure.loose or _NUMBERED[language].search(text, ahead, figure.start):
        return True
    if figure.unit is COUNT and figure.values[0] in range(LARGEST_TALLY + 1):
        picks_out = re.search(r"(?i)\b(?:the|these|those|all) $", text[ahead : figure.start]) or re.match(
            r" (?:others?|of)\b", text[figure.end :]
        )
        is_both = figure.values[0] == 2 and not any(ours.own <= passage.keys for passage in check.closest[:1])
        if figure.counts in list_nouns(language) or (text[figure.start].isalpha() and (picks_out or is_both)):
            return True
    if figure.values in ((5,), (10,), (100,)) and _SCALE_TOP.search(text, ahead, figure.start):
        return bool(_RATED.search(text))
    return any(
        m.start() <= figure.start < m.end() for m in _CALENDAR.finditer(text, ahead, figure.end + _LOOKED_AROUND)
    )


def is_the_askers(check: Check, ours: Fact, rival: Fact | None) -> bool:
    """Whether the question gives it. What it only asks, a claim may deny or set beside a limit or another figure."""
    question, statement = check.question, ours.statement
    given = [one for one in question.quantities if backs(one, ours.figure, loosely=False)]
    if not all(is_only_asked(question, one.start) for one in given):
        return True
    own = (one for one in statement.quantities if not one.loose)
    adds_one = not all(any(backs(old, new) for old in question.quantities) for new in own)
    return bool(given) and (adds_one or statement.may_negate or bool(rival and is_limit(rival)))


def is_said_otherwise(check: Check, figure: Quantity) -> bool:
    """Whether it is a column's name, as a year may be, or converts the claim's own figure: "350°F (175°C)"."""
    labelled = check.sources.label_quantities.items() if check.sources.cells else ()
    names = (other for chunk, others in labelled if check.scope.has_chunk(chunk) for other in others)
    rounded = replace(figure, bound=Bound.ABOUT) if figure.family == "temperature" else figure
    return any(other.family == figure.family and backs(other, figure, loosely=False) for other in names) or any(
        other.dimension == figure.dimension and not other.unit.is_as_large(figure.unit) and backs(other, rounded)
        for other in check.claim.statement.quantities
        if other.start < figure.start
    )
