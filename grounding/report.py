"""Result types and the status rule. Every position is a half-open range of Python characters."""

from __future__ import annotations

import datetime as dt
import math
import re
from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from numbers import Integral
from typing import Any, NamedTuple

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


class Outcome(StrEnum):
    """Where to look for an answer's cure."""

    GOOD = "good"
    NOT_RETRIEVED = "not-retrieved"
    DISTORTED = "distorted"
    INVENTED = "invented"
    NOT_USED = "not-used"
    DECLINED = "declined"
    EMPTY = "empty"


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
    IDENTIFIER = "identifier"  # a link, address, code or parameter
    MODALITY = "modality"  # "must" for "may", "all" for "some"
    CONDITION = "condition"  # a dropped "only" or "except"
    PARTY = "party"  # who did it to whom


class Cause(StrEnum):
    """Why a finding was made."""

    ABSENT = "absent"
    DIFFERENT = "different"
    ELSEWHERE = "elsewhere"  # the source has it, for something else
    OPPOSITE = "opposite"
    UNKNOWN = "unknown"  # the source's field is null
    DERIVED = "derived"  # no source has the figure, but it may follow from theirs
    UNREAD = "unread"  # the check cannot read this language


FLAGGED = frozenset({Status.UNSUPPORTED, Status.WRONG_NUMBER, Status.CONTRADICTED})
DOUBTFUL = "doubtful"  # stands for the status of a supported claim with a doubt, in counts and filters
ALWAYS, NEVER = -math.inf, math.inf  # for a line of the status rule
HIGHEST_THRESHOLD = 1.0
_BELOW_EVERY_THRESHOLD = -2.0
_RETRIEVED, _GIVEN = 0.5, 0.4  # of a reference's words; an answer that rewords it may keep a little under half


@dataclass(frozen=True, slots=True)
class Chunk:
    """A retrieved text."""

    text: str
    title: str | None = None  # shown above the text
    source: str | None = None  # its file or address; chunks that share one count as one source
    page: int | str | None = None  # counted from 1, or as it was written: "12-13", "iv"
    date: dt.date | None = None  # orders the chunks in time
    id: str | None = field(default=None, compare=False)  # by which a marker may name it
    cited_at: tuple[tuple[int, int], ...] = ()  # ranges of the answer that cite it without a marker
    lacks: str | None = None  # if its text is not all here, what to do about that
    date_text: str | None = None  # shown in place of `date`: as it was typed, or written if it cannot be read

    @property
    def page_label(self) -> str:
        """The page with "page" before it, unless it has such a word of its own."""
        page = str(self.page or "")
        return page if not page or re.match(r"[^\W\d]+[. ]|pp?\d|§", page) else f"page {page}"

    @property
    def date_label(self) -> str:
        return self.date_text or str(self.date or "")

    @property
    def label(self) -> str:
        return ", ".join(filter(None, (self.title or self.source, self.page_label, self.date_label)))


@dataclass(frozen=True, slots=True, order=True)
class Evidence:
    """A range of a chunk. Chunks count from 1."""

    chunk: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Finding:
    """A range of the answer that a check found fault with."""

    kind: Kind
    start: int
    end: int
    text: str
    expected: str | None = None  # the source's own text for the same thing; None when in doubt
    source: Evidence | None = None  # where the source has that
    cause: Cause = Cause.ABSENT
    sure: bool = False  # the source differs in nothing else, so `expected` can be put in unread
    fails: Status | None = None  # the status that it gives its claim at any threshold; None if it only informs
    doubts: bool = False  # too often harmless to fail its claim, but worth a look
    working: str | None = None  # for a figure that could not be worked out, the sum that comes closest

    @property
    def opposes(self) -> bool:
        """Whether a rule reads the opposite in the source, as a failure or as a doubt."""
        return self.cause is Cause.OPPOSITE or self.fails is Status.CONTRADICTED

    @property
    def is_wrong_number(self) -> bool:
        return self.fails is Status.WRONG_NUMBER


