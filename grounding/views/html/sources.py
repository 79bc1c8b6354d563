"""The sources, with each claim's evidence marked."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

from markupsafe import Markup

from grounding.reading.text.marks import Marks
from grounding.report import Chunk, Evidence, Report
from grounding.views.html.documents import Passage, as_written, lay_out
from grounding.views.html.macros import Macros, parts

_html = Macros("views/templates/sources.html")
_FOLD_ABOVE = 40_000  # characters of sources, above which the stretches far from any evidence are folded away
_MARGIN = 400

SourceMark = tuple[Evidence, str, str]  # where, the link it belongs to, its class


def evidence_marks(report: Report, prefix: str = "") -> Iterator[SourceMark]:
    for number, claim in enumerate(report.claims):
        yield from ((place, f"{prefix}{number}", "g-evidence") for place in claim.evidence)
        values = [f.source for f in claim.findings if f.source] + [conflict.source for conflict in claim.conflicts]
        yield from ((place, f"{prefix}{number}", "g-value") for place in values)


def evidence_pane(report: Report, title: str = "Sources", prefix: str = "") -> Markup:
    return parts.pane(title, evidence_body(report, prefix), "sources")


def evidence_body(report: Report, prefix: str = "", *, with_raw: bool = True) -> Markup:
    named: dict[int, list[str]] = {chunk: [] for claim in report.claims for chunk in claim.suggested}
    for number, claim in enumerate(report.claims):
        for chunk in claim.cites:
            named.setdefault(chunk, []).append(f"{prefix}{number}")
    return _body(report.chunks, evidence_marks(report, prefix), named, prefix, with_raw)


def sources_pane(chunks: Sequence[Chunk], marks: Iterable[SourceMark]) -> Markup:
    return parts.pane("Sources", _body(chunks, marks, {}, "", True), "sources")


def _body(
    chunks: Sequence[Chunk], marks: Iterable[SourceMark], named: Mapping[int, list[str]], prefix: str, with_raw: bool
) -> Markup:
    by_chunk: dict[int, list[tuple[int, int, tuple[str, str]]]] = {}
    for place, link, style in marks:
        by_chunk.setdefault(place.chunk, []).append((place.start, place.end, (link, style)))
    folded = sum(len(chunk.text) + 100 for chunk in chunks) > _FOLD_ABOVE
    sources = [
        (n, f"{prefix}{n}", " ".join(named.get(n, ())), chunk, _text(chunk.text, by_chunk.get(n, []), folded, with_raw))
        for n, chunk in enumerate(chunks, 1)
        if not folded or n in by_chunk or n in named
    ]
    return _html.body(sources, len(chunks) - len(sources))


def _text(text: str, marks: list[tuple[int, int, tuple[str, str]]], folded: bool, with_raw: bool) -> Markup | None:
    if not text.strip():
        return None
    marked = partial(_marked, marks=Marks(len(text), marks), folded=folded)
    if len(text) > _FOLD_ABOVE or not (laid_out := lay_out(text)):
        return _html.paragraph(marked(as_written(text)))
    formatted = _html.document(laid_out, marked)
    return _html.with_raw(formatted, _html.paragraph(marked(as_written(text)))) if with_raw else formatted


def _marked(passage: Passage, marks: Marks[tuple[str, str]], folded: bool) -> Markup:
    shown, positions, first, last, _ = passage
    pieces, start = list[Markup](), first
    for _, edge, covering in marks.within(positions[first], positions[last]):
        end = last if edge == positions[last] else bisect_left(positions, edge, first, last)
        if covering and start < end:
            styles = " ".join(sorted({style for _, style in covering}))
            values = " ".join(link for link, style in covering if style == "g-value")
            linked = " ".join(dict.fromkeys(link for link, _ in covering if link))
            pieces.append(_html.evidence(shown.html(start, end), styles, linked, values))
        elif folded and end - start > 3 * _MARGIN:
            gap = _html.gap(end - start - 2 * _MARGIN)
            pieces += [shown.html(start, start + _MARGIN), gap, shown.html(end - _MARGIN, end)]
        else:
            pieces.append(shown.html(start, end))
        start = end
    return Markup("".join([*pieces, shown.html(start, last)]))  # Markup.join would escape each again, slowly
