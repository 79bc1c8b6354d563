"""From an answer and its chunks to a report: claims, passages, evidence, findings and scores."""

import gc
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace

from grounding.errors import CitationError
from grounding.judging.checks import run_checks
from grounding.judging.checks.check import Check
from grounding.judging.checks.conflicts import find_conflicts
from grounding.judging.checks.copies import original_of
from grounding.judging.checks.examining import by_chunk, examine, is_overruled
from grounding.judging.checks.exempt_text import NOT_ENGLISH, OTHER_LANGUAGE
from grounding.judging.checks.guesses import guesses_as_doubts
from grounding.judging.checks.numbers.corrections import one_figure_each
from grounding.judging.checks.numbers.working import work_out
from grounding.judging.reference import check_reference
from grounding.judging.scorers.base import Scorable, Score, Scorer
from grounding.judging.settings import Settings, require_within_limits
from grounding.reading.claims.claim import ClaimText
from grounding.reading.claims.cutting import read_claims
from grounding.reading.claims.exemptions import DECLINING, NO_SOURCE_TEXT, SCAFFOLDING, YES_OR_NO
from grounding.reading.claims.statement import Statement
from grounding.reading.evidence.sources import Sources
from grounding.reading.languages import ENGLISH
from grounding.reading.text.detection import detect_language
from grounding.report import Backing, Cause, Chunk, Citation, Claim, Kind, Report, Status

WRONG_NUMBER_FACTOR = 0.3
# A costly scorer reads a single chunk only where that could change something.
_CLEARLY_BETTER = 0.2  # more of the claim's words than the cited chunks have
_NEARLY_ALL = 0.9  # of the words that all the chunks have, so that their score stands for this one
_DIGITS = 4


@dataclass(slots=True)
class _Judged:
    """A claim's checks: against the chunks it cites (or all), and against single chunks."""

    whole: Check
    by_chunk: dict[int, Check]


def check_answer(
    answer: str,
    chunks: Sequence[Chunk],
    question: str | None,
    settings: Settings,
    *,
    reference: str | None = None,
    strict: bool = False,
    on_claim: Callable[[Claim], None] = lambda _: None,
) -> Report:
    """The report on one answer. `on_claim` is given each claim as soon as it is scored, before any threshold."""
    require_within_limits(answer, chunks, question, reference)
    scorer = settings.build_scorer()
    with nullcontext() if scorer.costly else _collection_paused():
        return _report(answer, chunks, question, reference, settings, scorer, strict, on_claim)


