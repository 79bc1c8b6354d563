"""Labelled claims or answers, each reduced to the highest threshold that it passes under the status rule."""

import hashlib
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from grounding.errors import noted_in
from grounding.report import HIGHEST_THRESHOLD, Report
from grounding.runs.batch import Result
from grounding.runs.labels import Label, Labels, overlaps, read_labels, with_verdicts
from grounding.runs.verdicts.history import Verdicts, text_key


class Level(StrEnum):
    AUTO = "auto"
    CLAIM = "claim"
    ANSWER = "answer"


class Example(NamedTuple):
    """A labelled claim or answer, flagged at any threshold above `limit`. One `group` stays in one fold."""

    bad: bool
    limit: float
    row: int
    start: int
    end: int
    group: str
    weight: float = 1  # how many of the file it stands for


def labels_of(results: Sequence[Result], verdicts: Verdicts, problems: list[str] | None = None) -> list[Labels]:
    """Each answer's labels, with its verdicts. An unreadable label raises, or is added to `problems` if given."""
    found = []
    for case, report in results:
        labels = Labels()
        with noted_in(problems, "That row's labels are not counted."):
            labels = read_labels(case) if report.error is None else labels
        given = verdicts.get(text_key(case), ()) if verdicts else ()
        found.append(with_verdicts(labels, report, given) if report.error is None else Labels())
    return found


def find_examples(
    results: Sequence[Result], labels: Sequence[Labels], level: Level = Level.AUTO
) -> tuple[Level, list[Example]]:
    """The level and its examples: by default claims, unless most answers are labelled only as a whole."""
    if level is Level.AUTO:
        detailed = sum(bool(one.claims) or one.spans is not None for one in labels)
        whole = sum(one.grounded is not None and not one.claims and one.spans is None for one in labels)
        level = Level.ANSWER if whole > detailed else Level.CLAIM
    examples = []
    for row, (result, given) in enumerate(zip(results, labels, strict=True)):
        if given != Labels():
            known = (claim_labels if level is Level.CLAIM else _answer_label)(result.report, given)
            group = group_of(result)
            examples += [example_of(result.report, row, label, group) for label in known]
    return level, examples


def example_of(report: Report, row: int, label: Label, group: str) -> Example:
    limits = (claim.flagged_above(report.min_sources) for claim in report.claims if overlaps(claim, label))
    return Example(not label.backed, min(limits, default=HIGHEST_THRESHOLD), row, label.start, label.end, group)


def group_of(result: Result) -> str:
    """An answer's `group`, or else a hash of its chunks. Those that share one are too alike to test each other."""
    texts = sorted(chunk.text for chunk in result.report.chunks)
    return str(result.case.extra.get("group") or hashlib.sha256(repr(texts).encode()).hexdigest())


def claim_labels(report: Report, labels: Labels) -> list[Label]:
    """The given claim labels, and one for each other claim that the spans, or a grounded answer, decide."""
    found = list(labels.claims)
    spans = labels.spans if labels.spans or labels.grounded is not False else None
    if spans is not None or labels.grounded:
        for claim in report.claims:
            bad = any(overlaps(claim, span) for span in spans or ())
            if (bad or claim.reason is None) and not any(overlaps(claim, label) for label in labels.claims):
                found.append(Label(claim.start, claim.end, not bad))
    return found


def _answer_label(report: Report, labels: Labels) -> list[Label]:
    known = claim_labels(report, labels)
    if labels.grounded is False or not all(label.backed for label in known):
        return [Label(0, len(report.answer), False)]
    complete = labels.grounded or all(any(overlaps(claim, label) for label in known) for claim in report.checked)
    return [Label(0, len(report.answer), True)] if complete else []
