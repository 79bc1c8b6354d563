"""How often the intervals of a sampled review hold the whole file's figures. A file's labels give the verdicts."""

import argparse
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from grounding.files.cases import Reader
from grounding.files.opening import InputFile
from grounding.files.verdicts import Ruling, Verdict
from grounding.judging.settings import Settings
from grounding.runs.batch import Result, check_cases
from grounding.runs.labels import overlaps
from grounding.runs.run import Run
from grounding.runs.sampling import USUAL_SIZE, Sample
from grounding.runs.thresholds.calibration import Basis, Calibration
from grounding.runs.thresholds.examples import Example, claim_labels, labels_of
from grounding.runs.thresholds.statistics import Curve, Goal


def hide_labels(results):
    """The run without its labels, and whether each of its claims is bad."""
    bad = []
    for (_, report), labels in zip(results, labels_of(results, {}), strict=True):
        faults = [label for label in claim_labels(report, labels) if not label.backed]
        bad += [any(overlaps(claim, fault) for fault in faults) for claim in report.claims]
    return Run([Result(replace(case, extra={}), report) for case, report in results]), np.array(bad)


def review(run, bad, seed, size=USUAL_SIZE):
    sample, verdicts = Sample(run, seed), defaultdict(tuple)
    for place in sample.places[:size].tolist():
        row, number = run.locate(place)
        claim, ruling = run.results[row].report.claims[number], Ruling.NOT_BACKED if bad[place] else Ruling.BACKED
        verdicts[run.keys[row]] += (Verdict(claim.start, claim.end, ruling, draw=sample.draw_of(place)),)
    return verdicts


def simulate(run, bad, settings, draws):
    """For each figure, whether each draw's interval held it, and that interval's width."""
    truth = Curve([Example(bad[place], run.limits[place], 0, 0, 0, "") for place in np.flatnonzero(run.checked)])
    is_bad = np.bincount(run.rows[bad & run.checked], minlength=len(run.results)) > 0
    escaping = np.mean(is_bad & (run.answer_limits >= settings.cut))
    found, advised = defaultdict(list), Counter()
    for seed in range(draws):
        calibration = Calibration(run, review(run, bad, seed), settings.entry.scale.steps)
        if calibration.basis is not Basis.SAMPLE:
            advised["too few labels"] += 1
            continue
        advised["no better than chance" if calibration.advise(Goal()).threshold is None else "a threshold"] += 1
        asked = {f"at {settings.cut:g}": (settings.cut, calibration.curve.intervals_at(settings.cut))}
        for name, goal in {"best balance": Goal(), "catch 80%": Goal(catch=0.8)}.items():
            asked[name] = calibration.suggest(goal).threshold, calibration.suggest(goal).intervals
        figures = {"bad answers that go out": (escaping, calibration.escaping(settings.cut)[1:])}
        for name, (threshold, (caught, alarms)) in asked.items():
            figures[f"{name}, caught"] = truth.at(threshold).recall, caught
            figures[f"{name}, false alarms"] = truth.at(threshold).false_alarm_rate, alarms
        for name, (true, (low, high)) in figures.items():
            found[name].append((low - 1e-9 <= true <= high + 1e-9, high - low))
    return found, advised


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--scorer", default="overlap")
    parser.add_argument("--draws", type=int, default=200)
    given = parser.parse_args()
    chosen = Settings(given.scorer)
    scored = check_cases(list(Reader().read(InputFile(given.file))), chosen)
    outcomes, advice = simulate(*hide_labels(scored), chosen, given.draws)
    print("Advice:", dict(advice))
    for figure, draws in outcomes.items():
        held, widths = zip(*draws, strict=True)
        print(f"{figure}: held in {sum(held)} of {len(held)}, median width {100 * np.median(widths):.0f} points")
