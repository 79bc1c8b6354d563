"""The probability that a claim is backed, from a logistic model over named signals."""

from __future__ import annotations

import hashlib
import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from grounding.errors import ModelError
from grounding.judging.scorers.base import Scorable, Score, Scorer
from grounding.judging.scorers.signals import MODEL_SIGNALS, WORD_SIGNALS, model_signals, word_signals
from grounding.report import Reading, Signal

FORMAT = 1
BUILT_IN = Path(__file__).parent / "weights"
_DOUBTED = 0.4


@dataclass(frozen=True)
class Weights:
    """A logistic model: log-odds = `typical_log_odds` + the sum over signals of weight * (value - typical)."""

    scorer: str
    typical_log_odds: float
    signals: Mapping[str, tuple[float, float]]  # weight, typical value
    fitted_on: str = ""

    def apply(self, values: Mapping[str, float]) -> tuple[float, tuple[Signal, ...]]:
        signals = []
        for name, value in values.items():
            weight, typical = self.signals.get(name, (0.0, 0.0))
            signals.append(Signal(name, round(value, 4), round(weight * (value - typical), 4), value > typical))
        log_odds = self.typical_log_odds + sum(signal.effect for signal in signals)
        return 1 / (1 + math.exp(-max(-50, min(50, log_odds)))), tuple(signals)

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr((self.typical_log_odds, self.signals)).encode()).hexdigest()[:8]

    def to_json(self) -> str:
        signals = {name: {"weight": weight, "typical": typical} for name, (weight, typical) in self.signals.items()}
        head = {"format": FORMAT, "scorer": self.scorer, "fitted_on": self.fitted_on}
        return json.dumps(head | {"typical_log_odds": self.typical_log_odds, "signals": signals}, indent=2) + "\n"


def capped(score: float, any_word_found: bool, reading: Reading | None) -> float:
    """The score, held below even odds if the model firmly contradicts the claim or, with no model, no word is found.

    Labelled answers hold too few such claims for a fit to learn this, and passing one would be the worst mistake.
    """
    return min(score, _DOUBTED) if (reading.contradicts if reading else not any_word_found) else score


def load_weights(scorer: str, known: tuple[str, ...], path: str | None) -> Weights:
    file = Path(path).expanduser() if path else BUILT_IN / f"{scorer}.json"
    try:
        return _read(scorer, known, file, file.stat().st_mtime_ns)
    except OSError as error:
        raise ModelError(f"The weights file {file} cannot be opened: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ModelError(
            f"{file} is not a weights file ({error!r}). Make one with: grounding calibrate --fit"
        ) from None


@lru_cache(maxsize=8)
def _read(scorer: str, known: tuple[str, ...], file: Path, _changed: int) -> Weights:
    saved = json.loads(file.read_bytes())
    if saved["format"] > FORMAT:
        raise ModelError(f"{file} was written by a newer version of grounding. Upgrade to use it.")
    if saved["scorer"] != scorer:
        raise ModelError(f"{file} holds weights for {saved['scorer']}, not for {scorer}. Choose that scorer.")
    signals = {name: (float(term["weight"]), float(term["typical"])) for name, term in saved["signals"].items()}
    if unknown := signals.keys() - set(known):
        raise ModelError(f"{file} has a weight for {min(unknown)!r}, which is no signal of {scorer}.")
    base = float(saved["typical_log_odds"])
    if not all(map(math.isfinite, [base, *(number for term in signals.values() for number in term)])):
        raise ModelError(f"{file} has a weight that is not a finite number.")
    return Weights(scorer, base, signals, str(saved.get("fitted_on", "")))


class CalibratedScorer:
    def __init__(self, name: str, weights: str | None, nli: Scorer | None = None) -> None:
        self._weights, self._nli = load_weights(name, (*WORD_SIGNALS, *(MODEL_SIGNALS if nli else ())), weights), nli
        self.setup = f"{nli.setup if nli else 'model:none'}|weights:{self._weights.digest}"
        self.costly = nli is not None

    def score(self, items: Sequence[Scorable]) -> Iterator[Score]:
        read = self._nli.score(items) if self._nli else [Score(0.0)] * len(items)
        for item, score in zip(items, read, strict=True):
            if score.nli and (item.is_foreign or not item.words):  # no signal from words says anything
                yield score
            elif not item.words:
                yield Score(item.share)
            else:
                values = word_signals(item) | (model_signals(score.nli) if score.nli else {})
                value, signals = self._weights.apply(values)
                yield score._replace(value=capped(value, item.share > 0, score.nli), signals=signals)
