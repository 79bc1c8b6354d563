"""A scorer of the user's own: any object with one method, which sees only plain values."""

import importlib
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, Protocol, SupportsFloat, SupportsIndex

from grounding.errors import ArgumentError, ModelError, ScorerError
from grounding.judging.scorers.base import Scorable, Score
from grounding.judging.scorers.hypotheses import hypothesis
from grounding.reading.text.quotes import find_quote
from grounding.reading.text.sentences import Range
from grounding.report import Chunk, Evidence

_FIELDS = ("score", "spans", "reason", "evidence")
_SHOWN = 200  # characters of a value or an error in a message


@dataclass(frozen=True, slots=True)
class Query:
    """One claim to be scored."""

    text: str  # as the answer has it; spans are ranges of this
    sentence: str  # as plain text, with its table's headers or its lead-in
    sources: Mapping[int, Chunk]  # the chunks to judge it against, by number
    question: str | None
    answer: str  # the whole of it
    workings: tuple[str, ...]  # the sums behind its derived figures, which the rules have verified


class OwnScorer(Protocol):
    def score(self, claims: Sequence[Query], /) -> Iterable[Any]:
        """For each claim a number from 0 to 1, or a dict with `score` and any of `spans`, `reason` and `evidence`."""


def is_import_path(name: str) -> bool:
    return bool(re.fullmatch(r"\w+(?:\.\w+)*:\w+(?:\.\w+)*", name))


def name_of(scorer: object) -> str:
    if isinstance(scorer, type) or not callable(getattr(scorer, "score", None)):
        given = f"the class {scorer.__name__}" if isinstance(scorer, type) else f"{scorer!r:.60}"
        raise ArgumentError(f"The scorer must be a name, or an object with a method score(claims), not {given}.")
    return re.sub(r"[^\w.:]", "_", f"{type(scorer).__module__}:{type(scorer).__name__}")


@cache
def import_scorer(path: str) -> OwnScorer:
    """The object at `package.module:name`, or an instance if that is a class. The current folder is searched last."""
    module, _, name = path.partition(":")
    if (folder := str(Path.cwd())) not in sys.path:
        sys.path.append(folder)
    try:
        found: Any = importlib.import_module(module)
        for part in name.split("."):
            found = getattr(found, part)
        scorer: OwnScorer = found() if isinstance(found, type) else found
    except (Exception, SystemExit) as error:
        raise ModelError(f"The scorer {path} could not be loaded: {_described(error)}") from error
    if not callable(getattr(scorer, "score", None)):
        raise ModelError(f"{path} is no scorer: it has no method score(claims).")
    return scorer


class Adapter:
    """An `OwnScorer` as a `Scorer`. It is asked once an answer, and all that it returns is validated."""

    costly = True

    def __init__(self, name: str, scorer: OwnScorer, setup: str = "") -> None:
        self._name, self._scorer = name, scorer
        version = getattr(scorer, "version", None)
        self.setup = setup or "model:own" + (f"|revision:{version}" if isinstance(version, str | int) else "")

    def score(self, items: Sequence[Scorable]) -> list[Score]:
        queries = list(map(_query, items))
        try:
            given = self._scorer.score(list(queries)) if queries else []
            results = list(given) if isinstance(given, Iterable) and not isinstance(given, str | Mapping) else None
        except ModelError:
            raise
        except Exception as error:
            raise ScorerError(f"The scorer {self._name} failed: {_described(error)}") from error
        if results is None or len(results) != len(queries):
            gave = f"{given!r:.{_SHOWN}}" if results is None else f"a list of {len(results)}"
            raise ScorerError(f"The scorer {self._name} must give a list of {len(queries)}, one a claim, not {gave}.")
        return list(map(self._read, queries, results))

    def _read(self, query: Query, result: object) -> Score:
        try:
            return _score(query, result if isinstance(result, Mapping) else {"score": result})
        except (ValueError, TypeError) as error:
            raise ScorerError(f"The scorer {self._name} gave {error}, for the claim “{query.text:.80}”.") from None


def _query(item: Scorable) -> Query:
    claim, sources = item.claim, {number: item.sources.chunks[number - 1] for number in item.chunks}
    workings = tuple(dict.fromkeys(working.sum for working in item.workings))
    return Query(claim.text, hypothesis(claim), sources, item.question.text or None, item.answer, workings)


def _score(query: Query, result: Mapping[Any, Any]) -> Score:
    value, reason = result.get("score"), result.get("reason")
    if unknown := [name for name in result if name not in _FIELDS]:
        raise ValueError(f"the field {unknown[0]!r}, which is none of {', '.join(_FIELDS)}")
    if not isinstance(value, SupportsFloat) or not 0 <= float(value) <= 1:
        raise ValueError(f"the score {value!r:.{_SHOWN}}, which is no number from 0 to 1")
    if not isinstance(reason, str | None):
        raise TypeError(f"the reason {reason!r:.{_SHOWN}}, which is no text")
    spans = tuple(_span(query, span) for span in _listed(result, "spans"))
    evidence = tuple(_place(query, quote) for quote in _listed(result, "evidence"))
    return Score(float(value), spans, reason or None, evidence)


def _listed(result: Mapping[Any, Any], name: str) -> Iterable[Any]:
    given = result.get(name)
    if isinstance(given, str) or not isinstance(given, Iterable | None):
        raise TypeError(f"the {name} {given!r:.{_SHOWN}}, which is no list")
    return () if given is None else given


def _span(query: Query, span: object) -> Range:
    ends = list(span) if isinstance(span, Iterable) else []
    if len(ends) != 2 or not all(isinstance(end, SupportsIndex) for end in ends):
        raise TypeError(f"the span {span!r:.{_SHOWN}}, which is no pair of whole numbers")
    if not 0 <= ends[0] < ends[1] <= len(query.text):
        raise ValueError(f"the span {span!r}, which is not within its {len(query.text)} characters")
    return int(ends[0]), int(ends[1])


def _place(query: Query, quote: object) -> Evidence:
    if isinstance(quote, str) and quote:
        starts = ((number, chunk.text.find(quote)) for number, chunk in query.sources.items())
        exact = (Evidence(number, start, start + len(quote)) for number, start in starts if start >= 0)
        if place := next(chain(exact, places_of(quote, query.sources)), None):
            return place
    raise ValueError(f"the evidence {quote!r:.{_SHOWN}}, which is in none of its sources")


def places_of(quote: str, sources: Mapping[int, Chunk]) -> Iterator[Evidence]:
    found = ((number, find_quote(quote, chunk.text)) for number, chunk in sources.items())
    return (Evidence(number, *span) for number, span in found if span)


def _described(error: BaseException) -> str:
    return f"{type(error).__name__}: {error!s:.{_SHOWN}}"
