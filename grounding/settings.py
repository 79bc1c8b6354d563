"""What a check can be asked to do, and the limits on what it is given."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import NamedTuple

from grounding.errors import InputError, require_kind, require_share
from grounding.report import Chunk

LONGEST_ANSWER = 200_000
LONGEST_SOURCES = 5_000_000
MOST_CHUNKS = 50_000
DEFAULT_SIMILARITY = 0.6


class About(NamedTuple):
    title: str
    threshold: float
    measure: str
    blind_spot: str
    model: str | None = None


NLI_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2"
WRITER_MODEL = "google/flan-t5-base"
# The commits that the figures were measured with, so that a publisher's update cannot change a score.
REVISIONS = {
    NLI_MODEL: "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    EMBEDDING_MODEL: "751bff37182d3f1213fa05d7196b954e230abad9",
    WRITER_MODEL: "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
}
SCORERS = {
    "overlap": About(
        "Word overlap",
        0.5,
        "Share of the claim's words found in the sources",
        "Word overlap cannot see meaning: it flags a true paraphrase, and passes a claim that swaps who did what.",
    ),
    "ngram": About(
        "Plain word match",
        0.5,
        "Share of the claim's words found in one source, filler included",
        "Plain matching counts filler words, and sees neither a paraphrase nor swapped roles.",
    ),
    "bertscore": About(
        "Similar words (BERTScore)",
        0.55,
        "Share of the claim's words with a similar word in the sources",
        "Similar is not the same: opposites such as allowed and forbidden look alike to this model.",
        EMBEDDING_MODEL,
    ),
    "nli": About(
        "Meaning (NLI)",
        0.02,
        "The model's probability that the sources imply the claim",
        "This is a model's reading of the closest sentences. It can be confidently wrong, so check the evidence.",
        NLI_MODEL,
    ),
    "calibrated": About(
        "Calibrated",
        0.7,
        "Probability that the claim is backed",
        "The probability comes from word signals alone, so swapped roles and opposites can still pass.",
    ),
    "calibrated-nli": About(
        "Calibrated with meaning",
        0.7,
        "Probability that the claim is backed",
        "The probability was fitted on public English data. Your own verdicts may call for another threshold.",
        NLI_MODEL,
    ),
}


@dataclass(frozen=True, slots=True)
class Settings:
    """None stands for the scorer's own default."""

    scorer: str = "overlap"
    threshold: float | None = None
    model: str | None = None
    similarity: float = DEFAULT_SIMILARITY
    weights: str | None = None
    min_sources: int = 1
    as_of: dt.date | None = None

    def __post_init__(self) -> None:
        require_kind("scorer", self.scorer, str, "a name")
        require_kind("model", self.model, str | PathLike | None, "a name or a folder")
        require_kind("weights", self.weights, str | PathLike | None, "the path of a file")
        require_kind("date", self.as_of, dt.date | None, "a date, or a text such as 2026-03-31")
        if self.scorer not in SCORERS:
            raise InputError(f"There is no scorer {self.scorer!r}. Choose one of: {', '.join(SCORERS)}.")
        require_share("threshold", self.cut)
        require_share("similarity threshold", self.similarity)
        if not isinstance(self.min_sources, int) or self.min_sources < 1:
            raise InputError(f"The number of sources must be a whole number from 1, not {self.min_sources!r}.")
        if self.model and SCORERS[self.scorer].model is None:
            raise InputError(f"The {self.scorer} scorer uses no model. Choose bertscore or nli, or name no model.")
        if self.weights and not self.scorer.startswith("calibrated"):
            raise InputError(f"The {self.scorer} scorer uses no weights. Choose calibrated or calibrated-nli.")

    @property
    def cut(self) -> float:
        """The threshold in force."""
        return SCORERS[self.scorer].threshold if self.threshold is None else self.threshold


def require_within_limits(answer: str, chunks: Sequence[Chunk], question: str | None) -> None:
    require_kind("answer", answer, str, "a text")
    require_kind("question", question, str | None, "a text")
    for number, chunk in enumerate(chunks, 1):
        require_kind(f"text of chunk {number}", chunk.text, str, "a text")
    for name, size, limit in (
        ("The answer has {:,} characters", len(answer), LONGEST_ANSWER),
        ("The question has {:,} characters", len(question or ""), LONGEST_ANSWER),
        ("There are {:,} chunks", len(chunks), MOST_CHUNKS),
        ("The chunks have {:,} characters in all", sum(len(chunk.text) for chunk in chunks), LONGEST_SOURCES),
    ):
        if size > limit:
            raise InputError(f"{name.format(size)}; the limit is {limit:,}. Check it in parts.")
