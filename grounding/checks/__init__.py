"""A claim against its evidence: one file or folder a check."""

from grounding.checks.fields import check_fields
from grounding.checks.inquiry import Check, Inquiry
from grounding.checks.negation import check_negation
from grounding.checks.numbers.check import check_numbers
from grounding.checks.opening_hours import check_opening_hours
from grounding.checks.quotations import check_quotations
from grounding.checks.triples import check_triples
from grounding.checks.wording import check_wording

# In order. A check that knows more comes first, and can settle a range before a more general one sees it.
CHECKS: tuple[Check, ...] = (
    check_fields,
    check_opening_hours,
    check_triples,
    check_numbers,
    check_negation,
    check_wording,
    check_quotations,
)


def run_checks(inquiry: Inquiry) -> Inquiry:
    for check in CHECKS:
        for observation in list(check(inquiry)):
            inquiry.add(observation)
    return inquiry
