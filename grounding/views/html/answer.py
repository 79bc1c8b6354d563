"""An answer as its reader saw it, claim by claim, with the words at fault marked and the reason below."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from markupsafe import Markup

from grounding.files.verdicts import Ruling, Verdict
from grounding.judging.scorers.registry import find_scorer
from grounding.reading.claims.exemptions import YES_OR_NO
from grounding.reading.text.blocks import Shape, read_cells
from grounding.reading.text.marks import segments
from grounding.report import Claim, Finding, Report, Status
from grounding.runs.verdicts.claim_review import ClaimReview, claim_reviews, is_raised
from grounding.views.explanations import Badge, badge, blames_words, detail, explain
from grounding.views.html.layout import Layout, Place
from grounding.views.html.macros import Macros, parts
from grounding.views.html.sweep import stepped, steps_of, turning_points
from grounding.views.verdicts import DISPUTED, SHOWN, say_verdict

_html = Macros("views/templates/answer.html", HEADER=Shape.TABLE_HEADER, say_verdict=say_verdict, SHOWN=SHOWN)
_SYMBOLS = {Ruling.BACKED: "✓", Ruling.NOT_BACKED: "✕", Ruling.UNSURE: "?", Ruling.NOT_A_CLAIM: "–"}
_IN_SIGHT = 12  # claims; the browser lays out later ones only as they come near


class Unscored(NamedTuple):
    """The claims that a slow scorer has not scored, the word overlap report shown meanwhile, and their badge."""

    claims: Collection[int]
    words: Report
    badge: Badge


class AnswerView:
    """An answer as HTML. `below` draws what goes under a claim, and `prefix` keeps the links of two reports apart.

    A `live` view holds each claim as it is at every threshold. With `bar_of` it is also linked to another measure's
    chart, and an `editable` one tells the editor where its marks are. An unnamed verdict of `me` is called yours.
    """

    def __init__(
        self,
        report: Report,
        below: Callable[[int, Claim], str] = lambda *_: "",
        prefix: str = "",
        *,
        live: bool = False,
        editable: bool = False,
        unscored: Unscored | None = None,
        bar_of: Callable[[Claim], int] | None = None,
        verdicts: Sequence[Verdict] = (),
        me: str = "",
    ) -> None:
        self._reviews, self._me = claim_reviews(report, verdicts), me
        self._report, self._below, self._prefix, self._unscored = report, below, prefix, unscored
        self._live, self._editable, self._steps = live, editable, steps_of(report)
        self._entry = entry = find_scorer(report.scorer)
        self._bar_of = bar_of or (lambda claim: entry.scale.bar(claim.score))
        self._layout = Layout(report.answer, report.claims)
        self._at = cache(lambda threshold: replace(report, threshold=threshold))  # its claims are not read

    def pane(self, title: str = "Answer", tools: str = "", above: str = "") -> Markup:
        raw = "" if self._layout.is_plain else _html.raw(self._report.answer)
        return parts.pane(title, above + self.body() + raw, "answer", self.legend(), tools)

    def legend(self) -> Markup:
        """What the marks and the figures mean."""
        return _html.legend(self._entry.counts_words) if self._report.checked else Markup()

    def body(self) -> Markup:
        groups: list[tuple[Place, list[Markup]]] = []  # a claim alone, or the rows of one table
        for number, place in enumerate(self._layout.places):
            if not (groups and groups[-1][0].in_table and place.shape is Shape.TABLE_ROW and not place.before):
                groups.append((place, []))
            groups[-1][1].append(self._item(number, place))
        return _html.body(self._report, groups, self._layout.rest)

    def alone(self, number: int) -> Markup:
        """One claim out of its answer, linked to nothing."""
        return self._claim(number, self._report.claims[number], self._report, Place(), linked=False)

    def _item(self, number: int, place: Place) -> Markup:
        report, claim = self._report, self._report.claims[number]
        if self._unscored and number in self._unscored.claims:
            return self._claim(number, claim, self._unscored.words, place, self._unscored.badge)
        if not self._live:
            return self._claim(number, claim, report, place)
        return stepped(
            turning_points([claim], self._steps),
            report.threshold,
            lambda at: self._claim(number, claim.at(at, report.min_sources), self._at(at), place),
        )

    def _claim(
        self, number: int, claim: Claim, report: Report, place: Place, waiting: Badge | None = None, linked: bool = True
    ) -> Markup:
        shown, marks, review = waiting or badge(claim), _marks(claim, report), self._reviews[number]
        marks += [(*words, "g-4-fault") for verdict in review.in_force for words in verdict.words]
        is_quiet = claim.reason not in (None, YES_OR_NO) and not claim.unverified
        is_quiet &= not (claim.flagged or waiting or review.verdicts)
        is_scored = claim.reason is None and not waiting
        classes = {"quiet": is_quiet, "flag": is_raised(claim), "apart": place.apart, "quoted": place.quoted}
        classes["far"] = linked and number >= _IN_SIGHT
        names = [shown.name, place.shape.name.lower(), *(name for name, applies in classes.items() if applies)]
        attributes = {
            "class": " ".join(f"g-{name}" for name in ("claim", *names)),
            "data-status": shown.name if waiting else claim.status,
            "title": is_quiet and f"Not checked. {claim.reason}",
            "data-link": linked and f"{self._prefix}{number}",
            "tabindex": linked and "0",
            "data-also": " ".join(f"{self._prefix}{chunk}" for chunk in claim.suggested),
            "data-bar": self._live and is_scored and str(self._bar_of(claim)),
            "data-marks": self._editable and " ".join(f"{start}:{end}:{name}" for start, end, name in marks),
        }
        spans = read_cells(report.answer, claim.start, claim.end) if place.in_table else [(claim.start, claim.end)]
        chunks, by_words = self._report.chunks, self._entry.counts_words and claim.words_total and claim.has_source
        explains = (
            not claim.flagged or claim.score < report.threshold
        )  # a full score beside a wrong number would puzzle
        return _html.claim(
            claim,
            place,
            attributes={name: value for name, value in attributes.items() if value},
            badge=shown,
            ruling=_ruling_badge(review),
            texts=[self._text(*span, marks) for span in spans],
            cites=[n for n in claim.cites if 0 < n <= len(chunks) and chunks[n - 1].cited_at],  # not in its text
            score=is_scored and explains and ("words" if by_words else "model"),
            notes=_notes(claim, report, waiting, is_quiet, is_denied=review.backed is False),
            verdicts=_html.verdicts(review, report.answer, self._me) if review.verdicts else "",
            below="" if waiting else self._below(number, claim),
        )

    def _text(self, start: int, end: int, marks: list[tuple[int, int, str]]) -> Markup:
        html = self._layout.text.html
        pieces = ((html(first, last), max(names, default="")) for first, last, names in segments(start, end, marks))
        return _html.marked(pieces) if marks else html(start, end)


def _ruling_badge(review: ClaimReview) -> Badge | None:
    """The badge of people's verdicts, which takes the place of the scorer's."""
    if review.is_disputed:
        return Badge(DISPUTED, DISPUTED, "!")
    return Badge(review.ruling, SHOWN[review.ruling], _SYMBOLS[review.ruling]) if review.ruling else None


def _notes(
    claim: Claim, report: Report, waiting: Badge | None, is_quiet: bool, *, is_denied: bool
) -> tuple[str, str, str]:
    """A label in bold, the reason, and what shows only once the claim is chosen."""
    why, more = (
        " ".join(explain(claim, report)),
        " ".join(detail(replace(claim, backed_by=()) if is_denied else claim, report)),
    )
    if waiting:
        return waiting.label, f"By words: {badge(claim).label}. {why}", more
    if is_quiet:
        return "", "", why
    return badge(claim).label * (is_raised(claim) and claim.status is not Status.SKIPPED), why, more


def _marks(claim: Claim, report: Report) -> list[tuple[int, int, str]]:
    """The ranges to mark, each with its class. Class names sort by weight, so the heaviest mark on a word wins."""
    weak = claim.score_spans if claim.score < report.threshold else ()
    marked = [
        *((finding.start, finding.end, _mark(finding, claim, report)) for finding in claim.findings),
        *((*span, "g-1-missing" if blames_words(claim) else "g-0-soft") for span in weak),
    ]
    return [(start, end, max(names)) for start, end, names in segments(claim.start, claim.end, marked) if names]


def _mark(finding: Finding, claim: Claim, report: Report) -> str:
    if finding.is_wrong_number:
        return "g-3-number"
    if finding.opposes and claim.flagged:
        return "g-2-opposite"
    if finding.doubts and not claim.flagged:
        return "g-1-doubt"
    is_low = claim.score < report.threshold and not blames_words(claim)
    return "g-1-missing" if is_low or finding.fails or finding.doubts else "g-0-soft"
