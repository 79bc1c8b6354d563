"""A file that is open in the app: its cases, the verdicts on them, and its scores under each setting tried."""

import threading
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial

from grounding.files.cases import Case, Reader
from grounding.files.opening import InputFile
from grounding.files.plan import Plan
from grounding.judging.scorers.registry import Option
from grounding.judging.settings import Settings
from grounding.reading.lazy import lazy
from grounding.runs.batch import Requests, Result, check_cases, in_batches
from grounding.runs.run import Run
from grounding.runs.verdicts.exchange import as_downloaded, enclosed_histories
from grounding.runs.verdicts.following import Following
from grounding.runs.verdicts.history import by_answer

_RUNS_KEPT = 6
_ANSWERS_KEPT = 30_000


class OpenFile:
    """A file with its cases and scores. Two threads may use it at once. Its `settings` have no threshold."""

    def __init__(self, given: InputFile, reader: Reader | None = None, path: str | None = None) -> None:
        self.given, self.reader, self.path = given, reader or Reader(), path
        self.notices: list[str] = []
        self._results: dict[Settings, list[Result]] = {}
        self._runs: dict[Settings, Run] = {}
        self._lock = threading.RLock()

    @lazy
    def plan(self) -> Plan:
        return self.reader.plan(self.given)

    @lazy
    def _read(self) -> tuple[list[Case], Following]:
        notices: list[str] = []
        read = list(replace(self.reader, notify=notices.append, on_plan=lambda *_: None).read(self.given))
        cases, enclosed, self.notices = (
            list(map(as_downloaded, read)),
            by_answer(enclosed_histories(read, notices)),
            notices,
        )
        return cases, Following(cases, enclosed)

    @property
    def cases(self) -> list[Case]:
        return self._read[0]

    @property
    def following(self) -> Following:
        """The verdicts on its answers, with any that came in it."""
        return self._read[1]

    @lazy
    def is_model_labelled(self) -> bool:
        return any(case.extra.get("labelled_by") == "model" for case in self.cases)

    def score(self, settings: Settings, on_answer: Callable[[], None]) -> None:
        """Score what is not yet scored. `on_answer` may raise to interrupt this; the next call goes on from there."""
        cases = self.cases
        with self._lock:
            while settings not in self._results and len(self._results) >= min(_RUNS_KEPT, _ANSWERS_KEPT / len(cases)):
                self.forget(next(iter(self._results)))
            results = self._results.setdefault(settings, [])
        first, threads = len(results), Requests() if Option.SERVER in settings.entry.options else None
        batches = in_batches(partial(check_cases, settings=settings), cases[first:], settings, threads, 1)
        with closing(batches):
            for place, (result,) in enumerate(batches, first):
                with self._lock:
                    if len(results) == place:
                        results.append(result)
                on_answer()

    def forget(self, settings: Settings) -> None:
        """Drop the scores under these settings, so that the file is scored again."""
        with self._lock:
            self._results.pop(settings, None)
            self._runs.pop(settings, None)

    def count_scored(self, settings: Settings) -> int:
        return len(self._results.get(settings, ()))

    def scored(self, settings: Settings) -> Run | None:
        """The answers that are scored so far, if there are any."""
        results, run = list(self._results.get(settings, ())), self._runs.get(settings)
        if results and (run is None or len(run.results) < len(results)):
            run = self._runs[settings] = Run(results)
        return run

    def results(self, run: Run, settings: Settings) -> list[Result]:
        """A result for every answer. One not yet scored is an error, so that a part never passes for the whole file."""
        waiting = [replace(case, error=f"{case.place}: not scored yet.") for case in self.cases[len(run.results) :]]
        return [*(run.at(row, settings.cut) for row in range(len(run.results))), *check_cases(waiting, settings)]
