"""Why a run's answers fail, where, and what recurs."""

from collections import defaultdict

from grounding.files.columns import LABEL_COLUMNS, plain
from grounding.reading.lazy import lazy
from grounding.report import AnswerStatus, Outcome
from grounding.runs.causes import corpus, recurring
from grounding.runs.causes.groups import Group, rate_groups
from grounding.runs.causes.lead import Lead
from grounding.runs.run import Run

DOCUMENT = "source document"


class Causes:
    """The causes of a run at one threshold, after its verdicts. Everything names its answers by their rows."""

    def __init__(self, run: Run, threshold: float) -> None:
        self.run, self.threshold, self.verdicts = run, threshold, run.verdicts
        self._reports = run.reports(threshold)
        rows_by = defaultdict(list)
        for row, report in enumerate(self._reports):
            rows_by[report.outcome].append(row)
        self.by_outcome = {one: rows_by[one] for one in Outcome if one in rows_by}
        self.scored = len(run.results) - len(run.errors)
        self.failed = {row for one, rows in self.by_outcome.items() if one is not Outcome.GOOD for row in rows}

    @property
    def without_reference(self) -> int:
        return sum(report.reference is None for report in self._reports) - len(self.run.errors)

    @property
    def unchecked(self) -> int:
        """How many answers are `good` only in that nothing could be flagged."""
        good = self.by_outcome.get(Outcome.GOOD, ())
        return sum(self._reports[row].unflagged_status is AnswerStatus.UNCHECKED for row in good)

    @lazy
    def groups(self) -> dict[str, list[Group]]:
        """The failure rates by each column and by document. Those that stand out most come first."""
        ways = {name: rows for name, rows in self.run.columns.items() if plain(name) not in LABEL_COLUMNS}
        ways[DOCUMENT] = corpus.rows_by_document(self.run)
        return rate_groups(ways, self.failed, set(range(len(self._reports))).difference(self.run.errors))

    @lazy
    def recurring(self) -> list[Lead]:
        return recurring.find(self._reports)

    @lazy
    def disagreements(self) -> list[Lead]:
        return corpus.disagreements(self._reports)

    @lazy
    def unused(self) -> list[Lead]:
        return corpus.unused_chunks(self._reports)
