"""Inspect's two panes, in which the answer and its sources are read and edited, and its dialogs' text fields."""

from collections.abc import Callable
from functools import partial
from typing import Any

from grounding.repair.citing import may_be_cited
from grounding.report import Citation, Claim
from grounding.runs.scored_file import claim_ids
from grounding.ui.components.component import Component
from grounding.ui.components.scoring import Current
from grounding.ui.components.widgets import widgets
from grounding.ui.state import changes
from grounding.ui.state.draft import Change, Text
from grounding.ui.state.inspecting import OWN, Inspecting, inspecting, samples
from grounding.ui.state.messages import Handler, Message
from grounding.ui.state.session import chosen
from grounding.views.html.answer import AnswerView
from grounding.views.html.macros import parts
from grounding.views.html.sources import evidence_body, evidence_marks
from grounding.views.html.sweep import Sweep, stepped

_editor, _field = Component("panes", "draft", "fields", "editor"), Component("draft", "typed")


def draw(shown: Current, sweep: Sweep, bar_of: Callable[[Claim], int]) -> dict[str, Any]:
    """All that the panes show of a report, at every threshold."""
    report, ids = shown.report, claim_ids(shown.report.claims)

    def mend_button(number: int, claim: Claim) -> str:
        is_offered = not shown.unscored and (claim.flagged or may_be_cited(claim))
        return widgets.mend_button(ids[number], number, claim.flagged) if is_offered else ""

    answer = AnswerView(report, mend_button, live=True, editable=True, unscored=shown.unscored, bar_of=bar_of)
    return {
        "counts": stepped(sweep.claims.stages(), report.threshold, parts.status_counts),
        "answer": answer.body(),
        "legend": answer.legend(),
        "sources": evidence_body(report, with_raw=False),
        "lacksSource": any(claim.marker is Citation.MISSING for claim in report.claims),
        "ranges": [[claim.start, claim.end] for claim in report.claims],
        "evidence": [[link, style, e.chunk, e.start, e.end] for e, link, style in evidence_marks(report)],
    }


def _change(action: str, key: str) -> Change:
    return changes.unpack if action == "unpack" else partial(changes.rearrange, key=key, action=action)


def show_editor(mine: Inspecting, drawn: dict[str, Any] | None) -> None:
    """Show the editor, with the report that is `drawn` if there is one."""

    def hear(message: Message) -> None:
        said, mine.notices = message.value, []
        asked = {one["id"]: _change(one["action"], one["key"]) for one in said["asked"]}
        mine.draft_of(message.about).hear(Text.from_browser(said["text"]), said["stamp"], asked, said["done"])

    draft, name = mine.draft, chosen().sample
    chunks = dict(zip(draft.text.keys, draft.text.chunks, strict=True))
    splits = zip(chunks, map(changes.parts_of, chunks.values()), strict=True)
    data = {
        "name": name,
        "isSample": name in samples(),
        "isOwn": name == OWN,
        "first": mine.borrowed and mine.borrowed.number,
        "invitations": mine.invitations,
        "lost": mine.lost_in_link,
        "original": draft.original.to_browser(),
        "stamp": draft.stamp,
        "offer": draft.offer,
        "splits": {key: sum(bool(part.text) for part in some) for key, some in splits if some},
        "undated": [key for key, chunk in chunks.items() if chunk.date_text and not chunk.date],
        "drawn": drawn,
    }
    handlers: dict[str, Handler] = {"type": hear, "dialog": lambda message: mine.open_dialog(message.about)}
    _editor.show("editor", data, handlers, height="stretch")


def typed(label: str, name: str, default: str = "", rows: int = 1) -> list[str]:
    """Show a field whose text the browser keeps, through Esc and a reload. Returns the text and its stamp.

    The field is emptied once the editor takes a change that is named by that stamp.
    """
    texts, data = inspecting().typed, {"label": label, "original": default, "rows": rows}
    _field.show(name, data, {"type": lambda message: texts.update({name: message.value})})
    return texts.get(name, [default, ""])
