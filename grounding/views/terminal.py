"""A report as highlighted text for a terminal."""

import re
from itertools import groupby

from rich.style import Style

from grounding.files.inert import inert
from grounding.reading.text.marks import segments
from grounding.report import DOUBTFUL, Claim, Kind, Status
from grounding.runs.batch import Result
from grounding.runs.verdicts.claim_review import claim_reviews, is_raised
from grounding.views.explanations import LABELS, badge, blames_words, explain, score_text
from grounding.views.verdicts import say_claim_review, say_status

_COLOURS = dict(zip((*LABELS, DOUBTFUL), ("green", "yellow", "red", "magenta", "dim", "cyan"), strict=True))
_UNSHOWN = re.compile("[\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_BREAKS = re.compile(r"\s*[\r\n\t\u2028\u2029]\s*")


def printable(text: str) -> str:
    """One line in which control characters are spelled out, so that a user's text cannot steer the terminal."""
    return inert(_UNSHOWN.sub(lambda match: match[0].encode("unicode_escape").decode(), _BREAKS.sub(" ", text)))


def piece(result: Result, colour: bool = False) -> str:
    case, report = result

    def styled(text: str, style: str) -> str:
        return Style.parse(style).render(text) if colour else text

    lines = [f"{styled(printable(case.id), 'bold')}: {say_status(report, case.verdicts)}"]
    if report.error:
        lines.append(f"  {printable(report.error)}")
    for claim, review in zip(report.claims, claim_reviews(report, case.verdicts), strict=True):
        score = "" if claim.status is Status.SKIPPED else score_text(claim.score)
        shown = badge(claim)
        label = styled(f"{shown.symbol} {shown.label:<12}", _COLOURS[shown.name])
        lines.append(f"  {label} {score:<5} {_highlighted(claim, report.threshold, colour)}")
        if why := " ".join(explain(claim, report)):
            lines.append(" " * 23 + styled(printable(why), "dim"))
        for said in say_claim_review(review, is_raised(claim), report.answer):
            lines.append(" " * 23 + styled(printable(said), "bold"))
    return "\n".join(lines) + "\n\n"


def _highlighted(claim: Claim, threshold: float, colour: bool) -> str:
    pieces, blamed = [], claim.score < threshold and blames_words(claim)
    marks = [(f.start, f.end, f.kind) for f in claim.findings if not blamed or f.fails or f.doubts]
    cut = segments(claim.start, claim.end, marks + [(*span, Kind.WORD) for span in claim.score_spans if blamed])
    for marked, run in groupby(cut, key=lambda segment: bool(segment[2])):
        parts = [(printable(claim.text[start - claim.start : end - claim.start]), kinds) for start, end, kinds in run]
        text = "".join(_underlined(*part, claim) if marked and colour else part[0] for part in parts)
        pieces.append(f"«{text}»" if marked and not colour else text)
    return "".join(pieces)


def _underlined(text: str, kinds: list[Kind], claim: Claim) -> str:
    style = "bold red" if Kind.NUMBER in kinds else _COLOURS[claim.status] if claim.flagged else ""
    return Style.parse(f"underline {style}").render(text)
