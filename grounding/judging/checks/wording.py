"""Words and names of a claim that its sources lack."""

import re
from collections.abc import Iterator, Sequence

from grounding.judging.checks.check import Check, Observation
from grounding.judging.checks.findings import against, doubt, finding
from grounding.reading.claims.claim import ClaimText
from grounding.reading.claims.statement import Statement
from grounding.reading.evidence.passage import Passage
from grounding.reading.text.words import Word, everyday
from grounding.report import Cause, Finding, Kind

_ROOT, _OF_THE_WORD = 4, 0.7  # what two forms of a word have in common: letters, and a share of the shorter
_CAPITALS = re.compile(r"\b[A-Z]{2,6}\b")


def check_wording(check: Check) -> list[Observation]:
    """Findings for the missing words. They fail no claim, since the score counts them."""
    start, missing = check.claim.start, check.missing
    for fault in check.findings if missing else ():
        if fault.fails or fault.kind in (Kind.WORD, Kind.MODALITY):
            missing = [word for word in missing if not fault.start <= start + word.start < fault.end]
    return [Observation(None, found) for found in _missing_wording(check, missing)] if missing else []


def check_other_forms(check: Check) -> Iterator[Observation]:
    """Settle missing words that a close passage has in another form: "exam" and "examination", or an acronym."""
    statement = check.claim.statement
    if not (check.missing and check.closest):
        return
    given = " " + " ".join(check.closest_spelled)
    for word in check.missing:
        if (statement.text[word.start].isupper() and word is not statement.words[0]) or statement.text[
            word.start : word.end
        ].isupper():
            found = _is_abbreviated(check, word)
        else:
            found = f" {word.folded[:_ROOT]}" in given and any(
                _share_a_root(word.folded, other)
                for other in check.closest_spelled
                if other[:_ROOT] == word.folded[:_ROOT]
            )
        if found:
            yield Observation(settles=(word.start, word.end))


def _share_a_root(ours: str, theirs: str) -> bool:
    shorter = min(len(ours), len(theirs))
    shared = next((i for i in range(shorter) if ours[i] != theirs[i]), shorter)
    return (
        ours.isalpha()
        and theirs.isalpha()
        and shared >= _ROOT
        and (shared == shorter or shared > max(_ROOT, _OF_THE_WORD * shorter))
    )


def _is_abbreviated(check: Check, word: Word) -> bool:
    statement = check.claim.statement
    if len(word.folded) > 1 and statement.text[word.start : word.end].isupper():
        return any(word.folded in _initials(passage.content) for passage in check.closest)
    name = next((name for name in statement.remembered(names) if word in name and len(name) > 1), None)
    short = (letters for passage in check.closest for letters in _CAPITALS.findall(passage.text.replace(".", "")))
    return name is not None and _initials(name).upper() in short


def _initials(name: Sequence[Word]) -> str:
    return "".join(word.folded[0] for word in name if word.folded)


def _missing_wording(check: Check, missing: Sequence[Word]) -> Iterator[Finding]:
    """One finding for each run of missing words. A name is marked whole when any part of it is missing."""
    claim, closest = check.claim, None
    text, left = claim.statement.text, set(missing)
    capitalised = any(text[word.start].isupper() for word in missing)
    for name in claim.statement.remembered(names) if capitalised else ():
        if not left.isdisjoint(name):
            left.difference_update(name)
            topic = claim.statement.topic
            closest = closest or max(check.evidence(), key=lambda passage: len(passage.keys & topic), default=None)
            other = _name_in_its_place(claim, name, closest) if closest else None
            found = doubt(Kind.NAME, claim, name[0].start, name[-1].end, Cause.DIFFERENT if other else Cause.ABSENT)
            yield against(found, closest, other[0].start, other[-1].end) if other and closest else found
    runs: list[list[int]] = []
    for word in sorted(left):
        if runs and text[runs[-1][1] : word.start] in ("", " ", "-"):
            runs[-1][1] = word.end
        else:
            runs.append([word.start, word.end])
    for start, end in runs:
        yield finding(Kind.WORD, claim, start, end)


def names(statement: Statement, *, opening: bool = False) -> list[list[Word]]:
    """Runs of capitalised words. One alone counts only inside a sentence, or with `opening` anywhere."""
    text, language = statement.text, statement.language
    runs: list[list[Word]] = []
    common = everyday(language)

    def is_inside(word: Word) -> bool:
        return text[: word.start].rstrip(' *_"“(')[-1:] not in ("", ":", ".", "|", "#", "-")

    for word in statement.words:
        if text[word.start].isupper() and word.content and (word.keys[0] not in common or is_inside(word)):
            if runs and text[runs[-1][-1].end : word.start] in (" ", "-", "."):
                runs[-1].append(word)
            else:
                runs.append([word])
    label_end = text.find(":", 0, 60)  # "Battery Life: lasts a day" is a label in title case

    def is_name(run: list[Word]) -> bool:
        if run[-1].end <= label_end and not opening:
            return False
        inside = opening or is_inside(run[0])
        return (
            len(run) > 1 or (inside and not language.capitalises_nouns) or text[run[0].start + 1 : run[0].end].isupper()
        )

    return list(filter(is_name, runs))


def _name_in_its_place(claim: ClaimText, name: list[Word], passage: Passage) -> list[Word] | None:
    """The one name that stands between the same words in the passage."""

    def around(words: list[Word], run: list[Word]) -> tuple[list[str], list[str]]:
        first, last = words.index(run[0]), words.index(run[-1])
        return [w.keys[0] for w in words[max(0, first - 2) : first]], [w.keys[0] for w in words[last + 1 : last + 3]]

    before, after = around(claim.statement.words, name)
    fitting = [
        other
        for other in passage.remembered(names)
        if around(passage.words, other) == (before, after) and (before or after)
        if not all(word.keys[0] in claim.statement.topic for word in other)
    ]
    return fitting[0] if len(fitting) == 1 else None
