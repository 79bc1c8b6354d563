"""Checking, gating and comparing many answers from Python."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import suppress
from functools import partial
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from grounding.api.answers import check, settings_for
from grounding.errors import ArgumentError, InputError, require_kind
from grounding.files.cases import Case, Reader
from grounding.files.config import COLUMN_OPTIONS, columns_from, read_config, settings_from
from grounding.files.nested import as_data
from grounding.files.opening import InputFile
from grounding.files.row import Row
from grounding.files.shapes.chats import messages_in
from grounding.judging.scorers.registry import Option
from grounding.judging.settings import OPTIONS, Settings
from grounding.repair.edits import EditKind
from grounding.repair.suggestions import fix_answer
from grounding.report import Report, Status
from grounding.runs.batch import Requests, Result, check_cases, in_batches
from grounding.runs.gate import GATE_OPTIONS, Decision, Limits, read_limits
from grounding.runs.totals import Totals
from grounding.runs.verdicts.given import Given

if TYPE_CHECKING:
    import pandas as pd

    from grounding.runs.comparing.comparison import Comparison

Cases: TypeAlias = "pd.DataFrame | Iterable[Mapping[str, Any]] | str | PathLike[str]"
_COUNTS = {status.replace("-", "_"): status for status in Status}
_COLUMNS = ("id", "question", "answer", "status", "supported_share", *_COUNTS, "error", "outcome")


def check_many(cases: Cases, *, executor: Executor | None = None, **options: Any) -> pd.DataFrame:
    """Check a DataFrame, some dicts or a file, and give a row an answer, in order.

    `options` are those of `check`, and `answer_column`, `chunks_column`, `question_column`, `id_column` and
    `reference_column`. A bad row gets the status `error` and does not stop the others. A DataFrame keeps its index.
    """
    import pandas as pd

    if executor is not None and not hasattr(executor, "submit"):
        raise ArgumentError(f"The executor must be one of concurrent.futures, not a {type(executor).__name__}.")
    rows = []
    for case, report in _checked(cases, *_split("check_many", options), executor=executor):
        counts = (report.counts[status] for status in _COUNTS.values())
        found = (
            str(report.status),
            report.supported_share,
            *counts,
            report.error,
            report.outcome and str(report.outcome),
        )
        extra = {f"{name} (input)" if name in (*_COLUMNS, "report") else name: v for name, v in case.extra.items()}
        rows.append(dict(zip(_COLUMNS, (case.id, case.question, case.answer, *found), strict=True)) | extra)
        rows[-1]["report"] = report
    index = cases.index if isinstance(cases, pd.DataFrame) and len(cases) == len(rows) else None
    try:
        return pd.DataFrame(rows, index=index, columns=None if rows else [*_COLUMNS, "report"])
    except UnicodeError:  # pandas' own strings cannot hold half an emoji
        frame = pd.DataFrame(rows, index=index, dtype=object)
        for name in frame:
            with suppress(UnicodeError):
                frame[name] = frame[name].infer_objects()
        return frame


def compare(before: Cases, after: Cases, *later: Cases, verdicts: Iterable[Any] = (), **options: Any) -> Comparison:
    """Compare the last run with the first. Each is what `check_many` takes or gives, and so are `options`.

    With `verdicts`, which are files of exported ones, its `errors` say what became of those that they confirm.
    """
    from grounding.runs.comparing.comparison import Comparison
    from grounding.runs.run import Run

    (settings, reader), given, reviewed = _split("compare", options), (before, after, *later), _given(verdicts)
    names = [fspath(one) if isinstance(one, str | PathLike) else f"run {n}" for n, one in enumerate(given, 1)]
    scored = (_results_in(one, settings) or _checked(one, settings, reader) for one in given)
    runs = [Run([Result(reviewed.attach(case), report) for case, report in results]) for results in scored]
    reviewed.note_unused()
    return Comparison(runs, names, settings.cut)


class Gate:
    """What an answer or a run must meet. It never changes, so threads may share one.

    `fail_under` is the least share of all claims that must be supported, `min_supported` that of each answer, which
    may then have no wrong number or contradiction. `fail_on` names faults of which one is enough. With none of the
    three, every claim must be supported. `options` are those of `check_many`.

    >>> gate = Gate(min_supported=0.9)
    >>> print(gate.judge(gate.check("The lift carries 90 visitors.", ["The lift carries 46 visitors."])))
    Gate failed: 1 wrong-number claim; 1 answer with under 90% of claims supported.
    """

    def __init__(
        self,
        *,
        fail_under: float | None = None,
        fail_on: str | Iterable[str] | None = None,
        min_supported: float | None = None,
        **options: Any,
    ) -> None:
        self._limits = read_limits(fail_under, fail_on, min_supported) or Limits(min_supported=1)
        self._settings, self._reader = _split("Gate", options, *GATE_OPTIONS)
        self._options = {name: value for name, value in options.items() if name in OPTIONS and value is not None}

    @classmethod
    def from_project(cls, folder: str | PathLike[str] | None = None, **options: Any) -> Self:
        """The gate of `[tool.grounding]`, in the nearest pyproject.toml from `folder` up. `options` override it."""
        require_kind("folder", folder, str | PathLike | None, "a path")
        if not (config := read_config(start := Path(folder or Path.cwd()))):
            raise InputError(f"No pyproject.toml in or above {start} has settings under [tool.grounding].")
        merged = settings_from(config, **{name: options.pop(name) for name in OPTIONS if name in options})
        kept = {name: config[name] for name in (*GATE_OPTIONS, *COLUMN_OPTIONS) if name in config}
        chosen: dict[str, Any] = {name: getattr(merged, name) for name in OPTIONS}
        chosen["scorer"] = merged.own or merged.scorer
        return cls(**kept | chosen | options)

    def check(
        self, answer: Any, chunks: Iterable[Any], *, question: str | None = None, reference: str | None = None
    ) -> Report:
        """The report on an answer under the gate's settings. A marker that names no chunk is flagged, not raised."""
        return check(answer, chunks, question=question, reference=reference, strict=False, **self._options)

    def mend(self, report: Report) -> Report:
        """The report on the answer after the edits that need no person's look: sure numbers, and wrong markers."""
        require_kind("report", report, Report, "what check() gives")
        return fix_answer(report, self._settings, (EditKind.NUMBER, EditKind.MARKER))[0]

    def judge(self, given: Report | Iterable[Report] | Cases, *, verdicts: Iterable[Any] = ()) -> Decision:
        """Whether a report, some reports or the result of `check_many` pass, and why.

        Answers that are not yet checked, as dicts, a DataFrame or a file, are checked first. `verdicts` are files of
        exported verdicts, which then overrule the scorer.
        """
        totals, reviewed = Totals(), _given(verdicts)
        for case, report in self._results(given, reviewed.attach):
            totals.add(report, case.verdicts)
        reviewed.note_unused()
        return self._limits.decide(totals, is_one_answer=isinstance(given, Report))

    def _results(self, given: Any, attach: Callable[[Case], Case]) -> Iterator[Result]:
        require_kind("run", given, Report | Iterable | PathLike, "a report, some reports, some answers or a path")
        if hasattr(given, "columns"):
            given = _reports_in(given) or given
        elif not isinstance(given, str | PathLike):
            given = [given] if isinstance(given, Report | Mapping) else list(given)
        if not (isinstance(given, list) and all(isinstance(one, Report) for one in given)):
            return _checked(given, self._settings, self._reader, prepare=attach)
        return (Result(attach(Case("", one.answer, one.chunks, one.question)), self._at(one)) for one in given)

    def _at(self, report: Report) -> Report:
        """The report at the gate's threshold. One that was scored under other settings than the gate's is refused."""
        settings = self._settings
        if not self._options or report.error is not None:
            return report
        if self._options.keys() != {"threshold"}:
            wanted = settings.scorer, settings.min_sources, settings.build_scorer().setup + settings.setup
            if (report.scorer, report.min_sources, report.setup) != wanted:
                raise InputError(
                    f"This report was made with other settings than the gate's, whose scorer is {settings.scorer}: "
                    f"{report.signature}. Make it with the gate's own check()."
                )
        return report.at(settings.cut)


