"""A report as JUnit XML, with a test case an answer."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from grounding.files.json_output import as_json
from grounding.report import AnswerStatus
from grounding.runs.batch import Result
from grounding.runs.gate import Limits
from grounding.runs.totals import Tally, Totals, tally_of
from grounding.runs.verdicts.claim_review import after_review, claim_reviews, is_raised
from grounding.views.explanations import badge, explain
from grounding.views.html.macros import Macros
from grounding.views.verdicts import say_claim_review, say_review_statuses

_macros = Macros("views/templates/junit.xml")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _xml(text: str) -> str:
    return _NOT_XML.sub(lambda match: match[0].encode("unicode_escape").decode(), str(text))


def piece(result: Result) -> str:
    """What an answer's test case needs, as a line of JSON. Whether it fails is known only once the whole run is."""
    case, report = result
    flagged, noted = list[str](), list[str]()
    for claim, review in zip(report.claims, claim_reviews(report, case.verdicts), strict=True):
        if is_raised(claim) or claim.outdated or review.verdicts:
            lines = [" ".join(explain(claim, report)), *say_claim_review(review, is_raised(claim), report.answer)]
            said = "\n  ".join([f"{badge(claim).label}: {claim.text}", *filter(None, lines)])
            (flagged if review.applied(claim).flagged else noted).append(said)
    return as_json([case.id, tally_of(after_review(report, case.verdicts)), report.error, flagged, noted]) + "\n"


def junit(totals: Totals, lines: Iterable[str], limits: Limits | None, holds: str) -> Iterator[str]:
    """The document, piece by piece. A case fails if its answer fails the gate or, without a gate, is flagged."""
    share = totals.supported_share

    def fails(tally: Tally) -> bool:
        is_blamed = limits.blames(tally, share) if limits else tally.status == AnswerStatus.FLAGGED
        return is_blamed and tally.status != AnswerStatus.ERROR

    about = {"signature": totals.signature} | ({"selection": holds} if holds else {})
    about |= {"review": say_review_statuses(totals.review_statuses)} if totals.judged else {}
    about |= {"gate": str(limits.decide(totals))} if limits else {}
    counts = {
        "tests": totals.answers.total(),
        "failures": totals.sum(fails),
        "errors": totals.answers[AnswerStatus.ERROR],
    }
    skipped = totals.sum(lambda tally: tally.status == AnswerStatus.UNCHECKED and not fails(tally))
    head, tail = _xml(_macros.suite(counts, skipped, about)).split("<!--cases-->")
    yield head
    seen: Counter[str] = Counter()
    for given, tally, *rest in map(json.loads, lines):
        name = first = _xml(given)
        while seen[name]:  # or CI servers would merge the cases of a repeated id
            seen[first] += 1
            name = f"{first} ({seen[first]})"
        seen[name], tally = 1, Tally(*tally)
        yield _xml(_macros.case(name, tally, *rest, fails(tally), about.get("gate", "")))
    yield tail
