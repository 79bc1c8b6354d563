"""What one browser tab holds across reruns and pages."""

import datetime as dt
import os
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path

import streamlit as st

from grounding.files.config import read_config, settings_from
from grounding.files.samples import sample_path
from grounding.judging.scorers.registry import MEANING, SCORERS, Option, find_scorer
from grounding.judging.settings import Settings
from grounding.runs.thresholds.statistics import Goal
from grounding.ui.state.address import AIMS, OPTIONS, read_address
from grounding.ui.state.open_file import OpenFile, Origin
from grounding.ui.state.tabs import kept

SAMPLES = {"file": "batch.jsonl", "later_file": "batch-after.jsonl"}  # by the attribute that takes the file
SCORER_COOKIE = "grounding-scorer"  # the one last chosen in this browser


@dataclass
class Choice:
    """What is chosen for one scorer."""

    threshold: float
    model: str = ""
    weights: str = ""


@dataclass
class Session:
    scorer: str
    similarity: float
    min_sources: int
    as_of: dt.date | None
    disclaimers: str  # one a line
    choices: dict[str, Choice] = field(default_factory=lambda: {n: Choice(a.threshold) for n, a in SCORERS.items()})
    word_chart: bool = False  # whether to chart word overlap under another scorer
    download_sizes: dict[tuple[str, str], int] = field(default_factory=dict)  # by scorer and model
    may_load: set[tuple[str, str]] = field(default_factory=set)  # those that are here, or may be downloaded
    file: OpenFile | None = None
    later_file: OpenFile | None = None
    between: list[OpenFile] = field(default_factory=list)  # the runs from after `file` to before `later_file`
    set_aside: OpenFile | None = None  # for a sample
    aim: str = AIMS[0]  # of the suggested threshold,
    catch: int = 90  # with the percentage of errors to catch,
    miss_cost: float = 5.0  # or the false alarms that a missed one is worth
    last_move: str = ""  # the slider's stamp
    unusable: list[str] = field(default_factory=list)  # parts of the address that opened this tab
    linked: dict[str, str] = field(default_factory=dict)  # the origin that it gave each file
    awaits_browser: bool = False  # which may know the tab that this one was before a reload
    next_page: str | None = None
    says: str = ""  # on arriving there
    usual: "Session | None" = None  # as the app starts, without an address

    @property
    def choice(self) -> Choice:
        return self.choices[self.scorer]

    @property
    def goal(self) -> Goal:
        return (Goal(), Goal(catch=self.catch / 100), Goal(miss_cost=self.miss_cost))[AIMS.index(self.aim)]

    def takes(self, option: Option) -> bool:
        return option in find_scorer(self.scorer).options

    def settings(self, scorer: str | None = None) -> Settings:
        choice = self.choices[scorer := scorer or self.scorer]
        model, weights = choice.model.strip() or None, choice.weights.strip() or None
        disclaimers = tuple(filter(str.strip, self.disclaimers.splitlines()))
        return Settings(
            scorer, choice.threshold, model, self.similarity, weights, self.min_sources, self.as_of, disclaimers
        )

    def changed_options(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in OPTIONS if getattr(self, name) != getattr(self.usual, name)}

    def changed_models(self) -> dict[str, tuple[str, str]]:
        """The model and weights of each scorer that has others than usual."""
        usual = self.usual.choices if self.usual else self.choices
        chosen = {name: (choice.model, choice.weights) for name, choice in self.choices.items()}
        return {name: pair for name, pair in chosen.items() if pair != (usual[name].model, usual[name].weights)}


def session() -> Session:
    return kept("session", _start)


def _start() -> Session:
    """A new session. Its settings come from the address, else the flags, else pyproject.toml, else the defaults."""
    flags = {name: os.environ.get(f"GROUNDING_APP_{name.upper()}") or None for name in ("scorer", "model")}
    settings = settings_from(config := read_config(), **flags)
    started = Session(
        settings.scorer, settings.similarity, settings.min_sources, settings.as_of, "\n".join(settings.disclaimers)
    )
    started.choices[settings.scorer] = Choice(settings.cut, settings.model or "", settings.weights or "")
    started.usual = deepcopy(started)
    if st.context.cookies.get(SCORER_COOKIE) == MEANING and not (flags["scorer"] or "scorer" in config):
        started.scorer = MEANING
    _follow_address(started, st.query_params.to_dict())
    if (path := os.environ.get("GROUNDING_APP_FILE")) and started.linked.get("file", Origin.COMMAND) == Origin.COMMAND:
        started.file = OpenFile.at(Path(path), Origin.COMMAND)
    return started


def _follow_address(started: Session, query: dict[str, str]) -> None:
    if (scorer := query.get("scorer", started.scorer)) in started.choices:
        started.scorer = scorer
    else:
        started.unusable.append(f"scorer={scorer}")
    for name, value in read_address(query, started.unusable):
        setattr(started.choice if name == "threshold" else started, name, value)
    started.linked = {slot: query[slot] for slot in SAMPLES if slot in query}
    started.awaits_browser = bool(started.linked)
    for slot in (slot for slot, origin in started.linked.items() if origin == Origin.SAMPLE):
        setattr(started, slot, open_sample(slot))


def open_sample(slot: str) -> OpenFile:
    return OpenFile.at(sample_path(SAMPLES[slot]), Origin.SAMPLE)
