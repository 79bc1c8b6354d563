"""Every scorer, with all that the rest of the package may know about it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from grounding.errors import InputError
from grounding.models.defaults import EMBEDDING_MODEL, NLI_MODEL
from grounding.scorers.base import Scorer
from grounding.scorers.calibrated import CalibratedScorer
from grounding.scorers.ngram import NgramScorer
from grounding.scorers.overlap import OverlapScorer


class Option(StrEnum):
    """A setting that only some scorers take."""

    MODEL = "model"
    SIMILARITY = "similarity"
    WEIGHTS = "weights"


class Build(NamedTuple):
    """What a scorer is built from: its name in the registry, and the value of each option."""

    name: str
    model: str
    similarity: float
    weights: str | None


class Scale(NamedTuple):
    steps: tuple[float, ...]  # the thresholds that the slider offers, and among which one is suggested
    ticks: tuple[float, ...]  # those that a chart's axis names


EVEN = Scale(tuple(step / 100 for step in range(101)), tuple(step / 10 for step in range(11)))
FINE_AT_THE_ENDS = Scale(
    (0.0, 0.0005, 0.001, 0.0015, 0.002, 0.003, 0.004, 0.005, 0.007, 0.01, 0.015, 0.02, 0.03, 0.04, 0.05, 0.07, 0.1,
     0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97, 0.98, 0.99, 0.995, 1.0),
    (0, 0.002, 0.01, 0.05, 0.2, 0.5, 0.9, 0.98, 1),
)  # fmt: skip


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    name: str  # on the command line and in a signature
    label: str  # on the page
    threshold: float  # the default
    measure: str  # what a score is, for a chart's axis
    blind_spot: str  # what a reader should know that it cannot see
    build: Callable[[Build], Scorer]
    scale: Scale = EVEN
    options: frozenset[Option] = frozenset()
    model: str | None = None  # the default, for a scorer that takes one
    counts_words: bool = False  # whether its score is the words found out of all


# These import their module on first use, since it loads numpy and a model's runtime.
def _bertscore(build: Build) -> Scorer:
    from grounding.scorers.bertscore import BertScorer

    return BertScorer(build.model, build.similarity)


def _nli(build: Build) -> Scorer:
    from grounding.scorers.nli import NliScorer

    return NliScorer(build.model)


_ENTRIES = (
    Entry(
        name="overlap",
        label="Word overlap",
        threshold=0.5,
        measure="Share of the claim's words found in the sources",
        blind_spot="Word overlap cannot see meaning: it flags a true paraphrase, and passes a claim that swaps who "
        "did what.",
        build=lambda _: OverlapScorer(),
        counts_words=True,
    ),
    Entry(
        name="ngram",
        label="Plain word match",
        threshold=0.5,
        measure="Share of the claim's words found in one source, filler included",
        blind_spot="Plain matching counts filler words, and sees neither a paraphrase nor swapped roles.",
        build=lambda _: NgramScorer(),
    ),
    Entry(
        name="bertscore",
        label="Similar words (BERTScore)",
        threshold=0.55,
        measure="Share of the claim's words with a similar word in the sources",
        blind_spot="Similar is not the same: opposites such as allowed and forbidden look alike to this model.",
        build=_bertscore,
        options=frozenset({Option.MODEL, Option.SIMILARITY}),
        model=EMBEDDING_MODEL,
    ),
    Entry(
        name="nli",
        label="Meaning (NLI)",
        threshold=0.02,
        measure="The model's probability that the sources imply the claim",
        blind_spot="This is a model's reading of the closest sentences. It can be confidently wrong, so check the "
        "evidence.",
        build=_nli,
        scale=FINE_AT_THE_ENDS,  # where the model's probabilities crowd
        options=frozenset({Option.MODEL}),
        model=NLI_MODEL,
    ),
    Entry(
        name="calibrated",
        label="Calibrated",
        threshold=0.7,
        measure="Probability that the claim is backed",
        blind_spot="The probability comes from word signals alone, so swapped roles and opposites can still pass.",
        build=lambda build: CalibratedScorer(build.name, build.weights),
        options=frozenset({Option.WEIGHTS}),
    ),
    Entry(
        name="calibrated-nli",
        label="Calibrated with meaning",
        threshold=0.7,
        measure="Probability that the claim is backed",
        blind_spot="The probability was fitted on public English data. Your own verdicts may call for another "
        "threshold.",
        build=lambda build: CalibratedScorer(build.name, build.weights, _nli(build)),
        options=frozenset({Option.MODEL, Option.WEIGHTS}),
        model=NLI_MODEL,
    ),
)
SCORERS = {entry.name: entry for entry in _ENTRIES}
DEFAULT_SCORER = _ENTRIES[0].name


def find_scorer(name: str) -> Entry:
    if name not in SCORERS:
        raise InputError(f"There is no scorer {name!r}. Choose one of: {', '.join(SCORERS)}.")
    return SCORERS[name]


def taking(option: Option) -> list[str]:
    """The names of the scorers that take the option."""
    return [name for name, entry in SCORERS.items() if option in entry.options]
