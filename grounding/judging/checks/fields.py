"""The rules for a claim about records: true, false and null fields, and values that belong to another record."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from grounding.judging.checks.check import Check, Observation
from grounding.judging.checks.findings import against, finding
from grounding.judging.checks.places import neighbours
from grounding.reading.claims.claim import ClaimText
from grounding.reading.claims.denial import is_denied
from grounding.reading.claims.statement import Statement
from grounding.reading.evidence.index import Scope
from grounding.reading.evidence.passage import Cell, Passage, Record, Value
from grounding.reading.languages import ENGLISH
from grounding.reading.text.words import Word, content_keys, read_keys, read_words, stems
from grounding.report import Cause, Finding, Kind, Status

# Words of a field's name that a sentence need not repeat: "takes_reservations" is about reservations.
_LIGHT = frozenset(
    stems("take accept allow allowed available enabled good support flag status has need".split(), ENGLISH)
)
_DENIED_OUTRIGHT = re.compile(r"(?i)(?:\b(?:no|or|any|nor|have|offer|provide)|,) $")
_SAYS_UNKNOWN = re.compile(
    r"(?i)\b(?:unknown|unclear|unspecified|information|specified|mention(?:ed)?|listed|whether)\b"
)
_CANDIDATES = 40
_FIELDS_READ = 60  # of a record, to tell what a word of a name does
_FIELDS_COMPARED = 200
_NAME_SPREAD = 40  # characters within which a claim has all the words of a name
_RETOLD_WORDS, _RETOLD_SHARE = 4, 1 / 3  # what a claim has in common with a sentence that it retells


def check_fields(check: Check) -> list[Observation]:
    claim, statement, sources = check.claim, check.claim.statement, check.sources
    if not sources.cells or not (cells := check.scope.cells) or sources.field_triggers.isdisjoint(statement.keys_said):
        return []
    passages = [passage for passage, _ in cells.closest(statement.content, _CANDIDATES)]
    records = dict.fromkeys(passage.cell.record for passage in passages if passage.cell and not passage.cell.subject)
    named = _named_records(statement, [record for record in records if record.naming])
    used = list(_check_flags(check, [p for p in passages if p.cell and (not named or p.cell.record in named)]))
    used += _check_groups(check, passages, {seen.passage for seen in used}) if len(named) < 2 else ()
    if len(named) == 1 and len(records) > 1:
        used += _borrowed_values(claim, named[0], passages)
    return used


def check_field_values(check: Check) -> Iterator[Observation]:
    """A finding for a value given to the wrong field: "the handler is Dev", where Dev is the record's assessor."""
    claim, statement = check.claim, check.claim.statement
    for passage in check.closest if check.sources.cells and not statement.may_negate else ():
        cell = passage.cell
        if not cell or cell.subject or not passage.text[:1].isupper() or not passage.spelled <= statement.spelled:
            continue
        words = [word for word in statement.content if word.keys[0] in passage.topic]
        if not words or not cell.property_keys.isdisjoint(statement.keys_said) or passage.topic <= cell.record.naming:
            continue
        named = neighbours(statement, words[0].start, words[-1].end)[0]
        for other in cell.record.fields[:_FIELDS_COMPARED]:
            if other.cell and read_keys(other.cell.property, statement.language)[-1:] == [named]:
                if other.text[:1].isupper() and other.topic and other.topic.isdisjoint(statement.topic):
                    found = finding(
                        Kind.NAME, claim, words[0].start, words[-1].end, Cause.ELSEWHERE, Status.CONTRADICTED
                    )
                    yield Observation(other, against(found, other, 0, len(other.text)))
                    return


def _named_records(statement: Statement, records: Sequence[Record]) -> list[Record]:
    """The records that the claim names. What all their names share may go unsaid: "Max" is "Model Max"."""
    common = frozenset.intersection(*(record.naming for record in records)) if len(records) > 1 else frozenset()
    named = [
        record for record in records if _is_named(record.name_words - common or record.name_words, statement.keys_said)
    ]
    return [record for record in named if not any(record.naming < other.naming for other in named)]


