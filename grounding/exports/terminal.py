"""A report as highlighted text for a terminal."""

import re

from rich.style import Style

from grounding.batch import Result
from grounding.exports.explanations import LABELS, SYMBOLS, explain, score_text
from grounding.exports.marks import segments
from grounding.report import Claim, Kind, Status

_COLOURS = dict(zip(LABELS, ("green", "yellow", "red", "magenta", "dim"), strict=True))
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_BREAKS = re.compile(r"\s*[\r\n\t\u2028\u2029]\s*")


def printable(text: str) -> str:
    """One line in which control characters are spelled out, so that a user's text cannot steer the terminal."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), _BREAKS.sub(" ", text))


def piece(result: Result, colour: bool = False) -> str:
    case, report = result

    def styled(text: str, style: str) -> str:
        return Style.parse(style).render(text) if colour else text

    lines = [f"{styled(printable(case.id), 'bold')}: {report.status}"]
    if report.error:
        lines.append(f"  {printable(report.error)}")
    for claim in report.claims:
        score = "" if claim.status is Status.SKIPPED else score_text(claim.score)
        label = styled(f"{SYMBOLS[claim.status]} {LABELS[claim.status]:<12}", _COLOURS[claim.status])
        lines.append(f"  {label} {score:<5} {_highlighted(claim, colour)}")
        if why := " ".join(explain(claim, report)):
            lines.append(" " * 23 + styled(printable(why), "dim"))
    return "\n".join(lines) + "\n\n"


def _highlighted(claim: Claim, colour: bool) -> str:
    pieces = []
    for start, end, kinds in segments(claim.start, claim.end, ((f.start, f.end, f.kind) for f in claim.findings)):
        text = printable(claim.text[start - claim.start : end - claim.start])
        if kinds and colour:
            style = "bold red" if Kind.NUMBER in kinds else _COLOURS[claim.status] if claim.flagged else ""
            text = Style.parse(f"underline {style}").render(text)
        pieces.append(f"«{text}»" if kinds and not colour else text)
    return "".join(pieces)
