"""A claim against the fields of records: true, false, null, and values that belong to another record."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from grounding.findings.wording import against, finding
from grounding.report import Cause, Finding, Kind
from grounding.sources.library import Scope
from grounding.sources.passage import Fact, Passage, Record, Value
from grounding.text.claims import Draft
from grounding.text.statement import Statement
from grounding.text.words import Word, content_keys, read_words, stems

# Words of a field's name that a sentence need not repeat: "takes_reservations" is about reservations.
_LIGHT = frozenset(stems("take accept allow allowed available enabled good support flag status has need".split(), "en"))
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
_DENIED_OUTRIGHT = re.compile(r"(?i)(?:\b(?:no|or|any|nor|have|offer|provide)|,) $")
_ASSERTS = re.compile(r"(?i)\b(?:offers?|has|have|provides?|is|are|accepts)\b")
_SAYS_UNKNOWN = re.compile(
    r"(?i)\b(?:unknown|unclear|unspecified|information|specified|mention(?:ed)?|listed|whether)\b"
)
_CANDIDATES = 40


class Used(NamedTuple):
    """A field that the claim speaks of, and what is wrong with that, if anything."""

    passage: Passage
    finding: Finding | None


def check_fields(draft: Draft, scope: Scope) -> list[Used]:
    facts = scope.only(scope.library.facts)
    statement = draft.statement
    if not facts.passages or scope.library.field_triggers.isdisjoint(statement.keys_said):
        return []
    passages = [passage for passage, _ in facts.closest(statement.content, _CANDIDATES)]
    records = dict.fromkeys(passage.fact.record for passage in passages if passage.fact and not passage.fact.subject)
    named = _named_records(statement, [record for record in records if record.naming])
    used = list(_check_flags(draft, scope, [p for p in passages if p.fact and (not named or p.fact.record in named)]))
    used += _check_groups(draft, scope, passages, {item.passage for item in used}) if len(named) < 2 else ()
    if len(named) == 1 and len(records) > 1:
        used += _borrowed_values(draft, named[0], passages)
    return used


def _named_records(statement: Statement, records: Sequence[Record]) -> list[Record]:
    """The records that the claim names. What all their names share may go unsaid: "Max" is "Model Max"."""
    common = frozenset.intersection(*(record.naming for record in records)) if len(records) > 1 else frozenset()
    named = [
        record for record in records if _is_named(record.name_words - common or record.name_words, statement.keys_said)
    ]
    return [record for record in named if not any(record.naming < other.naming for other in named)]


def _is_named(parts: frozenset[str], said: frozenset[str]) -> bool:
    """A record with a number and a name is known by either."""
    worded = {key for key in parts if not key.isdigit()}
    return (bool(worded) and worded <= said) or any(len(key) > 2 and key in said for key in parts - worded)


def _check_flags(draft: Draft, scope: Scope, passages: Sequence[Passage]) -> Iterator[Used]:
    statement = draft.statement
    by_mention: dict[tuple[int, int], list[Passage]] = {}
    for passage in passages:
        fact = passage.fact
        if fact is None or fact.value is Value.TEXT or fact.property_keys.isdisjoint(statement.keys_said):
            continue
        # Where another record has a value for the field, the claim may be about that one.
        if not any(p.fact and p.fact.value is Value.TEXT and p.fact[1:3] == fact[1:3] for p in passages) and (
            words := _mention(statement, passage, fact)
        ):
            by_mention.setdefault((words[0].start, words[-1].end), []).append(passage)
    for (start, end), fields in by_mention.items():
        denied = is_denied(statement.text, start, end)
        wanted = Value.FALSE if denied else Value.TRUE
        passage = next((p for p in fields if p.fact and p.fact.value is wanted), fields[0])
        assert passage.fact is not None
        value = passage.fact.value
        if value is wanted or (_SAYS_UNKNOWN.search(statement.text) and (denied or value is Value.NULL)):
            yield Used(passage, None)
        elif _retells_prose(statement, start, end, scope):
            continue
        elif value is Value.NULL:
            if not _said_in_prose(statement, start, end, scope):
                yield Used(passage, replace(finding(Kind.WORD, draft, start, end, Cause.UNKNOWN), source=passage.place))
        elif denied or not (
            passage.fact.path and _said_in_prose(statement, start, end, scope) and _is_quality(statement, passage.fact)
        ):
            yield Used(passage, _opposite(draft, start, end, passage, scope))


def _check_groups(draft: Draft, scope: Scope, passages: Sequence[Passage], used: set[Passage]) -> Iterator[Used]:
    """ "Has no parking" is false if any field under "parking" is true."""
    statement = draft.statement
    groups: dict[tuple[Record, str], list[Passage]] = {}
    for passage in passages if statement.may_negate else ():
        if (fact := passage.fact) and fact.path and fact.value is not Value.TEXT:
            groups.setdefault((fact.record, fact.path), []).append(passage)
    for (_, path), fields in groups.items():
        name = read_words(path, statement.language)[-1:]
        word = next((word for word in statement.content if name and word.keys[0] == name[0].keys[0]), None)
        true = next((p for p in fields if p.fact and p.fact.value is Value.TRUE), None)
        if (
            word
            and true
            and used.isdisjoint(fields)
            and _DENIED_OUTRIGHT.search(statement.text, 0, word.start)
            and is_denied(statement.text, word.start, word.end)
        ):
            if not _SAYS_UNKNOWN.search(statement.text) and not _retells_prose(statement, word.start, word.end, scope):
                yield Used(true, _opposite(draft, word.start, word.end, true, scope))


def _opposite(draft: Draft, start: int, end: int, field: Passage, scope: Scope) -> Finding:
    found = finding(Kind.NEGATION, draft, start, end, Cause.OPPOSITE)
    return replace(
        found,
        expected=scope.library.text_at(field.place)
        if field.offset != field.place.start
        else f"{field.label}: {field.text}",
        source=field.place,
    )


def _is_quality(statement: Statement, fact: Fact) -> bool:
    """A nested field spoken of without its group, as "casual" without "ambience", may be meant otherwise."""
    group = read_words(fact.path, statement.language)[-1:]
    return not content_keys(group) & statement.topic


def _mention(statement: Statement, passage: Passage, fact: Fact) -> list[Word]:
    """The claim's words for the field, if it speaks of it."""
    parts = read_words(fact.property, statement.language)
    if len(parts) > 1 and _is_prefix(parts[0], passage, fact):
        parts = parts[1:]
    joined = stems(["".join(part.folded for part in parts)], statement.language)[0]
    keys = [part.keys[0] for part in parts if part.content and part.keys[0] not in _LIGHT]
    named = [word for word in statement.words if word.keys[0] not in fact.record.naming]
    words = [word for word in named if joined in word.keys and len(parts) > 1]
    if not words and keys and (len(keys) > 1 or len(parts) == 1 or parts[-1].content):
        for last in (word for word in named if keys[-1] in word.keys):
            words = [
                word for word in named if abs(word.start - last.start) < 40 and not set(keys).isdisjoint(word.keys)
            ]
            is_name = statement.text[last.start].istitle() and statement.text[: last.start].rstrip()[-1:].isalnum()
            if set(keys) <= {key for word in words for key in word.keys} and not (is_name and _in_a_value(last, fact)):
                break
            words = []
    if words and fact.path and _in_a_value(words[0], fact) and _is_quality(statement, fact):
        return []
    return words


