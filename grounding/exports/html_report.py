"""One HTML file with the highlights, the evidence, the slider and the chart, which needs no network."""

from collections import Counter
from html import escape
from importlib.resources import files

from grounding.batch import Result, Tally
from grounding.exports import view
from grounding.exports.explanations import CHARTED, COLOURS, DOUBTFUL, LOOKS, Look, summary
from grounding.exports.view.slider import slider_html
from grounding.exports.view.sweep import Stage, Sweep, answer_stages, stepped
from grounding.report import Status
from grounding.scorers.registry import BARS
from grounding.settings import Settings

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
_CSS, _JS = ((files("grounding.exports") / name).read_text("utf-8") for name in ("page.css", "page.js"))


def head(sweep: Sweep, settings: Settings) -> str:
    counts = stepped((Stage(above, view.status_counts(some)) for above, some in sweep.claims.stages()), settings.cut)
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f'<title>Grounding report</title><style>{view.CSS}{_CSS}</style></head>\n<body><main class="g-report">'
        f"<h1>Is each answer backed by its sources?</h1>{_summary(sweep, settings)}"
        f'<div class="g-controls">{slider_html(settings.entry.scale, settings.cut)}<div role="status">{counts}</div>'
        '<button class="g-all">Show all claims</button></div>'
        "<noscript><p>To move the threshold, open this file in a browser that runs scripts.</p></noscript>"
        f"{_chart(sweep, settings)}\n"
    )


def piece(result: Result) -> str:
    case, report = result
    statuses = (Stage(above, f"<small>{status}</small>") for above, status in answer_stages(report))
    return (
        f"<article><h2>{escape(case.id)} {stepped(statuses, report.threshold)}</h2>"
        f"{view.linked_view(report, live=True)}</article>\n"
    )


def tail(tally: Tally, settings: Settings) -> str:
    return (
        f"<footer>{escape(settings.entry.blind_spot)}<br>Made with {escape(tally.signature)}</footer></main>"
        f"<script>{view.DIAL_JS}{view.JS}{_JS}</script></body></html>\n"
    )


def _summary(sweep: Sweep, settings: Settings) -> str:
    stages = []
    for above, looks in sweep.claims.stages():
        tally = Tally(sweep.answers.at(above + 1e-9), doubtful=looks[LOOKS[DOUBTFUL]])
        tally.claims.update({status: looks[LOOKS[status]] for status in Status})
        tally.claims[Status.SUPPORTED] += tally.doubtful
        stages.append(Stage(above, f'<p class="g-summary">{escape(summary(tally))}</p>'))
    return stepped(stages, settings.cut)


def _chart(sweep: Sweep, settings: Settings) -> str:
    """The page's chart in plain HTML, since Vega would add most of a megabyte and needs `eval`."""
    if not sweep.bars:
        return ""
    scale, tallest = settings.entry.scale, max(bar.at(0).total() for bar in sweep.bars.values())
    bars = "".join(
        f'<div class="g-bar columns_marks" data-column="{number}" style="left:{100 * number / BARS:g}%">'
        + stepped((Stage(above, _stack(looks, tallest)) for above, looks in bar.stages()), settings.cut)
        + f"{bar.at(0).total():,}</div>"
        for number, bar in sorted(sweep.bars.items())
    )
    ticks = "".join(f'<span style="left:{100 * scale.place(tick):.2f}%">{tick:g}</span>' for tick in scale.ticks)
    return (
        f'<figure class="g-chart" style="--place:{scale.place(settings.cut)}">'
        f'<div class="plot_marks" role="img" aria-label="Claims by score, coloured by status">{bars}'
        f'<div class="g-rule handle_marks"><span>Threshold {settings.cut:g}</span></div>'
        f'</div><div class="g-ticks">{ticks}</div><figcaption>{escape(settings.entry.measure)}</figcaption></figure>'
    )


def _stack(looks: Counter[Look], tallest: int) -> str:
    parts = (
        f'<i style="height:{120 * count / tallest:.1f}px;background:{COLOURS[look]}" title="{count:,} {look.label}">'
        f"{look.symbol * (count / tallest > 0.14)}</i>"
        for look in CHARTED
        if (count := looks[look])
    )
    return f"<div>{''.join(parts)}</div>"
