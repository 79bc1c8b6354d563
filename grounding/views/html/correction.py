"""A kept correction, as the words that it took out and put in."""

import re
from difflib import SequenceMatcher

from markupsafe import Markup

from grounding.files.cases import Case
from grounding.views.html.macros import parts

_AROUND = 12  # words and spaces shown on each side of a change


def correction_html(case: Case, corrected: Case) -> Markup:
    said: list[str] = [_changes(case.answer, corrected.answer)] * (case.answer != corrected.answer)
    said += ["The question was changed."] * ((case.question or "") != (corrected.question or ""))
    said += ["The sources were changed."] * (case.chunks != corrected.chunks)
    return Markup(" ").join(said)


def _changes(before: str, after: str) -> Markup:
    old, new = (re.findall(r"\s+|\w+|.", text) for text in (before, after))
    places = []
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes(_AROUND):
        pieces = ["… " * (group[0][1] > 0)]
        for kind, *ends in group:
            out, put = "".join(old[ends[0] : ends[1]]), "".join(new[ends[2] : ends[3]])
            pieces.append(out if kind == "equal" else parts.change(out, put))
        places.append(Markup().join(pieces) + " …" * (group[-1][2] < len(old)))
    return Markup(" ").join(places)
