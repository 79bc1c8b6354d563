"""People's verdicts under a claim, and what they add up to."""

from collections.abc import Mapping
from html import escape

from grounding.files.verdicts import Ruling
from grounding.runs.verdicts.claim_review import Standing, Upshot
from grounding.views.verdicts import DISPUTED, RULINGS, UPSHOTS, say_upshot, say_verdict

_SYMBOLS = {Ruling.BACKED: "✓", Ruling.NOT_BACKED: "✕", Ruling.UNSURE: "?", Ruling.NOT_A_CLAIM: "–"}
_UPSHOT_SYMBOLS = {Upshot.CONFIRMED: "✕", Upshot.DISMISSED: "✓", Upshot.OPEN: "?", Upshot.MISSED: "!"}


def ruled_symbol(standing: Standing) -> str:
    """A person has the last word, so their square takes the place of the scorer's circle."""
    if standing.ruling is None:
        return ""
    name, label, symbol = (
        (DISPUTED, DISPUTED, "!")
        if standing.is_disputed
        else (standing.ruling, RULINGS[standing.ruling], _SYMBOLS[standing.ruling])
    )
    return f'<span class="g-symbol g-ruled g-{name}" role="img" aria-label="judged {label}">{symbol}</span>'


def verdict_tags(standing: Standing, is_raised: bool, answer: str, me: str) -> str:
    if not standing.verdicts:
        return ""
    upshot, in_force = say_upshot(standing, is_raised), standing.in_force
    tags = [f"<b>{upshot.capitalize()}.</b>"] * bool(upshot)
    for verdict in standing.verdicts:
        says = escape(say_verdict(verdict, answer, "You" if verdict.person == me != verdict.reviewer else ""))
        tag = "span" if verdict in in_force else "del"
        tags.append(f'<{tag} class="g-verdict g-{verdict.ruling}" dir="auto">{says}</{tag}>')
    return f'<p class="g-verdicts">{" ".join(tags)}</p>'


def upshot_counts(counts: Mapping[Upshot, int]) -> str:
    chips = (
        f'<span class="g-count g-{upshot}"><span class="g-symbol g-ruled" aria-hidden="true">{_UPSHOT_SYMBOLS[upshot]}'
        f"</span><span><b>{counts.get(upshot, 0):,}</b> {name}</span></span>"
        for upshot, name in UPSHOTS.items()
        if counts.get(upshot) or upshot is not Upshot.MISSED
    )
    return f'<div class="g-counts g-upshots">{" ".join(chips)}</div>'
