"""People's verdicts in words, the same on the page, in the terminal and in every export."""

from collections.abc import Mapping, Sequence

from grounding.files.verdicts import Ruling, Verdict
from grounding.report import Report
from grounding.runs.verdicts.claim_review import ClaimReview, ReviewStatus, after_review

RULINGS = {
    Ruling.BACKED: "backed",
    Ruling.NOT_BACKED: "not backed",
    Ruling.UNSURE: "unsure",
    Ruling.NOT_A_CLAIM: "not a claim",
}
REVIEW_STATUSES = {
    ReviewStatus.CONFIRMED: "confirmed",
    ReviewStatus.DISMISSED: "dismissed",
    ReviewStatus.OPEN: "still open",
    ReviewStatus.MISSED: "missed by the scorer",
}
DISPUTED = "disputed"


def verdict_name(review: ClaimReview) -> str | None:
    """As the report fields give it."""
    return DISPUTED if review.is_disputed else review.ruling


def say_review_statuses(counts: Mapping[ReviewStatus, int]) -> str:
    return ", ".join(
        f"{counts.get(review_status, 0):,} {name}"
        for review_status, name in REVIEW_STATUSES.items()
        if counts.get(review_status) or review_status is not ReviewStatus.MISSED
    )


def say_review_status(review: ClaimReview, is_raised: bool) -> str:
    """Nothing where review has left the claim as it was."""
    review_status = review.review_status(is_raised)
    return (
        DISPUTED
        if review.is_disputed
        else ""
        if review_status in (ReviewStatus.OPEN, ReviewStatus.CLEAR)
        else REVIEW_STATUSES[review_status]
    )


def say_verdict(verdict: Verdict, answer: str, name: str = "") -> str:
    words = ", ".join(f"“{answer[start:end]}”" for start, end in verdict.words)
    says = f"{name or verdict.name}{' settled it' * bool(verdict.settles)}: {RULINGS[verdict.ruling]}"
    return says + (f" ({words})" if words else "") + (f". {verdict.note}" if verdict.note else "")


def say_claim_review(review: ClaimReview, is_raised: bool, answer: str) -> list[str]:
    review_status, in_force = say_review_status(review, is_raised), review.in_force
    said = [f"{'Overruled: ' * (one not in in_force)}{say_verdict(one, answer)}" for one in review.verdicts]
    return [f"{review_status.capitalize()}. {said[0]}", *said[1:]] if review_status else said


def say_status(report: Report, verdicts: Sequence[Verdict]) -> str:
    reviewed = after_review(report, verdicts).status
    return report.status if reviewed is report.status else f"{reviewed} after review ({report.status} by the scorer)"
