"""Knowledge graphs as sources: tables of triples, and Turtle, N-Triples and JSON-LD through rdflib."""

import json
import logging
import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import unquote

from grounding.errors import missing_extra
from grounding.reading.evidence.passage import Cell, Entity, Passage, Record
from grounding.reading.evidence.records import read_label
from grounding.reading.languages.language import Language
from grounding.reading.text.fields import Field, in_words
from grounding.reading.text.words import read_keys
from grounding.report import Evidence

_TURTLE = re.compile(r"(?i)(?:\s|#[^\n]*\n){0,400}+(?:@?prefix [\w-]*: *<|@?base <|(?:<\w+:[^\s>]*>|_:\w+)\s+<\w+:)")
_JSON_LD = re.compile(r"\s*[\[{]")
_COLUMNS = (("subject", "head", "s"), ("predicate", "relation", "property", "p"), ("object", "tail", "value", "o"))
_LABELS = ("label", "pref label", "name", "title")
_ALIASES = ("alt label", "alias", "aliases", "alternate name", "also known as", "aka", "nick")


class Triple(NamedTuple):
    """A triple with its range in the text. Nodes are identities, and a `literal` object is known to name no node."""

    subject: str
    predicate: str
    object: str
    start: int
    end: int
    literal: bool = False


def table_triples(records: list[list[Field]]) -> list[Triple] | None:
    """The rows as triples, if their columns are subject, predicate and object."""
    for row in records:
        if len(row) < 3 or not all(f.name.lower() in names for f, names in zip(row, _COLUMNS, strict=False)):
            return None
    return [Triple(s.value, p.value, o.value, s.start, o.end) for s, p, o, *_ in records] or None


def rdf_triples(text: str) -> list[Triple] | None:
    """The triples of an RDF document; None for any other text, such as a manual that quotes some RDF."""
    linked_data = None
    if '"@context"' in text and _JSON_LD.match(text):
        try:
            linked_data = _without_remote_contexts(json.loads(text))
        except (ValueError, RecursionError):
            return None  # cut off, so it is read as ordinary records
    elif not _TURTLE.match(text):
        return None
    try:
        import rdflib
    except ImportError:
        _warn_once(missing_extra("A chunk looks like an RDF graph, and was read as text. Reading it as one", "graph"))
        return None
    logging.getLogger("rdflib").setLevel(logging.CRITICAL)
    try:
        if linked_data is None:
            graph = rdflib.Graph().parse(data=text, format="turtle", publicID="urn:graph:")
        else:
            graph = rdflib.Dataset(default_union=True)
            graph.parse(data=json.dumps(linked_data), format="json-ld", publicID="http://graph.invalid/")
        found = [(str(s), str(p), str(o), isinstance(o, rdflib.Literal)) for s, p, o in graph.triples((None,) * 3)]
    except Exception:  # rdflib's parsers raise many unrelated types
        _warn_once("A chunk looks like an RDF graph but is not a valid one, so it was read as text.")
        return None
    finder = _Finder(text)
    triples = [Triple(s, p, o, *finder.locate(s, p, o, literal), literal) for s, p, o, literal in found]
    return sorted(triples, key=lambda triple: (triple.start, triple.end, triple.predicate, triple.object))


@cache
def _warn_once(message: str) -> None:
    logging.getLogger("grounding").warning(message)


def _without_remote_contexts(node: Any, key: str = "") -> Any:
    """The JSON-LD without contexts given by address, which rdflib would fetch. Terms keep their own names."""
    if key == "@context" and isinstance(node, str):
        return {"@vocab": "http://terms.invalid/"}
    if isinstance(node, list):
        return [_without_remote_contexts(item, key) for item in node]
    if isinstance(node, dict):
        return {name: _without_remote_contexts(item, name) for name, item in node.items() if name != "@import"}
    return node


class _Finder:
    """Places a triple on the line that shows most of its parts, since rdflib keeps no positions."""

    def __init__(self, text: str) -> None:
        self.lines: dict[str, list[tuple[int, int, frozenset[str], frozenset[str]]]] = {}
        self.whole = (0, min(len(text), 300))
        opener: frozenset[str] = frozenset()
        for match in re.finditer(r'[^\s,][^\n]{0,400}?(?:(?<=["}\]]),| [;.](?=\s)|$)', text, re.MULTILINE):
            tokens = frozenset(re.findall(r"\w+", match[0]))
            if text[match.start() - 1 : match.start()] in ("", "\n") or "@id" in match[0]:
                opener = tokens
            for token in tokens:
                self.lines.setdefault(token, []).append((*match.span(), tokens, opener))

    def locate(self, subject: str, predicate: str, value: str, literal: bool) -> tuple[int, int]:
        about, *parts = (
            set(re.findall(r"\w+", part))
            for part in (_local(subject), _local(predicate), value if literal else _local(value))
        )
        wanted = parts[0] | parts[1]
        lines = min(filter(None, map(self.lines.get, sorted(wanted))), key=len, default=[])[:200]
        best = max(lines, key=lambda line: (len(wanted & line[2]), about <= line[2] | line[3]), default=self.whole)
        return best[0], best[1]


def _local(identity: str) -> str:
    return re.split(r"[/#:]", identity.rstrip("/"))[-1] if re.match(r"\w*:\S+$", identity) else identity


def read_triples(triples: list[Triple], chunk: int, language: Language) -> Iterator[Passage]:
    labels: dict[str, list[str]] = {}
    aliases: dict[str, list[str]] = {}
    for triple in triples:
        relation = in_words(_local(triple.predicate)).lower()
        if relation in _LABELS or relation in _ALIASES:
            (labels if relation in _LABELS else aliases).setdefault(triple.subject, []).append(triple.object)

    def entity(identity: str) -> Entity:
        own = unquote(_local(identity))
        fallback = identity if own == identity and "_" not in own else in_words(own)
        return Entity(identity, (*labels.get(identity, [fallback]), *aliases.get(identity, [])))

    records: dict[str, Record] = {}
    predicates = {triple.predicate for triple in triples}
    for triple in (triple for triple in triples if triple.subject not in predicates):
        subject, relation = entity(triple.subject), in_words(entity(triple.predicate).names[0])
        if triple.subject not in records:
            keys = frozenset(read_keys(" ".join(subject.names), language))
            records[triple.subject] = Record(subject.names[0], keys, keys, language)
        record = records[triple.subject]
        target = Entity(triple.object, (triple.object,)) if triple.literal else entity(triple.object)
        naming = in_words(_local(triple.predicate)).lower() in _LABELS + _ALIASES
        cell = Cell(record, relation, subject=subject, object=None if naming else target)
        passage = Passage(target.names[0], language, Evidence(chunk, triple.start, triple.end), (), cell)
        passage.keys = record.naming.union(
            read_label(relation, language)[1], read_keys(" ".join(target.names), language)
        )
        record.fields.append(passage)
        yield passage
