"""One file a scorer, behind the protocol in `base`."""

from grounding.scorers.base import Scorer
from grounding.scorers.ngram import NgramScorer
from grounding.scorers.overlap import OverlapScorer
from grounding.settings import SCORERS, Settings


def load_scorer(settings: Settings) -> Scorer:
    """The scorer that the settings name. A model runtime is imported, and its model loaded, on first need."""
    model = settings.model or SCORERS[settings.scorer].model or ""
    if settings.scorer == "overlap":
        return OverlapScorer()
    if settings.scorer == "ngram":
        return NgramScorer()
    if settings.scorer == "bertscore":
        from grounding.scorers.bertscore import BertScorer

        return BertScorer(model, settings.similarity)
    from grounding.scorers.calibrated import CalibratedScorer

    if settings.scorer == "calibrated":
        return CalibratedScorer(settings.weights)
    from grounding.scorers.nli import NliScorer

    return NliScorer(model) if settings.scorer == "nli" else CalibratedScorer(settings.weights, NliScorer(model))
