"""Slow scoring, on a thread of its own, so that the page never waits for it."""

import threading
from collections.abc import Callable
from contextlib import suppress

from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx


class _UnwantedError(Exception):
    pass


class Job:
    """`work` is given a function to call between steps, which ends it once it is unwanted or its tab is closed."""

    def __init__(self, work: Callable[[Callable[[], None]], None], is_wanted: Callable[[], bool]) -> None:
        self._work, self._is_wanted = work, is_wanted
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
            self._thread = threading.Thread(target=self._run, args=(context and context.session_id,), daemon=True)
            self._thread.start()
        self._thread.join(patience)

    def stop(self) -> None:
        self.is_stopped = True

    def resume(self) -> None:
        self.is_stopped, self.error = False, None

    def _run(self, tab: str | None) -> None:
        def go_on() -> None:
            is_closed = tab and runtime.exists() and not runtime.get_instance().is_active_session(tab)
            if self.is_stopped or is_closed or not self._is_wanted():
                raise _UnwantedError

        try:
            with suppress(_UnwantedError):
                self._work(go_on)
        except Exception as error:
            self.error = error
