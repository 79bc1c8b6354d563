"""The options that several commands share, and how they combine with pyproject.toml."""

import sys
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from grounding.batch import Result
from grounding.exports.terminal import printable
from grounding.files.cases import Reader
from grounding.files.columns import Columns
from grounding.files.documents import KINDS, read_document
from grounding.files.opening import Source
from grounding.settings import SCORERS


class SummaryFormat(StrEnum):
    TEXT = "text"
    JSON = "json"


TextOrJson = Annotated[SummaryFormat, typer.Option("--format")]
Scorer = Annotated[str | None, typer.Option(metavar="NAME", help=f"One of {', '.join(SCORERS)}. Default: overlap.")]
Threshold = Annotated[
    float | None, typer.Option(metavar="X", help="Flag claims that score below this. Default: the scorer's.")
]
Model = Annotated[
    str | None, typer.Option(metavar="NAME", help="A Hugging Face model or a folder, for bertscore and nli.")
]
Similarity = Annotated[
    float | None, typer.Option(metavar="X", help="For bertscore: how alike two tokens must be. Default: 0.6.")
]
Weights = Annotated[
    str | None, typer.Option(metavar="PATH", help="For the calibrated scorers: a file from calibrate --fit.")
]
MinSources = Annotated[int | None, typer.Option(metavar="N", help="Flag claims with fewer independent sources.")]
AsOf = Annotated[str | None, typer.Option(metavar="DATE", help="Leave out chunks dated later.")]
AnswerColumn = Annotated[str | None, typer.Option(metavar="NAME", help="The column of answers.")]
ChunksColumn = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="The column of chunks. Repeat it for one column a chunk.")
]
QuestionColumn = Annotated[str | None, typer.Option(metavar="NAME", help="The column of questions.")]
Documents = Annotated[
    list[str] | None,
    typer.Option("--source", metavar="PATH", help=f"A {KINDS} file to add to each answer's chunks. Repeatable."),
]
Output = Annotated[Path | None, typer.Option(metavar="PATH", help="Write here, whole or not at all.", readable=False)]
Jobs = Annotated[int | None, typer.Option(metavar="N", help="Processes to use; 0 for one a core.")]


def notice(message: str) -> None:
    print(printable(message), file=sys.stderr)


def reader_from(
    config: dict[str, Any],
    answer: str | None,
    chunks: list[str] | None,
    question: str | None,
    documents: list[str] | None = None,
) -> Reader:
    named = chunks or ([config["chunks_column"]] if "chunks_column" in config else [])
    columns = Columns(answer or config.get("answer_column"), tuple(named), question or config.get("question_column"))
    added = tuple(chunk for name in documents or () for chunk in read_document(Source(name), notice))
    return Reader(columns, added, notice)


def note_errors(results: Iterable[Result]) -> bool:
    """Report the rows that failed, and say whether there were any."""
    errors = [report.error for _, report in results if report.error]
    for error in errors:
        notice(f"Error: {error}")
    return bool(errors)
