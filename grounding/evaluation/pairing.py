"""Which answer of one run belongs with which of another."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from grounding.batch import Result
from grounding.errors import InputError
from grounding.files.cases import Case

UNPAIRED = {"before": "Only before, so counted as lost", "after": "Only after, so not compared"}
_NAMED = 5


@dataclass(frozen=True, slots=True)
class Pairing:
    """Positions in the two runs. `notices` name the pairs, made or refused, that a person should know of."""

    rows: list[tuple[int, int]]
    only_before: list[int]
    only_after: list[int]
    notices: list[str]


def pair_runs(before: Sequence[Result], after: Sequence[Result]) -> Pairing:
    """By id and question, then by question, then by id. Repeats pair up in order; a bad row pairs with nothing."""
    left = [
        {i: case for i, (case, report) in enumerate(run) if report.error is None or case.scorer_failed}
        for run in (before, after)
    ]

    def take(
        key: Callable[[Case], Hashable], fits: Callable[[Case, Case], bool] | None = None
    ) -> list[tuple[int, int]]:
        first, second = (_numbered(cases, key) for cases in left)
        found = [(place, second[name]) for name, place in first.items() if name in second]
        found = [(i, j) for i, j in found if fits is None or fits(left[0][i], left[1][j])]
        for i, j in found:
            del left[0][i], left[1][j]
        return found

    rows = take(lambda case: _id(case) and _question(case) and (_id(case), _question(case))) + take(_question)
    by_id = take(_id, lambda old, new: not (_is_row_number(old) and _question(old) and _question(new)))
    rows += by_id
    if not rows:
        raise InputError("No answer of one file has a partner in the other. They are paired by question, or by id.")
    olds, news = [before[i].case for i, _ in by_id], [after[j].case for _, j in by_id]
    moved = [before[i].case for i, j in rows if _id(before[i].case) != _id(after[j].case)]
    unscored = {i for i, j in rows if before[i].case.scorer_failed or after[j].case.scorer_failed}
    if len(unscored) == len(rows):
        raise InputError("The scorer failed on every pair of answers, so nothing can be compared.")
    doubts = {
        "Not compared, since the scorer failed on them": [before[i].case for i in sorted(unscored)],
        "Paired by question, since their ids differ": [case for case in moved if case.has_id],
        "Paired by id, though their questions differ": [
            old for old, new in zip(olds, news, strict=True) if _question(old) and _question(new)
        ],
        "Paired by an id that may be only a row number, with no question to confirm it": [
            *filter(_is_row_number, olds)
        ],
        "Not paired, since the same number stands for another question": [left[0][i] for i in _shared_ids(*left)],
    }
    lost = sorted(set(range(len(before))) - {i for i, _ in rows})
    added = sorted(set(range(len(after))) - {j for _, j in rows})
    rows = [(i, j) for i, j in rows if i not in unscored]
    return Pairing(sorted(rows), lost, added, [f"{why}: {_ids(cases)}." for why, cases in doubts.items() if cases])


def _id(case: Case) -> str | None:
    return case.id if case.has_id else None


def _question(case: Case) -> str | None:
    return " ".join((case.question or "").casefold().split()) or None


def _is_row_number(case: Case) -> bool:
    return case.id.removesuffix(".0").isdigit()


def _shared_ids(before: dict[int, Case], after: dict[int, Case]) -> list[int]:
    later = set(map(_id, after.values())) - {None}
    return [place for place, case in before.items() if _id(case) in later]


def _ids(cases: Sequence[Case]) -> str:
    more = f" and {len(cases) - _NAMED:,} more" if len(cases) > _NAMED else ""
    return ", ".join(case.id for case in cases[:_NAMED]) + more


def _numbered(cases: dict[int, Case], key: Callable[[Case], Hashable]) -> dict[tuple[Hashable, int], int]:
    seen: Counter[Hashable] = Counter()
    places = {}
    for place, case in cases.items():
        if name := key(case):
            seen[name] += 1
            places[name, seen[name]] = place
    return places
