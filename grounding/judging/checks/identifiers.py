"""The rule for links, addresses, codes, flags and parameters, which the sources or the question must have exactly."""

import re
from collections.abc import Iterator
from dataclasses import replace

from grounding.judging.checks.binding import OFFERED, bind
from grounding.judging.checks.check import Check, Observation
from grounding.judging.checks.findings import against, finding
from grounding.reading.claims.exemptions import CODE
from grounding.reading.evidence.exact import Spellings
from grounding.reading.evidence.facts import claim_fact, source_fact
from grounding.reading.evidence.passage import Passage
from grounding.reading.text.identifiers import Form, Identifier, is_compound, is_placeholder, read_identifiers
from grounding.reading.text.words import blank, read_words
from grounding.report import Cause, Kind, Status

_SERIAL = re.compile(r"\d{3}")  # a code with fewer digits may be a common short form: CO2, COVID-19
_RESERVED_HOST = re.compile(r"(?:^|[.@])(example\.(?:com|org|net))(?:/|$)")
_COMMENT = re.compile(r"(?m)(?:^|\s)(?:#|//) .*|^```.*")
# In code, a keyword argument, a key, a query's parameter or a variable of the environment.
_PARAMETER = re.compile(
    r"""(?:[(,?&]\s*|-d ["']?)([A-Za-z]\w*+)=(?!=)|(?m:^[\s-]*+|[{,] *+)["']?([A-Za-z][\w-]*+)["']?:(?!/|$)"""
    r"""|(?:export |-H ["'])([A-Z][\w-]*+)[=:]"""
)
_PINNED = re.compile(r"(?<![\w-])([a-z][\w-]*+)(?:==|@\^?|:)v?(\d+(?:\.\d+)+)\b")  # a package's version
_SIGNATURE = re.compile(r"(?m)^\s*(?:async )?(?:def|function|class|func|fn) .*")
_COMMAND = re.compile(r"[\w-]+")
_CALLED = re.compile(r"([\w.]+)\([^()]*$")
_LOOKED_BACK = 400  # characters before a parameter, for what it is a parameter of
_RIVALS_FROM = 3  # passages


def check_identifiers(check: Check) -> Iterator[Observation]:
    claim = check.claim
    if claim.reason == CODE:
        yield from _check_code(check)
        return
    for one in claim.identifiers:
        if _is_given(check, one):
            yield _given_for_another(check, one) or Observation(settles=(one.start, one.end))
        elif _stands_for_the_readers(check, one):
            yield Observation(settles=(one.start, one.end))
        else:
            rival = _sole_rival(check, one)
            wordlike = not (
                _SERIAL.search(one.text)
                if one.form is Form.CODE
                else one.form is not Form.NAME or is_compound(one.text)
            )
            if not wordlike or (rival and (one.form is Form.CODE or _spoken_of(check, one, [rival]))):
                yield _missing(check, one, rival, Cause.DIFFERENT)


def _is_given(check: Check, one: Identifier) -> bool:
    if one.form is Form.CODE and any(_has_whole(passage.text, one.text) for passage in check.closest):
        return True  # which spares most answers a reading of all their sources
    question = check.question.text
    return check.sources.spellings.have(one, check.scope.has_chunk) or Spellings({0: question}).have(one)


def _has_whole(text: str, code: str) -> bool:
    return code in text and any(other.text == code for other in read_identifiers(text))


def _stands_for_the_readers(check: Check, one: Identifier) -> bool:
    """Whether an identifier is a placeholder for the reader to fill in: `YOUR_API_KEY`, `you@example.com`."""
    own = re.split("[/@]", one.spelling)[0] if one.form in (Form.LINK, Form.ADDRESS) else one.text
    text = check.claim.text
    if is_placeholder(own) or (text[one.start - 1 : one.start] in ("<", "{") and one.form is Form.NAME):
        return True
    reserved = _RESERVED_HOST.search(one.spelling)
    return reserved is not None and not check.sources.spellings.know(reserved[1]) and not _sole_rival(check, one)


def _alike(check: Check, one: Identifier) -> Iterator[tuple[Passage, Identifier]]:
    """The identifiers of the same shape in the closest passages."""
    for passage in check.closest[:_RIVALS_FROM]:
        yield from ((passage, other) for other in passage.remembered(_identifiers) if other.shape == one.shape)


def _identifiers(passage: Passage) -> list[Identifier]:
    return read_identifiers(passage.text)


