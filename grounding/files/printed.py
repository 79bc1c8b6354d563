"""Documents as Haystack and LlamaIndex print them, which keeps only the beginning of a long text."""

import json
import re
from collections.abc import Iterable

_HAYSTACK_END = r"'(?=\)|, (?:blob|meta|score|embedding|sparse_embedding): )"
_HAYSTACK_TEXT = re.compile(rf"(Document\(id=[^,]{{0,200}}, content: )'(.{{0,103}}?){_HAYSTACK_END}", re.DOTALL)
_CUT = {
    "Haystack": re.compile(
        rf"Document\(id=[^,]{{0,200}}, content: \\?'.{{90,220}}?\.\.\.\\?{_HAYSTACK_END}", re.DOTALL
    ),
    "LlamaIndex": re.compile(
        r"Node ID: \S{1,200}\sText: (?:(?!Node ID: ).){200,400}?\.\.\.(?:\s+Score: |\s*$|\s+Node ID: )"
        r"|> Source \((?:Doc|Node) id: [^)]{1,200}\): (?:(?!> Source).){1,2000}?\.\.\.(?:\s*$|\s+> Source)",
        re.DOTALL,
    ),
}
_ATTRIBUTES = {"Haystack": "document.content", "LlamaIndex": "node.text"}


def cut_short(texts: Iterable[str]) -> str | None:
    """What to tell the user, if any of the texts is a printed document that has lost its end."""
    for text in texts:
        for library, pattern in _CUT.items() if "..." in text else ():
            if pattern.search(text):
                return (
                    f"the sources are printed {library} documents, which that library cuts short, so true claims would "
                    f"be flagged. Save each {_ATTRIBUTES[library]} instead."
                )
    return None


def with_quoted_contents(text: str) -> str:
    """The text with Haystack's contents quoted as JSON, since it does not escape their apostrophes."""
    return _HAYSTACK_TEXT.sub(lambda match: match[1] + json.dumps(match[2], ensure_ascii=False), text)
