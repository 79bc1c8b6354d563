"""Fitting a calibrated scorer's weights to labels."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from grounding.errors import InputError
from grounding.judging.scorers.calibrated import Weights, capped
from grounding.judging.scorers.signals import RAISING
from grounding.report import Claim, Report, Status
from grounding.runs.batch import Result
from grounding.runs.labels import Labels, overlaps
from grounding.runs.thresholds.examples import claim_labels, group_of
from grounding.runs.thresholds.statistics import FEWEST, assign_folds

_RIDGE = 1.0  # keeps the weights modest where labels are few

LabelledClaim = tuple[Claim, bool]  # and whether it is backed


def fit_and_validate(results: Sequence[Result], labels: Sequence[Labels], scorer: str) -> tuple[Weights, list[Result]]:
    """Weights fitted on all labels, and the results scored by weights that never saw their own group."""
    examples = [list(_examples(result.report, given)) for result, given in zip(results, labels, strict=True)]
    everything = [example for some in examples for example in some]
    good = sum(backed for _, backed in everything)
    if min(good, len(everything) - good) < FEWEST:
        raise InputError(
            f"Fitting needs {FEWEST} claims of each kind, and there are {good} backed and "
            f"{len(everything) - good} not backed."
        )
    folds = assign_folds(list(map(group_of, results)))
    held_out = {}
    for fold in set(folds):
        others = [one for some, its_fold in zip(examples, folds, strict=True) if its_fold != fold for one in some]
        held_out[fold] = fit(others or everything, scorer)
    rescored = [Result(case, _rescored(report, held_out[f])) for (case, report), f in zip(results, folds, strict=True)]
    return fit(everything, scorer), rescored


def _examples(report: Report, labels: Labels) -> Iterator[LabelledClaim]:
    """The labelled claims to fit on, without those that a wrong number or a contradiction fails at any score."""
    scored = [claim for claim in report.checked if claim.signals and claim.status_at(0) is Status.SUPPORTED]
    known = claim_labels(report, labels)
    for claim in scored:
        if about := [label.backed for label in known if overlaps(claim, label)]:
            yield claim, all(about)
    if labels.grounded is False and not known and scored and len(scored) == len(report.checked):
        yield min(scored, key=_weakness), False  # the answer has a fault somewhere, most likely here


def _weakness(claim: Claim) -> float:
    if _is_tagged(claim):
        return -claim.signals[0].value
    return claim.nli.entailment if claim.nli else claim.words_found / max(1, claim.words_total)


def _is_tagged(claim: Claim) -> bool:
    return claim.signals[0].name == "at_fault"


def fit(examples: Sequence[LabelledClaim], scorer: str) -> Weights:
    """The fitted weights. One that would work against its signal's meaning ("more missing, so better") stays 0."""
    names = [signal.name for signal in examples[0][0].signals]
    values = np.array([[signal.value for signal in claim.signals] for claim, _ in examples])
    backed, typical = np.array([label for _, label in examples], dtype=float), values.mean(axis=0)
    directions = np.array([1 if name in RAISING else -1 for name in names])
    used = np.ones(len(names), dtype=bool)
    while True:
        weights = np.zeros(len(names))
        base, *fitted = _logistic((values - typical)[:, used], backed)
        weights[used] = fitted
        if (against := weights * directions * values.std(axis=0)).min() >= 0:
            break
        used[against.argmin()] = False
    terms = zip(weights.round(4).tolist(), typical.round(4).tolist(), strict=True)
    fitted_on = f"{len(backed):,} labelled claims, {int(backed.sum()):,} of them backed"
    return Weights(scorer, round(base, 4), dict(zip(names, terms, strict=True)), fitted_on)


def _logistic(values: NDArray[np.float64], backed: NDArray[np.float64]) -> list[float]:
    """The intercept and weights of a logistic regression, by Newton's method."""
    inputs = np.column_stack([np.ones(len(values)), values])
    weights, ridge = np.zeros(inputs.shape[1]), np.diag([1e-6, *[_RIDGE] * values.shape[1]])
    for _ in range(50):
        predicted = 1 / (1 + np.exp(-inputs @ weights))
        curvature = (inputs.T * (predicted * (1 - predicted))) @ inputs + ridge
        weights += (step := np.linalg.solve(curvature, inputs.T @ (backed - predicted) - ridge @ weights))
        if np.abs(step).max() < 1e-6:
            break
    return [float(weight) for weight in weights]


def _rescored(report: Report, weights: Weights) -> Report:
    def rescore(claim: Claim) -> Claim:
        if not (claim.signals and claim.has_source):
            return claim
        score, signals = weights.apply({signal.name: signal.value for signal in claim.signals})
        score = score if _is_tagged(claim) else capped(score, claim.words_found > 0, claim.nli)
        return replace(claim, score=round(score, 4), signals=signals)

    return replace(report, claims=tuple(map(rescore, report.claims))).at(report.threshold)
