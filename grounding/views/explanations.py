"""Why a claim has its status, in plain sentences. The page, the terminal and the exports all say the same."""

from collections.abc import Iterator
from decimal import ROUND_FLOOR, Decimal
from typing import NamedTuple

from grounding.judging.scorers.signals import describe
from grounding.reading.text.wording import counted, listed
from grounding.report import DOUBTFUL, AnswerStatus, Cause, Citation, Claim, Kind, Report, Status
from grounding.runs.totals import Fault, Totals
from grounding.views.faults import name_sources, say_faults, sentence
from grounding.views.outcomes import say_outcomes
from grounding.views.verdicts import say_review_statuses


class Badge(NamedTuple):
    """The name, label and symbol that a claim is shown with. A doubtful claim never gets the plain tick."""

    name: str
    label: str
    symbol: str

    @property
    def count_label(self) -> str:
        return "to check" if self.name == DOUBTFUL else self.label


PENDING, NOT_SCORED = Badge("pending", "pending", "⋯"), Badge("pending", "not scored", "○")
BADGES = {
    Status.SUPPORTED: Badge(Status.SUPPORTED, "supported", "✓"),
    DOUBTFUL: Badge(DOUBTFUL, "check this", "?"),
    Status.UNSUPPORTED: Badge(Status.UNSUPPORTED, "unsupported", "✕"),
    Status.WRONG_NUMBER: Badge(Status.WRONG_NUMBER, "wrong number", "≠"),
    Status.CONTRADICTED: Badge(Status.CONTRADICTED, "contradicted", "⇄"),
    Status.SKIPPED: Badge(Status.SKIPPED, "skipped", "–"),
}
LABELS = {status: BADGES[status].label for status in Status}
# Of the badges that are charted. These mid-tones suit both themes, so a chart is not redrawn when the theme changes.
COLOURS = dict(zip(BADGES.values(), ("#2f9e6b", "#2b93b3", "#e08a1e", "#d9414e", "#8f62dd"), strict=False))


def badge(claim: Claim, status: Status | None = None) -> Badge:
    """The claim's badge, under its own status or under the one given."""
    status = status or claim.status
    return BADGES[DOUBTFUL if status is Status.SUPPORTED and any(f.doubts for f in claim.findings) else status]


def counted_as(claim: Claim, status: Status) -> set[Badge]:
    """The badges that a claim of this status counts under. A wrong number counts even where a low score hides it."""
    return {badge(claim, status), *[BADGES[Status.WRONG_NUMBER]] * claim.has_wrong_number}


def score_text(score: float) -> str:
    """The score rounded down, so that it never seems to reach a threshold that it fails. The ends get more digits.

    >>> score_text(2 / 3), score_text(0.29), score_text(0.9961)
    ('0.66', '0.29', '0.996')
    """
    digits = 4 if 0 < score < 0.01 else 3 if 0 < score < 0.1 or 0.99 < score < 1 else 2
    return str(Decimal(str(score)).quantize(Decimal(10) ** -digits, ROUND_FLOOR))


def summary(totals: Totals) -> str:
    counts, share = totals.answers, totals.supported_share
    answers = ", ".join(f"{counts[status]:,} {status}" for status in AnswerStatus if counts[status])
    against = {
        "unverified claim": totals.sum(lambda one: one.unverified),
        "blank answer": totals.sum(lambda t: t.blank),
    }
    unchecked = " and ".join(counted(count, noun) for noun, count in against.items() if count)
    if share is None:
        claims = "No claim was checked" + (f" ({unchecked})" if unchecked else "")
    else:
        supported, checked = totals.sum(lambda one: one.supported), totals.sum(lambda one: one.checked)
        claims = f"{supported:,} of {counted(checked, 'checked claim')} supported"
        claims += f" ({share:.1%}, counting {unchecked} against it)" if unchecked else f" ({share:.1%})"
    doubts = f", {count:,} of them doubtful" if (count := totals.faults[Fault.DOUBTFUL]) else ""
    review = f"Review: {say_review_statuses(totals.review_statuses)}. After it, " if totals.judged else ""
    outcomes = f" Outcomes: {say_outcomes(totals.outcomes)}." if totals.outcomes else ""
    return f"{review}{counted(counts.total(), 'answer')}: {answers}. {claims}{doubts}.{outcomes}"


def blames_words(claim: Claim) -> bool:
    """Whether its scorer has named the very words at fault, so that other missing ones are beside the point."""
    return claim.read_otherwise or bool(claim.score_spans and claim.score_reason)


