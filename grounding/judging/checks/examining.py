"""Choosing the passages that each claim of an answer is checked against."""

from collections.abc import Sequence

from grounding.judging.checks import conclude, run_checks
from grounding.judging.checks.check import Check
from grounding.judging.checks.exempt_text import OTHER_LANGUAGE, OVERRULED_BY
from grounding.judging.checks.unread_negations import check_unread_negations
from grounding.judging.checks.wording import check_wording
from grounding.reading.claims.claim import ClaimText
from grounding.reading.claims.exemptions import DECLINING, PLEASANTRY, YES_OR_NO
from grounding.reading.claims.statement import Statement
from grounding.reading.claims.talk import kind_of_talk
from grounding.reading.evidence.sources import Sources
from grounding.reading.languages.language import Language
from grounding.reading.text.detection import other_language

_CHUNKS_TRIED = 12  # a claim is also judged against each of this many closest chunks alone
_LEAST_SHARE = 0.25  # below this share of its words, a chunk is not tried
_MOSTLY_MISSING = 0.4  # names and figures are found in any language
_CHUNKS_DETECTED = 200
_FROM_A_SOURCE = 0.6  # the share of its words that one passage must have


def examine(
    claim_texts: Sequence[ClaimText], sources: Sources, question: Statement, *, across_languages: bool
) -> list[Check]:
    """Each claim's check, after all rules. With `across_languages`, unreadable negations raise no doubt."""
    checks = _in_any_language(claim_texts, sources, question, across_languages)
    for one in checks:
        if not across_languages and one.claim.reason is None:
            one.observations += check_unread_negations(one)
    return checks


def _in_any_language(
    claim_texts: Sequence[ClaimText], sources: Sources, question: Statement, across_languages: bool
) -> list[Check]:
    """The checks, in which a claim with only foreign sources is exempt unless the scorer reads `across_languages`."""
    checks = _against_cited(claim_texts, sources, question)
    if not (foreign := _foreign_chunks(checks, sources)):
        return checks
    sources = Sources(sources.chunks, sources.language, sources.as_of, foreign)
    abroad = {
        one.claim
        for one in checks
        if one.scope and one.claim.reason is None and sources.is_foreign(one.claim.cites or sources.numbers)
    }
    for claim in abroad:
        claim.reason = OTHER_LANGUAGE
    checks = _against_cited(claim_texts, sources, question)
    for claim in abroad if across_languages else ():  # it has had the checks that hold in any language
        claim.reason = None
    return checks


def _against_cited(claim_texts: Sequence[ClaimText], sources: Sources, question: Statement) -> list[Check]:
    """A check of each claim against the chunks that it cites, and of any exempt text that evidence could overrule."""
    checks = []
    for claim in claim_texts:
        cited = sources.scope(claim.cites) if claim.cites else sources.everything
        if claim.reason is None or (cited and claim.reason in OVERRULED_BY):
            one = Check(claim, question, sources, cited)
            if claim.reason in (PLEASANTRY, *DECLINING) and _follows_a_source(one):
                claim.reason = None
            checks.append(run_checks(one))
    conclude(checks)
    return checks


def _follows_a_source(talk: Check) -> bool:
    """Whether text that is not surely talk has most of its words from one passage, and so is a claim after all."""
    statement = talk.claim.statement
    if kind_of_talk(talk.claim.plain, statement.language, surely=True):
        return False
    return any(found >= max(2, _FROM_A_SOURCE * len(statement.topic)) for _, found in talk.ranking)


def is_overruled(exempt: Check) -> bool:
    """Whether evidence overrules the exemption, so that the text is a claim after all."""
    return bool(exempt.faults) or (exempt.claim.reason == YES_OR_NO and bool(exempt.relied_on))


def _foreign_chunks(checks: Sequence[Check], sources: Sources) -> dict[int, Language]:
    """The chunks in another language than the answer. They are looked for only when most of its words are missing."""
    claims = [one for one in checks if one.claim.reason is None]
    if sum(len(one.missing) for one in claims) <= _MOSTLY_MISSING * sum(len(one.words) for one in claims):
        return {}
    answer = " ".join(one.claim.plain for one in claims)
    numbers = sources.numbers[:_CHUNKS_DETECTED]
    found = {n: other_language(sources.chunks[n - 1].text, answer, sources.language) for n in numbers}
    return {number: language for number, language in found.items() if language}


def by_chunk(whole: Check, *, worded: bool) -> dict[int, Check]:
    """A check of the claim against each of the closest chunks alone. `worded` adds findings for its missing words."""
    claim, sources, found = whole.claim, whole.sources, {}
    if len(sources.numbers) == 1 and whole.scope:
        return {sources.numbers[0]: whole}
    content, worked = claim.statement.content, [seen.quantity for seen in whole.observations if seen.is_derived]
    for number in sources.closest_chunks(content, _CHUNKS_TRIED) if content else sources.numbers[:_CHUNKS_TRIED]:
        if (scope := sources.scope((number,))) == whole.scope:
            found[number] = whole
        elif scope:
            single = Check(claim, whole.question, sources, scope, aside=True, alone=number)
            if (
                single.absent == whole.absent
                and not whole.faults
                and whole.share >= _LEAST_SHARE
                and all(p.place.chunk == number for p in (*whole.closest[:1], *whole.relied_on))
            ):
                # All that mattered lies in this chunk, so the checks would see the same again.
                found[number] = single
                single.words, single.missing, single.observations = whole.words, whole.missing, whole.observations
            elif (not single.words or single.share >= _LEAST_SHARE) and run_checks(single).share >= _LEAST_SHARE:
                if worked and all(passage.place.chunk == number for passage in whole.relied_on):
                    single.observations = [seen for seen in single.observations if seen.quantity not in worked]
                single.excuse_everyday_words()
                single.observations += check_wording(single) if worded else ()
                found[number] = single
    return found