def _is_named(parts: frozenset[str], said: frozenset[str]) -> bool:
    """Whether the keys `said` name a record. One with a number and a name is known by either."""
    worded = {key for key in parts if not key.isdigit()}
    return (bool(worded) and worded <= said) or any(len(key) > 2 and key in said for key in parts - worded)


def _check_flags(check: Check, passages: Sequence[Passage]) -> Iterator[Observation]:
    claim, statement, scope = check.claim, check.claim.statement, check.scope
    worded = {(p.cell.path, p.cell.property) for p in passages if p.cell and p.cell.value is Value.TEXT}
    by_mention: dict[tuple[int, int], list[Passage]] = {}
    for passage in passages:
        cell = passage.cell
        if cell is None or cell.value is Value.TEXT or cell.property_keys.isdisjoint(statement.keys_said):
            continue
        # Where another record has a value for the field, the claim may be about that one.
        if (cell.path, cell.property) not in worded and (words := _mention(statement, passage, cell)):
            by_mention.setdefault((words[0].start, words[-1].end), []).append(passage)
    for (start, end), fields in by_mention.items():
        denied = is_denied(statement, start, end)
        wanted = Value.FALSE if denied else Value.TRUE
        passage = next((p for p in fields if p.cell and p.cell.value is wanted), fields[0])
        assert passage.cell is not None
        value = passage.cell.value
        if value is wanted or (_SAYS_UNKNOWN.search(statement.text) and (denied or value is Value.NULL)):
            yield Observation(passage)
        elif _retells_prose(statement, start, end, scope):
            continue
        elif value is Value.NULL:
            if not _said_in_prose(statement, start, end, scope):
                found = finding(Kind.WORD, claim, start, end, Cause.UNKNOWN, Status.UNSUPPORTED)
                yield Observation(passage, replace(found, source=passage.place))
        elif denied or not (
            passage.cell.path and _said_in_prose(statement, start, end, scope) and _is_quality(statement, passage.cell)
        ):
            yield Observation(passage, _opposite(check, start, end, passage))


def _check_groups(check: Check, passages: Sequence[Passage], used: set[Passage | None]) -> Iterator[Observation]:
    """Findings for a denied group of fields: "has no parking" is false if any field under "parking" is true."""
    statement, scope = check.claim.statement, check.scope
    groups: dict[tuple[Record, str], list[Passage]] = {}
    for passage in passages if statement.may_negate else ():
        if (cell := passage.cell) and cell.path and cell.value is not Value.TEXT:
            groups.setdefault((cell.record, cell.path), []).append(passage)
    for (_, path), fields in groups.items():
        name = read_words(path, statement.language)[-1:]
        word = next((word for word in statement.content if name and word.keys[0] == name[0].keys[0]), None)
        true = next((p for p in fields if p.cell and p.cell.value is Value.TRUE), None)
        if (
            word
            and true
            and used.isdisjoint(fields)
            and _DENIED_OUTRIGHT.search(statement.text, 0, word.start)
            and is_denied(statement, word.start, word.end)
        ):
            if not _SAYS_UNKNOWN.search(statement.text) and not _retells_prose(statement, word.start, word.end, scope):
                yield Observation(true, _opposite(check, word.start, word.end, true))


def _opposite(check: Check, start: int, end: int, field: Passage) -> Finding:
    found = finding(Kind.NEGATION, check.claim, start, end, Cause.OPPOSITE, Status.CONTRADICTED)
    holds_its_name = not field.positions or field.positions[0] != field.place.start
    said = check.sources.text_at(field.place) if holds_its_name else f"{field.label}: {field.text}"
    return replace(found, expected=said, source=field.place)


def _is_quality(statement: Statement, cell: Cell) -> bool:
    """Whether a nested field is named without its group ("casual" without "ambience"), so may not be meant."""
    group = read_words(cell.path, statement.language)[-1:]
    return not content_keys(group) & statement.topic


