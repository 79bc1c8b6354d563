"""Words, names and quotations of a claim that its sources lack."""

import re
from collections.abc import Iterator, Sequence

from grounding.report import Cause, Finding, Kind
from grounding.sources.library import Scope
from grounding.sources.passage import Passage
from grounding.text.claims import Draft
from grounding.text.words import Word

_QUOTATION = re.compile(
    r'(?<![\w])"([^"]{3,600})"|“([^“”]{3,600})”|„([^„“]{3,600})“|«([^«»]{3,600})»|「([^「」]{2,300})」'
)
_ELLIPSIS = re.compile(r"\.\.\.|…|\[[^\]]*\]")


def finding(kind: Kind, draft: Draft, start: int, end: int, cause: Cause = Cause.ABSENT) -> Finding:
    """A finding at a position of the claim's statement."""
    return Finding(kind, draft.start + start, draft.start + end, draft.text[start:end], cause=cause)


def against(found: Finding, passage: Passage, start: int, end: int, cause: Cause) -> Finding:
    """`found`, with what the passage says in its place."""
    expected = " ".join(passage.text[start:end].replace("\u00ad", "").split())
    return Finding(found.kind, found.start, found.end, found.text, expected, passage.locate(start, end), cause)


def missing_wording(draft: Draft, missing: Sequence[Word], closest: Passage | None) -> Iterator[Finding]:
    """One finding for each run of missing words. A name is marked whole when any part of it is missing."""
    if not missing:
        return
    text, left = draft.statement.text, set(missing)
    capitalised = any(text[word.start].isupper() for word in missing)
    for name in names(text, draft.statement.words, draft.statement.language) if capitalised else ():
        if not left.isdisjoint(name):
            left.difference_update(name)
            found = finding(Kind.NAME, draft, name[0].start, name[-1].end)
            other = _name_in_its_place(draft, name, closest) if closest else None
            yield (
                against(found, closest, other[0].start, other[-1].end, Cause.DIFFERENT) if other and closest else found
            )
    runs: list[list[int]] = []
    for word in sorted(left):
        if runs and text[runs[-1][1] : word.start] in ("", " ", "-"):
            runs[-1][1] = word.end
        else:
            runs.append([word.start, word.end])
    for start, end in runs:
        yield finding(Kind.WORD, draft, start, end)


def names(text: str, words: Sequence[Word], language: str) -> list[list[Word]]:
    """Runs of capitalised words. One alone counts only inside a sentence, and in German not even there."""
    runs: list[list[Word]] = []
    for word in words:
        if word.content and text[word.start].isupper():
            if runs and text[runs[-1][-1].end : word.start] in (" ", "-", "."):
                runs[-1].append(word)
            else:
                runs.append([word])
    label_end = text.find(":", 0, 60)  # "Battery Life: lasts a day" is a label in title case

    def is_name(run: list[Word]) -> bool:
        if run[-1].end <= label_end:
            return False
        inside = text[: run[0].start].rstrip(' *_"“(')[-1:] not in ("", ":", ".", "|", "#", "-")
        return len(run) > 1 or (inside and language != "de") or text[run[0].start + 1 : run[0].end].isupper()

    return list(filter(is_name, runs))


def _name_in_its_place(draft: Draft, name: list[Word], passage: Passage) -> list[Word] | None:
    """The one name that stands between the same words in the passage."""

    def around(words: list[Word], run: list[Word]) -> tuple[list[str], list[str]]:
        first, last = words.index(run[0]), words.index(run[-1])
        return [w.keys[0] for w in words[max(0, first - 2) : first]], [w.keys[0] for w in words[last + 1 : last + 3]]

    before, after = around(draft.statement.words, name)
    fitting = [
        other
        for other in names(passage.text, passage.words, passage.language)
        if around(passage.words, other) == (before, after) and (before or after)
        if not all(word.keys[0] in draft.statement.topic for word in other)
    ]
    return fitting[0] if len(fitting) == 1 else None


def invented_quotations(draft: Draft, scope: Scope, question: Sequence[Word]) -> Iterator[Finding]:
    """Quoted words that no source has in that order."""
    statement = draft.statement
    if statement.text.isascii() and '"' not in statement.text:
        return
    for match in _QUOTATION.finditer(statement.text):
        start, end = match.span(match.lastindex or 0)
        gaps = [gap.span() for gap in _ELLIPSIS.finditer(statement.text, start, end)]
        edges = zip([start, *(last for _, last in gaps)], [*(first for first, _ in gaps), end], strict=True)
        parts = [[word for word in statement.words if first <= word.start < last] for first, last in edges]
        if any(
            len(part) > 1 and _spelled(part) not in _spelled(question) and not _quoted(part, scope) for part in parts
        ):
            yield finding(Kind.QUOTE, draft, start, end)


def _spelled(words: Sequence[Word]) -> str:
    return "".join(word.folded for word in words)


def _quoted(words: list[Word], scope: Scope) -> bool:
    wanted = _spelled(words)
    for passage, _ in scope.closest(words[-8:], 4):
        heard, earlier = _spelled(passage.words), passage.previous
        while earlier and len(heard) < len(wanted) + len(passage.text):  # a quotation may span sentences
            heard, earlier = _spelled(earlier.words) + heard, earlier.previous
        if wanted in heard:
            return True
    return False
