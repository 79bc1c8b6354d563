"""The sources, with each claim's evidence marked."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape

from grounding.reading.text.marks import Marks
from grounding.reading.text.wording import counted
from grounding.report import Chunk, Evidence, Report
from grounding.views.html.documents import Passage, as_written, lay_out
from grounding.views.html.panes import pane

_FOLD_ABOVE = 40_000  # characters of sources, above which the stretches far from any evidence are folded away
_MARGIN = 400

SourceMark = tuple[Evidence, str, str]  # where, the link it belongs to, its class


def evidence_marks(report: Report, prefix: str = "") -> Iterator[SourceMark]:
    for number, claim in enumerate(report.claims):
        yield from ((place, f"{prefix}{number}", "g-evidence") for place in claim.evidence)
        values = [f.source for f in claim.findings if f.source] + [conflict.source for conflict in claim.conflicts]
        yield from ((place, f"{prefix}{number}", "g-value") for place in values)


def evidence_pane(report: Report, title: str = "Sources", prefix: str = "") -> str:
    return pane(title, evidence_body(report, prefix), "sources")


def evidence_body(report: Report, prefix: str = "", *, with_raw: bool = True) -> str:
    named: dict[int, list[str]] = {chunk: [] for claim in report.claims for chunk in claim.suggested}
    for number, claim in enumerate(report.claims):
        for chunk in claim.cites:
            named.setdefault(chunk, []).append(f"{prefix}{number}")
    return _body(report.chunks, evidence_marks(report, prefix), named, prefix, with_raw)


def sources_pane(chunks: Sequence[Chunk], marks: Iterable[SourceMark]) -> str:
    return pane("Sources", _body(chunks, marks, {}, "", True), "sources")


def _body(
    chunks: Sequence[Chunk], marks: Iterable[SourceMark], named: Mapping[int, list[str]], prefix: str, with_raw: bool
) -> str:
    by_chunk: dict[int, list[tuple[int, int, tuple[str, str]]]] = {}
    for place, link, style in marks:
        by_chunk.setdefault(place.chunk, []).append((place.start, place.end, (link, style)))
    folded = sum(len(chunk.text) + 100 for chunk in chunks) > _FOLD_ABOVE
    items = [
        f'<div class="g-chunk"><span class="g-number" data-chunk="{prefix}{n}" data-for="{" ".join(named.get(n, ()))}">'
        f"{n}</span><div>{_label(chunk)}{_text(chunk, by_chunk.get(n, []), folded, with_raw)}</div></div>"
        for n, chunk in enumerate(chunks, 1)
        if not folded or n in by_chunk or n in named
    ]
    if hidden := len(chunks) - len(items):
        items.append(
            f'<p class="g-note">Checked, but not shown as they hold no evidence: {counted(hidden, "source")}.</p>'
        )
    return "".join(items) or '<p class="g-note">There are no sources.</p>'


def _label(chunk: Chunk) -> str:
    """A long title or address is cut to the line, and never the page or the date."""
    names = dict.fromkeys(filter(None, (chunk.title, chunk.source)))
    parts = [f'<span class="g-name" title="{escape(name)}">{escape(name)}</span>' for name in names]
    parts += [f"<span>{escape(part)}</span>" for part in (chunk.page_label, chunk.date_label) if part]
    return f'<p class="g-label" dir="auto">{" ".join(parts)}</p>' if parts else ""


def _text(chunk: Chunk, marked: list[tuple[int, int, tuple[str, str]]], folded: bool, with_raw: bool) -> str:
    if not (text := chunk.text).strip():
        return f'<p class="g-text"><span class="g-note">{escape(chunk.lacks or "Empty")}</span></p>'
    marks = Marks(len(text), marked)
    parts = lay_out(text) if len(text) <= _FOLD_ABOVE else ()
    formatted = "".join(part if isinstance(part, str) else _marked(part, marks, folded) for part in parts)
    if parts and not with_raw:
        return formatted
    written = f'<p class="g-text" dir="auto">{_marked(as_written(text), marks, folded)}</p>'
    return f'<div class="g-formatted">{formatted}</div><div class="g-raw">{written}</div>' if parts else written


def _marked(passage: Passage, marks: Marks[tuple[str, str]], folded: bool) -> str:
    shown, positions, first, last = passage
    pieces, start = [], first
    for _, edge, covering in marks.within(positions[first], positions[last]):
        end = last if edge == positions[last] else bisect_left(positions, edge, first, last)
        if covering and start < end:
            styles = " ".join(sorted({style for _, style in covering}))
            values = " ".join(link for link, style in covering if style == "g-value")
            linked = " ".join(dict.fromkeys(link for link, _ in covering if link))
            html = shown.html(start, end)
            pieces.append(f'<span class="{styles}" data-for="{linked}" data-value="{values}">{html}</span>')
        elif folded and end - start > 3 * _MARGIN:
            gap = f'<span class="g-gap">{end - start - 2 * _MARGIN:,} characters checked, not shown</span>'
            pieces += [shown.html(start, start + _MARGIN), gap, shown.html(end - _MARGIN, end)]
        else:
            pieces.append(shown.html(start, end))
        start = end
    return "".join(pieces) + shown.html(start, last)
