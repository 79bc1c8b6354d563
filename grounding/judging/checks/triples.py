"""The rule for knowledge graphs: resolve a claim's mentions, match its relation, verify the triple."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from grounding.judging.checks.check import Check, Observation
from grounding.judging.checks.findings import against, finding
from grounding.reading.claims.claim import ClaimText
from grounding.reading.claims.denial import is_denied
from grounding.reading.claims.statement import Statement
from grounding.reading.evidence.passage import Entity, Passage
from grounding.reading.text.words import Word, read_words
from grounding.report import Cause, Finding, Kind, Status

_SYMMETRIC = re.compile(
    r"(?i)spouse|marri|sibling|border|partner|neighbo|adjacent|similar|related|same|interact|friend"
)
_CANDIDATES = 60
_LONGEST_NAME = 8  # words


class _Mention(NamedTuple):
    start: int
    end: int
    entities: frozenset[Entity]


class _Edge(NamedTuple):
    passage: Passage
    subject: Entity
    relation: str
    object: Entity


def check_triples(check: Check) -> list[Observation]:
    """The triples that bear on the claim, and its mentions that could mean several entities."""
    claim, statement = check.claim, check.claim.statement
    if not check.sources.has_graph:
        return []
    passages = [p for p, _ in check.scope.cells.closest(statement.content, _CANDIDATES) if p.cell and p.cell.subject]
    edges = [
        _Edge(p, p.cell.subject, p.cell.property, p.cell.object)
        for p in passages
        if p.cell and p.cell.subject and p.cell.object
    ]
    entities = {
        e for p in passages if p.cell for e in (p.cell.subject, p.cell.object) if e and not e.names[0][:1].isdigit()
    }
    mentions = _mentions(statement, entities)
    used = [
        item for relation in sorted({e.relation for e in edges}) for item in _verify(claim, mentions, relation, edges)
    ]
    verified = {item.finding.start for item in used if item.finding} if any(not i.finding for i in used) else set()
    ambiguous = (claim.text[m.start : m.end] for m in mentions if len({e.identity for e in m.entities}) > 1)
    return [
        item
        for item in used
        if not (item.finding and item.finding.start in verified and item.finding.cause is Cause.UNKNOWN)
    ] + [Observation(ambiguous=mention) for mention in ambiguous]


def _mentions(statement: Statement, entities: set[Entity]) -> list[_Mention]:
    named: dict[tuple[str, ...], set[Entity]] = {}
    for entity in entities:
        for name in entity.names:
            named.setdefault(tuple(word.folded for word in read_words(name, statement.language)), set()).add(entity)
    mentions, words, i = [], statement.words, 0
    while i < len(words):
        size = next(
            (
                n
                for n in range(min(_LONGEST_NAME, len(words) - i), 0, -1)
                if tuple(w.folded for w in words[i : i + n]) in named
            ),
            0,
        )
        if size:
            found = named[tuple(word.folded for word in words[i : i + size])]
            mentions.append(_Mention(words[i].start, words[i + size - 1].end, frozenset(found)))
        i += size or 1
    return mentions


def _verify(claim: ClaimText, mentions: list[_Mention], relation: str, edges: list[_Edge]) -> Iterator[Observation]:
    statement = claim.statement
    label = read_words(relation, statement.language)
    word = _relation_word(statement, label, mentions)
    if word is None:
        return
    before = [mention for mention in mentions if mention.end <= word.start]
    after = [mention for mention in mentions if mention.start >= word.end]
    if not after or len(before) + len(after) < 2:
        return
    # "A acquired B", "B was acquired by A" and "the owner of B is A" are each turned into (holder, other).
    turned = bool(re.match(r"(?i) (?:in \d{4} )?(?:by|of)\b", statement.text[word.end :]))
    first = (
        (before[-1] if statement.clause(before[-1].start) == statement.clause(word.start) else before[0])
        if before
        else after[1]
    )
    holder, other = (after[0], first) if turned else (first, after[0])
    head = next(part for part in reversed(label) if part.content)
    if (label[-1].folded in ("by", "of")) != (_is_agent(head) != _is_agent(word)):
        holder, other = other, holder
    fitting = [edge for edge in edges if edge.relation == relation]
    forward = [e for e in fitting if e.subject in holder.entities and e.object in other.entities]
    backward = [e for e in fitting if e.subject in other.entities and e.object in holder.entities]
    holds = forward or (backward if _SYMMETRIC.search(relation) else [])
    marked = finding(Kind.NEGATION, claim, word.start, word.end, Cause.OPPOSITE, Status.CONTRADICTED)
    if is_denied(statement, word.start, word.end):
        yield from (Observation(edge.passage, _said(marked, edge)) for edge in holds[:1])
    elif holds:
        yield Observation(holds[0].passage, None)
    elif backward:
        yield Observation(backward[0].passage, _said(marked, backward[0]))
    else:
        own = [edge for edge in fitting if edge.subject in holder.entities]
        found = finding(Kind.NAME, claim, other.start, other.end, Cause.UNKNOWN, Status.UNSUPPORTED)
        if len(own) == 1:  # a graph that gives another value does not rule this one out
            found = against(found, own[0].passage, 0, len(own[0].passage.text))
        yield Observation((own or fitting)[0].passage, found)


def _said(marked: Finding, edge: _Edge) -> Finding:
    return replace(marked, expected=edge.passage.prose.removesuffix("."), source=edge.passage.place)


def _is_agent(word: Word) -> bool:
    return word.folded.endswith(("er", "or", "ers", "ors"))


def _root(word: Word) -> str:
    """A word's key without an agent ending, so that "founder" and "founded" name one relation."""
    return re.sub(r"(?<=\w{3})(?:[eo]r|e)$", "", word.keys[0])


def _relation_word(statement: Statement, label: list[Word], mentions: list[_Mention]) -> Word | None:
    roots = [_root(part) for part in label if part.content]
    free = {_root(w): w for w in statement.content if not any(m.start <= w.start < m.end for m in mentions)}
    said = [free[root] for root in roots if root in free]
    return said[-1] if said and 2 * len(said) >= len(roots) else None
