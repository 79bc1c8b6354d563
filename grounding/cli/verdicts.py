"""`grounding verdicts`."""

from collections.abc import Iterator
from typing import Annotated

import typer

from grounding.cli.notices import notice
from grounding.cli.options import READING, Output, Shared, with_options
from grounding.errors import InputError
from grounding.files.cases import Case
from grounding.files.opening import InputFile
from grounding.files.output import open_output, require_ending
from grounding.reading.text.wording import counted
from grounding.runs.verdicts.exchange import labelled_lines, merge_files
from grounding.runs.verdicts.store import Store

verdicts = typer.Typer(help="Export and merge the verdicts given in the app.", rich_markup_mode=None)


@verdicts.command()
@with_options(READING)
def export(
    shared: Shared,
    file: Annotated[str | None, typer.Argument(metavar="[FILE]", help="The answers whose verdicts to export.")] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Every verdict on this machine, with the texts of every project.")
    ] = False,
    output: Output = None,
) -> None:
    """Write verdicts, with the texts that they are on, as JSON Lines.

    Example: grounding verdicts export answers.jsonl --output verdicts.jsonl
    """
    if (file is not None) == everything:
        raise InputError("Name the file of answers whose verdicts you want, or else give --all.")
    require_ending(output, (".jsonl", ".json"))
    store, unread = Store(), list[str]()

    def cases(name: str) -> Iterator[Case]:
        for case in shared.reader.read(InputFile(name)):
            if case.error:
                unread.append(case.error)
            else:
                yield case

    histories = store.histories(None if file is None else cases(file))
    with open_output(output, [*([file] if file else []), *(shared.source or ())]) as out:
        out.writelines(labelled_lines(histories))
    count, judged = sum(len(one.verdicts) for one in histories), sum(bool(one.verdicts) for one in histories)
    notice(f"Exported {counted(count, 'verdict')} on {counted(judged, 'answer')}.")
    for error in unread:
        notice(f"Error: {error}")
    if everything:
        store.require_sound()
    raise typer.Exit(2 if unread else 0)


@verdicts.command()
def merge(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Exported verdicts.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what it would add and dispute.")] = False,
) -> None:
    """Add exported verdicts to those of this machine, all or none. To merge a file again changes nothing."""
    notice(merge_files(Store(), map(InputFile, files), on_trial=dry_run)[1])
