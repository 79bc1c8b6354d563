"""Result types and the status rule. Every position is a half-open range of Python characters."""

from __future__ import annotations

import datetime as dt
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from numbers import Real
from typing import Any, ClassVar

from grounding.errors import require_kind, require_share

VERSION = "0.1.0"


class Status(StrEnum):
    SUPPORTED = "supported"
    UNSUPPORTED = "unsupported"
    WRONG_NUMBER = "wrong-number"
    CONTRADICTED = "contradicted"
    SKIPPED = "skipped"


class AnswerStatus(StrEnum):
    GROUNDED = "grounded"
    FLAGGED = "flagged"
    UNCHECKED = "unchecked"
    ERROR = "error"


class Citation(StrEnum):
    NONE = "none"
    OK = "ok"
    WRONG_CHUNK = "wrong-chunk"
    MISSING = "missing"
    UNRESOLVED = "unresolved"


class Kind(StrEnum):
    WORD = "word"
    NAME = "name"
    NUMBER = "number"
    NEGATION = "negation"
    QUOTE = "quote"


class Cause(StrEnum):
    """Why a finding was made."""

    ABSENT = "absent"
    DIFFERENT = "different"
    ELSEWHERE = "elsewhere"  # the source has it, for something else
    OPPOSITE = "opposite"
    UNKNOWN = "unknown"  # the source's field is null


FLAGGED = frozenset({Status.UNSUPPORTED, Status.WRONG_NUMBER, Status.CONTRADICTED})


@dataclass(frozen=True, slots=True)
class Chunk:
    """A retrieved text. Chunks with one `source` count as one source; `date` orders them in time."""

    text: str
    title: str | None = None
    source: str | None = None
    page: int | None = None
    date: dt.date | None = None

    @property
    def label(self) -> str:
        parts = [self.title or self.source, self.page and f"page {self.page}", self.date]
        return ", ".join(str(part) for part in parts if part)


@dataclass(frozen=True, slots=True, order=True)
class Evidence:
    """A range of a chunk. Chunks count from 1."""

    chunk: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Finding:
    """A piece of the answer at fault. `expected` is the source's own text for it, found at `source`.

    It is `sure` where the source differs in nothing else, so that `expected` can be put in without a person's look.
    """

    kind: Kind
    start: int
    end: int
    text: str
    expected: str | None = None
    source: Evidence | None = None
    cause: Cause = Cause.ABSENT
    sure: bool = False


@dataclass(frozen=True, slots=True)
class Conflict:
    """Another chunk gives `value` where the claim, backed by chunk `agrees`, says `text`."""

    text: str
    agrees: int
    value: str
    source: Evidence
    newer: bool


@dataclass(frozen=True, slots=True)
class Backing:
    """A claim's score against one chunk that has no quarrel with it. Copies share an `origin`."""

    chunk: int
    score: float
    origin: int


@dataclass(frozen=True, slots=True)
class Reading:
    """What an NLI model makes of a claim. `clause` is the weakest part of a compound claim."""

    entailment: float
    neutral: float
    contradiction: float
    contradicts: bool = False
    clause: tuple[int, int] | None = None


@dataclass(frozen=True, slots=True)
class Signal:
    """One input of a calibrated score, and how far it moved the log-odds from a typical claim's."""

    name: str
    value: float
    effect: float
    above_typical: bool


