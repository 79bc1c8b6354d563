"""`grounding compare`."""

from collections.abc import Iterator
from typing import Annotated

import typer

from grounding.cli.notices import note_errors, notice
from grounding.cli.options import Shared, SummaryFormat, TextOrJson, VerdictFiles, with_options
from grounding.cli.workers import check_file
from grounding.errors import require_share
from grounding.files.json_output import as_json
from grounding.runs.batch import Result
from grounding.runs.comparing.comparison import Comparison
from grounding.runs.comparing.pairing import UNPAIRED
from grounding.runs.run import Run
from grounding.runs.verdicts.given import Given
from grounding.views.outcomes import say_outcome_changes, say_outcomes
from grounding.views.terminal import printable

_BLOCKS = " ▁▂▃▄▅▆▇█"


@with_options()
def compare(
    shared: Shared,
    before: Annotated[str, typer.Argument(metavar="BEFORE")],
    after: Annotated[list[str], typer.Argument(metavar="AFTER...", help="Later runs, in order. The last is compared.")],
    max_drop: Annotated[
        float | None, typer.Option(metavar="SHARE", help="Exit 1 if the supported share falls by more than this.")
    ] = None,
    fail_on_regression: Annotated[
        bool, typer.Option("--fail-on-regression", help="Exit 1 if the runs show a real drop, beyond chance.")
    ] = False,
    verdicts: VerdictFiles = None,
    form: TextOrJson = SummaryFormat.TEXT,
) -> None:
    """Compare runs of the same questions, paired by id and question.

    Example: grounding compare main.jsonl branch.jsonl --fail-on-regression
    """
    threshold, names = shared.settings.cut, [before, *after]
    if max_drop is not None:
        require_share("share for --max-drop", max_drop)
    given = Given(verdicts or (), notice)
    runs = [Run([Result(given.attach(case), report) for case, report in check_file(name, shared)]) for name in names]
    given.note_unused()
    failed = note_errors([result for run in runs for result in run.results])
    comparison = Comparison(runs, names, threshold)
    for message in comparison.pairing.notices:
        notice(message)
    is_json = form is SummaryFormat.JSON
    print(as_json(comparison.to_dict()) if is_json else "\n".join(map(printable, _lines(comparison))))
    if failed:
        raise typer.Exit(2)
    if fail_on_regression or max_drop is not None:
        notice(str(decision := comparison.judge(max_drop=max_drop, fail_on_regression=fail_on_regression)))
        raise typer.Exit(0 if decision else 1)


def _lines(comparison: Comparison) -> Iterator[str]:
    found, change = comparison.to_dict(), comparison.change
    yield from filter(
        None, [change.headline, change.detail, say_outcome_changes(comparison.outcomes), comparison.trade]
    )
    for name, counts in found["distributions"].items():
        bars = "".join(_BLOCKS[-(-8 * count // max(1, *counts))] for count in counts)
        yield f"Scores {name:<6} 0 {bars} 1   {' '.join(map(str, counts))}"
    if len(comparison.points) > 2:
        yield from ("", comparison.says_of_last_step, "Supported claims, run by run, among all of its own answers:")
        for name, share, outcomes in comparison.points:
            figure = "none" if share is None else f"{share:.1%}"
            yield f"  {'█' * round(20 * (share or 0)):<20} {figure:>6}  {name}: {say_outcomes(outcomes)}"
    if comparison.errors:
        yield from ("", comparison.says_of_errors)
        yield from (f"  {error.fate.capitalize()}: {error.id}: {error.claim}" for error in comparison.errors)
    for kind in ("worse", "better"):
        for item in found[kind]:
            shares = " -> ".join("{supported} of {checked}".format(**item[side]) for side in UNPAIRED)
            yield ""
            yield f"{kind.capitalize()}: {item['id']}, {shares} supported"
            yield from [f"  asked  {item['question']}"] if item["question"] else []
            yield from (f"  {side:<6} {claim}" for side in UNPAIRED for claim in item[side]["flagged"])
    yield ""
    yield from (f"{UNPAIRED[side]}: {', '.join(ids)}" for side, ids in comparison.unpaired.items() if ids)
    yield found["signature"]
