"""All that the user has chosen, and the same as the parameters of an address.

So a link, a reload, Back and a restart of the app all give the same view. The `PRIVATE` choices are in no address,
since a link must never name a model or a file of the machine. The browser keeps those for its own tab.
"""

import datetime as dt
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated, Any, get_args, get_origin, get_type_hints

from grounding.judging.scorers.registry import DEFAULT_SCORER, SCORERS, Option, find_scorer
from grounding.judging.settings import Settings
from grounding.runs.queue import Filters
from grounding.runs.thresholds.statistics import Goal

Parameters = dict[str, list[str]]
PRIVATE = ("model", "weights", "picked_rows")
SOURCES, COSTS, DATES = (1, 10), (0.1, 1000.0), (dt.date(1900, 1, 1), dt.date(2200, 1, 1))


def _within(read: Callable[[str], Any], low: Any, high: Any) -> Callable[[str], Any]:
    def checked(text: str) -> Any:
        if not low <= (value := read(text)) <= high:
            raise ValueError(text)
        return value

    return checked


Share = Annotated[float, _within(float, 0, 1)]


class Aim(StrEnum):
    BALANCE = "balance"
    CATCH = "catch"
    COST = "cost"


@dataclass
class Choice:
    """What is chosen for one scorer."""

    threshold: Share
    model: str = ""
    weights: str = ""


@dataclass
class Choices(Filters):
    """The choices of one tab. Files, answers and claims go by their ids."""

    scorer: str = DEFAULT_SCORER
    scorers: dict[str, Choice] = field(default_factory=lambda: {n: Choice(a.threshold) for n, a in SCORERS.items()})
    similarity: Share = 0.0
    min_sources: Annotated[int, _within(int, *SOURCES)] = 1
    as_of: Annotated[dt.date | None, _within(dt.date.fromisoformat, *DATES)] = None
    disclaimers: str = ""  # one a line
    word_chart: bool = False  # whether to chart word overlap under another scorer
    # Inspect
    sample: str = ""  # the name of the draft
    edited: bool = False
    came_from: str = ""  # the page, for an answer of a file
    comparing: bool = False
    compared: list[str] = field(default_factory=list)  # scorers, here and on Threshold
    strike_out: bool = False  # the source text that the answer does not use
    # Review, whose filters are inherited, and Causes
    file: list[str] = field(default_factory=list)  # at most one
    at: str = ""  # the current claim or, once the queue is done, its answer
    group_by: str = ""
    # Threshold
    aim: Aim = Aim.BALANCE
    catch: Annotated[int, _within(int, 1, 100)] = 90  # the percentage of errors to catch
    miss_cost: Annotated[float, _within(float, *COSTS)] = 5.0  # the false alarms that a missed error is worth
    view: str = ""
    mistake: str = ""
    # Compare
    runs: list[str] = field(default_factory=list)  # in order
    chart: str = ""
    direction: str = ""
    with_sources: bool = False
    pair: str = ""  # its later answer

    @property
    def choice(self) -> Choice:
        return self.scorers[self.scorer]

    @property
    def goal(self) -> Goal:
        return Goal(
            self.catch / 100 if self.aim is Aim.CATCH else None, self.miss_cost if self.aim is Aim.COST else None
        )

    def takes(self, option: Option) -> bool:
        return option in find_scorer(self.scorer).options

    def settings(self, scorer: str | None = None) -> Settings:
        choice = self.scorers[scorer := scorer or self.scorer]
        model, weights = choice.model.strip() or None, choice.weights.strip() or None
        disclaimers = tuple(filter(str.strip, self.disclaimers.splitlines()))
        return Settings(
            scorer, choice.threshold, model, self.similarity, weights, self.min_sources, self.as_of, disclaimers
        )

    def _fields(self) -> dict[str, tuple[object, str]]:
        """The object and the attribute that each parameter stands for. A scorer's own end in its name."""
        own: dict[str, tuple[object, str]] = {name: (self, name) for name in _TYPES if name in vars(self)}
        return own | {f"{name}.{scorer}": (one, name) for scorer, one in self.scorers.items() for name in vars(one)}

    def write(self, usual: "Choices", *, private: bool = False) -> Parameters:
        """The parameters for the address, or the private ones. What is as `usual` is left out."""
        found = {} if private else {"scorer": [self.scorer], "threshold": [f"{self.choice.threshold:g}"]}
        for (key, (owner, name)), (other, _) in zip(self._fields().items(), usual._fields().values(), strict=True):
            value = getattr(owner, name)
            if value != getattr(other, name) and (name in PRIVATE) == private and key != f"threshold.{self.scorer}":
                found[key] = list(map(_written, value if isinstance(value, list) else [value])) or [""]
        return found

    def read(self, parameters: Mapping[str, Sequence[str]], *, private: bool = False) -> list[str]:
        """Take the parameters of an address, or the private ones. Returns those that cannot be used."""
        unusable = []
        for key, texts in sorted(parameters.items(), key=lambda item: item[0] != "scorer"):
            owner, name = self._fields().get(f"{key}.{self.scorer}" if key == "threshold" else key, (None, ""))
            try:
                if key == "scorer" and texts[-1] not in self.scorers:
                    raise ValueError(key)
                if owner and (name in PRIVATE) == private:
                    setattr(owner, name, _read(_TYPES[name], texts))
            except ValueError:
                unusable.append(f"{key}={texts[-1]}")
        return unusable


_TYPES = get_type_hints(Choices, include_extras=True) | get_type_hints(Choice, include_extras=True)
del _TYPES["scorers"]


def _written(value: object) -> str:
    return "" if value is None else f"{value:g}" if isinstance(value, float | bool) else str(value)


def _read(kind: Any, texts: Sequence[str]) -> Any:
    """The value of a type that these texts give. Raises ValueError if they give none."""
    kind, read = get_args(kind) if get_origin(kind) is Annotated else (kind, None)
    first, *rest = get_args(kind) or [kind]
    if get_origin(kind) is list:
        return [first(text) for text in texts if text or len(texts) > 1]
    if rest and not texts[-1]:  # it may be None
        return None
    return bool(("0", "1").index(texts[-1])) if kind is bool else (read or first)(texts[-1])
