"""What changed between two runs, as one page."""

from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from grounding.judging.settings import Settings
from grounding.runs.comparing.change import Change, Pair
from grounding.runs.comparing.pairing import UNPAIRED, Pairing
from grounding.runs.reviewed_file import ReviewedFile
from grounding.views.html.answer import AnswerView
from grounding.views.html.report_page import pages, signature_of
from grounding.views.html.sources import evidence_pane

SIDES = ("Before", "After")


class Comparison(NamedTuple):
    files: Sequence[ReviewedFile]
    pairing: Pairing
    change: Change
    threshold: float

    @property
    def notes(self) -> list[str]:
        unpaired = zip(UNPAIRED.values(), self.files, (self.pairing.only_before, self.pairing.only_after), strict=True)
        return [
            *self.pairing.notices,
            *(f"{says}: {', '.join(f.run.results[r].case.id for r in rows)}" for says, f, rows in unpaired if rows),
        ]

    def describe(self, pair: Pair) -> tuple[str, str]:
        """The question, and how the count of supported claims changed."""
        case, old, new = self.files[1].run.results[pair.after].case, pair.old, pair.new
        return (
            case.question or case.id,
            f"{old.supported} of {old.checked} → {new.supported} of {new.checked} supported",
        )

    def panes(self, pair: Pair, tools: Sequence[str] = ("", "")) -> list[Markup]:
        """Both answers, and then the sources of both."""
        answers, sources = [], []
        for side, file, row, tool in zip(SIDES, self.files, (pair.before, pair.after), tools, strict=True):
            case, report = file.at(row, self.threshold)
            answer = AnswerView(report, prefix=side, verdicts=case.verdicts)
            answers.append(answer.pane(f"{side}: {case.id}", tool))
            sources.append(evidence_pane(report, f"Sources {side.lower()}", prefix=side))
        return answers + sources


def comparison_summary(comparison: Comparison, settings: Settings, holds: str) -> Markup:
    return pages.comparison(comparison, settings, holds, signature_of(comparison.files[1].run, settings.cut))
