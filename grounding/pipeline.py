"""From an answer and its chunks to a report: claims, passages, evidence, findings and scores."""

from collections.abc import Sequence
from dataclasses import dataclass

from grounding.errors import CitationError
from grounding.findings.comparison import Comparison
from grounding.findings.conflicts import find_conflicts
from grounding.findings.corrections import one_figure_each
from grounding.report import Backing, Chunk, Citation, Claim, Kind, Report
from grounding.scorers import load_scorer
from grounding.scorers.base import Score, Scorer
from grounding.settings import Settings, require_within_limits
from grounding.sources.library import Library
from grounding.text.claims import Draft, read_claims
from grounding.text.statement import Statement
from grounding.text.words import detect_language

WRONG_NUMBER_FACTOR = 0.3
_CHUNKS_TRIED = 12  # a claim is also judged against each of this many closest chunks alone
_LEAST_SHARE = 0.25  # below this share of its words, a chunk is not tried


@dataclass(slots=True)
class _Judged:
    """A claim against the chunks it cites (or all), and against single chunks."""

    whole: Comparison
    by_chunk: dict[int, Comparison]


def check_answer(
    answer: str, chunks: Sequence[Chunk], question: str | None, settings: Settings, *, strict: bool = False
) -> Report:
    require_within_limits(answer, chunks, question)
    language = detect_language(answer, (chunk.text for chunk in chunks))
    drafts = read_claims(answer, chunks, language, question or "")
    if strict:
        _require_chunks(answer, drafts, len(chunks))
    scorer = load_scorer(settings)
    library = Library(chunks, language, settings.as_of)
    asked = Statement(question or "", language)
    judged = {i: _compare(draft, library, asked) for i, draft in enumerate(drafts) if draft.reason is None}
    scores = _score(list(judged.values()), scorer, settings)
    claims = [
        _claim(judged[i], scores) if i in judged else _skipped(draft, len(chunks)) for i, draft in enumerate(drafts)
    ]
    setup = scorer.setup + (f"|as-of:{settings.as_of}" if settings.as_of else "")
    claims = [claim.at(settings.cut, settings.min_sources) for claim in one_figure_each(claims)]
    return Report(
        answer, tuple(chunks), tuple(claims), settings.scorer, settings.cut, setup, question, settings.min_sources
    )


def support(claim: str, chunk: str) -> float:
    """The share of the claim's content words in the chunk, times 0.3 if the chunk does not back a number of it.

    >>> support("The lift carries 90 visitors.", "The lift carries 46 visitors.")
    0.3
    """
    chunks = [Chunk(chunk)]
    require_within_limits(claim, chunks, None)
    language = detect_language(claim, [chunk])
    scope, unasked = Library(chunks, language).everything, Statement("", language)
    comparisons = [Comparison(draft, scope, unasked) for draft in read_claims(claim, chunks, language)]
    wrong = [fault for one in comparisons for fault in one.faults if fault.kind is Kind.NUMBER]
    if total := sum(len(one.words) for one in comparisons):
        share = 1 - sum(len(one.missing) for one in comparisons) / total
    else:  # only numbers: the chunk is on the topic if it has that number, or another in its place
        share = float(any(item.mention for one in comparisons for item in one.numbers))
    return share * WRONG_NUMBER_FACTOR if wrong else share


def _require_chunks(answer: str, drafts: Sequence[Draft], count: int) -> None:
    for marker in (marker for draft in drafts for marker in draft.markers):
        if any(not 1 <= number <= count for number in marker.cites):
            known = f"chunks are numbered 1 to {count}" if count else "there are no chunks"
            raise CitationError(
                f"The marker {answer[marker.start : marker.end]} at character {marker.start} names no chunk: {known}."
            )


def _compare(draft: Draft, library: Library, question: Statement) -> _Judged:
    whole = Comparison(draft, library.scope(draft.cites) if draft.cites else library.everything, question)
    by_chunk = {}
    content = draft.statement.content
    for number in library.closest_chunks(content, _CHUNKS_TRIED) if content else library.numbers[:_CHUNKS_TRIED]:
        scope = library.scope([number])
        single = whole if scope.passages == whole.scope.passages else Comparison(draft, scope, question)
        if single is whole or (scope.passages and single.share >= _LEAST_SHARE):
            by_chunk[number] = single
    return _Judged(whole, by_chunk)


def _score(judged: Sequence[_Judged], scorer: Scorer, settings: Settings) -> dict[Comparison, Score]:
    wanted: list[Comparison] = []
    assumed: dict[Comparison, Comparison] = {}
    for item in judged:
        whole = item.whole
        wanted.append(whole)
        for number, single in item.by_chunk.items():
            if single is whole or single.faults:
                continue
            in_scope = not whole.draft.cites or number in whole.draft.cites
            if not scorer.costly or settings.min_sources > 1 or (not in_scope and single.share > whole.share + 0.2):
                wanted.append(single)
            elif in_scope and single.share >= 0.9 * whole.share:
                assumed[single] = whole  # it has nearly all the evidence, so the model need not read it again
    wanted = [comparison for comparison in wanted if comparison.scope.passages]
    scores = dict(zip(wanted, scorer.score(wanted), strict=True))
    return scores | {single: scores[whole] for single, whole in assumed.items()}


def _claim(judged: _Judged, scores: dict[Comparison, Score]) -> Claim:
    whole, draft, library = judged.whole, judged.whole.draft, judged.whole.scope.library
    score = scores.get(whole, Score(0.0))
    alone = {n: round(scores[one].value, 4) for n, one in judged.by_chunk.items() if one in scores and not one.faults}
    origins = library.origins(list(alone))
    conflicts, outdated = find_conflicts(judged.by_chunk, library.chunks)
    return Claim(
        draft.start,
        draft.end,
        draft.text,
        score=round(score.value, 4) if whole.has_source else 0.0,
        cites=draft.cites,
        findings=whole.findings,
        evidence=tuple(sorted({*score.evidence, *(passage.place for passage in whole.evidence)})),
        words_found=len(whole.words) - len(whole.missing),
        words_total=len(whole.words),
        has_source=whole.has_source,
        marker=_marker(draft, len(library.chunks)),
        backing=tuple(Backing(n, alone[n], origins[n]) for n in sorted(alone, key=lambda n: (-alone[n], n))),
        conflicts=conflicts,
        outdated=outdated,
        ambiguous=whole.ambiguous,
        nli=score.nli,
        signals=score.signals,
    )


def _skipped(draft: Draft, count: int) -> Claim:
    return Claim(
        draft.start, draft.end, draft.text, cites=draft.cites, reason=draft.reason, marker=_marker(draft, count)
    )


def _marker(draft: Draft, count: int) -> Citation:
    if any(not 1 <= number <= count for number in draft.cites):
        return Citation.MISSING
    return Citation.OK if draft.cites else Citation.UNRESOLVED if draft.markers else Citation.NONE
