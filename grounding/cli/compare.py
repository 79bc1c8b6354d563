"""`grounding compare`."""

from collections.abc import Iterator
from typing import Annotated, Any

import typer

from grounding.batch import Result
from grounding.cli import options as opt
from grounding.cli.running import check_file
from grounding.exports.explanations import LABELS, counted
from grounding.exports.records import as_json
from grounding.exports.terminal import printable
from grounding.files.config import read_config, settings_from
from grounding.report import FLAGGED
from grounding.review.runs import Pair, count_of, measure_change, pair_runs
from grounding.settings import require_share

_BLOCKS = " ▁▂▃▄▅▆▇█"


def compare(
    before: Annotated[str, typer.Argument(metavar="BEFORE")],
    after: Annotated[str, typer.Argument(metavar="AFTER")],
    max_drop: Annotated[
        float | None, typer.Option(metavar="SHARE", help="Exit 1 if the supported share falls by more than this.")
    ] = None,
    fail_on_regression: Annotated[
        bool, typer.Option("--fail-on-regression", help="Exit 1 if it falls by more than chance explains.")
    ] = False,
    form: opt.TextOrJson = opt.SummaryFormat.TEXT,
    scorer: opt.Scorer = None,
    threshold: opt.Threshold = None,
    jobs: opt.Jobs = None,
    answer_column: opt.AnswerColumn = None,
    chunks_column: opt.ChunksColumn = None,
    question_column: opt.QuestionColumn = None,
    model: opt.Model = None,
    weights: opt.Weights = None,
) -> None:
    """Compare two runs of the same questions, paired by id or else by question.

    Example: grounding compare main.jsonl branch.jsonl --fail-on-regression
    """
    config = read_config()
    settings = settings_from(config, scorer=scorer, threshold=threshold, model=model, weights=weights)
    if max_drop is not None:
        require_share("share for --max-drop", max_drop)
    reader = opt.reader_from(config, answer_column, chunks_column, question_column)
    old, new = (
        check_file(name, reader, settings, config.get("jobs", 1) if jobs is None else jobs) for name in (before, after)
    )
    failed = opt.note_errors([*old, *new])
    pairing = pair_runs(old, new)
    change = measure_change(pairing, list(map(count_of, old)), list(map(count_of, new)))
    found = {
        "before": change.before,
        "after": change.after,
        "change": change.difference,
        "interval": change.interval,
        "paired": change.paired,
        "worse": [_pair(pair, old, new) for pair in change.worse],
        "better": [_pair(pair, old, new) for pair in change.better],
        "only_before": [old[i].case.id for i in pairing.only_before],
        "only_after": [new[i].case.id for i in pairing.only_after],
        "distributions": {"before": _distribution(old), "after": _distribution(new)},
        "signature": next(report.signature for _, report in new if report.error is None),
    }
    print(
        as_json(found)
        if form is opt.SummaryFormat.JSON
        else "\n".join([change.sentence, *map(printable, _lines(found))])
    )
    drop = change.difference is None or (max_drop is not None and change.difference < -max_drop - 1e-12)
    # With too few pairs for an interval, any fall counts.
    regressed = fail_on_regression and (change.interval[1] if change.interval else change.difference or 0) < 0
    if gate_failed := regressed or (drop and (fail_on_regression or max_drop is not None)):
        opt.notice(f"Gate failed. {change.sentence}")
    raise typer.Exit(2 if failed else int(gate_failed))


def _pair(pair: Pair, old: list[Result], new: list[Result]) -> dict[str, Any]:
    sides = {"before": old[pair.before].report, "after": new[pair.after].report}
    return {"id": new[pair.after].case.id} | {
        name: {
            "supported": len(report.checked) - sum(claim.status in FLAGGED for claim in report.claims),
            "checked": len(report.checked),
            "flagged": [f"{LABELS[claim.status]}: {claim.text}" for claim in report.claims if claim.flagged],
        }
        for name, report in sides.items()
    }


def _distribution(results: list[Result]) -> list[int]:
    tenths = [min(9, int(claim.score * 10 + 1e-9)) for _, report in results for claim in report.checked]
    return [tenths.count(tenth) for tenth in range(10)]


def _lines(found: dict[str, Any]) -> Iterator[str]:
    yield f"{counted(found['paired'], 'pair')}: {len(found['worse'])} worse, {len(found['better'])} better."
    for name, counts in found["distributions"].items():
        bars = "".join(_BLOCKS[-(-8 * count // max(1, *counts))] for count in counts)
        yield f"Scores {name:<6} 0 {bars} 1   {' '.join(map(str, counts))}"
    for kind in ("worse", "better"):
        for item in found[kind]:
            shares = " -> ".join(
                f"{item[side]['supported']} of {item[side]['checked']}" for side in ("before", "after")
            )
            yield ""
            yield f"{kind.capitalize()}: {item['id']}, {shares} supported"
            yield from (f"  {side:<6} {claim}" for side in ("before", "after") for claim in item[side]["flagged"])
    yield ""
    for side in ("before", "after"):
        if found[f"only_{side}"]:
            yield f"Only {side}, so not compared: {', '.join(found[f'only_{side}'])}"
    yield found["signature"]