def _in_a_value(word: Word, fact: Fact) -> bool:
    """ "Street" in an address does not speak of the field "street" under "parking"."""
    return any(
        word.keys[0] in other.sequence
        for other in fact.record.fields[:60]
        if other.fact and other.fact.value is Value.TEXT
    )


def _is_prefix(first: Word, passage: Passage, fact: Fact) -> bool:
    """Whether a name's first word only groups fields, as "user" does in user_active and user_verified."""
    return any(
        other is not passage
        and other.fact
        and other.fact.property != fact.property
        and other.fact.property.lower().startswith(first.folded + " ")
        for other in fact.record.fields[:60]
    ) or (fact.path != "" and first.folded in fact.path.lower())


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


def _said_in_prose(statement: Statement, start: int, end: int, scope: Scope) -> bool:
    prose = scope.only(~scope.library.facts)
    return all(prose.has(word) for word in statement.content if start <= word.start < end)


def _retells_prose(statement: Statement, start: int, end: int, scope: Scope) -> bool:
    """Whether the claim follows a sentence of the source that uses the word, rather than the field."""
    prose = scope.only(~scope.library.facts)
    for word in (word for word in statement.content if start <= word.start < end):
        prose = prose.only(scope.library.having(word))
    return any(count >= max(4, len(statement.topic) / 3) for _, count in prose.closest(statement.content, 1))


def _borrowed_values(draft: Draft, record: Record, passages: Sequence[Passage]) -> Iterator[Used]:
    """A value that only another record has, where the named record has its own for that field."""
    statement = draft.statement
    own = {(p.fact.path, p.fact.property): p for p in record.fields[:200] if p.fact and p.fact.value is Value.TEXT}
    known = frozenset().union(*(passage.keys for passage in record.fields[:200]))
    done: set[Passage] = set()
    for passage in passages:
        fact = passage.fact
        mine = own.get((fact.path, fact.property)) if fact and fact.record is not record else None
        if mine is None or mine in done or not passage.topic or not passage.topic <= statement.topic:
            continue
        words = [word for word in statement.content if word.keys[0] in passage.topic - known]
        if words and not mine.topic <= statement.topic and not is_denied(statement.text, words[0].start, words[-1].end):
            done.add(mine)
            kind = Kind.NAME if statement.text[words[0].start].isupper() else Kind.WORD
            yield Used(
                mine,
                against(finding(kind, draft, words[0].start, words[-1].end), mine, 0, len(mine.text), Cause.OPPOSITE),
            )
