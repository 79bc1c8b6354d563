"""Lists that are read side by side: "A and B cost $1 and $2, respectively"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from grounding.reading.claims.statement import Statement
from grounding.reading.languages.patterns import Phrasing
from grounding.reading.quantities.quantity import Quantity

_RESPECTIVELY = Phrasing(r"\b«syntax.respectively»\b", re.IGNORECASE)
_AND = r",?\s«syntax.and_words»\s(?:the\s)?"
_COMMA = r",\s(?:the\s)?"
_JOINER = Phrasing(f"{_AND}|{_COMMA}")
_NAMES, _WORDS = (
    Phrasing(rf"(?<![\w-]){item}(?:{_COMMA}{item})*{_AND}{item}")
    for item in (r"\d*[A-Z][\w-]*(?:\s[A-Z\d][\w-]*){0,5}", r"[^\W\d]+\b(?!-)")
)
_LONGEST = 600  # characters


class Pairing(NamedTuple):
    """A list of figures, and what each of them is said of."""

    figures: list[Quantity]
    things: list[str]


def pairings(statement: Statement) -> list[Pairing]:
    """Each list of figures for which its sentence, or else the one before, has just one list of as many things."""
    if len(statement.text) > _LONGEST or not _RESPECTIVELY[statement.language].search(statement.text):
        return []
    kinds = [_named(statement), _listed(statement, _WORDS)]
    if (previous := getattr(statement, "previous", None)) and len(previous.text) <= _LONGEST:
        kinds.append(_named(previous))
    found = []
    for figures in _lists_of_figures(statement):
        own = _texts(statement, figures)
        fitting = ([things for things in kind if len(things) == len(own) and things != own] for kind in kinds)
        if len(lists := next(filter(None, fitting), [])) == 1:
            found.append(Pairing(figures, lists[0]))
    return found


def _named(line: Statement) -> list[list[str]]:
    """Its lists of periods and of names."""
    periods = [_texts(line, figures) for figures in _lists_of_figures(line) if figures[0].is_period]
    return periods + _listed(line, _NAMES)


def _listed(line: Statement, pattern: Phrasing) -> list[list[str]]:
    in_figures = {place for one in line.quantities if not one.loose for place in range(one.start + 1, one.end)}
    matches = (match for match in pattern[line.language].finditer(line.text) if match.start() not in in_figures)
    return [_JOINER[line.language].split(match[0]) for match in matches]


def _lists_of_figures(line: Statement) -> list[list[Quantity]]:
    lists: list[list[Quantity]] = []
    for one in line.quantities:
        last = lists[-1][-1] if lists else None
        if last and last.is_period == one.is_period and _JOINER[line.language].fullmatch(line.text, last.end, one.lead):
            lists[-1].append(one)
        else:
            lists.append([one])
    return [figures for figures in lists if len(figures) > 1]


def _texts(line: Statement, figures: Sequence[Quantity]) -> list[str]:
    return [line.text[one.start : one.end] for one in figures]
