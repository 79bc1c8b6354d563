"""What `check` may fail on, and what a gate that passes has left out."""

from collections.abc import Iterable
from dataclasses import dataclass

from grounding.errors import InputError, require_share
from grounding.reading.text.wording import counted
from grounding.report import Status
from grounding.runs.batch import Fault, Totals

_NOUNS = {Fault.MISSING_CITATION: "missing citation", Fault.UNCHECKED: "unchecked answer"}


@dataclass(frozen=True, slots=True)
class Gate:
    """A gate that fails under a `share` of supported claims, on any of the `faults`, or when no claim was checked."""

    share: float | None
    faults: frozenset[Fault]

    def failures(self, totals: Totals) -> list[str]:
        found = [_counted(totals, fault) for fault in Fault if fault in self.faults and totals.faults[fault]]
        if totals.supported_share is None:
            found.append("no claim was checked")
        elif self.share is not None and totals.supported_share < self.share:
            found.append(f"{totals.supported_share:.2%} supported is under {self.share:.2%}")
        return found

    def passed(self, totals: Totals) -> str:
        allowed = [fault for fault in Fault if totals.faults[fault] and fault is not Fault.FLAGGED]
        sentences = ["Gate passed."]
        if allowed:
            names = ", ".join(_counted(totals, fault) for fault in allowed)
            sentences.append(f"It does not cover {names}; --fail-on {','.join(allowed)} would.")
        if skipped := totals.claims[Status.SKIPPED]:
            sentences.append(f"Skipped, so not checked: {counted(skipped, 'piece')} of text.")
        return " ".join(sentences)


def read_gate(share: float | None, faults: str | Iterable[object] | None) -> Gate | None:
    """The gate for these options, or None if they ask for none. `faults` are names, perhaps joined by commas."""
    if share is not None:
        require_share("share for --fail-under", share)
    lists = [faults] if isinstance(faults, str) else faults or []
    names = frozenset(name.strip() for names in lists for name in str(names).split(","))
    if unknown := names - set(Fault):
        raise InputError(f"--fail-on cannot take {min(unknown)!r}. Choose among: {', '.join(Fault)}.")
    return Gate(share, frozenset(map(Fault, names))) if names or share is not None else None


def _counted(totals: Totals, fault: Fault) -> str:
    return counted(totals.faults[fault], _NOUNS.get(fault, f"{fault} claim"))
