"""The rule for opening hours: a claim's days and times against a record with one field a weekday."""

import re
from collections.abc import Iterator
from dataclasses import replace

from grounding.judging.checks.check import Check, Observation
from grounding.judging.checks.findings import against, finding
from grounding.reading.claims.claim import ClaimText
from grounding.reading.claims.denial import is_denied
from grounding.reading.claims.statement import Statement
from grounding.reading.evidence.passage import Passage
from grounding.reading.languages import ENGLISH
from grounding.reading.quantities.quantity import TIME, Quantity, backs
from grounding.reading.text.sentences import Range
from grounding.reading.text.words import stems
from grounding.report import Cause, Kind, Status

_WEEK = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAY = rf"(?:{'|'.join(_WEEK)})s?"
_DAYS = re.compile(
    rf"(?i)\b(?:({_DAY})(?:(?: ?[-–] ?| to | through | thru | until )({_DAY}))?|(weekdays?)|(weekends?)"
    r"|(daily|every ?day|(?:7|seven) days a week|all week|throughout the week))\b"
)
_DAYS_A_WEEK = re.compile(r" days (?:a|per) week")
_SAME_LIST = re.compile(r"(?i)(?:[ ,&]|and|on|from)*")
_EXCEPTION = re.compile(
    r"(?i)\b(?:except|other|rest of|vary|varying|varies|different|extended|extends|later|earlier|shorter|longer)\b"
)
_CLOSED = re.compile(r"(?i)\b(?:closed|except)\b[^.;\d]{0,20}$")
_THEN_CLOSED = re.compile(r"(?i)[^,.;\d]{0,12}closed")
_OPENING = re.compile(r"(?i)\b(?:open|operat|hours|clos[ei])")
# A schedule backs these words without spelling them.
_IMPLIED = frozenset(
    stems("open operate operation hours close closed day daily every week weekday weekend".split(), ENGLISH)
)

_NO_DAYS: tuple[Range, set[int]] = (0, 0), set()

Week = dict[int, Passage]


def check_opening_hours(check: Check) -> list[Observation]:
    """Observations on the claim's days and times. They settle every time, since only a schedule ties it to days."""
    claim, text = check.claim, check.claim.statement.text
    if (
        not check.sources.cells
        or not _OPENING.search(text)
        or not (_DAYS.search(text) or _DAYS_A_WEEK.search(text))
        or not (week := _week(check))
    ):
        return []
    groups = _day_groups(text)
    times = [quantity for quantity in claim.statement.quantities if quantity.unit is TIME]
    seen = [*_check_open_days(claim, groups, week), *_check_times(claim, groups, times, week)]
    days_open = sum(_is_open(week, day) for day in week)
    for quantity in claim.statement.quantities:
        if quantity.values == (days_open,) and _DAYS_A_WEEK.match(text, quantity.figure[1]):
            seen.append(Observation(next(iter(week.values())), settles=(quantity.start, quantity.end)))
    implied = [word for word in check.missing if word.keys[0] in _IMPLIED] if seen else []
    return [*seen, *(Observation(settles=(word.start, word.end)) for word in implied)]


def _week(check: Check) -> Week:
    """The hours of each weekday, if the sources hold exactly one schedule."""
    week: Week = {}
    for day, key in enumerate(stems(list(_WEEK), check.sources.language)):
        for passage in check.scope.cells.with_key(key):
            if passage.cell and _WEEK[day] in (passage.cell.property.lower(), passage.cell.record.name.lower()):
                if len(_hours(passage)) == 2 or "closed" in passage.text.lower():
                    if day in week:
                        return {}
                    week[day] = passage
    return week if len(week) > 1 else {}


def _day_groups(text: str) -> list[tuple[Range, set[int]]]:
    """Each list of days in the claim, such as "Monday to Thursday and Sunday"."""
    groups: list[tuple[Range, set[int]]] = []
    for match in _DAYS.finditer(text):
        if match[1]:
            first, last = (_WEEK.index(name.lower().removesuffix("s")) for name in (match[1], match[2] or match[1]))
            days = {(first + step) % 7 for step in range((last - first) % 7 + 1)}
        else:
            days = set(range(5) if match[3] else (5, 6) if match[4] else range(7))
        if groups and _SAME_LIST.fullmatch(text, groups[-1][0][1], match.start()):
            (start, _), earlier = groups.pop()
            groups.append(((start, match.end()), days if len(earlier) == 7 else earlier | days))
        else:
            groups.append((match.span(), days))
    return groups


