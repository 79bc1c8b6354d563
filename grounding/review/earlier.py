"""Finding an answer's verdicts among stored ones, of which earlier releases may have read that answer otherwise.

Those releases tied a verdict to no question, left some contexts uncut, and took more of a record for its chunks.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from grounding.files.cases import Case, Reader
from grounding.files.nested import DEEPEST, parsed
from grounding.files.opening import InputFile
from grounding.lazy import lazy
from grounding.review.ledger import Ledger, bare_key, question_of


class LeftOut:
    """The text that files hold and that none of their answers is read to have, such as a failed tool's result.

    They are read again only when asked, which a pipe cannot be.
    """

    def __init__(self, files: Sequence[InputFile] = (), reader: Reader | None = None) -> None:
        self._files = [file for file in files if file.data is not None or Path(file.name).is_file()]
        self._reader = replace(reader or Reader(), notify=lambda _: None)

    def explains(self, old: Case, case: Case) -> bool:
        """Whether the case has the old chunks in their order, but for some that its file still holds."""
        wanted, dropped = [chunk.text for chunk in reversed(case.chunks)], []
        for chunk in old.chunks:
            if wanted[-1:] == [chunk.text]:
                wanted.pop()
            else:
                dropped.append(chunk.text)
        return not wanted and all(map(self._holds, dropped))

    def _holds(self, text: str) -> bool:
        parts = [text] if parsed(text) is not text else text.splitlines()  # a reader adds a record's fields as lines
        lines = [f" {words} " for part in parts if (words := _words(part))]
        written, read = self._texts
        return not lines or (all(line in written for line in lines) and not all(line in read for line in lines))

    @lazy
    def _texts(self) -> tuple[str, str]:
        written = (row.values for file in self._files for row in self._reader.rows(file))
        read = (
            [case.question, case.answer, *(chunk.text for chunk in case.chunks)]
            for file in self._files
            for case in self._reader.read(file)
        )
        return f" {' '.join(map(_words, written))} ", f" {' '.join(map(_words, read))} "


def _words(value: object, depth: int = 0) -> str:
    """Its words in order, however it is quoted or nested."""
    if isinstance(value := parsed(value), Mapping):
        value = [part for pair in value.items() for part in pair]
    if isinstance(value, list) and depth < DEEPEST:
        return " ".join(filter(None, (_words(part, depth + 1) for part in value)))
    return " ".join(re.findall(r"\w+", str(value)))


class Stored:
    """Stored answers by their keys, and a way to `read` the ledger of each."""

    def __init__(self, answers: Mapping[str, Case], read: Callable[[str], Ledger], left_out: LeftOut) -> None:
        self._answers, self._read, self._left_out = answers, read, left_out
        self._keys: defaultdict[object, list[str]] = defaultdict(list)
        for key, old in answers.items():
            self._keys[bare_key(old)].append(key)
            self._keys[question_of(old), old.answer].append(key)

    def ledgers(self, case: Case) -> Iterator[tuple[str, Ledger]]:
        """What applies to the case of each stored answer that is the same one, with that answer's key."""
        question, same = question_of(case), dict.fromkeys(self._with_chunks_of(case))
        for key in same:
            if (asked := question_of(self._answers[key])) == question:
                yield key, self._read(key)._replace(case=case)
            elif not (asked and question) and any((early := self._early(key, case))[1:]):
                # They are now of this question, or they would pass from it to every other.
                yield key, early._replace(verdicts=tuple(replace(one, early=False) for one in early.verdicts))
        for key in self._keys.get((question, case.answer), ()):
            if key not in same and len((old := self._answers[key]).chunks) > len(case.chunks):
                if (early := self._early(key, case)).verdicts and self._left_out.explains(old, case):
                    yield key, early

    def _with_chunks_of(self, case: Case) -> Iterator[str]:
        for one in (case, replace(case, chunks=case.uncut)) if case.uncut else (case,):
            yield from self._keys.get(bare_key(one), ())

    def _early(self, key: str, case: Case) -> Ledger:
        _, verdicts, undone = self._read(key)
        return Ledger(case, tuple(verdict for verdict in verdicts if verdict.early), undone)
