"""One HTML file with the highlights, the evidence, the slider and the chart, which needs no network."""

from collections import Counter
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from typing import Any

from grounding.judging.scorers.registry import BARS
from grounding.judging.settings import Settings
from grounding.report import DOUBTFUL, AnswerStatus
from grounding.runs.batch import Fault, Result, Totals
from grounding.views import html as view
from grounding.views.explanations import BADGES, CHARTED, COLOURS, Badge, summary
from grounding.views.html.slider import slider_html
from grounding.views.html.sweep import Stage, Sweep, answer_stages, stepped, steps_of, turning_points
from grounding.views.verdicts import say_status

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
_NARROW = '<label class="g-switch"><input type="checkbox"> Hide the answers that are grounded</label>'
_CSS, _JS = ((files("grounding.views.html") / name).read_text("utf-8") for name in ("page.css", "page.js"))


def opening(title: str, heading: str) -> str:
    """The start of any page that is mailed. `closing` ends it."""
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f'<title>{title}</title><style>{view.CSS}{_CSS}</style></head>\n<body><main class="g-report"><h1>{heading}</h1>'
    )


def closing(settings: Settings, signature: str) -> str:
    return (
        f"<footer>{escape(settings.entry.blind_spot)}<br>Made with {escape(signature)}</footer></main>"
        f"<script>{view.CHART_STATE_JS}{view.JS}{_JS}</script></body></html>\n"
    )


def controls(settings: Settings, beside: str) -> str:
    return (
        f'<div class="g-controls">{slider_html(settings.entry.scale, settings.cut)}<div role="status">{beside}</div>'
        '<button class="g-all">Show all claims</button></div>'
        "<noscript><p>To move the threshold, open this file in a browser that runs scripts.</p></noscript>"
    )


def figure(marks: str, says: str, caption: str, settings: Settings) -> str:
    """A chart in plain HTML, since Vega would add most of a megabyte and needs `eval`."""
    scale = settings.entry.scale
    ticks = "".join(f'<span style="left:{100 * scale.place(tick):.2f}%">{tick:g}</span>' for tick in scale.ticks)
    return (
        f'<figure class="g-chart" style="--place:{scale.place(settings.cut)}">'
        f'<div class="plot_marks" role="img" aria-label="{escape(says)}">{marks}'
        f'<div class="g-rule handle_marks"><span>Threshold {settings.cut:g}</span></div>'
        f'</div><div class="g-ticks">{ticks}</div><figcaption>{caption}</figcaption></figure>'
    )


def head(sweep: Sweep, settings: Settings, holds: str, *, is_reviewed: bool) -> str:
    counts = stepped((Stage(above, view.status_counts(some)) for above, some in sweep.claims.stages()), settings.cut)
    review_statuses = (Stage(above, view.review_counts(some)) for above, some in sweep.review_statuses.stages())
    return (
        opening("Grounding report", "Is each answer backed by its sources?")
        + (f'<p class="g-holds">{escape(holds)}</p>' if holds else "")
        + (stepped(review_statuses, settings.cut) if is_reviewed else "")
        + _summary(sweep, settings, "By the scorer alone, " * is_reviewed)
        + f"{controls(settings, counts)}{_chart(sweep, settings)}"
        + _NARROW * (sweep.answers.at(0).total() > 1)
        + "\n"
    )


def piece(result: Result) -> str:
    case, report = result
    stages: Iterable[Stage[Any]] = answer_stages(report)
    if case.verdicts:
        points = turning_points(report.claims, steps_of(report))
        stages = (Stage(above, say_status(report.at(threshold), case.verdicts)) for above, threshold in points)
    labels = (
        Stage(above, f'<small class="{"g-calm" * status.startswith(AnswerStatus.GROUNDED)}">{status}</small>')
        for above, status in stages
    )
    statuses = stepped(labels, report.threshold)
    linked = view.linked_view(report, case.verdicts, live=True)
    return f"<article><h2>{escape(case.id)} {statuses}</h2>{linked}</article>\n"


def _summary(sweep: Sweep, settings: Settings, lead: str) -> str:
    stages = []
    for above, statuses in sweep.statuses.stages():
        faults = Counter({Fault.DOUBTFUL: sweep.claims.at(above + 1e-9)[BADGES[DOUBTFUL]]})
        totals = Totals(sweep.answers.at(above + 1e-9), statuses, faults, sweep.unverified, sweep.blank)
        stages.append(Stage(above, f'<p class="g-summary">{lead}{escape(summary(totals))}</p>'))
    return stepped(stages, settings.cut)


def _chart(sweep: Sweep, settings: Settings) -> str:
    if not sweep.bars:
        return ""
    tallest = max(bar.at(0).total() for bar in sweep.bars.values())
    bars = "".join(
        f'<div class="g-bar columns_marks" data-column="{number}" style="left:{100 * number / BARS:g}%">'
        + stepped((Stage(above, _stack(badges, tallest)) for above, badges in bar.stages()), settings.cut)
        + f"{bar.at(0).total():,}</div>"
        for number, bar in sorted(sweep.bars.items())
    )
    return figure(bars, "Claims by score, coloured by status", escape(settings.entry.measure), settings)


def _stack(badges: Counter[Badge], tallest: int) -> str:
    parts = (
        f'<i style="height:{120 * count / tallest:.1f}px;background:{COLOURS[badge]}" title="{count:,} {badge.label}">'
        f"{badge.symbol * (count / tallest > 0.14)}</i>"
        for badge in CHARTED
        if (count := badges[badge])
    )
    return f"<div>{''.join(parts)}</div>"
