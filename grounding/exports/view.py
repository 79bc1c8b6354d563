"""The linked view of an answer beside its sources, as HTML in which all user text is escaped.

An element with `data-link="k"` lights those whose `data-for` lists k. `view.js` does the lighting.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from html import escape
from importlib.resources import files
from typing import NamedTuple

from grounding.exports.explanations import (
    DOUBTFUL,
    DOUBTFUL_SYMBOL,
    LABELS,
    SYMBOLS,
    Look,
    blames_words,
    counted,
    detail,
    explain,
    look,
    score_text,
)
from grounding.exports.marks import segments
from grounding.report import Chunk, Claim, Evidence, Finding, Report, Status
from grounding.scorers.registry import find_scorer

CSS = (files("grounding.exports") / "view.css").read_text("utf-8")
JS = (files("grounding.exports") / "view.js").read_text("utf-8")

_FOLD_ABOVE = 40_000  # characters of sources, above which the stretches far from any evidence are folded away
_MARGIN = 400

SourceMark = tuple[Evidence, str, str]  # where, the link it belongs to, its class


class Unscored(NamedTuple):
    """The claims that a slow scorer has not given, the report by words that stands in, and how they are marked."""

    claims: Collection[int]
    words: Report
    look: Look


def linked_view(report: Report) -> str:
    return f'<div class="g-view">{answer_pane(report)}{evidence_pane(report)}</div>'


def notebook_view(report: Report) -> str:
    return (
        f'<style>{CSS}</style><div class="g-notebook">{linked_view(report)}<p '
        f'class="g-note">{escape(report.signature)}</p></div>'
    )


def pane(title: str, body: str, kind: str, footer: str = "") -> str:
    """All parts are trusted HTML."""
    return (
        f'<div class="g-pane g-{kind}"><div class="g-title">{title}</div>'
        f'<div class="g-scroll" tabindex="0" role="group" aria-label="{title}">{body}</div>{footer}</div>'
    )


def answer_pane(
    report: Report,
    below: Callable[[int, Claim], str] = lambda *_: "",
    title: str = "Answer",
    prefix: str = "",
    unscored: Unscored | None = None,
) -> str:
    """`below` gives trusted HTML to put under a claim. `prefix` keeps the links of two reports in one view apart."""
    question = f'<p class="g-question" dir="auto">{escape(report.question)}</p>' if report.question else ""
    items = "".join(
        claim_item(f"{prefix}{i}", claim, unscored.words, waiting=unscored.look)
        if unscored and i in unscored.claims
        else claim_item(f"{prefix}{i}", claim, report, below(i, claim))
        for i, claim in enumerate(report.claims)
    )
    empty = f'<p class="g-note">{escape(report.error or "There is no text to check.")}</p>'
    return pane(title, question + (f"<ol>{items}</ol>" if items else empty), "answer")


def claim_item(link: str | None, claim: Claim, report: Report, below: str = "", *, waiting: Look | None = None) -> str:
    status, shown = claim.status, waiting or look(claim)
    weak = claim.score_spans if claim.score < report.threshold else ()
    marked = [
        *((f.start, f.end, _mark(f, claim, report)) for f in claim.findings),
        *((*span, "g-1-missing" if blames_words(claim) else "g-0-soft") for span in weak),
    ]
    text = "".join(
        f'<mark class="{max(marks)}">{escape(report.answer[start:end])}</mark>'
        if marks
        else escape(report.answer[start:end])
        for start, end, marks in segments(claim.start, claim.end, marked)
    )
    by_words = find_scorer(report.scorer).counts_words and claim.words_total and claim.has_source
    share = f' title="{claim.words_found} of {claim.words_total} words found"' if by_words else ""
    score = "" if status is Status.SKIPPED else f'<span class="g-score"{share}>{score_text(claim.score)}</span>'
    why = escape(" ".join(explain(claim, report)))
    stands_out = claim.doubtful or (claim.flagged and status is not Status.SKIPPED)
    label = f"<b>{shown.label.capitalize()}.</b> " if stands_out else ""
    if waiting:
        label, why, score = f"<b>{waiting.label.capitalize()}.</b> ", f"By words: {look(claim).label}. {why}", ""
    more = escape(" ".join(detail(claim, report)))
    linked = "" if link is None else f' data-link="{link}" tabindex="0"'
    return (
        f'<li class="g-claim g-{shown.name}" data-status="{shown.name if waiting else status}"{linked}>'
        f'<span class="g-symbol" role="img" aria-label="{shown.label}">{shown.symbol}</span>'
        f'<div><p class="g-text" dir="auto">{text}</p>'
        + (f'<p class="g-why">{label}{why}</p>' if why else "")
        + (f'<p class="g-why g-more">{more}</p>' if more else "")
        + f"{below}</div>{score}</li>"
    )


def _mark(finding: Finding, claim: Claim, report: Report) -> str:
    """Class names sort by weight, so the heaviest of overlapping marks wins."""
    if finding.fails is Status.WRONG_NUMBER:
        return "g-3-number"
    if finding.fails is Status.CONTRADICTED:
        return "g-2-opposite"
    if finding.doubts and not claim.flagged:
        return "g-1-doubt"
    is_low = claim.score < report.threshold and not blames_words(claim)
    return "g-1-missing" if is_low or finding.fails or finding.doubts else "g-0-soft"


def evidence_pane(report: Report, title: str = "Sources", prefix: str = "") -> str:
    marks: list[SourceMark] = []
    for number, claim in enumerate(report.claims):
        marks += [(place, f"{prefix}{number}", "g-evidence") for place in claim.evidence]
        values = [f.source for f in claim.findings if f.source] + [conflict.source for conflict in claim.conflicts]
        marks += [(place, f"{prefix}{number}", "g-value") for place in values]
    named: dict[int, list[str]] = {n: [] for n in range(1, len(report.chunks) + 1)}
    for number, claim in enumerate(report.claims):
        for chunk in {*claim.cites, *claim.suggested} & named.keys():
            named[chunk].append(f"{prefix}{number}")
    return sources_pane(report.chunks, marks, named, title)


def sources_pane(
    chunks: Sequence[Chunk], marks: Iterable[SourceMark], named: Mapping[int, list[str]], title: str = "Sources"
) -> str:
    by_chunk: dict[int, list[tuple[int, int, tuple[str, str]]]] = {}
    for place, link, style in marks:
        by_chunk.setdefault(place.chunk, []).append((place.start, place.end, (link, style)))
    folded = sum(len(chunk.text) + 100 for chunk in chunks) > _FOLD_ABOVE
    shown = [n for n in range(1, len(chunks) + 1) if not folded or n in by_chunk or named.get(n)]
    items = "".join(_chunk(n, chunks[n - 1], by_chunk.get(n, []), named.get(n, []), folded) for n in shown)
    if len(shown) < len(chunks):
        hidden = counted(len(chunks) - len(shown), "source")
        items += f'<p class="g-note">Checked, but not shown as they hold no evidence: {hidden}.</p>'
    return pane(title, items or '<p class="g-note">There are no sources.</p>', "sources")


def _chunk(
    number: int, chunk: Chunk, marks: list[tuple[int, int, tuple[str, str]]], links: list[str], folded: bool
) -> str:
    pieces = []
    for start, end, covering in segments(0, len(chunk.text), marks):
        text = chunk.text[start:end]
        if covering:
            styles = " ".join(sorted({style for _, style in covering}))
            values = " ".join(link for link, style in covering if style == "g-value")
            linked = " ".join(dict.fromkeys(link for link, _ in covering if link))
            pieces.append(f'<span class="{styles}" data-for="{linked}" data-value="{values}">{escape(text)}</span>')
        elif folded and len(text) > 3 * _MARGIN:
            gap = f'<span class="g-gap">{len(text) - 2 * _MARGIN:,} characters checked, not shown</span>'
            pieces.append(escape(text[:_MARGIN]) + gap + escape(text[-_MARGIN:]))
        else:
            pieces.append(escape(text))
    label = f'<p class="g-label" dir="auto">{escape(chunk.label)}</p>' if chunk.label else ""
    body = "".join(pieces) if chunk.text.strip() else '<span class="g-note">Empty</span>'
    return (
        f'<div class="g-chunk"><span class="g-number" data-for="{" ".join(links)}">{number}</span>'
        f'<div>{label}<p class="g-text" dir="auto">{body}</p></div></div>'
    )


def queue_row(action: str, text: str, note: str, current: bool) -> str:
    """A button in a list of answers. Its text is a preview, cut to one line."""
    mark = ' aria-current="true"' if current else ""
    return (
        f'<button class="g-row" data-action="{action}"{mark}><span>{escape(text[:200])}</span>'
        f'<span class="g-note">{note}</span></button>'
    )


def status_counts(counts: Mapping[Status, int], doubtful: int = 0, unscored: Unscored | None = None) -> str:
    """The doubtful claims are counted apart from the other supported ones."""
    rows = [(str(status), label, SYMBOLS[status], counts.get(status, 0)) for status, label in LABELS.items()]
    rows[:1] = [(*rows[0][:3], rows[0][3] - doubtful), (DOUBTFUL, "to check", DOUBTFUL_SYMBOL, doubtful)]
    rows += [(*unscored.look, len(unscored.claims))] if unscored else []
    chips = (
        f'<span class="g-count g-{name}"><span class="g-symbol" aria-hidden="true">{symbol}</span>'
        f"<span><b>{count:,}</b> {label}</span></span>"
        for name, label, symbol, count in rows
        if count
    )
    return f'<div class="g-counts" role="status">{"".join(chips)}</div>'
