"""`grounding check`."""

import os
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Annotated

import typer

from grounding.cli.notices import notice
from grounding.cli.options import Output, Shared, with_options
from grounding.cli.verdicts import Given
from grounding.cli.workers import map_cases
from grounding.files.output import open_output
from grounding.report import AnswerStatus
from grounding.runs.batch import Fault, Totals
from grounding.runs.gate import Gate, read_gate
from grounding.views.explanations import summary
from grounding.views.formats import Format, Rendered, check_and_render, format_of, write


@with_options()
def check(
    shared: Shared,
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="CSV, TSV, JSON, JSON Lines, Parquet or xlsx; - for standard input."),
    ],
    form: Annotated[
        Format | None, typer.Option("--format", help="Default: by the ending of --output, else text.")
    ] = None,
    output: Output = None,
    fail_under: Annotated[
        float | None, typer.Option(metavar="SHARE", help="Exit 1 if a smaller share of claims is supported.")
    ] = None,
    fail_on: Annotated[
        list[str] | None, typer.Option(metavar="KIND,...", help=f"Exit 1 on any of these: {', '.join(Fault)}.")
    ] = None,
    verdicts: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Exported verdicts, to be shown and followed by the gates. Repeatable."),
    ] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
) -> None:
    """Check every answer in the files: tables, chats, API responses, traces or test runs.

    Example: grounding check answers.jsonl --fail-under 0.9 --fail-on wrong-number,contradicted
    """
    config, settings = shared.config, shared.settings
    gate = read_gate(config.get("fail_under") if fail_under is None else fail_under, fail_on or config.get("fail_on"))
    form = form or format_of(output)
    on_screen = output is None and sys.stdout.isatty()
    work = partial(check_and_render, settings=settings, form=form, colour=on_screen and not os.environ.get("NO_COLOR"))
    given = Given(verdicts or ())
    # Results that scroll by are their own progress, and a bar would tear them.
    batches = map_cases(work, files, shared, scheduler=scheduler, quiet=on_screen, prepare=given.attach)
    with open_output(output, [*files, *(verdicts or ()), *(shared.source or ())]) as out:
        totals = write(_noting_errors(batches), form, settings, out)
    given.note_unused()
    if output or form is not Format.TEXT:
        notice(summary(totals))
    raise typer.Exit(_exit_status(totals, gate))


def _noting_errors(batches: Iterable[Rendered]) -> Iterator[Rendered]:
    for batch in batches:
        for error in batch.errors:
            notice(f"Error: {error}")
        yield batch


def _exit_status(totals: Totals, gate: Gate | None) -> int:
    if totals.answers[AnswerStatus.ERROR]:
        return 2
    if gate is None:
        return 0
    failures = gate.failures(totals)
    notice(f"Gate failed: {'; '.join(failures)}." if failures else gate.passed(totals))
    return 1 if failures else 0
