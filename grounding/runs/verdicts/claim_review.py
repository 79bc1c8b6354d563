"""Combining people's verdicts on a claim."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from grounding.files.verdicts import Ruling, Verdict
from grounding.report import FLAGGED, Citation, Claim, Report, Status

_UNCOVERED = 0.1  # the share of a claim's letters that verdicts in its favour may leave out


class ReviewStatus(StrEnum):
    """The outcome of review, against the scorer's result."""

    CONFIRMED = "confirmed"  # flagged or doubtful, and not backed
    DISMISSED = "dismissed"  # flagged or doubtful, and found to have no fault
    MISSED = "missed"  # passed or skipped, and not backed
    OPEN = "open"  # flagged or doubtful with no ruling, or left unsure or disputed
    CLEAR = "clear"  # nobody has anything against it


@dataclass(frozen=True, slots=True)
class ClaimReview:
    """Each person's verdict on one claim, oldest first."""

    verdicts: tuple[Verdict, ...] = ()
    agreed: bool | None = None  # whether those who judged it on their own did so alike; None unless two did

    @property
    def in_force(self) -> list[Verdict]:
        overruled = {name for verdict in self.verdicts for name in verdict.settles}
        return [verdict for verdict in self.verdicts if verdict.id not in overruled]

    @property
    def is_carried(self) -> bool:
        return any(verdict.carried for verdict in self.verdicts)

    @property
    def is_disputed(self) -> bool:
        return {verdict.backed for verdict in self.in_force} >= {True, False}

    @property
    def ruling(self) -> Ruling | None:
        """The ruling that counts. In a dispute, "not backed" stands until it is settled."""
        given = {verdict.ruling for verdict in self.in_force}
        order = (Ruling.NOT_BACKED, Ruling.BACKED, Ruling.NOT_A_CLAIM, Ruling.UNSURE)
        return next((ruling for ruling in order if ruling in given), None)

    @property
    def backed(self) -> bool | None:
        return None if self.ruling in (None, Ruling.UNSURE) else self.ruling is not Ruling.NOT_BACKED

    def review_status(self, is_raised: bool) -> ReviewStatus:
        """The outcome of review, given whether the scorer raised the claim by a flag or a doubt."""
        if self.backed is None or self.is_disputed:
            return ReviewStatus.OPEN if is_raised or self.verdicts else ReviewStatus.CLEAR
        if self.backed:
            return ReviewStatus.DISMISSED if is_raised else ReviewStatus.CLEAR
        return ReviewStatus.CONFIRMED if is_raised else ReviewStatus.MISSED

    def applied(self, claim: Claim) -> Claim:
        """The claim with people's verdicts overruling the scorer."""
        if self.backed is None or (claim.status in FLAGGED and not self.backed):
            return claim
        if not self.backed:
            return replace(claim, status=Status.UNSUPPORTED, unverified=False)
        status = Status.SKIPPED if self.ruling is Ruling.NOT_A_CLAIM else Status.SUPPORTED
        citation = Citation.NONE if claim.citation is Citation.MISSING else claim.citation
        return replace(claim, status=status, findings=(), citation=citation, outdated=False, unverified=False)


def is_raised(claim: Claim) -> bool:
    return claim.flagged or claim.doubtful


def claim_reviews(report: Report, verdicts: Sequence[Verdict]) -> list[ClaimReview]:
    return [claim_review_of(claim.text, claim.start, verdicts) for claim in report.claims]


def after_review(report: Report, verdicts: Sequence[Verdict]) -> Report:
    """The report with its verdicts applied, which gates follow. It must not be put to another threshold."""
    if not verdicts:
        return report
    return replace(report, claims=tuple(map(ClaimReview.applied, claim_reviews(report, verdicts), report.claims)))


def claim_review_of(text: str, start: int, verdicts: Sequence[Verdict]) -> ClaimReview:
    """The review of a text at `start` in its answer, even if claims were cut differently when it was judged."""
    near = in_order(v for v in verdicts if v.start < start + len(text) and start < v.end)
    if not near:
        return ClaimReview()
    letters = {start + i for i, char in enumerate(text) if char.isalpha()} or set(range(start, start + len(text)))
    own = _one_each(letters, [verdict for verdict in near if not verdict.settles])
    decided = [verdict.backed for verdict in own if verdict.backed is not None]
    return ClaimReview(tuple(_one_each(letters, near)), len(set(decided)) == 1 if len(decided) > 1 else None)


def standing_on(text: str, start: int, verdicts: Sequence[Verdict]) -> list[Verdict]:
    """Each person's verdict on a text at `start` in its answer."""
    return list(claim_review_of(text, start, verdicts).verdicts)


def in_order(verdicts: Iterable[Verdict]) -> list[Verdict]:
    return sorted(verdicts, key=lambda verdict: (verdict.at, verdict.id))


def _one_each(letters: set[int], verdicts: Sequence[Verdict]) -> list[Verdict]:
    """One verdict a person, from their latest on each letter. One against is enough, and others must cover all."""
    found = []
    for person in {verdict.person for verdict in verdicts}:
        left, applying = set(letters), []
        for verdict in reversed(verdicts):
            if verdict.person == person and (covered := left.intersection(range(verdict.start, verdict.end))):
                left -= covered
                applying.append(verdict)
        if against := [verdict for verdict in applying if verdict.backed is False]:
            found.append(against[0])
        elif applying and len(left) <= _UNCOVERED * len(letters):
            found.append(next((verdict for verdict in applying if verdict.backed is None), applying[0]))
    return in_order(found)
