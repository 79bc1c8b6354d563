"""Writing the source's figure in the place of a wrong one, so that the sentence still reads."""

import re
from collections.abc import Iterator
from operator import attrgetter

from grounding.reading.claims.statement import Statement
from grounding.reading.languages import ENGLISH
from grounding.reading.languages.language import Language
from grounding.reading.quantities.quantity import COUNT, ORDINAL, Bound, Quantity
from grounding.reading.quantities.units import unit_names
from grounding.reading.text.words import Word
from grounding.repair.edits import Edit, EditKind, apply_edits, edit_at
from grounding.report import Claim, Finding, Kind, Report

_AROUND = 60  # characters of the source on each side of its figure, for its hedge and the words that agree with it
_ARTICLE = re.compile(r"\b([aA])n?( [*_]*)\Z")
_VOWEL_SOUND = re.compile(r"(?i)\W*(?:8|1[18](?!\d)|eight|eleven)")
_PLURAL_ENDING = re.compile(r"(?<=[^aeiou])ies$|(?<=ch|sh|ss)es$|(?<=x)es$|(?<=[^su])s$")
_VERB_FORMS = ({"is", "are"}, {"was", "were"}, {"has", "have"}, {"does", "do"})


def number_edits(report: Report, claim: Claim, language: Language, *, only_sure: bool) -> Iterator[Edit]:
    """An edit for each figure of the claim that has a correction. A range is one figure."""
    statement = Statement(claim.text, language)
    findings = [f for f in claim.findings if f.kind is Kind.NUMBER and f.expected]
    figures: dict[int, list[tuple[Finding, Quantity]]] = {}
    for quantity in statement.quantities if findings else ():
        low = statement.other_end(quantity) if quantity.side > 0 else None
        for finding in (f for f in findings if f.start <= claim.start + quantity.start < f.end):
            figures.setdefault((low or quantity).start, []).append((finding, quantity))
    for ends in figures.values():
        if only_sure and not all(finding.sure for finding, _ in ends):
            continue
        parts = [_rewritten(report, statement, finding, quantity) for finding, quantity in ends]
        edits = sorted((edit for part in parts for edit in part or ()), key=attrgetter("start"))
        if edits and None not in parts:
            start, end = edits[0].start, edits[-1].end
            after = apply_edits(claim.text[:end], edits)[start:]
            yield edit_at(EditKind.NUMBER, report.answer, claim.start + start, claim.start + end, after)


def _rewritten(report: Report, claim: Statement, finding: Finding, ours: Quantity) -> list[Edit] | None:
    """Edits to the claim's text; None where the words around the figure cannot be made to agree with it."""
    assert finding.source is not None
    assert finding.expected is not None
    chunk, place = report.chunks[finding.source.chunk - 1].text, finding.source
    expected = re.sub(r"^(\d\d?):(\d)$", r"\1:0\2", finding.expected)
    before = chunk[max(0, place.start - _AROUND) : place.start].rpartition("\n")[2]
    source = Statement(before + expected + chunk[place.end : place.end + _AROUND].partition("\n")[0], claim.language)
    theirs = next((q for q in source.quantities if len(before) <= q.start < len(before) + len(expected)), None)
    if theirs is None:
        return None
    same_bound = ours.bound is theirs.bound or (ours.bound, theirs.bound) == (Bound.ABOUT, Bound.EXACT)
    bare = (theirs.start, theirs.end) == theirs.figure and theirs.family == "count"  # its header has the unit
    same_unit = bare or (ours.unit, ours.scale) == (theirs.unit, theirs.scale)
    same_sign = not ours.values or not theirs.values or (ours.values[0] < 0) == (theirs.values[0] < 0)
    if same_bound and same_unit and same_sign and ours.unit is not ORDINAL:
        edits, last = [_put(claim.text, *ours.figure, source.text[slice(*theirs.figure)])], (ours.figure, theirs.figure)
    elif bare:
        edits = [_put(claim.text, ours.lead, ours.start, ""), _put(claim.text, *ours.figure, expected)]
        last = ours.figure, theirs.figure
    else:
        start, their_start = (ours.start, theirs.start) if same_bound else (ours.lead, theirs.lead)
        edits = [_put(claim.text, start, ours.end, source.text[their_start : theirs.end])]
        last = (start, ours.end), (their_start, theirs.end)
    if ours.side >= 0 and _is_one(ours) != _is_one(theirs) and not (ours.loose and theirs.loose):  # "once" for "twice"
        agreeing = _agreement(claim, source, *last, ours, chunk)
        if agreeing is None:
            return None
        edits += agreeing
    if claim.language.code == ENGLISH.code and (article := _ARTICLE.search(claim.text, 0, edits[0].start)):
        written = article[1] + "n" * bool(_VOWEL_SOUND.match("".join(edit.after for edit in edits[:2])))
        edits.append(edit_at(EditKind.NUMBER, claim.text, article.start(), article.start(2), written))
    return [edit for edit in edits if edit.before != edit.after]


