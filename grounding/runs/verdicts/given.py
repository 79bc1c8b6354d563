"""The verdicts of exported files, put on the answers of a run."""

from collections.abc import Sequence
from dataclasses import replace

from grounding.files.cases import Case
from grounding.files.opening import InputFile, Notify
from grounding.reading.text.wording import counted
from grounding.runs.verdicts.exchange import read_histories
from grounding.runs.verdicts.following import Known
from grounding.runs.verdicts.history import by_answer


class Given(Known):
    """Exported verdicts. `attach` puts them on a case, and `note_unused` tells of those that fitted none."""

    def __init__(self, files: Sequence[str], notify: Notify) -> None:
        super().__init__(by_answer(history for name in files for history in read_histories(InputFile(name))))
        self._notify = notify
        self._judged = {key for key, history in self.histories.items() if history.verdicts}
        if files and not self._judged:
            notify(f"There are no verdicts in {', '.join(files)}.")

    def attach(self, case: Case) -> Case:
        if not self.histories or case.error:
            return case
        return replace(case, verdicts=self.history(case).verdicts)

    def note_unused(self) -> None:
        if unused := self._judged - self.used:
            self._notify(
                f"The verdicts on {counted(len(unused), 'answer')} (such as {self.histories[min(unused)].case.id}) "
                "were not used: no answer here has the same question, claim and evidence."
            )
