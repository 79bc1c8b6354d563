"""Why a claim has its status, in plain sentences. The page, the terminal and the exports all say the same."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from grounding.batch import Tally
from grounding.report import AnswerStatus, Cause, Citation, Claim, Finding, Kind, Report, Status
from grounding.scorers.signals import describe

LABELS = {
    Status.SUPPORTED: "supported",
    Status.UNSUPPORTED: "unsupported",
    Status.WRONG_NUMBER: "wrong number",
    Status.CONTRADICTED: "contradicted",
    Status.SKIPPED: "skipped",
}
SYMBOLS = dict(zip(LABELS, "✓✕≠⇄–", strict=True))
DOUBTFUL, DOUBTFUL_LABEL, DOUBTFUL_SYMBOL = "doubtful", "check this", "?"
_NAMED = 5


class Look(NamedTuple):
    """How a claim is shown. A doubtful one never gets the plain tick of its status."""

    name: str
    label: str
    symbol: str


PENDING, NOT_SCORED = Look("pending", "pending", "⋯"), Look("pending", "not scored", "○")


def look(claim: Claim) -> Look:
    if claim.doubtful:
        return Look(DOUBTFUL, DOUBTFUL_LABEL, DOUBTFUL_SYMBOL)
    return Look(claim.status, LABELS[claim.status], SYMBOLS[claim.status])


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def score_text(score: float) -> str:
    return f"{score:.3f}" if 0 < score < 0.1 else f"{score:.2f}"


def summary(tally: Tally) -> str:
    answers = ", ".join(f"{tally.answers[status]:,} {status}" for status in AnswerStatus if tally.answers[status])
    share = tally.supported_share
    claims = (
        f"{tally.claims[Status.SUPPORTED]:,} of {counted(tally.checked, 'checked claim')} supported ({share:.1%})"
        if share is not None
        else "No claim was checked"
    )
    doubts = f", {tally.doubtful:,} of them doubtful" if tally.doubtful else ""
    return f"{counted(tally.answers.total(), 'answer')}: {answers}. {claims}{doubts}."


def blames_words(claim: Claim) -> bool:
    """Whether its scorer has named the very words at fault, so that other missing ones are beside the point."""
    return bool(claim.score_spans and claim.score_reason) and not (claim.nli and claim.nli.clause)


def explain(claim: Claim, report: Report) -> list[str]:
    sentences = [f"Not checked. {claim.reason}"] if claim.reason else list(_status(claim, report))
    return list(dict.fromkeys([*sentences, *_citation(claim, report), *_across_sources(claim, report)]))


def _listed(items: Iterable[object], joiner: str = "and") -> str:
    names = list(dict.fromkeys(map(str, items)))
    if len(names) > _NAMED:
        names[_NAMED - 1 :] = [f"{len(names) - _NAMED + 1} more"]
    return f" {joiner} ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _sources(numbers: Iterable[int]) -> str:
    numbers = sorted(numbers)
    return f"Source{'s' * (len(numbers) > 1)} {_listed(numbers)}"


def _quoted(findings: Iterable[Finding]) -> str:
    return _listed((f"“{finding.text}”" for finding in findings), "or")


def _status(claim: Claim, report: Report) -> Iterator[str]:
    cited = [number for number in claim.cites if 1 <= number <= len(report.chunks)]
    lacks = f"{_sources(cited)} {'does' if len(cited) == 1 else 'do'} not" if cited else "The sources do not"
    unknown = any(finding.cause is Cause.UNKNOWN for finding in claim.findings)
    if not claim.has_source and not unknown:
        if claim.citation is not Citation.MISSING:
            blank = cited and not any(report.chunks[number - 1].text.strip() for number in cited)
            yield "What it cites is empty." if blank else "There is no source text to check it against."
        return
    # A model's low score for a wrong number or an opposite needs no other explanation.
    is_explained = claim.nli is not None and claim.status in (Status.WRONG_NUMBER, Status.CONTRADICTED)
    low = claim.score < report.threshold and not unknown and not (is_explained and not claim.score_reason)
    if low and claim.score_reason:
        yield claim.score_reason
    absent = [f for f in claim.findings if f.cause is Cause.ABSENT and not f.working and f.kind is not Kind.QUOTE]
    words = [f for f in absent if f.kind is Kind.NAME or (low and f.kind is Kind.WORD and not blames_words(claim))]
    if low and words:
        yield f"{lacks} mention {_quoted(words)}."
    elif low and not claim.score_reason and not any(finding.fails for finding in claim.findings):
        yield f"Its score of {score_text(claim.score)} is below the threshold."
    yield from (_finding(finding, lacks) for finding in claim.findings if finding not in absent)
    if figures := [finding.text for finding in absent if finding.kind is Kind.NUMBER]:
        it = "it" if len(set(figures)) == 1 else "they"
        yield f"{lacks} give {_listed(figures, 'or')}, and {it} could not be worked out."
    if identifiers := [finding for finding in absent if finding.kind is Kind.IDENTIFIER]:
        yield f"{lacks} have {_quoted(identifiers)}."
    if words and not low:
        yield f"{lacks} mention {_quoted(words)}."
    if claim.workings:
        yield f"Worked out: {'; '.join(dict.fromkeys(working.sum for working in claim.workings))}."
    if claim.status is Status.UNSUPPORTED and claim.status_at(report.threshold) is Status.SUPPORTED:
        found = claim.independent_sources(report.threshold)
        yield f"It is backed by {counted(found, 'independent source')}, and {report.min_sources} are required."


def _finding(finding: Finding, lacks: str) -> str:
    source = f"Source {finding.source.chunk}" if finding.source else "The source"
    if finding.kind is Kind.QUOTE:
        return f"{lacks} have this quotation word for word."
    if finding.kind is Kind.CONDITION:
        return f"{source} adds a condition: “{finding.expected}”."
    if finding.doubts and finding.expected:
        return f"Answer: “{finding.text}” / {source.lower()}: “{finding.expected}”."
    if finding.working:
        return f"{lacks} give {finding.text}. The closest working is {finding.working}."
    if finding.cause is Cause.UNKNOWN:
        given = f"gives {finding.expected}, and says nothing of" if finding.expected else "records nothing about"
        return f"{source} {given} “{finding.text}”."
    if finding.kind is Kind.NEGATION:
        said = finding.expected or ""
        return f"{source} says the opposite: " + (f"{said}." if said.startswith(('"', "'")) else f"“{said}”.")
    if finding.expected:
        elsewhere = (
            f"; {finding.text} is given for something else"
            if finding.cause is Cause.ELSEWHERE
            else f", not {finding.text}"
        )
        return f"{source} says {finding.expected}{elsewhere}."
    return f"{lacks} give {finding.text} for this, only for something else."


def _citation(claim: Claim, report: Report) -> Iterator[str]:
    if claim.citation is Citation.MISSING:
        yield f"There is no source {_listed((n for n in claim.cites if not 1 <= n <= len(report.chunks)), 'or')}."
    elif claim.citation is Citation.UNRESOLVED and not claim.reason:
        yield "Its marker names no source, so it was checked against all of them."
    if claim.suggested:
        yield (
            f"{_sources(claim.suggested)} {'backs' if len(claim.suggested) == 1 else 'back'} it, "
            "so the citation looks wrong."
        )


def _across_sources(claim: Claim, report: Report) -> Iterator[str]:
    for conflict in claim.conflicts:
        other = conflict.source.chunk
        if conflict.newer:
            yield f"Outdated: source {other}, of {report.chunks[other - 1].date}, is newer and says {conflict.value}."
        elif claim.status is Status.SUPPORTED:
            yield f"Sources disagree: source {conflict.agrees} backs it, but source {other} says {conflict.value}."
    for mention in claim.ambiguous:
        yield f"“{mention}” could mean more than one entity of the graph."


def detail(claim: Claim, report: Report) -> list[str]:
    """What a reviewer may want to know of one claim, beyond why it is flagged."""
    sentences = (
        [f"Backed on its own by {_sources(claim.backed_by).lower()}."]
        if claim.backed_by and not (claim.flagged or claim.doubtful)
        else []
    )
    if claim.score_reason and not claim.nli and claim.score >= report.threshold:
        sentences.append(claim.score_reason)
    if nli := claim.nli:
        sentences.append(
            f"The model's reading: {nli.entailment:.0%} implied, {nli.neutral:.0%} not said, "
            f"{nli.contradiction:.0%} contradicted."
        )
    moved = sorted(
        (signal for signal in claim.signals if abs(signal.effect) >= 0.15), key=lambda signal: -abs(signal.effect)
    )
    for verb, sign in (("Lowered", -1), ("Raised", 1)):
        if reasons := [describe(signal) for signal in moved if signal.effect * sign > 0][:3]:
            sentences.append(f"{verb} by: {'; '.join(reasons)}.")
    return sentences
