"""People's verdicts in words, the same on the page, in the terminal and in every export."""

from collections.abc import Mapping, Sequence

from grounding.files.verdicts import Ruling, Verdict
from grounding.reading.text.wording import counted
from grounding.report import AnswerStatus, Outcome, Report
from grounding.runs.totals import Fault, Totals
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
# The pages have one word for what the scorer finds and what people find. The words above are those of the exports.
SHOWN = RULINGS | {Ruling.BACKED: "supported", Ruling.NOT_BACKED: "unsupported"}
SHOWN_STATUSES = {
    ReviewStatus.CONFIRMED: "unsupported",
    ReviewStatus.DISMISSED: "supported, though flagged",
    ReviewStatus.OPEN: "still open",
    ReviewStatus.MISSED: "unsupported, though not flagged",
}
DISPUTED = "disputed"


def verdict_name(review: ClaimReview) -> str | None:
    """The claim's verdict as JSON and CSV name it, or None without one."""
    return DISPUTED if review.is_disputed else review.ruling


def shown_counts(counts: Mapping[ReviewStatus, int]) -> list[tuple[ReviewStatus, int]]:
    """The counts of a review that are shown. Missed claims are left out where there are none."""
    return [(one, counts.get(one, 0)) for one in REVIEW_STATUSES if counts.get(one) or one is not ReviewStatus.MISSED]


def say_review_statuses(counts: Mapping[ReviewStatus, int]) -> str:
    return ", ".join(f"{count:,} {REVIEW_STATUSES[status]}" for status, count in shown_counts(counts))


def say_flagged(scored: Totals) -> str:
    """How much of a run the scorer has flagged, before any verdict."""
    answers, flagged = scored.answers.total() - scored.answers[AnswerStatus.ERROR], scored.answers[AnswerStatus.FLAGGED]
    claims = counted(scored.sum(lambda one: one.checked), "claim")
    in_answers = f"{flagged:,} of {counted(answers, 'answer')} flagged ({flagged / max(1, answers):.0%})"
    return f"By the scorer, {in_answers}, for {scored.faults[Fault.FLAGGED]:,} of {claims}."


def say_review_status(review: ClaimReview, is_raised: bool) -> str:
    """What review made of a claim, or nothing where it left the claim as it was."""
    if review.is_disputed:
        return DISPUTED
    status = review.review_status(is_raised)
    return "" if status in (ReviewStatus.OPEN, ReviewStatus.CLEAR) else REVIEW_STATUSES[status]


def say_verdict(verdict: Verdict, answer: str, name: str = "", rulings: Mapping[Ruling, str] = RULINGS) -> str:
    words = ", ".join(f"“{answer[start:end]}”" for start, end in verdict.words)
    when = f", carried from {verdict.at[:10] or 'an earlier run'}" if verdict.carried else ""
    says = f"{name or verdict.name}{' settled it' * bool(verdict.settles)}{when}: {rulings[verdict.ruling]}"
    return says + (f" ({words})" if words else "") + (f". {verdict.note}" if verdict.note else "")


def say_claim_review(review: ClaimReview, is_raised: bool, answer: str) -> list[str]:
    status, in_force = say_review_status(review, is_raised), review.in_force
    said = [f"{'Overruled: ' * (one not in in_force)}{say_verdict(one, answer)}" for one in review.verdicts]
    return [f"{status.capitalize()}. {said[0]}", *said[1:]] if status else said


def say_status(report: Report, verdicts: Sequence[Verdict]) -> str:
    """The answer's status after its verdicts, with its outcome where that says more."""
    reviewed = after_review(report, verdicts)
    status = reviewed.status
    says = status if status is report.status else f"{status} after review ({report.status} by the scorer)"
    return says if reviewed.outcome in (None, Outcome.GOOD) else f"{says}, {reviewed.outcome}".replace("-", " ")
