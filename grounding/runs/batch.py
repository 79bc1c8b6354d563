"""Checking many cases, in order, here or on any executor."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, Future
from dataclasses import replace
from itertools import islice
from typing import NamedTuple, ParamSpec, TypeVar

from grounding.errors import InputError, ScorerError
from grounding.files.cases import Case
from grounding.judging.pipeline import check_answer
from grounding.judging.settings import Settings
from grounding.report import Report

T = TypeVar("T")
P = ParamSpec("P")

REQUESTS_AT_ONCE = 4


class Result(NamedTuple):
    case: Case
    report: Report


class Requests(Executor):
    """Threads for work that waits on a server. Unlike a pool's, they do not hold up Ctrl+C until it replies."""

    def __init__(self, at_once: int = REQUESTS_AT_ONCE) -> None:
        self._turns = threading.Semaphore(at_once)

    def submit(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        future: Future[T] = Future()

        def run() -> None:
            with self._turns:
                if future.set_running_or_notify_cancel():
                    try:
                        future.set_result(work(*args, **kwargs))
                    except Exception as error:
                        future.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        return future


def check_case(case: Case, settings: Settings) -> Result:
    """The case with its report, which has an `error` for bad input or a scorer that fails on it.

    A model that cannot load still raises: it would fail every row.
    """
    error = case.error
    if error is None:
        try:
            return Result(
                case, check_answer(case.answer, case.chunks, case.question, settings, reference=case.reference)
            )
        except (InputError, ScorerError) as cause:
            case, error = replace(case, scorer_failed=isinstance(cause, ScorerError)), f"{case.place}: {cause}"
    return Result(case, Report("", (), (), settings.scorer, settings.cut, error=error))


def check_cases(cases: list[Case], settings: Settings) -> list[Result]:
    return [check_case(case, settings) for case in cases]


def in_batches(
    work: Callable[[list[Case]], T],
    cases: Iterable[Case],
    settings: Settings,
    executor: Executor | None,
    workers: int = 8,
) -> Generator[T, None, None]:
    """`work` over small batches, in order. Only a few are under way at once, so memory stays flat."""
    size = 1 if executor is None or settings.entry.is_slow else 48
    cases = iter(cases)
    batches = iter(lambda: list(islice(cases, size)), [])
    if executor is None:
        yield from map(work, batches)
        return
    pending: deque[Future[T]] = deque()
    try:
        for batch in batches:
            pending.append(executor.submit(work, batch))
            if len(pending) > 4 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()
