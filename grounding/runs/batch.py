"""Checking many cases, in order, here or on any executor."""

import threading
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from itertools import islice
from typing import NamedTuple, ParamSpec, TypeVar

from grounding.errors import InputError, ScorerError
from grounding.files.cases import Case
from grounding.files.verdicts import Verdict
from grounding.judging.pipeline import check_answer
from grounding.judging.settings import Settings
from grounding.report import AnswerStatus, Citation, Report, Status
from grounding.runs.verdicts.claim_review import ClaimReview, ReviewStatus, after_review, claim_reviews, is_raised

T = TypeVar("T")
P = ParamSpec("P")

REQUESTS_AT_ONCE = 4


class Result(NamedTuple):
    case: Case
    report: Report


class Fault(StrEnum):
    """What a gate can fail on. `unchecked` counts answers, and the others claims."""

    FLAGGED = "flagged"
    UNSUPPORTED = "unsupported"
    WRONG_NUMBER = "wrong-number"
    CONTRADICTED = "contradicted"
    DOUBTFUL = "doubtful"
    OUTDATED = "outdated"
    MISSING_CITATION = "missing-citation"
    UNCHECKED = "unchecked"


def faults_of(report: Report) -> Iterator[Fault]:
    """Each fault of an answer. One claim may have several."""
    for claim in report.claims:
        has = {
            Fault.FLAGGED: claim.flagged,
            Fault.UNSUPPORTED: claim.status is Status.UNSUPPORTED,
            Fault.WRONG_NUMBER: claim.status is Status.WRONG_NUMBER or claim.has_wrong_number,
            Fault.CONTRADICTED: claim.status is Status.CONTRADICTED or claim.has_contradiction,
            Fault.DOUBTFUL: claim.doubtful,
            Fault.OUTDATED: claim.outdated,
            Fault.MISSING_CITATION: claim.citation is Citation.MISSING,
        }
        yield from filter(has.__getitem__, has)
    if report.error is None and report.unflagged_status is AnswerStatus.UNCHECKED:
        yield Fault.UNCHECKED


@dataclass(slots=True)
class Totals:
    """The counts of a run, in which verdicts overrule the scorer."""

    answers: Counter[AnswerStatus] = field(default_factory=Counter)
    claims: Counter[Status] = field(default_factory=Counter)
    faults: Counter[Fault] = field(default_factory=Counter)
    unverified: int = 0  # claims
    blank: int = 0  # answers
    signature: str = ""
    review_statuses: Counter[ReviewStatus] = field(default_factory=Counter)
    judged: int = 0  # answers with a verdict

    def add(self, report: Report, verdicts: Sequence[Verdict] = ()) -> None:
        if verdicts:
            self.judged += 1
            reviews = claim_reviews(report, verdicts)
            self.review_statuses.update(map(ClaimReview.review_status, reviews, map(is_raised, report.claims)))
            report = after_review(report, verdicts)
        else:
            self.review_statuses[ReviewStatus.OPEN] += sum(map(is_raised, report.claims))
        self.answers[report.status] += 1
        self.claims.update(claim.status for claim in report.claims)
        self.faults.update(faults_of(report))
        self.unverified += report.unverified
        self.blank += report.blank and not report.checked
        if report.error is None:
            self.signature = report.signature

    def merge(self, other: "Totals") -> None:
        for name in (one.name for one in fields(self) if one.name != "signature"):
            setattr(self, name, getattr(self, name) + getattr(other, name))
        self.signature = other.signature or self.signature

    @property
    def checked(self) -> int:
        return self.claims.total() - self.claims[Status.SKIPPED]

    @property
    def supported_share(self) -> float | None:
        """The share of supported claims. An unverified claim and a blank answer each count as one that is not."""
        return self.claims[Status.SUPPORTED] / (self.checked + self.unverified + self.blank) if self.checked else None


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
            return Result(case, check_answer(case.answer, case.chunks, case.question, settings))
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
