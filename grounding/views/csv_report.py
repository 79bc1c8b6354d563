"""A report as CSV, with a row a claim."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

from grounding.files.inert import inert
from grounding.files.json_output import as_json
from grounding.report import Kind, Status
from grounding.runs.batch import Result
from grounding.runs.verdicts.claim_review import after_review, claim_reviews, is_raised
from grounding.views.explanations import explain
from grounding.views.verdicts import RULINGS, verdict_name

CSV_COLUMNS = (
    "id", "answer_status", "claim", "status", "score", "why", "missing_words", "wrong_numbers", "expected", "cites",
    "citation", "evidence", "start", "end", "question", "signature", "doubtful", "outcome",
)  # fmt: skip
REVIEW_COLUMNS = (
    "verdict", "review", "reviewed_status", "reviewed_answer_status", "reviewers", "notes", "words_at_fault",
    "reviewed_outcome",
)  # fmt: skip
_WORDS = (Kind.WORD, Kind.NAME, Kind.IDENTIFIER)
# A spreadsheet that splits on semicolons or tabs also starts a cell after those, and after a line break.
_FORMULA = re.compile(r'\A(?=[\t\r\n])|(?:\A|(?<=[;\t\n]))(?=[ "]*+[=+\-@＝＋－＠])|\A(?=\s*+[=+\-@＝＋－＠])')


def csv_lines(rows: Iterable[Sequence[Any]]) -> str:
    """The rows as CSV. A text that a spreadsheet would run as a formula gets an apostrophe before it."""

    def as_text(cell: Any) -> Any:
        text = as_json(cell) if isinstance(cell, list | dict) else cell
        return _FORMULA.sub("'", inert(text)) if isinstance(text, str) else text

    out = io.StringIO()
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows(map(as_text, row) for row in rows)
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
            "; ".join(finding.text for finding in claim.findings if finding.kind in _WORDS),
            "; ".join(finding.text for finding in numbers), "; ".join(finding.expected or "?" for finding in numbers),
            " ".join(map(str, claim.cites)), str(claim.citation),
            " ".join(f"[{e.chunk}] {report.chunks[e.chunk - 1].text[e.start : e.end]}" for e in claim.evidence),
            claim.start, claim.end, case.question, report.signature, claim.doubtful,
        ])  # fmt: skip
    rows = rows or [[None, None, None, report.error, *[None] * 8, case.question, report.signature, None]]
    return [[case.id, str(report.status), *row, report.outcome] for row in rows]


def review_rows(result: Result) -> list[list[Any]]:
    """The cells under REVIEW_COLUMNS, for the same rows as `claim_rows` gives."""
    case, report = result
    reviewed = after_review(report, case.verdicts)
    status = str(reviewed.status)
    rows = [
        [
            verdict_name(review), review.review_status(is_raised(claim)), review.applied(claim).status, status,
            "; ".join(f"{one.name}{' (carried)' * one.carried}: {RULINGS[one.ruling]}" for one in review.verdicts),
            "; ".join(f"{verdict.name}: {verdict.note}" for verdict in review.verdicts if verdict.note),
            "; ".join(report.answer[start:end] for verdict in review.in_force for start, end in verdict.words),
        ]
        for claim, review in zip(report.claims, claim_reviews(report, case.verdicts), strict=True)
    ]  # fmt: skip
    return [[*row, reviewed.outcome] for row in rows or [[None, None, None, status, None, None, None]]]
