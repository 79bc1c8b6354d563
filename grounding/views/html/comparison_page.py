"""What changed between two runs, as one page."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from grounding.judging.settings import Settings
from grounding.reading.text.wording import counted
from grounding.runs.comparing.change import Change, Pair
from grounding.runs.comparing.pairing import UNPAIRED, Pairing
from grounding.runs.reviewed_file import ReviewedFile
from grounding.views import html as view
from grounding.views.html import report_page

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
        """What was asked, and how the answer changed."""
        case, old, new = self.files[1].run.results[pair.after].case, pair.old, pair.new
        return (
            case.question or case.id,
            f"{old.supported} of {old.checked} → {new.supported} of {new.checked} supported",
        )

    def panes(self, pair: Pair, tools: Sequence[str] = ("", "")) -> list[str]:
        """Both answers, and then the sources of both."""
        answers, sources = [], []
        for side, file, row, tool in zip(SIDES, self.files, (pair.before, pair.after), tools, strict=True):
            case, report = file.at(row, self.threshold)
            answer = view.AnswerView(report, prefix=side, verdicts=case.verdicts)
            answers.append(answer.pane(f"{side}: {escape(case.id)}", tool))
            sources.append(view.evidence_pane(report, f"Sources {side.lower()}", prefix=side))
        return answers + sources


def comparison_summary(comparison: Comparison, settings: Settings, holds: str) -> str:
    change, parts = comparison.change, list[str]()
    for title, pairs in (("got worse", change.worse), ("got better", change.better)):
        parts += [f'<h2 class="g-lead g-section">{counted(len(pairs), "answer")} {title}</h2>'] * bool(pairs)
        for pair in pairs:
            asked, moved = map(escape, comparison.describe(pair))
            panes = "".join(comparison.panes(pair))
            parts.append(
                f'<article><h3>{asked} <small>{moved}</small></h3><div class="g-view g-even">{panes}</div></article>'
            )
    results = comparison.files[1].run.results
    signature = next((report.at(settings.cut).signature for _, report in results if report.error is None), "")
    return "".join([
        report_page.opening("Grounding comparison", "What changed between the two runs?"),
        f'<p class="g-holds">{escape(holds)}</p><p class="g-lead">{change.headline}</p><p>{change.detail}</p>',
        *(f'<p class="g-holds">{escape(note)}</p>' for note in comparison.notes),
        *parts,
        report_page.closing(settings, signature),
    ])  # fmt: skip
