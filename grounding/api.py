"""The functions that Python programs call."""

from __future__ import annotations

import datetime as dt
import warnings
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from contextlib import suppress
from functools import partial
from os import PathLike, fspath
from typing import TYPE_CHECKING, Any, cast

from grounding.errors import ArgumentError, InputError, require_kind, require_list
from grounding.files.cases import Reader
from grounding.files.chunk_values import as_chunks
from grounding.files.columns import Columns, ColumnsError
from grounding.files.config import as_date, as_texts, settings_from
from grounding.files.nested import as_data, listed, parsed
from grounding.files.opening import InputFile
from grounding.files.printed import cut_short
from grounding.files.results import sources_among
from grounding.files.row import Row
from grounding.files.shapes.chats import last_answers, messages_in
from grounding.judging.models.defaults import EMBEDDING_MODEL
from grounding.judging.pipeline import check_answer
from grounding.judging.scorers.own import OwnScorer
from grounding.judging.scorers.registry import DEFAULT_SCORER, Option
from grounding.judging.settings import DEFAULT_SIMILARITY, OPTIONS, Settings, require_within_limits
from grounding.report import Chunk, Report, Status
from grounding.runs.batch import Requests, check_cases, in_batches

if TYPE_CHECKING:
    import pandas as pd

    from grounding.judging.scorers.bertscore import GroundedScore


def check(
    answer_with_cites: str | Any,
    chunks: Iterable[Any],
    *,
    question: str | None = None,
    scorer: str | OwnScorer = DEFAULT_SCORER,
    threshold: float | None = None,
    strict: bool = True,
    model: str | None = None,
    similarity: float = DEFAULT_SIMILARITY,
    weights: str | PathLike[str] | None = None,
    min_sources: int = 1,
    as_of: dt.date | str | None = None,
    disclaimers: Iterable[str] = (),
    judge_url: str | None = None,
    judge_key: str | None = None,
) -> Report:
    """Cut an answer into claims and judge each against the chunks it cites, or against all if it cites none.

    The answer is a text, or a message or its blocks. A chunk is a text, a `Chunk`, or a document of a RAG framework.
    With `strict`, a marker that names no chunk raises `CitationError`; without, it is reported on its claim. `scorer`
    is a name, or an object with `score(claims)`.

    >>> check("The lift carries 90 visitors [1].", ["The lift carries 46 visitors."]).claims[0].findings[0].expected
    '46'
    """
    weights = fspath(weights) if isinstance(weights, PathLike) else weights or None
    given = threshold, model, similarity, weights, min_sources, as_date(as_of), as_texts(disclaimers)
    settings = Settings(cast(str, scorer), *given, judge_url, judge_key)
    answer, sources = answer_with_cites, _chunks(chunks)
    if not isinstance(cast(object, answer), str) and (replies := last_answers(as_data(answer), sources)):
        if len(replies) > 1:
            raise InputError(f"The response has {len(replies)} answers. Give one, or use check_response() for all.")
        answer, sources = replies[0].text, replies[0].given
    return check_answer(answer, sources, question, settings, strict=strict)


def check_response(response: Any, *, request: Any = None, chunks: Iterable[Any] = (), **options: Any) -> list[Report]:
    """Check an SDK's response, a list of messages or a trace, and give a report for each answer in it.

    `request` is what was sent, as its messages or all its arguments, and `chunks` are any sources that neither holds.
    `options` are those of `check`.

    >>> found = {"role": "tool", "content": "The lift carries 46 visitors."}
    >>> [str(report.status) for report in check_response([found, {"role": "assistant", "content": "It carries 90."}])]
    ['flagged']
    """
    question = options.pop("question", None)
    settings, data, sent = _settings("check_response", options), parsed(as_data(response)), as_data(request)
    record = {"messages": data} if isinstance(data, list) and messages_in(data) else data
    if sent is not None:
        record = {"request": {"messages": sent} if isinstance(sent, list) else sent, "response": data}
    rows = [Row("the response", one) for one in listed(record) if isinstance(one, dict)]
    try:
        cases = list(Reader(documents=_chunks(chunks)).cases(rows))
    except ColumnsError:
        cases = []
    if not cases:
        raise InputError(
            f"No answer was found in this {type(response).__name__}. Give its text and sources to check()."
        )
    if error := next((case.error for case in cases if case.error), None):
        raise InputError(error)
    return [check_answer(case.answer, case.chunks, question or case.question, settings) for case in cases]


