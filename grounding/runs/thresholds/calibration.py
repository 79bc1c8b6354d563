"""What a file's labels and verdicts say of its thresholds, and whether they can speak for new answers."""

from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from grounding.errors import noted_in
from grounding.reading.lazy import lazy
from grounding.reading.text.wording import counted
from grounding.runs.labels import Label, Labels, overlaps
from grounding.runs.run import Run
from grounding.runs.sampling import Judged, file_key, judged_sample
from grounding.runs.scored_file import Mask, Numbers
from grounding.runs.thresholds.examples import (
    Example,
    Level,
    claim_labels,
    example_of,
    find_examples,
    group_of,
    labels_of,
)
from grounding.runs.thresholds.statistics import FEWEST, Curve, Goal, Suggestion, share_interval
from grounding.runs.verdicts.claim_review import claim_review_of
from grounding.runs.verdicts.exchange import read_history
from grounding.runs.verdicts.history import History, Verdicts

_PER = 1000
# How much the errors of one answer go together, as a correlation: usually, at most and at least.
_CLUSTERING = 0.1, 0.2, 0.0
_NEARLY_ALL = 0.9  # of an answer's claims, whose labels then stand for the whole of it


class Basis(Enum):
    LABELS = auto()  # the file's own, or a verdict on every claim
    SAMPLE = auto()
    CHOSEN = auto()  # verdicts on claims that someone chose, or none at all


class Advice(NamedTuple):
    """A suggested threshold and a sentence on it. Where none can be suggested it is None, and `says` gives why."""

    threshold: float | None
    says: str
    is_goal_met: bool = True


