"""Checking a count against the things listed under the claim, in it, or in a source."""

import re
from collections.abc import Iterator
from itertools import islice

from grounding.judging.checks.check import Check
from grounding.reading.claims.statement import Statement
from grounding.reading.evidence.passage import Passage
from grounding.reading.languages.patterns import Phrasing
from grounding.reading.quantities.quantity import COUNT, Bound, Quantity
from grounding.reading.text.sentences import LIST_MARKER

_LIST = Phrasing(r"(?:[^,;:()]{1,60}, ){1,30}(?:[^,;:()]{1,60} )?(?:«syntax.and_words»|«syntax.or_words») ")
_LAST_JOINED = Phrasing(r", (?:«syntax.and_words»|«syntax.or_words») $")
_FIELDS_READ, _SENTENCES_READ, _LIST_READ = 200, 3, 4000


def tally(check: Check, quantity: Quantity) -> tuple[str, Passage | None] | None:
    """A note of where as many things are listed as the figure counts, and the passage that lists them."""
    if quantity.unit is not COUNT or quantity.bound is not Bound.EXACT or not quantity.counts:
        return None
    return next(
        ((f"{count} {where}", p) for count, where, p in _lists(check, quantity) if count == quantity.values[0] > 1),
        None,
    )


def _lists(check: Check, quantity: Quantity) -> Iterator[tuple[int, str, Passage | None]]:
    claim, scope = check.claim, check.scope
    yield claim.items, "are listed below it", None
    yield from ((count, "are listed in it", None) for count in _enumerations(claim.statement))
    nouns = [word for word in claim.statement.words if word.start >= quantity.end][:2]
    for word in (word for word in nouns if word.content):
        fields = list(islice(scope.cells.with_word(word), _FIELDS_READ))
        fields = [
            p for p in fields if p.cell and (word.keys[0] not in p.cell.property_keys or p is p.cell.record.fields[0])
        ]
        if fields:
            yield len({p.cell.record for p in fields if p.cell}), f"are listed in source {fields[0].place.chunk}", None
        for passage, _ in scope.prose.with_word(word).closest(claim.statement.content, _SENTENCES_READ):
            counts = (*_enumerations(passage), _items_after(check, passage))
            yield from ((count, f"are listed in source {passage.place.chunk}", passage) for count in counts)


def _enumerations(statement: Statement) -> Iterator[int]:
    """The length of each list such as "red, green and blue"."""
    for match in _LIST[statement.language].finditer(statement.text):
        yield match[0].count(", ") + 2 - bool(_LAST_JOINED[statement.language].search(match[0]))


def _items_after(check: Check, passage: Passage) -> int:
    place = passage.place
    following = check.sources.chunks[place.chunk - 1].text[place.end : place.end + _LIST_READ]
    if html_list := re.match(r"(?is)(?:\s|</\w+>)*<[ou]l\b(.*?)</[ou]l>", following):
        return html_list[1].lower().count("<li")
    markers = (LIST_MARKER.match(line) for line in following.splitlines()[1:] if line.strip())
    return next((i for i, marker in enumerate([*markers, None]) if not (marker and marker[0].strip())), 0)
