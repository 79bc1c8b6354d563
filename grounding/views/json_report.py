"""A report as JSON, with a record an answer."""

from typing import Any

from grounding.files.json_output import as_json
from grounding.files.verdicts import word_records
from grounding.report import Claim
from grounding.runs.batch import Result
from grounding.runs.verdicts.claim_review import Standing, after_review, is_raised, standings
from grounding.views.verdicts import verdict_name


def json_record(result: Result) -> str:
    case, report = result
    record = {"id": case.id, **report.to_dict()}
    if case.verdicts and report.error is None:
        record["reviewed_status"] = after_review(report, case.verdicts).status
        for fields, claim, standing in zip(
            record["claims"], report.claims, standings(report, case.verdicts), strict=True
        ):
            fields |= _review(claim, standing, report.answer)
    if about := [
        {"chunk": n, "title": c.title, "source": c.source, "page": c.page, "date": c.date}
        | ({"date_text": c.date_text} if c.date_text else {})
        for n, c in enumerate(report.chunks, 1)
        if c.label
    ]:
        record["sources"] = about
    return as_json(record | {"columns": case.extra} if case.extra else record)


def _review(claim: Claim, standing: Standing, answer: str) -> dict[str, Any]:
    given = [
        {name: getattr(verdict, name) for name in ("ruling", "reviewer", "note", "at")}
        | {"words": word_records(verdict, answer), "overruled": verdict not in standing.in_force}
        for verdict in standing.verdicts
    ]
    return {
        "verdict": verdict_name(standing),
        "review": standing.upshot(is_raised(claim)),
        "reviewed_status": standing.applied(claim).status,
        "verdicts": given,
    }
