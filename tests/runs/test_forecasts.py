"""Which labels may speak for new answers, and how far."""

from dataclasses import replace

import numpy as np
import pytest
from benchmarks.sampling import review, simulate
from sklearn import metrics

from grounding.files.cases import Case, Reader
from grounding.files.opening import InputFile
from grounding.files.verdicts import Ruling, Verdict
from grounding.judging.settings import Settings
from grounding.report import Chunk, Claim, Report
from grounding.runs.batch import Result, check_case
from grounding.runs.run import Run
from grounding.runs.sampling import Sample
from grounding.runs.thresholds.calibration import Basis, Calibration
from grounding.runs.thresholds.examples import Example
from grounding.runs.thresholds.statistics import Curve, Goal
from grounding.runs.verdicts.exchange import labelled_lines
from grounding.runs.verdicts.history import History, text_key

STEPS = Settings().entry.scale.steps


def invented(skill=0.35, answers=400, **extra):
    """Five claims an answer, of which a seventh are bad and score lower by `skill`."""
    random = np.random.default_rng(0)
    bad = random.random(answers * 5) < 1 / 7
    scores = np.clip(random.normal(0.75 - skill * bad, 0.2), 0, 1).reshape(-1, 5).tolist()
    results = []
    for row, some in enumerate(scores):
        case = Case(str(row), f"{'word.' * 5}{row}", (Chunk(str(row)),), extra=extra)
        claims = tuple(Claim(5 * i, 5 * i + 5, "word.", score) for i, score in enumerate(some))
        results.append(Result(case, Report(case.answer, case.chunks, claims, "overlap", 0.5).at(0.5)))
    return Run(results), bad


def test_weighted_figures_agree_with_scikit_learn():
    run, bad = invented()
    weights = np.arange(len(bad)) % 4 + 0.5
    curve = Curve([Example(*one[:2], 0, 0, 0, "", one[2]) for one in zip(bad, run.limits, weights, strict=True)])
    assert curve.auroc == pytest.approx(metrics.roc_auc_score(bad, -run.limits, sample_weight=weights))
    assert curve.at(0.5).recall == pytest.approx(metrics.recall_score(bad, run.limits < 0.5, sample_weight=weights))


def test_a_samples_intervals_hold_the_whole_files_figures():
    found, _ = simulate(*invented(), Settings(), 30)
    assert len(found) == 7
    assert all(np.mean(draws, axis=0)[0] >= 0.85 and np.mean(draws, axis=0)[1] < 0.5 for draws in found.values())


def test_a_sample_ignores_the_order_of_rows_and_waits_at_a_gap():
    run, bad = invented()
    backwards = Run(run.results[::-1])
    assert [run.scores[Sample(run).places].tolist()] == [backwards.scores[Sample(backwards).places].tolist()]
    verdicts = review(run, bad, 0)
    calibration = Calibration(backwards, verdicts, STEPS)
    assert (calibration.basis, calibration.curve.weights.sum()) == (Basis.SAMPLE, pytest.approx(len(bad)))
    passed_over = {key: tuple(v for v in given if v.draw[2:4] != (4, 0)) for key, given in verdicts.items()}
    assert Calibration(run, passed_over, STEPS).advise(Goal()).threshold is None


def test_only_a_sample_forecasts_on_the_page_or_from_its_export():
    run, bad = invented()
    sampled = review(run, bad, 0)
    chosen = {key: tuple(replace(verdict, draw=None) for verdict in given) for key, given in sampled.items()}
    for verdicts, says in ((sampled, "in new answers"), (chosen, "make no forecast")):
        histories = [History(run.results[run.rows_of[key][0]].case, given) for key, given in verdicts.items()]
        cases = Reader().read(InputFile("v.jsonl", "".join(labelled_lines(histories)).encode()))
        export = Run([Result(case, run.results[int(case.id)].report) for case in cases])
        advice = Calibration(run, verdicts, STEPS).advise(Goal())
        assert says in advice.says
        assert Calibration(export, {}, STEPS).advise(Goal()) == advice
    assert Calibration(run, chosen, STEPS).headline(0.5) == Calibration(run, {}, STEPS).headline(0.5)


def test_nothing_is_suggested_by_chance_and_an_unmet_goal_is_marked():
    run, bad = invented(skill=0)
    assert Calibration(run, review(run, bad, 0, len(bad)), STEPS).advise(Goal()).threshold is None
    run, bad = invented(skill=0.1)
    advice = Calibration(run, review(run, bad, 0, len(bad)), STEPS).advise(Goal(catch=1))
    assert (advice.is_goal_met, advice.says[:30]) == (False, "No threshold reaches that goal")


def test_complete_labels_give_the_bad_answers_that_go_out_by_count():
    run, bad = invented()
    passing = run.answer_limits >= 0.5
    held, out = (~passing).mean(), (bad.reshape(-1, 5).any(axis=1) & passing).mean()
    says = Calibration(run, review(run, bad, 0, len(bad)), STEPS).in_answers(0.5)
    assert f"{round(1000 * held)} are held for review, and {round(1000 * out)} go out" in says


@pytest.mark.parametrize(
    ("label", "rulings", "is_bad"),
    [(False, "yy", False), (False, "y", True), (True, "n", True), (True, "y", False)],
)
def test_verdicts_override_a_whole_answers_label(label, rulings, is_bad):
    case = Case("a", "Lakes freeze. Ponds thaw.", (Chunk("Lakes freeze."),), extra={"grounded": label})
    result = check_case(case, Settings())
    pairs = zip(result.report.claims, rulings, strict=False)
    verdicts = tuple(Verdict(c.start, c.end, Ruling.BACKED if r == "y" else Ruling.NOT_BACKED) for c, r in pairs)
    calibration = Calibration(Run([result]), {text_key(case): verdicts}, STEPS)
    assert (calibration.level, calibration.curve.is_bad.tolist()) == ("answer", [is_bad])


def test_answers_on_which_the_scorer_failed_are_not_its_misses():
    run, bad = invented(skill=2)
    verdicts = review(run, bad, 0)
    failed = Report("", (), (), "overlap", 0.5, error="The judge did not reply.")
    results = [one._replace(report=failed) if row % 2 else one for row, one in enumerate(run.results)]
    calibration = Calibration(Run(results), verdicts, STEPS)
    assert (calibration.basis, calibration.curve.at(0.01).recall, calibration.unsure) == (Basis.SAMPLE, 1, 0)
    assert "not scored: 200 answers" in calibration.advise(Goal()).says


def test_bad_answers_that_labels_prove_are_counted_and_only_the_rest_estimated():
    def calibration(labelled):
        results = []
        for row, (case, report) in enumerate(invented(answers=100)[0].results):
            claims = [{"start": 5 * i, "end": 5 * i + 5, "supported": i > 0 or row % 5 > 0} for i in range(labelled)]
            results.append(Result(replace(case, extra={"claims": claims}), report))
        return Calibration(Run(results), {}, STEPS)

    assert calibration(5).in_answers(0).endswith("these, 0 are held for review, and 200 go out with an unbacked claim.")
    likely, low, high = calibration(4).escaping(0)
    assert 0.2 < low < likely < high < 0.3