@dataclass(frozen=True, slots=True)
class Working:
    """A figure of the answer that no source states, and the sum that gives it."""

    start: int
    end: int
    text: str
    sum: str  # "(100 − 80) / 80 = 25%"


@dataclass(frozen=True, slots=True)
class Conflict:
    """Two chunks that disagree about a claim."""

    text: str  # what the claim says
    agrees: int  # the chunk that backs it
    value: str  # what the other chunk says
    source: Evidence  # where it says so
    newer: bool  # whether it is dated later than every chunk that agrees


@dataclass(frozen=True, slots=True)
class Backing:
    """A claim's score against one chunk in which the checks found no fault."""

    chunk: int
    score: float
    origin: int  # the same for copies, and for pages of one file


@dataclass(frozen=True, slots=True)
class Reading:
    """An NLI model's three probabilities for a claim."""

    entailment: float
    neutral: float
    contradiction: float
    contradicts: bool = False  # whether it firmly reads the closest sentence as saying otherwise


@dataclass(frozen=True, slots=True)
class Signal:
    """One input of a calibrated score."""

    name: str
    value: float
    effect: float  # how far it moved the log-odds from a typical claim's
    above_typical: bool


class Reference(NamedTuple):
    """The answer that was wanted, with the shares of it that the chunks have and that the answer has."""

    text: str
    backed: float
    given: float

    @property
    def is_retrieved(self) -> bool:
        return self.backed >= _RETRIEVED

    @property
    def is_given(self) -> bool:
        return self.given >= _GIVEN


