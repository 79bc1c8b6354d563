"""What became of the errors that reviewers confirmed, from run to run."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from grounding.runs.batch import Result
from grounding.runs.comparing.pairing import Pairing, pair_runs
from grounding.runs.run import Run
from grounding.runs.verdicts.carrying import reading_of
from grounding.runs.verdicts.claim_review import ClaimReview, claim_review_of, is_raised

_ALIKE = 0.5  # of an error's words, in a claim that may be the same error in other words


class Fate(StrEnum):
    FIXED = "fixed"
    STILL_THERE = "still there"
    CAME_BACK = "came back"
    APPEARED = "came back or new"  # it was judged on this very answer, so nothing says that an earlier run had it
    UNCLEAR = "to look at again"  # reworded and still flagged, on new evidence, or in an answer that says nothing now


class Error(NamedTuple):
    """A claim that was judged not backed, with the id of its answer."""

    id: str
    claim: str
    fate: Fate


def follow_errors(runs: Sequence[Run], pairing: Pairing, threshold: float) -> list[Error]:
    """The confirmed errors of the first run and of the last, with what became of each."""
    if not any(run.verdicts for run in runs):
        return []
    ends = [[run.at(row, threshold) for row in range(len(run.results))] for run in (runs[0], runs[-1])]
    between = [(run, dict(pair_runs(runs[-1].results, run.results).rows)) for run in runs[1:-1]]
    groups = [*(([old], [new]) for old, new in pairing.rows), *pairing.pools]
    groups += [*(([row], []) for row in pairing.only_before), *(([], [row]) for row in pairing.only_after)]
    found = []
    for old_rows, new_rows in groups:
        before, after = [ends[0][row] for row in old_rows], [ends[1][row] for row in new_rows]
        middle = [run.results[rows[row]] for run, rows in between for row in new_rows if row in rows]
        earlier, later = _errors(before), _errors(after)
        for wording, (result, number, review) in (earlier | later).items():
            if wording not in later:
                fate = Fate.FIXED if _is_gone(result, number, after) else Fate.UNCLEAR
            elif _has(before, wording):
                fate = Fate.STILL_THERE if all(_has([one], wording) for one in middle) else Fate.CAME_BACK
            else:
                fate = Fate.CAME_BACK if review.is_carried and before else Fate.APPEARED
            found.append(Error(result.case.id, reading_of(result.case).claims[number].text, fate))
    return sorted(found, key=lambda error: list(Fate).index(error.fate))


def _reviews(result: Result) -> Iterator[ClaimReview]:
    return (claim_review_of(claim.text, claim.start, result.case.verdicts) for claim in reading_of(result.case).claims)


def _errors(results: Sequence[Result]) -> dict[object, tuple[Result, int, ClaimReview]]:
    return {
        reading_of(result.case).wordings[number]: (result, number, review)
        for result in results
        for number, review in enumerate(_reviews(result) if result.case.verdicts else ())
        if review.backed is False
    }


def _has(results: Sequence[Result], wording: object) -> bool:
    return any(wording in reading_of(case).wordings for case, report in results if report.error is None)


def _is_gone(result: Result, number: int, later: Sequence[Result]) -> bool:
    """Whether the later answers state something, and have neither this claim nor a flagged one like it, unjudged."""
    if not (later and all(report.checked for _, report in later)):
        return False
    old = reading_of(result.case)
    words = old.words(number)
    for one in later:
        new = reading_of(one.case)
        raised = {claim.start for claim in one.report.claims if is_raised(claim)}
        for place, review in enumerate(_reviews(one)):
            is_alike = new.claims[place].start in raised and len(words & new.words(place)) >= _ALIKE * len(words)
            if not review.backed and (is_alike or new.wordings[place] == old.wordings[number]):
                return False
    return True
