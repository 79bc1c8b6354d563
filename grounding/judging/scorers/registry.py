"""Every scorer, with all that the rest of the package may know about it."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from grounding.errors import InputError
from grounding.judging.models.chat import find_server
from grounding.judging.models.defaults import EMBEDDING_MODEL, NLI_MODEL
from grounding.judging.models.hub import (
    CLASSIFIER_FILES,
    INT8_FILE,
    ONNX_FILES,
    SAFETENSORS,
    TORCH_FILES,
    download_size,
)
from grounding.judging.scorers.base import Scorer
from grounding.judging.scorers.calibrated import CalibratedScorer
from grounding.judging.scorers.ngram import NgramScorer
from grounding.judging.scorers.overlap import OverlapScorer
from grounding.judging.scorers.own import Adapter, OwnScorer, import_scorer, is_import_path
from grounding.report import Kind

MEANING = "meaning"
BARS = 20  # of a chart of scores


class Option(StrEnum):
    """A setting that only some scorers take."""

    MODEL = "model"
    SIMILARITY = "similarity"
    WEIGHTS = "weights"
    SERVER = "judge's address"


class Build(NamedTuple):
    """What a scorer is built from: its name in the registry, and the value of each option."""

    name: str
    model: str
    similarity: float
    weights: str | None
    own: OwnScorer | None
    judge_url: str | None
    judge_key: str | None


class Scale(NamedTuple):
    steps: tuple[float, ...]  # the thresholds that the slider offers, and among which one is suggested
    ticks: tuple[float, ...]  # those that a chart's axis names

    def place(self, score: float) -> float:
        """Where a score lies along the slider, from 0 to 1."""
        step = min(bisect_right(self.steps, score), len(self.steps) - 1)
        low, high = self.steps[step - 1 : step + 1]
        return (step - 1 + (score - low) / (high - low)) / (len(self.steps) - 1)

    def bar(self, score: float) -> int:
        return min(BARS - 1, int(self.place(score) * BARS + 1e-6))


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
    is_slow: bool = False  # so that the page scores in the background, and never unasked
    is_plain: bool = False  # whether the page lists it first
    download_size: Callable[[str], int] = lambda _: 0  # the bytes that it still needs, with that model
    any_language: bool = False  # whether it can read a claim against sources in another language
    only_english: bool = False  # whether it leaves an answer in any other language unchecked
    overrules: tuple[Kind, ...] = ()  # the findings that are only doubts on a claim that it passes, unless proved


# These import their module on first use, since it loads numpy and a model's runtime.
def _bertscore(build: Build) -> Scorer:
    from grounding.judging.scorers.bertscore import BertScorer

    return BertScorer(build.model, build.similarity)


def _meaning(build: Build) -> Scorer:
    from grounding.judging.scorers.meaning import MeaningScorer

    return MeaningScorer(build.name, build.model, build.weights)


def _nli(build: Build) -> Scorer:
    from grounding.judging.scorers.nli import NliScorer

    return NliScorer(build.model)


def _bertscore_download(model: str) -> int:
    return download_size(model, INT8_FILE if model == EMBEDDING_MODEL else ONNX_FILES + TORCH_FILES)


def _nli_download(model: str) -> int:
    return download_size(model, CLASSIFIER_FILES) + download_size(EMBEDDING_MODEL, ONNX_FILES)


def _judge(build: Build) -> Scorer:
    from grounding.judging.scorers.judge import Judge

    judge = Judge(find_server(build.judge_url, build.model, build.judge_key))
    return Adapter(build.name, judge, judge.setup)


_ENTRIES = (
    Entry(
        name="overlap",
        label="Words (instant)",
        threshold=0.5,
        measure="Share of the claim's words found in the sources",
        blind_spot="A tick means that the words match the sources, not that the claim is true. Words cannot see "
        "meaning.",
        build=lambda _: OverlapScorer(),
        counts_words=True,
        is_plain=True,
    ),
    Entry(
        name=MEANING,
        label="Meaning (a local model)",
        threshold=0.5,
        measure="Probability that the claim is backed",
        blind_spot="A trained model reads the answer with its sources. It can miss a wrong sum or a changed condition.",
        build=_meaning,
        options=frozenset({Option.MODEL, Option.WEIGHTS}),
        model=NLI_MODEL,
        download_size=lambda model: download_size(model, SAFETENSORS),
        is_slow=True,
        is_plain=True,
        only_english=True,
        overrules=(Kind.NEGATION, Kind.NUMBER),  # its weights allow for a figure that was not found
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
        download_size=_bertscore_download,
    ),
    Entry(
        name="nli",
        label="Raw entailment (NLI)",
        threshold=0.4,
        measure="The model's probability that the sources imply the claim",
        blind_spot="This is a model's reading of the evidence. It can be confidently wrong, so check the evidence.",
        build=_nli,
        scale=FINE_AT_THE_ENDS,  # where the model's probabilities crowd
        options=frozenset({Option.MODEL}),
        model=NLI_MODEL,
        download_size=_nli_download,
        is_slow=True,
        overrules=(Kind.NEGATION,),
    ),
    Entry(
        name="calibrated",
        label="Calibrated words",
        threshold=0.7,
        measure="Probability that the claim is backed",
        blind_spot="The probability comes from word signals alone, so swapped roles and opposites can still pass.",
        build=lambda build: CalibratedScorer(build.name, build.weights),
        options=frozenset({Option.WEIGHTS}),
    ),
    Entry(
        name="calibrated-nli",
        label="Calibrated entailment (NLI)",
        threshold=0.8,
        measure="Probability that the claim is backed",
        blind_spot="A model reads each claim beside its evidence. It misses many changed conditions and swapped roles.",
        build=lambda build: CalibratedScorer(build.name, build.weights, _nli(build)),
        options=frozenset({Option.MODEL, Option.WEIGHTS}),
        model=NLI_MODEL,
        download_size=_nli_download,
        is_slow=True,
        overrules=(Kind.NEGATION,),
    ),
    Entry(
        name="judge",
        label="Your judge",
        threshold=0.5,
        measure="The judge's verdict: 1 supported, 0.4 partly, 0.2 without true evidence, 0 unsupported",
        blind_spot="These are your judge's verdicts. Its quotations are checked against the sources, but not its "
        "reasoning.",
        build=_judge,
        options=frozenset({Option.MODEL, Option.SERVER}),
        is_slow=True,
        is_plain=True,
        any_language=True,
        overrules=(Kind.NEGATION,),
    ),
)
SCORERS = {entry.name: entry for entry in _ENTRIES}
DEFAULT_SCORER = _ENTRIES[0].name


def find_scorer(name: str) -> Entry:
    """The registry's entry for a name. Nothing is imported, so a name from a stored report is safe to look up."""
    if name in SCORERS:
        return SCORERS[name]
    if not is_import_path(name):
        raise InputError(
            f"There is no scorer {name!r}. Choose one of: {', '.join(SCORERS)}; or your own, as package.module:name."
        )
    return Entry(
        name=name,
        label=f"Yours ({name.partition(':')[2]})",
        threshold=0.5,
        measure="Your scorer's score",
        blind_spot="These are your own scorer's scores. Numbers, identifiers, opposites and citations are checked too.",
        build=lambda build: Adapter(name, import_scorer(name) if build.own is None else build.own),
        is_slow=True,
        is_plain=True,
        any_language=True,
        overrules=(Kind.NEGATION,),
    )


def taking(option: Option) -> list[str]:
    """The names of the scorers that take the option."""
    return [name for name, entry in SCORERS.items() if option in entry.options]
