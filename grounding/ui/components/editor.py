"""Inspect's two panes, in which the answer and its sources are read and edited."""

import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from grounding.repair.citing import may_be_cited
from grounding.report import Claim
from grounding.ui.components.assets import component
from grounding.ui.components.current import Current
from grounding.ui.components.widgets import widgets
from grounding.ui.state import changes
from grounding.ui.state.draft import Change, Text
from grounding.ui.state.inspecting import OWN_TEXT, Inspecting
from grounding.views.html.answer import AnswerView
from grounding.views.html.macros import parts
from grounding.views.html.sources import evidence_body, evidence_marks
from grounding.views.html.sweep import Sweep, stepped

_component = component("panes", "draft", "fields", "stray_keys", "editor")
_KEY = "editor"


def claim_ids(claims: Sequence[Claim]) -> list[str]:
    """An id for each claim that outlasts typing elsewhere: a hash of its text, and its number among the same."""
    seen: Counter[str] = Counter()
    ids = []
    for claim in claims:
        ids.append(f"{zlib.crc32(claim.text.encode('utf-8', 'surrogatepass')):x}-{seen[claim.text]}")
        seen[claim.text] += 1
    return ids


def draw(shown: Current, sweep: Sweep, bar_of: Callable[[Claim], int]) -> dict[str, Any]:
    """All that the panes show of a report, at every threshold."""
    report, ids = shown.report, claim_ids(shown.report.claims)

    def mend_button(number: int, claim: Claim) -> str:
        is_offered = shown.is_final and (claim.flagged or may_be_cited(claim))
        return widgets.mend_button(ids[number], number, claim.flagged) if is_offered else ""

    answer = AnswerView(report, mend_button, live=True, editable=True, unscored=shown.unscored, bar_of=bar_of)
    return {
        "counts": stepped(sweep.claims.stages(), report.threshold, parts.status_counts),
        "answer": answer.body(),
        "sources": evidence_body(report, with_raw=False),
        "ranges": [[claim.start, claim.end] for claim in report.claims],
        "evidence": [[link, style, e.chunk, e.start, e.end] for e, link, style in evidence_marks(report)],
    }


def _change(action: str, key: str) -> Change:
    return changes.unpack if action == "unpack" else partial(changes.rearrange, key=key, action=action)


def show_editor(mine: Inspecting, drawn: dict[str, Any] | None) -> None:
    """Show the editor, with the report that is `drawn` if there is one."""

    def hear() -> None:
        if said := st.session_state[_KEY].get("draft"):
            asked = {one["id"]: _change(one["action"], one["key"]) for one in said["asked"]}
            mine.recover(said["name"])
            mine.draft_of(said["name"]).hear(Text.from_browser(said["text"]), said["stamp"], asked, said["done"])
            mine.notices = []

    def act() -> None:
        mine.dialog = st.session_state[_KEY].get("action") or mine.dialog

    draft = mine.draft
    chunks = dict(zip(draft.text.keys, draft.text.chunks, strict=True))
    splits = zip(chunks, map(changes.parts_of, chunks.values()), strict=True)
    data = {
        "inspecting": mine.id,
        "name": mine.name,
        "lacksFile": mine.lacks_file and mine.name == mine.linked,
        "isOfFile": mine.is_borrowed or mine.name == mine.recovered,
        "first": mine.borrowed.number if mine.borrowed and mine.is_borrowed else None,
        "isOwn": mine.name == OWN_TEXT,
        "invitations": mine.invitations,
        "lost": mine.lost_in_link if mine.name == mine.linked else "",
        "original": draft.original.to_browser(),
        "stamp": draft.stamp,
        "offer": draft.offer,
        "splits": {key: sum(bool(part.text) for part in some) for key, some in splits if some},
        "undated": [key for key, chunk in chunks.items() if chunk.date_text and not chunk.date],
        "drawn": drawn,
    }
    _component(key=_KEY, data=data, height="stretch", on_draft_change=hear, on_action_change=act)
