"""The probability that a claim's evidence entails it."""

from collections.abc import Iterator, Sequence

from grounding.judging.models.defaults import EMBEDDING_MODEL
from grounding.judging.models.encoder import load_encoder
from grounding.judging.models.entailment import Judgement, load_entailment_model
from grounding.judging.scorers import premises
from grounding.judging.scorers.base import Scorable, Score
from grounding.judging.scorers.differences import differences
from grounding.judging.scorers.hypotheses import clauses, hypothesis, plain
from grounding.reading.evidence.passage import Passage
from grounding.reading.text.sentences import Range
from grounding.report import Finding, Reading

_LIKELY, _CERTAIN = 0.5, 0.9
_WORTH_REREADING = 0.65  # share of words found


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
        premise = premises.evidence_alone(item, nearest)
        judgement = self._model.judge(premise, claim)
        if judgement.entailment < _CERTAIN:
            judgement = max(judgement, self._model.judge(premises.evidence_in_context(item, nearest), claim))
        if item.share >= _WORTH_REREADING and not _faults(item) and judgement.contradiction <= _CERTAIN:
            # The words are there and nothing speaks against it, so the window may be at fault.
            for window in premises.other_windows(item, nearest):
                if judgement.entailment < _LIKELY:
                    judgement = max(judgement, self._model.judge(window, claim))
        entailment, neutral, contradiction = (round(probability, 4) for probability in judgement)
        evidence = tuple(passage.place for passage in premises.with_antecedent(nearest[0]))
        if judgement.entailment >= _LIKELY:
            return Score(judgement.entailment, evidence=evidence, nli=Reading(entailment, neutral, contradiction))
        contradicts = self._is_contradicted(item, claim, nearest[0], judgement)
        spans, reason = _difference(item, nearest[0])
        clause = None if spans or contradicts else self._failing_clause(item, premise)
        if _faults(item):  # the rule says it better
            reason = ""
        elif contradicts:
            reason = f"The model reads the closest source sentence as saying otherwise.{reason}"
        elif clause:
            spans, reason = (clause,), f"The model reads no support for “{_words(item, clause)}”."
        else:
            reason = f"The model reads no support in the evidence.{reason}"
        in_answer = clause and (item.claim.start + clause[0], item.claim.start + clause[1])
        reading = Reading(entailment, neutral, contradiction, contradicts, in_answer)
        return Score(judgement.entailment, spans, reason or None, evidence, reading)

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

    def _failing_clause(self, item: Scorable, premise: str) -> Range | None:
        """The clause of a compound claim with most missing words, if it fails alone too."""
        statement = item.claim.statement
        starts = [] if item.is_foreign or _faults(item) else [word.start for word in item.missing]
        missing = {part: sum(part[0] <= start < part[1] for start in starts) for part in clauses(statement)}
        worst = max(missing, key=missing.__getitem__, default=None)
        if worst is None or not missing[worst]:
            return None
        alone = self._model.judge(premise, plain(statement.text[slice(*worst)], statement.language))
        return worst if alone.entailment < _LIKELY else None


def _difference(item: Scorable, closest: Passage) -> tuple[tuple[Range, ...], str]:
    """The words at fault in a near copy, and a sentence on them, unless a rule has named them already."""
    is_named = any(finding.fails or finding.doubts for finding in item.findings)
    found = [] if is_named or closest.cell else differences(item.claim.statement, closest)
    swaps = (f"“{theirs}” for “{_words(item, span)}”" for span, theirs in found if theirs)
    said = " and ".join(swaps)
    return tuple(span for span, _ in found), f" Source {closest.place.chunk} has {said}." if said else ""


def _words(item: Scorable, span: Range) -> str:
    return " ".join(item.claim.statement.text[slice(*span)].replace("*", "").split()).rstrip(" .,;")


def _faults(item: Scorable) -> list[Finding]:
    return [finding for finding in item.findings if finding.fails]
