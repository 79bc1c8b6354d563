"""The one gate of the pages, the commands and Python: what a run or an answer must meet, and why it does or not."""

from collections.abc import Iterable
from dataclasses import dataclass

from grounding.errors import InputError, require_share
from grounding.reading.text.wording import counted
from grounding.report import AnswerStatus
from grounding.runs.totals import Fault, Tally, Totals

_NOUNS = {Fault.MISSING_CITATION: "missing citation", Fault.UNCHECKED: "unchecked answer"}
_ALWAYS = frozenset({Fault.WRONG_NUMBER, Fault.CONTRADICTED})
_WEAK = frozenset({Fault.FLAGGED, Fault.UNSUPPORTED})
GATE_OPTIONS = ("fail_under", "fail_on", "min_supported")


@dataclass(frozen=True, slots=True)
class Decision:
    """What a gate says. It is true if the gate passed, and as a text it says why."""

    passed: bool
    reasons: tuple[str, ...]  # for a failure; or else sentences on what was let through

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        return " ".join(["Gate passed.", *self.reasons]) if self.passed else f"Gate failed: {'; '.join(self.reasons)}."


@dataclass(frozen=True, slots=True)
class Limits:
    """What a gate asks: a share of all claims supported, none of some faults, and a share in each answer."""

    fail_under: float | None = None
    fail_on: frozenset[Fault] = frozenset()
    min_supported: float | None = None

    def decide(self, totals: Totals, *, is_one_answer: bool = False) -> Decision:
        """Whether the run passes. One in which nothing was checked fails, but a single answer may rightly decline."""
        faults, share = totals.faults, totals.supported_share
        failures = [_counted(faults[fault], fault) for fault in Fault if fault in self._faults and faults[fault]]
        if short := totals.sum(self._is_short):
            failures.append(
                f"{counted(short, 'answer')} with under {100 * (self.min_supported or 0):g}% of claims supported"
            )
        if errors := totals.answers[AnswerStatus.ERROR]:
            failures.append(f"{counted(errors, 'answer')} could not be read or scored")
        if share is None and (not is_one_answer or totals.sum(lambda one: one.counted)):
            failures.append("no claim was checked")
        elif share is not None and self._is_under(share):
            failures.append(f"{share:.2%} supported is under {self.fail_under or 0:.2%}")
        return Decision(not failures, tuple(failures) or tuple(self._let_through(totals)))

    def blames(self, tally: Tally, share: float | None) -> bool:
        """Whether an answer is a reason why the gate fails a run that has this share of supported claims."""
        lowers_it = share is None or (self._is_under(share) and tally.supported < tally.counted)
        return lowers_it or self._is_short(tally) or not self._faults.isdisjoint(tally.faults)

    def _let_through(self, totals: Totals) -> Iterable[str]:
        faults = totals.faults
        allowed = [fault for fault in Fault if faults[fault] and fault is not Fault.FLAGGED]
        if self.min_supported is not None and Fault.UNSUPPORTED in allowed:
            allowed.remove(Fault.UNSUPPORTED)
            yield f"Within the share allowed: {_counted(faults[Fault.UNSUPPORTED], Fault.UNSUPPORTED)}."
        if allowed:
            names = ", ".join(_counted(faults[fault], fault) for fault in allowed)
            yield f"It does not cover {names}; --fail-on {','.join(allowed)} would."
        if skipped := totals.sum(lambda one: one.skipped):
            yield f"Skipped, so not checked: {counted(skipped, 'piece')} of text."

    @property
    def _faults(self) -> frozenset[Fault]:
        """Those of which one is enough. With `min_supported`, weak claims go by that share instead."""
        if self.min_supported is None:
            return self.fail_on
        return (self.fail_on - _WEAK) | _ALWAYS | ({Fault.MISSING_CITATION} if Fault.FLAGGED in self.fail_on else set())

    def _is_short(self, tally: Tally) -> bool:
        return bool(tally.counted) and tally.supported / tally.counted < (self.min_supported or 0)

    def _is_under(self, share: float) -> bool:
        return share < (self.fail_under or 0)


def read_limits(
    fail_under: float | None = None, fail_on: str | Iterable[object] | None = None, min_supported: float | None = None
) -> Limits | None:
    """The limits for these options, or None if they ask for none. `fail_on` has names, perhaps joined by commas."""
    for name, share in (("--fail-under", fail_under), ("--min-supported", min_supported)):
        if share is not None:
            require_share(f"share for {name}", share)
    lists = fail_on if isinstance(fail_on, Iterable) and not isinstance(fail_on, str) else [fail_on] * bool(fail_on)
    names = frozenset(name.strip() for names in lists for name in str(names).split(","))
    if unknown := names - set(Fault):
        raise InputError(f"--fail-on cannot take {min(unknown)!r}. Choose among: {', '.join(Fault)}.")
    limits = Limits(fail_under, frozenset(map(Fault, names)), min_supported)
    return None if limits == Limits() else limits


def _counted(count: int, fault: Fault) -> str:
    return counted(count, _NOUNS.get(fault, f"{fault} claim"))
