"""A report as JSON, with a record an answer."""

from typing import Any

from grounding.files.json_output import as_json
from grounding.files.verdicts import word_records
from grounding.report import Claim
from grounding.runs.batch import Result
from grounding.runs.verdicts.claim_review import ClaimReview, after_review, claim_reviews, is_raised
from grounding.runs.verdicts.exchange import history_fields
from grounding.runs.verdicts.history import History
from grounding.views.verdicts import verdict_name


def json_record(result: Result, with_texts: bool = False) -> str:
    """The answer's record. One `with_texts` can be opened and merged, like a line of exported verdicts."""
    case, report = result
    record = {"id": case.id, **report.to_dict()}
    if case.verdicts and report.error is None:
        reviewed = after_review(report, case.verdicts)
        record |= {"reviewed_status": reviewed.status, "reviewed_outcome": reviewed.outcome}
        reviews = claim_reviews(report, case.verdicts)
        for fields, claim, review in zip(record["claims"], report.claims, reviews, strict=True):
            fields |= _review(claim, review, report.answer)
    if about := [
        {"chunk": n, "title": c.title, "source": c.source, "page": c.page, "date": c.date}
        | ({"date_text": c.date_text} if c.date_text else {})
        for n, c in enumerate(report.chunks, 1)
        if c.label
    ]:
        record["sources"] = about
    if with_texts:
        record |= case.to_dict() | history_fields(History(case, case.verdicts))
    return as_json(record | {"columns": case.extra} if case.extra else record)


def _review(claim: Claim, review: ClaimReview, answer: str) -> dict[str, Any]:
    given = [
        {name: getattr(verdict, name) for name in ("ruling", "reviewer", "note", "at", "carried")}
        | {"words": word_records(verdict, answer), "overruled": verdict not in review.in_force}
        for verdict in review.verdicts
    ]
    return {
        "verdict": verdict_name(review),
        "review": review.review_status(is_raised(claim)),
        "reviewed_status": review.applied(claim).status,
        "verdicts": given,
    }
