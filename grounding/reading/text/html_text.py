"""HTML as the text that a browser shows, with its tables as Markdown and every character's place in the original.

The standard parser drops whatever looks like a tag. Chunks mix HTML with `<your-key>` and `a <b`, which must stay.
"""

import html
import re
from collections.abc import Sequence

_INLINE = "a|abbr|b|big|cite|code|del|em|font|i|img|ins|kbd|label|mark|q|s|samp|small|span|strong|sub|sup|time|tt|u|wbr"
_BLOCK = (
    "article|aside|blockquote|body|br|caption|dd|details|div|dl|dt|figcaption|figure|footer|h[1-6]|head|header|hr|html"
    "|li|link|main|meta|nav|ol|p|pre|section|summary|title|ul"
)
TAG = rf"""</?(?P<tag>(?P<inline>{_INLINE})|{_BLOCK}|col(?:group)?|table|tbody|tfoot|thead|t[dhr])(?:
    \s++[\w:-]++(?:\s*+=\s*+(?:"[^"<>]{{0,2000}}+"|'[^'<>]{{0,2000}}+'|[^\s"'<>]++))?)*+\s*+/?>"""
ENTITY = r"&(?:[a-zA-Z][a-zA-Z0-9]{1,30}|\#\d{1,7}|\#[xX][0-9a-fA-F]{1,6});"
_MARKUP = re.compile(
    rf"""<(?P<unseen>script|style)\b(?:[^<]++|<(?!/?(?P=unseen)\b))*+</(?P=unseen)>|<!--(?:[^<>]++|(?<!--)>|<(?!!--))*+>
    |<!doctype[^<>]*+>|{TAG}|(?P<entity>{ENTITY})""",
    re.IGNORECASE | re.VERBOSE,
)
_FIRST_ROW = re.compile(r"<tr\b(.{0,4000}?)(?:</tr>|<tr\b)", re.IGNORECASE | re.DOTALL)
_FIGURE_CELL = re.compile(r"<td\b[^<>]*>\s*(?:<[^<>]*>)*[$€£]?(?!(?:19|20)\d\d\b)\d", re.IGNORECASE)
_SPAN = re.compile(r"""colspan\s*=\s*["']?(\d\d?)""", re.IGNORECASE)
_ONE_LINE = str.maketrans("\r\n|", "  /")


def read_html(text: str) -> tuple[str, Sequence[int]]:
    """The text without its markup, and where each of its characters and its end lie in `text`."""
    matches = list(_MARKUP.finditer(text)) if "<" in text or "&" in text else []
    if not matches:
        return text, range(len(text) + 1)
    pieces: list[str] = []
    positions: list[int] = []
    table, done = _Table(), 0
    for match in matches:
        between, written = text[done : match.start()], table.written(match)
        pieces += [between.translate(_ONE_LINE) if table.was_open else between, written]
        positions += [*range(done, match.start()), *[match.start()] * len(written)]
        done = match.end()
    return "".join([*pieces, text[done:]]), [*positions, *range(done, len(text) + 1)]


class _Table:
    """Turns each piece of markup into text, which depends on the table that it is in."""

    def __init__(self) -> None:
        self.was_open = self._open = False
        self._has_header, self._cells, self._spanned = True, 0, 0

    def written(self, match: re.Match[str]) -> str:
        self.was_open = self._open
        text, tag, closes = match.string, (match["tag"] or "").lower(), match[0].startswith("</")
        if match["entity"]:
            return html.unescape(match[0]).replace("\u00a0", " ")
        if not tag or match["inline"]:
            return " " if tag == "sup" and not closes and not text[: match.start()][-2:].endswith("m") else ""
        if tag == "table" or (tag == "tr" and not closes and not self._open):
            row = _FIRST_ROW.search(text, match.start(), match.start() + 8000)
            cells = row[1].lower() if row else ""
            self._open, self._has_header = not closes, not ("<th" in cells and "<td" in cells[cells.find("<th") :])
            self._has_header &= not _FIGURE_CELL.search(cells)
        if tag in ("td", "th"):
            return "" if closes else self._cell(match[0])
        if tag in ("table", "tr"):
            ending = " |" * (1 + self._spanned) if self._cells and self._has_header else ""
            row_ends, self._cells, self._spanned = self._cells > 0, 0, 0
            return ending + ("\n\n" if tag == "table" else "\n" if row_ends else "")
        if tag in ("dt", "dd") and not self._open:  # a term and its definition make one `name: value` line
            return "" if closes else "\n" if tag == "dt" else ": "
        if tag == "br" and text[text.rfind("\n", max(0, match.start() - 2000), match.start()) + 1] == "|":
            return " "  # in a cell of a Markdown table
        return " " if self._open and tag != "caption" else "\n" if tag == "br" else "\n\n"

    def _cell(self, tag: str) -> str:
        """The text that opens a cell. A table without a header is written as `name: value` lines."""
        before, span = self._spanned, _SPAN.search(tag)
        self._cells, self._spanned = self._cells + 1, max(0, int(span[1]) - 1) if span else 0
        return " | " * (1 + before) if self._has_header else ("", ": ", ", ")[min(self._cells - 1, 2)]
