"""People's verdicts under a claim, and what they add up to."""

from collections.abc import Mapping
from html import escape

from grounding.files.verdicts import Ruling
from grounding.runs.verdicts.claim_review import ClaimReview, ReviewStatus
from grounding.views.verdicts import DISPUTED, REVIEW_STATUSES, RULINGS, say_review_status, say_verdict

_SYMBOLS = {Ruling.BACKED: "✓", Ruling.NOT_BACKED: "✕", Ruling.UNSURE: "?", Ruling.NOT_A_CLAIM: "–"}
_STATUS_SYMBOLS = {
    ReviewStatus.CONFIRMED: "✕",
    ReviewStatus.DISMISSED: "✓",
    ReviewStatus.OPEN: "?",
    ReviewStatus.MISSED: "!",
}


def ruled_symbol(review: ClaimReview) -> str:
    """A person has the last word, so their square takes the place of the scorer's circle."""
    if review.ruling is None:
        return ""
    name, label, symbol = (
        (DISPUTED, DISPUTED, "!")
        if review.is_disputed
        else (review.ruling, RULINGS[review.ruling], _SYMBOLS[review.ruling])
    )
    return f'<span class="g-symbol g-ruled g-{name}" role="img" aria-label="judged {label}">{symbol}</span>'


def verdict_tags(review: ClaimReview, is_raised: bool, answer: str, me: str) -> str:
    if not review.verdicts:
        return ""
    status, in_force = say_review_status(review, is_raised), review.in_force
    tags = [f"<b>{status.capitalize()}.</b>"] * bool(status)
    for verdict in review.verdicts:
        says = escape(say_verdict(verdict, answer, "You" if verdict.person == me != verdict.reviewer else ""))
        tag = "span" if verdict in in_force else "del"
        tags.append(f'<{tag} class="g-verdict g-{verdict.ruling}" dir="auto">{says}</{tag}>')
    return f'<p class="g-verdicts">{" ".join(tags)}</p>'


def review_counts(counts: Mapping[ReviewStatus, int]) -> str:
    chips = (
        f'<span class="g-count g-{status}"><span class="g-symbol g-ruled" aria-hidden="true">{_STATUS_SYMBOLS[status]}'
        f"</span><span><b>{counts.get(status, 0):,}</b> {name}</span></span>"
        for status, name in REVIEW_STATUSES.items()
        if counts.get(status) or status is not ReviewStatus.MISSED
    )
    return f'<div class="g-counts g-review-counts">{" ".join(chips)}</div>'
