"""A report as JSON, with a record an answer."""

import json
import math
import re
from collections.abc import Mapping
from typing import Any

from grounding.batch import Result
from grounding.exports.inert import inert
from grounding.exports.rulings import verdict_name
from grounding.report import Claim
from grounding.verdicts import Standing, Verdict, after_review, is_raised, standings

_NOT_ONE_LINE = re.compile("[\u2028\u2029\ud800-\udfff]")


def as_json(value: Any) -> str:
    """Strict JSON on one line, whatever a file's other columns held."""
    try:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False, default=str)
    except (ValueError, TypeError):
        text = json.dumps(_strict(value), ensure_ascii=False, default=str)
    return inert(_NOT_ONE_LINE.sub(lambda match: _escaped(match[0]), text), _escaped)


def _escaped(char: str) -> str:
    return f"\\u{ord(char):04x}"


def _strict(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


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


def word_records(verdict: Verdict, answer: str) -> list[dict[str, Any]]:
    return [{"start": start, "end": end, "text": answer[start:end]} for start, end in verdict.words]
