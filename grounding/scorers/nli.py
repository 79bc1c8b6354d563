"""The probability that a claim's evidence entails it."""

from collections.abc import Sequence

from grounding.evidence.passage import Passage
from grounding.models.defaults import EMBEDDING_MODEL
from grounding.models.encoder import load_encoder
from grounding.models.entailment import Judgement, load_entailment_model
from grounding.report import Finding, Reading
from grounding.scorers import premises
from grounding.scorers.base import Scorable, Score
from grounding.text.sentences import Range

_CONFIDENT = 0.5
_CERTAIN = 0.9
_WORTH_REREADING = 0.65  # share of words found


class NliScorer:
    costly = True

    def __init__(self, model: str) -> None:
        self._model = load_entailment_model(model)
        self.setup = self._model.setup
        self._encoder = load_encoder(EMBEDDING_MODEL, exact=True)

    def score(self, items: Sequence[Scorable]) -> list[Score]:
        claims = [premises.hypothesis(one.claim.as_sentence) for one in items]
        nearest = [premises.closest_first(*pair, self._encoder) for pair in zip(items, claims, strict=True)]
        chosen = [premises.choose_premise(*pair) for pair in zip(items, nearest, strict=True)]
        texts = [premises.premise_text(*pair) for pair in zip(items, chosen, strict=True)]
        judgements = self._model.judge(list(zip(texts, claims, strict=True)))
        return [self._read(*parts) for parts in zip(items, claims, texts, nearest, judgements, strict=True)]

    def _read(self, item: Scorable, claim: str, premise: str, nearest: list[Passage], whole: Judgement) -> Score:
        judgement, failed = whole, None
        if doubtful := _doubtful_clause(item):
            part = premises.hypothesis(item.claim.statement.text[slice(*doubtful)])
            alone = self._model.judge([(premise, part)])[0]
            if alone.entailment < _CONFIDENT:
                judgement = min(whole, alone)
                failed = (item.claim.start + doubtful[0], item.claim.start + doubtful[1])
        contradicts = whole.contradiction > _CONFIDENT and self._closest_contradicts(item, claim, nearest[0])
        if item.share >= _WORTH_REREADING and not (contradicts or _faults(item) or nearest[0].fact):
            # The words are there, so the fault may be the premise: sentences picked apart lose their context.
            for passages in premises.in_context(item, nearest[0]):
                if judgement.entailment < _CONFIDENT:
                    again = self._model.judge([(premises.premise_text(item, passages), claim)])[0]
                    judgement, failed = (again, None) if again > judgement else (judgement, failed)
        entailment, neutral, contradiction = (round(probability, 4) for probability in judgement)
        reading = Reading(entailment, neutral, contradiction, contradicts, failed)
        evidence = tuple(passage.place for passage in premises.with_antecedent(nearest[0]))
        if judgement.entailment >= _CONFIDENT and not contradicts:
            return Score(judgement.entailment, evidence=evidence, nli=reading)
        if contradicts:
            reason = "The model reads the closest source sentence as saying otherwise."
            return Score(judgement.entailment, reason=reason, evidence=evidence, nli=reading)
        spans = (doubtful,) if failed and doubtful else ()
        clause = "".join(f" for “{item.claim.text[start:end]}”" for start, end in spans)
        return Score(
            judgement.entailment, spans, f"The model reads no support in the evidence{clause}.", evidence, reading
        )

    def _closest_contradicts(self, item: Scorable, claim: str, closest: Passage) -> bool:
        """A stitched premise sets the model off, so ask again with one sentence that says nearly the same thing.

        A true contradiction also holds with the two sentences swapped.
        """
        topic = item.claim.statement.topic
        changed = topic - closest.context
        nearly_the_same = len(changed) <= min(2, len(topic) / 2) and len(closest.topic - topic) <= len(topic) + 4
        if not nearly_the_same or not (changed or _faults(item) or closest.topic == topic):
            return False
        sentence = premises.premise_text(item, premises.with_antecedent(closest))
        return all(one.contradiction > _CERTAIN for one in self._model.judge([(sentence, claim), (claim, sentence)]))


def _doubtful_clause(item: Scorable) -> Range | None:
    """The clause with most missing words. A model that sees much of a claim backed tends to wave the rest through."""
    starts = [word.start for word in item.missing] + [f.start - item.claim.start for f in _faults(item)]
    doubts = {part: sum(part[0] <= s < part[1] for s in starts) for part in premises.clauses(item.claim.statement)}
    worst = max(doubts, key=doubts.__getitem__, default=None)
    return worst if worst and doubts[worst] else None


def _faults(item: Scorable) -> list[Finding]:
    return [finding for finding in item.findings if finding.fails]
