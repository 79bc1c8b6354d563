"""The probability that a claim's evidence entails it."""

from collections.abc import Iterator, Sequence

from grounding.judging.models.defaults import EMBEDDING_MODEL
from grounding.judging.models.encoder import load_encoder
from grounding.judging.models.entailment import Judgement, load_entailment_model
from grounding.judging.scorers import premises
from grounding.judging.scorers.base import Scorable, Score
from grounding.judging.scorers.hypotheses import hypothesis
from grounding.reading.evidence.passage import Passage
from grounding.report import Finding, Reading

_LIKELY, _CERTAIN = 0.5, 0.9


class NliScorer:
    costly = True

    def __init__(self, model: str) -> None:
        self._model = load_entailment_model(model)
        self.setup = self._model.setup
        self._encoder = load_encoder(EMBEDDING_MODEL, exact=True)

    def score(self, items: Sequence[Scorable]) -> Iterator[Score]:
        return map(self._score, items)

    def _score(self, item: Scorable) -> Score:
        """The claim's best entailment, from its evidence alone or in context. Either can mislead the model."""
        if item.original:
            return Score(1.0, evidence=(item.original.place,), nli=Reading(1.0, 0.0, 0.0))
        claim = hypothesis(item.claim)
        nearest = premises.closest_first(item, claim, self._encoder)
        judgement = self._model.judge(premises.evidence_alone(item, nearest), claim)
        if judgement.entailment < _CERTAIN:
            judgement = max(judgement, self._model.judge(premises.evidence_in_context(item, nearest), claim))
        entailment, neutral, contradiction = (round(probability, 4) for probability in judgement)
        evidence = tuple(passage.place for passage in premises.with_antecedent(nearest[0]))
        if judgement.entailment >= _LIKELY:
            return Score(judgement.entailment, evidence=evidence, nli=Reading(entailment, neutral, contradiction))
        contradicts = self._is_contradicted(item, claim, nearest[0], judgement)
        reads = "the closest source sentence as saying otherwise" if contradicts else "no support in the evidence"
        reason = None if _faults(item) else f"The model reads {reads}."  # a rule says it better
        reading = Reading(entailment, neutral, contradiction, contradicts)
        return Score(judgement.entailment, (), reason, evidence, reading)

    def _is_contradicted(self, item: Scorable, claim: str, closest: Passage, judgement: Judgement) -> bool:
        """Whether the model's contradiction can be trusted: a rule agrees, or one sentence says nearly the same.

        A stitched premise misleads the model. A true contradiction also holds with the two sentences swapped.
        """
        if judgement.contradiction <= _LIKELY:
            return False
        if any(fault.expected for fault in _faults(item)):
            return True
        topic = item.claim.statement.topic
        changed = topic - closest.context
        nearly_the_same = len(changed) <= min(2, len(topic) / 2) and len(closest.topic - topic) <= len(topic) + 4
        if not nearly_the_same or not (changed or _faults(item) or closest.topic == topic):
            return False
        sentence = premises.premise_text(item, premises.with_antecedent(closest))
        return all(self._model.judge(*pair).contradiction > _CERTAIN for pair in ((sentence, claim), (claim, sentence)))


def _faults(item: Scorable) -> list[Finding]:
    return [finding for finding in item.findings if finding.fails]
