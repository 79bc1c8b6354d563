"""`grounding check`."""

import os
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Annotated, Any

import typer

from grounding.cli.notices import notice
from grounding.cli.options import Output, Shared, VerdictFiles, with_options
from grounding.cli.workers import map_cases
from grounding.files.output import open_output, require_ending
from grounding.report import AnswerStatus
from grounding.runs.gate import GATE_OPTIONS, Limits, read_limits
from grounding.runs.totals import Fault, Totals
from grounding.runs.verdicts.given import Given
from grounding.views.explanations import summary
from grounding.views.formats import SUFFIXES, Format, Rendered, check_and_render, format_of, write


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
    min_supported: Annotated[
        float | None,
        typer.Option(
            metavar="SHARE",
            help="Exit 1 if any answer has a smaller share of its claims supported, a wrong number or a contradiction.",
        ),
    ] = None,
    verdicts: VerdictFiles = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
) -> None:
    """Check every answer in the files: tables, chats, API responses, traces or test runs.

    Example: grounding check answers.jsonl --fail-under 0.9 --fail-on wrong-number,contradicted
    """
    config, settings = shared.config, shared.settings
    flags: dict[str, Any] = dict(zip(GATE_OPTIONS, (fail_under, fail_on or None, min_supported), strict=True))
    limits = read_limits(**{name: config.get(name) if flag is None else flag for name, flag in flags.items()})
    require_ending(None if form else output, SUFFIXES.values())
    form = form or format_of(output)
    on_screen = output is None and sys.stdout.isatty()
    work = partial(check_and_render, settings=settings, form=form, colour=on_screen and not os.environ.get("NO_COLOR"))
    given = Given(verdicts or (), notice)
    # Results that scroll by are their own progress, and a bar would tear them.
    batches = map_cases(work, files, shared, scheduler=scheduler, quiet=on_screen, prepare=given.attach)
    with open_output(output, [*files, *(verdicts or ()), *(shared.source or ())]) as out:
        totals = write(_noting_errors(batches), form, settings, out, limits=limits)
    given.note_unused()
    if output or form is not Format.TEXT:
        notice(summary(totals))
    raise typer.Exit(_exit_status(totals, limits))


def _noting_errors(batches: Iterable[Rendered]) -> Iterator[Rendered]:
    for batch in batches:
        for error in batch.errors:
            notice(f"Error: {error}")
        yield batch


def _exit_status(totals: Totals, limits: Limits | None) -> int:
    if totals.answers[AnswerStatus.ERROR]:
        return 2
    if limits is None:
        return 0
    notice(str(decision := limits.decide(totals)))
    return 0 if decision else 1
