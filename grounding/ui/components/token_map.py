"""BERTScore's view of an answer: each token shaded by its similarity to the sources."""

import streamlit as st

from grounding.judging.models.defaults import EMBEDDING_MODEL
from grounding.judging.scorers.bertscore import GroundedScore, Token, grounded_score
from grounding.judging.settings import Settings
from grounding.report import Chunk
from grounding.ui.components.panel import show_panel
from grounding.ui.components.widgets import show_text, widgets
from grounding.ui.state.draft import Text
from grounding.views.html.sources import sources_pane


@st.cache_resource(max_entries=4, show_spinner="Comparing tokens")
def _scored(answer: str, texts: tuple[str, ...], model: str) -> GroundedScore:
    return grounded_score(answer, [Chunk(text) for text in texts], model, 0.0)


def show_token_map(text: Text, settings: Settings) -> None:
    known = tuple("" if settings.as_of and c.date and c.date > settings.as_of else c.text for c in text.chunks)
    score = _scored(text.answer, known, settings.model or EMBEDDING_MODEL).at(settings.similarity)
    with st.container(horizontal=True, vertical_alignment="center"):
        show_text(
            f"{score.precision:.0%} of the answer has a close match in the sources (precision). The answer draws on "
            f"{score.recall:.0%} of the sources (recall). Both together: {score.f1:.0%} (F1)."
        )
        unused = st.toggle("Strike out unused source text", key="unused", persist_state="session")
    tokens, done = [], 0
    for number, token in enumerate(score.tokens):
        if token.start >= done:  # the bytes of one character may be several tokens
            shade = 6 + 34 * abs(token.similarity - score.threshold) / max(score.threshold, 1 - score.threshold)
            tokens.append((number, text.answer[done : token.start], token, shade, _say_match(token)))
            done = token.end
    marks = [(token.match, str(number), "g-evidence") for number, token in enumerate(score.tokens) if token.match]
    marks += [(place, "", "g-unused") for place in score.unused] if unused else []
    panes = [widgets.token_pane(tokens, text.answer[done:]), sources_pane(text.chunks, marks)]
    show_panel("token-map", panes, subject=hash(text), height="340px")


def _say_match(token: Token) -> str:
    if not token.match:
        return "There is no source text"
    closest = f"“{token.text}” is closest to “{token.match_text}” in source {token.match.chunk}"
    return f"{closest}: similarity {token.similarity:.2f}"
