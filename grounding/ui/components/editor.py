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
from grounding.ui.state import changes
from grounding.ui.state.draft import Change, Text
from grounding.ui.state.inspecting import OWN_TEXT, Inspecting
from grounding.views import html as view
from grounding.views.html.sources import evidence_body, evidence_marks
from grounding.views.html.sweep import Stage, Sweep, stepped

_component = component("panes", "draft", "fields", "editor")
_KEY = "editor"


def claim_ids(claims: Sequence[Claim]) -> list[str]:
    """Names that outlast typing elsewhere in the answer: each claim's text, and which of its kind it is."""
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
        if not shown.is_final or not (claim.flagged or may_be_cited(claim)):
            return ""
        name, says, style = ("Mend", "Mend", "") if claim.flagged else ("Cite", "Cite for", " g-more")
        label = f'aria-label="{says} claim {number + 1}"'
        return f'<button class="g-action{style}" data-action="mend:{ids[number]}" {label}>{name}</button>'

    answer = view.AnswerView(report, mend_button, live=True, editable=True, unscored=shown.unscored, bar_of=bar_of)
    counts = (Stage(above, view.status_counts(some)) for above, some in sweep.claims.stages())
    return {
        "counts": stepped(counts, report.threshold),
        "answer": answer.body(),
        "sources": evidence_body(report, with_raw=False),
        "ranges": [[claim.start, claim.end] for claim in report.claims],
        "evidence": [[link, style, e.chunk, e.start, e.end] for e, link, style in evidence_marks(report)],
    }


def _change(action: str, key: str) -> Change:
    return changes.unpack if action == "unpack" else partial(changes.rearrange, key=key, action=action)


def show_editor(inspecting: Inspecting, drawn: dict[str, Any] | None) -> None:
    """Without a report, the text can still be edited."""

    def hear() -> None:
        if said := st.session_state[_KEY].get("draft"):
            asked = {one["id"]: _change(one["action"], one["key"]) for one in said["asked"]}
            inspecting.recover(said["name"])
            inspecting.draft_of(said["name"]).hear(Text.from_browser(said["text"]), said["stamp"], asked, said["done"])
            inspecting.notices = []

    def act() -> None:
        inspecting.dialog = st.session_state[_KEY].get("action") or inspecting.dialog

    draft = inspecting.draft
    chunks = dict(zip(draft.text.keys, draft.text.chunks, strict=True))
    parts = zip(chunks, map(changes.parts_of, chunks.values()), strict=True)
    data = {
        "inspecting": inspecting.id,
        "name": inspecting.name,
        "lacksFile": inspecting.lacks_file and inspecting.name == inspecting.linked,
        "isOfFile": inspecting.is_borrowed or inspecting.name == inspecting.recovered,
        "first": inspecting.borrowed.number if inspecting.borrowed and inspecting.is_borrowed else None,
        "isOwn": inspecting.name == OWN_TEXT,
        "invitations": inspecting.invitations,
        "lost": inspecting.lost_in_link if inspecting.name == inspecting.linked else "",
        "original": draft.original.to_browser(),
        "stamp": draft.stamp,
        "offer": draft.offer,
        "splits": {key: sum(bool(part.text) for part in some) for key, some in parts if some},
        "undated": [key for key, chunk in chunks.items() if chunk.date_text and not chunk.date],
        "drawn": drawn,
    }
    _component(key=_KEY, data=data, height="stretch", on_draft_change=hear, on_action_change=act)
