"""People's verdicts in words, the same on the page, in the terminal and in every export."""

from collections.abc import Mapping, Sequence

from grounding.files.verdicts import Ruling, Verdict
from grounding.report import Report
from grounding.runs.verdicts.claim_review import Standing, Upshot, after_review

RULINGS = {
    Ruling.BACKED: "backed",
    Ruling.NOT_BACKED: "not backed",
    Ruling.UNSURE: "unsure",
    Ruling.NOT_A_CLAIM: "not a claim",
}
UPSHOTS = {
    Upshot.CONFIRMED: "confirmed",
    Upshot.DISMISSED: "dismissed",
    Upshot.OPEN: "still open",
    Upshot.MISSED: "missed by the scorer",
}
DISPUTED = "disputed"


def verdict_name(standing: Standing) -> str | None:
    """As the report fields give it."""
    return DISPUTED if standing.is_disputed else standing.ruling


def say_upshots(counts: Mapping[Upshot, int]) -> str:
    return ", ".join(
        f"{counts.get(upshot, 0):,} {name}"
        for upshot, name in UPSHOTS.items()
        if counts.get(upshot) or upshot is not Upshot.MISSED
    )


def say_upshot(standing: Standing, is_raised: bool) -> str:
    """Nothing where review has left the claim as it was."""
    upshot = standing.upshot(is_raised)
    return DISPUTED if standing.is_disputed else "" if upshot in (Upshot.OPEN, Upshot.CLEAR) else UPSHOTS[upshot]


def say_verdict(verdict: Verdict, answer: str, name: str = "") -> str:
    words = ", ".join(f"“{answer[start:end]}”" for start, end in verdict.words)
    says = f"{name or verdict.name}{' settled it' * bool(verdict.settles)}: {RULINGS[verdict.ruling]}"
    return says + (f" ({words})" if words else "") + (f". {verdict.note}" if verdict.note else "")


def say_standing(standing: Standing, is_raised: bool, answer: str) -> list[str]:
    upshot, in_force = say_upshot(standing, is_raised), standing.in_force
    said = [f"{'Overruled: ' * (one not in in_force)}{say_verdict(one, answer)}" for one in standing.verdicts]
    return [f"{upshot.capitalize()}. {said[0]}", *said[1:]] if upshot else said


def say_status(report: Report, verdicts: Sequence[Verdict]) -> str:
    reviewed = after_review(report, verdicts).status
    return report.status if reviewed is report.status else f"{reviewed} after review ({report.status} by the scorer)"