@contextmanager
def _collection_paused() -> Iterator[None]:
    """Hold off the cycle collector. All that a check reads lives to its end, and scanning it would double the time."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _report(
    answer: str,
    chunks: Sequence[Chunk],
    question: str | None,
    reference: str | None,
    settings: Settings,
    scorer: Scorer,
    strict: bool,
    on_claim: Callable[[Claim], None],
) -> Report:
    language = detect_language(answer, (chunk.text for chunk in chunks))
    asked = Statement(question or "", language)
    claim_texts = read_claims(answer, chunks, asked, settings.disclaimers)
    if strict:
        _require_chunks(answer, claim_texts, len(chunks))
    sources = Sources(chunks, language, settings.as_of)
    if settings.entry.only_english and language.code != ENGLISH.code:
        for claim_text in claim_texts:
            claim_text.reason = claim_text.reason or NOT_ENGLISH
    checks = examine(claim_texts, sources, asked, across_languages=settings.reads_across_languages)
    worded = not settings.entry.counts_words
    judged = [_Judged(one, by_chunk(one, worded=worded)) for one in checks if one.claim.reason is None]
    # The words of exempt text say nothing, so its findings alone decide.
    overruled = (one for one in checks if one.claim.reason and is_overruled(one))
    made = {one.claim: _claim(_Judged(one, {}), {one: Score(1.0)}) for one in overruled}
    made = {claim_text: _unless_unseen(claim, chunks, settings) for claim_text, claim in made.items()}
    for item, scores in _score(judged, scorer, answer, settings):
        made[item.whole.claim] = claim = _unless_unseen(
            _claim(item, scores, settings.entry.overrules), chunks, settings
        )
        on_claim(claim)
    claims = [made.get(one) or _skipped(one, len(chunks), is_alone=not made) for one in claim_texts]
    setup = scorer.setup + settings.setup
    claims = [claim.at(settings.cut, settings.min_sources) for claim in one_figure_each(claims)]
    return Report(
        *(answer, tuple(chunks), tuple(claims), settings.scorer, settings.cut, setup, question, settings.min_sources),
        blank=all(claim.reason in SCAFFOLDING for claim in claims),
        refuses=any(claim.reason in DECLINING for claim in claims),
        reference=check_reference(reference, answer, sources, asked) if reference else None,
    )


def support(claim: str, chunk: str) -> float:
    """The share of the claim's content words in the chunk, times 0.3 if the chunk does not back a number of it.

    >>> support("The lift carries 90 visitors.", "The lift carries 46 visitors.")
    0.3
    """
    chunks = [Chunk(chunk)]
    require_within_limits(claim, chunks, None)
    language = detect_language(claim, [chunk])
    sources, unasked = Sources(chunks, language), Statement("", language)
    claim_texts = [replace(one, reason=None) for one in read_claims(claim, chunks, unasked)]
    parts = [run_checks(Check(one, unasked, sources, sources.everything)) for one in claim_texts]
    work_out(parts)
    wrong = any(fault.is_wrong_number for part in parts for fault in part.faults)
    if total := sum(len(part.words) for part in parts):
        share = 1 - sum(len(part.missing) for part in parts) / total
    else:  # only numbers: the chunk is on the topic if it has that number, or another in its place
        share = float(any(seen.quantity and seen.passage for part in parts for seen in part.observations))
    return share * WRONG_NUMBER_FACTOR if wrong else share


def _require_chunks(answer: str, claim_texts: Sequence[ClaimText], count: int) -> None:
    for marker in (marker for claim_text in claim_texts for marker in claim_text.markers):
        if any(not 1 <= number <= count for number in marker.cites):
            known = f"chunks are numbered 1 to {count}" if count else "there are no chunks"
            raise CitationError(
                f"The marker {answer[marker.start : marker.end]} at character {marker.start} names no chunk: {known}."
            )


def _score(
    judged: Sequence[_Judged], scorer: Scorer, answer: str, settings: Settings
) -> Iterator[tuple[_Judged, dict[Check, Score]]]:
    plans = [_plan(item, scorer.costly, settings.min_sources) for item in judged]
    asked = [scorable(one, answer, costly=scorer.costly) for wanted, _ in plans for one in wanted]
    given = iter(scorer.score(asked))
    for item, (wanted, assumed) in zip(judged, plans, strict=True):
        scores = {one: next(given) for one in wanted}
        yield item, scores | dict.fromkeys(assumed, scores.get(item.whole, Score(0.0)))


def _plan(item: _Judged, costly: bool, min_sources: int) -> tuple[list[Check], list[Check]]:
    """The checks to be scored, and those that take the score of the whole."""
    whole, cites = item.whole, item.whole.claim.cites
    wanted, assumed = [whole] if whole.scope else [], []
    for number, single in item.by_chunk.items():
        if single is whole or single.faults:
            continue
        in_scope = not cites or number in cites
        if not costly or min_sources > 1 or (not in_scope and single.share > whole.share + _CLEARLY_BETTER):
            wanted.append(single)
        elif in_scope and single.share >= _NEARLY_ALL * whole.share:
            assumed.append(single)
    return wanted, assumed


def scorable(one: Check, answer: str, *, costly: bool) -> Scorable:
    return Scorable(
        one.claim,
        one.scope,
        one.chunks,
        one.sources,
        one.words,
        one.missing,
        one.share,
        one.findings,
        one.relied_on,
        one.workings,
        original_of(one) if costly else None,
        one.question,
        answer,
    )


def _claim(judged: _Judged, scores: dict[Check, Score], overruled: Collection[Kind] = ()) -> Claim:
    whole, claim_text, sources = judged.whole, judged.whole.claim, judged.whole.sources
    score = scores.get(whole, Score(0.0))
    alone = {
        n: round(scores[one].value, _DIGITS) for n, one in judged.by_chunk.items() if one in scores and not one.faults
    }
    origins = sources.origins(list(alone))
    conflicts, outdated = find_conflicts(judged.by_chunk, sources.chunks)
    # Where a marker names no text, the fault is the marker's and not the words'.
    findings = guesses_as_doubts(whole, overruled) if whole.scope or not claim_text.cites else []
    findings = [finding for finding in findings if finding not in score.harmless]
    has_source = bool(whole.scope) and all(finding.cause is not Cause.UNKNOWN for finding in findings)
    places = {*score.evidence, *(passage.place for passage in whole.evidence())}
    return Claim(
        claim_text.start,
        claim_text.end,
        claim_text.text,
        score=round(score.value, _DIGITS) if has_source else 0.0,
        cites=claim_text.cites,
        findings=tuple(sorted(findings, key=lambda finding: (finding.start, -finding.end))),
        evidence=tuple(sorted(place for place in places if place.start < place.end)),
        words_found=len(whole.words) - len(whole.missing),
        words_total=len(whole.words),
        has_source=has_source,
        marker=_marker(claim_text, len(sources.chunks)),
        backing=tuple(Backing(n, alone[n], origins[n]) for n in sorted(alone, key=lambda n: (-alone[n], n))),
        conflicts=conflicts,
        outdated=outdated,
        ambiguous=tuple(seen.ambiguous for seen in whole.observations if seen.ambiguous),
        nli=score.nli,
        signals=score.signals,
        workings=tuple(whole.workings),
        score_reason=score.reason,
        score_spans=tuple((claim_text.start + start, claim_text.start + end) for start, end in score.spans),
        read_otherwise=score.contradicts,
    )


def _unless_unseen(claim: Claim, chunks: Sequence[Chunk], settings: Settings) -> Claim:
    """The claim, skipped as unverified if it could rest on a source whose text is missing."""
    cited = (chunk for number, chunk in enumerate(chunks, 1) if number in claim.cites or not claim.cites)
    if not (lacks := next((chunk.lacks for chunk in cited if chunk.lacks), None)):
        return claim
    differs = any(f.opposes or (f.fails and f.cause is not Cause.ABSENT) for f in claim.findings)
    is_contradicted = differs or (claim.nli and claim.nli.contradicts)
    if is_contradicted or claim.status_at(settings.entry.threshold) is Status.SUPPORTED:
        return claim
    reason = f"{NO_SOURCE_TEXT} {lacks}"
    return Claim(
        claim.start, claim.end, claim.text, cites=claim.cites, reason=reason, marker=claim.marker, unverified=True
    )


def _skipped(claim_text: ClaimText, count: int, *, is_alone: bool) -> Claim:
    """The result for exempt text. A bare yes or no is unverified if it has a key, or no claims that explain it."""
    is_own_fact = claim_text.reason == YES_OR_NO and (is_alone or claim_text.lead_in is not None)
    return Claim(
        claim_text.start,
        claim_text.end,
        claim_text.text,
        cites=claim_text.cites,
        reason=claim_text.reason,
        marker=_marker(claim_text, count),
        unverified=is_own_fact or claim_text.reason in (OTHER_LANGUAGE, NOT_ENGLISH),
    )


def _marker(claim_text: ClaimText, count: int) -> Citation:
    if any(not 1 <= n <= count for n in claim_text.cites) or any(marker.invented for marker in claim_text.markers):
        return Citation.MISSING
    return Citation.OK if claim_text.cites else Citation.UNRESOLVED if claim_text.markers else Citation.NONE