@dataclass(frozen=True, slots=True)
class Claim:
    """One statement of the answer."""

    start: int
    end: int
    text: str
    score: float = 1.0  # from 0 to 1, higher is better; numbers and negation are left to the findings
    cites: tuple[int, ...] = ()  # the chunks that its markers name
    findings: tuple[Finding, ...] = ()
    evidence: tuple[Evidence, ...] = ()  # the fewest passages that cover it
    reason: str | None = None  # why it was skipped
    words_found: int = 0  # content words that the sources have,
    words_total: int = 0  # out of this many
    has_source: bool = True  # false with no text to judge it against, or only a null field
    marker: Citation = Citation.NONE  # what its markers come to, before any threshold
    backing: tuple[Backing, ...] = ()  # best first
    conflicts: tuple[Conflict, ...] = ()
    outdated: bool = False  # whether a newer chunk conflicts with it
    ambiguous: tuple[str, ...] = ()  # mentions that fit several entities of a graph
    nli: Reading | None = None  # from a scorer that runs NLI
    signals: tuple[Signal, ...] = ()  # from a calibrated scorer
    # These four follow from the rest and the threshold.
    status: Status = Status.SKIPPED
    citation: Citation = Citation.NONE
    suggested: tuple[int, ...] = ()  # chunks that back it where those cited do not
    backed_by: tuple[int, ...] = ()  # chunks that each back it alone
    # A scorer may say why the score is not higher, and of which ranges of the answer.
    score_reason: str | None = None
    score_spans: tuple[tuple[int, int], ...] = ()
    workings: tuple[Working, ...] = ()
    unverified: bool = False  # skipped though it states something, because it could not be checked
    read_otherwise: bool = False  # whether a model reads the source as saying otherwise

    @property
    def doubtful(self) -> bool:
        """Whether it is supported, but has a finding that a person should look at."""
        return self.status is Status.SUPPORTED and any(finding.doubts for finding in self.findings)

    @property
    def flagged(self) -> bool:
        return self.status in FLAGGED or self.citation is Citation.MISSING

    @property
    def has_wrong_number(self) -> bool:
        """Whether a number is wrong, at any score. With no word in the sources, its numbers are only invented."""
        is_on_topic = self.words_found > 0 or not self.words_total
        return any(f.is_wrong_number and (is_on_topic or f.expected) for f in self.findings)

    @property
    def has_contradiction(self) -> bool:
        """Whether the evidence says the opposite, even where a low score makes the claim unsupported."""
        return self.status in FLAGGED and any(finding.opposes for finding in self.findings)

    @property
    def is_distorted(self) -> bool:
        """Whether it is flagged, and a source says otherwise."""
        differs = (f.opposes or (f.fails and (f.expected or f.cause is Cause.ELSEWHERE)) for f in self.findings)
        return self.status is Status.CONTRADICTED or (self.status in FLAGGED and any(differs))

    def independent_sources(self, threshold: float) -> int:
        return len({item.origin for item in self.backing if item.score >= threshold})

    def rule(self, min_sources: int = 1) -> tuple[tuple[Status, float], ...]:
        """The status rule, for every scorer. A line applies at thresholds above its number, and the first decides."""
        fails = {finding.fails for finding in self.findings}
        model_contradicts = self.score if self.read_otherwise or (self.nli and self.nli.contradicts) else NEVER
        return (
            (Status.SKIPPED, NEVER if self.reason is None else ALWAYS),
            (Status.WRONG_NUMBER, model_contradicts if Status.WRONG_NUMBER in fails else NEVER),
            (Status.CONTRADICTED, model_contradicts),
            (Status.UNSUPPORTED, self.score if self.has_source else ALWAYS),
            (Status.WRONG_NUMBER, ALWAYS if Status.WRONG_NUMBER in fails else NEVER),
            (Status.CONTRADICTED, ALWAYS if Status.CONTRADICTED in fails else NEVER),
            (Status.UNSUPPORTED, ALWAYS if Status.UNSUPPORTED in fails else NEVER),
            (Status.UNSUPPORTED, self._weakest_of(min_sources) if min_sources > 1 else NEVER),
            (Status.SUPPORTED, ALWAYS),
        )

    def _weakest_of(self, count: int) -> float:
        """The score of the last of that many independent sources."""
        best = {item.origin: item.score for item in sorted(self.backing, key=lambda item: item.score)}
        return sorted(best.values())[-count] if len(best) >= count else ALWAYS

    def status_at(self, threshold: float, min_sources: int = 1) -> Status:
        return next(status for status, above in self.rule(min_sources) if threshold > above)

    def flagged_above(self, min_sources: int = 1) -> float:
        """The highest threshold that it passes. For one that passes none this is negative, in the order of scores."""
        if self.marker is not Citation.MISSING and self.reason is not None:
            return HIGHEST_THRESHOLD
        limit = min(above for status, above in self.rule(min_sources) if status in FLAGGED)
        return self.score + _BELOW_EVERY_THRESHOLD if limit == ALWAYS or self.marker is Citation.MISSING else limit

    def at(self, threshold: float, min_sources: int = 1) -> Claim:
        require_share("threshold", threshold)
        require_kind("number of sources", min_sources, Integral, "a whole number")
        status = self.status_at(threshold, min_sources)
        backing = [item for item in self.backing if item.score >= threshold and item.score > 0]
        citation, suggested = self.marker, []
        if citation in (Citation.OK, Citation.MISSING):
            fails = (status if min_sources == 1 else self.status_at(threshold)) in FLAGGED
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
            "doubtful": self.doubtful,
            "score": self.score,
            "cites": list(self.cites),
            "citation": self.citation,
            "suggested": list(self.suggested),
            "backed_by": list(self.backed_by),
            "reason": self.reason,
            "findings": [
                {"kind": f.kind, "start": f.start, "end": f.end, "text": f.text, "expected": f.expected}
                | ({"working": f.working} if f.working else {})
                for f in self.findings
            ],
            "evidence": [{"chunk": e.chunk, "start": e.start, "end": e.end} for e in self.evidence],
        }
        if self.unverified:
            fields["unverified"] = True
        if self.workings:
            fields["workings"] = [asdict(item) for item in self.workings]
        if self.conflicts:
            fields |= {"conflicts": [asdict(item) for item in self.conflicts], "outdated": self.outdated}
        if self.ambiguous:
            fields["ambiguous"] = list(self.ambiguous)
        if self.nli:
            fields["nli"] = asdict(self.nli)
        if self.signals:
            fields["signals"] = [asdict(signal) for signal in self.signals]
        if self.score_reason or self.score_spans:
            fields |= {"score_reason": self.score_reason, "score_spans": list(map(list, self.score_spans))}
        return fields


