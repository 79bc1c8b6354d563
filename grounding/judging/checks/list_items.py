"""The rule for a list item that completes its lead-in: "The warranty does not cover:" and "water damage"."""

from collections.abc import Iterator
from dataclasses import replace

from grounding.judging.checks.check import Check, Observation
from grounding.judging.checks.contrasts import check_contrasts
from grounding.judging.checks.negation import check_negation
from grounding.reading.claims.claim import ClaimText
from grounding.reading.claims.statement import Statement
from grounding.report import Status


def check_list_item(check: Check) -> Iterator[Observation]:
    """A contradiction of the item read with its lead-in. The whole item is marked, as the fault may lie in either."""
    item, opening = check.claim, check.claim.opening
    if not opening or check.faults or not check.closest:
        return
    text = f"{opening} {item.statement.text}"
    sentence = ClaimText(0, len(text), text, Statement(text, check.sources.language))
    whole = Check(sentence, check.question, check.sources, check.scope, aside=True)
    for seen in (*check_negation(whole), *check_contrasts(whole)):
        if seen.finding and seen.finding.fails is Status.CONTRADICTED:
            yield Observation(seen.passage, replace(seen.finding, start=item.start, end=item.end, text=item.text))
            return
