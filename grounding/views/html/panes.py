"""The frame of a pane, and the small parts around an answer."""

from collections.abc import Mapping
from html import escape

from grounding.report import DOUBTFUL
from grounding.views.explanations import BADGES, Badge

_RAW_SWITCH = '<label class="g-switch"><input type="checkbox"> Raw text</label>'


def pane(title: str, body: str, kind: str, footer: str = "", tools: str = "") -> str:
    """All parts are trusted HTML. A body with raw text gets the switch to it, which needs no script."""
    switch = _RAW_SWITCH if 'class="g-raw' in body else ""
    return (
        f'<div class="g-pane g-{kind}"><div class="g-head"><div class="g-title">{title}</div>{switch}{tools}</div>'
        f'<div class="g-scroll" tabindex="0" role="group" aria-label="{title}">{body}</div>{footer}</div>'
    )


def tool(action: str, label: str) -> str:
    return f'<button class="g-tool" data-action="{action}">{label}</button>'


def queue_row(action: str, text: str, note: str, current: bool) -> str:
    """A button in a list of answers. Its text is a preview, cut to one line."""
    mark = ' aria-current="true"' if current else ""
    return (
        f'<button class="g-row" data-action="{action}"{mark}><span>{escape(text[:200])}</span>'
        f'<span class="g-note">{note}</span></button>'
    )


def status_counts(counts: Mapping[Badge, int]) -> str:
    chips = (
        f'<span class="g-count g-{badge.name}"><span class="g-symbol" aria-hidden="true">{badge.symbol}</span>'
        f"<span><b>{counts[badge]:,}</b> {'to check' if badge.name == DOUBTFUL else badge.label}</span></span>"
        for badge in dict.fromkeys([*BADGES.values(), *counts])
        if counts.get(badge)
    )
    return f'<div class="g-counts">{"".join(chips)}</div>'
