"""The verdicts of exported files, put on the answers of a run."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from grounding.files.cases import Case
from grounding.files.opening import InputFile, Notify
from grounding.reading.text.wording import counted
from grounding.runs.verdicts.earlier import Stored
from grounding.runs.verdicts.exchange import read_histories
from grounding.runs.verdicts.history import History, by_answer


class Given:
    """Exported verdicts. `attach` puts them on a case, and `note_unused` tells of those that fitted none."""

    def __init__(self, files: Sequence[str], notify: Notify) -> None:
        self._notify = notify
        self._histories = by_answer(history for name in files for history in read_histories(InputFile(name)))
        answers = {key: history.case for key, history in self._histories.items()}
        self._stored = Stored(answers, self._histories.__getitem__)
        self._unused = {key for key, history in self._histories.items() if history.verdicts}
        if files and not self._unused:
            notify(f"There are no verdicts in {', '.join(files)}.")

    def attach(self, case: Case) -> Case:
        if not self._histories or case.error:
            return case
        found = dict(self._stored.histories(case))
        self._unused -= {key for key, history in found.items() if history.verdicts}
        return replace(case, verdicts=reduce(History.merged, found.values(), History(case)).verdicts)

    def note_unused(self) -> None:
        if self._unused:
            first = self._histories[min(self._unused)].case.id
            self._notify(
                f"The verdicts on {counted(len(self._unused), 'answer')} (such as {first}) were not used: "
                "no answer here has the same question, text and chunks."
            )
