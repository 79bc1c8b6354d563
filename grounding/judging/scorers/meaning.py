"""The probability that a claim is backed, from a trained tagger's reading and what the rules found."""

import math
import re
from collections.abc import Iterator, Sequence

from grounding.judging.models.tagger import Tag, load_tagger
from grounding.judging.scorers.base import Scorable, Score
from grounding.judging.scorers.calibrated import load_weights
from grounding.judging.scorers.signals import MEANING_SIGNALS, meaning_signals
from grounding.judging.scorers.windows import Window, windows
from grounding.reading.text.sentences import Range
from grounding.reading.text.wording import listed
from grounding.report import Finding, Kind

_NEAR_THE_WORST = 2.5  # log-odds within which a token shares the blame
_SUSPECT = -3.0  # log-odds below which the tagger blames no word
_MOST_QUOTED, _MOST_OF_IT = 3, 0.7  # stretches, and the share of a claim beyond which none is singled out
_WORD = re.compile(r"[$€£¥]?\w+(?:[.,:'’/-]\w+)*%?")


class MeaningScorer:
    costly = True

    def __init__(self, name: str, model: str, weights: str | None) -> None:
        self._weights, self._tagger = load_weights(name, tuple(MEANING_SIGNALS), weights), load_tagger(model)
        self.setup = f"{self._tagger.setup}|weights:{self._weights.digest}"

    def score(self, items: Sequence[Scorable]) -> Iterator[Score]:
        window_of = {item: window for window in windows(items, self._tagger.size) for item in window.items}
        tags: dict[Scorable, list[Tag]] = {}
        for item in items:
            if item.original:
                yield Score(1.0, evidence=(item.original.place,))
                continue
            if item not in tags:
                tags |= self._read(window_of[item])
            yield self._score(item, tags[item])

    def _read(self, window: Window) -> dict[Scorable, list[Tag]]:
        """Each claim's tokens, with their ranges in its text."""
        tagged, at = self._tagger.tag(window.sources, window.text, window.marks), window.positions
        return {
            item: [
                Tag(max(0, at[start] - item.claim.start), at[end - 1] + 1 - item.claim.start, odds)
                for start, end, odds in tagged
                if item.claim.start <= at[end - 1] < item.claim.end
            ]
            for item in window.items
        }

    def _score(self, item: Scorable, tags: Sequence[Tag]) -> Score:
        if not tags:
            return Score(item.share)
        worst = max(tag.odds for tag in tags)
        odds = worst + math.log(sum(math.exp(2 * (tag.odds - worst)) for tag in tags)) / 2
        value, signals = self._weights.apply(meaning_signals(item, odds))
        if worst < _SUSPECT:
            return Score(value, signals=signals)
        spans = _whole_words(item.claim.statement.text, [tag for tag in tags if tag.odds >= worst - _NEAR_THE_WORST])
        blamed = [one for one in item.findings if _is_within(one, spans, item.claim.start)]
        missing = (one for one in item.findings if one.kind is Kind.WORD and not (one.fails or one.doubts))
        # A rule that has the source's other figure, or its opposite, says it better.
        contradicts = any(one.expected and (one.opposes or one.is_wrong_number) for one in blamed)
        reason = None if contradicts else _reason(item.claim.statement.text, spans)
        harmless = {*missing}.difference(blamed)
        return Score(value, spans, reason, signals=signals, contradicts=contradicts, harmless=harmless)


def _whole_words(text: str, tags: Sequence[Tag]) -> tuple[Range, ...]:
    """The stretches of words that the tokens touch."""
    spans: list[Range] = []
    is_open = False
    for word in _WORD.finditer(text):
        is_blamed = any(tag.start < word.end() and word.start() < tag.end for tag in tags)
        if is_blamed:
            spans.append((spans.pop()[0] if is_open else word.start(), word.end()))
        is_open = is_blamed
    return tuple(spans)


def _is_within(finding: Finding, spans: Sequence[Range], offset: int) -> bool:
    return any(finding.start < offset + end and offset + start < finding.end for start, end in spans)


def _reason(text: str, spans: Sequence[Range]) -> str | None:
    if not spans:
        return None
    if len(spans) > _MOST_QUOTED or sum(end - start for start, end in spans) > _MOST_OF_IT * len(text):
        return "The model finds no support for this in the sources."
    quoted = (f"“{' '.join(text[start:end].replace('*', '').split())}”" for start, end in spans)
    return f"The model finds no support for {listed(quoted, 'or')}."
