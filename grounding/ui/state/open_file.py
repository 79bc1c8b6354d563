"""A file that is open in the app: its cases, and its scores under each setting tried."""

import threading
from collections.abc import Callable
from dataclasses import replace

from grounding.batch import Result, check_case
from grounding.files.cases import Case, Reader
from grounding.files.columns import Columns
from grounding.files.opening import InputFile
from grounding.lazy import lazy
from grounding.review.scored_file import ScoredFile
from grounding.settings import Settings

_RUNS_KEPT = 6
_ANSWERS_KEPT = 30_000


class OpenFile:
    """A rerun starts a new thread before the old one has stopped, so two may be reading and scoring at once."""

    def __init__(
        self,
        given: InputFile,
        columns: Columns | None = None,
        *,
        is_sample: bool = False,
        replaced: "OpenFile | None" = None,
    ) -> None:
        self._replaced, self._is_read = replaced, False
        self.given, self.columns, self.is_sample = given, columns or Columns(), is_sample
        self.notices: list[str] = []
        self._results: dict[Settings, list[Result]] = {}
        self._runs: dict[Settings, ScoredFile] = {}
        self._lock = threading.Lock()

    @lazy
    def cases(self) -> list[Case]:
        notices: list[str] = []
        cases = list(Reader(self.columns, notify=notices.append).read(self.given))
        self.notices, self._replaced, self._is_read = notices, None, True
        return cases

    @property
    def fallback(self) -> "OpenFile | None":
        """The file to go back to: the one that was open before, until this one has been read."""
        return self if self._is_read else self._replaced

    def scored(self, settings: Settings) -> ScoredFile | None:
        return self._runs.get(replace(settings, threshold=None))

    def score(self, settings: Settings, on_progress: Callable[[int, int], None]) -> ScoredFile:
        """Score what is not yet scored. A rerun may interrupt this; the next call goes on from there."""
        settings, cases = replace(settings, threshold=None), self.cases
        with self._lock:
            while settings not in self._results and len(self._results) >= min(_RUNS_KEPT, _ANSWERS_KEPT / len(cases)):
                oldest = next(iter(self._results))
                del self._results[oldest]
                self._runs.pop(oldest, None)
            results = self._results.setdefault(settings, [])
        while (place := len(results)) < len(cases):
            on_progress(place, len(cases))
            result = check_case(cases[place], settings)
            with self._lock:
                if len(results) == place:
                    results.append(result)
        return self._runs.setdefault(settings, ScoredFile(results))
