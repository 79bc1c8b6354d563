"""Edits that the evidence dictates. Each is checked before it is offered."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from grounding.pipeline import check_answer
from grounding.repair.citing import Style, chunk_to_cite
from grounding.repair.edits import Edit, EditKind, apart, apply_edits, compose, edit_at, new_starts
from grounding.report import Citation, Claim, Finding, Kind, Report, Status
from grounding.settings import Settings
from grounding.sources.library import Library
from grounding.text.markers import read_markers
from grounding.text.quantities import read_quantities
from grounding.text.quantity import Bound
from grounding.text.sentences import LIST_MARKER
from grounding.text.words import detect_language

_MOST_PASSES = 8
_CONJUNCTION = re.compile(r" *(?:(?:and|but|while|whereas|so) )?(\w?)")


def suggest_edits(report: Report, settings: Settings, claims: Sequence[Claim] | None = None) -> list[Edit]:
    """For these claims, or all: the source's number, the right chunk for a marker, or a first citation."""
    options = list(_Options(report, settings).of(report.claims if claims is None else claims))
    accepted: list[Edit] = []
    while options:
        tried = apart(ways[0] for ways in options)
        mended = _recheck(report, apply_edits(report.answer, tried), settings)
        worked = {edit for edit, start in zip(tried, new_starts(tried), strict=True) if _worked(edit, start, mended)}
        accepted += worked
        options = [ways[1:] for ways in options if ways[0] not in worked and ways[1:]]
    return apart(accepted)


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
        report = _recheck(report, apply_edits(report.answer, found), settings)
    return report, edits


def _recheck(report: Report, answer: str, settings: Settings) -> Report:
    return check_answer(answer, report.chunks, report.question, replace(settings, threshold=report.threshold))


def _worked(edit: Edit, start: int, mended: Report) -> bool:
    place = bisect_right(mended.claims, start, key=lambda claim: claim.start) - 1
    if place < 0:
        return False
    claim, end = mended.claims[place], start + len(edit.after)
    if edit.kind is EditKind.NUMBER:
        return claim.reason is None and not any(
            f.kind is Kind.NUMBER and f.start < end and start < f.end for f in claim.findings
        )
    return claim.status_at(mended.threshold) is Status.SUPPORTED and claim.citation is Citation.OK


class _Options:
    """For each fault, the ways to write its mend, least intrusive first."""

    def __init__(self, report: Report, settings: Settings) -> None:
        self.report = report
        self.language = detect_language(report.answer, (chunk.text for chunk in report.chunks))
        self.library = Library(report.chunks, self.language, settings.as_of)
        self.markers = read_markers(report.answer, report.chunks)
        self.style = Style(report, self.markers)

    def of(self, claims: Sequence[Claim]) -> Iterator[list[Edit]]:
        for claim in claims:
            if claim.suggested:
                number = chunk_to_cite(claim, claim.suggested, self.library)
                markers = [marker for marker in self.markers if claim.start <= marker.start < claim.end]
                if number and (edit := self.style.repoint(markers, number)):
                    yield [edit]
            elif claim.status is Status.WRONG_NUMBER and claim.score >= self.report.threshold:
                yield from filter(None, (self._number(claim, f) for f in claim.findings if f.kind is Kind.NUMBER))
            elif claim.status is Status.SUPPORTED and claim.citation is Citation.NONE and not claim.outdated:
                if number := chunk_to_cite(claim, claim.backed_by, self.library):
                    yield [self.style.cite(claim, number)]

    def _number(self, claim: Claim, finding: Finding) -> list[Edit]:
        if finding.expected is None or finding.source is None:
            return []
        answer, source = self.report.answer, finding.source
        expected = re.sub(r"^(\d\d?):(\d)$", r"\1:0\2", finding.expected)
        ours = next(
            (q for q in read_quantities(claim.text, self.language) if claim.start + q.start == finding.start), None
        )
        lead_in = self.report.chunks[source.chunk - 1].text[max(0, source.start - 24) : source.start]
        theirs = next((q for q in read_quantities(lead_in + expected, self.language) if q.start == len(lead_in)), None)
        theirs = theirs or next(iter(read_quantities(expected, self.language)), None)
        if ours is None or theirs is None or (theirs.side and not ours.side):
            return []  # one end of a range is not the source's number
        text = lead_in + expected if theirs.start == len(lead_in) else expected
        ways = [(ours.lead, ours.end, text[theirs.lead : theirs.end])]
        if ours.bound is theirs.bound or (ours.bound is Bound.ABOUT and theirs.bound is Bound.EXACT):
            ways = [(*ours.figure, text[slice(*theirs.figure)]), (ours.start, ours.end, expected), *ways]
        edits = []
        for start, end, after in ways:
            before = claim.text[start:end]
            if before[0].isupper() and start == 0:
                after = after[0].upper() + after[1:]
            elif after.istitle() and before.islower():
                after = after.lower()
            if before.endswith(".") and end == len(claim.text) and not after.endswith("."):
                after += "."  # the stop of "p.m." also ended the sentence
            stars = "".join(re.findall(r"\*+", before))  # emphasis that closes inside the number must still close
            if after != before:
                edits.append(
                    edit_at(
                        EditKind.NUMBER, answer, claim.start + start, claim.start + end, after.replace("*", "") + stars
                    )
                )
        return edits


def removal(report: Report, claim: Claim) -> Edit | None:
    """Take a claim out, with its line if it fills one. None where that would break the Markdown around it."""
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
