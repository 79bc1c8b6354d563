"""An edit to an answer, and how edits are applied and combined."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import accumulate


class EditKind(StrEnum):
    NUMBER = "number"
    WORDING = "wording"
    MARKER = "marker"
    CITATION = "citation"
    REMOVAL = "removal"
    REWRITE = "rewrite"


@dataclass(frozen=True, slots=True)
class Edit:
    """Replace `before`, which stands at `start` to `end`, with `after`."""

    kind: EditKind
    start: int
    end: int
    before: str
    after: str

    @property
    def growth(self) -> int:
        return len(self.after) - len(self.before)


def edit_at(kind: EditKind, answer: str, start: int, end: int, after: str) -> Edit:
    return Edit(kind, start, end, answer[start:end], after)


def apart(edits: Iterable[Edit]) -> list[Edit]:
    """The edits in order, without any that overlaps an earlier one."""
    kept: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        if not kept or edit.start >= kept[-1].end:
            kept.append(edit)
    return kept


def apply_edits(answer: str, edits: Sequence[Edit]) -> str:
    """The answer with the edits made. They must be in order and must not overlap."""
    pieces, done = [], 0
    for edit in edits:
        pieces += [answer[done : edit.start], edit.after]
        done = edit.end
    return "".join([*pieces, answer[done:]])


def new_starts(edits: Sequence[Edit]) -> list[int]:
    """Where each edit's text begins once all are applied."""
    shifts = accumulate((edit.growth for edit in edits), initial=0)
    return [edit.start + shift for edit, shift in zip(edits, shifts, strict=False)]


def compose(original: str, first: Sequence[Edit], second: Sequence[Edit]) -> list[Edit]:
    """One list of edits to `original` that does what `first` and then `second` do. Edits that overlap merge."""
    middle, starts = apply_edits(original, first), new_starts(first)
    spans = sorted(
        [(start, start + len(edit.after), 0, edit) for start, edit in zip(starts, first, strict=True)]
        + [(edit.start, edit.end, 1, edit) for edit in second],
        key=lambda span: span[:3],
    )
    groups: list[list[tuple[int, int, int, Edit]]] = []
    for span in spans:
        if groups and span[0] < max(end for _, end, _, _ in groups[-1]):
            groups[-1].append(span)
        else:
            groups.append([span])
    composed, shift = [], 0
    for group in groups:
        start, end = group[0][0], max(span[1] for span in group)
        later = [replace(one, start=one.start - start, end=one.end - start) for *_, round_, one in group if round_]
        growth = sum(edit.growth for _, _, round_, edit in group if not round_)
        kind = (later[-1] if later else group[0][3]).kind
        after = apply_edits(middle[start:end], later)
        composed.append(edit_at(kind, original, start - shift, end - shift - growth, after))
        shift += growth
    return composed