@dataclass(frozen=True, slots=True)
class Report:
    """The claims of one answer."""

    answer: str
    chunks: tuple[Chunk, ...]
    claims: tuple[Claim, ...]  # in order, with those that were skipped
    scorer: str
    threshold: float  # a claim that scores below it is flagged
    setup: str = "model:none"  # what else shaped the scores, as it stands in the signature
    question: str | None = None
    min_sources: int = 1  # independent sources that a claim needs
    error: str | None = None  # why the answer could not be read or scored
    blank: bool = False  # it neither states anything nor says why: it is empty, or only a heading or reasoning
    refuses: bool = False  # some part of it declines to answer, or says what the sources lack
    reference: Reference | None = None  # where one was given that states something

    @property
    def signature(self) -> str:
        sources = f"|min-sources:{self.min_sources}" if self.min_sources > 1 else ""
        return f"scorer:{self.scorer}|{self.setup}|threshold:{self.threshold:g}{sources}|version:{VERSION}"

    @property
    def checked(self) -> tuple[Claim, ...]:
        """The claims that were not skipped."""
        return tuple(claim for claim in self.claims if claim.status is not Status.SKIPPED)

    @property
    def unverified(self) -> int:
        """How many claims could not be checked."""
        return sum(claim.unverified for claim in self.claims)

    @property
    def counts(self) -> Counter[Status]:
        return Counter(claim.status for claim in self.claims)

    @property
    def supported_of(self) -> tuple[int, int]:
        """How many claims are supported and not flagged, and how many are checked, unverified or flagged."""
        counted = [c for c in self.claims if c.status is not Status.SKIPPED or c.unverified or c.flagged]
        return sum(c.status is Status.SUPPORTED and not c.flagged for c in counted), len(counted)

    @property
    def supported_share(self) -> float | None:
        """The share of claims that are supported, among the checked and the unverified; None when there are none."""
        supported, total = self.supported_of
        return supported / total if total else None

    @property
    def outcome(self) -> Outcome | None:
        """The first that applies. An answer that could not be read or scored has none."""
        if self.error is not None:
            return None
        if self.reference and not self.reference.is_retrieved:
            return Outcome.NOT_RETRIEVED
        if self.blank and not self.checked:
            return Outcome.EMPTY
        if flagged := [claim for claim in self.claims if claim.flagged]:
            return Outcome.DISTORTED if any(claim.is_distorted for claim in flagged) else Outcome.INVENTED
        declines = self.refuses and not (self.checked or self.unverified)
        if self.reference and (declines or not self.reference.is_given):
            return Outcome.NOT_USED
        return Outcome.DECLINED if declines else Outcome.GOOD

    @property
    def status(self) -> AnswerStatus:
        if self.error is not None:
            return AnswerStatus.ERROR
        if any(claim.flagged for claim in self.claims):
            return AnswerStatus.FLAGGED
        return self.unflagged_status

    @property
    def unflagged_status(self) -> AnswerStatus:
        """Its status at a threshold that flags none of its claims."""
        return AnswerStatus.GROUNDED if self.checked and not self.unverified else AnswerStatus.UNCHECKED

    def at(self, threshold: float) -> Report:
        """The same scores under another threshold. Nothing is scored again."""
        require_share("threshold", threshold)
        claims = tuple(claim.at(threshold, self.min_sources) for claim in self.claims)
        return replace(self, claims=claims, threshold=threshold)

    def to_dict(self) -> dict[str, Any]:
        fields: dict[str, Any] = {"status": self.status, "outcome": self.outcome, "signature": self.signature}
        fields |= {"reference": self.reference._asdict()} if self.reference else {}
        fields["claims"] = [claim.to_dict() for claim in self.claims]
        return fields if self.error is None else fields | {"error": self.error}
