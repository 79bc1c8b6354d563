"""A file that is open in the app: its cases, and its scores under each setting tried."""

import gc
from collections.abc import Callable
from dataclasses import replace

from grounding.batch import Result, check_case
from grounding.files.cases import Case, Reader
from grounding.files.columns import Columns
from grounding.files.opening import Source
from grounding.review.run import Run
from grounding.settings import Settings
from grounding.text.lazy import lazy

_RUNS_KEPT = 6
_ANSWERS_KEPT = 30_000


class Opened:
    def __init__(self, source: Source, columns: Columns | None = None, *, is_sample: bool = False) -> None:
        self.source, self.columns, self.is_sample = source, columns or Columns(), is_sample
        self.notices: list[str] = []
        self._results: dict[Settings, list[Result]] = {}
        self._runs: dict[Settings, Run] = {}

    @lazy
    def cases(self) -> list[Case]:
        self.notices.clear()
        return list(Reader(self.columns, notify=self.notices.append).read(self.source))

    def scored(self, settings: Settings) -> Run | None:
        return self._runs.get(replace(settings, threshold=None))

    def score(self, settings: Settings, on_progress: Callable[[int, int], None]) -> Run:
        """Score what is not yet scored. A rerun may interrupt this; the next call goes on from there."""
        settings = replace(settings, threshold=None)
        if settings not in self._results:
            while self._results and len(self._results) >= min(_RUNS_KEPT, _ANSWERS_KEPT / len(self.cases)):
                oldest = next(iter(self._results))
                del self._results[oldest]
                self._runs.pop(oldest, None)
        results = self._results.setdefault(settings, [])
        while len(results) < len(self.cases):
            on_progress(len(results), len(self.cases))
            results.append(check_case(self.cases[len(results)], settings))
        self._runs[settings] = Run(results)
        # Millions of lasting objects would make every full collection a visible pause.
        gc.unfreeze()
        gc.collect()
        gc.freeze()
        return self._runs[settings]
