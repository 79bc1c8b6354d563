"""What a check can be asked to do, and the limits on what it is given."""

import datetime as dt
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import cast

from grounding.errors import InputError, require_kind, require_share
from grounding.judging.models.defaults import ENGLISH_ONLY
from grounding.judging.scorers.base import Scorer
from grounding.judging.scorers.own import OwnScorer, name_of
from grounding.judging.scorers.registry import DEFAULT_SCORER, Build, Entry, Option, find_scorer, taking
from grounding.report import Chunk

LONGEST_ANSWER = 200_000
LONGEST_SOURCES = 5_000_000
MOST_CHUNKS = 50_000
DEFAULT_SIMILARITY = 0.6


@dataclass(frozen=True, slots=True)
class Settings:
    """The settings of a check. None stands for the scorer's own default."""

    scorer: str = DEFAULT_SCORER
    threshold: float | None = None
    model: str | None = None
    similarity: float = DEFAULT_SIMILARITY
    weights: str | None = None
    min_sources: int = 1
    as_of: dt.date | None = None
    disclaimers: tuple[str, ...] = ()
    judge_url: str | None = field(default=None, repr=False)
    judge_key: str | None = field(default=None, repr=False)
    own: OwnScorer | None = None  # where an object was given as the scorer, which then holds its name

    def __post_init__(self) -> None:
        if not isinstance(given := cast(object, self.scorer), str):
            object.__setattr__(self, "own", given)
            object.__setattr__(self, "scorer", name_of(given))
        require_kind("judge's address", self.judge_url, str | None, "a text")
        require_kind("judge's key", self.judge_key, str | None, "a text")
        require_kind("model", self.model, str | PathLike | None, "a name or a folder")
        require_kind("weights", self.weights, str | PathLike | None, "the path of a file")
        require_kind("date", self.as_of, dt.date | None, "a date, or a text such as 2026-03-31")
        for text in self.disclaimers:
            require_kind("disclaimer", text, str, "a text")
        options = self.entry.options
        require_share("threshold", self.cut)
        require_share("similarity threshold", self.similarity)
        if not isinstance(self.min_sources, int) or self.min_sources < 1:
            raise InputError(f"The number of sources must be a whole number from 1, not {self.min_sources!r}.")
        chosen = {Option.MODEL: self.model, Option.WEIGHTS: self.weights, Option.SERVER: self.judge_url}
        for option, value in chosen.items():
            if value and option not in options:
                others = ", ".join(taking(option))
                raise InputError(
                    f"The {self.scorer} scorer uses no {option}. Leave that out, or choose one of: {others}."
                )

    @property
    def entry(self) -> Entry:
        return find_scorer(self.scorer)

    @property
    def cut(self) -> float:
        """The threshold in force."""
        return self.entry.threshold if self.threshold is None else self.threshold

    @property
    def setup(self) -> str:
        """What a signature says of the settings that no scorer sees."""
        digest = hashlib.sha256(ascii(sorted(self.disclaimers)).encode()).hexdigest()[:8]
        return (f"|as-of:{self.as_of}" if self.as_of else "") + (f"|disclaimers:{digest}" if self.disclaimers else "")

    @property
    def reads_across_languages(self) -> bool:
        """Whether the scorer can read sources in another language. A model that we do not know is trusted to."""
        is_unknown = bool(self.model and self.model not in ENGLISH_ONLY)
        return self.entry.any_language or (is_unknown and not self.entry.only_english)

    def build_scorer(self) -> Scorer:
        """The scorer. A model's runtime is imported, and the model loaded, on first need."""
        model, server = self.model or self.entry.model or "", (self.judge_url, self.judge_key)
        return self.entry.build(Build(self.scorer, model, self.similarity, self.weights, self.own, *server))


OPTIONS = tuple(name for name in Settings.__slots__ if name != "own")


def require_within_limits(
    answer: str, chunks: Sequence[Chunk], question: str | None, reference: str | None = None
) -> None:
    require_kind("answer", answer, str, "a text")
    require_kind("question", question, str | None, "a text")
    require_kind("reference", reference, str | None, "a text")
    for number, chunk in enumerate(chunks, 1):
        require_kind(f"text of chunk {number}", chunk.text, str, "a text")
    for name, size, limit in (
        ("The answer has {:,} characters", len(answer), LONGEST_ANSWER),
        ("The question has {:,} characters", len(question or ""), LONGEST_ANSWER),
        ("The reference has {:,} characters", len(reference or ""), LONGEST_ANSWER),
        ("There are {:,} chunks", len(chunks), MOST_CHUNKS),
        ("The chunks have {:,} characters in all", sum(len(chunk.text) for chunk in chunks), LONGEST_SOURCES),
    ):
        if size > limit:
            raise InputError(f"{name.format(size)}; the limit is {limit:,}. Check it in parts.")