def _given(verdicts: Iterable[Any]) -> Given:
    return Given(list(map(fspath, [verdicts] if isinstance(verdicts, str | PathLike) else verdicts)), warnings.warn)


def _reports_in(given: Any) -> list[Report]:
    """The reports of a DataFrame that `check_many` gave. Anything else has none."""
    held = list(given["report"]) if "report" in getattr(given, "columns", ()) else []
    return held if all(isinstance(one, Report) for one in held) else []


def _results_in(given: Any, settings: Settings) -> list[Result]:
    if other := next((one.scorer for one in _reports_in(given) if one.scorer != settings.scorer), None):
        raise InputError(f"This run was scored by {other}. To compare it, give scorer={other!r} too.")
    return [
        Result(Case(given["id"].iloc[n], one.answer, one.chunks, one.question, has_id=True), one.at(settings.cut))
        for n, one in enumerate(_reports_in(given))
    ]


def _split(function: str, options: dict[str, Any], *others: str) -> tuple[Settings, Reader]:
    settings = settings_for(function, options, *COLUMN_OPTIONS, *others)
    return settings, Reader(columns_from({}, **options), notify=warnings.warn)


def _checked(
    cases: Cases,
    settings: Settings,
    reader: Reader,
    *,
    executor: Executor | None = None,
    prepare: Callable[[Case], Case] = lambda case: case,
) -> Iterator[Result]:
    require_kind("cases", cases, Iterable | PathLike, "a DataFrame, a list of dicts or a path")
    if isinstance(cases, str | PathLike):
        read = reader.read(InputFile(fspath(cases)))
    else:
        records = cases.to_dict("records") if hasattr(cases, "columns") and hasattr(cases, "to_dict") else cases
        read = reader.cases(_row(number, record) for number, record in enumerate(records, 1))
    if executor is None and Option.SERVER in settings.entry.options:
        executor = Requests()
    for batch in in_batches(partial(check_cases, settings=settings), map(prepare, read), settings, executor):
        yield from batch


def _row(number: int, record: Any) -> Row:
    if isinstance(record, Mapping):
        return Row(f"row {number}", {str(name): value for name, value in record.items()})
    if messages_in(data := as_data(record)):
        return Row(f"row {number}", {"messages": data} if isinstance(data, list) else data)
    return Row(f"row {number}", {}, f"it is a {type(record).__name__}, not a dict with an answer and chunks.")
