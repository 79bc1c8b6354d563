"""`grounding fix`."""

from dataclasses import asdict, replace
from enum import StrEnum
from functools import partial
from typing import Annotated, Any

import typer

from grounding.cli.notices import notice
from grounding.cli.options import Output, Shared, with_options
from grounding.cli.workers import map_cases
from grounding.errors import ScorerError
from grounding.files.cases import Case
from grounding.files.columns import LABEL_COLUMNS
from grounding.files.json_output import as_json
from grounding.files.output import open_output, require_ending
from grounding.judging.settings import Settings
from grounding.reading.text.wording import counted
from grounding.repair.edits import EditKind
from grounding.repair.suggestions import fix_answer
from grounding.report import AnswerStatus
from grounding.runs.batch import check_case
from grounding.views.formats import Format, format_of
from grounding.views.terminal import printable


class FixFormat(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"


@with_options()
def fix(
    shared: Shared,
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="Answers in any format that check reads. It is never changed.")
    ],
    form: Annotated[
        FixFormat | None, typer.Option("--format", help="Default: jsonl for an --output of that ending, else text.")
    ] = None,
    output: Output = None,
    remove_unsupported: Annotated[
        bool, typer.Option("--remove-unsupported", help="Also take out unsupported claims.")
    ] = False,
) -> None:
    """Mend wrong numbers and markers, and add citations, where the evidence gives exactly one edit.

    Example: grounding fix answers.jsonl --output mended.jsonl
    """
    require_ending(None if form else output, (".txt", ".jsonl"))
    form = form or (FixFormat.JSONL if format_of(output) is Format.JSONL else FixFormat.TEXT)
    kinds = frozenset(kind for kind in EditKind if kind is not EditKind.REMOVAL or remove_unsupported)
    work = partial(_fix_cases, settings=shared.settings, kinds=kinds)
    edits = answers = flagged = errors = 0
    with open_output(output, [file, *(shared.source or ())]) as out:
        for batch in map_cases(work, [file], shared, quiet=output is None):
            for record in batch:
                out.write(as_json(record) + "\n" if form is FixFormat.JSONL else _as_text(record))
                edits += len(record["edits"])
                answers += 1
                flagged += record["status"] == "flagged"
                if record["status"] is AnswerStatus.ERROR:
                    errors += 1
                    notice(f"Error: {record['error']}")
    unchecked = f", and {errors:,} could not be checked" if errors else ""
    notice(f"{counted(edits, 'edit')} in {counted(answers, 'answer')}; {flagged:,} still flagged{unchecked}.")
    raise typer.Exit(2 if errors else 0)


def _fix_cases(cases: list[Case], settings: Settings, kinds: frozenset[EditKind]) -> list[dict[str, Any]]:
    records = []
    for case in cases:
        report = check_case(case, settings).report
        error = report.error
        try:
            mended, edits = (report, []) if error else fix_answer(report, settings, kinds)
        except ScorerError as cause:  # on a mended text
            error = f"{case.place}: {cause}"
        if error:
            records.append(case.to_dict() | {"status": AnswerStatus.ERROR, "edits": [], "error": error})
            continue
        # Labels speak of the old text, so they do not go with a changed one.
        kept = {name: value for name, value in case.extra.items() if not (edits and name in LABEL_COLUMNS)}
        changed = {"answer": mended.answer, "status": mended.status, "edits": list(map(asdict, edits))}
        records.append(replace(case, chunks=mended.chunks).to_dict() | kept | changed)
    return records


def _as_text(record: dict[str, Any]) -> str:
    lines = [f"{record['id']}: {counted(len(record['edits']), 'edit')}, {record['status']}"]
    lines += [f"  {one['kind']} at {one['start']}: «{one['before']}» -> «{one['after']}»" for one in record["edits"]]
    lines += [f"  | {line}" for line in record["answer"].split("\n") if record["edits"]]
    return "\n".join(map(printable, lines)) + "\n\n"
