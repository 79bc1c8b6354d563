"""Whether a claim denies what it says at some place."""

import re

_NEW_POLARITY = re.compile(
    r"(?i);|\b(?:but|while|whereas|although|though|however|despite|except|only)\b"
    r"|(?:,|\band)(?= (?:and |so )?(?:it|its|their|they|there|the \w+ (?:is|are|has|does)|is|are|has|have"
    r"|does|do|offers|provides"
    r"|accepts|takes|also|with|making|which)\b)"
)
_DENIES_AHEAD = re.compile(
    r"(?i)\b(?:not(?! only| just)|no|without|lacks?|lacking|neither|nor|never|absence|cannot|non)\b|n['’]t\b"
)
_DENIES_BEHIND = re.compile(
    r"(?i)\b(?:is|are|was|were)(?: \w+ly| also)?(?: not|n['’]t)(?: \w+ly)?(?: (?:an option|\w+ed|available"
    r"|possible|taken)\b(?! as)|\W*$)"
    r"|\b(?:(?:is|are) )?unavailable\b|\b(?:is|are) (?:absent|lacking)\b|: ?(?:no|false|none|not \w+)\W*$"
)
_ASSERTS = re.compile(r"(?i)\b(?:offers?|has|have|provides?|is|are|accepts)\b")


def is_denied(text: str, start: int, end: int) -> bool:
    """A denial reaches over a whole list: "has no wifi, parking or takeout", "wifi and parking are not offered"."""
    breaks = [match.span() for match in _NEW_POLARITY.finditer(text)]
    if re.match(r"(?i)\W*(?:while|although|though|despite)\b", text) and (comma := text.find(", ")) > 0:
        if not re.match(r"[^,]{0,30}(?:,| or )", text[comma + 2 :]):
            breaks.append((comma, comma + 1))
    first = max((last for _, last in breaks if last <= start), default=0)
    last = min((first for first, _ in breaks if first >= end), default=len(text))
    ahead = list(_DENIES_AHEAD.finditer(text, first, start))
    if ahead and not any(m.end() > ahead[-1].start() >= m.start() for m in _DENIES_BEHIND.finditer(text, first, start)):
        return True
    behind = _DENIES_BEHIND.search(text, end, last)
    if behind is None or _ASSERTS.search(text, end, behind.start()):
        return False
    return not _ASSERTS.search(text, first, start) or not re.search(r",|\band\b", text[end : behind.start()])
