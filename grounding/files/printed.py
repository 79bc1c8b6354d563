"""Sources that lost their text, or its end, when they were saved."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from grounding.files.columns import plain
from grounding.files.nested import parsed, text_paths
from grounding.report import Chunk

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
_TYPE_NAME = re.compile(r"System\.(?:\w+\[\]|Collections\.\S+)|(?:\[object Object\],?)+")
_ELLIPSIS = re.compile(r"(?m)(?:\.\.\.|…)[\])]?\s*(?:$|\|)")
_SAYS_CUT = re.compile(r"(?i)(?:[\[(<]|\.\.\. ?)truncated\b[^\])>.]{0,40}\W{0,5}$")
_SHORTEST_PREVIEW, _LONGEST_PREVIEW = 40, 1020  # characters
_A_NAME = re.compile(  # an address, a file's name with any page, or an id
    r"(?i)https?://\S+|(?:[^\s.]+ ){0,4}\S+\.(?:pdf|docx?|md|txt|html?|csv|xlsx?|pptx?|json)"
    r"(?:[#:]\S*|[ (-]+(?:p\.?|page) ?\d+\)?)?|(?-i:(?=.*[a-z]))(?=.*\d)\w+[_-][\w:-]+|(?:p\.?|page) ?\d+"
)
_LOCATES = re.compile(r"file_?(?:name|path)?|source|ur[il]|page(?:_number)?|(?:(?:chunk|doc|document)_)?id|doc\w*_name")
_OF_A_SEARCH = re.compile(r"(?:(?:chunk|doc|sim|re)[a-z]*_)?(?:score|rank|distance|similarity|index|title|section)")
_SENTENCE = re.compile(r"[.。]$|(?: \S+){12}")
_ONLY_NAMED = "The sources are only named. Save their text, or give it with --source."
_PREVIEWS = "The sources were cut short when they were saved. Save their whole text, or give it with --source."
_ATTRIBUTES = {"Haystack": "document.content", "LlamaIndex": "node.text"}


def cut_short(texts: Iterable[str]) -> str | None:
    """What to tell the user, if any of the texts was lost in printing."""
    for text in texts:
        if lost := _TYPE_NAME.fullmatch(text):
            return (
                f"the sources were saved as {lost[0]!r}, the name of their type, as PowerShell and JavaScript write "
                "nested data into a cell. Export them as JSON, in PowerShell with ConvertTo-Json -Depth 10."
            )
        for library, pattern in _CUT.items() if "..." in text else ():
            if pattern.search(text):
                return (
                    f"the sources are printed {library} documents, which that library cuts short, so true claims would "
                    f"be flagged. Save each {_ATTRIBUTES[library]} instead."
                )
    return None


def name_in(text: str) -> str:
    """The name of a source, if the text is no more: addresses, files or ids, or a record of where one was found."""
    if not isinstance(record := parsed(text), dict):
        return text if len(text) < 2000 and all(map(_A_NAME.fullmatch, re.split(r" ?[;|\n] ?|, ", text))) else ""
    record |= inner if isinstance(inner := record.pop("metadata", {}), dict) else {"metadata": inner}
    others = {plain(key): str(value) for key, value in record.items() if not _OF_A_SEARCH.fullmatch(plain(key))}
    names = [one for key, one in others.items() if _A_NAME.fullmatch(one[:500]) or _LOCATES.fullmatch(key)]
    is_only_named = len(names) == len(others) and not any(map(_SENTENCE.search, names))
    return max(names, key=len, default="") if is_only_named else ""


def with_gaps_marked(chunks: Sequence[Chunk], column: str = "") -> tuple[Chunk, ...]:
    """The chunks, of which each that is a mere name or a preview says what it lacks. A name is no evidence."""
    if all(name_in(one.text) for one in chunks if one.text) and any(one.text or one.source for one in chunks):
        named = (replace(one, text="", source=one.source or name_in(one.text) or None) for one in chunks)
        return tuple(replace(one, lacks=one.lacks or _ONLY_NAMED) for one in named)
    fields = [max(text_paths(one.text), key=lambda field: len(field[1]), default=("", "")) for one in chunks]
    texts = [text for _, text in fields]  # of a record, the longest
    longest = max(map(len, texts), default=0)
    full = [text for text in texts if len(text) > 0.85 * longest]
    is_named = any("preview" in name.lower() for name in (column, *(name for name, _ in fields)))
    are_cut = longest < _LONGEST_PREVIEW and (is_named or (longest > _SHORTEST_PREVIEW and _break_off(full, texts)))
    cut = [(are_cut and text in full) or _SAYS_CUT.search(text[-60:]) for text in texts]
    return tuple(replace(c, lacks=c.lacks or _PREVIEWS) if is_cut else c for c, is_cut in zip(chunks, cut, strict=True))


def _break_off(full: Sequence[str], texts: Sequence[str]) -> bool:
    """Whether the longest texts all end in an ellipsis, or at one round length in the middle of a sentence.

    Chunks of a fixed size end so too, but they also begin in the middle of one.
    """
    length = max(map(len, full))
    if all(_ELLIPSIS.search(text.rstrip()[-4:]) for text in full):
        ends = sum(len(_ELLIPSIS.findall(text)) for text in texts)  # one text may be several that were joined
        return ends > 1 or any((length - dots) % 50 == 0 for dots in (1, 3, 4))
    sliced = [text for text in full if len(text) >= length - 1 and text.rstrip()[-1:].isalnum()]
    return len(sliced) > 1 and length % 10 == 0 and length <= 500 and all(text[:1].isupper() for text in texts)


def with_quoted_contents(text: str) -> str:
    """The text with Haystack's contents quoted as JSON, since it does not escape their apostrophes."""
    return _HAYSTACK_TEXT.sub(lambda match: match[1] + json.dumps(match[2], ensure_ascii=False), text)
