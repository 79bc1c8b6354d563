"""Reports for other programs: JSON, CSV and JUnit XML."""

import csv
import io
import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from grounding.batch import Result, Tally
from grounding.exports.explanations import LABELS, explain
from grounding.report import AnswerStatus, Kind, Report, Status

CSV_COLUMNS = (
    "id", "answer_status", "claim", "status", "score", "why", "missing_words", "wrong_numbers", "expected", "cites",
    "citation", "evidence", "start", "end", "question", "signature",
)  # fmt: skip
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NOT_ONE_LINE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def as_json(value: Any) -> str:
    """Strict JSON on one line, whatever a file's other columns held."""
    try:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False, default=str)
    except (ValueError, TypeError):
        text = json.dumps(_strict(value), ensure_ascii=False, default=str)
    return _NOT_ONE_LINE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def _strict(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def json_record(result: Result) -> str:
    case, report = result
    record = {"id": case.id, **report.to_dict()}
    if about := [
        {"chunk": n, "title": c.title, "source": c.source, "page": c.page, "date": c.date}
        for n, c in enumerate(report.chunks, 1)
        if c.label
    ]:
        record["sources"] = about
    return as_json(record | {"columns": case.extra} if case.extra else record)


def csv_lines(rows: Iterable[Sequence[Any]]) -> str:
    """A text that a spreadsheet would run as a formula gets an apostrophe before it."""

    def inert(cell: Any) -> Any:
        text = as_json(cell) if isinstance(cell, list | dict) else cell
        return f"'{text}" if isinstance(text, str) and _FORMULA.match(text) else text

    out = io.StringIO()
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows(map(inert, row) for row in rows)
    return out.getvalue()


def claim_rows(result: Result) -> list[list[Any]]:
    """A row a claim, under CSV_COLUMNS. An answer with no claims keeps one row."""
    case, report = result
    rows = []
    for claim in report.claims:
        numbers = [finding for finding in claim.findings if finding.kind is Kind.NUMBER]
        rows.append([
            claim.text, str(claim.status), None if claim.status is Status.SKIPPED else claim.score,
            " ".join(explain(claim, report)),
            "; ".join(finding.text for finding in claim.findings if finding.kind in (Kind.WORD, Kind.NAME)),
            "; ".join(finding.text for finding in numbers), "; ".join(finding.expected or "?" for finding in numbers),
            " ".join(map(str, claim.cites)), str(claim.citation),
            " ".join(f"[{e.chunk}] {report.chunks[e.chunk - 1].text[e.start : e.end]}" for e in claim.evidence),
            claim.start, claim.end,
        ])  # fmt: skip
    rows = rows or [[None, None, None, report.error, *[None] * 8]]
    return [[case.id, str(report.status), *row, case.question, report.signature] for row in rows]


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
    return "" if report.checked else '<skipped message="no claim to check"/>'
