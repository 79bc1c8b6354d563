"""All the findings of one claim, as one sentence."""

import re
from collections.abc import Iterable, Iterator, Sequence

from grounding.judging.checks.numbers.working import MOST_WORKED
from grounding.reading.claims.statement import Statement
from grounding.reading.languages import ANY_LANGUAGE
from grounding.reading.text.wording import listed
from grounding.report import Cause, Claim, Finding, Kind, Report

_LONGEST_QUOTED = 100  # characters


def name_sources(numbers: Iterable[int], report: Report) -> str:
    """The sources in words. A single one gets its page and its file, or a web page's title, which is shorter."""
    numbers = sorted(numbers)
    if len(numbers) > 1:
        return f"sources {listed(numbers)}"
    chunk = report.chunks[numbers[0] - 1]
    file = re.split(r"[/\\]", (chunk.source or "").rstrip("/"))[-1]
    name = chunk.title if chunk.title and "://" in (chunk.source or "") else file
    where = ", ".join(filter(None, [name, chunk.page_label]))
    return f"source {numbers[0]}" + (f" ({where})" if where else "")


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def say_faults(findings: Sequence[Finding], claim: Claim, report: Report) -> str:
    """The findings as one sentence: what each source says, then what the sources lack, then the doubts."""
    cited = [number for number in claim.cites if 1 <= number <= len(report.chunks)]
    said: dict[str, list[str]] = {}
    lacking: dict[str, list[str]] = {"mention": [], "have": [], "give": []}
    doubts = []
    findings = list({(one.start, one.end): one for one in sorted(findings, key=_weight)}.values())
    findings.sort(key=lambda finding: finding.start)
    for finding in findings:
        source = name_sources([finding.source.chunk], report) if finding.source else "the source"
        if finding.cause is Cause.UNREAD:
            doubts.append("negations are not read in this language, and the source is worded otherwise")
        elif finding.cause is Cause.DERIVED:
            how = f"perhaps as {finding.working}" if finding.working else "by a sum that could not be found"
            doubts.append(f"{finding.text} is in no source, but may follow from their figures, {how}")
        elif finding.doubts and finding.expected and _is_put_side_by_side(finding, claim):
            doubts.append(f"answer: “{finding.text}” / {source}: “{finding.expected}”")
        elif predicate := _what_it_says(finding, _in_its_sentence(finding, claim, report)):
            said.setdefault(source, []).append(predicate)
        else:
            verb, thing = _what_it_lacks(finding)
            lacking[verb].append(thing)
    if lacks := [f"{verb} {listed(things, 'or')}" for verb, things in lacking.items() if things]:
        predicate = f"{'does' if len(cited) == 1 else 'do'} not {', or '.join(lacks)}{_not_derived(findings, lacking)}"
        said.setdefault(name_sources(cited, report) if cited else "the sources", []).append(predicate)
    clauses = [f"{subject} {', and '.join(_joined(predicates))}" for subject, predicates in said.items()]
    return sentence("; ".join(dict.fromkeys([*clauses, *doubts])))


def _is_put_side_by_side(doubt: Finding, claim: Claim) -> bool:
    return doubt.kind not in (Kind.QUOTE, Kind.CONDITION) and not (doubt.opposes and claim.flagged)


def _weight(finding: Finding) -> tuple[bool, bool, bool]:
    """A sort key by which, of two findings on the same words, the more informative one is kept."""
    return finding.fails is not None, finding.expected is not None, finding.cause is not Cause.ELSEWHERE


def _in_its_sentence(finding: Finding, claim: Claim, report: Report) -> str:
    """The source's words. Those of an opposite come with their sentence, since "not cover" says little alone."""
    if (at := finding.source) and finding.expected and finding.kind is Kind.NEGATION:
        for one in (one for one in claim.evidence if one.chunk == at.chunk and one.start <= at.start < one.end):
            whole = " ".join(report.chunks[one.chunk - 1].text[one.start : one.end].replace("**", "").split())
            if finding.expected.replace("**", "") in whole and len(whole) <= _LONGEST_QUOTED:
                return whole.rstrip(".")
    return finding.expected or ""


def _what_it_says(finding: Finding, expected: str) -> str | None:
    text = finding.text
    if finding.kind is Kind.CONDITION:
        return f"adds a condition: “{expected}”"
    if finding.kind is Kind.QUOTE or finding.working or finding.cause is Cause.ABSENT:
        return None
    if finding.cause is Cause.UNKNOWN:
        return f"gives {expected}, and says nothing of “{text}”" if expected else f"records nothing about “{text}”"
    if finding.kind is Kind.NEGATION:
        return "says the opposite: " + (expected if expected.startswith(('"', "'")) else f"“{expected}”")
    if finding.cause is Cause.ELSEWHERE and expected:
        return f"says {expected} ({text} is given for something else)"
    return f"says {expected}, not {text}" if expected else None


def _what_it_lacks(finding: Finding) -> tuple[str, str]:
    if finding.kind is Kind.QUOTE:
        return "have", "this quotation word for word"
    if finding.working:
        return "give", f"{finding.text} (the closest working is {finding.working})"
    if finding.cause is not Cause.ABSENT:
        return "give", f"{finding.text} for this (only for something else)"
    if finding.kind is Kind.NUMBER:
        return "give", finding.text
    return "have" if finding.kind is Kind.IDENTIFIER else "mention", f"“{finding.text}”"


def _not_derived(findings: Sequence[Finding], lacking: dict[str, list[str]]) -> str:
    absent = (f.text for f in findings if f.kind is Kind.NUMBER and f.cause is Cause.ABSENT and not f.working)
    figures = dict.fromkeys(filter(_is_an_amount, absent))
    if len(figures) > MOST_WORKED:
        return ", and they are too many to work out"
    are_all = figures.keys() == {thing for things in lacking.values() for thing in things}
    subject = "" if not figures else listed(figures) if not are_all else "it" if len(figures) == 1 else "they"
    return subject and f", and {subject} could not be worked out"


def _is_an_amount(text: str) -> bool:
    """Whether the figure could have been worked out, unlike an opening time or a phone number."""
    quantities = Statement(text, ANY_LANGUAGE).quantities
    return not any(one.label or one.family in ("date", "time") for one in quantities)


def _joined(predicates: Iterable[str]) -> Iterator[str]:
    """The distinct predicates, each without its verb where the one before has the same."""
    last = ""
    for predicate in dict.fromkeys(predicates):
        verb, _, rest = predicate.partition(" ")
        yield rest if verb == last else predicate
        last = verb
