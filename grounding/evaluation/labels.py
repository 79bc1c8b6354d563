"""Labels in a file (`grounded`, `claims`, `spans`), and verdicts written as such a file."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any, NamedTuple

from grounding.errors import InputError
from grounding.exports.json_report import as_json
from grounding.files.cases import Case
from grounding.files.chunk_values import is_empty
from grounding.files.columns import plain
from grounding.files.literals import read_literal
from grounding.review.verdicts import Verdict, current, text_key

_TRUTHS = dict.fromkeys(("true", "yes", "y", "1", "1.0"), True) | dict.fromkeys(("false", "no", "n", "0", "0.0"), False)


class Label(NamedTuple):
    start: int
    end: int
    backed: bool


class Labels(NamedTuple):
    """`spans` are the only faults of the answer; `claims` say nothing of the text outside them."""

    grounded: bool | None = None
    claims: tuple[Label, ...] = ()
    spans: tuple[Label, ...] | None = None


def read_labels(case: Case) -> Labels:
    values = {plain(name): value for name, value in case.extra.items() if not is_empty(value)}
    grounded = _truth(values["grounded"], "grounded", case) if "grounded" in values else None
    claims = [
        _range(item, case, "claims", _truth(item.get("supported"), "supported", case))
        for item in _items(values, "claims", case)
    ]
    spans = [_range(item, case, "spans", False) for item in _items(values, "spans", case)]
    return Labels(grounded, tuple(claims), tuple(spans) if "spans" in values else None)


def with_verdicts(labels: Labels, verdicts: Sequence[Verdict]) -> Labels:
    """Verdicts replace the file's labels where they overlap. Where reviewers disagree, "not backed" stands."""
    if not verdicts:
        return labels
    given = _agreed(verdicts)
    kept = [label for label in labels.claims if not any(overlaps(label, other) for other in given)]
    return Labels(labels.grounded, (*kept, *given), labels.spans)


def overlaps(a: Any, b: Any) -> bool:
    return bool(a.start < b.end and b.start < a.end)


def _agreed(verdicts: Sequence[Verdict]) -> list[Label]:
    standing = current(verdicts)
    backed: dict[tuple[int, int], bool] = {}
    for i, verdict in enumerate(standing):
        if not any(later.reviewer == verdict.reviewer and overlaps(later, verdict) for later in standing[i + 1 :]):
            backed[verdict.start, verdict.end] = backed.get((verdict.start, verdict.end), True) and verdict.backed
    return [Label(*span, value) for span, value in sorted(backed.items())]


def labelled_lines(judged: Iterable[tuple[Case, Sequence[Verdict]]]) -> Iterator[str]:
    """JSON Lines with one `claims` label a range, and under `verdicts` who said what."""
    for case, verdicts in judged:
        claims = [
            {"start": start, "end": end, "text": case.answer[start:end], "supported": backed}
            for start, end, backed in _agreed(verdicts)
        ]
        yield as_json(case.to_dict() | {"claims": claims, "verdicts": [asdict(verdict) for verdict in verdicts]}) + "\n"


def read_verdicts(case: Case) -> list[Verdict]:
    """The verdicts of an exported file. Plain `claims` labels become verdicts of the reviewer "imported"."""
    if case.error:
        raise InputError(case.error)
    items = _items(case.extra, "verdicts", case)
    if not items:
        items = [
            {"start": start, "end": end, "backed": backed, "reviewer": "imported"}
            for start, end, backed in read_labels(case).claims
        ]
    verdicts = []
    for item in items:
        label = _range(item, case, "verdicts", _truth(item.get("backed"), "backed", case))
        texts = {name: str(item.get(name) or "") for name in ("reviewer", "note", "signature", "at", "id")}
        # The same label gets the same id, so importing a file twice adds nothing.
        texts["id"] = (
            texts["id"] or hashlib.sha256(json.dumps([text_key(case), label, texts]).encode()).hexdigest()[:32]
        )
        verdicts.append(Verdict(label.start, label.end, label.backed, **texts))
    return verdicts


def _truth(value: Any, name: str, case: Case) -> bool:
    truth = _TRUTHS.get(str(value).strip().lower())
    if truth is None:
        raise InputError(f"{case.place}: {name} must be true or false, not {str(value)[:40]!r}.")
    return truth


def _items(values: dict[str, Any], name: str, case: Case) -> list[dict[str, Any]]:
    items = values.get(name) or []
    if isinstance(items, str):
        with suppress(ValueError):
            items = read_literal(items)
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise InputError(f"{case.place}: {name} must be a list of objects with a start and an end.")
    return items


def _range(item: dict[str, Any], case: Case, name: str, backed: bool) -> Label:
    start, end, text = item.get("start"), item.get("end"), item.get("text")
    if start is None and isinstance(text, str) and text and case.answer.count(text) == 1:
        start = case.answer.index(text)
        end = start + len(text)
    if not isinstance(start, int) or not isinstance(end, int) or not 0 <= start <= end <= len(case.answer):
        raise InputError(
            f"{case.place}: {name} has the range {start} to {end}, "
            f"which is not within the answer's {len(case.answer)} characters."
        )
    return Label(start, end, backed)
