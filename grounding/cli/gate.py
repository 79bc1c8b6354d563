"""What `check` may fail on, and what a gate that passes has left out."""

from collections.abc import Iterable
from dataclasses import dataclass

from grounding.batch import Tally
from grounding.errors import InputError, require_share
from grounding.exports.explanations import counted
from grounding.report import AnswerStatus, Status

FAULTS = {
    "unsupported": "unsupported claim",
    "wrong-number": "wrong-number claim",
    "contradicted": "contradicted claim",
    "doubtful": "doubtful claim",
    "missing-citation": "missing citation",
    "unchecked": "unchecked answer",
}


@dataclass(frozen=True, slots=True)
class Gate:
    """Fails under a `share` of supported claims, on any of the `faults`, and when no claim was checked."""

    share: float | None
    faults: frozenset[str]

    def failures(self, tally: Tally) -> list[str]:
        found = [counted(count, FAULTS[name]) for name, count in _counts(tally).items() if name in self.faults]
        if tally.unseen and "unchecked" in self.faults:
            found.append(f"{counted(tally.unseen, 'claim')} without source text")
        if tally.supported_share is None:
            found.append("no claim was checked")
        elif self.share is not None and tally.supported_share < self.share:
            found.append(f"{tally.supported_share:.2%} supported is under {self.share:.2%}")
        return found

    def passed(self, tally: Tally) -> str:
        allowed = {name: count for name, count in _counts(tally).items() if name not in self.faults}
        sentences = ["Gate passed."]
        if allowed:
            names = ", ".join(counted(count, FAULTS[name]) for name, count in allowed.items())
            sentences.append(f"It does not cover {names}; --fail-on {','.join(allowed)} would.")
        if tally.unseen:
            sentences.append(
                f"--fail-on unchecked would fail the {counted(tally.unseen, 'claim')} without source text."
            )
        if skipped := tally.claims[Status.SKIPPED]:
            sentences.append(f"Skipped, so not checked: {counted(skipped, 'piece')} of text.")
        return " ".join(sentences)


def read_gate(share: float | None, faults: str | Iterable[object] | None) -> Gate | None:
    """`faults` are names, or lists of names with commas between. None where nothing is asked for."""
    if share is not None:
        require_share("share for --fail-under", share)
    lists = [faults] if isinstance(faults, str) else faults or []
    names = frozenset(name.strip() for names in lists for name in str(names).split(","))
    if unknown := names - FAULTS.keys():
        raise InputError(f"--fail-on cannot take {min(unknown)!r}. Choose among: {', '.join(FAULTS)}.")
    return Gate(share, names) if names or share is not None else None


def _counts(tally: Tally) -> dict[str, int]:
    counts = {str(status): count for status, count in tally.claims.items()}
    counts |= {"missing-citation": tally.missing_citations, "unchecked": tally.answers[AnswerStatus.UNCHECKED]}
    counts["doubtful"] = tally.doubtful
    return {name: counts[name] for name in FAULTS if counts.get(name)}
