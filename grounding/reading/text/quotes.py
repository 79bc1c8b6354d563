"""Finding the place of a quotation."""

import re

from grounding.reading.text.sentences import Range

# Markup, which is passed over; a figure; a character of a script without spaces; or a word.
_TOKEN = re.compile(
    r"</?[a-zA-Z][^<>]{0,200}>|&#?\w{2,8};|\\[nrt]|(\d+(?:[.,]\d+)*|[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+)"
)


def find_quote(quote: str, text: str) -> Range | None:
    """Where the text has the quotation's words in a row. Case, spacing, punctuation and markup may differ.

    >>> find_quote("does not cover floods", "It does <b>not</b> cover floods.")
    (3, 31)
    >>> find_quote("costs 4", "It costs 45.") is None
    True
    """
    wanted, given = ([token for token in _TOKEN.finditer(one) if token[1]] for one in (quote, text))
    needle, line = (f" {' '.join(token[1].casefold() for token in tokens)} " for tokens in (wanted, given))
    if not wanted or (place := line.find(needle)) < 0:
        return None
    first = line.count(" ", 0, place)
    return given[first].start(), given[first + len(wanted) - 1].end()
