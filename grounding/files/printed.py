"""Sources that lost their text, or its end, when they were saved."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from grounding.files.nested import text_paths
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
_ELLIPSIS = re.compile(r"(?i)(?:\.\.\.|…)[\])]?\s*$")
_SAYS_CUT = re.compile(r"(?i)(?:[\[(<]|\.\.\. ?)truncated[\])>]?\W{0,4}$")
_SHORTEST_PREVIEW, _LONGEST_PREVIEW = 40, 1020  # characters
_A_NAME = re.compile(
    r"https?://\S+|(?:[^\s.]+ ){0,4}\S+\.(?:pdf|docx?|md|txt|html?)(?:[#:]\S*)?|(?=.*[a-z])(?=.*\d)\w+[_-][\w:-]+"
)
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


def is_a_name(text: str) -> bool:
    """Whether a text is only an address, a file's name or an id."""
    return len(text) < 500 and bool(_A_NAME.fullmatch(text))


def with_gaps_marked(chunks: Sequence[Chunk], column: str) -> tuple[Chunk, ...]:
    """The chunks, of which each that is a mere name or a preview says what it lacks."""
    fields = [max(text_paths(one.text), key=lambda field: len(field[1]), default=("", "")) for one in chunks]
    texts = [text for _, text in fields]  # of a record, the longest
    if all(is_a_name(one.text) for one in chunks):
        return tuple(replace(one, lacks=one.lacks or _ONLY_NAMED) for one in chunks)
    longest = max(map(len, texts))
    full = [text for text in texts if len(text) > 0.85 * longest]
    is_named = any("preview" in name.lower() for name in (column, *(name for name, _ in fields)))
    are_cut = longest < _LONGEST_PREVIEW and (is_named or (longest > _SHORTEST_PREVIEW and _break_off(full, texts)))
    return tuple(
        replace(one, lacks=one.lacks or _PREVIEWS)
        if (are_cut and text in full) or _SAYS_CUT.search(text[-30:])
        else one
        for one, text in zip(chunks, texts, strict=True)
    )


def _break_off(full: Sequence[str], texts: Sequence[str]) -> bool:
    """Whether the longest texts all end in an ellipsis, or at one round length in the middle of a sentence.

    Chunks of a fixed size end so too, but they also begin in the middle of one.
    """
    length = max(map(len, full))
    if all(_ELLIPSIS.search(text[-9:]) for text in full):
        return len(full) > 1 or any((length - dots) % 50 == 0 for dots in (1, 3, 4))
    sliced = [text for text in full if len(text) == length and text.rstrip()[-1:].isalnum()]
    return len(sliced) > 1 and length % 10 == 0 and length <= 500 and all(text[:1].isupper() for text in texts)


def with_quoted_contents(text: str) -> str:
    """The text with Haystack's contents quoted as JSON, since it does not escape their apostrophes."""
    return _HAYSTACK_TEXT.sub(lambda match: match[1] + json.dumps(match[2], ensure_ascii=False), text)
