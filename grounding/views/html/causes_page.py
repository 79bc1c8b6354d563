"""Why a run's answers fail: the sentences and rows of the Causes page, and that page as one file."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from grounding.judging.settings import Settings
from grounding.reading.text.wording import counted, listed
from grounding.report import Outcome
from grounding.runs.causes import Causes
from grounding.runs.causes.groups import Group
from grounding.runs.causes.lead import Lead
from grounding.runs.thresholds.statistics import FEWEST
from grounding.views.html.macros import Macros
from grounding.views.outcomes import OUTCOMES

causes_html = Macros("views/templates/causes.html")
MOST_ROWS = 8
_NAMED = 3  # groups in a sentence
_STANDS_OUT, _ALIKE = "#d9414e", "#7d8696"


class Row(NamedTuple):
    """A bar or a line of the page, with the answers behind it."""

    label: str
    figure: str
    note: str
    answers: Sequence[int]
    share: float = 0
    colour: str = ""
    interval: tuple[float, float] | None = None
    selects: str = ""  # what its answers have in common, if the label does not say

    @property
    def says(self) -> str:
        return self.selects or f"{self.label.lower()}: {self.note}"

    @property
    def id(self) -> str:
        return f"{zlib.crc32(ascii(self.says).encode()):x}"


def headline(causes: Causes) -> str:
    failing = {one: rows for one, rows in causes.by_outcome.items() if one is not Outcome.GOOD}
    if not failing:
        return f"No fault was found in {counted(causes.scored, 'answer')}."
    most = max(map(len, failing.values()))
    usual = [f"“{OUTCOMES[one].label.lower()}”" for one, rows in failing.items() if len(rows) == most]
    fail = f"{len(causes.failed):,} of {counted(causes.scored, 'answer')} fail{'s' * (len(causes.failed) == 1)}"
    return f"{fail} ({len(causes.failed) / causes.scored:.0%}), most often as {listed(usual, 'or')}."


def notes(causes: Causes) -> list[str]:
    """What limits the outcomes."""
    said = []
    flagged = sum(len(causes.by_outcome.get(one, ())) for one in (Outcome.DISTORTED, Outcome.INVENTED))
    if others := len(causes.failed) - flagged:
        said.append(
            f"An answer fails for a flagged claim ({flagged:,} here), or else because it declines, is blank, or "
            f"lacks the answer that was wanted ({others:,}). Review counts only the first kind."
        )
    if (lacking := causes.without_reference) == causes.scored:
        said.append(
            "No answer has a reference, the answer that was wanted. With a column named “reference”, you also see "
            "which failures are the retriever's, and where the model ignored what it was given."
        )
    elif lacking:
        said.append(
            f"Without a usable reference, {counted(lacking, 'answer')} cannot show as not retrieved or not used."
        )
    if causes.unchecked:
        said.append(f"Of the good ones, {causes.unchecked:,} could not be checked in full.")
    return said


def outcome_rows(causes: Causes) -> list[Row]:
    """The failures, most frequent first, and then the good answers."""
    found = []
    for one, rows in sorted(causes.by_outcome.items(), key=lambda item: (item[0] is Outcome.GOOD, -len(item[1]))):
        (label, cure, colour), share = OUTCOMES[one], len(rows) / causes.scored
        found.append(Row(label, f"{len(rows):,}", cure, rows, share, colour, selects=f"the outcome “{label.lower()}”"))
    return found


def where(causes: Causes) -> str:
    """A sentence on the groups that really differ."""
    found = [(one.chance, way, one) for way, groups in causes.groups.items() for one in groups if one.stands_out]
    if not causes.groups:
        return "No column divides these answers into groups. Add one, such as topic or model, to see where they fail."
    if not found:
        return "No group fails more often than chance would explain."
    named = (
        f"{way} {one.name} ({one.rate:.0%}, against {one.others:.0%} of the rest)"
        for _, way, one in sorted(found)[:_NAMED]
    )
    more = f" So do {len(found) - _NAMED:,} more." if len(found) > _NAMED else ""
    return f"Of all the groups, answers fail more often for {listed(named)}.{more}"


def group_rows(causes: Causes, way: str) -> list[Row]:
    return [_group_row(way, group) for group in causes.groups[way][:MOST_ROWS]]


def _group_row(way: str, group: Group) -> Row:
    (low, high), name = group.interval, group.name or "(none)"
    note = f"{group.failures:,} of {group.size:,} fail; the true rate is likely {low:.0%} to {high:.0%}."
    note += " Higher than the rest." if group.stands_out else " Too few to tell." * (group.size < FEWEST)
    colour = _STANDS_OUT if group.stands_out else _ALIKE
    return Row(name, f"{group.rate:.0%}", note, group.rows, group.rate, colour, (low, high), f"{way}: {name}")


def lists(causes: Causes) -> list[tuple[str, list[Row], str]]:
    """The lists of leads, each with its title and what stands under it."""
    kinds = {
        "What recurs": (causes.recurring, "No fault is repeated across answers."),
        "Documents that disagree": (causes.disagreements, "None gave different values for a claim."),
        "Retrieved, but never used": (causes.unused, "No chunk was retrieved for several answers and used by none."),
    }
    return [
        (title, list(map(_lead_row, leads[:MOST_ROWS])), _rest(len(leads)) if leads else if_none)
        for title, (leads, if_none) in kinds.items()
    ]


def _lead_row(lead: Lead) -> Row:
    return Row(lead.kind, counted(len(lead.rows), "answer"), lead.text, lead.rows)


def _rest(count: int) -> str:
    return f"The {MOST_ROWS} most frequent of {count:,}." * (count > MOST_ROWS)


def causes_summary(causes: Causes, settings: Settings, holds: str) -> Markup:
    groups = {way: group_rows(causes, way) for way in list(causes.groups)[:MOST_ROWS]}
    parts = headline(causes), notes(causes), outcome_rows(causes), where(causes), groups, lists(causes)
    return causes_html.mailed(*parts, causes.run.results, settings, holds, causes.run.signature(causes.threshold))
