"""The rules that check a claim against its evidence, one to a file or folder."""

from collections.abc import Sequence

from grounding.judging.checks.cell_values import check_cell_values
from grounding.judging.checks.check import Check, Observation, Rule
from grounding.judging.checks.copies import check_digits, original_of
from grounding.judging.checks.exempt_text import OVERRULED_BY
from grounding.judging.checks.identifiers import check_identifiers
from grounding.judging.checks.near_copies import check_near_copies
from grounding.judging.checks.numbers.check import check_declined_numbers, check_numbers
from grounding.judging.checks.numbers.working import work_out
from grounding.judging.checks.opening_hours import check_opening_hours
from grounding.judging.checks.polarity import check_polarity
from grounding.judging.checks.quotations import check_quotations
from grounding.judging.checks.synonyms import check_synonyms
from grounding.judging.checks.triples import check_triples
from grounding.judging.checks.wording import check_other_forms, check_wording
from grounding.reading.claims.exemptions import DECLINING
from grounding.report import Kind

# In order. A rule that knows more comes first, and can settle a range before a more general one sees it.
CHECKS: tuple[Rule, ...] = (
    check_cell_values,
    check_opening_hours,
    check_triples,
    check_identifiers,
    check_numbers,
    check_polarity,
    check_synonyms,
    check_other_forms,
    check_near_copies,
    check_digits,
    check_quotations,
)
_FOR_EXEMPT_TEXT: dict[Kind, tuple[Rule, ...]] = {
    Kind.IDENTIFIER: (check_identifiers,),
    Kind.NUMBER: (check_numbers,),
    Kind.NEGATION: (check_polarity,),
}
_FAR_FROM_A_COPY = 0.5  # a chunk with fewer of a claim's words has no sentence that says the opposite


def run_checks(check: Check) -> Check:
    """`check`, after every rule has run. Exempt text gets only the rules that could overrule its exemption."""
    reason = check.claim.reason
    wanted: Sequence[Rule] = (
        [rule for kind in OVERRULED_BY[reason] for rule in _FOR_EXEMPT_TEXT[kind]] if reason else CHECKS
    )
    if reason in DECLINING:
        wanted = [check_declined_numbers if rule is check_numbers else rule for rule in wanted]
    if check.aside and check.words and check.share < _FAR_FROM_A_COPY:
        wanted = (check_cell_values, check_opening_hours, check_triples, check_identifiers, check_numbers)
    elif not reason and (original := original_of(check)):  # there is no fault to find in a copy
        figures = check.claim.statement.quantities
        check.observations += [Observation(original), *(Observation(original, quantity=one) for one in figures)]
        return check
    for rule in wanted:
        for observation in list(rule(check)):
            check.add(observation)
    return check


def conclude(checks: Sequence[Check]) -> None:
    """Run the steps that need all of an answer's claims: find the workings, then the words still missing."""
    work_out(checks)
    for check in checks:
        check.excuse_everyday_words()
        check.observations += check_wording(check) if check.claim.reason is None else ()
