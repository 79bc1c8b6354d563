"""Which answer of one run belongs with which of another."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass

from grounding.errors import InputError, first_few
from grounding.files.cases import Case
from grounding.runs.batch import Result

UNPAIRED = {"before": "Only before, so counted as lost", "after": "Only after, so not compared"}

Cases = dict[int, Case]  # by their position
Pairs = list[tuple[int, int]]


@dataclass(frozen=True, slots=True)
class Pairing:
    """The paired and unpaired positions of two runs. `notices` name the pairs that a person should know of."""

    rows: list[tuple[int, int]]
    pools: list[tuple[list[int], list[int]]]  # rows of one question that cannot be told apart
    only_before: list[int]
    only_after: list[int]
    notices: list[str]


def pair_runs(before: Sequence[Result], after: Sequence[Result]) -> Pairing:
    """Pair answers by id and question, then question, then id. Chunks tell repeats apart; a bad row has no pair."""
    left = [
        {i: case for i, (case, report) in enumerate(run) if report.error is None or case.scorer_failed}
        for run in (before, after)
    ]

    def take(key: Callable[[Case], Hashable], fits: Callable[[Case, Case], bool] | None = None) -> Pairs:
        (first, second), found = (_groups(cases, key) for cases in left), []
        for name in (name for name in first if name in second):
            pairs = _told_apart({i: left[0][i] for i in first[name]}, {j: left[1][j] for j in second[name]})
            for i, j in (pair for pair in pairs if fits is None or fits(left[0][pair[0]], left[1][pair[1]])):
                found.append((i, j))
                del left[0][i], left[1][j]
            old, new = [i for i in first[name] if i in left[0]], [j for j in second[name] if j in left[1]]
            if old and new and len(old + new) > 2:
                pools.append((old, new))
                for cases, places in zip(left, (old, new), strict=True):
                    for place in places:
                        del cases[place]
        return found

    pools: list[tuple[list[int], list[int]]] = []
    rows = take(lambda case: not _is_row_number(case) and _id(case) and _question(case) and (case.id, _question(case)))
    rows += take(_question)
    by_id = take(_id, lambda old, new: not (_is_row_number(old) and _question(old) and _question(new)))
    rows += by_id
    if not (rows or pools):
        raise InputError("No answer of one file has a partner in the other. They are paired by question, or by id.")
    cases_by_id = [(before[i].case, after[j].case) for i, j in by_id]
    reworded = [old for old, new in cases_by_id if _question(old) and _question(new)]
    numbered = [old for old, _ in cases_by_id if _is_row_number(old)]
    pooled = [before[i].case for old, _ in pools for i in old]
    moved = [before[i].case for i, j in rows if _id(before[i].case) != _id(after[j].case)]
    unscored = {i for i, j in rows if before[i].case.scorer_failed or after[j].case.scorer_failed}
    if len(unscored) == len(rows) and not pools:
        raise InputError("The scorer failed on every pair of answers, so nothing can be compared.")
    doubts = {
        "Not compared, since the scorer failed on them": [before[i].case for i in sorted(unscored)],
        "Counted in the share but not paired, since nothing tells their repeats apart": pooled,
        "Paired by question, since their ids differ": [case for case in moved if case.has_id],
        "Paired by id, though their questions differ": reworded,
        "Paired by an id that may be only a row number, with no question to confirm it": numbered,
        "Not paired, since the same number stands for another question": [left[0][i] for i in _shared_ids(*left)],
    }
    lost = sorted(set(range(len(before))) - {i for i, _ in rows} - {i for old, _ in pools for i in old})
    added = sorted(set(range(len(after))) - {j for _, j in rows} - {j for _, new in pools for j in new})
    rows = [(i, j) for i, j in rows if i not in unscored]
    notices = [f"{why}: {first_few([case.id for case in some], len(some))}." for why, some in doubts.items() if some]
    return Pairing(sorted(rows), pools, lost, added, notices)


def _id(case: Case) -> str | None:
    return case.id if case.has_id else None


def _question(case: Case) -> str | None:
    return " ".join((case.question or "").casefold().split()) or None


def _is_row_number(case: Case) -> bool:
    return case.id.removesuffix(".0").isdigit()


def _shared_ids(before: dict[int, Case], after: dict[int, Case]) -> list[int]:
    later = set(map(_id, after.values())) - {None}
    return [place for place, case in before.items() if _id(case) in later]


def _groups(cases: Cases, key: Callable[[Case], Hashable]) -> dict[Hashable, list[int]]:
    found: dict[Hashable, list[int]] = {}
    for place, case in cases.items():
        if name := key(case):
            found.setdefault(name, []).append(place)
    return found


def _told_apart(before: Cases, after: Cases) -> list[tuple[int, int]]:
    """The pairs among rows that share a question or an id. Those that nothing tells apart are left."""
    before, after, found = dict(before), dict(after), list[tuple[int, int]]()

    def take(pairs: Iterable[tuple[int, int]]) -> None:
        for i, j in list(pairs):
            found.append((i, j))
            del before[i], after[j]

    old, new = (_groups(cases, lambda case: (case.answer, _texts(case))) for cases in (before, after))
    take(pair for name in old.keys() & new.keys() for pair in zip(old[name], new[name], strict=False))
    for marks in _MARKS:
        take(_linked(before, after, marks))
    return found


def _linked(before: Cases, after: Cases, marks: Callable[[Case], Iterable[Hashable]]) -> list[tuple[int, int]]:
    """The pairs that have a mark which no other row has, and share no such mark with a third."""
    holders: defaultdict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, cases in enumerate((before, after)):
        for place, case in cases.items():
            for mark in marks(case):
                holders[mark][side].append(place)
    links = {(old[0], new[0]) for old, new in holders.values() if len(old) == len(new) == 1}
    olds, news = Counter(i for i, _ in links), Counter(j for _, j in links)
    return [(i, j) for i, j in links if olds[i] == news[j] == 1]


def _texts(case: Case) -> frozenset[str]:
    return frozenset(chunk.text for chunk in case.chunks)


# In order: all its chunks, any one of them, its id, and being the only one left.
_MARKS: tuple[Callable[[Case], Iterable[Hashable]], ...] = (
    lambda case: [_texts(case)],
    _texts,
    lambda case: filter(None, [_id(case)]),
    lambda _: [None],
)
