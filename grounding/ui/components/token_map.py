"""BERTScore's view of an answer: each token shaded by its similarity to the sources."""

from html import escape

import streamlit as st

from grounding.judging.models.defaults import EMBEDDING_MODEL
from grounding.judging.scorers.bertscore import GroundedScore, Token, grounded_score
from grounding.judging.settings import Settings
from grounding.report import Chunk
from grounding.ui.components.panel import show_panel
from grounding.ui.components.widgets import show_text
from grounding.ui.state.draft import Text
from grounding.views import html as view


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
    pieces, done = [], 0
    for number, token in enumerate(score.tokens):
        if token.start >= done:  # the bytes of one character may be several tokens
            pieces += [escape(text.answer[done : token.start]), _token(number, token, score.threshold)]
            done = token.end
    body = f'<p class="g-text g-tokens" dir="auto">{"".join(pieces)}{escape(text.answer[done:])}</p>'
    readout = (
        '<div class="g-readout" role="status">Point at a word to see its match. '
        "Underlined words have none close enough.</div>"
    )
    marks = [(token.match, str(number), "g-evidence") for number, token in enumerate(score.tokens) if token.match]
    marks += [(place, "", "g-unused") for place in score.unused] if unused else []
    panes = [view.pane("Answer, word by word", body, "answer", readout), view.sources_pane(text.chunks, marks)]
    show_panel("token-map", panes, subject=hash(text), height="340px")


def _token(number: int, token: Token, threshold: float) -> str:
    says = (
        f"“{token.text}” is closest to “{token.match_text}” in source {token.match.chunk}: similarity "
        f"{token.similarity:.2f}"
        if token.match
        else "There is no source text"
    )
    shade = 6 + 34 * abs(token.similarity - threshold) / max(threshold, 1 - threshold)
    return (
        f'<span class="g-token{"" if token.grounded else " g-ungrounded"}" style="--shade:{shade:.0f}%" '
        f'data-link="{number}" '
        f'tabindex="{0 if number == 0 else -1}" data-says="{escape(says)}">{escape(token.text)}</span>'
    )
