"""The fields of a language file. Any may be left out, and the rules that need it then do nothing.

A `Phrases` value is lower-case alternatives with bars between them, and is used as a regular expression.
A `Names` value is written the same way, but each name is taken literally.
"""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, Self

Phrases = str
Names = str


class Rule(NamedTuple):
    """A named pattern for something said around the facts. The tests run every rule on its example."""

    name: str
    example: str
    pattern: Phrases  # matched from the start of a word, in lower-case text with straight apostrophes


def word_set(words: str) -> frozenset[str]:
    """The space-separated words without their accents, as `text.words.fold` leaves them."""
    plain = "".join(c for c in unicodedata.normalize("NFD", words.casefold()) if not unicodedata.combining(c))
    return frozenset(plain.split())


def counting(words: str, first: int = 0, step: int = 1) -> dict[str, float]:
    """The values of space-separated words that count up. Bars join the names of one value."""
    return {name: first + step * i for i, names in enumerate(words.split()) for name in names.split("|")}


def by_month(words: str) -> dict[int, Names]:
    """The months by number, from twelve space-separated names with a dash for a month that has none."""
    return {number: names for number, names in enumerate(words.split(), 1) if names != "-"}


@dataclass(frozen=True, kw_only=True)
class _Shareable:
    """A part that several languages can pool, for an answer whose sources are in another language."""

    @classmethod
    def pooled(cls, parts: Sequence[Self]) -> Self:
        return cls(**{one.name: _pool([getattr(part, one.name) for part in parts]) for one in fields(cls)})


def _pool(values: list[Any]) -> Any:
    if isinstance(values[0], str):
        return "|".join(filter(None, values))
    if isinstance(values[0], Mapping):
        return {key: _pool([other.get(key, "") for other in values]) for value in values for key in value}
    return sum(values, ())


@dataclass(frozen=True, kw_only=True)
class Syntax(_Shareable):
    conjunctions: Phrases = ""  # begin a new clause
    and_words: Names = ""
    or_words: Names = ""
    respectively: Phrases = ""  # pairs the items of two lists
    conditions: Phrases = ""  # "if"
    restrictions: Phrases = ""  # narrow a statement: "only", "except"
    than: Phrases = ""
    relatives: Phrases = ""  # begin a clause that picks things out: "that"
    links: Phrases = ""  # say who does what to whom: "by", "to"
    no_denial: Phrases = ""  # after a negation, these make an idiom or a limit: "not only"
    contrasts: Phrases = ""  # end the reach of a denial: "but"
    concedes: Phrases = ""  # begins a sentence whose first comma ends it: "although"
    statement_starts: Phrases = ""  # end it after a comma or "and": "it has"
    asserts: Phrases = ""  # verbs that affirm what follows: "has"
    denies_behind: Phrases = ""  # deny what stands before them: "is not available"
    pronouns: Phrases = ""  # a sentence that begins with one is about the sentence before
    back_references: Phrases = ""  # as does a claim that begins with one of these: "that", "both"
    connectives: Phrases = ""  # tie a claim to the one before, and are left out for a model: "however,"
    particles: Names = ""  # tell "check-in" from "check-out"
    abbreviations: Phrases = ""  # whose full stop ends no sentence
    abbreviations_before_numbers: Phrases = ""  # whose full stop ends none if a number follows
    yes: Names = ""  # as the value of a field
    no: Names = ""
    filler_characters: Names = ""  # in a script without spaces
    negating_characters: Names = ""


