"""Scoring on a thread of its own, so that the page never waits long for it."""

import threading
from collections.abc import Callable, Hashable
from contextlib import suppress

from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from grounding.report import Claim, Report

_JOBS_KEPT = 12


class _UnwantedError(Exception):
    pass


class Job:
    """Work on a thread. It calls `step` as it goes, and leaves any `claims`, and then any `report` or its `error`."""

    def __init__(self, work: Callable[["Job"], Report | None]) -> None:
        context = get_script_run_ctx()
        self._work, self._tab, self._starting = work, context and context.session_id, threading.Lock()
        self._thread = threading.Thread()
        self.claims: list[Claim] = []
        self.report: Report | None = None
        self.error: Exception | None = None
        self.steps = 0
        self.is_wanted = True
        self.is_stopped = False  # by the user, so that no rerun starts it again

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def keep_going(self, patience: float) -> None:
        """Start it unless it runs, was stopped or has failed. The wait, in seconds, spares quick work a flicker."""
        with self._starting:
            if self.is_running or self.is_stopped or self.error:
                return
            self._thread = threading.Thread(target=self._run, daemon=True)
            self._thread.start()
        self._thread.join(patience)

    def stop(self) -> None:
        self.is_stopped = True

    def resume(self) -> None:
        self.is_stopped, self.error = False, None

    def step(self, *claims: Claim) -> None:
        """Take any new claims, and end the work if it is stopped or unwanted, or its tab is closed."""
        self.claims += claims
        self.steps += 1
        is_closed = self._tab and runtime.exists() and not runtime.get_instance().is_active_session(self._tab)
        if self.is_stopped or is_closed or not self.is_wanted:
            raise _UnwantedError

    def _run(self) -> None:
        try:
            with suppress(_UnwantedError):
                self.report = self._work(self)
        except Exception as error:
            self.error = error


class Jobs:
    """The latest jobs by what they score, so that a rerun finds the one that it started."""

    def __init__(self) -> None:
        self._jobs: dict[Hashable, Job] = {}
        self._asked: set[Job] = set()

    def get(self, key: Hashable, work: Callable[[Job], Report | None]) -> Job:
        """The job of that key, made if it is new."""
        if key not in self._jobs:
            for old in list(self._jobs)[: 1 - _JOBS_KEPT]:
                self._jobs.pop(old).is_wanted = False
            self._jobs[key] = Job(work)
        (job := self._jobs[key]).is_wanted = True
        self._asked.add(job)
        return job

    def rest(self) -> None:
        """Have each job that nobody has asked for since the last call end at its next step."""
        asked, self._asked = self._asked, set()
        for job in list(self._jobs.values()):
            job.is_wanted = job in asked