def _sole_rival(check: Check, one: Identifier) -> tuple[Passage, Identifier] | None:
    """The one identifier of its shape that the closest passage with any has, and the claim does not."""
    used = {other.spelling for other in check.claim.identifiers}
    rivals = [pair for pair in _alike(check, one) if pair[1].spelling not in used]
    rivals = [pair for pair in rivals if pair[0] is rivals[0][0]]
    if len({other.spelling for _, other in rivals}) > 1:
        return _spoken_of(check, one, rivals)
    return rivals[0] if rivals else None


def _spoken_of(
    check: Check, one: Identifier, rivals: list[tuple[Passage, Identifier]]
) -> tuple[Passage, Identifier] | None:
    """The source's identifier that the claim likely speaks of."""
    facts = {source_fact(passage, (other.start, other.end)): (passage, other) for passage, other in rivals}
    binding = bind(claim_fact(check.claim, (one.start, one.end)), facts)
    best = binding.ranked[0][0]
    return facts[best] if binding.sureness([best]) >= OFFERED else None


def _given_for_another(check: Check, one: Identifier) -> Observation | None:
    """A finding for a code that the sources have, but in a passage that fits less well than one with another code."""
    if one.form not in (Form.CODE, Form.ADDRESS) or not (rival := _sole_rival(check, one)):
        return None
    statement, (passage, _) = check.claim.statement, rival
    own = read_words(one.text, statement.language)
    topic, having = statement.topic - {key for word in own for key in word.keys}, check.scope
    for word in own:
        having = having.with_word(word)
    holders = [holder for holder, _ in having.closest(statement.content, _RIVALS_FROM)]
    if not holders or not all(topic & holder.context < topic & passage.context for holder in holders):
        return None
    return _missing(check, one, rival, Cause.ELSEWHERE) if _spoken_of(check, one, [rival]) else None


def _missing(check: Check, one: Identifier, rival: tuple[Passage, Identifier] | None, cause: Cause) -> Observation:
    found = finding(Kind.IDENTIFIER, check.claim, one.start, one.end, fails=Status.UNSUPPORTED)
    if rival:
        found = replace(against(found, rival[0], rival[1].start, rival[1].end), cause=cause)
    return Observation(rival[0] if rival else None, found, settles=(one.start, one.end))


def _check_code(check: Check) -> Iterator[Observation]:
    """Findings for the identifiers of a code block that the sources lack.

    Code has names of its own, so a parameter counts only in a call, command or record that the sources describe.
    """
    text = check.claim.text
    text = blank(text, (match.span() for pattern in (_COMMENT, _SIGNATURE) for match in pattern.finditer(text)))
    exact = [one for one in read_identifiers(text) if one.form in (Form.LINK, Form.ADDRESS, Form.FLAG)]
    names = (match.span(match.lastindex or 0) for match in _PARAMETER.finditer(text))
    parameters = [Identifier(start, end, text[start:end], Form.NAME) for start, end in names]
    parameters = [one for one in parameters if is_compound(one.text)]
    for match in _PINNED.finditer(text):
        version = Identifier(*match.span(2), match[2], Form.NAME)
        if (
            _is_described(check, match[1])
            and not check.sources.spellings.know(match[2])
            and match[2] not in check.question.text
        ):
            yield _missing(check, version, None, Cause.ABSENT)
    describes_one = any(_is_given(check, one) for one in parameters)
    for one in sorted([*exact, *parameters]):
        if _is_given(check, one) or _stands_for_the_readers(check, one):
            continue
        before = text[max(0, one.start - _LOOKED_BACK) : one.start].replace("\\\n", " ")
        line, called = before.rpartition("\n")[2], _CALLED.search(before)
        if one.form is Form.FLAG:
            command = _COMMAND.search(line)
            counts = check.sources.spellings.have_one_like(one) or (
                command is not None and command[0] != "curl" and _is_described(check, command[0])
            )
        elif one.form is Form.NAME:
            in_link = any(link.start < one.start < link.end and _is_given(check, link) for link in exact)
            is_keyword = called is not None and text[one.end] == "="
            counts = (
                in_link
                or check.sources.spellings.have_one_like(one)
                or (_is_described(check, called[1]) if called and is_keyword else describes_one)
            )
        else:
            counts = not one.text.startswith("/") and ("//" in one.text or one.form is Form.ADDRESS)
        if counts:
            yield _missing(check, one, None, Cause.ABSENT)


def _is_described(check: Check, name: str) -> bool:
    return _is_given(check, Identifier(0, 0, name, Form.NAME))
