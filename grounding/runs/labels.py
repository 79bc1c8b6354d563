"""Labels in a file (`grounded`, `claims`, `spans`), and verdicts as such labels."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from grounding.errors import InputError
from grounding.files.cases import Case
from grounding.files.chunk_values import is_empty
from grounding.files.columns import plain
from grounding.files.literals import read_literal
from grounding.files.verdicts import Verdict
from grounding.report import Report
from grounding.runs.verdicts.claim_review import claim_review_of, claim_reviews, in_order

_TRUTHS = dict.fromkeys(("true", "yes", "y", "1", "1.0"), True) | dict.fromkeys(("false", "no", "n", "0", "0.0"), False)


class Label(NamedTuple):
    start: int
    end: int
    backed: bool


class Labels(NamedTuple):
    """An answer's labels. `spans` are its only faults, while `claims` say nothing of the text outside them."""

    grounded: bool | None = None
    claims: tuple[Label, ...] = ()
    spans: tuple[Label, ...] | None = None


def read_labels(case: Case) -> Labels:
    values = {plain(name): value for name, value in case.extra.items() if not is_empty(value)}
    grounded = read_truth(values["grounded"], "grounded", case) if "grounded" in values else None
    claims = [
        Label(*read_range(item, case, "claims"), read_truth(item.get("supported"), "supported", case))
        for item in read_items(values, "claims", case)
        if not ("signature" in values and "status" in item)  # a report's claims are the scorer's, and no labels
    ]
    spans = [Label(*read_range(item, case, "spans"), False) for item in read_items(values, "spans", case)]
    return Labels(grounded, tuple(claims), tuple(spans) if "spans" in values else None)


def with_verdicts(labels: Labels, report: Report, verdicts: Sequence[Verdict]) -> Labels:
    """The labels with verdicts in their place where they overlap. Clearing all an answer's faults clears it."""
    if not verdicts:
        return labels
    given = verdict_labels(report.answer, verdicts)
    kept = [label for label in labels.claims if not any(overlaps(label, other) for other in given)]
    pairs = zip(report.claims, claim_reviews(report, verdicts), strict=True)
    suspects = [review for claim, review in pairs if claim.reason is None or review.backed is not None]
    is_cleared = suspects and all(review.backed for review in suspects)
    faults = [*(label for label in labels.claims if not label.backed), *(labels.spans or ())]
    is_overruled = faults and all(any(overlaps(fault, label) for label in given) for fault in faults)
    grounded = None if labels.grounded is False and (is_cleared or is_overruled) else labels.grounded
    return Labels(grounded, (*kept, *given), labels.spans)


def verdict_labels(answer: str, verdicts: Sequence[Verdict]) -> list[Label]:
    """A label for each range that has a ruling."""
    ordered = in_order(verdicts)
    ranges = {
        (verdict.start, verdict.end)
        for i, verdict in enumerate(ordered)
        if not any(later.person == verdict.person and overlaps(later, verdict) for later in ordered[i + 1 :])
    }
    ruled = ((start, end, claim_review_of(answer[start:end], start, ordered).backed) for start, end in sorted(ranges))
    return [Label(start, end, backed) for start, end, backed in ruled if backed is not None]


def overlaps(a: Any, b: Any) -> bool:
    return bool(a.start < b.end and b.start < a.end)


def read_truth(value: Any, name: str, case: Case) -> bool:
    truth = _TRUTHS.get(str(value).strip().lower())
    if truth is None:
        raise InputError(f"{case.place}: {name} must be true or false, not {str(value)[:40]!r}.")
    return truth


def read_items(values: Mapping[str, Any], name: str, case: Case) -> list[dict[str, Any]]:
    items = values.get(name) or []
    if isinstance(items, str):
        with suppress(ValueError):
            items = read_literal(items)
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise InputError(f"{case.place}: {name} must be a list of objects with a start and an end.")
    return items


def read_range(item: Mapping[str, Any], case: Case, name: str) -> tuple[int, int]:
    start, end, text = item.get("start"), item.get("end"), item.get("text")
    if start is None and isinstance(text, str) and text and case.answer.count(text) == 1:
        start = case.answer.index(text)
        end = start + len(text)
    if not isinstance(start, int) or not isinstance(end, int) or not 0 <= start <= end <= len(case.answer):
        raise InputError(
            f"{case.place}: {name} has the range {start} to {end}, "
            f"which is not within the answer's {len(case.answer)} characters."
        )
    return start, end