def _is_open(week: Week, day: int) -> bool:
    return day in week and len({hour.values[0] for hour in _hours(week[day])}) == 2


def _says_closed(statement: Statement, start: int, end: int) -> bool:
    closed = _CLOSED.search(statement.text, 0, start) or _THEN_CLOSED.match(statement.text, end)
    return bool(closed) or is_denied(statement, start, end)


def _check_open_days(claim: ClaimText, groups: list[tuple[Range, set[int]]], week: Week) -> Iterator[Observation]:
    text = claim.statement.text
    excepted = {day for span, days in groups if _says_closed(claim.statement, *span) for day in days}
    for (start, end), days in groups:
        if _says_closed(claim.statement, start, end):
            wrong = [day for day in sorted(days) if _is_open(week, day) and not _EXCEPTION.search(text)]
        else:
            wrong = [day for day in sorted(days - excepted) if not _is_open(week, day)]
            wrong.sort(key=lambda day: day in week)
            if wrong and wrong[0] in week and week[wrong[0]].quantities:
                continue  # hours that end when they begin may mean either always or never
        if wrong and wrong[0] in week:
            passage = week[wrong[0]]
            found = finding(Kind.NEGATION, claim, start, end, Cause.OPPOSITE, Status.CONTRADICTED)
            found = against(found, passage, 0, len(passage.text))
            yield Observation(passage, replace(found, expected=f"{_WEEK[wrong[0]].title()}: {found.expected}"))
        elif wrong:
            yield Observation(
                next(iter(week.values())), finding(Kind.WORD, claim, start, end, Cause.UNKNOWN, Status.UNSUPPORTED)
            )


def _check_times(
    claim: ClaimText, groups: list[tuple[Range, set[int]]], times: list[Quantity], week: Week
) -> Iterator[Observation]:
    text = claim.statement.text
    groups = [(span, days) for span, days in groups if not _says_closed(claim.statement, *span)] or [_NO_DAYS]
    if not times:
        return
    if (
        len(groups) > 1
        and len(groups[0][1]) == 7
        and not any(groups[0][0][1] <= t.start < groups[1][0][0] for t in times)
    ):
        groups = groups[1:]  # "open daily, with Monday hours of ..."
    days_first = groups[0][0][0] < times[0].start
    for time in times:
        before = [group for group in groups if group[0][0] < time.start]
        after = [group for group in groups if group[0][0] > time.start]
        attached = after and re.fullmatch(
            r"(?i)(?:[-– \d:.]|to|[ap]\.?m)*(?: on| from)", text[time.end : after[0][0][0]].rstrip()
        )
        _, days = after[0] if after and (attached or not days_first or not before) else before[-1]
        # A broad group gives way to days that the claim names apart.
        days = days.difference(*(other for _, other in groups if len(other) < len(days)))
        stated = sorted(day for day in days if _is_open(week, day))
        agreeing = [day for day in week if any(backs(hour, time) for hour in _hours(week[day]))]
        wrong = [day for day in stated if day not in agreeing]
        if agreeing and (not wrong or (len(days) == 7 and _EXCEPTION.search(text))):
            yield Observation(
                week[next((day for day in stated if day in agreeing), agreeing[0])], settles=(time.start, time.end)
            )
            continue
        cause = Cause.ELSEWHERE if agreeing else Cause.ABSENT
        found = finding(Kind.NUMBER, claim, time.start, time.end, cause, Status.WRONG_NUMBER)
        passage = week[wrong[0]] if wrong else next(iter(week.values()))
        closing = bool(re.search(r"(?i)(?:[-–]|\b(?:to|until|till|and|clos\w+(?: \w+)? at)) ?$", text[: time.start]))
        if wrong == stated and len({_hours(week[day])[closing].values for day in stated}) == 1:  # one hour fits all
            hour = _hours(passage)[closing]
            found = replace(against(found, passage, hour.start, hour.end), cause=Cause.DIFFERENT, sure=True)
        yield Observation(passage, found, settles=(time.start, time.end))


def _hours(passage: Passage) -> list[Quantity]:
    return [quantity for quantity in passage.quantities if quantity.unit is TIME]
