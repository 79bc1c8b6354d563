"""The named signals that a calibrated score is made of."""

import math
import re
from itertools import pairwise

from grounding.judging.scorers.base import Scorable
from grounding.reading.languages.patterns import Phrasing
from grounding.reading.text.words import everyday
from grounding.report import Cause, Kind, Reading, Signal

# How each signal is put to a reviewer: when it is above that of a typical claim, and when below.
WORD_SIGNALS = {
    "missing_share": ("{:.0%} of its words are missing", "{:.0%} of its words are missing"),
    "missing_run": ("several missing words stand together", "no long stretch is missing"),
    "missing_specifics": ("it names things that the sources never mention", "it brings in nothing specific"),
    "new_names": ("it has a name that the sources lack", "it has no new name"),
    "unseen_pairs": ("{:.0%} of its word pairs are new", "its phrasing follows the sources"),
    "scatter": ("no one sentence has much of it", "one sentence has most of it"),
    "invented_quote": ("it quotes words that no source has", "it invents no quotation"),
    "changed_term": ("it changes a “may”, a condition or who did what", "it changes no “may”, condition or party"),
    "sums_up": ("it sums up, where new words are usual", "it does not sum up"),
}
MODEL_SIGNALS = {
    "entailment": ("the model reads it as implied", "the model reads little support"),
    "contradiction": ("the model leans to a contradiction", "the model reads no contradiction"),
}
MEANING_SIGNALS = {
    "at_fault": ("the model suspects some of its words", "the model reads it as backed"),
    "missing_count": ("the sources lack many of its words", "the sources lack few of its words"),
    "other_value": ("the source gives another value", "no source gives another value"),
    "unfound_figure": ("it has a figure that could not be found or worked out", "it has no unknown figure"),
    "worked_figure": ("its figure was worked out", "it has no figure that was worked out"),
    "opposite": ("a rule reads the opposite in the source", "no rule reads the opposite"),
}
RAISING = ("sums_up", "entailment", "worked_figure")  # more of any other signal can only lower a score
_ABSTRACT = re.compile(r"(?:y|ing|ed|ive|ful|ous|able|al|ent|ant|tion|ness)$")
_SUMS_UP = Phrasing(r"\W*«framing.sums_up»\b", re.IGNORECASE)


def word_signals(item: Scorable) -> dict[str, float]:
    words, missing, index = item.words, set(item.missing), item.passages.index
    language = item.sources.language
    run = longest = 0
    for word in words:
        run = run + 1 if word in missing else 0
        longest = max(longest, run)
    specific = [word for word in words if word.keys[0] not in everyday(language)]
    # "Closure" is no news where a source has "closed".
    unheard = [
        w for w in specific if w in missing and w.keys[0][:5] not in index.beginnings and not _ABSTRACT.search(w.folded)
    ]
    pairs = [
        a.keys[0] + b.keys[0] for a, b in pairwise(item.claim.statement.words) if not (a in missing or b in missing)
    ]
    total_pairs = max(1, len(item.claim.statement.words) - 1)
    closest = item.passages.closest(words, 1)
    return {
        "missing_share": 1 - item.share,
        "missing_run": min(longest, 6),
        "missing_specifics": math.log1p(len(unheard)),
        "new_names": min(2, sum(finding.kind is Kind.NAME for finding in item.findings)),
        "unseen_pairs": 1 - sum(pair in index.pairs for pair in pairs) / total_pairs,
        "scatter": 1 - (closest[0][1] if closest else 0) / max(1, len(words)),
        "invented_quote": float(any(finding.kind is Kind.QUOTE for finding in item.findings)),
        "changed_term": float(
            any(f.doubts and f.kind not in (Kind.NAME, Kind.QUOTE, Kind.NEGATION) for f in item.findings)
        ),
        "sums_up": float(bool(_SUMS_UP[language].match(item.claim.text))),
    }


def model_signals(reading: Reading) -> dict[str, float]:
    """The signals from an NLI model. Entailment is in log-odds, since its useful range lies close to 0 and 1."""
    entailment = min(max(reading.entailment, 1e-4), 1 - 1e-3)
    return {"entailment": math.log(entailment / (1 - entailment)), "contradiction": reading.contradiction}


def meaning_signals(item: Scorable, odds: float) -> dict[str, float]:
    """The tagger's log-odds that the claim is at fault, and what the rules found."""
    figures = [finding for finding in item.findings if finding.kind is Kind.NUMBER]
    return {
        "at_fault": odds,
        "missing_count": math.log1p(len(item.missing)),
        "other_value": float(any(finding.expected or finding.cause is Cause.ELSEWHERE for finding in figures)),
        "unfound_figure": float(any(finding.cause is Cause.ABSENT for finding in figures)),
        "worked_figure": float(bool(item.workings) and not figures),
        "opposite": float(any(finding.opposes for finding in item.findings)),
    }


def describe(signal: Signal) -> str:
    above, below = (WORD_SIGNALS | MODEL_SIGNALS | MEANING_SIGNALS)[signal.name]
    return (above if signal.above_typical else below).format(signal.value)
