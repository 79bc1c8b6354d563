"""What the tagger reads in one pass: some claims of an answer, in their context, and the sources they answer to."""

import re
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from itertools import chain, zip_longest
from typing import NamedTuple

from grounding.judging.scorers.base import Scorable
from grounding.judging.scorers.premises import premise_text, with_antecedent
from grounding.reading.evidence.passage import Passage
from grounding.reading.text.html_text import read_html
from grounding.reading.text.sentences import Range
from grounding.report import Cause, Kind

Size = Callable[[str], int]  # the number of tokens in a text

_SOURCE_TOKENS, _CLAIM_TOKENS = 1100, 350
_LONGEST_TOKEN = 8  # characters on average, so that a far longer text need not be tokenised
_QUESTION, _CONTEXT = 800, 600  # characters
_PASSAGES = 8  # closest to each claim, where the sources do not fit
_DECORATION = re.compile(r"(?m)\*\*|`|^[ |:]*-{3}[ |:-]*$|[=_-]{4,}")


class Mark(IntEnum):
    """What the rules saw in a part of the answer. The tagger is told, since it cannot compare or add figures."""

    NONE = 0
    CLAIM = 1
    MISSING_WORD = 2
    BACKED_FIGURE = 3
    WORKED_FIGURE = 4
    UNBACKED_FIGURE = 5
    DIFFERENT_FIGURE = 6
    OTHER_FINDING = 7


class Window(NamedTuple):
    sources: str
    text: str  # the part of the answer
    positions: Sequence[int]  # where each of its characters is in the answer
    marks: Sequence[int]  # for each of its characters
    items: Sequence[Scorable]


def windows(items: Sequence[Scorable], size: Size) -> Iterator[Window]:
    """Windows that between them hold every item once. Claims share one where they answer to the same chunks."""
    by_chunks: dict[frozenset[int], list[Scorable]] = {}
    for item in items:
        by_chunks.setdefault(frozenset(item.chunks), []).append(item)
    claims = sorted({(item.claim.start, item.claim.end): item for item in items}.values(), key=lambda i: i.claim.start)
    for sharing in by_chunks.values():
        whole = _whole_chunks(sharing[0], size)
        for group in _groups(sharing, size):
            first, positions = group[0], _with_context(group, claims)
            question = " ".join(first.question.text.split())[-_QUESTION:]
            sources = f"Question: {question} " * bool(question) + (whole or _closest_passages(group, size))
            marked = {position: mark for item in group for span, mark in _marks(item) for position in range(*span)}
            text, marks = "".join(first.answer[at] for at in positions), [marked.get(at, 0) for at in positions]
            yield Window(sources, text, positions, marks, group)


def _groups(items: Sequence[Scorable], size: Size) -> Iterator[list[Scorable]]:
    group: list[Scorable] = []
    used = 0
    for item in items:
        if (tokens := size(item.claim.text)) + used > _CLAIM_TOKENS and group:
            yield group
            group, used = [], 0
        group.append(item)
        used += tokens
    yield group


def _with_context(group: Sequence[Scorable], claims: Sequence[Scorable]) -> list[int]:
    """The positions of the claims, and before each those of its headings, its lead-in and the claim ahead of it."""
    answer, kept, done = group[0].answer, list[int](), 0
    for item in group:
        start, end = item.claim.start, item.claim.end
        earlier = [one.claim for one in claims if done <= one.claim.start < start]
        ahead: list[int] = []
        for other in (claim for claim in earlier[:-1] if not claim.items):
            ahead += range(max(done, other.start - _CONTEXT), other.start)
            done = other.end
        ahead += range(max(done, start - _CONTEXT), start)
        kept += [*ahead[-_CONTEXT:], *range(start, end)]
        done = end
    markers = {at for one in claims for marker in one.claim.markers for at in range(marker.start, marker.end)}
    kept = [at for at in kept if at not in markers]
    text = "".join(answer[at] for at in kept)
    dropped = {place for match in _DECORATION.finditer(text) for place in range(*match.span())}
    dropped |= {match.start() for match in re.finditer(r" (?=[.,;])", text)}  # where a marker stood
    return [at for place, at in enumerate(kept) if place not in dropped]


def _whole_chunks(item: Scorable, size: Size) -> str | None:
    """The item's chunks, or None if they do not fit. They go by their text, so their order has no effect."""
    sources, wanted = item.sources, set(item.chunks)
    chunks = {n: sources.chunks[n - 1] for n in sources.numbers if n in wanted and sources.by_chunk[n]}
    if sum(len(chunk.text) for chunk in chunks.values()) > _LONGEST_TOKEN * _SOURCE_TOKENS:
        return None
    texts = []
    for number, chunk in chunks.items():
        text = _DECORATION.sub("", read_html(chunk.text)[0])
        text = text.replace('"', "") if any(passage.cell for passage in sources.by_chunk[number]) else text
        texts.append(" ".join(f"Source: {f'{chunk.title}.' if chunk.title else ''} {text}".split()))
    whole = " ".join(dict.fromkeys(texts))
    return whole if size(whole) <= _SOURCE_TOKENS else None


def _closest_passages(group: Sequence[Scorable], size: Size) -> str:
    """The passages closest to the claims, with their headings and then their neighbours. Each claim chooses in turn."""
    turns = zip_longest(*map(_ranking, group))
    ranked = list(dict.fromkeys(filter(None, chain.from_iterable(turns))))
    wanted = chain(
        (part for one in ranked for part in (*with_antecedent(one)[::-1], *one.above) if isinstance(part, Passage)),
        (part for one in ranked for part in _beside(one, group[0])),
    )
    chosen, room = list[Passage](), _SOURCE_TOKENS
    for passage in dict.fromkeys(wanted):
        if (tokens := size(passage.prose)) <= room or not chosen:
            chosen.append(passage)
            room -= tokens
    return f"Source: {premise_text(group[0], chosen)}"


def _ranking(item: Scorable) -> list[Passage]:
    closest = [passage for passage, _ in item.passages.closest(item.claim.statement.content, _PASSAGES, at_least=0)]
    return [*closest[:1], *item.passages.cover(item.words, item.relied_on), *closest, next(iter(item.passages))]


def _beside(passage: Passage, item: Scorable) -> Sequence[Passage]:
    passages = item.sources.by_chunk[passage.place.chunk]
    place = passages.index(passage)
    return passages[max(0, place - 1) : place + 2]


def _marks(item: Scorable) -> Iterator[tuple[Range, Mark]]:
    """Ranges of the answer and their marks, of which the later stand."""
    claim, start = item.claim, item.claim.start
    yield (start, claim.end), Mark.CLAIM
    yield from (((start + word.start, start + word.end), Mark.MISSING_WORD) for word in item.missing)
    figures = (figure for figure in claim.statement.quantities if not figure.loose)
    yield from (((start + figure.start, start + figure.end), Mark.BACKED_FIGURE) for figure in figures)
    yield from (((working.start, working.end), Mark.WORKED_FIGURE) for working in item.workings)
    for found in item.findings:
        if found.kind is Kind.NUMBER:
            is_different = found.expected or found.cause is Cause.ELSEWHERE
            yield (found.start, found.end), Mark.DIFFERENT_FIGURE if is_different else Mark.UNBACKED_FIGURE
        elif found.fails or (found.doubts and found.kind is not Kind.NAME):
            yield (found.start, found.end), Mark.OTHER_FINDING
