"""A report as JUnit XML, with a test case an answer."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from xml.sax.saxutils import escape, quoteattr

from grounding.reading.text.wording import counted
from grounding.report import AnswerStatus
from grounding.runs.batch import Result, Totals
from grounding.runs.verdicts.claim_review import after_review, claim_reviews, is_raised
from grounding.views.explanations import badge, explain
from grounding.views.verdicts import say_claim_review, say_review_statuses

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _xml(text: str) -> str:
    return _NOT_XML.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def junit(totals: Totals, outcomes: Iterable[tuple[str, str]], holds: str) -> Iterator[str]:
    """The document, with a test case for each id and outcome. A repeated id is numbered, or CI servers merge it."""
    yield _junit_head(totals, holds)
    seen: Counter[str] = Counter()
    for given, outcome in outcomes:
        name = first = _xml(given)
        while seen[name]:
            seen[first] += 1
            name = f"{first} ({seen[first]})"
        seen[name] = 1
        yield f'<testcase classname="grounding" name={quoteattr(name)}>{outcome}</testcase>\n'
    yield "</testsuite>\n</testsuites>\n"


def _junit_head(totals: Totals, holds: str) -> str:
    answers = totals.answers
    counts = (
        f'tests="{answers.total()}" failures="{answers[AnswerStatus.FLAGGED]}" errors="{answers[AnswerStatus.ERROR]}"'
    )
    about = {"signature": totals.signature} | ({"selection": holds} if holds else {})
    about |= {"review": say_review_statuses(totals.review_statuses)} if totals.judged else {}
    properties = "".join(f'<property name="{name}" value={quoteattr(_xml(value))}/>' for name, value in about.items())
    return (
        f'<?xml version="1.0" encoding="utf-8"?>\n<testsuites {counts}>\n'
        f'<testsuite name="grounding" {counts} skipped="{answers[AnswerStatus.UNCHECKED]}">\n'
        f"<properties>{properties}</properties>\n"
    )


def junit_outcome(result: Result) -> str:
    """The content of an answer's test case, after any verdicts. Doubtful or judged claims that pass are its output."""
    case, report = result
    if report.error:
        return f"<error message={quoteattr(_xml(report.error))}/>"
    failed, noted = list[str](), list[str]()
    for claim, review in zip(report.claims, claim_reviews(report, case.verdicts), strict=True):
        if is_raised(claim) or review.verdicts:
            lines = [" ".join(explain(claim, report)), *say_claim_review(review, is_raised(claim), report.answer)]
            said = "\n  ".join([f"{badge(claim).label}: {claim.text}", *filter(None, lines)])
            (failed if review.applied(claim).flagged else noted).append(escape(_xml(said)))
    reviewed, outcome = after_review(report, case.verdicts), ""
    if reviewed.status is AnswerStatus.UNCHECKED:
        why = counted(reviewed.unverified, "unverified claim") if reviewed.unverified else "no claim to check"
        outcome = f'<skipped message="{why}"/>'
    if failed:
        message = f"{len(failed)} of {len(report.claims)} claims flagged"
        outcome = f'<failure message="{message}">' + "\n".join(failed) + "</failure>"
    return outcome + ("<system-out>" + "\n".join(noted) + "</system-out>" if noted else "")
