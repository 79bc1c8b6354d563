"""Finding the verdicts on an answer among all that are known: its own, and those that carry over from others."""

import re
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache, reduce

from grounding.files.cases import Case
from grounding.files.verdicts import Verdict
from grounding.runs.verdicts.carrying import carried, judged_claims, reading_of
from grounding.runs.verdicts.claim_review import in_order, standing_on
from grounding.runs.verdicts.history import History, Verdicts, bare_key, bare_keys, question_of, text_key, with_question

_JudgedClaim = tuple[str, int, list[Verdict]]  # the key of its answer, its number there, and its verdicts


class Known:
    """Histories by the keys of their answers. `used` gathers the keys whose verdicts have applied to some case."""

    def __init__(self, histories: Mapping[str, History]) -> None:
        self.histories, self.used = histories, set[str]()
        self._by_question, self._by_answer = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
        for key, history in histories.items():
            self._by_question[question_of(history.case)].append(key)
            self._by_answer[history.case.answer].append(key)
        self._is_damaged = any(history.case.error for history in histories.values())  # then only a key can tell
        self._undone = frozenset[str]().union(*(history.undone for history in histories.values()))
        self._claims: dict[str, list[tuple[frozenset[str], _JudgedClaim]]] = {}

    def may_apply(self, case: Case) -> bool:
        """A quick test, which passes wherever a history is of the case's text or has a claim of it."""
        return self._is_damaged or case.answer in self._by_answer or any(self._candidates(case))

    def own(self, case: Case) -> dict[str, History]:
        """What was said of this very answer and these chunks, by the keys that it is under.

        A verdict from before they were tied to the question also applies where either text has none.
        """
        bares, question = bare_keys(case), question_of(case)
        exact, unasked = ({with_question(bare, asked) for bare in bares} for asked in (question, None))
        if not question:
            unasked = {k for k in self._by_answer.get(case.answer, ()) if bare_key(self.histories[k].case) in bares}
        found = {key: self.histories[key]._replace(case=case) for key in exact & self.histories.keys()}
        for key in (unasked - exact) & self.histories.keys():
            _, verdicts, undone = self.histories[key]
            if early := tuple(replace(one, early=False) for one in verdicts if one.early):
                found[key] = History(case, early, undone)
        return found

    def history(self, case: Case) -> History:
        """The case's own verdicts and, on its claims that have none, those that carry over."""
        self.used.update(own := self.own(case))
        history = reduce(History.merged, own.values(), History(case))
        given = [verdict for verdict in history.verdicts if not verdict.carried]
        moved: dict[int, History] = {}
        for key, number, verdicts in self._candidates(case):
            is_new = key not in own or any(verdict.carried for verdict in verdicts)
            for one in carried(self.histories[key].case, number, verdicts, case) if is_new else ():
                self.used.add(key)
                if one.id not in self._undone and not standing_on(case.answer[one.start : one.end], one.start, given):
                    moved[one.start] = moved.get(one.start, History(case)).merged(History(case, (one,)))
        return history._replace(verdicts=tuple(in_order([*given, *(v for h in moved.values() for v in h.verdicts)])))

    def _candidates(self, case: Case) -> Iterator[_JudgedClaim]:
        """The judged claims of answers to the same question whose words are all in this one."""
        if (question := question_of(case)) not in self._by_question or case.error:
            return
        if question not in self._claims:
            self._claims[question] = [
                (_words(reading_of(judged).wordings[number].text), (key, number, given))
                for key in self._by_question[question]
                for judged, verdicts, _ in [self.histories[key]]
                for number, given in judged_claims(judged, verdicts)
            ]
        words = _words(case.answer)
        yield from (claim for needed, claim in self._claims[question] if needed <= words)


@lru_cache(maxsize=1 << 15)
def _words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", text))


class Following:
    """The verdicts on a file's answers. As the store changes, only the answers that a change may reach are read."""

    def __init__(self, cases: Iterable[Case], enclosed: Mapping[str, History]) -> None:
        """`enclosed` are the histories that came in the file."""
        self._cases = {text_key(case): case for case in cases if case.error is None}
        self.enclosed, self._lock = enclosed, threading.Lock()
        self._stored: Mapping[str, History] | None = None
        self.known = Known({})
        self.verdicts: Verdicts = {}

    def update(self, stored: Mapping[str, History]) -> Verdicts:
        """The verdicts under the `stored` histories. Those that have not changed are the same objects as before."""
        with self._lock:
            if stored is not self._stored:
                old, new = self.known.histories, joined(stored, self.enclosed)
                keys = {key for key in {*old, *new} if old.get(key) != new.get(key)}
                changes = [Known({key: side[key] for key in keys if key in side}) for side in (old, new)]
                self.known, found = Known(new), dict(self.verdicts)
                for key, case in self._cases.items():
                    if key in keys or changes[0].may_apply(case) or changes[1].may_apply(case):
                        found[key] = self.known.history(case).verdicts
                self._stored, self.verdicts = stored, {key: given for key, given in found.items() if given}
            return self.verdicts

    def own_keys(self) -> set[str]:
        """The keys under which the verdicts that were given on these very answers are kept."""
        return {*self._cases, *(key for one in self.verdicts for key in self.known.own(self._cases[one]))}


def joined(stored: Mapping[str, History], others: Mapping[str, History]) -> dict[str, History]:
    """Two sets of histories by key, as one."""
    return {**stored, **{key: one.merged(stored.get(key, one)) for key, one in others.items()}}
