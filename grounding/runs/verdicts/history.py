"""The history of one answer's verdicts, which merges to the same in any order and any number of times."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from grounding.files.cases import Case
from grounding.files.verdicts import Verdict
from grounding.runs.verdicts.claim_review import in_order

Verdicts = Mapping[str, tuple[Verdict, ...]]  # by the key of their answer
_UNSIGNED: dict[str, Any] = {"reviewer": "", "renamed": "", "store": ""}


def question_of(case: Case) -> str:
    return (case.question or "").strip()


def text_key(case: Case) -> str:
    """The key that verdicts are kept under: a hash of the question, the answer and its chunks, never an id or a row."""
    return with_question(bare_key(case), case.question)


def with_question(bare: str, question: str | None) -> str:
    return hashlib.sha256((bare + json.dumps((question or "").strip())).encode()).hexdigest()


def bare_key(case: Case) -> str:
    """The key of the answer and its chunks alone. Undone ids and samples go by it, as all did in earlier releases."""
    return hashlib.sha256(json.dumps([case.answer, *(chunk.text for chunk in case.chunks)]).encode()).hexdigest()


def bare_keys(case: Case) -> list[str]:
    """The answer's bare keys: with its chunks as they are read now, and as earlier releases read them."""
    return [bare_key(case), *([bare_key(replace(case, chunks=case.uncut))] if case.uncut else [])]


class History(NamedTuple):
    """An answer's verdicts, and the ids of those `undone`, kept so that no merge brings one back."""

    case: Case
    verdicts: tuple[Verdict, ...] = ()
    undone: frozenset[str] = frozenset()

    def merged(self, other: "History") -> "History":
        undone, kept = self.undone | other.undone, dict[str, Verdict]()
        for verdict in (*self.verdicts, *other.verdicts):
            if verdict.id not in undone:
                kept[verdict.id] = _joined(kept.get(verdict.id, verdict), verdict)
        return History(self.case, tuple(in_order(kept.values())), undone)


def _joined(one: Verdict, other: Verdict) -> Verdict:
    """Two copies of a verdict as one. They differ if only one has its store, or its reviewer's latest name."""
    if one == other:
        return one
    rest = min(one, other, key=lambda copy: (copy.carried, not copy.early, repr(replace(copy, **_UNSIGNED))))
    renamed, reviewer = max((copy.renamed, copy.reviewer) for copy in (one, other))
    return replace(rest, reviewer=reviewer, renamed=renamed, store=max(one.store, other.store))


def by_answer(histories: Iterable[History]) -> dict[str, History]:
    found: dict[str, History] = {}
    for history in histories:
        key = text_key(history.case)
        found[key] = found.get(key, History(history.case)).merged(history)
    return found
