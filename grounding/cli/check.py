"""`grounding check`."""

import os
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Annotated

import typer

from grounding.batch import Tally
from grounding.cli import options as opt
from grounding.cli.gate import FAULTS, Gate, read_gate
from grounding.cli.running import run
from grounding.exports.explanations import summary
from grounding.exports.formats import Format, Rendered, check_and_render, format_of, write
from grounding.files.config import read_config, settings_from
from grounding.files.output import open_output
from grounding.report import AnswerStatus


def check(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="CSV, TSV, JSON, JSON Lines, Parquet or xlsx; - for standard input."),
    ],
    scorer: opt.Scorer = None,
    threshold: opt.Threshold = None,
    form: Annotated[
        Format | None, typer.Option("--format", help="Default: by the ending of --output, else text.")
    ] = None,
    output: opt.Output = None,
    fail_under: Annotated[
        float | None, typer.Option(metavar="SHARE", help="Exit 1 if a smaller share of checked claims is supported.")
    ] = None,
    fail_on: Annotated[
        list[str] | None, typer.Option(metavar="KIND,...", help=f"Exit 1 on any of these: {', '.join(FAULTS)}.")
    ] = None,
    jobs: opt.Jobs = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
    source: opt.Documents = None,
    answer_column: opt.AnswerColumn = None,
    chunks_column: opt.ChunksColumn = None,
    question_column: opt.QuestionColumn = None,
    model: opt.Model = None,
    similarity: opt.Similarity = None,
    weights: opt.Weights = None,
    min_sources: opt.MinSources = None,
    as_of: opt.AsOf = None,
) -> None:
    """Check every answer in the files.

    Example: grounding check answers.jsonl --fail-under 0.9 --fail-on wrong-number,contradicted
    """
    config = read_config()
    settings = settings_from(
        config,
        scorer=scorer,
        threshold=threshold,
        model=model,
        similarity=similarity,
        weights=weights,
        min_sources=min_sources,
        as_of=as_of,
    )
    gate = read_gate(config.get("fail_under") if fail_under is None else fail_under, fail_on or config.get("fail_on"))
    form = form or format_of(output)
    reader = opt.reader_from(config, answer_column, chunks_column, question_column, source)
    on_screen = output is None and sys.stdout.isatty()
    work = partial(check_and_render, settings=settings, form=form, colour=on_screen and not os.environ.get("NO_COLOR"))
    # Results that scroll by are their own progress, and a bar would tear them.
    batches = run(
        work,
        files,
        reader,
        settings,
        jobs=config.get("jobs", 1) if jobs is None else jobs,
        scheduler=scheduler,
        quiet=on_screen,
    )
    with open_output(output, [*files, *(source or ())]) as out:
        tally = write(_noting_errors(batches), form, settings, out)
    if output or form is not Format.TEXT:
        opt.notice(summary(tally))
    raise typer.Exit(_exit_status(tally, gate))


def _noting_errors(batches: Iterable[Rendered]) -> Iterator[Rendered]:
    for batch in batches:
        for error in batch.errors:
            opt.notice(f"Error: {error}")
        yield batch


def _exit_status(tally: Tally, gate: Gate | None) -> int:
    if tally.answers[AnswerStatus.ERROR]:
        return 2
    if gate is None:
        return 0
    failures = gate.failures(tally)
    opt.notice(f"Gate failed: {'; '.join(failures)}." if failures else gate.passed(tally))
    return 1 if failures else 0
