"""Slow scoring, on a thread of its own, so that the page never waits for it."""

import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Generic, TypeVar

from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

P = TypeVar("P")
T = TypeVar("T")
_JOBS_KEPT = 8


class _UnwantedError(Exception):
    pass


class Job(Generic[P, T]):
    """Work on a thread. It calls `step` as it goes, and leaves its `parts` and then its `result` or `error`."""

    def __init__(self, work: Callable[["Job[P, T]"], T], is_wanted: Callable[[], bool]) -> None:
        self._work, self._is_wanted = work, is_wanted
        self._tab: str | None = None
        self.parts: list[P] = []
        self.result: T | None = None
        self._thread: threading.Thread | None = None
        self._starting = threading.Lock()
        self.error: Exception | None = None
        self.is_stopped = False  # by the user, so that no rerun starts it again

    @property
    def is_running(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    def keep_going(self, patience: float = 0.15) -> None:
        """Start it unless it runs, was stopped or has failed. The short wait spares a cached result a flicker."""
        with self._starting:
            if self.is_running or self.is_stopped or self.error:
                return
            context = get_script_run_ctx()
            self._tab = context.session_id if context else None
            self._thread = threading.Thread(target=self._run, daemon=True)
            self._thread.start()
        self._thread.join(patience)

    def stop(self) -> None:
        self.is_stopped = True

    def resume(self) -> None:
        self.is_stopped, self.error = False, None

    def step(self, *parts: P) -> None:
        """Take any new parts, and end the work if it is stopped or unwanted, or its tab is closed."""
        self.parts += parts
        is_closed = self._tab and runtime.exists() and not runtime.get_instance().is_active_session(self._tab)
        if self.is_stopped or is_closed or not self._is_wanted():
            raise _UnwantedError

    def _run(self) -> None:
        try:
            with suppress(_UnwantedError):
                self.result = self._work(self)
        except Exception as error:
            self.error = error


class Jobs(Generic[P, T]):
    """The latest jobs by their keys, so that a rerun finds the one that it started. Only wanted ones go on."""

    def __init__(self) -> None:
        self._jobs: dict[Hashable, Job[P, T]] = {}
        self._wanted: set[Hashable] = set()

    def get(self, key: Hashable, work: Callable[[Job[P, T]], T]) -> Job[P, T]:
        """The job of that key, made if it is new. It is wanted until `rest`."""
        self._wanted.add(key)
        if key not in self._jobs:
            self._jobs = dict(list(self._jobs.items())[1 - _JOBS_KEPT :])
            self._jobs[key] = Job(work, lambda: key in self._wanted)
        return self._jobs[key]

    def rest(self, *, but: Hashable = None) -> None:
        """Have each job end at its next step, unless it is asked for again."""
        self._wanted &= {but}
