"""A report as JUnit XML, with a test case an answer."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from xml.sax.saxutils import escape, quoteattr

from grounding.batch import Tally
from grounding.exports.explanations import DOUBTFUL_LABEL, LABELS, explain
from grounding.report import AnswerStatus, Report

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _xml(text: str) -> str:
    return _NOT_XML.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def junit(tally: Tally, outcomes: Iterable[tuple[str, str]]) -> Iterator[str]:
    """A test case for each id and outcome. CI servers merge cases of one name, so a repeated id is numbered."""
    yield _junit_head(tally)
    seen: Counter[str] = Counter()
    for given, outcome in outcomes:
        name = first = _xml(given)
        while seen[name]:
            seen[first] += 1
            name = f"{first} ({seen[first]})"
        seen[name] = 1
        yield f'<testcase classname="grounding" name={quoteattr(name)}>{outcome}</testcase>\n'
    yield "</testsuite>\n</testsuites>\n"


def _junit_head(tally: Tally) -> str:
    answers = tally.answers
    counts = (
        f'tests="{answers.total()}" failures="{answers[AnswerStatus.FLAGGED]}" errors="{answers[AnswerStatus.ERROR]}"'
    )
    return (
        f'<?xml version="1.0" encoding="utf-8"?>\n<testsuites {counts}>\n'
        f'<testsuite name="grounding" {counts} skipped="{answers[AnswerStatus.UNCHECKED]}">\n'
        f'<properties><property name="signature" value={quoteattr(_xml(tally.signature))}/></properties>\n'
    )


def junit_outcome(report: Report) -> str:
    if report.error:
        return f"<error message={quoteattr(_xml(report.error))}/>"
    if flagged := [claim for claim in report.claims if claim.flagged]:
        lines = "\n".join(
            f"{LABELS[claim.status]}: {claim.text}\n  {' '.join(explain(claim, report))}" for claim in flagged
        )
        message = f"{len(flagged)} of {len(report.claims)} claims flagged"
        return f'<failure message="{message}">{escape(_xml(lines))}</failure>'
    if doubtful := [claim for claim in report.claims if claim.doubtful]:
        lines = "\n".join(f"{DOUBTFUL_LABEL}: {claim.text}\n  {' '.join(explain(claim, report))}" for claim in doubtful)
        return f"<system-out>{escape(_xml(lines))}</system-out>"
    return "" if report.checked else '<skipped message="no claim to check"/>'
