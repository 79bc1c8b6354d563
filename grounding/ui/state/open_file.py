"""A file that is open in the app: its cases, and its scores under each setting tried."""

import threading
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from enum import StrEnum
from functools import partial
from pathlib import Path

from grounding.errors import InputError
from grounding.files.cases import Case, Reader
from grounding.files.columns import Columns
from grounding.files.opening import InputFile
from grounding.judging.scorers.registry import Option
from grounding.judging.settings import Settings
from grounding.reading.lazy import lazy
from grounding.runs.batch import Requests, Result, check_cases, in_batches
from grounding.runs.run import Run
from grounding.runs.verdicts.following import Following
from grounding.runs.verdicts.history import Verdicts, text_key
from grounding.ui.state.background import Jobs

_RUNS_KEPT = 6
_ANSWERS_KEPT = 30_000


class Origin(StrEnum):
    """Where a file came from, as the address names it."""

    SAMPLE = "sample"
    COMMAND = "given"
    UPLOAD = "own"


class OpenFile:
    """A file with its cases and scores. Two threads may use it at once, as a rerun starts before the last stops."""

    def __init__(
        self,
        given: InputFile,
        columns: Columns | None = None,
        *,
        origin: Origin = Origin.UPLOAD,
        path: str | None = None,
        replaced: "OpenFile | None" = None,
    ) -> None:
        self._replaced, self._is_read = replaced, False
        self.given, self.columns, self.origin, self.path = given, columns or Columns(), origin, path
        self.notices: list[str] = []
        self._results: dict[Settings, list[Result]] = {}
        self._runs: dict[Settings, Run] = {}
        self._parts: dict[Settings, tuple[float, Run]] = {}
        self.jobs: Jobs[None, None] = Jobs()
        self._lock = threading.RLock()

    @classmethod
    def at(cls, path: Path, origin: Origin) -> "OpenFile":
        try:
            return cls(InputFile(path.name, path.read_bytes()), origin=origin, path=str(path))
        except OSError as error:
            raise InputError(f"{path} cannot be opened: {error.strerror}.") from None

    @property
    def is_as_on_disk(self) -> bool:
        try:
            return self.path is None or Path(self.path).read_bytes() == self.given.data
        except OSError:
            return False

    def with_columns(self, columns: Columns) -> "OpenFile":
        return OpenFile(self.given, columns, origin=self.origin, path=self.path, replaced=self.fallback)

    @lazy
    def following(self) -> Following:
        return Following(self.cases, {})

    @lazy
    def is_model_labelled(self) -> bool:
        return any(case.extra.get("labelled_by") == "model" for case in self.cases)

    @lazy
    def keys(self) -> frozenset[str]:
        return frozenset(text_key(case) for case in self.cases if case.error is None)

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

    def scored(self, settings: Settings) -> Run | None:
        return self._runs.get(replace(settings, threshold=None))

    def score(self, settings: Settings, on_progress: Callable[[int, int], None]) -> Run:
        """Score what is not yet scored. A rerun may interrupt this; the next call goes on from there."""
        settings, cases = replace(settings, threshold=None), self.cases
        with self._lock:
            while settings not in self._results and len(self._results) >= min(_RUNS_KEPT, _ANSWERS_KEPT / len(cases)):
                self.forget(next(iter(self._results)))
            results = self._results.setdefault(settings, [])
        first, threads = len(results), Requests() if Option.SERVER in settings.entry.options else None
        on_progress(first, len(cases))
        batches = in_batches(partial(check_cases, settings=settings), cases[first:], settings, threads, 1)
        with closing(batches):
            for place, (result,) in enumerate(batches, first):
                with self._lock:
                    if len(results) == place:
                        results.append(result)
                if place + 1 < len(cases):
                    on_progress(place + 1, len(cases))
        return self._runs.setdefault(settings, Run(results))

    def forget(self, settings: Settings) -> None:
        """Drop the scores under these settings, so that the file is scored again."""
        with self._lock:
            for held in (self._results, self._runs, self._parts):
                held.pop(replace(settings, threshold=None), None)

    def count_scored(self, settings: Settings) -> int:
        return len(self._results.get(replace(settings, threshold=None), ()))

    def scored_so_far(self, settings: Settings, *, at_most_old: float) -> Run | None:
        """The answers scored so far. A large run takes a moment to make, so one may be reused for some seconds."""
        settings = replace(settings, threshold=None)
        made, part = self._parts.get(settings, (0.0, None))
        results = list(self._results.get(settings, ()))
        if results and (part is None or (len(results) > len(part.results) and time.monotonic() - made >= at_most_old)):
            part = Run(results)
            self._parts[settings] = time.monotonic(), part
        return part

    def results(self, run: Run, settings: Settings, verdicts: Verdicts) -> list[Result]:
        """A result for every answer. One not yet scored is an error, so that a part never passes for the whole file."""
        run.update(verdicts)
        waiting = [replace(case, error=f"{case.place}: not scored yet.") for case in self.cases[len(run.results) :]]
        scored = (run.at(row, settings.cut) for row in range(len(run.results)))
        return [*scored, *check_cases(waiting, settings)]
