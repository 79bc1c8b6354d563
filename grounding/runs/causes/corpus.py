"""What a run shows of the documents: those that disagree or are outdated, and chunks that no answer uses."""

from collections import defaultdict
from collections.abc import Sequence

from grounding.report import Chunk, Report
from grounding.runs.causes.lead import Lead, most_frequent_first
from grounding.runs.run import Run

_OPENING = 60  # characters


def document_of(chunk: Chunk) -> str:
    """The name of a chunk's document: its source or its title, or else its opening words."""
    return chunk.source or chunk.title or _opening(chunk.text, _OPENING)


def _opening(text: str, length: int) -> str:
    return f"“{' '.join(text[:length].split())}{'…' * (len(text) > length)}”"


def rows_by_document(run: Run) -> dict[str, list[int]]:
    """The answers for which each document was retrieved."""
    found = defaultdict(list)
    for row, (_, report) in enumerate(run.results):
        for name in dict.fromkeys(document_of(chunk) for chunk in report.chunks if chunk.text):
            found[name].append(row)
    return found


def disagreements(reports: Sequence[Report]) -> list[Lead]:
    """The pairs of documents that give different values for a claim, each with one such value."""
    leads: dict[frozenset[str], Lead] = {}
    for row, report in enumerate(reports):
        for conflict in (conflict for claim in report.claims for conflict in claim.conflicts):
            sides = [(report.chunks[conflict.agrees - 1], conflict.text)]
            sides.append((report.chunks[conflict.source.chunk - 1], conflict.value))
            is_dated = all(chunk.date for chunk, _ in sides) and sides[0][0].date != sides[1][0].date
            sides.sort(key=lambda side: str(side[0].date) if is_dated else "")
            (old, older), (new, newer) = ((document_of(chunk), value) for chunk, value in sides)
            text = f"{old} says {older}, and {'the newer ' * is_dated}{new} says {newer}."
            lead = leads.setdefault(frozenset({old, new}), Lead("Outdated" if is_dated else "Disagree", text, []))
            lead.rows.append(row)
    return most_frequent_first(leads.values(), 1)


def unused_chunks(reports: Sequence[Report]) -> list[Lead]:
    """The chunks that are retrieved for several answers, and that no claim cites or rests on."""
    rows, names, used = defaultdict(list), {}, set()
    for row, report in enumerate(reports):
        numbers = {one.chunk for claim in report.claims for one in claim.evidence}
        numbers.update(number for claim in report.claims for number in (*claim.cites, *claim.backed_by))
        for number, chunk in enumerate(report.chunks, 1):
            rows[chunk.text].append(row)
            names[chunk.text] = chunk.source or chunk.title
            if number in numbers:
                used.add(chunk.text)
    leads = (
        Lead("Never used", " in ".join(filter(None, [_opening(text, 2 * _OPENING), names[text]])), own)
        for text, own in rows.items()
        if len(own) > 1 and text not in used and text.strip()
    )
    return most_frequent_first(leads, 2)