def _mention(statement: Statement, passage: Passage, cell: Cell) -> list[Word]:
    """The claim's words for the field, if it speaks of it."""
    parts = passage.remembered(_name_of)
    if len(parts) > 1 and _is_prefix(parts[0], passage, cell):
        parts = parts[1:]
    joined = stems(["".join(part.folded for part in parts)], statement.language)[0]
    keys = [part.keys[0] for part in parts if part.content and part.keys[0] not in _LIGHT]
    named = [word for word in statement.words if word.keys[0] not in cell.record.naming]
    words = [word for word in named if joined in word.keys and len(parts) > 1]
    if not words and keys and (len(keys) > 1 or len(parts) == 1 or parts[-1].content):
        for last in (word for word in named if keys[-1] in word.keys):
            words = [
                word
                for word in named
                if abs(word.start - last.start) < _NAME_SPREAD and not set(keys).isdisjoint(word.keys)
            ]
            is_name = statement.text[last.start].istitle() and statement.text[: last.start].rstrip()[-1:].isalnum()
            if set(keys) <= {key for word in words for key in word.keys} and not (is_name and _in_a_value(last, cell)):
                break
            words = []
    if words and cell.path and _in_a_value(words[0], cell) and _is_quality(statement, cell):
        return []
    return words


def _name_of(field: Passage) -> list[Word]:
    return read_words(field.cell.property if field.cell else "", field.language)


def _in_a_value(word: Word, cell: Cell) -> bool:
    """Whether a word occurs in one of the record's text values, as "Street" does in an address."""
    return any(
        word.keys[0] in other.sequence
        for other in cell.record.fields[:_FIELDS_READ]
        if other.cell and other.cell.value is Value.TEXT
    )


def _is_prefix(first: Word, passage: Passage, cell: Cell) -> bool:
    """Whether a name's first word only groups fields, as "user" does in user_active and user_verified."""
    return any(
        other is not passage
        and other.cell
        and other.cell.property != cell.property
        and other.cell.property.lower().startswith(first.folded + " ")
        for other in cell.record.fields[:_FIELDS_READ]
    ) or (cell.path != "" and first.folded in cell.path.lower())


def _said_in_prose(statement: Statement, start: int, end: int, scope: Scope) -> bool:
    prose = scope.prose
    return all(prose.has(word) for word in statement.content if start <= word.start < end)


def _retells_prose(statement: Statement, start: int, end: int, scope: Scope) -> bool:
    """Whether the claim follows a sentence of the source that uses the word, rather than the field."""
    prose = scope.prose
    for word in (word for word in statement.content if start <= word.start < end):
        prose = prose.with_word(word)
    least = max(_RETOLD_WORDS, _RETOLD_SHARE * len(statement.topic))
    return any(count >= least for _, count in prose.closest(statement.content, 1))


def _borrowed_values(claim: ClaimText, record: Record, passages: Sequence[Passage]) -> Iterator[Observation]:
    """Findings for values that only another record has, where the named record has its own for that field."""
    statement = claim.statement
    own = {
        (p.cell.path, p.cell.property): p
        for p in record.fields[:_FIELDS_COMPARED]
        if p.cell and p.cell.value is Value.TEXT
    }
    known = frozenset().union(*(passage.keys for passage in record.fields[:_FIELDS_COMPARED]))
    done: set[Passage] = set()
    for passage in passages:
        cell = passage.cell
        mine = own.get((cell.path, cell.property)) if cell and cell.record is not record else None
        if mine is None or mine in done or not passage.topic or not passage.topic <= statement.topic:
            continue
        words = [word for word in statement.content if word.keys[0] in passage.topic - known]
        if words and not mine.topic <= statement.topic and not is_denied(statement, words[0].start, words[-1].end):
            done.add(mine)
            kind = Kind.NAME if statement.text[words[0].start].isupper() else Kind.WORD
            found = finding(kind, claim, words[0].start, words[-1].end, Cause.OPPOSITE, Status.CONTRADICTED)
            yield Observation(mine, against(found, mine, 0, len(mine.text)))
