"""A report as JUnit XML, with a test case an answer."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

from grounding.files.json_output import as_json
from grounding.reading.text.wording import counted
from grounding.report import AnswerStatus
from grounding.runs.batch import Result
from grounding.runs.gate import Limits
from grounding.runs.totals import Tally, Totals, tally_of
from grounding.runs.verdicts.claim_review import after_review, claim_reviews, is_raised
from grounding.views.explanations import badge, explain
from grounding.views.verdicts import say_claim_review, say_review_statuses

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _xml(text: str) -> str:
    return _NOT_XML.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


class Piece(NamedTuple):
    """What an answer's test case needs. Whether it fails is known only once the whole run is."""

    id: str
    tally: Tally
    error: str | None
    flagged: list[str]
    noted: list[str]  # doubtful or judged claims that are not flagged


def piece(result: Result) -> str:
    """The answer's `Piece` after any verdicts, as a line of JSON."""
    case, report = result
    flagged, noted = list[str](), list[str]()
    for claim, review in zip(report.claims, claim_reviews(report, case.verdicts), strict=True):
        if is_raised(claim) or claim.outdated or review.verdicts:
            lines = [" ".join(explain(claim, report)), *say_claim_review(review, is_raised(claim), report.answer)]
            said = "\n  ".join([f"{badge(claim).label}: {claim.text}", *filter(None, lines)])
            (flagged if review.applied(claim).flagged else noted).append(said)
    return as_json([case.id, tally_of(after_review(report, case.verdicts)), report.error, flagged, noted]) + "\n"


def junit(totals: Totals, lines: Iterable[str], limits: Limits | None, holds: str) -> Iterator[str]:
    """The document. A case fails if its answer fails the gate or, without a gate, is flagged."""
    share = totals.supported_share

    def fails(tally: Tally) -> bool:
        is_blamed = limits.blames(tally, share) if limits else tally.status == AnswerStatus.FLAGGED
        return is_blamed and tally.status != AnswerStatus.ERROR

    about = {"signature": totals.signature} | ({"selection": holds} if holds else {})
    about |= {"review": say_review_statuses(totals.review_statuses)} if totals.judged else {}
    about |= {"gate": str(limits.decide(totals))} if limits else {}
    counts = f'tests="{totals.answers.total()}" failures="{totals.sum(fails)}" '
    counts += f'errors="{totals.answers[AnswerStatus.ERROR]}"'
    skipped = totals.sum(lambda tally: tally.status == AnswerStatus.UNCHECKED and not fails(tally))
    yield f'<?xml version="1.0" encoding="utf-8"?>\n<testsuites {counts}>\n'
    yield f'<testsuite name="grounding" {counts} skipped="{skipped}">\n{_properties(about)}\n'
    seen: Counter[str] = Counter()
    for given, tally, *rest in map(json.loads, lines):
        name = first = _xml(given)
        while seen[name]:  # or CI servers would merge the cases of a repeated id
            seen[first] += 1
            name = f"{first} ({seen[first]})"
        seen[name], one = 1, Piece(given, Tally(*tally), *rest)
        content = _content(one, fails(one.tally), about.get("gate", ""))
        yield f'<testcase classname="grounding" name={quoteattr(name)}>{content}</testcase>\n'
    yield "</testsuite>\n</testsuites>\n"


def _properties(values: Mapping[str, str]) -> str:
    listed = (f'<property name="{name}" value={quoteattr(_xml(value))}/>' for name, value in values.items())
    return f"<properties>{''.join(listed)}</properties>"


def _content(one: Piece, fails: bool, gate: str) -> str:
    if one.error:
        return f"<error message={quoteattr(_xml(one.error))}/>"
    tally, content, output = one.tally, _properties({"outcome": one.tally.outcome}), one.flagged + one.noted
    unchecked = counted(tally.unverified, "unverified claim") if tally.unverified else "no claim to check"
    if fails:
        message = f"{len(one.flagged)} of {tally.checked + tally.skipped} claims flagged" if one.flagged else gate
        blamed, output = (one.flagged, one.noted) if one.flagged else (one.noted, [])
        content += f"<failure message={quoteattr(message)}>{_lines(blamed)}</failure>"
    elif tally.status == AnswerStatus.UNCHECKED:
        content += f'<skipped message="{unchecked}"/>'
    return content + (f"<system-out>{_lines(output)}</system-out>" if output else "")


def _lines(texts: Iterable[str]) -> str:
    return escape(_xml("\n".join(texts)))
