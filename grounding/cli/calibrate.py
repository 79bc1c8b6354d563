"""`grounding calibrate`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from grounding.cli.notices import note_errors, notice
from grounding.cli.options import Shared, SummaryFormat, TextOrJson, with_options
from grounding.cli.workers import check_file
from grounding.errors import InputError
from grounding.files.config import as_toml
from grounding.files.json_output import as_json
from grounding.files.output import open_output, require_ending
from grounding.judging.scorers.registry import Option, taking
from grounding.runs.labels import Labels
from grounding.runs.run import Run
from grounding.runs.thresholds.calibration import Basis, Calibration
from grounding.runs.thresholds.examples import Level, labels_of
from grounding.runs.thresholds.fitting import fit_and_validate
from grounding.runs.thresholds.statistics import Confusion, Goal, Suggestion, interval
from grounding.views.terminal import printable

_FITTED_FILE = Path("grounding-weights.json")


@with_options()
def calibrate(
    shared: Shared,
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="Answers with labels: grounded, claims or spans.")
    ],
    form: TextOrJson = SummaryFormat.TEXT,
    catch: Annotated[
        float | None, typer.Option(metavar="SHARE", help="Goal: catch at least this share of errors.")
    ] = None,
    miss_cost: Annotated[
        float | None, typer.Option(metavar="N", help="Goal: a missed error costs N false alarms.")
    ] = None,
    level: Annotated[Level, typer.Option(help="Count claims or whole answers.")] = Level.AUTO,
    fit: Annotated[bool, typer.Option("--fit", help="Fit a calibrated scorer's weights to the labels.")] = False,
    output: Annotated[Path, typer.Option(metavar="PATH", help="Where --fit writes the weights.")] = _FITTED_FILE,
) -> None:
    """Suggest a threshold from labelled answers, by default the best balance of errors caught and false alarms.

    With --threshold, give the counts at that threshold instead.

    Example: grounding calibrate verdicts.jsonl --catch 0.9
    """
    goal, threshold = Goal(catch, miss_cost), shared.threshold
    if fit:
        require_ending(output, (".json",))
        shared = replace(shared, scorer=_scorer_to_fit(shared))
    settings = shared.settings
    runs = [check_file(name, shared) for name in files]
    results = [result for run in runs for result in run]
    failed, labels = note_errors(results), labels_of(results, {})
    checked = [given for given, (_, report) in zip(labels, results, strict=True) if report.error is None]
    if not checked:
        raise InputError(f"{', '.join(files)}: no row could be checked.")
    if unlabelled := checked.count(Labels()):
        if unlabelled == len(checked):
            raise InputError(
                f"{', '.join(files)}: no row has a label. Add grounded, claims or spans, "
                "or export verdicts from the app."
            )
        notice(f"{unlabelled:,} of {len(labels):,} answers have no label and are not counted.")
    if fit:
        fitted, results = fit_and_validate(results, labels, settings.scorer)
        with open_output(output, files) as out:
            out.write(fitted.to_json())
        settings = replace(settings, weights=str(output))
        notice(f"Wrote {output}. The figures below come from weights fitted without the answer that they score.")
    calibration = Calibration(Run(results), {}, settings.entry.scale.steps, level)
    level, curve = calibration.level, calibration.curve
    if curve.auroc is None and threshold is None:
        raise InputError(
            f"A threshold needs labels of both kinds, and there are {len(curve.bad)} bad and "
            f"{len(curve.good)} good {level}s."
        )
    suggestion, advice = calibration.suggest(goal), calibration.advise(goal)
    if threshold is None and (form is SummaryFormat.JSON or advice.threshold is not None):
        threshold = suggestion.threshold
    settings = replace(settings, threshold=settings.cut if threshold is None else threshold)
    outcome = curve.at(settings.cut)
    signature = next(report.at(settings.cut).signature for _, report in results if report.error is None)
    if form is SummaryFormat.JSON:
        held_out = _figures(suggestion.held_out) | _intervals(suggestion, is_sample=calibration.basis is Basis.SAMPLE)
        found = {"scorer": settings.scorer, "level": level, "threshold": settings.cut, **_figures(outcome)}
        more = {
            "auroc": curve.auroc,
            "suggested": suggestion.threshold,
            "enough_labels": suggestion.enough_labels,
            "goal_met": suggestion.goal_met,
            "advised": advice.threshold is not None,
            "advice": advice.says,
        }
        print(as_json(found | more | {"cross_validated": held_out, "signature": signature}))
    else:
        print(calibration.caught(settings.cut))
        auroc = "" if curve.auroc is None else f", AUROC {curve.auroc:.2f}"
        print(f"Precision {outcome.precision:.2f}, recall {outcome.recall:.2f}, F1 {outcome.f1:.2f}{auroc}.")
        table = [] if advice.threshold is None else [*as_toml(settings).split("\n"), ""]
        said = filter(None, [calibration.in_answers(settings.cut), advice.says])
        print(*map(printable, [*said, "", *table, signature]), sep="\n")
    raise typer.Exit(2 if failed else 0)


def _scorer_to_fit(shared: Shared) -> str:
    """The scorer that was named, else the configured one if it has weights, else the one that needs no model."""
    fittable = taking(Option.WEIGHTS)
    if shared.scorer and shared.scorer not in fittable:
        raise InputError(f"--fit makes weights for {' or '.join(fittable)}, not for {shared.scorer}.")
    return next(
        (name for name in (shared.scorer, shared.config.get("scorer")) if name in fittable and name), "calibrated"
    )


def _figures(outcome: Confusion) -> dict[str, Any]:
    return {"precision": outcome.precision, "recall": outcome.recall, "f1": outcome.f1, **outcome._asdict()}


def _intervals(suggestion: Suggestion, *, is_sample: bool) -> dict[str, Any]:
    held, (caught, alarms) = suggestion.held_out, suggestion.intervals
    return {
        "recall_interval": caught,
        "precision_interval": None if is_sample else interval(held.caught, held.caught + held.false_alarms),
        "false_alarm_interval": alarms,
    }