def _put(text: str, start: int, end: int, after: str) -> Edit:
    """An edit that puts `after` in a range, keeping the range's case, full stop and emphasis."""
    before = text[start:end]
    if before[:1].isupper() and not text[:start].strip(" *_"):
        after = after[:1].upper() + after[1:]
    elif after.istitle() and not before.istitle() and before[:1].isalnum() and after.isalpha():
        after = after.lower()
    if before.endswith(".") and end == len(text) and not after.endswith("."):
        after += "."  # the stop of "p.m." also ended the sentence
    stars = "".join(re.findall(r"\*+", before))  # emphasis that closes inside the number must still close
    return edit_at(EditKind.NUMBER, text, start, end, after.replace("*", "") + stars)


def _is_one(quantity: Quantity) -> bool:
    return quantity.values[:1] == (1,) and quantity.unit is not ORDINAL


def _agreement(
    claim: Statement, source: Statement, ours: tuple[int, int], theirs: tuple[int, int], figure: Quantity, chunk: str
) -> list[Edit] | None:
    """Edits that make words agree with a figure changed between one and many, or None if that cannot be done.

    "There are 3 lifts" takes its forms from the source's "there is 1 lift", or else from the rules.
    """
    following = [[w for w in side.words if w.start >= span[1]] for side, span in ((claim, ours), (source, theirs))]
    leading = [[w for w in side.words[::-1] if w.end <= span[0]] for side, span in ((claim, ours), (source, theirs))]
    edits = []
    for own, given in (*_in_step(*following), *_in_step(*leading)):
        if own.folded != given.folded:
            edits.append(_put(claim.text, own.start, own.end, source.text[given.start : given.end]))
    noun = following[0][0] if following[0] and (figure.counts or following[0][0].end <= figure.end) else None
    if noun is None or any(edit.start >= noun.start for edit in edits) or "-" in claim.text[ours[1] : noun.start]:
        return edits
    written = claim.text[noun.start : noun.end]
    plural = f"{written}s"
    has_plural = plural.lower() in unit_names(claim.language) or plural.lower() in chunk.lower()
    if not _is_one(figure) and claim.language.code == ENGLISH.code and (ending := _PLURAL_ENDING.search(written)):
        other = written if len(written) < 3 else written[: ending.start()] + "y" * (ending[0] == "ies")
    elif _is_one(figure) and len(written) > 2 and has_plural:
        other = plural
    else:  # a symbol such as "kg" has one form
        return edits if figure.unit is not COUNT and len(written) <= 3 else None
    return [*edits, _put(claim.text, noun.start, noun.end, other)]


def _in_step(ours: list[Word], theirs: list[Word]) -> Iterator[tuple[Word, Word]]:
    """The words of two texts, for as long as they are the same but for their form."""
    for own, given in zip(ours, theirs, strict=False):
        if own.keys[0] != given.keys[0] and not any({own.folded, given.folded} == forms for forms in _VERB_FORMS):
            return
        yield own, given
