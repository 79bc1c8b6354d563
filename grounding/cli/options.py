"""The options that every command which checks answers has, and how they combine with pyproject.toml."""

import inspect
from collections.abc import Callable, Collection
from dataclasses import dataclass
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from grounding.cli.notices import notice
from grounding.files.cases import Reader
from grounding.files.config import COLUMN_OPTIONS, columns_from, read_config, settings_from
from grounding.files.documents import KINDS, read_document
from grounding.files.opening import InputFile
from grounding.judging.models.chat import KEY_VARIABLE
from grounding.judging.scorers.registry import DEFAULT_SCORER, SCORERS, Option, taking
from grounding.judging.settings import DEFAULT_SIMILARITY, OPTIONS, Settings
from grounding.reading.lazy import lazy
from grounding.runs.batch import REQUESTS_AT_ONCE


class SummaryFormat(StrEnum):
    TEXT = "text"
    JSON = "json"


Command = Callable[..., None]
TextOrJson = Annotated[SummaryFormat, typer.Option("--format")]
VerdictFiles = Annotated[
    list[str] | None,
    typer.Option("--verdicts", metavar="FILE", help="Exported verdicts, to be shown and followed. Repeatable."),
]
Output = Annotated[Path | None, typer.Option(metavar="PATH", help="Write here, whole or not at all.", readable=False)]


def _flag(metavar: str, description: str, only_with: Option | None = None) -> Any:
    scorers = f" For {', '.join(taking(only_with))}." if only_with else ""
    return typer.Option(metavar=metavar, help=description + scorers)


JudgeUrl = Annotated[
    str | None,
    _flag("URL", f"The OpenAI-compatible server to send text to. Its key is read from {KEY_VARIABLE}.", Option.SERVER),
]


def implied_scorer(scorer: str | None, judge_url: str | None) -> str | None:
    """The scorer that was named, or else the judge if its address was given."""
    return scorer or (taking(Option.SERVER)[0] if judge_url else None)


@dataclass
class Shared:
    """The shared flags, one to a field. None leaves a value to pyproject.toml, and then to the default."""

    scorer: Annotated[
        str | None, _flag("NAME", f"One of {', '.join(SCORERS)}, or package.module:name. Default: {DEFAULT_SCORER}.")
    ] = None
    threshold: Annotated[float | None, _flag("X", "Flag claims that score below this. Default: the scorer's.")] = None
    model: Annotated[
        str | None, _flag("NAME", "A Hugging Face model or a folder, or the judge's model.", Option.MODEL)
    ] = None
    judge_url: JudgeUrl = None
    similarity: Annotated[
        float | None, _flag("X", f"How alike two tokens must be. Default: {DEFAULT_SIMILARITY}.", Option.SIMILARITY)
    ] = None
    weights: Annotated[str | None, _flag("PATH", "A file from calibrate --fit.", Option.WEIGHTS)] = None
    min_sources: Annotated[int | None, _flag("N", "Flag claims with fewer independent sources.")] = None
    as_of: Annotated[str | None, _flag("DATE", "Leave out chunks dated later.")] = None
    disclaimers: Annotated[
        list[str] | None,
        typer.Option("--disclaimer", metavar="TEXT", help="A standard sentence of yours, to be skipped. Repeatable."),
    ] = None
    source: Annotated[
        list[str] | None, _flag("PATH", f"A {KINDS} file to add to each answer's chunks. Repeatable.")
    ] = None
    answer_column: Annotated[str | None, _flag("NAME", "The column of answers, or a path such as run.reply.")] = None
    chunks_column: Annotated[
        list[str] | None, _flag("NAME", "The column or path of the chunks. Repeat it for one column a chunk.")
    ] = None
    question_column: Annotated[str | None, _flag("NAME", "The column of questions.")] = None
    id_column: Annotated[str | None, _flag("NAME", "The column of ids.")] = None
    reference_column: Annotated[str | None, _flag("NAME", "The column of the answers that were wanted.")] = None
    no_config: Annotated[bool, typer.Option("--no-config", help="Take no setting from pyproject.toml.")] = False
    jobs: Annotated[int | None, _flag("N", "Processes to use, 0 for one a core; for judge, requests at once.")] = None

    @lazy
    def config(self) -> dict[str, Any]:
        return {} if self.no_config else read_config()

    @lazy
    def settings(self) -> Settings:
        given = {name: getattr(self, name, None) for name in OPTIONS}
        return settings_from(self.config, **given | {"scorer": implied_scorer(self.scorer, self.judge_url)})

    @lazy
    def reader(self) -> Reader:
        columns = columns_from(self.config, **{name: getattr(self, name) for name in COLUMN_OPTIONS})
        documents = tuple(chunk for path in self.source or () for chunk in read_document(InputFile(path), notice))
        return Reader(columns, documents, notice, on_plan=lambda label, plan: notice(f"{label}: {plan}"))

    @property
    def processes(self) -> int:
        usual = REQUESTS_AT_ONCE if Option.SERVER in self.settings.entry.options else 1
        return int(self.config.get("jobs", usual)) if self.jobs is None else self.jobs


READING = ("source", "answer_column", "chunks_column", "question_column", "id_column", "no_config")


def with_options(names: Collection[str] | None = None) -> Callable[[Command], Command]:
    """Give a command these flags of `Shared`, or all. It receives them as its first parameter."""
    shared = {name: flag for name, flag in inspect.signature(Shared).parameters.items() if not names or name in names}

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_flags(**given: Any) -> None:
            command(Shared(**{name: given.pop(name) for name in shared}), **given)

        parameters = [*list(inspect.signature(command).parameters.values())[1:], *shared.values()]
        with_flags.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_flags.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return with_flags

    return decorate
