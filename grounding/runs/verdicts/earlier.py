"""Finding an answer's verdicts among stored ones, of which earlier releases may have read that answer otherwise."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from grounding.files.cases import Case
from grounding.runs.verdicts.history import History, bare_key, question_of


def bare_keys(case: Case) -> list[str]:
    """The answer's keys without its question: with its chunks as read now, and as earlier releases read them."""
    return [bare_key(case), *([bare_key(replace(case, chunks=case.uncut))] if case.uncut else [])]


class Stored:
    """Stored answers by their keys, and a way to `read` the history of each."""

    def __init__(self, answers: Mapping[str, Case], read: Callable[[str], History]) -> None:
        self._read = read
        self._questions: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for key, old in answers.items():
            self._questions[bare_key(old)][key] = question_of(old)

    def histories(self, case: Case) -> Iterator[tuple[str, History]]:
        """What applies to the case of each stored answer that has its texts, with that answer's key.

        Early verdicts also apply where either has no question. They are then of this one, or they would pass from
        it to every other.
        """
        question = question_of(case)
        for key, asked in (item for bare in bare_keys(case) for item in self._questions.get(bare, {}).items()):
            if asked == question:
                yield key, self._read(key)._replace(case=case)
            elif not (asked and question):
                _, verdicts, undone = self._read(key)
                if (early := tuple(replace(one, early=False) for one in verdicts if one.early)) or undone:
                    yield key, History(case, early, undone)