def explain(claim: Claim, report: Report) -> list[str]:
    sentences = [f"Not checked. {claim.reason}"] if claim.reason else list(_status(claim, report))
    return list(dict.fromkeys([*sentences, *_citation(claim, report), *_across_sources(claim, report)]))


def _status(claim: Claim, report: Report) -> Iterator[str]:
    cited = [number for number in claim.cites if 1 <= number <= len(report.chunks)]
    unknown = any(finding.cause is Cause.UNKNOWN for finding in claim.findings)
    if not claim.has_source and not unknown:
        if claim.citation is not Citation.MISSING:
            blank = cited and not any(report.chunks[number - 1].text.strip() for number in cited)
            yield "What it cites is empty." if blank else "There is no source text to check it against."
        return
    # A model's low score for a wrong number or an opposite needs no other explanation.
    is_explained = bool(claim.nli or claim.read_otherwise) and claim.status in (
        Status.WRONG_NUMBER,
        Status.CONTRADICTED,
    )
    low = claim.score < report.threshold and not unknown and not (is_explained and not claim.score_reason)
    if low and claim.score_reason:
        yield claim.score_reason
    names_words = low and not blames_words(claim)
    faults = [f for f in claim.findings if names_words or f.kind is not Kind.WORD or f.cause is not Cause.ABSENT]
    lacks_words = any(f.kind in (Kind.WORD, Kind.NAME) and f.cause is Cause.ABSENT for f in faults)
    if low and not (lacks_words or claim.score_reason or any(finding.fails for finding in claim.findings)):
        yield f"Its score of {score_text(claim.score)} is below the threshold."
    if faults:
        yield say_faults(faults, claim, report)
    if claim.workings:
        yield f"Worked out: {'; '.join(dict.fromkeys(working.sum for working in claim.workings))}."
    if claim.status is Status.UNSUPPORTED and claim.status_at(report.threshold) is Status.SUPPORTED:
        found = claim.independent_sources(report.threshold)
        yield f"It is backed by {counted(found, 'independent source')}, and {report.min_sources} are required."


def _citation(claim: Claim, report: Report) -> Iterator[str]:
    if claim.citation is Citation.MISSING:
        beyond = [number for number in claim.cites if not 1 <= number <= len(report.chunks)]
        yield f"There is no source {listed(beyond, 'or')}." if beyond else "What it cites is not among the sources."
    elif claim.citation is Citation.UNRESOLVED and not claim.reason:
        yield "Its marker names no source, so it was checked against all of them."
    if claim.suggested:
        backs = "backs" if len(claim.suggested) == 1 else "back"
        yield sentence(f"{name_sources(claim.suggested, report)} {backs} it, so the citation looks wrong")


def _across_sources(claim: Claim, report: Report) -> Iterator[str]:
    for conflict in claim.conflicts:
        other, date = name_sources([conflict.source.chunk], report), report.chunks[conflict.source.chunk - 1].date
        if conflict.newer:
            yield f"Outdated: {other}, of {date}, is newer and says {conflict.value}."
        elif claim.status is Status.SUPPORTED:
            yield f"Sources disagree: source {conflict.agrees} backs it, but {other} says {conflict.value}."
    for mention in claim.ambiguous:
        yield f"“{mention}” could mean more than one entity of the graph."


def detail(claim: Claim, report: Report) -> list[str]:
    """Further sentences on a claim, which show once it is chosen."""
    sentences = []
    if claim.backed_by and not (claim.flagged or claim.doubtful):
        sentences.append(f"Supported on its own by {name_sources(claim.backed_by, report)}.")
    if claim.flagged and claim.reason is None and claim.score >= report.threshold:
        sentences.append(f"It scores {score_text(claim.score)}, but no threshold clears this fault.")
    if claim.score_reason and not (claim.nli or claim.signals) and claim.score >= report.threshold:
        sentences.append(claim.score_reason)
    if nli := claim.nli:
        sentences.append(
            f"The model's reading: {nli.entailment:.0%} implied, {nli.neutral:.0%} not said, "
            f"{nli.contradiction:.0%} contradicted."
        )
    moved = sorted((one for one in claim.signals if abs(one.effect) >= 0.15), key=lambda one: -abs(one.effect))
    for verb, sign in (("Lowered", -1), ("Raised", 1)):
        if reasons := [describe(signal) for signal in moved if signal.effect * sign > 0][:3]:
            sentences.append(f"{verb} by: {'; '.join(reasons)}.")
    return sentences
