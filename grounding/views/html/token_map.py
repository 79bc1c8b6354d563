"""BERTScore's view of an answer: its figures, and each token shaded by its similarity to the sources."""

from markupsafe import Markup

from grounding.judging.scorers.bertscore import GroundedScore, Token
from grounding.report import Report
from grounding.views.html.macros import parts
from grounding.views.html.sources import sources_pane


def figures(score: GroundedScore) -> str:
    return (
        f"{score.precision:.0%} of the answer has a close match in the sources (precision). The answer draws on "
        f"{score.recall:.0%} of the sources (recall). Both together: {score.f1:.0%} (F1)."
    )


def panes(report: Report, score: GroundedScore, strike_out: bool = False) -> list[Markup]:
    """The answer token by token, and the sources, in which the text that it does not use may be struck out."""
    tokens, done = [], 0
    for number, token in enumerate(score.tokens):
        if token.start >= done:  # the bytes of one character may be several tokens
            shade = 6 + 34 * abs(token.similarity - score.threshold) / max(score.threshold, 1 - score.threshold)
            tokens.append((number, report.answer[done : token.start], token, shade, _say_match(token)))
            done = token.end
    marks = [(token.match, str(number), "g-evidence") for number, token in enumerate(score.tokens) if token.match]
    marks += [(place, "", "g-unused") for place in score.unused] if strike_out else []
    return [parts.token_pane(tokens, report.answer[done:]), sources_pane(report.chunks, marks)]


def section(report: Report, score: GroundedScore) -> Markup:
    """The figures and the panes, for the end of a report."""
    return parts.token_section(figures(score), panes(report, score))


def _say_match(token: Token) -> str:
    if not token.match:
        return "There is no source text"
    closest = f"“{token.text}” is closest to “{token.match_text}” in source {token.match.chunk}"
    return f"{closest}: similarity {token.similarity:.2f}"
