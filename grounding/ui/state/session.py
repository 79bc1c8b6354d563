"""What one browser tab holds across reruns and pages."""

import datetime as dt
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import streamlit as st

from grounding.errors import InputError
from grounding.files.config import read_config, settings_from
from grounding.files.opening import InputFile
from grounding.scorers.registry import SCORERS, Option, find_scorer
from grounding.settings import Settings
from grounding.ui.state.open_file import OpenFile

T = TypeVar("T")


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
    download_sizes: dict[str, int] = field(default_factory=dict)  # by model
    may_load: set[str] = field(default_factory=set)  # the models that are here, or may be downloaded
    file: OpenFile | None = None
    later_file: OpenFile | None = None

    @property
    def choice(self) -> Choice:
        return self.choices[self.scorer]

    def takes(self, option: Option) -> bool:
        return option in find_scorer(self.scorer).options

    def settings(self, scorer: str | None = None) -> Settings:
        choice = self.choices[scorer := scorer or self.scorer]
        model, weights = choice.model.strip() or None, choice.weights.strip() or None
        disclaimers = tuple(filter(str.strip, self.disclaimers.splitlines()))
        return Settings(
            scorer, choice.threshold, model, self.similarity, weights, self.min_sources, self.as_of, disclaimers
        )

    def keep_in_url(self) -> None:
        wanted = {"scorer": self.scorer, "threshold": f"{self.choice.threshold:g}"}
        if self.takes(Option.SIMILARITY):
            wanted["similarity"] = f"{self.similarity:g}"
        if st.query_params.to_dict() != wanted:
            st.query_params.from_dict(wanted)


def kept(name: str, make: Callable[[], T]) -> T:
    """This tab's object of that name, made on first use."""
    if f"kept-{name}" not in st.session_state:
        st.session_state[f"kept-{name}"] = make()
    found: T = st.session_state[f"kept-{name}"]
    return found


def session() -> Session:
    return kept("session", _start)


def _start() -> Session:
    """Settings come from the address, else the command's flags, else pyproject.toml, else the defaults.

    The address can choose only among the scorers that the app already has, so a link never names code to import.
    """
    flags = {name: os.environ.get(f"GROUNDING_APP_{name.upper()}") or None for name in ("scorer", "model")}
    settings = settings_from(read_config(), **flags)
    started = Session(
        settings.scorer, settings.similarity, settings.min_sources, settings.as_of, "\n".join(settings.disclaimers)
    )
    started.choices[settings.scorer] = Choice(settings.cut, settings.model or "", settings.weights or "")
    if st.query_params.get("scorer") in started.choices:
        started.scorer = st.query_params["scorer"]
    for owner, name in ((started.choice, "threshold"), (started, "similarity")):
        with suppress(KeyError, ValueError):
            if 0 <= (value := float(st.query_params[name])) <= 1:
                setattr(owner, name, value)
    if path := os.environ.get("GROUNDING_APP_FILE"):
        try:
            started.file = OpenFile(InputFile(Path(path).name, Path(path).read_bytes()))
        except OSError as error:
            raise InputError(f"{path} cannot be opened: {error.strerror}.") from None
    return started
