"""A kept correction, as the words that it took out and put in."""

import re
from difflib import SequenceMatcher
from html import escape

from grounding.files.cases import Case

_AROUND = 12  # words and spaces shown on each side of a change


def correction_html(case: Case, corrected: Case) -> str:
    parts = [_changes(case.answer, corrected.answer)] * (case.answer != corrected.answer)
    parts += ["The question was changed."] * ((case.question or "") != (corrected.question or ""))
    parts += ["The sources were changed."] * (case.chunks != corrected.chunks)
    return " ".join(parts)


def _changes(before: str, after: str) -> str:
    old, new = (re.findall(r"\s+|\w+|.", text) for text in (before, after))
    places = []
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes(_AROUND):
        pieces = ["… " * (group[0][1] > 0)]
        for kind, *ends in group:
            out, put = escape("".join(old[ends[0] : ends[1]])), escape("".join(new[ends[2] : ends[3]]))
            pieces.append(out if kind == "equal" else f"<del>{out}</del>" * bool(out) + f"<ins>{put}</ins>" * bool(put))
        places.append("".join(pieces) + " …" * (group[-1][2] < len(old)))
    return " ".join(places)