class Calibration:
    """A run's labels as outcomes at each threshold. An unreadable label raises, or is added to `problems` if given."""

    def __init__(
        self,
        run: Run,
        verdicts: Verdicts,
        steps: Sequence[float],
        level: Level = Level.AUTO,
        problems: list[str] | None = None,
    ) -> None:
        self.run, self._steps, self.problems = run, steps, problems
        self._suggestions: dict[Goal, Suggestion] = {}
        self._claim_limits, self._answer_limits = np.sort(run.limits[run.checked]), np.sort(run.answer_limits)
        exported = {row for row, (case, _) in enumerate(run.results) if "verdicts" in case.extra}
        verdicts = _with_exported(run, exported, verdicts, problems)
        self.labels = labels_of(run.results, verdicts, problems)
        own = labels_of(run.results, {}, []) if verdicts else self.labels
        own = [Labels() if row in exported else labels for row, labels in enumerate(own)]
        self.level, given = find_examples(run.results, own, level)
        self.labelled = find_examples(run.results, self.labels, self.level)[1] if verdicts else given
        self.sample = judged_sample(verdicts, None if exported else file_key(run)) if verdicts else Judged([])
        sampled = Curve(_sampled(run, verdicts, self.sample) if level is not Level.ANSWER else [])
        scored = sum(run.results[run.rows_of[key][0]].report.error is None for key, *_ in self.sample.drawn)
        self.unsure = scored - len(sampled.examples) if level is not Level.ANSWER else 0
        if verdicts and not exported and self.labelled and _is_census(run, self.labelled):
            self.basis, self.curve = Basis.LABELS, Curve(self.labelled)
        elif sampled.has_enough:
            self.basis, self.curve, self.level = Basis.SAMPLE, sampled, Level.CLAIM
        elif given:
            self.basis, self.curve = Basis.LABELS, Curve(_among(self.labelled, given) if verdicts else given)
        else:
            self.basis, self.curve = Basis.CHOSEN, Curve(self.labelled)
        self._sampled, self._is_export = sampled, bool(exported)

    @property
    def speaks_for_all(self) -> bool:
        return self.basis is not Basis.CHOSEN

    def suggest(self, goal: Goal) -> Suggestion:
        if goal not in self._suggestions:
            self._suggestions[goal] = self.curve.suggest(goal, self._steps)
        return self._suggestions[goal]

    def advise(self, goal: Goal) -> Advice:
        advice = self._advise(goal)
        if failed := len(self.run.errors):
            return advice._replace(says=f"{advice.says} Left out, as not scored: {counted(failed, 'answer')}.")
        return advice

    def _advise(self, goal: Goal) -> Advice:
        if not self.speaks_for_all:
            return Advice(None, self._why_no_forecast())
        if not (suggestion := self.suggest(goal)).enough_labels:
            return Advice(None, self._what_is_known() if self.is_whole else _too_few(self.curve, "Label"))
        if not self.curve.beats_chance:
            return Advice(None, "On these labels the scorer is no better than chance, so no threshold is suggested.")
        held = suggestion.outcome if self.basis is Basis.SAMPLE else suggestion.held_out
        caught, alarms = suggestion.intervals
        unsure = f", leaving out {self.unsure:,} marked unsure" if self.unsure else ""
        sample = f" From a sample of {len(self.curve.examples):,}{unsure}." if self.basis is Basis.SAMPLE else ""
        says = (
            f"There, expect to catch {held.recall:.0%} of the unbacked {self.level}s in new answers "
            f"({caught[0]:.0%} to {caught[1]:.0%}) and wrongly flag {held.false_alarm_rate:.0%} of the others "
            f"({alarms[0]:.0%} to {alarms[1]:.0%}).{sample}"
        )
        if held != suggestion.outcome:
            says += " That differs from this file's own figures, since a threshold looks best where it was chosen."
        if suggestion.goal_met and round(held.recall, 2) < (goal.catch or 0):
            says += " So the goal is met on this file, but may not be on new answers."
        lead = "Suggested threshold:" if suggestion.goal_met else "No threshold reaches that goal. The closest is"
        return Advice(suggestion.threshold, f"{lead} {suggestion.threshold:g}. {says}", suggestion.goal_met)

    @lazy
    def is_whole(self) -> bool:
        """Whether every claim has a label or a verdict, so that more review of this file would add nothing."""
        return self.basis is Basis.LABELS and not self._is_export and _is_census(self.run, self.curve.examples)

    def _what_is_known(self) -> str:
        bad, good = len(self.curve.bad), len(self.curve.good)
        return (
            f"Every {self.level} is judged: {bad:,} unbacked and {good:,} backed. So the figures above are exact for "
            f"this file. To suggest a threshold for new answers takes {FEWEST} of each: open a larger file."
        )

    def _why_no_forecast(self) -> str:
        if self.sample.beyond:
            return (
                f"The sample has {counted(len(self.sample.drawn) + self.sample.beyond, 'verdict')}, too few or with "
                "a claim passed over. Go on with it."
            )
        if self.sample.drawn:
            return _too_few(self._sampled, "Sample")
        if self.labelled:
            return (
                "These verdicts make no forecast: the claims were not drawn at random, so they are not typical of "
                "the file. For a forecast, review a sample."
            )
        return "To see what a threshold catches and misses, review a sample of claims, or open a labelled file."

    def flagged(self, threshold: float) -> str:
        claims = self._claim_limits
        return f"At {threshold:g}, it flags {claims.searchsorted(threshold):,} of {counted(len(claims), 'claim')}."

    def flagged_shares(self) -> dict[str, list[float]]:
        scored = len(self._answer_limits) - len(self.run.errors)
        return {
            "Answers flagged": (self._answer_limits.searchsorted(self._steps) / max(1, scored)).tolist(),
            "Claims flagged": (self._claim_limits.searchsorted(self._steps) / max(1, len(self._claim_limits))).tolist(),
        }

    def caught(self, threshold: float) -> str:
        outcome = self.curve.at(threshold)
        if self.basis is not Basis.SAMPLE:
            return outcome.sentence(threshold, self.level)
        return (
            f"At {threshold:g}, it catches about {outcome.recall:.0%} of the claims that no source backs, "
            f"and wrongly flags about {outcome.false_alarm_rate:.0%} of the others."
        )

    def caught_shares(self) -> dict[str, list[float]]:
        outcomes = [self.curve.at(step) for step in self._steps]
        return {
            f"Unbacked {self.level}s caught": [outcome.recall for outcome in outcomes],
            "Wrongly flagged": [outcome.false_alarm_rate for outcome in outcomes],
        }

    def headline(self, threshold: float) -> str:
        return self.caught(threshold) if self.speaks_for_all else self.flagged(threshold)

    def in_answers(self, threshold: float) -> str:
        """A sentence on how many of 1,000 answers are held or escape. Empty for an export, which has only some."""
        scored = len(self.run.results) - len(self.run.errors)
        if self._is_export or not scored:
            return ""
        held = round(_PER * self._answer_limits.searchsorted(threshold) / scored)
        link = "One flagged claim holds back its answer. So of" if self.level is Level.CLAIM else "So of"
        lead = f"{link} {_PER:,} answers like these, {held:,} {'is' if held == 1 else 'are'} held for review"
        if not (self.speaks_for_all and self.curve.has_enough and (escaping := self.escaping(threshold))):
            return f"{lead}."
        likely, low, high = (round(_PER * share) for share in escaping)
        bad = "1 goes" if likely == 1 else f"{likely:,} go"
        if low < high:
            return f"{lead}, and about {bad} out with an unbacked claim ({low:,} to {high:,})."
        return f"{lead}, and {bad if likely else 'none goes'} out with an unbacked claim."

    def escaping(self, threshold: float) -> tuple[float, float, float] | None:
        """The share of all answers that pass though they are bad, and its interval.

        Those with a bad label are counted. Only unlabelled claims are estimated, from the labelled ones that pass.
        """
        run, examples = self.run, self.curve
        passing = run.answer_limits >= threshold
        passing[run.errors] = False
        sizes, (is_bad, unlabelled) = np.bincount(run.rows[run.checked], minlength=len(passing)), self._known
        if not (among := passing[examples.rows]).any():
            return None if passing.any() else (0, 0, 0)
        rows, scored = np.unique(examples.rows[among]), len(passing) - len(run.errors)
        is_whole = self.level is Level.ANSWER or among.sum() >= _NEARLY_ALL * sizes[rows].sum()
        if self.basis is Basis.LABELS and is_whole:
            bad, weights = np.isin(rows, examples.rows[examples.is_bad]), np.ones(len(rows))
            unlabelled = np.minimum(1, unlabelled)
        else:
            bad, weights = examples.is_bad[among], examples.weights[among]
        low, high = share_interval(bad, weights)
        rates = np.array([[np.average(bad, weights=weights)], [low], [high]])
        unknown = unlabelled[passing & ~is_bad]
        apart = unknown / (1 + np.maximum(0, unknown - 1) * np.array(_CLUSTERING)[:, None])
        likely, low, high = (((is_bad & passing).sum() + (1 - (1 - rates) ** apart).sum(axis=1)) / scored).tolist()
        return likely, low, high

    @lazy
    def _known(self) -> tuple[Mask, Numbers]:
        """For each answer, whether any label or verdict calls it bad, and how many of its claims have none."""
        is_bad, unlabelled = [], []
        for (_, report), labels in zip(self.run.results, self.labels, strict=True):
            known = claim_labels(report, labels)
            is_bad.append(labels.grounded is False or not all(label.backed for label in known))
            unlabelled.append(sum(not any(overlaps(claim, label) for label in known) for claim in report.checked))
        return np.array(is_bad, dtype=np.bool_), np.array(unlabelled, dtype=np.int64)


