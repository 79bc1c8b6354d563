"""Words and names of a claim that its sources lack."""

from collections.abc import Iterator, Sequence

from grounding.checks.findings import against, finding
from grounding.checks.inquiry import Inquiry, Observation
from grounding.claims.assertion import Assertion
from grounding.claims.statement import Statement
from grounding.evidence.passage import Passage
from grounding.report import Cause, Finding, Kind
from grounding.text.words import Word


def check_wording(inquiry: Inquiry) -> list[Observation]:
    """It fails no claim: the score counts these words."""
    start, missing = inquiry.assertion.start, inquiry.missing
    for fault in inquiry.faults if missing else ():
        missing = [word for word in missing if not fault.start <= start + word.start < fault.end]
    return [Observation(None, found) for found in _missing_wording(inquiry, missing)] if missing else []


def _missing_wording(inquiry: Inquiry, missing: Sequence[Word]) -> Iterator[Finding]:
    """One finding for each run of missing words. A name is marked whole when any part of it is missing."""
    assertion, closest = inquiry.assertion, None
    text, left = assertion.statement.text, set(missing)
    capitalised = any(text[word.start].isupper() for word in missing)
    for name in names(assertion.statement) if capitalised else ():
        if not left.isdisjoint(name):
            left.difference_update(name)
            topic = assertion.statement.topic
            closest = closest or max(inquiry.evidence(), key=lambda passage: len(passage.keys & topic), default=None)
            other = _name_in_its_place(assertion, name, closest) if closest else None
            found = finding(
                Kind.NAME, assertion, name[0].start, name[-1].end, Cause.DIFFERENT if other else Cause.ABSENT
            )
            yield against(found, closest, other[0].start, other[-1].end) if other and closest else found
    runs: list[list[int]] = []
    for word in sorted(left):
        if runs and text[runs[-1][1] : word.start] in ("", " ", "-"):
            runs[-1][1] = word.end
        else:
            runs.append([word.start, word.end])
    for start, end in runs:
        yield finding(Kind.WORD, assertion, start, end)


def names(statement: Statement) -> list[list[Word]]:
    """Runs of capitalised words. One alone counts only inside a sentence, and not where all nouns have capitals."""
    text, language = statement.text, statement.language
    runs: list[list[Word]] = []
    for word in statement.words:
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
        return (
            len(run) > 1 or (inside and not language.capitalises_nouns) or text[run[0].start + 1 : run[0].end].isupper()
        )

    return list(filter(is_name, runs))


def _name_in_its_place(assertion: Assertion, name: list[Word], passage: Passage) -> list[Word] | None:
    """The one name that stands between the same words in the passage."""

    def around(words: list[Word], run: list[Word]) -> tuple[list[str], list[str]]:
        first, last = words.index(run[0]), words.index(run[-1])
        return [w.keys[0] for w in words[max(0, first - 2) : first]], [w.keys[0] for w in words[last + 1 : last + 3]]

    before, after = around(assertion.statement.words, name)
    fitting = [
        other
        for other in names(passage)
        if around(passage.words, other) == (before, after) and (before or after)
        if not all(word.keys[0] in assertion.statement.topic for word in other)
    ]
    return fitting[0] if len(fitting) == 1 else None
