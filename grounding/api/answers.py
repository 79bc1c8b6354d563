"""Checking one answer from Python."""

from __future__ import annotations

import datetime as dt
import warnings
from collections.abc import Iterable
from os import PathLike, fspath
from typing import TYPE_CHECKING, Any, cast

from grounding.errors import InputError, require_kind, require_list
from grounding.files.cases import Reader
from grounding.files.chunk_values import as_chunks
from grounding.files.columns import ColumnsError
from grounding.files.config import as_date, as_texts, settings_from
from grounding.files.nested import as_data, listed, parsed
from grounding.files.printed import cut_short
from grounding.files.results import sources_among
from grounding.files.row import Row
from grounding.files.shapes.chats import last_answers, messages_in
from grounding.judging.models.defaults import EMBEDDING_MODEL
from grounding.judging.pipeline import check_answer
from grounding.judging.scorers.own import OwnScorer
from grounding.judging.scorers.registry import DEFAULT_SCORER
from grounding.judging.settings import DEFAULT_SIMILARITY, OPTIONS, Settings, require_within_limits
from grounding.report import Chunk, Report

if TYPE_CHECKING:
    from grounding.judging.scorers.bertscore import GroundedScore


def check(
    answer_with_cites: str | Any,
    chunks: Iterable[Any],
    *,
    question: str | None = None,
    reference: str | None = None,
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
    is a name, or an object with `score(claims)`. `reference` is the answer that was wanted, for the report's `outcome`.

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
    return check_answer(answer, sources, question, settings, reference=reference, strict=strict)


def check_response(response: Any, *, request: Any = None, chunks: Iterable[Any] = (), **options: Any) -> list[Report]:
    """Check an SDK's response, a list of messages or a trace, and give a report for each answer in it.

    `request` is what was sent, as its messages or all its arguments, and `chunks` are any sources that neither holds.
    `options` are those of `check`.

    >>> found = {"role": "tool", "content": "The lift carries 46 visitors."}
    >>> [str(report.status) for report in check_response([found, {"role": "assistant", "content": "It carries 90."}])]
    ['flagged']
    """
    question, reference = options.pop("question", None), options.pop("reference", None)
    settings, data, sent = settings_for("check_response", options), parsed(as_data(response)), as_data(request)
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
    return [
        check_answer(case.answer, case.chunks, question or case.question, settings, reference=reference)
        for case in cases
    ]


def grounded_bertscore(
    answer: str, chunks: Iterable[Any], *, threshold: float = DEFAULT_SIMILARITY, model: str | None = None
) -> GroundedScore:
    """Grounded precision, recall and F1, and in `.tokens` each answer token with its best match in the chunks."""
    from grounding.judging.scorers.bertscore import grounded_score

    require_kind("model", model, str | PathLike | None, "a name or a folder")
    sources = _chunks(chunks)
    require_within_limits(answer, sources, None)
    return grounded_score(answer, sources, model or EMBEDDING_MODEL, threshold)


def _in_a_notebook(report: Report) -> str:
    from grounding.views.html import notebook_view

    return notebook_view(report)


Report._repr_html_ = _in_a_notebook  # type: ignore[attr-defined]  # set here, as a report knows nothing of views


def settings_for(function: str, options: dict[str, Any], *others: str) -> Settings:
    """The settings among a function's options. `others` are the names of its further ones."""
    if unknown := options.keys() - {*OPTIONS, *others}:
        raise InputError(f"{function} has no option {min(unknown)!r}. It takes: {', '.join((*others, *OPTIONS))}.")
    return settings_from({}, **{name: value for name, value in options.items() if name in OPTIONS})


def _chunks(given: Iterable[Any]) -> tuple[Chunk, ...]:
    require_list("chunks", given)
    chunks = sources_among(as_chunks(given))
    if problem := cut_short(chunk.text for chunk in chunks if isinstance(chunk.text, str)):
        warnings.warn(f"Careful: {problem}", stacklevel=3)
    return chunks