@dataclass(frozen=True, kw_only=True)
class Framing(_Shareable):
    """What an assistant says around its facts."""

    attributions: tuple[Rule, ...] = ()  # left out of a claim, since no source needs their words
    refusals: tuple[Rule, ...] = ()  # skip the claim that has one
    courtesies: tuple[Rule, ...] = ()  # skip the claim that begins with one, unless it has a figure
    greetings: Phrases = ""  # say nothing, alone or before a courtesy
    openers: Phrases = ""  # left out at the start of a claim, with their punctuation: "sure,"
    announcements: Phrases = ""  # "here are"
    points_ahead: Phrases = ""  # "follow these steps"
    offers: Phrases = ""  # "I can also"
    sums_up: Phrases = ""  # "overall"
    turns: Phrases = ""  # join a refusal or a courtesy to a fact: "but", "because"
    finite_verbs: Phrases = ""  # tell a statement from a title
    question_words: Phrases = ""
    question_starts: Phrases = ""  # begin a question that wants a yes or a no: "does"
    doubted: Phrases = ""  # show that the asker does not vouch for a sentence: "I heard"
    owned: Phrases = ""  # before something of the asker's: "my"
    reader: Phrases = ""  # "you": a question with one is put to the reader
    pointers: Phrases = ""  # all that stands before a marker, as in "as described in [1]"
    source_titles: Phrases = ""  # head a list of sources
    source_names: Phrases = ""  # name a chunk in a marker: "[source 2]"
    asker: Phrases = ""  # "my": a question with one tells of the person asking
    numbered: Phrases = ""  # things that an answer may number itself: "option 2"
    pages: Phrases = ""  # before a page's number
    echoes: Phrases = ""  # after a bare yes or no: "it is"
    self_reports: Phrases = ""  # keys of a JSON answer that are about the answer: "confidence"
    list_nouns: Names = ""  # with which an answer counts its own parts: "three ways"
    columns: Mapping[str, Names] = field(default_factory=dict)  # a file's headers for answer, chunks and question


@dataclass(frozen=True, kw_only=True)
class Measures(_Shareable):
    """The words around a figure. Units and periods go by their first names in `quantities/units.py`."""

    units: Mapping[str, Names] = field(default_factory=dict)
    scales: Mapping[float, Names] = field(default_factory=dict)
    minus: Phrases = ""
    below_zero: Phrases = ""  # after a figure, in the place of a minus
    ordinal_endings: Phrases = ""
    stated_in: Phrases = ""  # before a caption's unit: "in millions"
    unscaled: Phrases = ""  # name a row to which a caption's scale does not apply: "per share"
    # Hedges and bounds, before a figure
    about: Names = ""
    more_than: Names = ""
    at_least: Names = ""
    less_than: Names = ""
    at_most: Names = ""
    # and after it, with any space.
    or_more: Phrases = ""
    or_less: Phrases = ""
    limits: Phrases = ""  # show that a figure of their clause is a limit, and no count: "within"
    between: Phrases = ""
    range_words: Phrases = ""  # between the ends of a range, with their spaces
    # Sums
    downward: Phrases = ""  # begin the words beside which a figure needs no minus: "loss"
    changed_from: Phrases = ""  # before the older of two figures
    factors: Phrases = ""  # words that multiply: "twice"
    times_as_much: Phrases = ""  # after a ratio
    points: Phrases = ""  # after a difference of percentages
    compares: Phrases = ""  # show that a figure is a difference: "more"
    margins: Phrases = ""  # show the same right after it: "3 million over the estimate"
    remainders: Phrases = ""  # show that it is no sum: "left"
    totals: Phrases = ""  # show that it is no difference: "combined"
    adjusts: Phrases = ""  # show that it is another figure, changed: "discount"
    greater: Phrases = ""  # before "than"
    smaller: Phrases = ""
    average: Phrases = ""
    reckoning: Names = ""  # describe a sum, so that a claim with a working needs no source for them: "total"
    # Rates
    per: Phrases = ""
    per_period: Phrases = ""  # mean "per" only before a period: "a day"
    periods: Mapping[str, Names] = field(default_factory=dict)  # "day"
    period_adverbs: Mapping[str, Names] = field(default_factory=dict)  # "daily"
    how_often: Phrases = ""  # "twice"
    # Between a figure and its unit of time
    working: Phrases = ""  # "5 business days"
    calendar: Phrases = ""
    kinds_of_day: Phrases = ""  # any other: "5 consecutive days"
    # Fiscal periods, after an ordinal
    quarter: Phrases = ""
    half_year: Phrases = ""
    fiscal: Phrases = ""  # may stand between: "third fiscal quarter"
    # Dates and times
    months: Mapping[int, Names] = field(default_factory=dict)
    short_months: Mapping[int, Names] = field(default_factory=dict)  # a month only beside a day or a year
    day_endings: Phrases = ""  # "4th"
    of: Phrases = ""  # "4 of May", and "a third of"
    until: Phrases = ""  # between two days or two hours
    times: Mapping[int, Names] = field(default_factory=dict)  # by minutes after midnight
    o_clock: Phrases = ""  # after an hour of either half of the day
    o_clock_24: Phrases = ""  # after an hour of a 24-hour clock


