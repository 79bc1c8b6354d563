"""Telling talk and refusals from facts, clause by clause: by the classifier in English, and else by short lists."""

from collections.abc import Container, Iterator, Sequence
from enum import Enum, auto
from itertools import groupby, pairwise

from grounding.reading.claims import framing
from grounding.reading.claims.classifier import Chances, chances, may_hold_talk
from grounding.reading.claims.statement import Statement
from grounding.reading.languages.language import Language
from grounding.reading.languages.patterns import Phrasing
from grounding.reading.quantities.quantity import backs
from grounding.reading.text.sentences import Range
from grounding.reading.text.words import blank

# A text is likely, or surely, no claim where its chance of being a fact is below these.
_LIKELY, _SURE = 0.45, 0.12
_SURE_OF_A_DENIAL = 0.35  # for a refusal with a negation
_EVEN = 0.5
_A_CLAUSE = 0.3  # the chance of being a fragment below which a courtesy can be cut off
_A_FACT = 0.8  # the chance from which a clause beside talk is a statement
_SURELY_A_FACT = 0.95
_A_TOPIC = 0.85  # the chance of being a fragment above which a clause only names what a refusal is about
_ENGLISH = 0.75  # the share of familiar words that shows a text to be English in an answer that is not
_JOINT = Phrasing(
    r"[,;:][*_]*(?= )|[，；]|(?= [-–] |\s?—|\s\()|(?<![,;:])(?<!such)(?= (?:«framing.turns»|«syntax.and_words») )"
)
_TURN = Phrasing(r"\W*«framing.turns»")
_STILL_ASKED = Phrasing(r"\W*(?:«syntax.and_words» )?(?:«syntax.conditions»|«syntax.or_words»)\b")


class Talk(Enum):
    COURTESY = auto()  # or anything else that an assistant says around its facts
    REFUSAL = auto()


def _chances(text: str, language: Language) -> Chances | None:
    seen = chances(text.strip())
    return seen if seen and (language.code == "en" or seen.familiar >= _ENGLISH) else None


def kind_of_talk(text: str, language: Language, *, surely: bool = False) -> Talk | None:
    """What the text as a whole is, if it is likely to be no fact, or `surely` none."""
    if framing.is_listed_refusal(text, language):
        return Talk.REFUSAL
    if framing.is_listed_courtesy(text, language):
        return Talk.COURTESY
    if (seen := _chances(text, language)) is None:
        return None
    kind = Talk.REFUSAL if seen.refusal > seen.talk else Talk.COURTESY
    denies = surely and kind is Talk.REFUSAL and Statement(text, language).may_negate
    return kind if seen.fact < (_SURE_OF_A_DENIAL if denies else _SURE if surely else _LIKELY) else None


def is_surely_fact(text: str, language: Language) -> bool:
    """Whether the text is a whole clause that states something."""
    return (seen := _chances(text, language)) is not None and seen.fact > _SURELY_A_FACT and seen.fragment < _A_CLAUSE


def clauses(text: str, language: Language) -> list[Range]:
    """The stretches of a sentence between its commas, dashes and conjunctions."""
    edges = {0, *(joint.end() for joint in _JOINT[language].finditer(text)), len(text)}
    return list(pairwise(sorted(edges)))


def _is_plain_fact(text: str, language: Language) -> bool:
    """Whether a quick look finds no sign of talk."""
    return not (
        may_hold_talk(text) or framing.is_listed_refusal(text, language) or framing.is_listed_courtesy(text, language)
    )


def talk_cuts(text: str, question: Statement) -> list[int]:
    """The edges of each statement that a sentence joins to talk or to a refusal."""
    parts = [] if _is_plain_fact(text, question.language) else clauses(text, question.language)
    talk = [part for part in parts if len(parts) > 1 and _is_surely_talk(text, *part, question.language)]
    return [edge for span in _statements(text, parts, talk, question) for edge in span] if talk else []


def only_talk(text: str, question: Statement, *, wary: bool) -> Talk | None:
    """What a text is if none of its clauses is a fact. Where a fact is expected, `wary` asks that it be surely so."""
    language = question.language
    if _is_plain_fact(text, language):
        return None
    whole = kind_of_talk(text, language, surely=wary)
    if len(parts := clauses(text, language)) < 2:
        return whole
    seen = {part: _chances(text[slice(*part)], language) for part in parts}
    kinds = {part: kind_of_talk(text[slice(*part)], language, surely=not whole) for part in parts}
    if whole is None and Talk.REFUSAL in kinds.values():
        rest = (seen[part] for part in parts if not kinds[part])
        whole = Talk.REFUSAL if all(one and one.fragment > _A_TOPIC for one in rest) else None
    if whole is None:
        return None
    talk = [part for part in parts if kinds[part]] or [min(parts, key=lambda part: (seen[part] or [1])[0])]
    return None if any(_statements(text, parts, talk, question)) else whole


def _is_surely_talk(text: str, start: int, end: int, language: Language) -> bool:
    """Whether a clause can be cut from a statement. A label or a condition stays with it."""
    clause = text[start:end]
    kind = kind_of_talk(clause, language, surely=True)
    if kind is None or not blank(clause, framing.attributions(clause, language)).strip(" ,"):
        return False
    if kind is Talk.REFUSAL or (seen := _chances(clause, language)) is None:
        return True
    is_the_writers = (not start and not clause[-1].isalpha()) or framing.speaks_for_itself(clause, language)
    return is_the_writers and seen.fragment < _A_CLAUSE and ":" not in clause[-3:] + text[-1:]


def _statements(text: str, parts: Sequence[Range], talk: Container[Range], question: Statement) -> Iterator[Range]:
    """The runs of clauses between the talk that are statements."""
    for is_talk, run in groupby(parts, talk.__contains__):
        spans = list(run)
        if not is_talk and _is_statement(text, spans[0][0], spans[-1][1], question):
            yield spans[0][0], spans[-1][1]


def _is_statement(text: str, start: int, end: int, question: Statement) -> bool:
    """Whether a part of a sentence says something of its own, and not just what the talk beside it is about."""
    part, language = text[start:end], question.language
    said = Statement(blank(part, framing.attributions(part, language)), language)
    if not said.content or (start and _STILL_ASKED[language].match(part) and "," not in part[:-1]):
        return False
    if has_own_figure(said, question):
        return True
    at_a_turn = len(said.content) > 1 and any(_TURN[language].match(text, edge) for edge in (start, end))
    if (seen := _chances(part, language)) is None:
        return at_a_turn
    return seen.fact >= _A_FACT and seen.fragment < (_A_TOPIC if at_a_turn else _EVEN)


def has_own_figure(statement: Statement, question: Statement) -> bool:
    """Whether it has a figure that is neither a date nor taken from the question."""
    figures = (one for one in statement.quantities if not (one.loose or one.is_period))
    return any(not any(backs(old, one) for old in question.quantities) for one in figures)