def grounded_bertscore(
    answer: str, chunks: Iterable[Any], *, threshold: float = DEFAULT_SIMILARITY, model: str | None = None
) -> GroundedScore:
    """Grounded precision, recall and F1, and in `.tokens` each answer token with its best match in the chunks."""
    from grounding.judging.scorers.bertscore import grounded_score

    require_kind("model", model, str | PathLike | None, "a name or a folder")
    sources = _chunks(chunks)
    require_within_limits(answer, sources, None)
    return grounded_score(answer, sources, model or EMBEDDING_MODEL, threshold)


def check_many(
    cases: pd.DataFrame | Iterable[Mapping[str, Any]] | str | PathLike[str],
    *,
    answer_column: str | None = None,
    chunks_column: str | None = None,
    question_column: str | None = None,
    executor: Executor | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Check a DataFrame, some dicts or a file, and give a row an answer, in order. `options` are those of `check`.

    A bad row gets the status `error` and does not stop the others. A DataFrame keeps its index.
    """
    import pandas as pd

    settings = _settings("check_many", options)
    require_kind("cases", cases, Iterable | PathLike, "a DataFrame, a list of dicts or a path")
    if executor is not None and not hasattr(executor, "submit"):
        raise ArgumentError(f"The executor must be one of concurrent.futures, not a {type(executor).__name__}.")
    for column in (answer_column, chunks_column, question_column):
        require_kind("name of a column", column, str | None, "a text")
    columns = Columns(answer_column, (chunks_column,) if chunks_column else (), question_column)
    reader = Reader(columns, notify=warnings.warn)
    if isinstance(cases, str | PathLike):
        read = reader.read(InputFile(fspath(cases)))
    else:
        records = cases.to_dict("records") if isinstance(cases, pd.DataFrame) else cases
        read = reader.cases(_row(number, record) for number, record in enumerate(records, 1))
    rows = []
    if executor is None and Option.SERVER in settings.entry.options:
        executor = Requests()
    for batch in in_batches(partial(check_cases, settings=settings), read, settings, executor):
        for case, report in batch:
            counts = {status.replace("-", "_"): report.counts[status] for status in Status}
            given = {"id": case.id, "question": case.question, "answer": case.answer}
            found = {"status": str(report.status), "supported_share": report.supported_share, **counts}
            extra = {f"{name} (input)" if name in (*_COLUMNS, "report") else name: v for name, v in case.extra.items()}
            rows.append(given | found | {"error": report.error} | extra | {"report": report})
    index = cases.index if isinstance(cases, pd.DataFrame) and len(cases) == len(rows) else None
    try:
        return pd.DataFrame(rows, index=index, columns=None if rows else [*_COLUMNS, "report"])
    except UnicodeError:  # pandas' own strings cannot hold half an emoji
        frame = pd.DataFrame(rows, index=index, dtype=object)
        for name in frame:
            with suppress(UnicodeError):
                frame[name] = frame[name].infer_objects()
        return frame


def _in_a_notebook(report: Report) -> str:
    from grounding.views.html import notebook_view

    return notebook_view(report)


Report._repr_html_ = _in_a_notebook  # type: ignore[attr-defined]  # set here, as a report knows nothing of views
_COLUMNS = ("id", "question", "answer", "status", "supported_share", *(s.replace("-", "_") for s in Status), "error")


def _settings(function: str, options: dict[str, Any]) -> Settings:
    if unknown := set(options) - set(OPTIONS):
        raise InputError(f"{function} has no option {min(unknown)!r}. It takes: {', '.join(OPTIONS)}.")
    return settings_from({}, **options)


def _row(number: int, record: Any) -> Row:
    if isinstance(record, Mapping):
        return Row(f"row {number}", {str(name): value for name, value in record.items()})
    if messages_in(data := as_data(record)):
        return Row(f"row {number}", {"messages": data} if isinstance(data, list) else data)
    return Row(f"row {number}", {}, f"it is a {type(record).__name__}, not a dict with an answer and chunks.")


def _chunks(given: Iterable[Any]) -> tuple[Chunk, ...]:
    require_list("chunks", given)
    chunks = sources_among(as_chunks(given))
    if problem := cut_short(chunk.text for chunk in chunks if isinstance(chunk.text, str)):
        warnings.warn(f"Careful: {problem}", stacklevel=3)
    return chunks
