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

from grounding.batch import Requests, check_cases, in_batches
from grounding.errors import ArgumentError, InputError, require_kind, require_list
from grounding.files.cases import Reader
from grounding.files.chunk_values import as_chunks
from grounding.files.columns import Columns, flatten
from grounding.files.config import as_date, as_texts, settings_from
from grounding.files.opening import InputFile
from grounding.files.printed import cut_short
from grounding.files.row import Row
from grounding.models.defaults import EMBEDDING_MODEL
from grounding.pipeline import check_answer
from grounding.report import Chunk, Report, Status
from grounding.scorers.own import OwnScorer
from grounding.scorers.registry import DEFAULT_SCORER, Option
from grounding.settings import DEFAULT_SIMILARITY, OPTIONS, Settings, require_within_limits

if TYPE_CHECKING:
    import pandas as pd

    from grounding.scorers.bertscore import GroundedScore


def check(
    answer_with_cites: str,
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

    A chunk is a text, a `Chunk`, or a document of a RAG framework. With `strict`, a marker that names no chunk raises
    `CitationError`; without, it is reported on its claim. `scorer` is a name, or an object with `score(claims)`.

    >>> check("The lift carries 90 visitors [1].", ["The lift carries 46 visitors."]).claims[0].findings[0].expected
    '46'
    """
    given = threshold, model, similarity, _path(weights), min_sources, as_date(as_of), as_texts(disclaimers)
    settings = Settings(cast(str, scorer), *given, judge_url, judge_key)
    return check_answer(answer_with_cites, _chunks(chunks), question, settings, strict=strict)


def grounded_bertscore(
    answer: str, chunks: Iterable[Any], *, threshold: float = DEFAULT_SIMILARITY, model: str | None = None
) -> GroundedScore:
    """Grounded precision, recall and F1, and in `.tokens` each answer token with its best match in the chunks."""
    from grounding.scorers.bertscore import grounded_score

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

    if unknown := set(options) - set(OPTIONS):
        raise InputError(f"check_many has no option {min(unknown)!r}. It takes: {', '.join(OPTIONS)}.")
    require_kind("cases", cases, Iterable | PathLike, "a DataFrame, a list of dicts or a path")
    if executor is not None and not hasattr(executor, "submit"):
        raise ArgumentError(f"The executor must be one of concurrent.futures, not a {type(executor).__name__}.")
    for column in (answer_column, chunks_column, question_column):
        require_kind("name of a column", column, str | None, "a text")
    settings = settings_from({}, **options)
    reader = Reader(
        Columns(answer_column, (chunks_column,) if chunks_column else (), question_column), notify=warnings.warn
    )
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
            found = {
                "status": str(report.status),
                "supported_share": report.supported_share,
                **counts,
                "error": report.error,
            }
            given = {"id": case.id, "question": case.question, "answer": case.answer}
            extra = {f"{name} (input)" if name in (*_COLUMNS, "report") else name: v for name, v in case.extra.items()}
            rows.append(given | found | extra | {"report": report})
    index = cases.index if isinstance(cases, pd.DataFrame) and len(cases) == len(rows) else None
    try:
        return pd.DataFrame(rows, index=index, columns=None if rows else [*_COLUMNS, "report"])
    except UnicodeError:  # pandas' own strings cannot hold half an emoji
        frame = pd.DataFrame(rows, index=index, dtype=object)
        for name in frame:
            with suppress(UnicodeError):
                frame[name] = frame[name].infer_objects()
        return frame


_COLUMNS = ("id", "question", "answer", "status", "supported_share", *(s.replace("-", "_") for s in Status), "error")


def _row(number: int, record: Any) -> Row:
    if isinstance(record, Mapping):
        return Row(f"row {number}", flatten(record))
    return Row(f"row {number}", {}, f"it is a {type(record).__name__}, not a dict with an answer and chunks.")


def _path(weights: str | PathLike[str] | None) -> str | None:
    return fspath(weights) if isinstance(weights, PathLike) else weights or None


def _chunks(given: Iterable[Any]) -> tuple[Chunk, ...]:
    require_list("chunks", given)
    chunks = as_chunks(given)
    if problem := cut_short(chunk.text for chunk in chunks if isinstance(chunk.text, str)):
        warnings.warn(f"Careful: {problem}", stacklevel=3)
    return chunks
