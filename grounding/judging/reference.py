"""How the answer that was wanted stands to the chunks and to the answer. It is never a source."""

from collections.abc import Sequence
from dataclasses import replace

from grounding.judging.checks.check import Check
from grounding.judging.checks.examining import examine
from grounding.reading.claims.cutting import read_claims
from grounding.reading.claims.statement import Statement
from grounding.reading.evidence.sources import Sources
from grounding.reading.text.detection import detect_language
from grounding.reading.text.markers import read_markers
from grounding.reading.text.words import blank
from grounding.report import Chunk, Reference


def check_reference(reference: str, answer: str, sources: Sources, question: Statement) -> Reference | None:
    """The shares of the reference that the chunks and the answer have. None if it states nothing that can be compared.

    It goes by words and figures under every scorer, so it costs no model's time and is sent to no judge.
    """
    text = blank(reference, (marker[:2] for marker in read_markers(reference, sources.chunks)))
    if (language := detect_language(text, (chunk.text for chunk in sources.chunks))).code != sources.language.code:
        sources, question = Sources(sources.chunks, language, sources.as_of), Statement(question.text, language)
    backed = _share(_checks(text, sources, question))
    if backed is None or any(chunk.lacks for chunk in sources.chunks):
        return None
    given = _share(_checks(text, Sources([Chunk(answer)], sources.language), question))
    return Reference(reference, round(backed, 4), 1.0 if given is None else round(given, 4))


def _checks(text: str, sources: Sources, question: Statement) -> list[Check]:
    claims = read_claims(text, [replace(chunk, cited_at=()) for chunk in sources.chunks], question)
    return [one for one in examine(claims, sources, question, across_languages=False) if one.claim.reason is None]


def _share(checks: Sequence[Check]) -> float | None:
    """The share of their words and figures that is found."""
    found = total = 0
    for one in checks:
        figures = [seen for seen in one.observations if seen.quantity and not seen.quantity.loose]
        total += len(one.words) + len(figures)
        found += len(one.words) - len(one.missing) + sum(not (seen.finding and seen.finding.fails) for seen in figures)
    return found / total if total else None
