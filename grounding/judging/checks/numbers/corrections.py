"""Whether the figure that a claim is bound to can be offered in the place of its own, or even put in unread."""

import re
from collections.abc import Sequence
from dataclasses import replace

from grounding.judging.checks.numbers.agreement import is_downward
from grounding.reading.claims.denial import follows_a_denial
from grounding.reading.claims.questions import is_only_asked
from grounding.reading.claims.statement import Statement
from grounding.reading.evidence.facts import Fact
from grounding.reading.languages.patterns import Phrasing
from grounding.reading.quantities.quantity import COUNT, ORDINAL, Bound, backs
from grounding.reading.quantities.rates import read_rate
from grounding.report import Claim, Evidence, Finding, Kind

_UNSAID_SCALE = 100  # figures this many times apart may be one value, with "in millions" said elsewhere
_MAY_BE_SIGN = re.compile(r"[-−‐‑‒–—±+] ?\Z")
_ENDING = Phrasing(r"[/·^]\w+|[²³]| «measures.below_zero»\b| [A-Z][\w₂]*[A-Z₂]\w*")
_LIST_JOINER = Phrasing(r"[*_]*(?:\s*[,/×x+=]\s*|,? (?:«syntax.and_words»|«syntax.or_words») )[*_]*")


def is_comparable(theirs: Fact, ours: Fact) -> bool:
    """Whether the two can be read side by side, with no rate, scale or condition left to the words around them."""
    a, b = ours.figure, theirs.figure
    rates = [
        read_rate(one.wording.replace(one.text, " " if a.loose else "0"), one.statement.language)
        for one in (ours, theirs)
    ]
    if a.side != b.side or rates[0].per != rates[1].per or is_listed(ours) or is_listed(theirs):
        return False
    if b.unit is COUNT and not theirs.is_cell and a.family != b.family:
        return False
    if follows_a_denial(ours.statement, a.start) != follows_a_denial(theirs.statement, b.start):
        return False
    # "$480 for 320 square feet" is not the price of one, nor "two 500 mg tablets" a dose of 500 mg.
    is_multiplied = any(q.unit is COUNT and b.lead - q.end in (0, 1) for q in theirs.statement.neighbours(b))
    if is_multiplied or (ours.conditions and not theirs.conditions and not theirs.is_cell):
        return False
    if a.bound in (Bound.EXACT, Bound.ABOUT) and backs(a, b):  # 64 months is "over 5 years"
        return False
    if not a.values or not b.values or a.family == "date":
        return True
    if theirs.is_cell and b.end == b.figure[1] and b.scale > 1 and a.scale != b.scale:
        return False
    small, large = sorted((abs(a.amounts[0]), abs(b.amounts[0])))
    may_be_unsaid = (a.scale == 1) != (b.scale == 1) or ((theirs.is_cell or ours.is_cell) and a.scale == 1)
    return not (may_be_unsaid and large >= _UNSAID_SCALE * small > 0)


def names_another(theirs: Fact, said: frozenset[str]) -> bool:
    """Whether a sentence ties its figure to a name that is not said. Its first word has a capital anyway."""
    return not theirs.is_cell and not theirs.label <= said.union(theirs.statement.words[0].keys)


def differs_in_value_alone(theirs: Fact, ours: Fact, question: Statement) -> bool:
    """Whether sign, unit and thing are beyond doubt, and the asker gives no figure that could change the value."""
    a, b, pair = ours.figure, theirs.figure, (ours, theirs)
    is_bare = theirs.is_cell and b.unit is COUNT
    if not (a.unit.is_as_large(b.unit) or is_bare) or a.scale != b.scale or (a.loose and a.unit is not COUNT):
        return False
    if a.unit is ORDINAL and a.loose:
        return False
    endings = [_ENDING[one.statement.language].match(one.statement.text, one.end) for one in pair]
    hedges = {one.statement.text[one.start : one.figure.start].lower() for one in pair}
    if len({ending and ending[0] for ending in endings}) > 1 or (len(hedges) > 1 and b.bound is not Bound.EXACT):
        return False
    told = (q for q in question.quantities if not (q.loose or q.is_period or is_only_asked(question, q.start)))
    return _has_clear_sign(theirs, ours) and _is_named_whole(theirs, ours) and not any(told)


def _has_clear_sign(theirs: Fact, ours: Fact) -> bool:
    """Whether no sign may hide in a dash that stands apart, or in a word such as "loss"."""
    pair = ours, theirs
    if any(one.figure.side <= 0 and _MAY_BE_SIGN.search(one.statement.text, 0, one.figure.start) for one in pair):
        return False
    a, b = (next(iter(one.figure.values), 0) for one in pair)
    return a != -b and ((a < 0) == (b < 0) or (b < 0 and not is_downward(ours))) if a or b else True


def _is_named_whole(theirs: Fact, ours: Fact) -> bool:
    """Whether each has the other's words and conditions: "express shipping" is not "shipping"."""
    said, statement = ours.said | ours.context, theirs.statement
    ahead = frozenset(word.keys[0] for word in statement.content if word.start < theirs.start)
    naming = theirs.label if theirs.is_cell else ahead or theirs.own
    if any(other.family == "percent" != theirs.figure.family for other in statement.quantities):
        return False  # "cut by 20%"
    has_both = any(backs(other, ours.figure, loosely=False) for other in theirs.statement.quantities)
    rate = read_rate(ours.wording, statement.language).keys
    is_found = theirs.is_cell or theirs.whole.issuperset(ours.attribute.keys() - rate)
    is_named = naming <= said or (theirs.is_cell and theirs.thing <= said and bool(said & theirs.attribute.keys()))
    return bool(naming) and is_named and is_found and ours.conditions <= theirs.conditions and not has_both


def is_listed(fact: Fact) -> bool:
    """Whether it stands in a list such as "5 mg, 10 mg and 50 mg", where no word says which is which."""
    statement, figure = fact.statement, fact.figure
    return not fact.is_paired and any(
        other.family == figure.family
        and other is not statement.other_end(figure)
        and _LIST_JOINER[statement.language].fullmatch(
            statement.text, min(figure.end, other.end), max(figure.lead, other.lead)
        )
        for other in statement.neighbours(figure)
    )


def uncorrected(finding: Finding) -> Finding:
    return replace(finding, expected=None, source=None, sure=False)


def one_figure_each(claims: Sequence[Claim]) -> Sequence[Claim]:
    """The claims, without any correction that is offered to several different figures."""
    wrong: dict[Evidence, set[str]] = {}
    for finding in (finding for claim in claims for finding in claim.findings):
        if finding.kind is Kind.NUMBER and finding.source:
            wrong.setdefault(finding.source, set()).add(finding.text.casefold())
    shared = {place for place, texts in wrong.items() if len(texts) > 1}
    if not shared:
        return claims
    return [
        replace(claim, findings=tuple(uncorrected(f) if f.source in shared else f for f in claim.findings))
        for claim in claims
    ]
