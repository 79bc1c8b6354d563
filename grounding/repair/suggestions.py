"""Edits that the evidence dictates. Each is checked before it is offered."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from grounding.judging.pipeline import check_answer
from grounding.judging.settings import Settings
from grounding.reading.evidence.sources import Sources
from grounding.reading.text.cited_ranges import after_edit
from grounding.reading.text.detection import detect_language
from grounding.reading.text.markers import read_markers
from grounding.reading.text.sentences import LIST_MARKER
from grounding.repair.citing import Style, chunk_to_cite, may_be_cited
from grounding.repair.edits import Edit, EditKind, apart, apply_edits, compose, edit_at, new_starts
from grounding.repair.number_edits import number_edits
from grounding.report import Cause, Citation, Claim, Kind, Report, Status

_MOST_PASSES = 8
_CONJUNCTION = re.compile(r" *(?:(?:and|but|while|whereas|so) )?(\w?)")


def suggest_edits(report: Report, settings: Settings) -> list[Edit]:
    """The edits that need no person's look: the source's number, the right chunk for a marker, a first citation."""
    edits = apart(_Options(report, settings).sure())
    if not edits:
        return []
    mended = recheck(report, apply_edits(report.answer, edits), settings)
    return [edit for edit, start in zip(edits, new_starts(edits), strict=True) if _worked(edit, start, mended)]


def offer_edits(report: Report, claim: Claim, settings: Settings) -> list[Edit]:
    """Every correction that the claim's explanation names, whatever its status, for a person to choose from."""
    return [
        edit
        for edit in _Options(report, settings).shown(claim)
        if _worked(edit, edit.start, recheck(report, apply_edits(report.answer, [edit]), settings))
    ]


def fix_answer(report: Report, settings: Settings, kinds: Collection[EditKind]) -> tuple[Report, list[Edit]]:
    """Apply edits until none is left, since a mended number can earn a citation. Ranges are in the first answer."""
    original = report.answer
    edits: list[Edit] = []
    for _ in range(_MOST_PASSES + len(report.claims)):
        found = [edit for edit in suggest_edits(report, settings) if edit.kind in kinds]
        if not found and EditKind.REMOVAL in kinds:
            found = apart(filter(None, (removal(report, c) for c in report.claims if c.status is Status.UNSUPPORTED)))
        if not found:
            break
        edits = compose(original, edits, found)
        report = recheck(report, apply_edits(report.answer, found), settings)
    return report, edits


def recheck(report: Report, answer: str, settings: Settings) -> Report:
    chunks = after_edit(report.chunks, report.answer, answer)
    return check_answer(answer, chunks, report.question, replace(settings, threshold=report.threshold))


def _worked(edit: Edit, start: int, mended: Report) -> bool:
    place = bisect_right(mended.claims, start, key=lambda claim: claim.start) - 1
    if place < 0:
        return False
    claim, end = mended.claims[place], start + len(edit.after)
    if edit.kind in (EditKind.NUMBER, EditKind.WORDING):
        faults = (f for f in claim.findings if f.kind is Kind.NUMBER or f.expected)
        return claim.reason is None and not any(f.start < end and start < f.end for f in faults)
    return claim.status_at(mended.threshold) is Status.SUPPORTED and claim.citation is Citation.OK


class _Options:
    """The edits of one answer, before they are tried."""

    def __init__(self, report: Report, settings: Settings) -> None:
        self.report = report
        self.language = detect_language(report.answer, (chunk.text for chunk in report.chunks))
        self.sources = Sources(report.chunks, self.language, settings.as_of)
        self.markers = read_markers(report.answer, report.chunks)
        self.style = Style(report, self.markers)

    def sure(self) -> Iterator[Edit]:
        for claim in self.report.claims:
            if claim.suggested:
                yield from self._markers(claim, filter(None, [chunk_to_cite(claim, claim.suggested, self.sources)]))
            elif claim.status is Status.WRONG_NUMBER and (claim.read_otherwise or claim.score >= self.report.threshold):
                yield from number_edits(self.report, claim, self.language, only_sure=True)
            else:
                yield from self._citation(claim)

    def shown(self, claim: Claim) -> Iterator[Edit]:
        yield from self._markers(claim, claim.suggested)
        yield from number_edits(self.report, claim, self.language, only_sure=False)
        for finding in claim.findings:
            is_wording = finding.kind in (Kind.NAME, Kind.WORD, Kind.IDENTIFIER)
            if finding.expected and is_wording and finding.cause is not Cause.UNKNOWN:
                yield edit_at(EditKind.WORDING, self.report.answer, finding.start, finding.end, finding.expected)
        yield from self._citation(claim)

    def _markers(self, claim: Claim, numbers: Iterable[int]) -> Iterator[Edit]:
        markers = [marker for marker in self.markers if claim.start <= marker.start < claim.end]
        return filter(None, (self.style.repoint(markers, number) for number in numbers if markers))

    def _citation(self, claim: Claim) -> Iterator[Edit]:
        cites_beside = any(chunk.cited_at for chunk in self.report.chunks)  # then no marker would mean anything
        if may_be_cited(claim) and not cites_beside and (number := chunk_to_cite(claim, claim.backed_by, self.sources)):
            yield self.style.cite(claim, number)


def removal(report: Report, claim: Claim) -> Edit | None:
    """An edit that takes a claim out, with its line if it fills one. None where that would break the Markdown."""
    answer, start, end = report.answer, claim.start, claim.end
    line_start = answer.rfind("\n", 0, start) + 1
    line_end = stop if (stop := answer.find("\n", end)) >= 0 else len(answer)
    first, last = LIST_MARKER.fullmatch(answer, line_start, start) is not None, not answer[end:line_end].strip()
    if first and last:
        alone = line_start == 0 or answer[:line_start].replace("\r", "").endswith("\n\n")
        following = re.compile(r"\n(?:[ \t\r]*\n)*" if alone else r"\n").match(answer, line_end)
        if following:
            return edit_at(EditKind.REMOVAL, answer, line_start, following.end(), "")
        return edit_at(EditKind.REMOVAL, answer, len(answer[:line_start].rstrip()), line_end, "")
    if claim.text.count("**") % 2 or claim.text.count("`") % 2:
        return None
    earlier, ending = answer[line_start:start].rstrip(), claim.text[-1]
    if not first and earlier[-1] in ",;" and ending in ".!?":  # the second half of a sentence
        return edit_at(EditKind.REMOVAL, answer, line_start + len(earlier) - 1, end, ending)
    if ending in ",;" and (first or earlier[-1] not in ",;") and (rest := _CONJUNCTION.match(answer, end)):
        return edit_at(EditKind.REMOVAL, answer, start, rest.end(), rest[1].upper())
    if last:
        return edit_at(EditKind.REMOVAL, answer, line_start + len(earlier), end, "")
    return edit_at(EditKind.REMOVAL, answer, start, line_end - len(answer[end:line_end].lstrip()), "")
