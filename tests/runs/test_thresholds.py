import json

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from grounding import GroundingError, check
from grounding.files.cases import Reader
from grounding.files.samples import sample
from grounding.judging.scorers.registry import SCORERS
from grounding.judging.settings import Settings
from grounding.runs.batch import check_cases
from grounding.runs.run import Run
from grounding.runs.scored_file import STATUSES
from grounding.runs.thresholds.examples import Example, labels_of
from grounding.runs.thresholds.fitting import fit, fit_and_validate
from grounding.runs.thresholds.statistics import Curve, Goal, interval

LIFT = ["The lift carries 46 visitors."]


def scored(**settings):
    return check_cases(list(Reader().read(sample("batch.jsonl"))), Settings(**settings))


@pytest.fixture
def runs(tmp_path):
    for name in ("batch.jsonl", "batch-after.jsonl"):
        (tmp_path / name).write_bytes(sample(name).data)
    return "batch.jsonl", "batch-after.jsonl"


@pytest.mark.parametrize("seed", range(4))
def test_statistics_agree_with_scikit_learn(seed):
    random = np.random.default_rng(seed)
    bad = random.random(300) < 0.3
    limits = np.clip(random.normal(0.7 - 0.3 * bad, 0.2), 0, 1).round(1)
    curve = Curve([Example(b, limit, 0, 0, 0, str(i)) for i, (b, limit) in enumerate(zip(bad, limits, strict=True))])
    outcome = curve.at(0.5)
    assert (outcome.precision, outcome.recall, outcome.f1) == pytest.approx(
        metrics.precision_recall_fscore_support(bad, limits < 0.5, average="binary")[:3]
    )
    assert curve.auroc == pytest.approx(metrics.roc_auc_score(bad, -limits))
    steps = SCORERS["overlap"].scale.steps
    best = max(metrics.balanced_accuracy_score(bad, limits < step) for step in steps[::5])
    assert metrics.balanced_accuracy_score(bad, limits < curve.best(Goal(), steps)) == pytest.approx(best)
    assert interval(outcome.caught, outcome.bad) == pytest.approx(
        tuple(binomtest(outcome.caught, outcome.bad).proportion_ci(method="wilson")), abs=1e-6
    )


@pytest.mark.parametrize("min_sources", [1, 2])
def test_a_runs_arrays_follow_the_status_rule(min_sources):
    run = Run(results := scored(min_sources=min_sources))
    for threshold in (0, 0.3, 0.5, 0.75, 1):
        reports = [report.at(threshold) for _, report in results]
        claims = [claim for report in reports for claim in report.claims]
        assert [STATUSES[code] for code in run.statuses(threshold)] == [claim.status for claim in claims]
        assert list(run.limits < threshold) == [claim.flagged for claim in claims]
        assert list(run.answer_limits < threshold) == [report.status == "flagged" for report in reports]


def test_calibrate_meets_each_goal(grounding, runs):
    def calibrate(*goal):
        return json.loads(grounding("calibrate", runs[0], "--format", "json", *goal).stdout)

    balanced, thorough, cheap = calibrate(), calibrate("--catch", 0.8), calibrate("--miss-cost", 0.1)
    assert all(0 < balanced[name] < 1 for name in ("threshold", "precision", "recall", "f1", "auroc"))
    assert thorough["recall"] >= 0.8 > balanced["recall"]
    assert cheap["false_alarms"] <= balanced["false_alarms"]
    assert balanced["cross_validated"]["recall_interval"][0] < balanced["cross_validated"]["recall"]


@pytest.mark.parametrize(
    ("bad", "good", "unit"),
    [
        ({"grounded": "no"}, {"grounded": True}, "answer"),
        ({"spans": [{"start": 17, "end": 19}]}, {"spans": []}, "claim"),
    ],
)
def test_a_wrong_number_counts_as_caught_and_few_labels_are_called_few(grounding, jsonl, bad, good, unit):
    rows = [
        {"answer": "The lift carries 90 visitors.", "chunks": LIFT, **bad},
        {"answer": LIFT[0], "chunks": LIFT, **good},
    ]
    text = grounding("calibrate", jsonl(rows), "--threshold", 0).stdout
    assert f"At 0, it catches 1 of 1 {unit} that no source backs (100%), and wrongly flags 0 of the other 1" in text
    assert f"Every {unit} is judged: 1 unbacked and 1 backed." in text


@pytest.mark.parametrize(
    ("label", "message"),
    [({}, "no row has a label"), ({"grounded": "maybe"}, "line 1: grounded must be true or false")],
)
def test_calibrate_names_what_is_wrong_with_the_labels(grounding, jsonl, label, message):
    done = grounding("calibrate", jsonl([{"answer": "Yes it is open.", "chunks": LIFT, **label}]))
    assert (done.returncode, message in done.stderr) == (2, True)


def test_fitting_agrees_with_scikit_learn_and_keeps_each_signals_direction():
    claims = [claim for _, report in scored(scorer="calibrated") for claim in report.checked if claim.signals]
    labels = [claim.score + i % 7 / 20 > 0.95 for i, claim in enumerate(claims)]
    ours = {name: w for name, (w, _) in fit(list(zip(claims, labels, strict=True)), "calibrated").signals.items() if w}
    values = [[signal.value for signal in claim.signals if signal.name in ours] for claim in claims]
    theirs = LogisticRegression(tol=1e-9, max_iter=2000).fit(values, labels)
    assert list(ours.values()) == pytest.approx(theirs.coef_[0], abs=1e-3)
    backwards = fit([(claim, not label) for claim, label in zip(claims, labels, strict=True)], "calibrated")
    assert backwards.signals["missing_share"][0] == 0 > ours["missing_share"]


def test_fitted_weights_can_be_chosen(grounding, runs):
    assert grounding("calibrate", runs[0], "--fit", "--output", "own.json").returncode == 0
    own, built_in = (
        check("The lift carries penguins.", LIFT, scorer="calibrated", weights=w) for w in ("own.json", None)
    )
    assert own.signature != built_in.signature
    assert own.claims[0].score != built_in.claims[0].score
    with pytest.raises(GroundingError, match="not a weights file"):
        check("The lift.", LIFT, scorer="calibrated", weights=runs[0])
    with pytest.raises(GroundingError, match="Fitting needs 10"):
        fit_and_validate(few := scored(scorer="calibrated")[:3], labels_of(few, {}), "calibrated")


def test_calibrated_keeps_the_statuses_of_findings_and_says_what_moved_it():
    answer = (
        "The lift carries 46 visitors. The lift carries 90 visitors. The lift does not carry visitors. "
        "Call Helena Marsh."
    )
    claims = check(answer, LIFT, scorer="calibrated").claims
    assert [claim.status for claim in claims] == ["supported", "wrong-number", "contradicted", "unsupported"]
    assert {signal.name for signal in claims[3].signals if signal.effect < -0.5} >= {"missing_share", "new_names"}
