"""An answer as its reader saw it, claim by claim, with the words at fault marked and the reason below."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from html import escape
from typing import NamedTuple

from grounding.files.verdicts import Verdict
from grounding.judging.scorers.registry import find_scorer
from grounding.reading.claims.exemptions import YES_OR_NO
from grounding.reading.text.blocks import Shape, read_cells
from grounding.reading.text.marks import segments
from grounding.report import Claim, Finding, Report, Status
from grounding.runs.verdicts.claim_review import claim_reviews, is_raised
from grounding.views.explanations import Badge, badge, blames_words, detail, explain, score_text
from grounding.views.html.layout import Layout, Place
from grounding.views.html.panes import pane
from grounding.views.html.sweep import Stage, stepped, steps_of, turning_points
from grounding.views.html.verdicts import ruled_symbol, verdict_tags

Below = Callable[[int, Claim], str]

_IN_A_TABLE = (Shape.TABLE_HEADER, Shape.TABLE_ROW)
_IN_SIGHT = 12  # claims; the browser lays out later ones only as they come near


class Unscored(NamedTuple):
    """The claims that a slow scorer has not given, the report by words that stands in, and how they are marked."""

    claims: Collection[int]
    words: Report
    badge: Badge


class AnswerView:
    """`below` gives trusted HTML to put under a claim. `prefix` keeps the links of two reports in one view apart.

    A `live` view holds each claim as it is at every threshold. With `bar_of` it is also linked to another measure's
    chart, and an `editable` one tells the editor where its marks are. An unnamed verdict of `me` is called yours.
    """

    def __init__(
        self,
        report: Report,
        below: Below = lambda *_: "",
        prefix: str = "",
        *,
        live: bool = False,
        editable: bool = False,
        unscored: Unscored | None = None,
        bar_of: Callable[[Claim], int] | None = None,
        verdicts: Sequence[Verdict] = (),
        me: str = "",
    ) -> None:
        self._claim_reviews, self._me = claim_reviews(report, verdicts), me
        self._report, self._below, self._prefix, self._unscored = report, below, prefix, unscored
        self._live, self._editable, self._steps = live, editable, steps_of(report)
        self._entry = entry = find_scorer(report.scorer)
        self._bar_of = bar_of or (lambda claim: entry.scale.bar(claim.score))
        self._layout = Layout(report.answer, report.claims)
        self._at: dict[float, Report] = {}

    def pane(self, title: str = "Answer", tools: str = "", above: str = "") -> str:
        raw = "" if self._layout.is_plain else f'<pre class="g-raw" dir="auto">\n{escape(self._report.answer)}</pre>'
        return pane(title, above + self.body() + raw, "answer", tools=tools)

    def body(self) -> str:
        report = self._report
        question = f'<p class="g-question" dir="auto">{escape(report.question)}</p>' if report.question else ""
        if not report.claims:
            return f'{question}<p class="g-note">{escape(report.error or "There is no text to check.")}</p>'
        return f'{question}<ol class="g-formatted">{"".join(self._items())}</ol>'

    def alone(self, number: int) -> str:
        """One claim out of its answer, linked to nothing."""
        return self._claim(number, self._report.claims[number], self._report, Place(), linked=False)

    def _items(self) -> Iterator[str]:
        in_table = False
        for number, place in enumerate(self._layout.places):
            if in_table and (place.shape is not Shape.TABLE_ROW or place.before):
                yield "</table></li>"
                in_table = False
            yield _between(place.before)
            if place.shape in _IN_A_TABLE and not in_table:
                yield '<li class="g-table"><table>'
                in_table = True
            yield self._item(number, place)
        yield "</table></li>" * in_table + _between(self._layout.rest)

    def _item(self, number: int, place: Place) -> str:
        report, claim = self._report, self._report.claims[number]
        if self._unscored and number in self._unscored.claims:
            return self._claim(number, claim, self._unscored.words, place, waiting=self._unscored.badge)
        if not self._live:
            return self._claim(number, claim, report, place)
        stages = []
        for above, threshold in turning_points([claim], self._steps):
            if threshold not in self._at:  # only its threshold and its chunks are read
                self._at[threshold] = replace(report, threshold=threshold)
            html = self._claim(number, claim.at(threshold, report.min_sources), self._at[threshold], place)
            stages.append(Stage(above, html))
        return stepped(stages, report.threshold)

    def _claim(
        self,
        number: int,
        claim: Claim,
        report: Report,
        place: Place,
        *,
        waiting: Badge | None = None,
        linked: bool = True,
    ) -> str:
        shown, marks = waiting or badge(claim), _marks(claim, report)
        claim_review = self._claim_reviews[number]
        marks += [(*words, "g-4-fault") for verdict in claim_review.in_force for words in verdict.words]
        is_quiet = claim.reason not in (None, YES_OR_NO) and not claim.unverified
        is_quiet &= not (claim.flagged or waiting or claim_review.verdicts)
        stands_out = claim.doubtful or claim.flagged
        classes = {"quiet": is_quiet, "flag": stands_out, "apart": place.apart, "quoted": place.quoted}
        classes["far"] = linked and number >= _IN_SIGHT
        names = [shown.name, place.shape.name.lower(), *(name for name, applies in classes.items() if applies)]
        attributes = {
            "class": " ".join(f"g-{name}" for name in ("claim", *names)),
            "data-status": shown.name if waiting else claim.status,
            "title": is_quiet and f"Not checked. {claim.reason}",
            "data-link": linked and f"{self._prefix}{number}",
            "tabindex": linked and "0",
            "data-also": " ".join(f"{self._prefix}{chunk}" for chunk in claim.suggested),
            "data-bar": self._live and claim.reason is None and not waiting and str(self._bar_of(claim)),
            "data-marks": self._editable and " ".join(f"{start}:{end}:{name}" for start, end, name in marks),
        }
        opening = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items() if value)
        symbol = f'<span class="g-symbol" role="img" aria-label="{shown.label}">{shown.symbol}</span>'
        symbol = ruled_symbol(claim_review) or symbol
        notes = _notes(claim, report, waiting, is_quiet) + verdict_tags(
            claim_review, is_raised(claim), report.answer, self._me
        )
        notes += "" if waiting else self._below(number, claim)
        score = "" if claim.reason or waiting else self._score(claim)
        if place.shape in _IN_A_TABLE:
            group, cell = ("thead", "th") if place.shape is Shape.TABLE_HEADER else ("tbody", "td")
            cells = [self._text(*span, marks) for span in read_cells(report.answer, claim.start, claim.end)]
            row = "".join(
                f'<{cell if text else "td"} class="g-text" dir="auto">{text}</{cell if text else "td"}>'
                for text in cells
            )
            return (
                f'<{group}{opening}><tr><td class="g-status" rowspan="2">{symbol}</td>{row}<td class="g-end">{score}'
                f'</td></tr><tr><td class="g-body" colspan="{len(cells) + 1}">{notes}</td></tr></{group}>'
            )
        indent = f' style="--indent:{place.indent}"' if place.indent else ""
        bullet = "" if place.bullet is None else f' data-bullet="{escape(place.bullet)}"'
        text = f'<p class="g-text" dir="auto">{self._text(claim.start, claim.end, marks)}{self._cites(claim)}</p>'
        return f'<li{opening}>{symbol}<div class="g-body"{indent}{bullet}>{text}{notes}</div>{score}</li>'

    def _text(self, start: int, end: int, marks: list[tuple[int, int, str]]) -> str:
        pieces = ((self._layout.text.html(first, last), names) for first, last, names in segments(start, end, marks))
        return "".join(
            f'<mark class="{max(names)}">{html}</mark>' if names and html else html for html, names in pieces
        )

    def _cites(self, claim: Claim) -> str:
        """The citations that came beside the answer, which its text does not show."""
        chunks = self._report.chunks
        beside = [n for n in claim.cites if 0 < n <= len(chunks) and chunks[n - 1].cited_at]
        return "".join(f'<span class="g-cite" title="Cites source {number}">{number}</span>' for number in beside)

    def _score(self, claim: Claim) -> str:
        by_words = self._entry.counts_words and claim.words_total and claim.has_source
        share = f' title="{claim.words_found} of {claim.words_total} words found"' if by_words else ""
        return f'<span class="g-score"{share}>{score_text(claim.score)}</span>'


def _between(text: str) -> str:
    return f'<li class="g-between" dir="auto">{escape(text)}</li>' if text else ""


def _notes(claim: Claim, report: Report, waiting: Badge | None, is_quiet: bool) -> str:
    """The reason, and what shows only once the claim is chosen."""
    why, more = escape(" ".join(explain(claim, report))), escape(" ".join(detail(claim, report)))
    if waiting:
        why = f"<b>{waiting.label.capitalize()}.</b> By words: {badge(claim).label}. {why}"
    elif is_quiet:
        why, more = "", why
    elif claim.doubtful or (claim.flagged and claim.status is not Status.SKIPPED):
        why = f"<b>{badge(claim).label.capitalize()}.</b> {why}"
    return "".join(f'<p class="{name}">{text}</p>' for name, text in (("g-why", why), ("g-why g-more", more)) if text)


def _marks(claim: Claim, report: Report) -> list[tuple[int, int, str]]:
    """Class names sort by weight, so the heaviest of overlapping marks wins."""
    weak = claim.score_spans if claim.score < report.threshold else ()
    marked = [
        *((finding.start, finding.end, _mark(finding, claim, report)) for finding in claim.findings),
        *((*span, "g-1-missing" if blames_words(claim) else "g-0-soft") for span in weak),
    ]
    return [(start, end, max(names)) for start, end, names in segments(claim.start, claim.end, marked) if names]


def _mark(finding: Finding, claim: Claim, report: Report) -> str:
    if finding.fails is Status.WRONG_NUMBER:
        return "g-3-number"
    if finding.fails is Status.CONTRADICTED:
        return "g-2-opposite"
    if finding.doubts and not claim.flagged:
        return "g-1-doubt"
    is_low = claim.score < report.threshold and not blames_words(claim)
    return "g-1-missing" if is_low or finding.fails or finding.doubts else "g-0-soft"
