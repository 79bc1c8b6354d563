"""The state of one browser tab: its choices, and what the app holds for it in memory."""

import hashlib
import os
import re
import secrets
from collections import deque
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import streamlit as st

from grounding.errors import InputError
from grounding.files.config import read_config, settings_from
from grounding.files.opening import InputFile
from grounding.files.samples import sample_path
from grounding.files.verdicts import home
from grounding.judging.scorers.registry import MEANING
from grounding.runs.open_file import OpenFile
from grounding.runs.verdicts.store import Store
from grounding.ui.state.background import Jobs
from grounding.ui.state.choices import Choice, Choices
from grounding.ui.state.messages import Inbox

T = TypeVar("T")
BROWSER_COOKIE, SCORER_COOKIE = "grounding-browser", "grounding-scorer"
SAMPLES = {"sample": "batch.jsonl", "sample-after": "batch-after.jsonl"}  # by their ids
GIVEN = "given"  # the id of the file that the command named
_FILES_KEPT = 6  # by a tab, beside those in use

# Files by browser and id, while a tab holds them or they are among the last opened, so that a reload finds them.
_files: WeakValueDictionary[tuple[str, str], OpenFile] = WeakValueDictionary()
_last_opened: deque[OpenFile] = deque(maxlen=3)
_store = lru_cache(maxsize=1)(Store)


def store() -> Store:
    """The store of verdicts, which all tabs share."""
    return _store(home())


@dataclass
class Session:
    """One tab. Only its `choices` need to outlast it: the rest is made again, or sent again by the browser."""

    choices: Choices
    usual: Choices  # as the app starts, without an address
    browser: str = field(default_factory=lambda: secrets.token_hex(16))
    id: str = field(default_factory=secrets.token_hex)
    files: dict[str, OpenFile] = field(default_factory=dict)
    text_jobs: Jobs = field(default_factory=Jobs)
    file_jobs: Jobs = field(default_factory=Jobs)
    inbox: Inbox = field(default_factory=Inbox)
    notice: str = ""  # for the top of the next page that is drawn
    next_page: str = ""
    drawn_page: str = ""  # whose widgets the browser has
    _held: dict[object, Any] = field(default_factory=dict)

    @property
    def reviewer(self) -> str:
        """The name that was last typed in this browser."""
        return store().saved.reviewers.get(self.browser, "")

    def recognise(self, cookie: object) -> None:
        if isinstance(cookie, str) and re.fullmatch("[0-9a-f]{32}", cookie):
            self.browser = cookie

    def held(self, kind: type[T]) -> T:
        """This tab's one object of a type, made on first use."""
        return self.memo(kind, None, kind)

    def memo(self, name: object, key: object, make: Callable[[], T]) -> T:
        """What `make` gave the last time under this name, unless the key has changed since."""
        if name not in self._held or self._held[name][0] != key:
            self._held[name] = key, make()
        made: T = self._held[name][1]
        return made

    def file(self, name: str) -> OpenFile | None:
        """The file of that id. An upload is found only in the browser that opened it, and until the app stops."""
        if name in self.files:
            return self.files[name]
        found, given = _files.get((self.browser, name)), os.environ.get("GROUNDING_APP_FILE")
        if path := sample_path(SAMPLES[name]) if name in SAMPLES else name == GIVEN and given and Path(given):
            try:
                on_disk = InputFile(path.name, path.read_bytes())
            except OSError as error:
                raise InputError(f"{path} cannot be opened: {error.strerror}.") from None
            found = found if found and found.given == on_disk else OpenFile(on_disk, path=str(path))
        if found:
            self.hold(name, found)
        return found

    def upload(self, given: InputFile) -> str:
        """Hold an uploaded file, and return its id, which is the same whenever it is opened."""
        name = hashlib.sha256(ascii(given.name).encode() + (given.data or b"")).hexdigest()[:12]
        self.hold(name, self.file(name) or OpenFile(given))
        return name

    def hold(self, name: str, opened: OpenFile) -> None:
        kept = {*list(self.files)[1 - _FILES_KEPT :], *self.choices.file, *self.choices.runs}
        self.files = {other: file for other, file in self.files.items() if other in kept} | {name: opened}
        _files[self.browser, name] = opened
        _last_opened.append(opened)


def session() -> Session:
    if "session" not in st.session_state:
        st.session_state["session"] = _start()
    found: Session = st.session_state["session"]
    return found


def chosen() -> Choices:
    return session().choices


def _start() -> Session:
    """A new session. Its choices come from the address, else the flags, else pyproject.toml, else the defaults."""
    flags = {name: os.environ.get(f"GROUNDING_APP_{name.upper()}") or None for name in ("scorer", "model")}
    settings = settings_from(config := read_config(), **flags)
    usual = Choices(scorer=settings.scorer, similarity=settings.similarity, min_sources=settings.min_sources)
    usual.as_of, usual.disclaimers = settings.as_of, "\n".join(settings.disclaimers)
    usual.scorers[settings.scorer] = Choice(settings.cut, settings.model or "", settings.weights or "")
    started = Session(choices := deepcopy(usual), usual)
    started.recognise(st.context.cookies.get(BROWSER_COOKIE))
    choices.file = [GIVEN] if os.environ.get("GROUNDING_APP_FILE") else []
    if st.context.cookies.get(SCORER_COOKIE) == MEANING and not (flags["scorer"] or "scorer" in config):
        choices.scorer = MEANING
    if unusable := choices.read({name: st.query_params.get_all(name) for name in st.query_params}):
        started.notice = f"The address has settings that cannot be used here: {', '.join(unusable)}."
    return started