@dataclass(frozen=True, slots=True)
class Claim:
    """One statement of the answer. The last four fields follow from the others and the threshold."""

    start: int
    end: int
    text: str
    score: float = 1.0
    cites: tuple[int, ...] = ()
    findings: tuple[Finding, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    reason: str | None = None
    words_found: int = 0
    words_total: int = 0
    has_source: bool = True
    marker: Citation = Citation.NONE
    backing: tuple[Backing, ...] = ()
    conflicts: tuple[Conflict, ...] = ()
    outdated: bool = False
    ambiguous: tuple[str, ...] = ()
    nli: Reading | None = None
    signals: tuple[Signal, ...] = ()
    status: Status = Status.SKIPPED
    citation: Citation = Citation.NONE
    suggested: tuple[int, ...] = ()
    backed_by: tuple[int, ...] = ()

    @property
    def flagged(self) -> bool:
        return self.status in FLAGGED or self.citation is Citation.MISSING

    def independent_sources(self, threshold: float) -> int:
        return len({item.origin for item in self.backing if item.score >= threshold})

    def status_at(self, threshold: float, min_sources: int = 1) -> Status:
        """The status rule, for every scorer. The first line that applies decides."""
        if self.reason is not None:
            return Status.SKIPPED
        wrong_number = any(finding.kind is Kind.NUMBER for finding in self.findings)
        if self.score < threshold and self.nli and self.nli.contradicts:
            return Status.WRONG_NUMBER if wrong_number else Status.CONTRADICTED
        if self.score < threshold or not self.has_source:
            return Status.UNSUPPORTED
        if wrong_number:
            return Status.WRONG_NUMBER
        if any(finding.cause is Cause.OPPOSITE for finding in self.findings):
            return Status.CONTRADICTED
        if min_sources > 1 and self.independent_sources(threshold) < min_sources:
            return Status.UNSUPPORTED
        return Status.SUPPORTED

    def at(self, threshold: float, min_sources: int = 1) -> Claim:
        require_share("threshold", threshold)
        require_kind("number of sources", min_sources, Real, "a whole number")
        status = self.status_at(threshold, min_sources)
        backing = [item for item in self.backing if item.score >= threshold and item.score > 0]
        citation, suggested = self.marker, []
        if citation in (Citation.OK, Citation.MISSING):
            fails = self.status_at(threshold) in FLAGGED
            suggested = [item.chunk for item in backing if fails and item.chunk not in self.cites]
            if suggested and citation is Citation.OK:
                citation = Citation.WRONG_CHUNK
        backed_by = tuple(sorted(item.chunk for item in backing))
        return replace(self, status=status, citation=citation, suggested=tuple(suggested), backed_by=backed_by)

    def to_dict(self) -> dict[str, Any]:
        fields: dict[str, Any] = {
            "start": self.start,
            "end": self.end,
            "text": self.text,
            "status": self.status,
            "score": self.score,
            "cites": list(self.cites),
            "citation": self.citation,
            "suggested": list(self.suggested),
            "backed_by": list(self.backed_by),
            "reason": self.reason,
            "findings": [
                {"kind": f.kind, "start": f.start, "end": f.end, "text": f.text, "expected": f.expected}
                for f in self.findings
            ],
            "evidence": [{"chunk": e.chunk, "start": e.start, "end": e.end} for e in self.evidence],
        }
        if self.conflicts:
            fields |= {"conflicts": [asdict(item) for item in self.conflicts], "outdated": self.outdated}
        if self.ambiguous:
            fields["ambiguous"] = list(self.ambiguous)
        if self.nli:
            fields["nli"] = asdict(self.nli)
        if self.signals:
            fields["signals"] = [asdict(signal) for signal in self.signals]
        return fields


@dataclass(frozen=True, slots=True)
class Report:
    """The claims of one answer. `setup` holds what else shaped the scores, such as the model."""

    answer: str
    chunks: tuple[Chunk, ...]
    claims: tuple[Claim, ...]
    scorer: str
    threshold: float
    setup: str = "model:none"
    question: str | None = None
    min_sources: int = 1
    error: str | None = None

    # Set by the package, which knows how to draw; this module lies below all that draws.
    _draw: ClassVar[Callable[[Report], str]]

    @property
    def signature(self) -> str:
        sources = f"|min-sources:{self.min_sources}" if self.min_sources > 1 else ""
        return f"scorer:{self.scorer}|{self.setup}|threshold:{self.threshold:g}{sources}|version:{VERSION}"

    @property
    def checked(self) -> tuple[Claim, ...]:
        """The claims that were not skipped."""
        return tuple(claim for claim in self.claims if claim.status is not Status.SKIPPED)

    @property
    def counts(self) -> Counter[Status]:
        return Counter(claim.status for claim in self.claims)

    @property
    def supported_share(self) -> float | None:
        """The share of checked claims that are supported; None when nothing was checked."""
        checked = self.checked
        return self.counts[Status.SUPPORTED] / len(checked) if checked else None

    @property
    def status(self) -> AnswerStatus:
        if self.error is not None:
            return AnswerStatus.ERROR
        if any(claim.flagged for claim in self.claims):
            return AnswerStatus.FLAGGED
        return AnswerStatus.GROUNDED if self.checked else AnswerStatus.UNCHECKED

    def at(self, threshold: float) -> Report:
        """The same scores under another threshold. Nothing is scored again."""
        require_share("threshold", threshold)
        claims = tuple(claim.at(threshold, self.min_sources) for claim in self.claims)
        return replace(self, claims=claims, threshold=threshold)

    def to_dict(self) -> dict[str, Any]:
        fields = {"status": self.status, "signature": self.signature, "claims": [c.to_dict() for c in self.claims]}
        return fields if self.error is None else fields | {"error": self.error}

    def _repr_html_(self) -> str:
        return Report._draw(self)
