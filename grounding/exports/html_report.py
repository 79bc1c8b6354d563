"""One HTML file with the highlights, the evidence and the chart, which needs no network."""

from html import escape
from importlib.resources import files

from grounding.batch import BINS, Result, Tally
from grounding.exports import view
from grounding.exports.explanations import LABELS, summary
from grounding.report import Status
from grounding.settings import Settings

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"


def head(tally: Tally, settings: Settings) -> str:
    css = view.CSS + (files("grounding.exports") / "page.css").read_text("utf-8")
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f'<title>Grounding report</title><style>{css}</style></head>\n<body><main class="g-report">'
        f"<h1>Is each answer backed by its sources?</h1><p>{escape(summary(tally))}</p>"
        f"{view.status_counts(tally.claims, tally.doubtful)}{_chart(tally, settings)}\n"
    )


def piece(result: Result) -> str:
    return (
        f"<article><h2>{escape(result.case.id)} <small>{result.report.status}</small>"
        f"</h2>{view.linked_view(result.report)}</article>\n"
    )


def tail(tally: Tally, settings: Settings) -> str:
    return (
        f"<footer>{escape(settings.entry.blind_spot)}<br>{escape(tally.signature)}</footer></main>"
        f'<script>{view.JS}\ndocument.querySelectorAll(".g-view").forEach(linkView);</script></body></html>\n'
    )


def _chart(tally: Tally, settings: Settings) -> str:
    statuses = [status for status in LABELS if status is not Status.SKIPPED]
    totals = [sum(tally.scores[status, number] for status in statuses) for number in range(BINS)]
    if not any(totals):
        return ""
    bars = []
    for number, total in enumerate(totals):
        parts = (
            f'<i class="g-{status}" style="height:{85 * count / max(totals):.2f}%" title="{count:,} '
            f'{LABELS[status]}"></i>'
            for status in statuses
            if (count := tally.scores[status, number])
        )
        bars.append(f'<div class="g-bar">{"".join(parts)}{f"{total:,}" if total else ""}</div>')
    rule = f'<div class="g-rule" style="left:{100 * settings.cut:.1f}%">Threshold {settings.cut:g}</div>'
    return (
        f'<figure><div class="g-bars" role="img" aria-label="Claims by score">{"".join(bars)}{rule}</div>'
        f'<figcaption class="g-axis"><span>0</span><span>{escape(settings.entry.measure)}</span>'
        "<span>1</span></figcaption></figure>"
    )