def _too_few(curve: Curve, verb: str) -> str:
    return (
        f"Too few labels to tell: {len(curve.bad)} unbacked and {len(curve.good)} backed. "
        f"{verb} at least {FEWEST} of each, over several answers."
    )


def _with_exported(run: Run, rows: set[int], verdicts: Verdicts, problems: list[str] | None) -> Verdicts:
    """The verdicts on this file's answers, with those that it carries if it is an export."""
    found = {key: given for key, given in verdicts.items() if key in run.rows_of}
    for row in sorted(rows):
        case, key = run.results[row].case, run.keys[row]
        with noted_in(problems, "That row's verdicts are not counted."):
            found[key] = read_history(case).merged(History(case, found.get(key, ()))).verdicts
    return found


def _sampled(run: Run, verdicts: Verdicts, sample: Judged) -> list[Example]:
    examples = []
    for key, verdict, weight in sample.drawn:
        row, start, end = run.rows_of[key][0], verdict.start, verdict.end
        if (result := run.results[row]).report.error is not None:
            continue
        if (backed := claim_review_of(result.case.answer[start:end], start, verdicts[key]).backed) is not None:
            example = example_of(result.report, row, Label(start, end, backed), group_of(result))
            examples.append(example._replace(weight=weight))
    return examples


def _by_row(examples: Sequence[Example]) -> defaultdict[int, list[Example]]:
    found = defaultdict(list)
    for example in examples:
        found[example.row].append(example)
    return found


def _is_census(run: Run, examples: Sequence[Example]) -> bool:
    found = _by_row(examples)
    return all(
        any(overlaps(claim, example) for example in found[row])
        for row, (_, report) in enumerate(run.results)
        for claim in report.checked
    )


def _among(examples: Sequence[Example], given: Sequence[Example]) -> list[Example]:
    """The examples that overlap a file's own labels. A verdict may correct one, but adds none of its own choosing."""
    found = _by_row(given)
    return [example for example in examples if any(overlaps(example, other) for other in found[example.row])]