@dataclass(frozen=True, kw_only=True)
class Numerals:
    """Numbers written as words."""

    cardinals: Mapping[str, float] = field(default_factory=dict)
    multipliers: Mapping[str, float] = field(default_factory=dict)  # "hundred"
    ordinals: Mapping[str, float] = field(default_factory=dict)
    fractions: Mapping[str, float] = field(default_factory=dict)  # by their denominator
    implied: Mapping[str, float] = field(default_factory=dict)  # "both"
    doubtful: frozenset[str] = frozenset()  # cardinals that are often no figure: "one"
    idioms: Names = ""  # where one of those is no figure even before a unit: "one day"
    joiner: str = ""  # "a hundred and five"
    joins_tens: bool = False  # whether it also stands in "thirty and two"
    by_twenties: bool = False  # whether 80 is "four twenties" and 70 "sixty ten"
    point: str = ""
    half: str = ""
    and_a_half: Phrases = ""
    half_of: Phrases = ""  # what follows "half" in a figure, with any multiplier as a group
    article: Phrases = ""  # where it is given, a multiplier or a fraction alone needs it: "a hundred"
    one_of: frozenset[str] = frozenset()  # units before which the article means one: "an hour"


@dataclass(frozen=True, kw_only=True)
class Contrasts:
    """Words that can stand in each other's place. A group has " / " between its sides, and each side is `Names`."""

    change: str = ""  # rising / falling
    opposites: tuple[str, ...] = ()
    relations: tuple[str, ...] = ()  # opposites between two things: "before / after"
    alternatives: tuple[str, ...] = ()  # of which one rules out the others: the days of the week
    degrees: tuple[str, ...] = ()  # weaker / stronger
    synonyms: tuple[str, ...] = ()  # groups of one side
    prefixes: Names = ""  # make an opposite: "un"


@dataclass(frozen=True, kw_only=True, eq=False)
class Language:
    """A language's words and patterns. The lists are short on purpose: a word put in them is never checked."""

    code: str  # ISO 639-1
    stemmer: str | None = None  # one of PyStemmer's algorithms
    base_form: Callable[[str], str] = str  # for the words that the stemmer leaves apart
    grammar: frozenset[str] = frozenset()  # stop words, which also tell the languages apart
    discourse: frozenset[str] = frozenset()  # connect or frame a statement without adding a fact
    acronyms: frozenset[str] = frozenset()  # grammar words that are names in capitals: "US"
    negations: frozenset[str] = frozenset()
    lacking: frozenset[str] = frozenset()  # deny the things named after them, as a negation does
    implied_negations: frozenset[str] = frozenset()  # "fails to cover" agrees with "does not cover"
    everyday: tuple[str, ...] = ()  # what a writer adds freely, so that its absence from a source says little
    not_months: frozenset[str] = frozenset()  # in lower case
    sentence_ends: Phrases = ""  # those that sentencex misses
    capitalises_nouns: bool = False
    decimal_comma: bool = True  # 1.250 then has two readings, since the text may quote an English source
    month_first: bool = False  # whether 3/4/2021 may also be in March
    everywhere: bool = False  # whether its phrases and units are read in any text
    numerals: Numerals = field(default_factory=Numerals)
    syntax: Syntax = field(default_factory=Syntax)
    framing: Framing = field(default_factory=Framing)
    measures: Measures = field(default_factory=Measures)
    contrasts: Contrasts = field(default_factory=Contrasts)
