"""Which passages each claim of an answer is examined against."""

from collections.abc import Sequence

from grounding.judging.checks import conclude, run_checks
from grounding.judging.checks.exempt_text import LIFTED_BY, OTHER_LANGUAGE
from grounding.judging.checks.inquiry import Inquiry
from grounding.judging.checks.unread_negations import check_unread_negations
from grounding.judging.checks.wording import check_wording
from grounding.reading.claims.assertion import Assertion
from grounding.reading.claims.exemptions import YES_OR_NO
from grounding.reading.claims.statement import Statement
from grounding.reading.evidence.library import Library
from grounding.reading.languages.language import Language
from grounding.reading.text.detection import other_language

_CHUNKS_TRIED = 12  # a claim is also judged against each of this many closest chunks alone
_LEAST_SHARE = 0.25  # below this share of its words, a chunk is not tried
_MOSTLY_MISSING = 0.4  # names and figures are found in any language
_CHUNKS_DETECTED = 200


def examine(
    assertions: Sequence[Assertion], library: Library, question: Statement, *, across_languages: bool
) -> list[Inquiry]:
    """Each claim with what the checks saw. A scorer that reads `across_languages` needs no doubt on its negations."""
    inquiries = _in_any_language(assertions, library, question, across_languages)
    for one in inquiries:
        if not across_languages and one.assertion.reason is None:
            one.observations += check_unread_negations(one)
    return inquiries


def _in_any_language(
    assertions: Sequence[Assertion], library: Library, question: Statement, across_languages: bool
) -> list[Inquiry]:
    """Unless the scorer reads `across_languages`, a claim whose sources are all in another language becomes exempt."""
    inquiries = _against_cited(assertions, library, question)
    if not (foreign := _foreign_chunks(inquiries, library)):
        return inquiries
    library = Library(library.chunks, library.language, library.as_of, foreign)
    abroad = {
        one.assertion
        for one in inquiries
        if one.scope and one.assertion.reason is None and library.is_foreign(one.assertion.cites or library.numbers)
    }
    for assertion in abroad:
        assertion.reason = OTHER_LANGUAGE
    inquiries = _against_cited(assertions, library, question)
    for assertion in abroad if across_languages else ():  # it has had the checks that hold in any language
        assertion.reason = None
    return inquiries


def _against_cited(assertions: Sequence[Assertion], library: Library, question: Statement) -> list[Inquiry]:
    """Each claim against the chunks that it cites, and each piece of exempt text that evidence could overrule."""
    inquiries = []
    for assertion in assertions:
        cited = library.scope(assertion.cites) if assertion.cites else library.everything
        if assertion.reason is None or (cited and assertion.reason in LIFTED_BY):
            inquiries.append(run_checks(Inquiry(assertion, question, library, cited)))
    conclude(inquiries)
    return inquiries


def is_lifted(exempt: Inquiry) -> bool:
    """No exemption outranks evidence."""
    return bool(exempt.faults) or (exempt.assertion.reason == YES_OR_NO and bool(exempt.relied_on))


def _foreign_chunks(inquiries: Sequence[Inquiry], library: Library) -> dict[int, Language]:
    """The chunks in another language than the answer. They are looked for only when most of its words are missing."""
    claims = [one for one in inquiries if one.assertion.reason is None]
    if sum(len(one.missing) for one in claims) <= _MOSTLY_MISSING * sum(len(one.words) for one in claims):
        return {}
    answer = " ".join(one.assertion.plain for one in claims)
    numbers = library.numbers[:_CHUNKS_DETECTED]
    found = {n: other_language(library.chunks[n - 1].text, answer, library.language) for n in numbers}
    return {number: language for number, language in found.items() if language}


def by_chunk(whole: Inquiry, *, worded: bool) -> dict[int, Inquiry]:
    """The claim against each of the closest chunks alone. `worded` asks for findings of its missing words."""
    assertion, library, found = whole.assertion, whole.library, {}
    if len(library.numbers) == 1 and whole.scope:
        return {library.numbers[0]: whole}
    content, worked = assertion.statement.content, [seen.quantity for seen in whole.observations if seen.working]
    for number in library.closest_chunks(content, _CHUNKS_TRIED) if content else library.numbers[:_CHUNKS_TRIED]:
        if (scope := library.scope((number,))) == whole.scope:
            found[number] = whole
        elif scope:
            single = Inquiry(assertion, whole.question, library, scope, aside=True, alone=number)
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
