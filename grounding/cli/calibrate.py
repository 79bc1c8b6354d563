"""`grounding calibrate`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from grounding.cli import options as opt
from grounding.cli.running import check_file
from grounding.errors import InputError
from grounding.exports.records import as_json
from grounding.exports.terminal import printable
from grounding.files.config import as_toml, read_config, settings_from
from grounding.files.output import open_output
from grounding.review.examples import Level, find_examples, labels_of
from grounding.review.fitting import fit_and_validate
from grounding.review.labels import Labels
from grounding.review.statistics import Curve, Goal, Outcome, expectation, interval, thresholds

_FITTED_FILE = Path("grounding-weights.json")


def calibrate(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="Answers with labels: grounded, claims or spans.")
    ],
    scorer: opt.Scorer = None,
    form: opt.TextOrJson = opt.SummaryFormat.TEXT,
    catch: Annotated[
        float | None, typer.Option(metavar="SHARE", help="Goal: catch at least this share of errors.")
    ] = None,
    miss_cost: Annotated[
        float | None, typer.Option(metavar="N", help="Goal: a missed error costs N false alarms.")
    ] = None,
    threshold: Annotated[
        float | None, typer.Option(metavar="X", help="Give the counts at this threshold instead.")
    ] = None,
    level: Annotated[Level, typer.Option(help="Count claims or whole answers.")] = Level.AUTO,
    fit: Annotated[bool, typer.Option("--fit", help="Fit a calibrated scorer's weights to the labels.")] = False,
    output: Annotated[Path, typer.Option(metavar="PATH", help="Where --fit writes the weights.")] = _FITTED_FILE,
    jobs: opt.Jobs = None,
    answer_column: opt.AnswerColumn = None,
    chunks_column: opt.ChunksColumn = None,
    question_column: opt.QuestionColumn = None,
    model: opt.Model = None,
    similarity: opt.Similarity = None,
    weights: opt.Weights = None,
    min_sources: opt.MinSources = None,
) -> None:
    """Suggest a threshold from labelled answers, by default the best balance of errors caught and false alarms.

    Example: grounding calibrate verdicts.jsonl --catch 0.9
    """
    config, goal = read_config(), Goal(catch, miss_cost)
    if fit:
        scorer = scorer or ("calibrated-nli" if config.get("scorer") == "calibrated-nli" else "calibrated")
        if not scorer.startswith("calibrated"):
            raise InputError(f"--fit makes weights for calibrated or calibrated-nli, not for {scorer}.")
    settings = settings_from(
        config,
        scorer=scorer,
        threshold=threshold,
        model=model,
        similarity=similarity,
        weights=weights,
        min_sources=min_sources,
    )
    reader = opt.reader_from(config, answer_column, chunks_column, question_column)
    runs = [check_file(name, reader, settings, config.get("jobs", 1) if jobs is None else jobs) for name in files]
    results = [result for run in runs for result in run]
    failed, labels = opt.note_errors(results), labels_of(results, {})
    if unlabelled := labels.count(Labels()):
        if unlabelled == len(labels):
            raise InputError(
                f"{', '.join(files)}: no row has a label. Add grounded, claims or spans, "
                "or export verdicts from the app."
            )
        opt.notice(f"{unlabelled:,} of {len(labels):,} answers have no label and are not counted.")
    if fit:
        fitted, results = fit_and_validate(results, labels, settings.scorer)
        with open_output(output, files) as out:
            out.write(fitted.to_json())
        settings = replace(settings, weights=str(output))
        opt.notice(f"Wrote {output}. The figures below come from weights fitted without the answer that they score.")
    level, examples = find_examples(results, labels, level)
    curve = Curve(examples)
    if curve.auroc is None and threshold is None:
        raise InputError(
            f"A threshold needs labels of both kinds, and there are {len(curve.bad)} bad and "
            f"{len(curve.good)} good {level}s."
        )
    suggestion = curve.suggest(goal, thresholds(settings.scorer))
    settings = replace(settings, threshold=suggestion.threshold if threshold is None else threshold)
    outcome = curve.at(settings.cut)
    signature = next(report.at(settings.cut).signature for _, report in results if report.error is None)
    if form is opt.SummaryFormat.JSON:
        held_out = _figures(suggestion.held_out) | _intervals(suggestion.held_out)
        found = {
            "scorer": settings.scorer,
            "level": level,
            "threshold": settings.cut,
            **_figures(outcome),
            "auroc": curve.auroc,
        }
        more = {
            "suggested": suggestion.threshold,
            "enough_labels": suggestion.enough_labels,
            "goal_met": suggestion.goal_met,
        }
        print(as_json(found | more | {"cross_validated": held_out, "signature": signature}))
    else:
        print(outcome.sentence(settings.cut, level))
        print(
            f"Precision {outcome.precision:.2f}, recall {outcome.recall:.2f}, F1 {outcome.f1:.2f}"
            + ("." if curve.auroc is None else f", AUROC {curve.auroc:.2f}.")
        )
        print(f"Suggested threshold: {suggestion.threshold:g}. {expectation(suggestion, level)}\n")
        print(*map(printable, [*as_toml(settings).split("\n"), "", signature]), sep="\n")
    raise typer.Exit(2 if failed else 0)


def _figures(outcome: Outcome) -> dict[str, Any]:
    return {"precision": outcome.precision, "recall": outcome.recall, "f1": outcome.f1, **outcome._asdict()}


def _intervals(outcome: Outcome) -> dict[str, Any]:
    return {
        "recall_interval": interval(outcome.caught, outcome.bad),
        "precision_interval": interval(outcome.caught, outcome.caught + outcome.false_alarms),
        "false_alarm_interval": interval(outcome.false_alarms, outcome.good),
    }
