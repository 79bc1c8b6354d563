"""`grounding compare`."""

from collections.abc import Iterator
from typing import Annotated, Any

import typer

from grounding.cli.notices import note_errors, notice
from grounding.cli.options import Shared, SummaryFormat, TextOrJson, with_options
from grounding.cli.workers import check_file
from grounding.errors import require_share
from grounding.files.json_output import as_json
from grounding.reading.text.wording import counted
from grounding.report import Citation, Claim
from grounding.runs.batch import Result
from grounding.runs.comparing.change import Change, Pair, Trend, measure_change
from grounding.runs.comparing.pairing import UNPAIRED, pair_runs
from grounding.runs.scored_file import ScoredFile
from grounding.views.explanations import LABELS
from grounding.views.terminal import printable

_BLOCKS = " ▁▂▃▄▅▆▇█"


@with_options()
def compare(
    shared: Shared,
    before: Annotated[str, typer.Argument(metavar="BEFORE")],
    after: Annotated[str, typer.Argument(metavar="AFTER")],
    max_drop: Annotated[
        float | None, typer.Option(metavar="SHARE", help="Exit 1 if the supported share falls by more than this.")
    ] = None,
    fail_on_regression: Annotated[
        bool, typer.Option("--fail-on-regression", help="Exit 1 if the runs show a real drop, beyond chance.")
    ] = False,
    form: TextOrJson = SummaryFormat.TEXT,
) -> None:
    """Compare two runs of the same questions, paired by id and question.

    Example: grounding compare main.jsonl branch.jsonl --fail-on-regression
    """
    settings = shared.settings
    if max_drop is not None:
        require_share("share for --max-drop", max_drop)
    old, new = check_file(before, shared), check_file(after, shared)
    failed = note_errors([*old, *new])
    pairing = pair_runs(old, new)
    for message in pairing.notices:
        notice(message)
    change = measure_change(pairing, *(ScoredFile(results).counts_by_answer(settings.cut) for results in (old, new)))
    found = {
        "before": change.before,
        "after": change.after,
        "change": change.difference,
        "interval": change.interval,
        "trend": change.trend,
        "paired": change.paired,
        "worse": [_pair(pair, old, new) for pair in change.worse],
        "better": [_pair(pair, old, new) for pair in change.better],
        "only_before": [old[i].case.id for i in pairing.only_before],
        "only_after": [new[i].case.id for i in pairing.only_after],
        "distributions": {"before": _distribution(old), "after": _distribution(new)},
        "signature": next(report.signature for _, report in new if report.error is None),
    }
    lines = filter(None, [change.headline, change.detail])
    print(as_json(found) if form is SummaryFormat.JSON else "\n".join(map(printable, [*lines, *_lines(found)])))
    if failed:
        raise typer.Exit(2)
    if fail_on_regression or max_drop is not None:
        raise typer.Exit(_gate(change, max_drop, len(pairing.only_after), on_regression=fail_on_regression))


def _gate(change: Change, max_drop: float | None, unpaired: int, *, on_regression: bool) -> int:
    if change.difference is None or (on_regression and change.trend is Trend.DROP):
        notice(f"Gate failed. {change.headline}")
        return 1
    if max_drop is not None and change.difference < -max_drop - 1e-12:
        notice(f"Gate failed: a fall of {-100 * change.difference:.1f} points is over {100 * max_drop:g}.")
        return 1
    kinds = {"that got worse": len(change.worse), "that the later run lacks": change.lost, "with no partner": unpaired}
    allowed = [f"{counted(count, 'answer')} {kind}" for kind, count in kinds.items() if count]
    notice("Gate passed." + (f" It let through {', '.join(allowed)}." if allowed else ""))
    return 0


def _pair(pair: Pair, old: list[Result], new: list[Result]) -> dict[str, Any]:
    sides = {"before": (old[pair.before].report, pair.old), "after": (new[pair.after].report, pair.new)}
    return {"id": new[pair.after].case.id, "question": new[pair.after].case.question} | {
        name: count._asdict() | {"flagged": [_fault(claim) for claim in report.claims if claim.flagged]}
        for name, (report, count) in sides.items()
    }


def _fault(claim: Claim) -> str:
    return f"{'missing citation' if claim.citation is Citation.MISSING else LABELS[claim.status]}: {claim.text}"


def _distribution(results: list[Result]) -> list[int]:
    tenths = [min(9, int(claim.score * 10 + 1e-9)) for _, report in results for claim in report.checked]
    return [tenths.count(tenth) for tenth in range(10)]


def _lines(found: dict[str, Any]) -> Iterator[str]:
    for name, counts in found["distributions"].items():
        bars = "".join(_BLOCKS[-(-8 * count // max(1, *counts))] for count in counts)
        yield f"Scores {name:<6} 0 {bars} 1   {' '.join(map(str, counts))}"
    for kind in ("worse", "better"):
        for item in found[kind]:
            shares = " -> ".join("{supported} of {checked}".format(**item[side]) for side in ("before", "after"))
            yield ""
            yield f"{kind.capitalize()}: {item['id']}, {shares} supported"
            yield from [f"  asked  {item['question']}"] if item["question"] else []
            yield from (f"  {side:<6} {claim}" for side in ("before", "after") for claim in item[side]["flagged"])
    yield ""
    for side, heading in UNPAIRED.items():
        if found[f"only_{side}"]:
            yield f"{heading}: {', '.join(found[f'only_{side}'])}"
    yield found["signature"]
